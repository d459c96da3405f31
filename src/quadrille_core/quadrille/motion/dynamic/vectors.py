"""Small vector helpers, cheap enough to call at every control step."""

from __future__ import annotations

import math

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


def roll_pitch_yaw(quaternion: Array) -> tuple[float, float, float]:
    """Of a unit quaternion x, y, z, w."""
    x, y, z, w = quaternion.tolist()
    return (
        math.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y)),
        math.asin(min(max(2 * (w * y - z * x), -1.0), 1.0)),
        math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)),
    )
