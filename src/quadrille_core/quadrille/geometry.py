"""Planar poses and velocities. Units are metres, seconds and radians."""

from __future__ import annotations

import math
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Point = tuple[float, float]
Share = TypeVar("Share", float, Array)


def wrap(angle: float) -> float:
    """The same direction, in [-pi, pi)."""
    return (angle + math.pi) % math.tau - math.pi


def ease(share: Share) -> Share:
    """Smoothstep: from 0 to 1 with a bell-shaped speed, and level outside that range."""
    share = share.clip(0.0, 1.0) if isinstance(share, np.ndarray) else min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)


class Pose2(NamedTuple):
    """Where a child frame stands in its parent, named as in `map_from_trunk`."""

    x: float
    y: float
    yaw: float = 0.0

    @property
    def position(self) -> Point:
        return (self.x, self.y)

    def compose(self, other: Pose2) -> Pose2:
        """`a_from_b.compose(b_from_c)` is `a_from_c`."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return Pose2(
            self.x + cos * other.x - sin * other.y,
            self.y + sin * other.x + cos * other.y,
            wrap(self.yaw + other.yaw),
        )

    def inverse(self) -> Pose2:
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return Pose2(-cos * self.x - sin * self.y, sin * self.x - cos * self.y, -self.yaw)

    def apply(self, points: Array) -> Array:
        """Points (n, 2) of the child frame, in the parent frame."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        moved: Array = points @ np.array([[cos, sin], [-sin, cos]]) + (self.x, self.y)
        return moved


class Twist2(NamedTuple):
    """A trunk's velocity, in its own frame: x is forward and y is left."""

    vx: float = 0.0
    vy: float = 0.0
    yaw_rate: float = 0.0

    @property
    def speed(self) -> float:
        return math.hypot(self.vx, self.vy)


STILL = Twist2()


class Footprint(NamedTuple):
    """The rectangle that a walking robot covers, centred on its trunk."""

    length: float
    width: float

    @property
    def radius(self) -> float:
        """The radius of the disc that it sweeps when turning on the spot."""
        return math.hypot(self.length, self.width) / 2
