"""A flight of stairs, as every part of a robot knows one."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from quadrille.geometry import Point, Pose2
from quadrille.messages.base import Message


@dataclass(frozen=True, slots=True)
class Flight:
    """A straight run of equal steps. Riser `k`, from 0, is `k * tread` along it from its foot."""

    foot: Pose2  # the middle of the lowest riser, facing up the flight
    rise: float  # m, of each step
    tread: float  # m from one riser to the next
    width: float  # m
    steps: int  # its risers
    base: float = 0.0  # m: the height of the ground at its foot
    name: str = ""  # empty for one that is not on the map

    @property
    def run(self) -> float:
        """From the lowest riser to the highest, in m."""
        return (self.steps - 1) * self.tread

    @property
    def slope(self) -> float:
        """Of the line of its nosings, in rad."""
        return math.atan2(self.rise, self.tread)

    @property
    def words(self) -> str:
        """What a message calls it."""
        where = f"near ({self.foot.x:.1f}, {self.foot.y:.1f})"
        return f'the stairs "{self.name}"' if self.name else f"the stairs {where}"

    def local(self, x: float, y: float) -> tuple[float, float]:
        """How far a point is up the flight from its foot, and to the left of its middle."""
        cos, sin = math.cos(self.foot.yaw), math.sin(self.foot.yaw)
        x, y = x - self.foot.x, y - self.foot.y
        return cos * x + sin * y, cos * y - sin * x

    def distance(self, x: float, y: float) -> float:
        """From a point to the ground between its first riser and its last; negative within."""
        along, across = self.local(x, y)
        return max(-along, along - self.run, abs(across) - self.width / 2)

    def height(self, along: float) -> float:
        """Of the tread, or of the ground at either end, so far up the flight."""
        return self.base + self.rise * min(max(math.floor(along / self.tread) + 1, 0), self.steps)

    def moved(self, other_from_own: Pose2, lift: float = 0.0) -> Flight:
        """The same flight in another frame, in which heights are greater by `lift`."""
        return replace(self, foot=other_from_own.compose(self.foot), base=self.base + lift)


@dataclass(frozen=True, slots=True)
class SeenTerrain(Message):
    """What depth has shown of the ways between levels, in place of the last. It stays on board."""

    flights: tuple[Flight, ...] = ()  # that are not on the map
    doubts: tuple[Point, ...] = ()  # where something unmapped stands against a mapped edge
    raised: bool = False  # the robot stands on ground that is higher than the map says
