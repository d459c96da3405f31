"""Where the robot has looked, and so how much of its trajectory it knows to be clear."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from quadrille.geometry import Array, Footprint, Point
from quadrille.jit import compiled
from quadrille.navigation.clearance import Clearance, clearance_at
from quadrille.perception.known_ground import known_surface
from quadrille.perception.returns import ABOVE, BELOW, NOTHING, PEER, Labels, Returns
from quadrille.perception.settings import sensing_settings

FANS, SECTORS = 32, 48  # a fan is the floor that one frame saw across: a distance for each sector
X, Y, COS, SIN, SPREAD, RANGES = range(6)
SLACK = 0.08  # m beyond a return, or from a mapped wall, that count as seen
SAME_VIEW = 0.1  # m and rad within which only the first frame and the latest are kept
MOST_ROWS = 80  # of a trajectory, examined at once
MOST_SUSPECTS = 256
NO_POINTS = np.empty((0, 2))
OUTLINE = np.array(
    [(x, y) for x in (0.5, -0.5, 0.17, -0.17) for y in (-0.5, 0.5)] + [(0.5, 0), (-0.5, 0)]
)


class ClearStretch(NamedTuple):
    """How much of a trajectory is known to be clear, and what ends that stretch."""

    row: int  # the last that is known to be clear
    unseen: Point | None  # what to look at, to know more
    blocked: bool  # whether something that was seen ends it


class ObservedSpace:
    """The floor that recent depth frames have seen across, in the map frame."""

    def __init__(self, footprint: Footprint, walls: Clearance) -> None:
        self._settings = sensing_settings().walls
        self._size, self._walls = (footprint.length, footprint.width), walls
        self._fans = np.zeros((FANS, RANGES + SECTORS))
        self._newest, self._repeated = 0, False
        self._anchor = (math.inf, 0.0, 0.0)
        self.suspects = NO_POINTS  # relief that is too far off to be told from a wall
        self.brinks = NO_POINTS  # of drops and pits, though some may prove to be stairs

    def add(
        self, returns: Returns, patches: Array, heading: float, spread: float, reach: float
    ) -> None:
        """`reach` is how far the frame's rays are close enough together to miss no wall."""
        x, y, _ = returns.origin.tolist()
        repeated = math.dist((x, y, heading), self._anchor) <= SAME_VIEW
        if not (repeated and self._repeated):  # the first saw ground that a step has since hidden
            self._newest = (self._newest + 1) % FANS
        self._repeated, self._anchor = repeated, self._anchor if repeated else (x, y, heading)
        fan = self._fans[self._newest]
        fan[:RANGES] = x, y, math.cos(heading), math.sin(heading), spread
        doubt = (self._settings.resolved, self._settings.suspect)
        self.suspects = _fill(
            fan, returns.points, returns.labels, returns.origin[2], patches, reach, doubt
        )

    def forget(self) -> None:
        self._fans[:], self._anchor = 0.0, (math.inf, 0.0, 0.0)

    def survey(self, poses: Array, row: int, dared: int, obstacles: Array) -> ClearStretch:
        """Checks a trajectory from a row. Up to the row `dared`, the unseen counts as clear."""
        if len(self.suspects):
            obstacles = np.concatenate([obstacles, self.suspects])
        last, x, y = _last_seen(
            self._fans, self._newest, self._walls, poses, row, dared, self._size
        )
        clear, margins = last, (self._settings.margin, self._settings.drop_margin)
        for points, margin in zip((obstacles, self.brinks), margins, strict=True):
            if len(points):
                clear = _last_clear(points, poses, row, clear, self._size, margin)
        if clear < last:
            return ClearStretch(clear, None, True)
        return ClearStretch(last, None if math.isnan(x) else (x, y), False)


