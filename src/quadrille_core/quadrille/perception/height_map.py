"""The ground round the robot as its sensor has seen it: a grid in `odom` that rolls along with it.

Where it has seen nothing, the map answers. Heights are over the map's floor.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array, Pose2
from quadrille.jit import compiled
from quadrille.perception.known_ground import known_surface
from quadrille.perception.returns import BELOW, GROUND, WALL, Labels, Returns
from quadrille.perception.settings import sensing_settings

HEIGHT, WEIGHT, COLUMN, ROW, PENDING = range(5)  # of a cell; its column and row say whose it is
MOST_WEIGHT = 3.0  # times a new reading's, so that fresh readings win as the odometry drifts
UNSEEN = -100.0  # a negative weight is a guess from a cell so many cells away
IN_A_HOLE = -0.5
SPARSE = 0.8  # m from which neighbouring rays are more than a cell apart
CLIFF = 0.3  # m from a return, beyond which the map is no guide to the ground beside it
ERASED = np.arange(-6, 7)  # cells round a withdrawn wall's point, over which its height has spread
LEAST_MATCHES = 50  # returns on ground already seen, to measure a drift by
COS, SIN, X, Y, CELL = range(5)  # of a placement: map_from_odom, and the side of a cell

Cells = NDArray[np.float32]


class Layers(NamedTuple):
    """What compiled code needs to find a height."""

    cells: Cells
    patches: Array
    placement: Array


class HeightMap:
    """A rolling grid of the heights seen round the robot, over those that the map gives."""

    def __init__(self, patches: Array) -> None:
        self._settings = settings = sensing_settings().height_map
        self.cell = settings.cell
        self.cells: Cells = np.full((1, 1, PENDING + 1), np.nan, np.float32)  # until it is needed
        self.patches = patches
        self.placement = np.array([1.0, 0.0, 0.0, 0.0, self.cell])
        self.lift = 0.0  # m to add to a height in `odom`, whose z drifts

    @property
    def layers(self) -> Layers:
        return Layers(self.cells, self.patches, self.placement)

    def place(self, map_from_odom: Pose2) -> None:
        x, y, yaw = map_from_odom
        self.placement = np.array([math.cos(yaw), math.sin(yaw), x, y, self.cell])

    def level_with(self, points: Array, origin: Array) -> None:
        """Corrects the lift, and these map-frame returns with it, by the ground already known."""
        settings = self._settings
        rise = settings.drift_gain * _drift(self.layers, points, origin, settings.change)
        self.lift -= rise
        points[:, 2] -= rise
        origin[2] -= rise

    def add(self, returns: Returns) -> None:
        settings = self._settings
        shape = (settings.cells, settings.cells, PENDING + 1)
        self.cells = np.broadcast_to(self.cells, shape).copy()  # snapshots keep the old ones
        points, labels, origin = returns.points, returns.labels, returns.origin
        _add(self.layers, points, labels, origin, settings.reach, settings.change)

    def forget(self, points: Array) -> None:
        """Takes the ground round points (n, 2) of the map frame as unseen again."""
        if len(points):
            self.cells = cells = self.cells.copy()
            for x, y in points.tolist():
                i, j = ((index + ERASED) % len(cells) for index in cell_of(self.layers, x, y))
                cells[i[:, None], j, WEIGHT] = UNSEEN

    def sample(self, points: Array) -> Array:
        """At points (n, 2) of the map frame: rows of height, the map's height and its patch."""
        return _sample(self.layers, np.ascontiguousarray(points))


@compiled
def cell_of(layers: Layers, x: float, y: float) -> tuple[int, int]:
    """Of a point of the map frame."""
    at = layers.placement
    x, y = x - at[X], y - at[Y]
    column, row = (at[COS] * x + at[SIN] * y) / at[CELL], (at[COS] * y - at[SIN] * x) / at[CELL]
    return math.floor(column), math.floor(row)


@compiled
def mapped(layers: Layers, x: float, y: float) -> float:
    """The map's height at a point of `odom`."""
    at = layers.placement
    x, y = at[X] + at[COS] * x - at[SIN] * y, at[Y] + at[SIN] * x + at[COS] * y
    return known_surface(layers.patches, x, y)[0]


@compiled
def read(cells: Cells, column: int, row: int) -> tuple[float, float]:
    """A cell's height and weight."""
    i, j = column % len(cells), row % len(cells)
    if cells[i, j, COLUMN] == column and cells[i, j, ROW] == row:
        return float(cells[i, j, HEIGHT]), float(cells[i, j, WEIGHT])
    return 0.0, UNSEEN


@compiled
def _own(cells: Cells, column: int, row: int) -> tuple[int, int]:
    """Where a cell is kept. It takes the place of one that has been left behind."""
    i, j = column % len(cells), row % len(cells)
    if cells[i, j, COLUMN] != column or cells[i, j, ROW] != row:
        cells[i, j, COLUMN], cells[i, j, ROW] = column, row
        cells[i, j, HEIGHT], cells[i, j, WEIGHT], cells[i, j, PENDING] = 0.0, UNSEEN, -np.inf
    return i, j


