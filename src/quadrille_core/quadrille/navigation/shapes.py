"""Distances between footprints, and to the barriers that a route must avoid for now.

A barrier is a row of x, y, yaw, half length, half width and margin: a rectangle, grown by the
margin, that a robot's centre keeps out of. Closed zones and robots that cannot move are barriers.
"""

from __future__ import annotations

import math

import numpy as np

from quadrille.geometry import Array
from quadrille.jit import compiled

NO_BARRIERS: Array = np.empty((0, 6))
MARGIN = 5  # the column of a barrier's margin


@compiled
def point_gap(
    px: float, py: float, x: float, y: float, yaw: float, half_length: float, half_width: float
) -> float:
    """From a point to a rectangle; 0 inside it."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    along, across = cos * (px - x) + sin * (py - y), cos * (py - y) - sin * (px - x)
    return math.hypot(max(abs(along) - half_length, 0.0), max(abs(across) - half_width, 0.0))


@compiled
def _corner_gap(
    a: Array, a_size: tuple[float, float], b: Array, b_size: tuple[float, float]
) -> float:
    """From the nearest corner, or the centre, of footprint a to footprint b."""
    cos, sin = math.cos(a[2]) / 2, math.sin(a[2]) / 2
    least = math.inf
    for along, across in ((0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)):
        x = a[0] + along * cos * a_size[0] - across * sin * a_size[1]
        y = a[1] + along * sin * a_size[0] + across * cos * a_size[1]
        least = min(least, point_gap(x, y, b[0], b[1], b[2], b_size[0] / 2, b_size[1] / 2))
    return least


@compiled
def footprint_gap(
    a: Array, a_size: tuple[float, float], b: Array, b_size: tuple[float, float]
) -> float:
    """Between footprints at poses a and b, each of a (length, width). Exact while apart."""
    if math.hypot(a[0] - b[0], a[1] - b[1]) <= (a_size[1] + b_size[1]) / 2:
        return 0.0
    return min(_corner_gap(a, a_size, b, b_size), _corner_gap(b, b_size, a, a_size))


@compiled
def barrier_gap(barriers: Array, x: float, y: float) -> float:
    """How far a point is outside the nearest barrier; negative within its margin; at most 1 m."""
    least = 1.0
    for i in range(len(barriers)):
        b = barriers[i]
        reach = b[3] + b[4] + b[MARGIN] + least
        if abs(x - b[0]) < reach and abs(y - b[1]) < reach:
            least = min(least, point_gap(x, y, b[0], b[1], b[2], b[3], b[4]) - b[MARGIN])
    return least


@compiled
def barrier_gaps(barriers: Array, points: Array) -> Array:
    gaps = np.empty(len(points))
    for i in range(len(points)):
        gaps[i] = barrier_gap(barriers, points[i, 0], points[i, 1])
    return gaps


@compiled
def misses_barriers(barriers: Array, ax: float, ay: float, bx: float, by: float) -> bool:
    if not len(barriers):
        return True
    length = math.hypot(bx - ax, by - ay) + 1e-9
    along = 0.0
    while along < length:
        gap = barrier_gap(
            barriers, ax + (bx - ax) * along / length, ay + (by - ay) * along / length
        )
        if gap < 0:
            return False
        along += max(gap, 0.05)
    return True
