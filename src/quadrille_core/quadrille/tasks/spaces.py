"""What a relation means for the robot's own way: where to stand, or which points to pass."""

from __future__ import annotations

import itertools
import math

import numpy as np
import shapely

from quadrille.geometry import Point, Pose2
from quadrille.language.refusal import UnableError
from quadrille.tasks.handling.goals import SIDES
from quadrille.tasks.items import OBJECT, OBSTACLE, PLACE, ZONE, Item
from quadrille.tasks.planning_state import PlanningState
from quadrille.tasks.settings import executor_settings

RING_POINTS = 48
ROOM = 0.6  # share of the stand-off that a spot must have free all round
SIGHT = 0.15  # share of the stand-off that a line of sight must have free
ASIDE = (1.5, 2, 3, 4, 6, 8)  # stand-offs from the robot at which a spot aside is looked for


def spot_by(item: Item, relation: str, scene: PlanningState) -> Pose2:
    """The nearest free spot by it, or on that side as seen from the robot. It faces the thing."""
    centre = np.array(item.outline.centroid.coords[0])
    spots = _free(_ring(item), scene)
    if relation in SIDES:
        wanted = bearing(scene.pose.position, tuple(centre)) + SIDES[relation] * math.pi / 2
        likeness = [math.cos(bearing(tuple(centre), spot) - wanted) for spot in spots]
        best = max(likeness, default=0.0)
        spots = [s for s, like in zip(spots, likeness, strict=True) if like == best > 0.7]
    if not spots:
        where = relation if relation in SIDES else "beside"
        raise UnableError(f"there is no room to stand {where} {item.name or 'that point'}.")
    spot = min(spots, key=lambda spot: math.dist(spot, scene.pose.position))
    facing = shapely.shortest_line(shapely.Point(spot), item.outline).coords[1]
    return Pose2(*spot, bearing(spot, facing))


