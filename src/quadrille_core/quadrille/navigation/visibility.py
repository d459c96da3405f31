"""Shortest routes among shapes, on the visibility graph of obstacles grown by the footprint.

This is the method of Lozano-Pérez and Wesley that Magnenat-Thalmann and Thalmann use for actors.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import dijkstra

from quadrille.geometry import Array, Point, Pose2
from quadrille.navigation.shapes import MARGIN
from quadrille.world.scenario import Obstacle

ARC_SEGMENTS = 3  # to a quarter of a circle
CIRCUMSCRIBED = 1 / math.cos(math.pi / 4 / ARC_SEGMENTS)  # so that the chords stay outside the arc
GRAZING = 1e-3  # m by which a line may enter a grown obstacle
MOST_CORNERS = 1500  # the graph grows with their square


class VisibilityGraph:
    """The lines of sight between the corners of obstacles, grown by the robot's radius."""

    def __init__(
        self, floor: Point, walls: Sequence[Obstacle], radius: float, barriers: Array
    ) -> None:
        rows = [(*wall.at, wall.size[0] / 2, wall.size[1] / 2, radius) for wall in walls]
        grown = shapely.union_all([_grown(row) for row in (*rows, *barriers.tolist())])
        free = shapely.box(0, 0, *floor).buffer(-radius) - grown
        self._free = free.buffer(GRAZING, join_style="mitre")
        shapely.prepare(self._free)
        self._corners = _jutting_corners(free)
        count = len(self._corners) if len(self._corners) <= MOST_CORNERS else 0
        self._corners = self._corners[:count]
        self._edges = self._in_sight(self._corners, np.column_stack(np.triu_indices(count, 1)))

    def _in_sight(self, points: Array, pairs: Any) -> Any:
        if not len(pairs):
            return pairs
        return pairs[shapely.covers(self._free, shapely.linestrings(points[pairs]))]

    def route(self, start: Point, goal: Point) -> Array | None:
        """The corners of the shortest way; None if either end is within a grown obstacle."""
        count = len(self._corners)
        points = np.vstack([self._corners, start, goal])
        ends = np.array([(end, other) for end in (count, count + 1) for other in range(end)])
        a, b = np.vstack([self._edges, self._in_sight(points, ends)]).T
        lengths = np.hypot(*(points[a] - points[b]).T) + 1e-9
        graph = coo_matrix((lengths, (a, b)), shape=(count + 2, count + 2))
        _, before = dijkstra(graph, directed=False, indices=count + 1, return_predecessors=True)
        if before[count] < 0:
            return None
        path = [count]
        while path[-1] != count + 1:
            path.append(before[path[-1]])
        return points[path]


def _grown(row: Sequence[float]) -> Any:
    corners = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * row[3:MARGIN]
    outline = shapely.MultiPoint(Pose2(*row[:3]).apply(corners)).convex_hull
    return outline.buffer(row[MARGIN] * CIRCUMSCRIBED, quad_segs=ARC_SEGMENTS)


def _jutting_corners(free: Any) -> Array:
    """A shortest route bends only where an obstacle juts into the free space."""
    corners = [np.empty((0, 2))]
    for polygon in shapely.get_parts(free):
        for ring in shapely.get_rings(shapely.geometry.polygon.orient(polygon)):
            points = shapely.get_coordinates(ring)[:-1]
            back, ahead = points - np.roll(points, 1, 0), np.roll(points, -1, 0) - points
            corners.append(points[back[:, 0] * ahead[:, 1] - back[:, 1] * ahead[:, 0] < 0])
    return np.vstack(corners)
