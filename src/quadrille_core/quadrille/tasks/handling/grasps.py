"""The limb goals that take a thing and that put one down."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from quadrille.body.tray import tray_of
from quadrille.geometry import Array, Pose2
from quadrille.spatial import pose_at, to_parent
from quadrille.tasks.handling import steps
from quadrille.tasks.handling.arm import Arm, Burden, packed
from quadrille.tasks.handling.goals import Goal
from quadrille.tasks.handling.limb_trajectories import HOME, LimbGoal
from quadrille.tasks.handling.postures import solve_posture
from quadrille.tasks.handling.scene import Scene
from quadrille.tasks.handling.settings import handling_settings
from quadrille.tasks.handling.stances import QUARTERS, Chart, LimbTask
from quadrille.tasks.handling.strokes import stroke
from quadrille.world.cuboids import point3
from quadrille.world.objects import Kind, Thing
from quadrille.world.resting import free_spots

UP = np.array([0.0, 0.0, 1.0])
FACES = ("top", "side", "bottom")
TRAY_SPOTS = 20
COMPACT = 1.5  # a thing that is longer than this times its width would swing in a side grasp


def touch_points(
    thing: Thing, face: str, radius: float, toward: Array
) -> Iterator[tuple[Array, Array]]:
    """A foot's centre on that face, and the face's normal. Sides that face `toward` lead."""
    gap = radius + handling_settings().reach.hover
    box = thing.bounds
    normals = {"top": [UP], "bottom": [-UP]}.get(face) or sorted(
        (sign * box.pose[:3, axis] for axis in (0, 1) for sign in (-1, 1)),
        key=lambda normal: -float(normal @ (toward - thing.position)),
    )[:2]
    for normal in normals:
        half = np.abs(normal @ box.pose[:3, :3]) @ thing.size / 2
        outside = thing.position + normal * (half + gap)
        if face == "side":
            outside[2] = max(outside[2], box.bottom + gap)
        yield outside, normal


def burden_of(thing: Thing, foot: Array, heading: float) -> Burden:
    """A thing as held with the foot there. It turns about its centre to lie along the trunk."""
    length, width, height = thing.size
    hang = (thing.position - foot) @ pose_at((0, 0, 0), heading)[:3, :3]
    return Burden((max(length, width), min(length, width), height), thing.mass, point3(hang))


def way_through(scene: Scene, thing: Thing, foot: Array, below: float) -> list[Array]:
    """From a foot at a thing, out through the opening of what holds it. `below` hangs from it."""
    settings, holder = handling_settings(), scene.things.get(thing.support)
    while holder is not None and not thing.inside and holder.support in scene.things:
        thing, holder = holder, scene.things[holder.support]
    if holder is None or not thing.inside:
        return [foot + UP * settings.reach.approach]
    clear = settings.posture.clearance + settings.posture.slack
    if holder.kind is Kind.SHELF:
        out, lifted = -holder.pose[:3, 1], foot + UP * clear
        depth = holder.size[1] / 2 - (foot - holder.position) @ out
        return [lifted, lifted + out * (depth + max(thing.size[:2]) / 2 + clear)]
    rise = max(holder.bounds.top + clear + below - foot[2], settings.reach.approach)
    return [foot + UP * rise]


def taking(scene: Scene, thing: Thing, faces: Sequence[str], legs: tuple[int, ...]) -> LimbTask:
    base = scene.base_of(thing.name)
    focus = thing.position + UP * thing.size[2] / 2
    headings = tuple(base.yaw + quarter for quarter in QUARTERS)
    charts = functools.partial(_takings, scene.without_site(), thing, tuple(faces))
    return LimbTask(f"reach {thing.name}", charts, focus[None], headings, legs)


def _takings(
    scene: Scene, thing: Thing, faces: Sequence[str], arm: Arm, stance: Pose2
) -> Iterator[Chart]:
    """The ways to take a thing, each on a line through its centre of mass so it hangs still."""
    approach, shoulder = handling_settings().reach.approach, stance.apply(arm.limb.shoulder[:2])
    names, over = (thing.name,), thing.bounds.bottom
    long = max(thing.size[:2]) > COMPACT * min(thing.size[:2])
    for face in faces:
        if face == "side" and len(faces) > 1 and long:
            continue
        for foot, normal in touch_points(thing, face, arm.limb.foot_radius, np.r_[shoulder, 0.0]):
            burden = burden_of(thing, foot, stance.yaw)
            way_in = way_through(scene, thing, foot, arm.limb.foot_radius)[::-1]
            if face != "top" and not thing.inside:
                way_in = [foot + normal * approach / 2]
            way_out = np.array(way_through(scene, thing, foot, foot[2] - thing.bounds.bottom))
            weight = replace(burden, size=(0.0, 0.0, 0.0))  # it leaves by the way that it lies
            gripping = LimbGoal(np.array([*way_in, foot]), touches=names, over=over, grip=True)
            yield [
                *stroke(steps.Grasp(thing.name), gripping, stance.yaw),
                LimbGoal(way_out, False, burden=weight, ignores=names, over=over, then=burden),
            ]


def from_tray(thing: Thing, arm: Arm, by_the_end: bool = False) -> Chart:
    """The goals that take a thing off the tray. `thing` is in the trunk's frame."""
    foot, _ = next(touch_points(thing, "top", arm.limb.foot_radius, UP))
    foot[0] -= by_the_end * min(max(thing.size[:2]) / 2, arm.limb.foot_radius)
    above, burden = foot + UP * handling_settings().reach.approach / 2, burden_of(thing, foot, 0.0)
    return [
        LimbGoal(np.array([above, foot]), on_trunk=True, ignores=(thing.name,), grip=True),
        LimbGoal(above[None], False, on_trunk=True, ignores=(thing.name,), then=burden),
    ]


