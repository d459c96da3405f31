"""What routes must go round although the map does not show it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

import numpy as np
import shapely
from numpy.typing import NDArray

from quadrille.geometry import Array, Pose2
from quadrille.jit import compiled
from quadrille.messages.travel import Obstruction
from quadrille.perception.known_ground import known_surface
from quadrille.perception.observed_space import NO_POINTS
from quadrille.perception.returns import ABOVE, GROUND, Labels, Returns
from quadrille.perception.settings import sensing_settings

Key = tuple[int, int]
FOR_GOOD = math.nan  # the height of a point that no ray can disprove, such as a hole's
FOOT_SEARCH = 3  # cells round a top, within which the ground at its foot is sought
SLACK = 0.025  # m by which a point may lie outside the rectangle that was reported
BIN = 0.05  # rad, of the directions in which a frame is asked whether it sees through a point
UNSURE = 0.035  # m by which a step may seem too high from afar, and prove not to be
NEAREST = 0.15  # m
BEYOND = 0.12  # m past a point that rays must go to disprove it


class Walls:
    """The obstacles that were seen but are not on the map.

    Points of the map frame, one for each small cell, reported as a rectangle for each tile.
    """

    def __init__(
        self, step: float = math.inf, on_gone: Callable[[Array], None] = lambda points: None
    ) -> None:
        """`step` is the highest that the robot climbs. `on_gone` is told of what has gone."""
        self._on_gone = on_gone
        self._settings = sensing_settings().walls
        self._rise = min(self._settings.rise, step + UNSURE)
        self._reach = sensing_settings().height_map.reach
        self._cells: dict[Key, tuple[float, float, float]] = {}
        self._reported: dict[Key, Obstruction] = {}
        self._changed: set[Key] = set()
        self._array = np.empty((0, 3))
        self.points = NO_POINTS

    @property
    def lasting(self) -> Array:
        """Those of `points` that are for good."""
        return np.asarray(self.points[np.isnan(self._array[:, 2])])

    def look(self, returns: Returns, patches: Array) -> None:
        """Forgets what the frame sees through, and adds the steps that are too high."""
        if self._cells:
            self.forget(_seen_through(self._array, returns.points, returns.origin, 2 * self._reach))
        if returns.surprises:
            points, labels, origin = returns.points, returns.labels, returns.origin
            cell, rise = self._settings.cell, self._rise
            self.add(_too_high(points, labels, origin, patches, self._reach, cell, rise))

    def forget(self, chosen: NDArray[np.bool_], all_kinds: bool = False) -> None:
        """Those of `points`. The ones that are for good stay, unless `all_kinds` go."""
        if not all_kinds:
            self._on_gone(self.points[chosen & ~np.isnan(self._array[:, 2])])
        for x, y, _ in self._array[chosen & (all_kinds | ~np.isnan(self._array[:, 2]))].tolist():
            del self._cells[self._key(x, y, self._settings.cell)]
            self._changed.add(self._key(x, y, self._settings.tile))
        self._gather()

    def add(self, points: Array) -> None:
        for x, y, z in points.tolist():
            if (key := self._key(x, y, self._settings.cell)) not in self._cells:
                self._cells[key] = (x, y, z)
                self._changed.add(self._key(x, y, self._settings.tile))
        self._gather()

    def news(self) -> Iterator[Obstruction]:
        changed, self._changed = sorted(self._changed), set()
        tiles = np.floor(self.points / self._settings.tile) if changed else NO_POINTS
        for tile in changed:
            points, old = self.points[(tiles == tile).all(axis=1)], self._reported.get(tile)
            if not len(points):
                if old is not None:
                    yield Obstruction(self._reported.pop(tile).name, None)
                continue
            at, size = _rectangle(points)
            if old is None or not _covers(old, points) or sum(size) < sum(old.size) - 4 * SLACK:
                x, y = (np.array(tile) + 0.5) * self._settings.tile
                self._reported[tile] = Obstruction(f"something near ({x:.1f}, {y:.1f})", at, size)
                yield self._reported[tile]

    def _gather(self) -> None:
        if self._changed:
            self._array = np.array(list(self._cells.values())).reshape(-1, 3)
            self.points = np.ascontiguousarray(self._array[:, :2])

    @staticmethod
    def _key(x: float, y: float, side: float) -> Key:
        return math.floor(x / side), math.floor(y / side)


def _rectangle(points: Array) -> tuple[Pose2, tuple[float, float]]:
    corners = shapely.get_coordinates(shapely.oriented_envelope(shapely.multipoints(points)))
    dx, dy = corners[1 % len(corners)] - corners[0]
    turn = Pose2(0.0, 0.0, math.atan2(dy, dx))
    local = turn.inverse().apply(points)
    low, high = local.min(axis=0), local.max(axis=0)
    length, width = (high - low + SLACK).tolist()
    return turn.compose(Pose2(*((low + high) / 2).tolist())), (length, width)


def _covers(reported: Obstruction, points: Array) -> bool:
    assert reported.at is not None
    beyond = np.abs(reported.at.inverse().apply(points)) - np.divide(reported.size, 2)
    return bool(beyond.max() < SLACK / 2)


@compiled
def _too_high(
    points: Array, labels: Labels, origin: Array, patches: Array, reach: float, cell: float,
    rise: float,
) -> Array:  # fmt: skip
    """A point for each cell whose top is `rise` over the ground at its foot. Slopes have none."""
    half = int(reach / cell) + FOOT_SEARCH + 1
    low, top = np.full((2 * half, 2 * half), np.inf), np.full((2 * half, 2 * half), -1)
    for index in range(len(points)):
        dx, dy, z = points[index, 0] - origin[0], points[index, 1] - origin[1], points[index, 2]
        if (labels[index] == GROUND or labels[index] == ABOVE) and math.hypot(dx, dy) < reach:
            i, j = int(dx / cell + half), int(dy / cell + half)
            low[i, j] = min(low[i, j], z)
            if labels[index] == ABOVE and (top[i, j] < 0 or z > points[top[i, j], 2]):
                top[i, j] = index
    found, count = np.empty((len(points), 3)), 0
    for i in range(2 * half):
        for j in range(2 * half):
            if top[i, j] < 0:
                continue
            x, y, z = points[top[i, j], 0], points[top[i, j], 1], points[top[i, j], 2]
            foot, known = z, known_surface(patches, x, y)[0]
            for near_i in range(i - FOOT_SEARCH, i + FOOT_SEARCH + 1):
                for near_j in range(j - FOOT_SEARCH, j + FOOT_SEARCH + 1):
                    foot = min(foot, low[near_i, near_j])
            if foot < known + rise / 4:
                foot = known
            if z - foot > rise:
                found[count, 0], found[count, 1] = x, y
                found[count, 2] = min(max(low[i, j], foot + rise / 2), z)
                count += 1
    return found[:count]


@compiled
def _direction(origin: Array, points: Array, index: int) -> tuple[int, int, float]:
    dx, dy = points[index, 0] - origin[0], points[index, 1] - origin[1]
    level, dz = math.sqrt(dx * dx + dy * dy), points[index, 2] - origin[2]
    azimuth, elevation = math.atan2(dy, dx) + math.pi, math.atan2(dz, level) + math.pi / 2
    return int(azimuth / BIN) + 1, int(elevation / BIN) + 1, math.sqrt(level * level + dz * dz)


@compiled
def _seen_through(walls: Array, points: Array, origin: Array, reach: float) -> NDArray[np.bool_]:
    """For each of the walls' points, whether every ray round it goes well beyond."""
    nearest = np.full((int(math.tau / BIN) + 3, int(math.pi / BIN) + 3), np.inf)
    for index in range(len(points)):
        i, j, distance = _direction(origin, points, index)
        nearest[i, j] = min(nearest[i, j], distance)
    gone = np.zeros(len(walls), np.bool_)
    for index in range(len(walls)):
        if math.isnan(walls[index, 2]):
            continue
        i, j, distance = _direction(origin, walls, index)
        if NEAREST < distance < reach:
            gone[index] = True
            for beside in range(i - 1, i + 2):
                gone[index] &= distance + BEYOND < nearest[beside, j : j + 2].min() < np.inf
    return gone
