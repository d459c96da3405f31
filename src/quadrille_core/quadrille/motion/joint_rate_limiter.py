"""Holds posed joints to their motors' speeds, while still posing only the frames that are read."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from quadrille.geometry import Array


class JointRateLimiter:
    """Keeps each frame's angles within reach of those of the last frame that was read."""

    def __init__(self, speeds: Array, angles: Array | None) -> None:
        self._speeds, self._angles = speeds, angles
        self._time = self._read = 0.0  # of the newest frame, and of the newest that was read
        self.lagging = False  # whether that one fell short of its pose

    def limit(self, pose: Callable[[], Array], period: float) -> Callable[[], Array]:
        """What gives the angles of the next frame, which comes `period` after the last."""
        self._time += period
        return _Frame(self, pose, self._time)

    def follow(self, wanted: Array, time: float) -> Array:
        """The angles nearest to those `wanted` that the joints can have at that time."""
        angles = wanted
        if self._angles is not None:
            reach = self._speeds * abs(time - self._read)
            angles = wanted.clip(self._angles - reach, self._angles + reach)
        if time > self._read:
            self._angles, self._read = angles, time
            self.lagging = not np.array_equal(angles, wanted)
        return angles


class _Frame:
    """One frame's angles, worked out when they are first read."""

    __slots__ = ("_angles", "_limiter", "_pose", "_time")

    def __init__(self, limiter: JointRateLimiter, pose: Callable[[], Array], time: float) -> None:
        self._limiter, self._pose, self._time = limiter, pose, time
        self._angles: Array | None = None

    def __call__(self) -> Array:
        if self._angles is None:
            self._angles = self._limiter.follow(self._pose(), self._time)
        return self._angles.copy()
