"""The routines of fetching and putting, from going near a thing to letting it go."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from quadrille.geometry import Pose2
from quadrille.tasks.handling import handover, limbs, steps, walking
from quadrille.tasks.handling.arm import Burden, arm_of
from quadrille.tasks.handling.context import HandlingError, ManipulationContext, Script
from quadrille.tasks.handling.destinations import placing
from quadrille.tasks.handling.finding import HiddenError, glance_at, look_for
from quadrille.tasks.handling.goals import Goal
from quadrille.tasks.handling.grasps import FACES, UP, burden_of, from_tray, taking
from quadrille.tasks.handling.stances import Approach, LimbTask, Solved
from quadrille.tasks.handling.working import (
    MissedError,
    carry_out,
    get_set,
    leave,
    legs_for,
    rest,
    solve_or_fail,
    stow,
)
from quadrille.tasks.manner import Manner

Approaching = steps.GoNear | steps.LineUp | steps.FollowSide


def go_near(context: ManipulationContext, step: steps.GoNear) -> Script[None]:
    yield from rest(context)
    if not step.object:
        yield from _visit(context, step.target)
        return
    approach = yield from _approach(context, step)
    if approach and not walking.is_close(context, approach.stance):
        yield from walking.travel(context, approach.entry, step.manner.speed)


def line_up(context: ManipulationContext, step: steps.LineUp) -> Script[None]:
    yield from rest(context)
    approach = yield from _approach(context, step)
    near_enough = context.settings.stance.line_up
    if approach and math.dist(context.here.position, approach.stance.position) > near_enough:
        yield from walking.line_up(context, approach, _peer(context, step.target))


def follow_side(context: ManipulationContext, step: steps.FollowSide) -> Script[None]:
    yield from rest(context)
    if approach := (yield from _approach(context, step)):
        yield from walking.take_stance(context, approach, _peer(context, step.target))
        context.prepared.clear()


def identify(context: ManipulationContext, step: steps.Identify) -> Script[None]:
    try:
        yield from look_for(context, step.object)
    except HiddenError:
        yield from _set_to_take(context, step.object)


def plan_path(context: ManipulationContext, step: steps.PlanPath) -> Script[None]:
    """Proves that there is a path, and moves the body if there is none from here."""
    if step.goal is None and context.thing(step.object).carrier != context.name:
        solved = yield from _set_to_take(context, step.object, step.limb)
        context.prepared.keep_grasp(step.object, context.bearings.anchor, solved)
    elif step.goal is not None and step.goal.destination != context.name:
        yield from _set_to_place(context, step.object, step.goal)


def grasp(context: ManipulationContext, step: steps.Grasp) -> Script[None]:
    name = step.object
    if context.leg_holding(name) is not None:
        return
    if name in context.beliefs.load.tray:
        yield from take_from_tray(context, name, _tray_leg(context, name), step.manner)
        return
    for tries_left in reversed(range(context.settings.reach.tries)):
        solved = context.prepared.take_grasp(name, context.bearings.anchor)
        if solved is None or step.face or context.raised:
            yield from rest(context)
            solved = yield from _set_to_take(context, name, step.limb, step.face)
        try:
            yield from carry_out(context, solved.leg, solved.moves, step.manner)
        except MissedError:
            context.bearings.doubt(name)
            if not tries_left:
                raise
        else:
            break
    if context.leg_holding(name) is None:
        raise HandlingError(f"the gripper did not get hold of {name}")


def take_from_tray(
    context: ManipulationContext, name: str, leg: int, manner: Manner, by_the_end: bool = False
) -> Script[None]:
    if any(context.beliefs.load.held) or (context.raised and leg not in context.raised):
        yield from rest(context)
    chart = from_tray(context.on_tray(name), arm_of(context.robot.model, leg), by_the_end)
    work = limbs.fixed_work(f"reach {name} on its own tray", leg, *chart)
    solved = yield from solve_or_fail(context, work)
    yield from carry_out(context, leg, solved.moves, manner)
    if context.leg_holding(name) is None:
        raise HandlingError(f"the gripper did not get hold of {name}")


def place(context: ManipulationContext, step: steps.Place) -> Script[None]:
    name, goal = step.object, step.goal
    if context.thing(name).carrier != context.name:
        raise HandlingError(f"{context.name} does not have {name}")
    if goal.destination == context.name:
        if (leg := context.leg_holding(name)) is not None:
            yield from stow(context, leg, step.manner)
    else:
        yield from _put_down(context, step)
    yield from leave(context, step.manner)
    verify(context, goal)


def verify(context: ManipulationContext, goal: Goal) -> None:
    if unmet := [part for part, holds in goal.components(context.scene).items() if not holds]:
        raise HandlingError(f'{goal.source} is not {goal}: "{unmet[0]}" does not hold')


def _put_down(context: ManipulationContext, step: steps.Place) -> Script[None]:
    name, goal = step.object, step.goal
    solved = yield from _set_to_place(context, name, goal)
    if context.leg_holding(name) is None:
        yield from take_from_tray(context, name, solved.leg, step.manner)
        solved = yield from solve_or_fail(context, _placing(context, name, goal), final=False)
    if peer := _peer(context, goal.destination):
        yield from handover.give(context, peer, solved, step.manner)
        return
    yield from carry_out(context, solved.leg, solved.moves, step.manner)
    yield from rest(context, step.manner)
    if not (yield from glance_at(context, name)):
        raise HandlingError(f"{name} did not stay where it was put")


def _set_to_take(
    context: ManipulationContext, name: str, limb: str = "", face: str = ""
) -> Script[Solved]:
    return get_set(context, partial(_taking, context, name, limb, face), [name])


def _set_to_place(context: ManipulationContext, name: str, goal: Goal) -> Script[Solved]:
    if peer := _peer(context, goal.destination):
        yield from handover.offer(context, peer, name)
    target = context.scene.things.get(goal.destination)
    look_at = [target.name] if target and target.loose else []
    return (yield from get_set(context, partial(_placing, context, name, goal), look_at, peer))


def _taking_legs(context: ManipulationContext, limb: str) -> tuple[int, ...]:
    """A leg with an empty side of the tray, if only one has: a side may have room for no more."""
    taken = {context.leg_by(name) for name in context.beliefs.load.tray}
    empty = tuple(leg for leg in legs_for(context, "", grasping=True) if leg not in taken)
    return empty if taken and empty else legs_for(context, limb, grasping=True)


def _tray_leg(context: ManipulationContext, name: str) -> int:
    """The leg on a thing's side of the tray, whatever is preferred: the other hardly reaches."""
    legs = legs_for(context, "", grasping=True)
    return context.leg_by(name) if len(legs) > 1 else legs[0]


