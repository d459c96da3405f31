"""Guided control: reaching, sliding and general tasks, locks, and two feet at once.

A task's critical segments are its limb and, while the robot stands, the trunk. The head is
secondary, and watches the working foot. Seated, the trunk is nobody's, so two tasks can share it.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from quadrille.body.legs import LEG_NAMES
from quadrille.geometry import Array, Pose2
from quadrille.spatial import to_parent
from quadrille.tasks.concept import concept_of
from quadrille.tasks.handling import limbs, steps, walking
from quadrille.tasks.handling.arm import Arm, arm_of
from quadrille.tasks.handling.context import HandlingError, ManipulationContext, Script
from quadrille.tasks.handling.finding import look_for
from quadrille.tasks.handling.goals import Goal
from quadrille.tasks.handling.grasps import FACES, UP, touch_points, way_through
from quadrille.tasks.handling.limb_trajectories import LimbGoal
from quadrille.tasks.handling.scene import Scene
from quadrille.tasks.handling.settings import handling_settings
from quadrille.tasks.handling.stances import QUARTERS, Chart, LimbTask, Solved
from quadrille.tasks.handling.strokes import stroke
from quadrille.tasks.handling.working import (
    carry_out,
    get_set,
    leave,
    legs_for,
    rest,
    solve_or_fail,
)
from quadrille.world.cuboids import Cuboid, point3
from quadrille.world.objects import Kind, Thing

Guided = steps.Reach | steps.Slide | steps.Wave
DWELL = 0.5  # s at the end of a reach that is not locked
ARRIVED = 0.02  # m


def guide(context: ManipulationContext, step: Guided) -> Script[None]:
    locked = context.raised.locks
    busy = [leg for leg in (0, 1) if context.beliefs.load.held[leg] or leg in locked]
    legs = _legs(context, step, busy)
    if (other := 1 - legs[0]) in locked and len(legs) == 1:
        kept = steps.Reach(point3(locked[other]), LEG_NAMES[other], lock=True)
        yield from together(context, steps.Together(kept, replace(step, limb=LEG_NAMES[legs[0]])))
        return
    if legs[0] not in context.raised or not isinstance(step, steps.Slide):
        yield from rest(context)
    make = _work(context, step, legs)
    if isinstance(step, steps.Reach) and step.frame == "world":
        solved = yield from get_set(context, make, _loose_target(context, step))
    else:
        solved = yield from solve_or_fail(context, make())
    yield from _perform(context, step, solved)
    if not context.raised.in_use:
        yield from leave(context, step.manner)


def together(context: ManipulationContext, step: steps.Together) -> Script[None]:
    tasks = [step.first, step.second]
    named = [legs_for(context, task.limb) for task in tasks]
    if len(named[0]) == 1 and named[0] == named[1]:
        raise HandlingError(f"both tasks need {step.first.limb}", final=True)
    first = named[0][0] if len(named[0]) == 1 or len(named[1]) == 2 else 1 - named[1][0]
    makers = [
        _work(context, task, (leg,)) for task, leg in zip(tasks, (first, 1 - first), strict=True)
    ]
    aimed = [
        (make, task)
        for make, task in zip(makers, tasks, strict=True)
        if isinstance(task, steps.Reach) and task.frame == "world"
    ]
    looks = [name for _, task in aimed for name in _loose_target(context, task)]
    yield from _sit_at(context, aimed[0][0] if aimed else None, looks)
    solutions = []
    for make in makers:
        solutions.append((yield from solve_or_fail(context, make())))
    yield from at_once([_perform(context, *pair) for pair in zip(tasks, solutions, strict=True)])
    if not context.raised.locks:
        yield from leave(context)


def unlock(context: ManipulationContext, step: steps.Unlock) -> Script[None]:
    for leg in legs_for(context, step.limb):
        if leg in context.raised:
            context.raised[leg].lock_at(None)
    if not context.raised.locks:
        yield from leave(context)
        return
    for leg in legs_for(context, step.limb):
        if leg in context.raised:
            yield from limbs.retrace(context, leg)


def knock(context: ManipulationContext, step: steps.Knock) -> Script[None]:
    yield from rest(context)
    here = np.array(
        [*context.here.position, context.ground(context.here) + context.settings.push.handle]
    )

    def work() -> LimbTask:
        return _touching(context, step.target, "", here, legs_for(context, ""), step.times)

    solved = yield from get_set(context, work, _loose_target(context, step))
    yield from carry_out(context, solved.leg, solved.moves, step.manner)
    yield from leave(context, step.manner)


def _loose_target(context: ManipulationContext, step: steps.Reach | steps.Knock) -> list[str]:
    target = step.target
    return [target] if isinstance(target, str) and target in context.scene.things else []


def _legs(context: ManipulationContext, step: Guided, busy: Sequence[int]) -> tuple[int, ...]:
    legs = legs_for(context, step.limb)
    if len(legs) > 1 and busy:
        return (busy[0] if isinstance(step, steps.Slide) else 1 - busy[0],)
    if len(legs) > 1 and not (isinstance(step, steps.Reach) and step.frame == "world"):
        return (LEG_NAMES.index(concept_of(context.robot).preferred_limb),)
    return legs


def _sit_at(
    context: ManipulationContext, make: Callable[[], LimbTask] | None, look_at: Sequence[str]
) -> Script[None]:
    if context.raised.seat is not None:
        return
    yield from rest(context)
    for attempt in (make, make) if make else ():
        seat = limbs.expected_seat(context)
        approach = yield from walking.find_stance(context, attempt(), seat=seat)
        yield from walking.take_stance(context, approach)
        for name in look_at:
            yield from look_for(context, name)
    yield from limbs.sit(context)


def at_once(scripts: list[Script[None]]) -> Script[None]:
    while scripts:
        for script in list(scripts):
            for said in script:
                if said is None:
                    break
                yield said
            else:
                scripts.remove(script)
        yield None


def _perform(context: ManipulationContext, step: Guided, solved: Solved) -> Script[None]:
    """A foot that falls short of its goal has gone as near as it can, and the step fails."""
    yield from carry_out(context, solved.leg, solved.moves, step.manner)
    if isinstance(step, steps.Wave):
        return
    yield from context.pause(DWELL / step.manner.speed)
    foot = limbs.foot_of(context, solved.leg)
    if (short := math.dist(foot, solved.moves[-1].stage.points[-1])) > ARRIVED:
        raise HandlingError(
            f"the foot went as far as it can, and is {short:.2f} m short", final=True
        )
    context.raised[solved.leg].lock_at(foot if step.lock else None)


def _work(
    context: ManipulationContext, step: Guided, legs: tuple[int, ...]
) -> Callable[[], LimbTask]:
    arm, start = arm_of(context.robot.model, legs[0]), np.array([*context.here.position, 0.0])

    def work() -> LimbTask:
        stance = context.map_from_stance
        if isinstance(step, steps.Wave):
            return limbs.fixed_work("wave", arm.leg, *_waving(step, arm, context.here.yaw))
        if isinstance(step, steps.Slide):
            up = arm.leg in context.raised and context.raised.seat is None
            foot = (
                limbs.foot_of(context, arm.leg)
                if up or context.raised.seat
                else to_parent(stance, arm.model.standing_feet[arm.leg])
            )
            end = (foot + stance[:3, :3] @ step.by)[None]
            goals = stroke(
                step, LimbGoal(end, not up, brisk=True, nearest=True), context.here.yaw, foot
            )
            return limbs.fixed_work("move its foot there", arm.leg, *goals)
        if isinstance(step.target, str):
            return _touching(context, step.target, step.face, start, legs)
        if step.frame != "world":
            point = to_parent(stance, step.target + arm.limb.shoulder * (step.frame == "limb"))
            return limbs.fixed_work("reach there", arm.leg, LimbGoal(point[None], nearest=True))
        point = np.array(step.target)
        heading = math.atan2(point[1] - start[1], point[0] - start[0])
        charts = functools.partial(limbs.only, [LimbGoal(point[None])])
        headings = (context.here.yaw, *(heading + q for q in QUARTERS))
        return LimbTask("reach there", charts, point[None], headings, legs)

    return work


def _waving(step: steps.Wave, arm: Arm, heading: float) -> Chart:
    middle = arm.limb.shoulder + arm.length * np.array([0.68, 0.1 * arm.side, -0.25])
    sway = np.array([0.0, handling_settings().push.wave, 0.0])
    across = LimbGoal((middle + sway)[None], False, True, brisk=True, nearest=True)
    return [
        LimbGoal((middle - sway)[None], on_trunk=True, nearest=True),
        *stroke(step, across, heading, middle - sway),
    ]


def _touching(
    context: ManipulationContext,
    target: str,
    face: str,
    near: Array,
    legs: tuple[int, ...],
    knocks: int = 0,
) -> LimbTask:
    """The task of touching a target, or the nearest part of a large one."""
    scene = context.scene
    if target in scene.things:
        thing = context.thing(target)
    elif bodies := Goal("against", "", target).bodies(scene, near):
        thing = Thing(target, Kind.WALL, bodies[0].size, 0.0, (0, 0, 0), fixed=True).placed(
            bodies[0].pose
        )
    else:
        raise HandlingError(f"{target} is nothing that a foot can touch", final=True)
    if thing.carrier:
        raise HandlingError(f"{thing.carrier} has {target}", final=True)
    low = thing.bounds.top < near[2] + context.model.standing_height
    faces = (face,) if face else FACES[:2] if low else FACES[1:2]
    gap, hand = context.model.legs[0].foot_radius, np.r_[near[:2], context.settings.push.handle]
    touches = [touch for side in faces for touch in _touches(thing, side, gap, hand)]
    yaw = scene.base_of(target).at.yaw if target in scene.things else thing.yaw
    charts = functools.partial(_touchings, scene.without_site(), thing, touches, knocks)
    foci = np.array([foot for foot, _ in touches])
    what = f"{'knock on' if knocks else 'reach'} {target}"
    return LimbTask(what, charts, foci, tuple(yaw + q for q in QUARTERS), legs)


def _touches(thing: Thing, face: str, radius: float, near: Array) -> Iterator[tuple[Array, Array]]:
    inset = 2 * handling_settings().reach.approach
    solid = thing.solids[0] if thing.kind in (Kind.TABLE, Kind.CHAIR) else thing.bounds
    part = replace(thing, kind=Kind.BLOCK, size=solid.size, hinged=False).placed(solid.pose)
    inner = Cuboid(solid.pose, point3(np.maximum(np.subtract(solid.size, inset), 0.0)))
    aside = inner.nearest(near) - part.position
    for foot, normal in touch_points(part, face, radius, near):
        foot = foot + aside - normal * (aside @ normal)
        if face == "top" and thing.kind is Kind.BOX:
            foot = thing.nearest(foot + UP) + UP * (radius + handling_settings().reach.hover)
        yield foot, normal


def _touchings(
    scene: Scene,
    thing: Thing,
    touches: Sequence[tuple[Array, Array]],
    knocks: int,
    _arm: Arm,
    stance: Pose2,
) -> Iterator[Chart]:
    touching = functools.partial(LimbGoal, touches=(thing.name,), over=thing.bounds.bottom)
    for foot, normal in touches:
        off = foot + normal * handling_settings().push.knock
        way_in = way_through(scene, thing, foot, 0.0)[::-1] if thing.inside else [off]
        goal = touching(np.array([*way_in, *[off] * (knocks > 0), foot]), brisk=knocks > 0)
        step = steps.Knock(thing.name, knocks) if knocks else steps.Reach(thing.name)
        yield stroke(step, goal, stance.yaw)
