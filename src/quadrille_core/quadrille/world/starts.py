"""Checks that every robot has room to stand where it starts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from quadrille.geometry import Footprint, Pose2
from quadrille.world.footing import bad_footing
from quadrille.world.scenario import Grid, RobotSpec, Site

_CORNERS = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) / 2
_TOUCH = 1e-6  # m: a footprint that only touches something does not overlap it


def bad_starts(
    world: Site, robots: Sequence[RobotSpec], footprints: Sequence[Footprint]
) -> Iterator[tuple[int, str]]:
    """Each robot that has no room, as its index and words such as "inside a wall of the map"."""
    walls = [obstacle for obstacle in world.obstacles if obstacle.is_wall]
    wall_tree = shapely.STRtree([_rectangle(wall.at, wall.size) for wall in walls])
    bodies = [_rectangle(robot.at, size) for robot, size in zip(robots, footprints, strict=True)]
    body_tree = shapely.STRtree(bodies)
    for index, (robot, body) in enumerate(zip(robots, bodies, strict=True)):
        if world.floor is not None and not shapely.box(0, 0, *world.floor).contains(body):
            length, width = world.floor
            yield index, f"in or beyond the wall of the floor, (0, 0) to ({length:g}, {width:g})"
        if world.grid is not None and (where := _on_grid(world.grid, robot.at, footprints[index])):
            yield index, where
        if where := bad_footing(world, robot.at):
            yield index, where
        for wall in wall_tree.query(body, "intersects"):
            yield index, f'inside the obstacle "{walls[wall].name}"'
        for other in body_tree.query(body, "intersects"):
            if other < index:
                yield index, f'on top of the robot "{robots[other].name}"'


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
