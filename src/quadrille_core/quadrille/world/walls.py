"""A site's walls and obstacles near a point, as boxes."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from quadrille.geometry import Array, Point
from quadrille.spatial import pose_at
from quadrille.world.cuboids import Cuboid
from quadrille.world.scenario import Grid, Shape, Site

WALL = "wall"  # what orders call the nearest of them
HEIGHT = 2.0  # m, of a map's walls
THICKNESS = 0.2  # m, of the wall around a floor
SEARCH = 5.0  # m: a map's cells that are farther are not looked at


def walls_near(site: Site, point: Array, distance: float) -> list[Cuboid]:
    """What is too high to step on, within that distance, the nearest first."""
    boxes = list(obstacle_boxes(site, walls=True))
    if site.floor is not None:
        boxes += _around(site.floor)
    if site.grid is not None:
        boxes += _cells(site.grid, point, min(distance, SEARCH))
    gaps = [float(box.distance(point)) for box in boxes]
    return [boxes[index] for index in np.argsort(gaps) if gaps[index] <= distance]


def obstacle_boxes(site: Site, walls: bool) -> Iterator[Cuboid]:
    """The boxes and platforms that are walls, or those that are not. Furniture is left out."""
    for obstacle in (part for whole in site.obstacles for part in whole.parts):
        solid = obstacle.shape in (Shape.BOX, Shape.PLATFORM) and not obstacle.furniture
        if solid and obstacle.is_wall == walls:
            centre = (*obstacle.at.position, obstacle.size[2] / 2)
            yield Cuboid(pose_at(centre, obstacle.at.yaw), obstacle.size)


def _around(floor: Point) -> Iterator[Cuboid]:
    length, width = floor
    for y in (-THICKNESS / 2, width + THICKNESS / 2):
        yield Cuboid(pose_at((length / 2, y, HEIGHT / 2)), (length, THICKNESS, HEIGHT))
    for x in (-THICKNESS / 2, length + THICKNESS / 2):
        yield Cuboid(pose_at((x, width / 2, HEIGHT / 2)), (THICKNESS, width, HEIGHT))


def _cells(grid: Grid, point: Array, distance: float) -> Iterator[Cuboid]:
    """One box for each run of blocked cells in a row."""
    side, reach = grid.resolution, math.ceil(distance / grid.resolution) + 1
    column, row = (grid.map_from_grid.inverse().apply(point[:2]) // side).astype(int).tolist()
    left, bottom = max(column - reach, 0), max(row - reach, 0)
    window = grid.cells[bottom : max(row + reach, 0), left : max(column + reach, 0)]
    blocked = Grid(window, side, grid.map_from_grid).blocked
    edges = np.argwhere(np.diff(np.pad(blocked, ((0, 0), (1, 1))), axis=1))
    for (line, first), (_, last) in zip(edges[::2], edges[1::2], strict=True):
        middle = np.array([left + (first + last) / 2, bottom + line + 0.5]) * side
        pose = pose_at((*grid.map_from_grid.apply(middle), HEIGHT / 2), grid.map_from_grid.yaw)
        yield Cuboid(pose, (float(last - first) * side, side, HEIGHT))
