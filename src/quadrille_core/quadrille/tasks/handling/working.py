"""What every task with a foot does first and last: get into position, and tidy up."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Sequence

from quadrille.body.legs import LEG_NAMES
from quadrille.body.tray import tray_of
from quadrille.geometry import Pose2
from quadrille.messages.travel import Hold
from quadrille.tasks.handling import footwork, limbs
from quadrille.tasks.handling.charts import Move, UnreachableError
from quadrille.tasks.handling.finding import HiddenError, look_for
from quadrille.tasks.handling.grasps import stowing
from quadrille.tasks.handling.hands import HandlingError, Hands, Script
from quadrille.tasks.handling.stances import Solved, Work
from quadrille.tasks.handling.steps import USUAL
from quadrille.tasks.manner import Manner
from quadrille.world.cuboids import to_child

FRONT = (0, 1)
NEIGHBOURS = 0.25  # m
IN_RANGE = 2.2  # times the limb's length from the trunk, beyond which nothing is tried


def legs_for(hands: Hands, limb: str, grasping: bool = False) -> tuple[int, ...]:
    """The front legs that may do it."""
    named = [leg for leg in FRONT if limb in ("", LEG_NAMES[leg])]
    if not named:
        raise HandlingError(f"only a front leg can work as an arm, not {limb}", final=True)
    able = tuple(leg for leg in named if not grasping or hands.model.legs[leg].gripper)
    if not able:
        raise HandlingError(f"{hands.name} has no gripper{limb and f' on {limb}'}", final=True)
    return able


def get_set(
    hands: Hands, make_work: Callable[[], Work], look_at: Sequence[str] = (), docking: str = ""
) -> Script[Solved]:
    """Solves the work from here, or else moves the body to where the limb can do it."""
    tried: list[Pose2] = []
    reason = ""
    for attempt in range(hands.settings.reach.tries + 1):
        work = make_work()
        if _in_range(hands, work):
            yield from hands.take_bearings()
            try:
                for name in look_at:
                    yield from look_for(hands, name)
                yield from _look_around(hands, work)
                return (yield from _solve_in_place(hands, make_work()))
            except UnreachableError as error:
                reason = f"cannot {work.what}: {error}"
                tried += [hands.here] * (attempt > 1)
            except HiddenError as error:
                reason = str(error)
                tried += [hands.here] * (attempt > 0)
        if attempt < hands.settings.reach.tries:
            yield from rest(hands)
            approach = yield from footwork.find_stance(hands, make_work(), tried)
            yield from footwork.take_stance(hands, approach, docking)
    raise HandlingError(reason or "it could not get near enough")


def _look_around(hands: Hands, work: Work) -> Script[None]:
    """Locates whatever else may lie in the way."""
    for thing in hands.scene.others():
        distance = min(math.dist(thing.centre, focus) for focus in work.foci)
        if thing.rough and distance < NEIGHBOURS + max(thing.size) / 2:
            with contextlib.suppress(HandlingError):
                yield from look_for(hands, thing.name, conclusive=False)


def _in_range(hands: Hands, work: Work) -> bool:
    reach = IN_RANGE * sum(hands.model.legs[0].lengths)
    close = any(abs(complex(*(focus[:2] - hands.here.position))) < reach for focus in work.foci)
    return close and hands.estimate.twist.speed < footwork.STILL * 5


def _solve_in_place(hands: Hands, work: Work) -> Script[Solved]:
    if work.sweeps and not footwork.is_clear_of(hands, work.sweeps):
        raise UnreachableError("the robot is itself in the way")
    if work.square and not footwork.faces(hands, work.headings):
        raise UnreachableError("the robot is not square to it")
    solved = yield from limbs.solve(hands, work)
    if hands.raised and solved.leg not in hands.raised:
        yield from rest(hands)
    return solved


def carry_out(hands: Hands, leg: int, moves: Sequence[Move], manner: Manner) -> Script[None]:
    """Performs the moves, and keeps track of what they take and leave."""
    for move in moves:
        stage = move.stage
        yield from limbs.perform(hands, leg, move, manner)
        if stage.leaves is not None and stage.on_trunk:
            x, y, _ = to_child(tray_of(hands.model).pose, stage.leaves.position)
            hands.beliefs.stowed[stage.leaves.name] = Pose2(x, y, stage.leaves.yaw)
        elif stage.leaves is not None:
            hands.beliefs.letting_go[stage.leaves.name] = stage.leaves
        if stage.grip is not None:
            yield from limbs.grip(hands, leg, stage.grip)
            hands.raised[leg].burden = None
        if stage.grip and not hands.beliefs.load.held[leg]:
            yield from limbs.grip(hands, leg, False)
            raise MissedError("the gripper closed on nothing")
        if stage.then is not None:
            hands.raised[leg].burden = stage.then


class MissedError(HandlingError):
    pass


def stow(hands: Hands, leg: int, manner: Manner) -> Script[None]:
    """Puts what that gripper holds on the tray, and the foot on the ground."""
    thing, burden = hands.thing(hands.beliefs.load.held[leg]), hands.raised[leg].burden
    if burden is None:
        raise HandlingError(f"{thing.name} cannot go on the tray")
    work = stowing(thing, burden, leg, [hands.on_tray(name) for name in hands.beliefs.load.tray])
    try:
        solved = yield from limbs.solve(hands, work)
    except UnreachableError as error:
        raise HandlingError(f"cannot {work.what}: {error}", final=True) from None
    yield from carry_out(hands, leg, solved.moves, manner)


def rest(hands: Hands, manner: Manner = USUAL) -> Script[None]:
    """Gets all four feet on the ground. What it holds goes on the tray, or back where it was."""
    for leg in list(hands.raised):
        if hands.beliefs.load.held[leg] and hands.seat is None:
            with contextlib.suppress(HandlingError):
                yield from stow(hands, leg, manner)
        if leg in hands.raised and not hands.beliefs.load.held[leg]:
            with contextlib.suppress(UnreachableError):
                yield from limbs.go_home(hands, leg, manner)
                continue
        if leg in hands.raised:
            yield from limbs.retrace(hands, leg)
    if hands.raised:
        yield from limbs.stand(hands)


def leave(hands: Hands, manner: Manner = USUAL) -> Script[None]:
    """Ends a task: stands, steps clear, and lets its partners and its peers go on."""
    hands.check = None
    yield from rest(hands, manner)
    try:
        yield from footwork.withdraw(hands)
    finally:
        hands.peer_boxes.clear()
        hands.dealings.mine.clear()
        hands.prepared.clear()
    yield Hold(False)
