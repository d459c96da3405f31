"""The straight lines at which a site's mapped ground steps down."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from quadrille.geometry import Array, Pose2
from quadrille.world.scenario import Obstacle, Shape, Site
from quadrille.world.terrain import Terrain

SPACING = 0.02  # m between the samples of a side
MOST_SAMPLES = 5000  # of one side
HAIR = 0.004  # m from a side, at which the ground on either hand is read
LEAST_DROP = 0.02  # m
PROBES = 13  # in the width of a gap
CORNERS = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1), (1, 1)]) / 2


@dataclass(frozen=True, eq=False)
class Side:
    """One side of an obstacle, sampled along its length. The ground is higher to its +x."""

    obstacle: Obstacle
    at: Pose2  # its middle
    marks: Array  # (n + 1,) m along its y, between which the samples lie
    top: Array  # (n,) the height on its higher hand
    below: Array  # (n,) and on the other
    across: Array  # (n,) the greatest height within a stride's gap on that other hand

    def runs(self, values: NDArray[Any]) -> Iterator[slice]:
        """The stretches of samples over which those values are the same, and not 0."""
        ends = [0, *(np.flatnonzero(np.diff(values)) + 1).tolist(), len(values)]
        return (slice(a, b) for a, b in itertools.pairwise(ends) if values[a])

    def ends(self, run: slice) -> Array:
        """(2, 2), in the map frame."""
        return self.at.apply(np.array([(0.0, self.marks[run.start]), (0.0, self.marks[run.stop])]))


def outline(obstacle: Obstacle) -> Array:
    """Its corners (5, 2), the first of them twice."""
    return obstacle.at.apply(CORNERS * obstacle.size[:2])


def sides_of(site: Site, gap: float) -> Iterator[Side]:
    """Those of every obstacle that is no wall, where the ground steps down."""
    ground = [obstacle for obstacle in site.obstacles if not obstacle.is_wall]
    outlines = [shapely.Polygon(outline(obstacle)) for obstacle in ground]
    tree = shapely.STRtree(outlines)
    for obstacle, polygon in zip(ground, outlines, strict=True):
        near = tuple(ground[index] for index in tree.query(polygon, "dwithin", 2 * gap))
        terrain = Terrain(Site(obstacles=near))
        for part, quarter in itertools.product(obstacle.parts, range(4)):
            side = _side(obstacle, part, quarter, terrain, gap)
            if (side.top - side.below > LEAST_DROP).any():
                yield side


def _side(whole: Obstacle, part: Obstacle, quarter: int, terrain: Terrain, gap: float) -> Side:
    depth, length = part.size[:2] if quarter % 2 == 0 else part.size[1::-1]
    inward = part.at.compose(Pose2(0.0, 0.0, quarter * math.pi / 2))
    at = inward.compose(Pose2(-depth / 2, 0.0, math.pi * (part.shape is Shape.HOLE)))
    marks = np.linspace(-length / 2, length / 2, min(math.ceil(length / SPACING), MOST_SAMPLES) + 1)
    offsets = np.r_[HAIR, -np.linspace(HAIR, gap + HAIR, PROBES)]
    points = np.stack(np.meshgrid(offsets, (marks[:-1] + marks[1:]) / 2, indexing="ij"), axis=-1)
    heights = terrain.height(at.apply(points))
    top, below = heights[0], heights[1:3].max(axis=0)  # a crack between two steps is no drop
    return Side(whole, at, marks, top, below, heights[1:].max(axis=0))
