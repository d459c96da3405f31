"""Corridors with room for two robots abreast: finding them, and keeping to a lane in one.

Elsewhere a route leaves room to turn. In a lane only the robot's width counts.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array, Pose2, ease, wrap
from quadrille.jit import compiled
from quadrille.navigation.clearance import Clearance, clearance_at
from quadrille.navigation.shapes import NO_BARRIERS, barrier_gap
from quadrille.navigation.smoothing import STRIDE

RIGHT, LEFT = 1, -1
RAMP = 1.2  # m over which a robot changes to its lane, and back
LANE_ENDS = 0.3  # m short of a corridor's ends at which its lanes end
PASSING_ENDS = LANE_ENDS + RAMP  # and within which two robots do not meet
DOOR = 1.2  # m: a corridor goes on past an opening up to this wide
PROBE = 0.3  # m between the cross-sections of a corridor that are tested
ALIKE = 0.01  # m and rad within which two cross-sections are of one straight corridor
ASKEW = 0.2  # m by which a straight corridor's middle may wander
AXES = (0.0, 0.12, -0.12, 0.25, -0.25, 0.4, -0.4, 0.55, -0.55)  # rad off the heading
STRAIGHT = 1.0  # m of a route that give its direction
BENT = 0.3  # sine between the axes of two parts of a corridor that is not straight
ALIGNED = 0.7  # cosine between two routes along one corridor
SMOOTHING = 6  # samples on either side


class Lane(NamedTuple):
    """The corridors in which two robots pass abreast, and one robot's place in them."""

    narrowest: float
    widest: float
    least: float  # m from the middle in the narrowest; a quarter of any more width is added
    most: float
    side: int = RIGHT
    walls: Array = NO_BARRIERS  # the unmapped ones, with no margin


@compiled
def _to_wall(field: Clearance, lane: Lane, start: complex, way: complex) -> float:
    along = 0.0
    while along < lane.widest:
        spot = start + way * along
        spare = clearance_at(field, spot.real, spot.imag)
        if len(lane.walls):
            spare = min(spare, barrier_gap(lane.walls, spot.real, spot.imag))
        along += spare
        if spare < 0.01:
            break
    return along


@compiled
def _to_side(field: Clearance, lane: Lane, start: complex, way: complex, door: float) -> float:
    """To the wall or, across a door up to that wide, to the line of the wall on either hand."""
    here, along = _to_wall(field, lane, start, way), 1j * way * door
    ahead = _to_wall(field, lane, start + along, way) if door else here
    if not 0.01 < ahead < here - ASKEW:
        return here
    behind = _to_wall(field, lane, start - along, way)
    return max(ahead, behind) if behind > 0.01 and abs(ahead - behind) < ASKEW else here


@compiled
def _section(
    field: Clearance, lane: Lane, at: complex, axis: float, door: float
) -> tuple[float, float]:
    """The width across that axis, and how far to the right its middle is."""
    way = complex(math.sin(axis), -math.cos(axis))
    right, left = _to_side(field, lane, at, way, door), _to_side(field, lane, at, -way, door)
    return right + left, (right - left) / 2


@compiled
def corridor_at(
    field: Clearance, lane: Lane, x: float, y: float, heading: float, extent: float
) -> tuple[float, float, float]:
    """Its axis, its width, and how far to the right its middle is.

    The width is 0 unless it runs straight for `extent` either way, and suits the lane.
    """
    axis, width, middle = heading, math.inf, 0.0
    for off in AXES:
        door = DOOR * (abs(off) <= AXES[1])  # farther askew, any two walls may seem to be in line
        across, to_middle = _section(field, lane, complex(x, y), heading + off, door)
        if across < width - 0.002:
            axis, width, middle = heading + off, across, to_middle
    cos, sin, probes = math.cos(axis), math.sin(axis), round(extent / PROBE)
    for probe in range(-probes, probes + 1):
        px, py = x + middle * sin + probe * PROBE * cos, y - middle * cos + probe * PROBE * sin
        across, askew = _section(field, lane, complex(px, py), axis, DOOR)
        if not lane.narrowest <= across < lane.widest or abs(askew) > ASKEW:
            return axis, 0.0, middle
        width = min(width, across)
    return axis, width, middle


@compiled
def lane_offset(lane: Lane, width: float) -> float:
    """From the middle of a corridor of that width, to the right."""
    return lane.side * min(lane.least + (width - lane.narrowest) / 4, lane.most)


