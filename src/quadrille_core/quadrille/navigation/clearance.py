"""The distance from any point of a site to the nearest wall."""

from __future__ import annotations

import math
import weakref
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from quadrille.geometry import Array, Pose2
from quadrille.jit import compiled
from quadrille.world.scenario import Grid, Obstacle, Site

FARTHEST = 2.0  # m; greater clearances are all alike
FLOOR_STEP = 0.05  # m
COARSEST_STEP = 0.1  # m
LARGE_FLOOR = 10_000.0  # m^2, above which the coarsest step is used
STRIP = 200  # rows of a map transformed at once, since that takes 30 bytes a cell
SMALLEST_STRIDE = 0.04  # m between the points tested along a segment


class Clearance(NamedTuple):
    """Distances at the corners of square cells, aligned with the map frame. Outside them, 0."""

    values: NDArray[np.float32]  # [row, column]
    x: float  # of corner (0, 0)
    y: float
    step: float


_fields: weakref.WeakKeyDictionary[Site, Clearance] = weakref.WeakKeyDictionary()


def clearance_of(site: Site) -> Clearance:
    if site not in _fields:
        field = _of_grid(site.grid) if site.grid is not None else _of_floor(*(site.floor or (0, 0)))
        for wall in site.walls:
            _add_wall(field, wall)
        _fields[site] = field
    return _fields[site]


def _of_floor(length: float, width: float) -> Clearance:
    step = FLOOR_STEP if length * width < LARGE_FLOOR else COARSEST_STEP
    xs, ys = (np.arange(math.ceil(side / step) + 1) * step for side in (length, width))
    values = np.minimum.outer(np.minimum(ys, width - ys), np.minimum(xs, length - xs))
    return Clearance(np.clip(values, 0.0, FARTHEST).astype(np.float32), 0.0, 0.0, step)


def _of_grid(grid: Grid) -> Clearance:
    values, step = distances_to(grid.blocked, grid.resolution, walled=True)
    origin = grid.map_from_grid
    if origin.yaw == 0:
        return Clearance(values, float(origin.x), float(origin.y), step)
    return _turned(values, step, origin)


def distances_to(
    cells: NDArray[np.bool_], resolution: float, walled: bool
) -> tuple[NDArray[np.float32], float]:
    """The distance to the nearest of those cells at each corner, and the corners' spacing."""
    split = math.ceil(resolution / COARSEST_STEP - 1e-9)
    step = resolution / split
    touched = np.pad(cells.repeat(split, 0).repeat(split, 1), 1, constant_values=walled)
    touched = touched[:-1] | touched[1:]
    touched = touched[:, :-1] | touched[:, 1:]
    values, reach = np.full(touched.shape, FARTHEST, np.float32), math.ceil(FARTHEST / step)
    for first in range(0, len(touched), STRIP):
        low = max(first - reach, 0)
        if (near := touched[low : first + STRIP + reach]).any():
            distances = ndimage.distance_transform_edt(~near)[first - low :][:STRIP]
            values[first : first + STRIP] = np.minimum(distances * step, FARTHEST)
    return values, step


def _turned(values: NDArray[np.float32], step: float, map_from_grid: Pose2) -> Clearance:
    height, width = (np.array(values.shape) - 1) * step
    corners = map_from_grid.apply(np.array([[0, 0], [width, 0], [0, height], [width, height]]))
    low, high = corners.min(axis=0), corners.max(axis=0)
    xs, ys = (np.arange(a, b + step, step) for a, b in zip(low, high, strict=True))
    turned, grid_from_map = np.empty((len(ys), len(xs)), np.float32), map_from_grid.inverse()
    for row, y in zip(turned, ys, strict=True):
        inside = grid_from_map.apply(np.column_stack([xs, np.full(len(xs), y)])) / step
        ndimage.map_coordinates(values, inside.T[::-1], row, order=1)
    return Clearance(turned, float(low[0]), float(low[1]), step)


def _add_wall(field: Clearance, wall: Obstacle) -> None:
    half = np.array(wall.size[:2]) / 2
    reach = math.hypot(*half) + FARTHEST
    columns, rows = (
        np.arange(
            max(math.floor((centre - reach - origin) / field.step), 0),
            min(math.ceil((centre + reach - origin) / field.step), count),
        )
        for centre, origin, count in zip(
            wall.at.position, (field.x, field.y), field.values.shape[::-1], strict=True
        )
    )
    xs, ys = np.meshgrid(field.x + columns * field.step, field.y + rows * field.step)
    outside = np.abs(wall.at.inverse().apply(np.column_stack([xs.ravel(), ys.ravel()]))) - half
    distance = np.linalg.norm(np.maximum(outside, 0.0), axis=1).reshape(xs.shape)
    window = np.ix_(rows, columns)
    field.values[window] = np.minimum(field.values[window], distance)


@compiled
def clearance_at(field: Clearance, x: float, y: float) -> float:
    u, v = (x - field.x) / field.step, (y - field.y) / field.step
    values = field.values
    if not (0 <= u < values.shape[1] - 1 and 0 <= v < values.shape[0] - 1):
        return 0.0
    column, row = int(u), int(v)
    u, v = u - column, v - row
    below = values[row, column] * (1 - u) + values[row, column + 1] * u
    above = values[row + 1, column] * (1 - u) + values[row + 1, column + 1] * u
    return float(below * (1 - v) + above * v)


@compiled
def segment_clear(
    field: Clearance, ax: float, ay: float, bx: float, by: float, needed: float
) -> bool:
    """Whether every point from a to b is at least `needed` from a wall."""
    length = math.hypot(bx - ax, by - ay) + 1e-9
    along = 0.0
    while along < length:
        spare = clearance_at(
            field, ax + (bx - ax) * along / length, ay + (by - ay) * along / length
        )
        if spare < needed:
            return False
        along += max(spare - needed, SMALLEST_STRIDE)
    return True


@compiled
def in_sight(field: Clearance, ax: float, ay: float, bx: float, by: float) -> bool:
    return segment_clear(field, ax, ay, bx, by, SMALLEST_STRIDE)


@compiled
def fits(
    field: Clearance, x: float, y: float, yaw: float, length: float, width: float, margin: float
) -> bool:
    """Whether a footprint at that pose has `margin` to spare all round."""
    if clearance_at(field, x, y) >= math.hypot(length, width) / 2 + margin:
        return True
    ax, ay = math.cos(yaw) * length / 2, math.sin(yaw) * length / 2
    bx, by = -math.sin(yaw) * width / 2, math.cos(yaw) * width / 2
    for _ in range(2):
        if not (
            segment_clear(field, x + ax + bx, y + ay + by, x - ax + bx, y - ay + by, margin)
            and segment_clear(field, x + ax - bx, y + ay - by, x + ax + bx, y + ay + by, margin)
        ):
            return False
        ax, ay, bx, by = -ax, -ay, -bx, -by
    return True


@compiled
def clearances(field: Clearance, points: Array) -> Array:
    values = np.empty(len(points))
    for i in range(len(points)):
        values[i] = clearance_at(field, points[i, 0], points[i, 1])
    return values
