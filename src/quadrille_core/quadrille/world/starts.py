"""Checks that robots have room to stand where they start, and at each place."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

import numpy as np
import shapely

from quadrille.geometry import Footprint, Pose2
from quadrille.world.footing import bad_footing
from quadrille.world.scenario import OCCUPIED, Grid, RobotSpec, Site

_CORNERS = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) / 2
_HEADINGS = np.linspace(0, np.pi, 12, endpoint=False).tolist()
_TOUCH = 1e-6  # m: a footprint that only touches something does not overlap it


def bad_starts(
    world: Site, robots: Sequence[RobotSpec], footprints: Sequence[Footprint]
) -> Iterator[tuple[int, str]]:
    """Each robot that has no room, as its index and words such as "inside a wall of the map"."""
    yield from bad_stances(world, [robot.at for robot in robots], footprints)
    for index, other, _ in close_starts(robots, footprints, 0.0):
        yield index, f'on top of the robot "{robots[other].name}"'


def bad_stances(
    world: Site, poses: Sequence[Pose2], footprints: Sequence[Footprint]
) -> Iterator[tuple[int, str]]:
    """As `bad_starts`, for each pose by itself."""
    walls = [obstacle for obstacle in world.obstacles if obstacle.is_wall]
    wall_tree = shapely.STRtree([_rectangle(wall.at, wall.size) for wall in walls])
    for index, (pose, footprint) in enumerate(zip(poses, footprints, strict=True)):
        body = _rectangle(pose, footprint)
        if world.floor is not None and not shapely.box(0, 0, *world.floor).contains(body):
            length, width = world.floor
            yield index, f"in or beyond the wall of the floor, (0, 0) to ({length:g}, {width:g})"
        if world.grid is not None and (where := _on_grid(world.grid, pose, footprint)):
            yield index, where
        if where := bad_footing(world, pose):
            yield index, where
        for wall in wall_tree.query(body, "intersects"):
            yield index, f'inside the obstacle "{walls[wall].name}"'


def bad_places(site: Site, footprints: Collection[Footprint]) -> Iterator[tuple[str, str]]:
    """Each place that has room for none of the footprints at any heading, and words for why."""
    mask = site.keepout_mask
    for name, place in site.places.items():
        yaws = _HEADINGS if place.yaw is None else [place.yaw]
        tries = [(Pose2(*place.position, yaw), size) for yaw in yaws for size in footprints]
        faults = dict(bad_stances(site, [pose for pose, _ in tries], [size for _, size in tries]))
        if len(faults) == len(tries):
            yield name, faults[0]
        elif mask is not None and mask.values_at(np.array([place.position]))[0] >= OCCUPIED:
            yield name, "inside the keep-out mask"


def close_starts(
    robots: Sequence[RobotSpec], footprints: Sequence[Footprint], gap: float
) -> Iterator[tuple[int, int, float]]:
    """Each two robots whose footprints are within `gap` [m], as their indices and distance."""
    bodies = [_rectangle(robot.at, size) for robot, size in zip(robots, footprints, strict=True)]
    for index, other in shapely.STRtree(bodies).query(bodies, "dwithin", gap).T.tolist():
        if other < index:
            yield index, other, bodies[index].distance(bodies[other])


def _on_grid(grid: Grid, map_from_trunk: Pose2, footprint: Footprint) -> str | None:
    body = _rectangle(grid.map_from_grid.inverse().compose(map_from_trunk), footprint)
    left, bottom, right, top = (int(np.floor(edge / grid.resolution)) for edge in body.bounds)
    height, width = grid.cells.shape
    if left < 0 or bottom < 0 or right >= width or top >= height:
        corners = grid.map_from_grid.apply(np.array([(0, 0), (width, height)]) * grid.resolution)
        return "off the map, which spans ({:g}, {:g}) to ({:g}, {:g})".format(*corners.flat)
    near = Grid(grid.cells[bottom : top + 1, left : right + 1], grid.resolution, grid.map_from_grid)
    rows, columns = np.nonzero(near.blocked)
    side = grid.resolution
    x, y = (left + columns) * side, (bottom + rows) * side
    touched = shapely.intersects(body, shapely.box(x, y, x + side, y + side))
    under = near.cells[rows, columns][touched]
    if not under.size:
        return None
    return "inside a wall of the map" if under.max() > 0 else "in an unexplored part of the map"


def _rectangle(centre: Pose2, size: Sequence[float]) -> shapely.Polygon:
    return shapely.Polygon(centre.apply(_CORNERS * (size[0] - _TOUCH, size[1] - _TOUCH)))