@compiled
def directions(points: Array, yaw: float) -> Array:
    """Which way a route runs at each of its points; `yaw` for one that hardly moves."""
    headings, count = np.full(len(points), yaw), len(points)
    for i in range(count):
        first = last = i
        while first > 0 or last < count - 1:
            first, last = (first, last + 1) if last < count - 1 else (first - 1, last)
            dx, dy = points[last, 0] - points[first, 0], points[last, 1] - points[first, 1]
            if dx * dx + dy * dy >= STRAIGHT**2:
                headings[i] = math.atan2(dy, dx)
                break
    return headings


@compiled
def run_one_way(mine: Array, theirs: Array) -> bool:
    """Whether two routes of x, y and heading run the same way where they first come nearest."""
    nearest, turn = math.inf, 0.0
    for j in range(len(theirs)):
        for i in range(len(mine)):
            squared = (theirs[j, 0] - mine[i, 0]) ** 2 + (theirs[j, 1] - mine[i, 1]) ** 2
            if max(squared, PASSING_ENDS**2) < nearest:
                nearest, turn = max(squared, PASSING_ENDS**2), theirs[j, 2] - mine[i, 2]
    return math.cos(turn) > 0


@compiled
def _nearest(rows: Array, x: float, y: float) -> tuple[int, float]:
    """The row nearest that place, and how far off it is."""
    nearest, least = 0, math.inf
    for i in range(len(rows)):
        squared = (rows[i, 0] - x) ** 2 + (rows[i, 1] - y) ** 2
        if squared < least:
            nearest, least = i, squared
    return nearest, math.sqrt(least)


@compiled
def _axes(field: Clearance, lane: Lane, rows: Array, others: Array) -> Array:
    """Of the corridor at each of the rows near the others. NaN where there is none, or far off."""
    axes = np.full(len(rows), math.nan)
    for i, (x, y, heading) in enumerate(rows):
        nearest, apart = _nearest(others, x, y)
        if apart < RAMP + 2 * lane.most:
            heading = others[nearest, 2] if math.isnan(heading) else heading
            axis, width, _ = corridor_at(field, lane, x, y, heading, LANE_ENDS)
            axes[i] = axis if width else math.nan
    return axes


@compiled
def _runs_straight(rows: Array, axes: Array, x: float, y: float, axis: float, side: float) -> bool:
    """Whether all those rows that are within a ramp's length of a place are in its corridor."""
    turn_back = complex(math.cos(axis), -math.sin(axis))
    for i in range(len(rows)):
        local = complex(rows[i, 0] - x, rows[i, 1] - y) * turn_back
        near = abs(local.real) < RAMP and abs(local.imag) < side
        if near and not abs(math.sin(axes[i] - axis)) < BENT:
            return False
    return True


@compiled
def shared_rows(
    field: Clearance, lane: Lane, mine: Array, theirs: Array, sense: int
) -> NDArray[np.bool_]:
    """Which of their rows of x, y and heading are where both routes can be fully in their lanes.

    `sense` is 1 for the same way and -1 for opposite ways. A heading of NaN goes with any.
    """
    their_axes = _axes(field, lane, theirs, mine)
    shared = ~np.isnan(their_axes)
    my_axes = _axes(field, lane, mine, theirs) if shared.any() else their_axes
    for j in np.flatnonzero(shared):
        x, y, heading = theirs[j]
        nearest, apart = _nearest(mine, x, y)
        shared[j] = (
            apart < 2 * lane.most + PROBE
            and not sense * math.cos(heading - mine[nearest, 2]) < ALIGNED
            and _runs_straight(mine, my_axes, x, y, their_axes[j], 2 * lane.most)
            and _runs_straight(theirs, their_axes, x, y, their_axes[j], 2 * lane.most)
        )
    return shared


@compiled
def _corridors_along(field: Clearance, lane: Lane, poses: Array, extent: float) -> Array:
    """Rows of the width of the corridor at each pose, its axis, and its middle's x and y.

    Between two poses a PROBE apart that are in the same straight corridor, or in none, so are all.
    """
    found, first = np.empty((len(poses), 4)), -1
    while first < len(poses) - 1:
        last = min(first + round(PROBE / STRIDE), len(poses) - 1) if first >= 0 else 0
        for i in range(last, first, -1):
            x, y, heading = poses[i, 0], poses[i, 1], poses[i, 2]
            alike = i < last and _is_same(found[first], found[last])
            width, axis = found[last, 0], found[last, 1]
            if alike:
                middle = _to_middle(found[last], x, y)
            else:
                axis, width, middle = corridor_at(field, lane, x, y, heading, extent)
            found[i, 0], found[i, 1] = width, axis
            found[i, 2], found[i, 3] = x + middle * math.sin(axis), y - middle * math.cos(axis)
        first = last
    return found


