"""Doors and lids: the gripper takes hold, and leads them round their hinges."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from quadrille.geometry import Array, Pose2
from quadrille.spatial import to_parent
from quadrille.tasks.handling import steps
from quadrille.tasks.handling.arm import Arm
from quadrille.tasks.handling.context import HandlingError, ManipulationContext, Script
from quadrille.tasks.handling.limb_trajectories import LimbGoal
from quadrille.tasks.handling.settings import handling_settings
from quadrille.tasks.handling.stances import QUARTERS, Chart, LimbTask
from quadrille.tasks.handling.working import MissedError, carry_out, get_set, leave, legs_for, rest
from quadrille.world.objects import AJAR, WIDE_OPEN, Kind, Thing

FROM_THE_HINGE = {Kind.DOOR: 0.45, Kind.LID: 0.14}  # m at most: a shorter arc needs fewer strokes
STROKES = {Kind.DOOR: 0.75, Kind.LID: 1.6}  # times that of a push: a door needs room to swing
OVERSHOOT = 0.012  # m past the stop, so that an error of position does not leave it ajar
ARC_STEP = 0.12  # rad


def swing(context: ManipulationContext, step: steps.Swing) -> Script[None]:
    name = step.object
    if not context.thing(name).hinged:
        raise HandlingError(f"{name} has no hinge", final=True)
    if riders := [other.name for other in context.scene.others() if other.support == name]:
        raise HandlingError(f"{riders[0]} is on top of {name}")
    legs = legs_for(context, "", grasping=True)
    wanted = WIDE_OPEN[context.thing(name).kind] * step.open
    misses = 0
    while abs((thing := context.thing(name)).swing - wanted) > AJAR / 2:
        yield from rest(context)
        arc = abs(wanted - thing.swing) * _lever(thing)
        strokes = math.ceil(arc / (STROKES[thing.kind] * context.settings.push.stroke))
        end = thing.swing + (wanted - thing.swing) / strokes
        work = functools.partial(_swinging, context, name, end, legs, misses)
        solved = yield from get_set(context, work)
        try:
            yield from carry_out(context, solved.leg, solved.moves[:2], step.manner)
        except MissedError:
            if (misses := misses + 1) == context.settings.reach.tries:
                raise
            continue
        held = context.beliefs.load.held[solved.leg] == name
        context.beliefs.learn(replace(thing, swing=end if held else (thing.swing + end) / 2))
        yield from carry_out(context, solved.leg, solved.moves[2:], step.manner)
        if not held:
            raise HandlingError(f"{name} slipped out of the gripper")
    yield from leave(context, step.manner)


def _lever(thing: Thing) -> float:
    return min(0.8 * thing.size[thing.kind is Kind.LID], FROM_THE_HINGE[thing.kind])


def _holds(thing: Thing, gap: float) -> Iterator[tuple[Array, Array]]:
    """Places for the foot, and their normals, in its own frame: on either face, or either edge."""
    length, width, height = thing.size
    for side in (1, -1):
        if thing.kind is Kind.DOOR:
            z = min(handling_settings().push.handle - height / 2, 0.0)
            foot, normal = [_lever(thing) - length / 2, side * (width / 2 + gap), z], [0, side, 0]
        else:
            foot = [side * (length / 2 + gap), width / 2 - _lever(thing), height / 2]
            normal = [side, 0, 0]
        yield np.array(foot), np.array(normal)


def _swinging(
    context: ManipulationContext, name: str, end: float, legs: tuple[int, ...], misses: int
) -> LimbTask:
    thing = context.thing(name)
    middle = replace(thing, swing=(thing.swing + end) / 2)
    foci = to_parent(middle.pose, np.array([foot for foot, _ in _holds(thing, 0.03)]))
    sweeps = tuple(
        replace(thing, swing=a).bounds for a in np.linspace(thing.swing, end, 4).tolist()
    )
    ends = (thing.swing, end) if thing.kind is Kind.DOOR else (0.0,)
    headings = tuple(thing.yaw + angle + quarter for angle in ends for quarter in QUARTERS)
    charts = functools.partial(_swings, thing, end, misses)
    verb = "open" if end > thing.swing else "close"
    return LimbTask(f"{verb} {name}", charts, foci, headings, legs, sweeps=sweeps)


def _swings(thing: Thing, end: float, misses: int, arm: Arm, stance: Pose2) -> Iterator[Chart]:
    """The ways to swing a thing to `end`. After a miss, the foot goes deeper."""
    reach, names = handling_settings().reach, (thing.name,)
    at_stop = min(end, WIDE_OPEN[thing.kind] - end) < AJAR
    past = end + at_stop * math.copysign(OVERSHOOT / _lever(thing), end - thing.swing)
    angles = np.linspace(thing.swing, past, math.ceil(abs(past - thing.swing) / ARC_STEP) + 1)
    poses = [replace(thing, swing=angle).pose for angle in angles.tolist()]
    toward = stance.position - thing.position[:2]
    leading = functools.partial(LimbGoal, free=False, touches=(thing.support,), ignores=names)
    for foot, normal in _holds(thing, arm.limb.foot_radius + reach.hover * (1 - 3 * misses)):
        if to_parent(poses[0], normal)[:2] @ toward < thing.position[:2] @ toward:
            continue
        arc = np.array([to_parent(pose, foot) for pose in poses])
        off = foot + normal * reach.approach * 0.7
        way_in = np.array([to_parent(poses[0], off), arc[0]])
        yield [
            LimbGoal(way_in, touches=(*names, thing.support), ignores=names[:misses], grip=True),
            leading(arc[1:]),
            leading(arc[-1:], grip=False),
            leading(to_parent(poses[-1], off)[None], brisk=True),
        ]