def _peer(context: ManipulationContext, name: str) -> str:
    return name if name != context.name and Goal("on", "", name).names_robot(context.scene) else ""


def _taking(context: ManipulationContext, name: str, limb: str, face: str = "") -> LimbTask:
    thing, scene = context.thing(name), context.scene
    if thing.carrier:
        raise HandlingError(f"{thing.carrier} has {name}", final=True)
    if not thing.loose:
        raise HandlingError(f"{name} is fixed in place", final=True)
    for other in scene.others():
        if other.support == name and not other.inside:
            raise HandlingError(f"{other.name} is on top of {name}")
    return taking(scene, thing, [face] if face else FACES[:2], _taking_legs(context, limb))


def _placing(context: ManipulationContext, name: str, goal: Goal) -> LimbTask:
    thing, leg = context.thing(name), context.leg_holding(name)
    legs = (_tray_leg(context, name) if leg is None else leg,)
    raised = None if leg is None else context.raised.get(leg)
    burden = (raised.burden if raised else None) or _usual_burden(context, name)
    if peer := _peer(context, goal.destination):
        return handover.loading(context, peer, thing, burden, legs)
    return placing(context, thing, goal, burden, legs)


def _usual_burden(context: ManipulationContext, name: str) -> Burden:
    thing = context.thing(name)
    rise = thing.size[2] / 2 + context.model.legs[0].foot_radius + context.settings.reach.hover
    return burden_of(thing, thing.position + UP * rise, 0.0)


def _approach(context: ManipulationContext, step: Approaching) -> Script[Approach | None]:
    """The way to a stance, worked out by the first of the three steps that lead there."""
    name, goal, key = step.object, step.goal, (step.target, step.object)
    if key not in context.prepared.approaches and name:
        if peer := _peer(context, step.target):
            yield from handover.offer(context, peer, name)
            goal = Goal("on", name, peer)
        if goal is None and context.thing(name).carrier == context.name:
            return None
        work = _placing(context, name, goal) if goal else _taking(context, name, step.limb)
        context.prepared.keep_approach(key, (yield from walking.find_stance(context, work)))
    return context.prepared.approaches.get(key)


def _visit(context: ManipulationContext, target: str) -> Script[None]:
    """Stops on open floor near it, and faces it."""
    here = np.array([*context.here.position, 0.0])
    if _peer(context, target):
        bodies = [(yield from handover.locate(context, target))]
    else:
        base = context.scene.base_of(target).name if target in context.scene.things else target
        bodies = Goal("beside", "", base).bodies(context.scene, here)
    if not bodies:
        return
    floor = walking.floor_around(context, bodies[0].nearest(here), bodies)
    turning = context.model.footprint.radius + context.settings.stance.turning_room
    away = (
        bodies[0].pose[:3, 3] + np.array([math.cos(a), math.sin(a), 0]) * 1e3
        for a in np.arange(0, 6.3, 0.4)
    )
    poses = []
    for outside in (here, *away):
        edge = bodies[0].nearest(outside)
        yaw = math.atan2(edge[1] - outside[1], edge[0] - outside[0])
        poses.append(Pose2(edge[0], edge[1], yaw).compose(Pose2(-turning - walking.THERE * 5, 0.0)))
    if not (free := [pose for pose in poses if floor.is_open(pose)]):
        raise HandlingError(f"there is no room to stand near {target}", final=True)
    nearest = min(free, key=lambda pose: math.dist(pose.position, here[:2]))
    yield from walking.travel(context, nearest)