def spot_aside(scene: PlanningState) -> Point:
    """The nearest free spot in sight that is off the robot's line, and in no passage.

    It keeps clear of places and zones too, since that is where others go.
    """
    gap, pose = executor_settings().navigator.stand_off, scene.pose
    marks = [item.outline for item in scene.everything if item.sort in (PLACE, ZONE)]
    for reach in ASIDE:
        spots = _free(_circle(pose, reach * gap, RING_POINTS // 3), scene)
        for spot in sorted(spots, key=lambda spot: -_offset(pose, spot)):
            taken = any(mark.distance(shapely.Point(spot)) < gap for mark in marks)
            if taken or _offset(pose, spot) < gap:
                continue
            about = _circle(Pose2(*spot), gap, RING_POINTS // 3)
            way = _spread(pose.position, spot)
            if 2 * len(_free(about, scene)) > len(about) and _free(way, scene, SIGHT) == way:
                return spot
    raise UnableError("there is no room nearby to get out of the way. Name a place to go to.")


def end_of_stairs(item: Item, scene: PlanningState, way: str = "") -> Pose2 | None:
    """Where to stand, facing up, at the nearest flight that touches an obstacle, if one does.

    `way` is "up" for its head, "down" for its foot, or nothing for the nearer of them.
    """
    ends, off = [], executor_settings().navigator.stand_off
    for flight in scene.site.flights:
        foot, head = (flight.foot.compose(Pose2(x, 0.0)) for x in (-off, flight.run + off))
        if item.outline.intersects(shapely.LineString([foot.position, head.position])):
            ends += {"up": [head], "down": [foot]}.get(way, [foot, head])
    return min(ends, key=lambda end: math.dist(end.position, scene.pose.position), default=None)


def is_on_stairs(item: Item, scene: PlanningState) -> bool:
    """Whether it is a flight, or one of its steps."""
    at = item.at if item.sort == OBSTACLE else None
    return at is not None and any(f.distance(at.x, at.y) < f.tread for f in scene.site.flights)


def way_around(item: Item, scene: PlanningState, clockwise: bool) -> list[Point]:
    """The points of one whole lap round an item, from the nearest."""
    ring = _ring(item)[:: -1 if clockwise else 1]
    first = min(range(len(ring)), key=lambda index: math.dist(ring[index], scene.pose.position))
    lap = (ring[first:] + ring[: first + 1])[:: RING_POINTS // 8]
    if len(_free(lap, scene)) < len(lap):
        raise UnableError(f"there is no room to go around {item.name or 'that point'}.")
    return lap


def way_along(item: Item, scene: PlanningState) -> list[Point]:
    """The ends of the nearest long side that is free, the nearer first."""
    at, (length, width, _) = item.at or scene.pose, item.size
    if width > length:
        at, length, width = at.compose(Pose2(0, 0, math.pi / 2)), width, length
    out = width / 2 + executor_settings().navigator.stand_off
    ways = [
        [at.compose(Pose2(end * first * length / 2, side * out)).position for end in (1, -1)]
        for side in (1, -1)
        for first in (1, -1)
    ]
    free = [ends for way in ways if len(ends := _free(_spread(*way), scene)) > RING_POINTS // 2]
    if not length or not free:
        raise UnableError(f"{item.name or 'a point'} has no free side to go along.")
    way = min(free, key=lambda way: math.dist(way[0], scene.pose.position))
    return [way[0], way[-1]]


def way_along_wall(scene: PlanningState) -> list[Point]:
    """The ends of a way along the floor's nearest edge, toward the end that the robot faces."""
    if scene.site.floor is None:
        raise UnableError("a map's walls have no names. Give the points to go to.")
    gap, pose = executor_settings().navigator.stand_off, scene.pose
    inner = shapely.box(gap, gap, scene.site.floor[0] - gap, scene.site.floor[1] - gap)
    corners, here = list(inner.exterior.coords), shapely.Point(pose.position)
    edge = min(map(shapely.LineString, itertools.pairwise(corners)), key=here.distance)
    start = edge.interpolate(edge.project(here)).coords[0]
    return [start, max(edge.coords, key=lambda end: math.cos(bearing(start, end) - pose.yaw))]


def bearing(start: Point, end: Point) -> float:
    return math.atan2(end[1] - start[1], end[0] - start[0])


def _circle(centre: Pose2, radius: float, count: int) -> list[Point]:
    turns = (Pose2(0.0, 0.0, math.tau * index / count) for index in range(count))
    return [centre.compose(turn).compose(Pose2(radius, 0.0)).position for turn in turns]


def _offset(pose: Pose2, point: Point) -> float:
    """From the line along which the pose faces."""
    return round(abs(pose.inverse().compose(Pose2(*point)).y), 6)


def _spread(start: Point, end: Point) -> list[Point]:
    return [(x, y) for x, y in np.linspace(start, end, RING_POINTS).tolist()]


def _ring(item: Item) -> list[Point]:
    """Anticlockwise."""
    outline = shapely.geometry.polygon.orient(
        item.outline.buffer(executor_settings().navigator.stand_off)
    ).exterior
    shares = np.arange(RING_POINTS) / RING_POINTS
    points = shapely.line_interpolate_point(outline, shares, normalized=True)
    return [(x, y) for x, y in shapely.get_coordinates(points).tolist()]


def _free(points: list[Point], scene: PlanningState, share: float = ROOM) -> list[Point]:
    site, room = scene.site, share * executor_settings().navigator.stand_off
    walls = {obstacle.name for obstacle in site.obstacles if obstacle.is_wall}
    bodies = [
        item.outline
        for item in scene.everything
        if (item.sort == OBSTACLE and item.name in walls)
        or (item.sort == OBJECT and not item.carrier)
    ]
    solid = shapely.GeometryCollection(bodies)
    return [
        point
        for point in points
        if _on_the_ground(point, room, scene) and not solid.distance(shapely.Point(point)) < room
    ]


def _on_the_ground(point: Point, room: float, scene: PlanningState) -> bool:
    floor, grid = scene.site.floor, scene.site.grid
    if grid is None:
        return floor is None or all(room <= point[i] <= floor[i] - room for i in (0, 1))
    local = grid.map_from_grid.inverse().compose(Pose2(*point))
    (left, right), (low, high) = (
        (math.floor((axis - room) / grid.resolution), math.ceil((axis + room) / grid.resolution))
        for axis in local.position
    )
    inside = min(left, low) >= 0 and high <= grid.cells.shape[0] and right <= grid.cells.shape[1]
    return inside and not grid.cells[low:high, left:right].any()
