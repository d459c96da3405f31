"""Keeps in the physics only those solids that a body is near, so a large map costs no more."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

import numpy as np
import shapely

from quadrille.geometry import Array
from quadrille.stage.gazebo.sdf import scenery_sdf
from quadrille.stage.gazebo.settings import gazebo_settings
from quadrille.stage.gazebo.solids import Solid
from quadrille.stage.gazebo.wire import Wire


class SdfScenery:
    """The site's solids in Gazebo, which are added and removed as bodies move about."""

    def __init__(self, solids: Sequence[Solid], wire: Wire) -> None:
        self._solids, self._wire = solids, wire
        self._tree = shapely.STRtree([solid.outline for solid in solids])
        self._present: dict[int, int] = {}  # a solid's index, and its body in Gazebo
        self._names = (f"solid {number}" for number in itertools.count())
        self._surveyed_from: list[list[float]] = []
        self._reach = gazebo_settings().scenery_reach
        self._slack = gazebo_settings().scenery_slack

    def follow(self, positions: Sequence[Array]) -> None:
        """Adds what has come within reach of these bodies, and removes what they have left."""
        points = [position[:2].tolist() for position in positions]
        moves = map(math.dist, points, self._surveyed_from)
        if len(points) == len(self._surveyed_from) and max(moves, default=0.0) < self._slack:
            return
        self._surveyed_from = points
        kept = self._within(self._reach + 2 * self._slack)
        for index in sorted(self._present.keys() - kept):
            self._wire.remove(self._present.pop(index))
        for index in sorted(self._within(self._reach + self._slack) - self._present.keys()):
            description = scenery_sdf(next(self._names), self._solids[index])
            self._present[index] = self._wire.add_static(description)

    def _within(self, distance: float) -> set[int]:
        x, y = np.reshape(self._surveyed_from, (-1, 2)).T
        squares = shapely.box(x - distance, y - distance, x + distance, y + distance)
        return set(self._tree.query(squares, "intersects")[1].tolist())