def stowing(thing: Thing, burden: Burden, leg: int, stowed: Sequence[Thing]) -> LimbTask:
    charts = functools.partial(_stowings, thing, burden, tuple(stowed))
    return LimbTask(f"put {thing.name} on its tray", charts, np.zeros((1, 3)), (), (leg,))


def _stowings(
    thing: Thing, burden: Burden, stowed: Sequence[Thing], arm: Arm, _: Pose2
) -> Iterator[Chart]:
    settings, tray = handling_settings(), tray_of(arm.model)
    easiest = to_parent(tray.pose, (-tray.size[0] / 6, arm.side * tray.size[1] / 4, 0.0))
    spots = list(free_spots(aligned(thing, 0.0), tray, stowed, settings.reach.room))
    bare = arm.terms(packed(()))
    retrievable = (
        spot
        for spot in spread(spots, easiest, TRAY_SPOTS, settings.reach.room)
        if arm.side * spot.centre[1] >= 0
        and solve_posture(arm, bare, from_tray(spot, arm, True)[0].points[-1], True).met
    )
    gap = settings.posture.own_clearance + settings.reach.drop / 2
    for spot in itertools.islice(retrievable, settings.reach.tries):
        foot = spot.position - burden.hang + UP * gap
        above = foot + UP * settings.reach.approach / 2
        yield [
            LimbGoal(
                np.array([above, foot]), on_trunk=True, burden=burden, grip=False, leaves=spot
            ),
            LimbGoal(above[None], False, on_trunk=True),
            LimbGoal(HOME),
        ]


def aligned(thing: Thing, heading: float) -> Thing:
    """The thing, turned as it hangs from a robot with that heading."""
    return replace(
        thing, yaw=heading + (thing.size[1] > thing.size[0]) * math.pi / 2, tilt=(0.0, 0.0)
    )


def spread(spots: Sequence[Thing], easiest: Array, most: int, apart: float) -> Iterator[Thing]:
    """The spots nearest to a point, but not so near each other as to fail alike."""
    chosen: list[Thing] = []
    for spot in sorted(spots, key=lambda spot: math.dist(spot.centre[:2], easiest[:2])):
        if all(math.dist(spot.centre, other.centre) > apart for other in chosen):
            chosen.append(spot)
            yield spot
            if len(chosen) == most:
                return


def putting(
    scene: Scene, spot: Thing, burden: Burden, heading: float, touches: tuple[str, ...]
) -> Chart:
    """Lowers a held thing to a spot, lets go, and brings the foot home."""
    hang = pose_at((0, 0, 0), heading)[:3, :3] @ burden.hang
    foot = spot.position - hang + UP * handling_settings().reach.drop
    way_in = way_through(scene, spot, foot, foot[2] - spot.bounds.bottom)[::-1]
    way_out = way_through(scene, spot, foot, -hang[2] - spot.size[2] / 2)
    goal = functools.partial(LimbGoal, touches=touches, over=spot.bounds.bottom)
    lowering = goal(np.array([*way_in, foot]), burden=burden, grip=False, leaves=spot)
    return [
        *stroke(steps.Place(spot.name, "", Goal("on", spot.name, spot.support)), lowering, heading),
        goal(np.array(way_out), False, brisk=True),
    ]
