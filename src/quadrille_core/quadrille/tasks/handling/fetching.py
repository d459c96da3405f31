"""The routines of fetching and putting, from going near a thing to letting it go."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from quadrille.geometry import Pose2
from quadrille.tasks.handling import footwork, handover, limbs, steps
from quadrille.tasks.handling.arm import Burden, arm_of
from quadrille.tasks.handling.charts import UnreachableError
from quadrille.tasks.handling.destinations import placing
from quadrille.tasks.handling.finding import HiddenError, glance_at, look_for
from quadrille.tasks.handling.goals import Goal
from quadrille.tasks.handling.grasps import FACES, UP, burden_of, from_tray, taking
from quadrille.tasks.handling.hands import HandlingError, Hands, Script
from quadrille.tasks.handling.stances import Approach, Solved, Work
from quadrille.tasks.handling.working import (
    MissedError,
    carry_out,
    get_set,
    leave,
    legs_for,
    rest,
    stow,
)
from quadrille.tasks.manner import Manner

Approaching = steps.GoNear | steps.LineUp | steps.FollowSide


def go_near(hands: Hands, step: steps.GoNear) -> Script[None]:
    yield from rest(hands)
    if not step.object:
        yield from _visit(hands, step.target)
    elif (approach := (yield from _approach(hands, step))) and not footwork.is_close(
        hands, approach.stance
    ):
        yield from footwork.travel(hands, approach.entry, step.manner.speed)


def line_up(hands: Hands, step: steps.LineUp) -> Script[None]:
    yield from rest(hands)
    approach = yield from _approach(hands, step)
    if (
        approach
        and math.dist(hands.here.position, approach.stance.position) > hands.settings.stance.line_up
    ):
        yield from footwork.line_up(hands, approach, _peer(hands, step.target))


def follow_side(hands: Hands, step: steps.FollowSide) -> Script[None]:
    yield from rest(hands)
    if approach := (yield from _approach(hands, step)):
        yield from footwork.take_stance(hands, approach, _peer(hands, step.target))
        hands.prepared.clear()


def identify(hands: Hands, step: steps.Identify) -> Script[None]:
    try:
        yield from look_for(hands, step.object)
    except HiddenError:
        yield from get_set(hands, _taking(hands, step.object, "", ""), [step.object])


def plan_path(hands: Hands, step: steps.PlanPath) -> Script[None]:
    """Proves that there is a path, and moves the body if there is none from here."""
    if step.goal is None and hands.thing(step.object).carrier != hands.name:
        solved = yield from get_set(
            hands, _taking(hands, step.object, step.limb, ""), [step.object]
        )
        hands.prepared[step.object] = (hands.anchor, solved)
    elif step.goal is not None and step.goal.destination != hands.name:
        yield from _set_to_place(hands, step.object, step.goal)


def grasp(hands: Hands, step: steps.Grasp) -> Script[None]:
    name = step.object
    if hands.leg_holding(name) is not None:
        return
    if name in hands.beliefs.load.tray:
        yield from take_from_tray(hands, name, _tray_leg(hands, name), step.manner)
        return
    for tries_left in reversed(range(hands.settings.reach.tries)):
        anchor, solved = hands.prepared.pop(name, (None, None))
        if solved is None or anchor != hands.anchor or step.face or hands.raised:
            yield from rest(hands)
            solved = yield from get_set(hands, _taking(hands, name, step.limb, step.face), [name])
        try:
            yield from carry_out(hands, solved.leg, solved.moves, step.manner)
        except MissedError:
            hands.seen.discard(name)
            if not tries_left:
                raise
        else:
            break
    if hands.leg_holding(name) is None:
        raise HandlingError(f"the gripper did not get hold of {name}")


def take_from_tray(
    hands: Hands, name: str, leg: int, manner: Manner, by_the_end: bool = False
) -> Script[None]:
    if any(hands.beliefs.load.held) or (hands.raised and leg not in hands.raised):
        yield from rest(hands)
    chart = from_tray(hands.on_tray(name), arm_of(hands.robot.model, leg), by_the_end)
    try:
        solved = yield from limbs.solve(hands, limbs.fixed_work("", leg, *chart))
    except UnreachableError as error:
        raise HandlingError(f"cannot reach {name} on its own tray: {error}", final=True) from None
    yield from carry_out(hands, leg, solved.moves, manner)
    if hands.leg_holding(name) is None:
        raise HandlingError(f"the gripper did not get hold of {name}")


def place(hands: Hands, step: steps.Place) -> Script[None]:
    name, goal = step.object, step.goal
    if hands.thing(name).carrier != hands.name:
        raise HandlingError(f"{hands.name} does not have {name}")
    if goal.destination == hands.name:
        if (leg := hands.leg_holding(name)) is not None:
            yield from stow(hands, leg, step.manner)
    else:
        yield from _put_down(hands, step)
    yield from leave(hands, step.manner)
    verify(hands, goal)


def verify(hands: Hands, goal: Goal) -> None:
    if unmet := [part for part, holds in goal.components(hands.scene).items() if not holds]:
        raise HandlingError(f'{goal.source} is not {goal}: "{unmet[0]}" does not hold')


def _put_down(hands: Hands, step: steps.Place) -> Script[None]:
    name, goal = step.object, step.goal
    solved = yield from _set_to_place(hands, name, goal)
    if hands.leg_holding(name) is None:
        yield from take_from_tray(hands, name, solved.leg, step.manner)
        work = _placing(hands, name, goal)()
        try:
            solved = yield from limbs.solve(hands, work)
        except UnreachableError as error:
            raise HandlingError(f"cannot {work.what}: {error}") from None
    if peer := _peer(hands, goal.destination):
        yield from handover.give(hands, peer, solved, step.manner)
        return
    yield from carry_out(hands, solved.leg, solved.moves, step.manner)
    yield from rest(hands, step.manner)
    if not (yield from glance_at(hands, name)):
        raise HandlingError(f"{name} did not stay where it was put")


def _set_to_place(hands: Hands, name: str, goal: Goal) -> Script[Solved]:
    if peer := _peer(hands, goal.destination):
        yield from handover.offer(hands, peer, name)
    target = hands.scene.things.get(goal.destination)
    look_at = [target.name] if target and target.loose else []
    return (yield from get_set(hands, _placing(hands, name, goal), look_at, peer))


def _taking_legs(hands: Hands, limb: str) -> tuple[int, ...]:
    """A leg with an empty side of the tray, if only one has: a side may have room for no more."""
    taken = {hands.leg_by(name) for name in hands.beliefs.load.tray}
    empty = tuple(leg for leg in legs_for(hands, "", grasping=True) if leg not in taken)
    return empty if taken and empty else legs_for(hands, limb, grasping=True)


def _tray_leg(hands: Hands, name: str) -> int:
    """A leg reaches little of the tray's far side, so this outranks any preference."""
    legs = legs_for(hands, "", grasping=True)
    return hands.leg_by(name) if len(legs) > 1 else legs[0]


