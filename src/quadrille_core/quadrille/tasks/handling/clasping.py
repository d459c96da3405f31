"""Both front feet on one object. Sitting draws the shoulders back, so it walks over it first."""

from __future__ import annotations

import functools
from collections.abc import Iterator

import numpy as np

from quadrille.geometry import Pose2
from quadrille.spatial import pose_at
from quadrille.tasks.handling import limbs, steps, walking
from quadrille.tasks.handling.arm import Arm
from quadrille.tasks.handling.context import HandlingError, ManipulationContext, Script
from quadrille.tasks.handling.finding import look_for
from quadrille.tasks.handling.grasps import UP
from quadrille.tasks.handling.guiding import at_once
from quadrille.tasks.handling.limb_trajectories import LimbGoal
from quadrille.tasks.handling.settings import handling_settings
from quadrille.tasks.handling.stances import QUARTERS, UNDER_THE_NOSE, Chart, LimbTask
from quadrille.tasks.handling.working import carry_out, leave, legs_for, rest, solve_or_fail
from quadrille.world.objects import Thing

LIFT = 0.08  # m
VIEW = Pose2(-0.65, 0.0)  # from the stance, where it stops to look
RAISED = 2  # the move at which the thing is in the air


def lift_with_both(context: ManipulationContext, step: steps.LiftWithBoth) -> Script[None]:
    name, seat = step.object, limbs.expected_seat(context)
    if len(legs_for(context, "", grasping=True)) < 2:
        raise HandlingError(f"{context.name} has only one gripper", final=True)
    yield from rest(context)
    approach = yield from walking.find_stance(context, _clasping(context, name, 0), seat=seat)
    yield from walking.travel(context, approach.stance.compose(VIEW))
    yield from look_for(context, name)
    approach = yield from walking.find_stance(context, _clasping(context, name, 0), seat=seat)
    yield from walking.glide(context, approach.stance.compose(VIEW))
    yield from walking.glide(context, approach.stance)
    yield from limbs.sit(context)
    left = yield from solve_or_fail(context, _clasping(context, name, 0))
    right = yield from solve_or_fail(context, _clasping(context, name, 1))
    for index, pair in enumerate(zip(left.moves, right.moves, strict=True)):
        if index == RAISED and context.beliefs.load.held[:2] != (name, name):
            raise HandlingError(f"{name} slipped from between its feet")
        yield from at_once(
            [carry_out(context, leg, [m], step.manner) for leg, m in enumerate(pair)]
        )
    yield from rest(context, step.manner)
    yield from walking.glide(context, approach.stance.compose(VIEW))
    yield from leave(context, step.manner)


def _clasping(context: ManipulationContext, name: str, leg: int) -> LimbTask:
    thing, model = context.thing(name), context.model
    if not thing.loose or thing.support or thing.carrier:
        raise HandlingError(f"{name} must stand loose on the floor for that", final=True)
    between = 2 * (model.standing_feet[0, 1] - 2 * model.legs[0].foot_radius)
    headings = [thing.yaw + q for i, q in enumerate(QUARTERS) if thing.size[1 - i % 2] < between]
    if not headings or thing.size[2] > UNDER_THE_NOSE * model.standing_height:
        raise HandlingError(f"{name} does not fit between its legs", final=True)
    return LimbTask(
        f"lift {name} with both feet",
        functools.partial(_clasps, thing),
        thing.position[None],
        tuple(headings),
        (leg,),
        beside=False,
        straddles=name,
        between_feet=True,
    )


def _clasps(thing: Thing, arm: Arm, stance: Pose2) -> Iterator[Chart]:
    """This foot's half: to its own side of the thing, up, down and away."""
    reach, names, radius = handling_settings().reach, (thing.name,), arm.limb.foot_radius
    out = pose_at((0, 0, 0), stance.yaw)[:3, 1] * arm.side
    half = np.abs(out @ thing.pose[:3, :3]) @ thing.size / 2
    foot = thing.position + out * (half + radius + reach.hover) + UP * (thing.size[2] - radius) / 2
    off = foot + out * reach.approach / 2
    yield [
        LimbGoal(np.array([off, foot]), touches=names, grip=True),
        LimbGoal((foot + UP * LIFT)[None], False, ignores=names),
        LimbGoal((foot + UP * reach.drop)[None], False, ignores=names, grip=False, leaves=thing),
        LimbGoal(off[None], False, ignores=names),
    ]
