"""What the legs ask of the height map: heights, and footholds clear of edges and holes."""

from __future__ import annotations

import copy
import math

import numpy as np

from quadrille.geometry import Array, Point, Pose2
from quadrille.jit import compiled
from quadrille.messages.stairs import Flight
from quadrille.perception.height_map import (
    CELL,
    COS,
    IN_A_HOLE,
    SIN,
    UNSEEN,
    Cells,
    HeightMap,
    Layers,
    X,
    Y,
    mapped,
    read,
)
from quadrille.perception.known_ground import distance_to_patches
from quadrille.perception.settings import sensing_settings

SPOT = 0.25  # m: the side of the squares in which surprises are remembered
FORESIGHT = 0.3  # m: the floor is never vouched for farther, since the next frame may differ
UNSAFE = 10.0  # the cost of each metre of height within a foothold's margin, in metres of stride
UNCERTAIN = 0.02  # m of height that a cell counts for if no ray has come near it
HOLE_DEPTH = 0.04  # m under the map's ground, from which a spot counts as in a hole
KEEP_OFF = 0.25  # m round something to step over, within which raised ground is not trodden on
NONE = np.empty((0, 2))


class SeenGround:
    """The ground as the height map shows it: a `Ground` in `odom`."""

    def __init__(self, heights: HeightMap, foot_radius: float) -> None:
        self._heights, self._settings = heights, sensing_settings().footholds
        self._margin = foot_radius + self._settings.margin
        self._squares: set[tuple[int, int]] = set()
        self._spots = NONE
        self.keep_off = NONE  # points of `odom` on things to step over
        self.flights_in_map: tuple[Flight, ...] = ()

    @property
    def flights(self) -> tuple[Flight, ...]:
        at, lift = self._heights.placement.tolist(), self._heights.lift
        odom_from_map = Pose2(at[X], at[Y], math.atan2(at[SIN], at[COS])).inverse()
        return tuple(flight.moved(odom_from_map, -lift) for flight in self.flights_in_map)

    @property
    def surprising(self) -> bool:
        return bool(self._squares)

    def snapshot(self) -> SeenGround:
        """A copy that stays as it is now. Arrays are replaced and never written, so it is cheap."""
        frozen = copy.copy(self)
        frozen._heights, frozen._squares = copy.copy(self._heights), set(self._squares)
        return frozen

    def answers_as(self, other: SeenGround) -> bool:
        """Whether nothing that the feet could notice has changed since that snapshot."""
        mine, theirs = self._heights, other._heights
        placed = mine.placement is theirs.placement or not len(mine.patches)
        same = mine.cells is theirs.cells and mine.patches is theirs.patches
        same &= self.flights_in_map is other.flights_in_map
        return same and placed and mine.lift == theirs.lift and self.keep_off is other.keep_off

    def note(self, surprises: Array, eye: Point, reach: float) -> None:
        """Remembers where the ground is not as mapped, and forgets what is out of reach."""
        squares = np.unique(np.floor(surprises / SPOT) @ (1, 1j)).tolist()
        self._squares.update((int(square.real), int(square.imag)) for square in squares)
        column, row = eye[0] / SPOT - 0.5, eye[1] / SPOT - 0.5
        self._squares = {s for s in self._squares if math.dist(s, (column, row)) < reach / SPOT + 1}
        self._spots = (np.array(list(self._squares), float).reshape(-1, 2) + 0.5) * SPOT

    def bare_for(self, x: float, y: float) -> float:
        """How far round a point the floor is bare, for all that the robot knows."""
        return _bare_for(self._heights.patches, self._heights.placement, self._spots, x, y)

    def level_for(self, x: float, y: float) -> float:
        return min(self.bare_for(x, y), FORESIGHT)

    def height_at(self, x: float, y: float) -> float:
        heights = self._heights
        return _height_at(heights.cells, heights.patches, heights.placement, x, y) - heights.lift

    def foothold(self, x: float, y: float, reach: float) -> tuple[float, float, float]:
        """The nearest safe spot within reach, or else the least bad one."""
        heights, edge = self._heights, self._settings.edge
        x, y, z = _foothold(
            heights.cells, heights.patches, heights.placement, self.keep_off,
            float(x), float(y), float(reach), self._margin, edge,
        )  # fmt: skip
        return x, y, z - heights.lift

    def highest(self, start: Point, end: Point) -> float:
        heights, (ax, ay), (bx, by) = self._heights, start, end
        top = _highest(heights.cells, heights.patches, heights.placement, ax, ay, bx, by)
        return top - heights.lift