@compiled
def _fill(
    fan: Array, points: Array, labels: Labels, eye_height: float, patches: Array, reach: float,
    doubt: tuple[float, float],
) -> Array:  # fmt: skip
    """Each sector is clear to its farthest return, but not past a peer or a suspect."""
    farthest, limit = np.zeros(SECTORS), np.full(SECTORS, reach)
    suspects, count = np.empty((MOST_SUSPECTS, 2)), 0
    for index in range(len(points)):
        label, z = labels[index], points[index, 2]
        dx, dy = points[index, 0] - fan[X], points[index, 1] - fan[Y]
        if label == NOTHING and z > eye_height:
            continue
        sector = _sector(fan, dx, dy)
        if sector < 0:
            continue
        distance = math.sqrt(dx * dx + dy * dy)
        farthest[sector] = max(farthest[sector], distance)
        if label == PEER:
            limit[sector] = min(limit[sector], distance)
        elif ABOVE <= label <= BELOW and doubt[0] < distance < limit[sector]:
            x, y = points[index, 0], points[index, 1]
            if abs(z - known_surface(patches, x, y)[0]) > doubt[1]:
                limit[sector] = distance
                suspects[count % MOST_SUSPECTS, 0], suspects[count % MOST_SUSPECTS, 1] = x, y
                count += 1
    for sector in range(SECTORS):
        fan[RANGES + sector] = min(farthest[sector], limit[sector])
    return suspects[: min(count, MOST_SUSPECTS)]


@compiled
def _sector(fan: Array, dx: float, dy: float) -> int:
    ahead, left = dx * fan[COS] + dy * fan[SIN], dy * fan[COS] - dx * fan[SIN]
    if abs(left) >= ahead * fan[SPREAD]:
        return -1
    return min(int((left / (ahead * fan[SPREAD]) + 1) * SECTORS / 2), SECTORS - 1)


@compiled
def _seen(fans: Array, newest: int, x: float, y: float) -> bool:
    for age in range(FANS):
        fan = fans[newest - age]
        dx, dy = x - fan[X], y - fan[Y]
        sector = _sector(fan, dx, dy)
        reach = SLACK + (fan[RANGES + sector] if sector >= 0 else 0.0)
        if dx * dx + dy * dy < reach * reach:
            return True
    return False


@compiled
def _last_seen(
    fans: Array, newest: int, walls: Clearance, poses: Array, row: int, dared: int,
    size: tuple[float, float],
) -> tuple[int, float, float]:  # fmt: skip
    """The last row whose outline has been seen, and the first point that has not."""
    end = min(row + MOST_ROWS, len(poses))
    for later in range(max(row, dared) + 1, end):
        cos, sin = math.cos(poses[later, 2]), math.sin(poses[later, 2])
        for k in range(len(OUTLINE)):
            along, across = OUTLINE[k, 0] * size[0], OUTLINE[k, 1] * size[1]
            x = poses[later, 0] + cos * along - sin * across
            y = poses[later, 1] + sin * along + cos * across
            if _seen(fans, newest, x, y) or clearance_at(walls, x, y) < SLACK:
                continue
            if _gap(poses, row, size, x, y) > 1e-3:
                return later - 1, x, y
    return end - 1, math.nan, math.nan


@compiled
def _gap(poses: Array, row: int, size: tuple[float, float], x: float, y: float) -> float:
    """From the footprint at a row to a point; negative inside."""
    dx, dy = x - poses[row, 0], y - poses[row, 1]
    cos, sin = math.cos(poses[row, 2]), math.sin(poses[row, 2])
    along, across = abs(cos * dx + sin * dy) - size[0] / 2, abs(cos * dy - sin * dx) - size[1] / 2
    return math.hypot(along, across) if min(along, across) > 0 else max(along, across)


@compiled
def _last_clear(
    points: Array, poses: Array, row: int, last: int, size: tuple[float, float], margin: float
) -> int:
    """A robot that is already within the margin may go on, so long as it gets no nearer."""
    near = (math.hypot(size[0], size[1]) / 2 + margin) ** 2
    allowed = margin
    for later in range(row, last + 1):
        least = margin
        for index in range(len(points)):
            x, y = points[index, 0], points[index, 1]
            if (x - poses[later, 0]) ** 2 + (y - poses[later, 1]) ** 2 < near:
                least = min(least, _gap(poses, later, size, x, y))
        if later == row and least < margin:
            allowed = least - 0.002
        elif least < allowed:
            return later - 1
    return last
