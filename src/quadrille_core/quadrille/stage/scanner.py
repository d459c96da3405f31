"""The simulated range sensor, which shows each robot the outlines of the others in its sight."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from quadrille.data import Settings, load_settings
from quadrille.geometry import Array, Footprint, Pose2
from quadrille.jit import compiled
from quadrille.messages.body import Scan
from quadrille.navigation.clearance import Clearance, clearance_of, in_sight
from quadrille.world.scenario import Site

# Round a footprint, as shares of its length and width.
OUTLINE = np.array(
    [(x, y) for x in (-0.5, -0.17, 0.17, 0.5) for y in (-0.5, 0.5)] + [(-0.5, 0), (0.5, 0)]
)


class ScannerSettings(Settings):
    range: float
    noise: float


class Scanner:
    def __init__(self, world: Site, footprints: Mapping[str, Footprint], seed: int) -> None:
        self._settings = load_settings("scanner", ScannerSettings)
        self._field = clearance_of(world)
        self._footprints = footprints
        self._rng = np.random.default_rng(seed)

    def scan(self, poses: Mapping[str, Pose2]) -> dict[str, Scan]:
        reach = self._settings.range
        rows = np.array(list(poses.values()), float).reshape(-1, 3)
        sizes = np.array([self._footprints[name] for name in poses], float).reshape(-1, 2)
        pairs = cKDTree(rows[:, :2]).query_pairs(reach + 1.0, output_type="ndarray")
        pairs = np.concatenate([pairs, pairs[:, ::-1]])
        pairs = pairs[np.lexsort(pairs.T[::-1])]
        points, counts = _returns(self._field, rows, sizes, pairs, reach)
        points += self._rng.normal(0.0, self._settings.noise, points.shape)
        ends = np.cumsum(counts).tolist()
        return {
            name: Scan(points[end - count : end], reach)
            for name, end, count in zip(poses, ends, counts.tolist(), strict=True)
        }


@compiled
def _returns(
    field: Clearance, poses: Array, sizes: Array, pairs: NDArray[np.int64], reach: float
) -> tuple[Array, NDArray[np.int64]]:
    """The points that each robot sees, in its own frame, and how many are each robot's."""
    points = np.empty((len(pairs) * len(OUTLINE), 2))
    counts = np.zeros(len(poses), np.int64)
    total = 0
    for pair in range(len(pairs)):
        eye, body, size = poses[pairs[pair, 0]], poses[pairs[pair, 1]], sizes[pairs[pair, 1]]
        cos, sin = math.cos(body[2]), math.sin(body[2])
        eye_cos, eye_sin = math.cos(eye[2]), math.sin(eye[2])
        for k in range(len(OUTLINE)):
            along, across = OUTLINE[k, 0] * size[0], OUTLINE[k, 1] * size[1]
            x, y = body[0] + cos * along - sin * across, body[1] + sin * along + cos * across
            dx, dy = x - eye[0], y - eye[1]
            if math.hypot(dx, dy) <= reach and in_sight(field, eye[0], eye[1], x, y):
                points[total, 0] = eye_cos * dx + eye_sin * dy
                points[total, 1] = eye_cos * dy - eye_sin * dx
                total += 1
                counts[pairs[pair, 0]] += 1
    return points[:total], counts
