"""Small vector helpers, cheap enough to call at every control step."""

from __future__ import annotations

import numpy as np

from quadrille.geometry import Array

GRAVITY = 9.81  # m/s^2
UP = np.array([0.0, 0.0, 1.0])

_GENERATORS = np.array([np.cross(np.eye(3), axis).ravel() for axis in np.eye(3)])


def skew(vectors: Array) -> Array:
    """Matrices (..., 3, 3) such that `skew(a) @ b` is a × b."""
    return (vectors @ _GENERATORS).reshape(*vectors.shape, 3)


def shortened(vector: complex, longest: float) -> complex:
    """A horizontal vector x + iy, cut to that length if it is longer."""
    return vector if abs(vector) <= longest else vector * (longest / abs(vector))
