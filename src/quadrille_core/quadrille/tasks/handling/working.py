"""What every task with a foot does first and last: get into position, and tidy up."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Sequence

from quadrille.body.legs import LEG_NAMES
from quadrille.body.tray import tray_of
from quadrille.geometry import Pose2
from quadrille.messages.travel import Hold
from quadrille.spatial import to_child
from quadrille.tasks.handling import limbs, walking
from quadrille.tasks.handling.context import HandlingError, ManipulationContext, Script
from quadrille.tasks.handling.finding import HiddenError, look_for
from quadrille.tasks.handling.grasps import stowing
from quadrille.tasks.handling.limb_trajectories import LimbMove, OutOfReachError
from quadrille.tasks.handling.stances import LimbTask, Solved
from quadrille.tasks.handling.steps import USUAL
from quadrille.tasks.manner import Manner

FRONT = (0, 1)
NEIGHBOURS = 0.25  # m
IN_RANGE = 2.2  # times the limb's length from the trunk, beyond which nothing is tried


def legs_for(context: ManipulationContext, limb: str, grasping: bool = False) -> tuple[int, ...]:
    """The front legs that may do it."""
    named = [leg for leg in FRONT if limb in ("", LEG_NAMES[leg])]
    if not named:
        raise HandlingError(f"only a front leg can work as an arm, not {limb}", final=True)
    able = tuple(leg for leg in named if not grasping or context.model.legs[leg].gripper)
    if not able:
        raise HandlingError(f"{context.name} has no gripper{limb and f' on {limb}'}", final=True)
    return able


def get_set(
    context: ManipulationContext,
    make_work: Callable[[], LimbTask],
    look_at: Sequence[str] = (),
    docking: str = "",
) -> Script[Solved]:
    """Solves the work from here, or else moves the body to where the limb can do it."""
    tried: list[Pose2] = []
    reason = ""
    for attempt in range(context.settings.reach.tries + 1):
        work = make_work()
        if _in_range(context, work):
            yield from context.take_bearings()
            try:
                for name in look_at:
                    yield from look_for(context, name)
                yield from _look_around(context, work)
                return (yield from _solve_in_place(context, make_work()))
            except OutOfReachError as error:
                reason = f"cannot {work.what}: {error}"
                tried += [context.here] * (attempt > 1)
            except HiddenError as error:
                reason = str(error)
                tried += [context.here] * (attempt > 0)
        if attempt < context.settings.reach.tries:
            yield from rest(context)
            approach = yield from walking.find_stance(context, make_work(), tried)
            yield from walking.take_stance(context, approach, docking)
    raise HandlingError(reason or "it could not get near enough")


def _look_around(context: ManipulationContext, work: LimbTask) -> Script[None]:
    """Locates whatever else may lie in the way."""
    for thing in context.scene.others():
        distance = min(math.dist(thing.centre, focus) for focus in work.foci)
        if thing.rough and distance < NEIGHBOURS + max(thing.size) / 2:
            with contextlib.suppress(HandlingError):
                yield from look_for(context, thing.name, conclusive=False)


def _in_range(context: ManipulationContext, work: LimbTask) -> bool:
    reach = IN_RANGE * sum(context.model.legs[0].lengths)
    close = any(abs(complex(*(focus[:2] - context.here.position))) < reach for focus in work.foci)
    return close and context.estimate.twist.speed < walking.AT_REST * 5


def _solve_in_place(context: ManipulationContext, work: LimbTask) -> Script[Solved]:
    if work.sweeps and not walking.is_clear_of(context, work.sweeps):
        raise OutOfReachError("the robot is itself in the way")
    if work.square and not walking.faces(context, work.headings):
        raise OutOfReachError("the robot is not square to it")
    solved = yield from limbs.solve(context, work)
    if context.raised and solved.leg not in context.raised:
        yield from rest(context)
    return solved


def solve_or_fail(
    context: ManipulationContext, work: LimbTask, final: bool = True
) -> Script[Solved]:
    """Solves the work from where the robot stands. Raises HandlingError."""
    try:
        return (yield from limbs.solve(context, work))
    except OutOfReachError as error:
        raise HandlingError(f"cannot {work.what}: {error}", final) from None


def carry_out(
    context: ManipulationContext, leg: int, moves: Sequence[LimbMove], manner: Manner
) -> Script[None]:
    """Performs the moves, and keeps track of what they take and leave."""
    for move in moves:
        stage = move.stage
        yield from limbs.perform(context, leg, move, manner)
        if stage.leaves is not None and stage.on_trunk:
            x, y, _ = to_child(tray_of(context.model).pose, stage.leaves.position)
            context.beliefs.stow(stage.leaves.name, Pose2(x, y, stage.leaves.yaw))
        elif stage.leaves is not None:
            context.beliefs.let_go(stage.leaves)
        if stage.grip is not None:
            yield from limbs.grip(context, leg, stage.grip)
            context.raised[leg].carry(None)
        if stage.grip and not context.beliefs.load.held[leg]:
            yield from limbs.grip(context, leg, False)
            raise MissedError("the gripper closed on nothing")
        if stage.then is not None:
            context.raised[leg].carry(stage.then)


class MissedError(HandlingError):
    """The gripper closed on nothing."""


def stow(context: ManipulationContext, leg: int, manner: Manner) -> Script[None]:
    """Puts what that gripper holds on the tray, and the foot on the ground."""
    thing, burden = context.thing(context.beliefs.load.held[leg]), context.raised[leg].burden
    if burden is None:
        raise HandlingError(f"{thing.name} cannot go on the tray")
    stowed = [context.on_tray(name) for name in context.beliefs.load.tray]
    solved = yield from solve_or_fail(context, stowing(thing, burden, leg, stowed))
    yield from carry_out(context, leg, solved.moves, manner)


def rest(context: ManipulationContext, manner: Manner = USUAL) -> Script[None]:
    """Gets all four feet on the ground. What it holds goes on the tray, or back where it was."""
    for leg in list(context.raised):
        if context.beliefs.load.held[leg] and context.raised.seat is None:
            with contextlib.suppress(HandlingError):
                yield from stow(context, leg, manner)
        if leg in context.raised and not context.beliefs.load.held[leg]:
            with contextlib.suppress(OutOfReachError):
                yield from limbs.go_home(context, leg, manner)
                continue
        if leg in context.raised:
            yield from limbs.retrace(context, leg)
    if context.raised:
        yield from limbs.stand(context)


def leave(context: ManipulationContext, manner: Manner = USUAL) -> Script[None]:
    """Ends a task: stands, steps clear, and lets its partners and its peers go on."""
    context.receivers.stop_watching()
    yield from rest(context, manner)
    try:
        yield from walking.withdraw(context)
    finally:
        context.receivers.clear()
        context.peers.end(*context.peers.mine)
        context.prepared.clear()
    yield Hold(False)
