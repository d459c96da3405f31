"""The lie of the ground under the robot, as its feet find it."""

from __future__ import annotations

import math

import numpy as np

from quadrille.geometry import Array
from quadrille.motion.dynamic.vectors import UP

SLOPE_PRIOR = 1e-3  # m^2 that keep the fit level when the feet are nearly in a line


class Plane:
    """The plane of the centres of the feet's balls."""

    def __init__(self, footing: Array) -> None:
        self._middle, self._height = self._centre(footing)
        self.slope = 0j
        self.stepped = False  # whether it slopes by level treads

    def follow(self, footing: Array, share: float) -> None:
        """Moves that share of the way to the best fit through `footing`."""
        middle, height = self._centre(footing)
        spread = footing - (middle.real, middle.imag, height)
        (xx, xy, xz), (_, yy, yz), _ = (spread.T @ spread).tolist()
        xx, yy = xx + SLOPE_PRIOR, yy + SLOPE_PRIOR
        slope = complex(xz * yy - yz * xy, yz * xx - xz * xy) / (xx * yy - xy * xy)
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

    @staticmethod
    def _centre(footing: Array) -> tuple[complex, float]:
        x, y, z = (footing.sum(axis=0) / len(footing)).tolist()
        return complex(x, y), z
