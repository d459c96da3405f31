"""Compiled questions about outlines: whose they are, their shape, and the gap to them."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array, Point
from quadrille.jit import compiled
from quadrille.navigation.shapes import point_gap

# How surely a return is a heard peer's: no; if it has left its claim since; by its circle; yes.
NOBODY, PERHAPS, BESIDE, ON = range(4)
RAY_ANGLE = 0.02  # rad by which an outline may fall short of a body's edge, at each end


@compiled
def owners(
    points: Array, claims: Array, peers: Array, beside: float, on: float
) -> NDArray[np.int8]:
    """How surely each point is a peer's, given margins round its turning circle and its footprint.

    `claims` holds all their poses in turn. A row of `peers` has the count of its poses, its length
    and width, and how far it may have gone beyond them.
    """
    labels, end = np.zeros(len(points), np.int8), 0
    for peer in range(len(peers)):
        start, end = end, end + int(peers[peer, 0])
        length, width = peers[peer, 1] / 2, peers[peer, 2] / 2
        near = math.hypot(length, width) + beside
        far, extent = near + peers[peer, 3], 0.0
        for k in range(start, end):
            dx, dy = claims[k, 0] - claims[start, 0], claims[k, 1] - claims[start, 1]
            extent = max(extent, abs(dx), abs(dy))
        for i in range(len(points) if end > start else 0):
            x, y = points[i, 0], points[i, 1]
            if max(abs(x - claims[start, 0]), abs(y - claims[start, 1])) > extent + far:
                continue
            for k in range(start, end):
                if labels[i] == ON:
                    break
                squared = (x - claims[k, 0]) ** 2 + (y - claims[k, 1]) ** 2
                if squared < near * near:
                    gap = point_gap(x, y, claims[k, 0], claims[k, 1], claims[k, 2], length, width)
                    labels[i] = ON if gap < on else BESIDE
                elif squared < far * far:
                    labels[i] = max(labels[i], PERHAPS)
    return labels


@compiled
def chains(points: Array, eye: Point, link: float, growth: float) -> NDArray[np.int64]:
    """For each point, the number of the chain that it is in. Links are longer farther off."""
    labels, queue, count = np.full(len(points), -1), np.empty(len(points), np.int64), 0
    for first in range(len(points)):
        if labels[first] >= 0:
            continue
        labels[first], queue[0], size = count, first, 1
        while size:
            size -= 1
            x, y = points[queue[size], 0], points[queue[size], 1]
            longest = (link + growth * math.hypot(x - eye[0], y - eye[1])) ** 2
            for other in range(first + 1, len(points)):
                squared = (points[other, 0] - x) ** 2 + (points[other, 1] - y) ** 2
                if labels[other] < 0 and squared < longest:
                    labels[other], queue[size], size = count, other, size + 1
        count += 1
    return labels


@compiled
def fit_circle(
    points: Array, eye: Point, radius: float, tolerance: float
) -> tuple[complex, complex, complex, bool]:
    """An outline's bounds, the centre of the circle behind it, and whether it is that circle.

    It is if it is as wide, and strays from it by no more than `tolerance` (root mean square).
    """
    count, mean = len(points), 0j
    left, right, bottom, top = math.inf, -math.inf, math.inf, -math.inf
    for i in range(count):
        x, y = points[i, 0], points[i, 1]
        mean += complex(x, y) / count
        left, right, bottom, top = min(left, x), max(right, x), min(bottom, y), max(top, y)
    sight = mean - complex(eye[0], eye[1])
    away = sight / (abs(sight) + 1e-9)
    centre, error, least, most = mean + away * radius * math.pi / 4, 0.0, 0.0, 0.0
    for _ in range(8):
        step, error = 0j, 0.0
        for i in range(count):
            spoke = complex(points[i, 0], points[i, 1]) - centre
            step += spoke * (1 - radius / (abs(spoke) + 1e-9)) / count
            error += (abs(spoke) - radius) ** 2 / count
        centre += 1.5 * step
    for i in range(count):
        across = ((complex(points[i, 0], points[i, 1]) - mean) * away.conjugate()).imag
        least, most = min(least, across), max(most, across)
    shown = radius * math.sqrt(1 - (radius / (abs(sight) + radius)) ** 2)  # less, from close by
    wide = most - least > max(1.7 * shown - 2 * RAY_ANGLE * abs(sight), 1.4 * shown)
    is_round = count > 3 and wide and error < tolerance**2
    return complex(left, bottom), complex(right, top), centre, is_round


@compiled
def outline_gaps(poses: Array, size: tuple[float, float], points: Array) -> Array:
    """From a footprint at each pose to the nearest of the points."""
    gaps = np.full(len(poses), math.inf)
    for row in range(len(poses)):
        cos, sin = math.cos(poses[row, 2]), math.sin(poses[row, 2])
        for i in range(len(points)):
            dx, dy = points[i, 0] - poses[row, 0], points[i, 1] - poses[row, 1]
            along = max(abs(cos * dx + sin * dy) - size[0] / 2, 0.0)
            across = max(abs(cos * dy - sin * dx) - size[1] / 2, 0.0)
            gaps[row] = min(gaps[row], math.sqrt(along * along + across * across))
    return gaps