@compiled
def _bare_for(patches: Array, at: Array, spots: Array, x: float, y: float) -> float:
    bare = distance_to_patches(
        patches, at[X] + at[COS] * x - at[SIN] * y, at[Y] + at[SIN] * x + at[COS] * y
    )
    for index in range(len(spots)):
        bare = min(bare, math.hypot(spots[index, 0] - x, spots[index, 1] - y) - SPOT)
    return bare


@compiled
def _cell(layers: Layers, column: int, row: int) -> tuple[float, float]:
    height, weight = read(layers.cells, column, row)
    if weight == UNSEEN:
        side = layers.placement[CELL]
        height = mapped(layers, (column + 0.5) * side, (row + 0.5) * side)
    return height, weight


@compiled
def _height_at(cells: Cells, patches: Array, placement: Array, x: float, y: float) -> float:
    side = placement[CELL]
    height, weight = read(cells, math.floor(x / side), math.floor(y / side))
    return mapped(Layers(cells, patches, placement), x, y) if weight == UNSEEN else height


@compiled
def _highest(
    cells: Cells, patches: Array, placement: Array, ax: float, ay: float, bx: float, by: float
) -> float:
    layers, side, top = Layers(cells, patches, placement), placement[CELL], -math.inf
    steps = int(min(math.hypot(bx - ax, by - ay) / side, len(cells) + 200)) + 1
    for step in range(steps + 1):
        x, y = ax + (bx - ax) * step / steps, ay + (by - ay) * step / steps
        for k in range(4):
            column, row = math.floor(x / side - 0.5) + k % 2, math.floor(y / side - 0.5) + k // 2
            top = max(top, _cell(layers, column, row)[0])
    return top


@compiled
def _hazard(
    layers: Layers, keep_off: Array, x: float, y: float, margin: float, edge: float
) -> float:
    """0 for a safe spot, else about the height of the worst edge near it."""
    side = layers.placement[CELL]
    column, row, radius = math.floor(x / side), math.floor(y / side), margin / side + 0.5
    middle, own = _cell(layers, column, row)
    relief, hazard = middle - mapped(layers, x, y), 0.0
    span = int(radius)
    for i in range(-span, span + 1):
        for j in range(-span, span + 1):
            if (i or j) and i * i + j * j <= radius * radius:
                height, weight = _cell(layers, column + i, row + j)
                kink = height + _cell(layers, column - i, row - j)[0] - 2 * middle  # 0 on a slope
                step = min(abs(height - middle), abs(kink), 0.1)
                step += 0.1 if weight == IN_A_HOLE else 0.0
                if step > edge:
                    hazard = max(hazard, step / math.sqrt(i * i + j * j))
    if own == IN_A_HOLE or min(relief, middle) < -HOLE_DEPTH:
        hazard += 0.3
    if UNSEEN < own < -2:
        hazard += UNCERTAIN / UNSAFE
    for index in range(len(keep_off) if middle > edge else 0):
        if math.hypot(keep_off[index, 0] - x, keep_off[index, 1] - y) < KEEP_OFF:
            return hazard + UNCERTAIN
    return hazard


@compiled
def _foothold(
    cells: Cells, patches: Array, placement: Array, keep_off: Array,
    x: float, y: float, reach: float, margin: float, edge: float,
) -> tuple[float, float, float]:  # fmt: skip
    """Searches outward, ring by ring, until no farther spot could cost less."""
    layers, side = Layers(cells, patches, placement), placement[CELL]
    least, best_x, best_y = math.inf, x, y
    for ring in range(int(reach / side) + 1):
        if ring * side >= least:
            break
        for i in range(-ring, ring + 1):
            for j in range(-ring, ring + 1, 1 if abs(i) == ring else 2 * ring):
                stride, spot_x, spot_y = math.hypot(i, j) * side, x + i * side, y + j * side
                if stride <= reach and stride < least:
                    cost = stride + UNSAFE * _hazard(layers, keep_off, spot_x, spot_y, margin, edge)
                    if cost < least:
                        least, best_x, best_y = cost, spot_x, spot_y
    return best_x, best_y, _height_at(cells, patches, placement, best_x, best_y)