@compiled
def _to_middle(corridor: Array, x: float, y: float) -> float:
    """How far to the right of that place the middle of a row of `_corridors_along` is."""
    axis = corridor[1]
    return float((corridor[2] - x) * math.sin(axis) - (corridor[3] - y) * math.cos(axis))


@compiled
def _is_same(a: Array, b: Array) -> bool:
    straight = max(abs(a[0] - b[0]), abs(a[1] - b[1]), abs(_to_middle(b, a[2], a[3]))) < ALIKE
    return bool(straight or a[0] == b[0] == 0)


def in_corridor(field: Clearance, lane: Lane, poses: Array) -> NDArray[np.bool_]:
    return np.asarray(_corridors_along(field, lane, poses, 0.0)[:, 0] > 0)


@compiled
def _to_lane(field: Clearance, lane: Lane, barriers: Array, points: Array, yaw: float) -> Array:
    """From each point to the lane, or NaN where there is none."""
    shifts, poses = np.full((len(points), 2), math.nan), np.empty((len(points), 3))
    for i, heading in enumerate(directions(points, yaw)):
        poses[i, 0], poses[i, 1], poses[i, 2] = points[i, 0], points[i, 1], heading
    for i, (width, axis, x, y) in enumerate(_corridors_along(field, lane, poses, LANE_ENDS)):
        offset = lane_offset(lane, width)
        x, y = x + offset * math.sin(axis), y - offset * math.cos(axis)
        if width > 0 and barrier_gap(barriers, x, y) >= 0:
            shifts[i, 0], shifts[i, 1] = x - points[i, 0], y - points[i, 1]
    return shifts


def keep_to_lane(
    field: Clearance,
    lane: Lane,
    barriers: Array,
    path: Array,
    yaw: float,
    standing: bool,
    arrives: bool,
) -> tuple[Array, Array]:
    """A rounded path moved into the lane wherever there is one, and the line to face along.

    A robot that is `standing` steps sideways into its lane, and one that `arrives` steps sideways
    out of it to its goal. Each adds rows.
    """
    points = np.ascontiguousarray(path[:, :2])
    shifts = _to_lane(field, lane, barriers, points, yaw)
    arc = np.concatenate(([0.0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))))
    ends = np.concatenate(([-math.inf], arc[np.isnan(shifts[:, 0])], [math.inf]))
    after = np.searchsorted(ends, arc)
    inside = np.minimum(ends[after] - arc, arc - ends[after - 1])
    line = _smoothed(points + np.nan_to_num(shifts) * _eased(inside), inside > 0)
    guide = np.column_stack([line, path[:, 2:]])
    moved = guide.copy()
    if not standing:
        moved[:, :2] += (points[0] - line[0]) * (1 - _eased(arc))
    first = _between(path[0], moved[0])[:-1]
    last = _between(moved[-1], path[-1])[1:] if arrives else path[:0]
    guide = np.pad(guide, ((len(first), len(last)), (0, 0)), "edge")
    return np.vstack([first, moved, last]), guide


def _between(start: Array, end: Array) -> Array:
    return np.linspace(start, end, math.ceil(math.dist(start[:2], end[:2]) / STRIDE - 1e-6) + 1)


def step_aside(field: Clearance, lane: Lane, pose: Pose2, heading: float) -> Array | None:
    """The poses with which a standing robot lines up in the lane, as seen along that heading."""
    axis, width, middle = corridor_at(field, lane, pose.x, pose.y, heading, LANE_ENDS)
    shift, turn = middle + lane_offset(lane, width), wrap(2 * (axis - pose.yaw)) / 2
    if not width or (shift * lane.side < STRIDE and abs(turn) < 2 * AXES[1]):
        return None
    turned = np.add(pose, (0.0, 0.0, turn))
    across = (
        max(shift * lane.side, 0.0) * lane.side * np.array([math.sin(axis), -math.cos(axis), 0.0])
    )
    poses = np.vstack([np.linspace(pose, turned, 16), np.linspace(turned, turned + across, 16)])
    return np.asarray(poses[np.r_[True, np.abs(np.diff(poses, axis=0)).sum(axis=1) > 1e-9]])


def _eased(distances: Array) -> Array:
    return ease(distances / RAMP)[:, None]


def _smoothed(points: Array, where: NDArray[np.bool_]) -> Array:
    """Evens out the roughness of the walls. The ends stay."""
    index = np.arange(len(points))
    half = np.minimum(np.minimum(index, index[::-1]), SMOOTHING)
    sums = np.vstack([[0.0, 0.0], np.cumsum(points, axis=0)])
    means = (sums[index + half + 1] - sums[index - half]) / (2 * half + 1)[:, None]
    return np.where(where[:, None], means, points)
