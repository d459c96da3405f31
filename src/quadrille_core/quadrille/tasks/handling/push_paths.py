"""Where a thing that is pushed or pulled has to go, and by which way."""

from __future__ import annotations

import math

import numpy as np
import shapely

from quadrille.geometry import Array
from quadrille.tasks.handling.context import HandlingError, ManipulationContext
from quadrille.tasks.handling.destinations import spots_for
from quadrille.tasks.handling.goals import Goal
from quadrille.world.cuboids import Cuboid
from quadrille.world.objects import Thing

ALONG = 0.5  # m, where an order gives no distance
HALVINGS = 14


def course_for(context: ManipulationContext, thing: Thing, goal: Goal) -> list[Array]:
    """The points (2,) for its centre to pass, the last being its destination."""
    start, point = thing.position[:2], goal.spot(context.scene)
    bodies = goal.bodies(context.scene, thing.position)
    if point is not None and goal.relation in ("at", "on", "in", "against"):
        end = np.array(point)
    elif not bodies or goal.relation in ("on", "in"):
        raise HandlingError(f"{thing.name} cannot be slid {goal}: it must be lifted", final=True)
    elif goal.relation == "against":
        return _detoured(context, thing, _touching(context, thing, goal), goal.destination)
    elif goal.relation == "along":
        return _along(context, thing, bodies[0], goal.distance or ALONG)
    elif goal.relation == "around":
        far = bodies[0].pose[:3, 3] + 1e3 * (bodies[0].pose[:3, 3] - thing.position)
        edge = bodies[0].nearest(far)[:2]
        end = edge + unit(edge - start) * _berth(context, thing)
    elif spots := spots_for(context, thing, goal):
        end = min((spot.position[:2] for spot in spots), key=lambda spot: math.dist(spot, start))
    else:
        raise HandlingError(f"there is no free place for {thing.name} {goal}", final=True)
    return _detoured(context, thing, end)


def unit(vector: Array) -> Array:
    return np.asarray(vector / max(math.hypot(*vector), 1e-9))


def _berth(context: ManipulationContext, thing: Thing) -> float:
    """From its centre to what it passes."""
    return math.hypot(*thing.size[:2]) / 2 + context.settings.goals.beside / 2


def _touching(context: ManipulationContext, thing: Thing, goal: Goal) -> Array:
    """Where it first meets the destination, on the shortest way there."""
    solids = goal.solids(context.scene, thing.position)
    own = thing.bounds
    level = [solid for solid in solids if solid.bottom < own.top and solid.top > own.bottom]
    if not level:
        raise HandlingError(f"{goal.destination} is not on a level with {thing.name}", final=True)
    solid = min(level, key=lambda box: float(box.distance(thing.position)))
    aim = solid.nearest(thing.position)
    if max(solid.size[:2]) < max(thing.size[:2]):
        aim = solid.pose[:3, 3]
    way, share, step = (aim - thing.position) * (1, 1, 0), 0.0, 1.0
    for _ in range(HALVINGS):
        step /= 2
        share += step * (thing.shifted(way * (share + step)).bounds.gap(solid) > 0)
    return np.asarray(thing.position + way * share + unit(way) * context.settings.reach.hover)[:2]


def _along(
    context: ManipulationContext, thing: Thing, body: Cuboid, distance: float
) -> list[Array]:
    """Up to its side, and then parallel to that, away from the robot."""
    start, edge = thing.position[:2], body.nearest(thing.position)[:2]
    out = unit(start - edge)
    tangent = np.array([-out[1], out[0]])
    tangent *= math.copysign(1.0, tangent @ (start - context.here.position))
    beside = edge + out * min(math.dist(start, edge), _berth(context, thing))
    return [beside, beside + tangent * distance]


def _detoured(
    context: ManipulationContext, thing: Thing, end: Array, meeting: str = ""
) -> list[Array]:
    """Straight, or round the shorter side of what is in the way."""
    start = thing.position[:2]
    boxes = context.workspace(np.r_[(start + end) / 2, thing.position[2]]).boxes
    swept = shapely.convex_hull(
        shapely.union(thing.bounds.outline, thing.shifted(np.r_[end - start, 0]).bounds.outline)
    )
    level = [
        (name, box)
        for name, box in boxes
        if name not in (thing.name, meeting) and box.top > thing.bounds.bottom + 1e-3
        if name not in context.scene.things or context.scene.things[name].support != thing.name
    ]
    low = [(name, box.outline) for name, box in level if box.bottom < thing.bounds.top]
    names = sorted({name for name, outline in low if outline.intersects(swept)})
    if not names:
        return [end]
    blocking = [
        box.outline
        for name, box in level
        if name in names and (name in context.scene.things or box.outline.intersects(swept))
    ]
    berth = _berth(context, thing) - context.settings.reach.room
    around = shapely.buffer(shapely.union_all(blocking).convex_hull, berth, join_style="mitre")
    ways = [
        way
        for way in _sides(around, start, end)
        if all(shapely.LineString(way).distance(o) > min(thing.size[:2]) / 2 for _, o in low)
    ]
    if not ways:
        raise HandlingError(f"{names[0]} is in the way of {thing.name}", final=True)
    return list(min(ways, key=lambda way: shapely.LineString(way).length)[1:])


def _sides(around: shapely.Geometry, start: Array, end: Array) -> list[Array]:
    """The two ways round a convex shape, by its corners."""
    corners, way = shapely.get_coordinates(around)[:-1], unit(end - start)
    across = (corners - start) @ (-way[1], way[0])
    chains = []
    for side in (across > 0, across < 0):
        hull = shapely.get_coordinates(
            shapely.multipoints([start, end, *corners[side]]).convex_hull
        )
        kept = [c for c in corners[side] if np.isclose(hull, c).all(axis=1).any()]
        chains.append(np.array([start, *sorted(kept, key=lambda corner: corner @ way), end]))
    return chains
