"""A flight of stairs as the legs use it: where feet land, and the path of the trunk.

Distances run up the flight from its lowest riser. Planar vectors are complex numbers.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable

from quadrille.messages.stairs import Flight
from quadrille.motion.dynamic.settings import StairsSettings


class Treads:
    """The part of each tread that a foot may land on, and the line through their middles."""

    def __init__(self, flight: Flight, settings: StairsSettings, foot_radius: float) -> None:
        self.flight, self.uphill = flight, cmath.rect(1.0, flight.foot.yaw)
        nose, toe = settings.nose_margin, settings.riser_margin + foot_radius
        self._middle = (nose + flight.tread - toe) / 2
        self._play = max(self._middle - nose, 0.0)

    def along(self, point: complex) -> float:
        return self.flight.local(point.real, point.imag)[0]

    def covers(self, point: complex) -> bool:
        """Whether a point is on the flight, or within a tread of either end."""
        return -self.flight.tread < self.along(point) < self.flight.run + self.flight.tread

    def number(self, point: complex, preference: float = 0.0) -> int:
        """Of the nearest tread: 0 for the ground below, and `steps` for the landing.

        A `preference`, in treads, favours the higher of two.
        """
        return round(self._steps_up(point + preference * self.flight.tread * self.uphill))

    def height(self, number: float) -> float:
        return self.flight.base + number * self.flight.rise

    def glide(self, point: complex) -> float:
        """The height of a ramp through the treads' middles."""
        return self.height(self._steps_up(point))

    def nudge(self, point: complex, number: int) -> float:
        """How far up the flight a foothold must move, to be well inside that tread."""
        off = self._middle + (number - 1) * self.flight.tread - self.along(point)
        up = max(off - self._play, 0.0) if number > 0 else 0.0
        return up + (min(off + self._play, 0.0) if number < self.flight.steps else 0.0)

    def lead(self, hips: Iterable[float]) -> float:
        """By how many treads these hips are uphill of the best place for a mid-stance.

        Left and right feet take the same treads half a stride apart. Their legs stretch and fold
        least if one is then a quarter of a tread above its tread's middle, and the other as far
        below.
        """
        turns = (2 * (hip - self._middle) / self.flight.tread - 0.5 for hip in hips)
        return cmath.phase(sum(cmath.rect(1.0, math.tau * turn) for turn in turns)) / math.tau / 2

    def _steps_up(self, point: complex) -> float:
        steps = (self.along(point) - self._middle) / self.flight.tread + 1
        return min(max(steps, 0.0), self.flight.steps)