def _peer(hands: Hands, name: str) -> str:
    return name if name != hands.name and Goal("on", "", name).names_robot(hands.scene) else ""


def _taking(hands: Hands, name: str, limb: str, face: str) -> Callable[[], Work]:
    def work() -> Work:
        thing, scene = hands.thing(name), hands.scene
        if thing.carrier:
            raise HandlingError(f"{thing.carrier} has {name}", final=True)
        if not thing.loose:
            raise HandlingError(f"{name} is fixed in place", final=True)
        if riders := [
            other.name for other in scene.others() if other.support == name and not other.inside
        ]:
            raise HandlingError(f"{riders[0]} is on top of {name}")
        return taking(scene, thing, [face] if face else FACES[:2], _taking_legs(hands, limb))

    return work


def _placing(hands: Hands, name: str, goal: Goal) -> Callable[[], Work]:
    def work() -> Work:
        thing, leg = hands.thing(name), hands.leg_holding(name)
        legs = (_tray_leg(hands, name) if leg is None else leg,)
        burden = (hands.raised[leg].burden if leg in hands.raised else None) or _usual_burden(
            hands, name
        )
        if peer := _peer(hands, goal.destination):
            return handover.loading(hands, peer, thing, burden, legs)
        return placing(hands, thing, goal, burden, legs)

    return work


def _usual_burden(hands: Hands, name: str) -> Burden:
    thing = hands.thing(name)
    rise = thing.size[2] / 2 + hands.model.legs[0].foot_radius + hands.settings.reach.hover
    return burden_of(thing, thing.position + UP * rise, 0.0)


def _approach(hands: Hands, step: Approaching) -> Script[Approach | None]:
    """Worked out by the first of the three steps that lead to a stance."""
    key, goal = (step.target, step.object), step.goal
    if key not in hands.prepared and step.object:
        if peer := _peer(hands, step.target):
            yield from handover.offer(hands, peer, step.object)
            goal = Goal("on", step.object, peer)
        if goal is None and hands.thing(step.object).carrier == hands.name:
            return None
        make = (
            _placing(hands, step.object, goal)
            if goal
            else _taking(hands, step.object, step.limb, "")
        )
        hands.prepared[key] = yield from footwork.find_stance(hands, make())
    return hands.prepared.get(key)


def _visit(hands: Hands, target: str) -> Script[None]:
    """Stops on open floor near it, and faces it."""
    here = np.array([*hands.here.position, 0.0])
    if _peer(hands, target):
        bodies = [(yield from handover.locate(hands, target))]
    else:
        base = hands.scene.base_of(target).name if target in hands.scene.things else target
        bodies = Goal("beside", "", base).bodies(hands.scene, here)
    if not bodies:
        return
    floor = footwork.floor_around(hands, bodies[0].nearest(here), bodies)
    turning = hands.model.footprint.radius + hands.settings.stance.turning_room
    away = (
        bodies[0].pose[:3, 3] + np.array([math.cos(a), math.sin(a), 0]) * 1e3
        for a in np.arange(0, 6.3, 0.4)
    )
    poses = []
    for outside in (here, *away):
        edge = bodies[0].nearest(outside)
        yaw = math.atan2(edge[1] - outside[1], edge[0] - outside[0])
        poses.append(
            Pose2(edge[0], edge[1], yaw).compose(Pose2(-turning - footwork.THERE * 5, 0.0))
        )
    if not (free := [pose for pose in poses if floor.is_open(pose)]):
        raise HandlingError(f"there is no room to stand near {target}", final=True)
    yield from footwork.travel(
        hands, min(free, key=lambda pose: math.dist(pose.position, here[:2]))
    )
