"""Boxes in space, which every object's shape is made of."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from quadrille.geometry import Array
from quadrille.spatial import CORNERS, to_child, to_parent

Point3 = tuple[float, float, float]


def point3(values: Sequence[float] | Array) -> Point3:
    return float(values[0]), float(values[1]), float(values[2])


class Cuboid(NamedTuple):
    """A box with any pose in space."""

    pose: Array  # (4, 4), of its centre
    size: Point3

    @property
    def corners(self) -> Array:
        return to_parent(self.pose, CORNERS * self.size)

    @property
    def half_height(self) -> float:
        return float(np.abs(self.pose[2, :3]) @ self.size) / 2

    @property
    def top(self) -> float:
        return float(self.pose[2, 3]) + self.half_height

    @property
    def bottom(self) -> float:
        return float(self.pose[2, 3]) - self.half_height

    @property
    def outline(self) -> shapely.Geometry:
        """As seen from above."""
        return shapely.convex_hull(shapely.multipoints(self.corners[:, :2]))

    def seen_from(self, other_from_parent: Array) -> Cuboid:
        return Cuboid(other_from_parent @ self.pose, self.size)

    def distance(self, points: Array) -> Array:
        """From points (..., 3) to its surface; negative inside."""
        beyond = np.abs(to_child(self.pose, points)) - np.divide(self.size, 2)
        outside = np.linalg.norm(np.maximum(beyond, 0.0), axis=-1)
        return np.asarray(outside + np.minimum(beyond.max(axis=-1), 0.0))

    def nearest(self, point: Array) -> Array:
        """Its point that is nearest to that one."""
        half = np.divide(self.size, 2)
        return to_parent(self.pose, np.clip(to_child(self.pose, point), -half, half))

    def gap(self, other: Cuboid) -> float:
        """How far apart the two are along their best separating axis; negative if they overlap."""
        return self.separation(other)[0]

    def separation(self, other: Cuboid) -> tuple[float, Array]:
        """The gap, and the direction in which this box would move to widen it."""
        mine, theirs = self.pose[:3, :3].T, other.pose[:3, :3].T
        axes = np.concatenate([mine, theirs, np.cross(mine[:, None], theirs).reshape(9, 3)])
        lengths = np.linalg.norm(axes, axis=1)
        axes = axes[lengths > 1e-6] / lengths[lengths > 1e-6, None]
        spans = (np.abs(axes @ mine.T) @ self.size + np.abs(axes @ theirs.T) @ other.size) / 2
        along = axes @ (self.pose[:3, 3] - other.pose[:3, 3])
        best = int(np.argmax(np.abs(along) - spans))
        return float(abs(along[best]) - spans[best]), axes[best] * math.copysign(1, along[best])