@compiled
def _add(
    layers: Layers, points: Array, labels: Labels, origin: Array, reach: float, change: float
) -> None:
    """Each cell takes the highest return in it, so that a face counts as its top."""
    cells = layers.cells
    for gathering in (True, False):
        for index in range(len(points)):
            x, y, z = points[index, 0], points[index, 1], points[index, 2]
            distance = math.sqrt((x - origin[0]) ** 2 + (y - origin[1]) ** 2)
            if labels[index] == BELOW and not gathering:
                _carve(layers, origin, x, y, z, distance, reach)
            if labels[index] >= WALL or distance > reach:
                continue
            column, row = cell_of(layers, x, y)
            i, j = _own(cells, column, row)
            top = cells[i, j, PENDING]
            cells[i, j, PENDING] = max(top, z) if gathering else -np.inf
            if not gathering and top > -np.inf and _fuse(cells, i, j, top, distance, change):
                radius = min(1 + int(2 * distance), 4)
                _guess_around(layers, column, row, top, radius, labels[index] == GROUND)


@compiled
def _fuse(cells: Cells, i: int, j: int, height: float, distance: float, change: float) -> bool:
    """Whether that was news."""
    weight = 1.0 / (0.3 + distance) ** 2
    old = min(cells[i, j, WEIGHT], MOST_WEIGHT * weight)
    if old <= 0 or abs(height - cells[i, j, HEIGHT]) > change:
        if cells[i, j, WEIGHT] > 4 * MOST_WEIGHT * weight:
            return False
        cells[i, j, HEIGHT], cells[i, j, WEIGHT] = height, weight
        return True
    cells[i, j, HEIGHT] += (height - cells[i, j, HEIGHT]) * weight / (old + weight)
    cells[i, j, WEIGHT] = old + weight
    return False


@compiled
def _guess_around(
    layers: Layers, column: int, row: int, height: float, radius: int, as_mapped: bool
) -> None:
    """Fills the gaps between rays from the nearest cell that was seen, or else from the map."""
    cells, side = layers.cells, layers.placement[CELL]
    for across in range(-radius, radius + 1):
        for along in range(-radius, radius + 1):
            i, j = _own(cells, column + across, row + along)
            weight = -math.sqrt(across * across + along * along)
            if cells[i, j, WEIGHT] <= weight + 1e-3 and weight < 0:
                x, y = (column + across + 0.5) * side, (row + along + 0.5) * side
                known = mapped(layers, x, y) if as_mapped else height
                cells[i, j, HEIGHT] = known if abs(known - height) < CLIFF else height
                cells[i, j, WEIGHT] = weight


@compiled
def _carve(
    layers: Layers, origin: Array, x: float, y: float, z: float, distance: float, reach: float
) -> None:
    """A ray that ends under the floor has been over a hole since it passed the floor's level."""
    cells, floor = layers.cells, known_surface(layers.patches, x, y)[0]
    if origin[2] <= floor or distance < 1e-3:
        return
    along = distance * (origin[2] - floor) / (origin[2] - z)
    while along < min(distance, reach):
        share = along / distance
        ray_x, ray_y = origin[0] + share * (x - origin[0]), origin[1] + share * (y - origin[1])
        column, row = cell_of(layers, ray_x, ray_y)
        under = known_surface(layers.patches, ray_x, ray_y)[0] > floor - 1e-3
        for k in range((4 if along > SPARSE else 1) * under):
            i, j = _own(cells, column + k % 2, row + k // 2)
            if cells[i, j, WEIGHT] == IN_A_HOLE:
                cells[i, j, HEIGHT] = min(cells[i, j, HEIGHT], z)
            elif cells[i, j, WEIGHT] < 0:
                cells[i, j, HEIGHT], cells[i, j, WEIGHT] = z, IN_A_HOLE
        along += layers.placement[CELL] / 2


@compiled
def _drift(layers: Layers, points: Array, origin: Array, change: float) -> float:
    """How much higher the near ground seems than it was: the median, over what roughly matches."""
    votes = np.zeros(401, np.int64)
    width = 4 * change / 200
    for index in range(0, len(points), 3):
        x, y, z = points[index, 0], points[index, 1], points[index, 2]
        if (x - origin[0]) ** 2 + (y - origin[1]) ** 2 > 1.0:
            continue
        column, row = cell_of(layers, x, y)
        height, weight = read(layers.cells, column, row)
        known = known_surface(layers.patches, x, y)[0]
        if weight == UNSEEN or abs(height - known) < change / 2:
            height = known
        if abs(z - height) < 4 * change:
            votes[round((z - height) / width) + 200] += 1
    total, count = votes.sum(), 0
    for vote in range(len(votes) if total >= LEAST_MATCHES else 0):
        count += votes[vote]
        if 2 * count >= total:
            return (vote - 200) * width
    return 0.0


@compiled
def _sample(layers: Layers, points: Array) -> Array:
    rows = np.empty((len(points), 3))
    for index in range(len(points)):
        x, y = points[index, 0], points[index, 1]
        column, row = cell_of(layers, x, y)
        height, weight = read(layers.cells, column, row)
        known, patch = known_surface(layers.patches, x, y)
        rows[index, 0] = known if weight == UNSEEN else height
        rows[index, 1], rows[index, 2] = known, patch
    return rows
