"""The free destination space of a goal: every place where a thing could be left to meet it."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from quadrille.geometry import Array, Pose2
from quadrille.spatial import pose_at, to_parent
from quadrille.tasks.handling.arm import Arm, Burden
from quadrille.tasks.handling.context import HandlingError, ManipulationContext
from quadrille.tasks.handling.goals import FLOOR, NEARBY, SIDES, Goal, top_of
from quadrille.tasks.handling.grasps import UP, aligned, putting, spread
from quadrille.tasks.handling.scene import Scene
from quadrille.tasks.handling.settings import handling_settings
from quadrille.tasks.handling.stances import QUARTERS, Chart, LimbTask
from quadrille.world.cuboids import Cuboid
from quadrille.world.objects import CONTAINERS, Thing
from quadrille.world.resting import free_spots, set_on
from quadrille.world.walls import walls_near

AROUND = 16  # directions from a destination in which to look for floor
BESIDE_SHARES = (0.35, 0.65)  # of the widest gap that is still "beside"


def placing(
    context: ManipulationContext, thing: Thing, goal: Goal, burden: Burden, legs: tuple[int, ...]
) -> LimbTask:
    """The task of leaving a thing where it meets a goal. Raises HandlingError if nowhere does."""
    scene = context.scene
    bodies = goal.bodies(scene, np.array([*context.here.position, 0.0]))
    yaw = math.atan2(bodies[0].pose[1, 0], bodies[0].pose[0, 0]) if bodies else context.here.yaw
    spots = [
        [
            replace(spot, carrier="", limb="")
            for spot in spots_for(context, aligned(thing, yaw + quarter), goal)
        ]
        for quarter in QUARTERS[:2]
    ]
    if not any(spots):
        raise HandlingError(f"there is no free place for {thing.name} {goal}", final=True)
    touches = (goal.destination,) if goal.relation == "against" else ()
    return work_at(f"put {thing.name} {goal}", scene, spots, burden, yaw, legs, touches)


def work_at(
    what: str,
    scene: Scene,
    spots: Sequence[Sequence[Thing]],
    burden: Burden,
    yaw: float,
    legs: tuple[int, ...],
    touches: tuple[str, ...],
) -> LimbTask:
    """The task of putting a thing on one of `spots`: those for facing along `yaw`, and across."""
    centres = np.array([spot.centre for spots_ in spots for spot in spots_])
    middle, far = centres.mean(axis=0), np.ptp(centres, axis=0).max()
    outside = [middle + far * np.array([math.cos(yaw + q), math.sin(yaw + q), 0]) for q in QUARTERS]
    edges = {int(np.linalg.norm(centres - point, axis=1).argmin()) for point in outside}
    headings = tuple(yaw + quarter for index, quarter in enumerate(QUARTERS) if spots[index % 2])
    charts = functools.partial(_placings, scene.without_site(), spots, burden, yaw, touches)
    return LimbTask(what, charts, centres[sorted(edges)] - burden.hang[2] * UP, headings, legs)


def _placings(
    scene: Scene,
    spots: Sequence[Sequence[Thing]],
    burden: Burden,
    yaw: float,
    touches: tuple[str, ...],
    arm: Arm,
    stance: Pose2,
) -> Iterator[Chart]:
    across = round((stance.yaw - yaw) / (math.pi / 2)) % 2
    easiest = stance.apply(arm.limb.shoulder[:2] + arm.length * np.array([0.15, 0.2 * arm.side]))
    reach = handling_settings().reach
    for spot in spread(spots[across], easiest, reach.tries, reach.approach):
        if math.dist(spot.centre[:2], easiest) < arm.length * 1.2:
            yield putting(scene, aligned(spot, stance.yaw), burden, stance.yaw, touches)


def spots_for(context: ManipulationContext, thing: Thing, goal: Goal) -> list[Thing]:
    """The thing at rest in each free place, at its present yaw."""
    scene, settings = context.scene, handling_settings()
    others = scene.others(thing.name)
    target = scene.things.get(goal.destination)
    near = np.array([*context.here.position, 0.0]) if thing.carrier else thing.position
    bodies, point = goal.bodies(scene, near), goal.spot(scene)
    if point is not None and goal.relation not in NEARBY:
        spots = [_on_ground(context, thing, np.array(point))]
    elif goal.destination in FLOOR:
        ring = Cuboid(pose_at(near, context.here.yaw), (*context.model.footprint, 0.0))
        spots = list(_beside(context, thing, ring, [settings.goals.beside * BESIDE_SHARES[0]]))
    elif goal.relation in ("on", "in"):
        inside = goal.relation == "in"
        if inside and (target is None or target.kind not in CONTAINERS):
            raise HandlingError(f"{goal.destination} has no inside", final=True)
        if not inside and target is not None and (lid := scene.lid_of(target.name)):
            target = lid
        surface = target.surface(inside) if target else top_of(bodies[0])
        margin = 2 * settings.reach.room if inside else 1.5 * settings.reach.room
        spots = list(free_spots(thing, surface, others, margin))[: 1 if goal.exact else None]
        return [
            replace(spot, support=target.name if target else "", inside=inside) for spot in spots
        ]
    else:
        touching = goal.relation == "against"
        beside = [settings.goals.beside * share for share in BESIDE_SHARES]
        gaps = [settings.reach.drop] if touching else beside
        solids = target.solids if target and touching else bodies
        spots = [spot for body in solids for spot in _beside(context, thing, body, gaps, near)]
        spots = [spot for spot in spots if goal.holds(scene.with_thing(spot))]
        if goal.relation in SIDES and spots:
            bearing = goal.bearing(bodies[0])
            way = np.array([math.cos(bearing), math.sin(bearing), 0])
            spots.sort(key=lambda s: abs(np.cross(way, s.position - bodies[0].pose[:3, 3])[2]))
            spots = spots[:4]
    return [spot for spot in spots if _is_free(context, spot, others, goal)]


def _on_ground(context: ManipulationContext, thing: Thing, point: Array) -> Thing:
    ground = Cuboid(pose_at((*point[:2], context.ground(Pose2(*point[:2])))), (0.0, 0.0, 0.0))
    spot = set_on(thing, ground, 0.0, 0.0, thing.yaw)
    return replace(spot, support="", inside=False, carrier="", limb="")


def _beside(
    context: ManipulationContext,
    thing: Thing,
    body: Cuboid,
    gaps: Sequence[float],
    near: Array | None = None,
) -> Iterator[Thing]:
    """On the ground, at each of those gaps from a body: all round it, and straight from `near`."""
    turns = np.linspace(0, math.tau, AROUND, endpoint=False)
    rays = to_parent(
        body.pose, np.c_[np.cos(turns), np.sin(turns), 0 * turns] * np.add(body.size, 0.1)
    )
    for outside in [*([] if near is None else [near]), *rays]:
        edge = body.nearest(outside)
        if (distance := math.dist(outside[:2], edge[:2])) > 0:
            out = (outside - edge) * (1, 1, 0) / distance
            half = np.abs(out @ thing.bounds.pose[:3, :3]) @ thing.size / 2
            yield from (_on_ground(context, thing, edge + out * (half + gap)) for gap in gaps)


def _is_free(
    context: ManipulationContext, spot: Thing, others: Sequence[Thing], goal: Goal
) -> bool:
    room = 0.0 if goal.relation == "against" else handling_settings().reach.room
    reach = math.hypot(*spot.size) + room
    close = (other for other in others if other.bounds.distance(spot.position) < reach)
    solids = [solid for other in close for solid in other.solids]
    solids += walls_near(context.site, spot.position, reach)
    floor = context.site.floor
    within = floor is None or (0 < spot.centre[0] < floor[0] and 0 < spot.centre[1] < floor[1])
    return within and all(spot.bounds.gap(solid) > room for solid in solids)
