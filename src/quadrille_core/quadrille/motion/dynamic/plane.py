"""The lie of the ground under the robot, as its feet find it."""

from __future__ import annotations

import math

import numpy as np

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.motion.dynamic.vectors import UP

SLOPE_PRIOR = 1e-3  # m^2 that keep the fit level when the feet are nearly in a line


class Plane:
    """The plane of the centres of the feet's balls."""

    def __init__(self, footing: Array) -> None:
        self._middle, self._height, _ = _fit(footing)
        self.slope = 0j
        self.stepped = False  # whether it slopes by level treads

    def follow(self, footing: Array, share: float) -> None:
        """Moves that share of the way to the best fit through `footing`."""
        middle, height, slope = _fit(footing)
        before = self.height_at(middle)
        self._middle, self._height = middle, before + share * (height - before)
        self.slope += share * (slope - self.slope)

    def lift(self, rise: float) -> None:
        self._height += rise

    def height_at(self, point: complex) -> float:
        return self._height + self.rise(point - self._middle)

    def rise(self, step: complex) -> float:
        return (self.slope.conjugate() * step).real

    @property
    def normal(self) -> Array:
        up = 1 / math.hypot(abs(self.slope), 1)
        return np.array([-self.slope.real * up, -self.slope.imag * up, up])

    @property
    def surface_normal(self) -> Array:
        """Of what the feet stand on."""
        return UP if self.stepped else self.normal


@compiled
def _fit(footing: Array) -> tuple[complex, float, complex]:
    """The middle of the points, their mean height, and their slope by least squares."""
    east = north = height = 0.0
    for point in range(len(footing)):
        east += footing[point, 0] / len(footing)
        north += footing[point, 1] / len(footing)
        height += footing[point, 2] / len(footing)
    xx, yy, xy, xz, yz = SLOPE_PRIOR, SLOPE_PRIOR, 0.0, 0.0, 0.0
    for point in range(len(footing)):
        x, y, z = footing[point, 0] - east, footing[point, 1] - north, footing[point, 2] - height
        xx, yy, xy, xz, yz = xx + x * x, yy + y * y, xy + x * y, xz + x * z, yz + y * z
    scale = 1 / (xx * yy - xy * xy)
    slope = complex(scale * (xz * yy - yz * xy), scale * (yz * xx - xz * xy))
    return complex(east, north), height, slope
