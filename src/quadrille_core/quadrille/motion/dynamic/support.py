"""Keeps a standing robot's weight over the feet that bear it, and decides which legs are free."""

from __future__ import annotations

import numpy as np
import shapely

from quadrille.geometry import Array
from quadrille.motion.dynamic.settings import SupportSettings

ROUND = (0, 1, 3, 2)  # the legs in order round the robot


def polygon(footing: Array, without: int | None) -> shapely.Polygon:
    return shapely.Polygon(footing[[leg for leg in ROUND if leg != without], :2])


def margin(feet: shapely.Polygon, point: complex) -> float:
    """How far inside the point is. Negative outside."""
    spot = shapely.Point(point.real, point.imag)
    return float(feet.exterior.distance(spot)) * (1 if feet.contains(spot) else -1)


def inside(feet: shapely.Polygon, point: complex, least: float) -> complex:
    """The nearest point that has that margin."""
    core = feet.buffer(-least, join_style="mitre")
    spot = shapely.Point(point.real, point.imag)
    line = shapely.shortest_line(feet.centroid if core.is_empty else core, spot)
    return complex(*line.coords[0])


def _middle(footing: Array, without: int) -> Array:
    return np.asarray((footing.sum(axis=0) - footing[without]) / 3)


class Support:
    """Shifts a standing robot's weight so that a leg can be freed.

    One leg at a time can be free: three feet are the fewest that a robot stands on.
    """

    def __init__(self, height: float, settings: SupportSettings) -> None:
        self._settings, self._height = settings, height
        self.lifted: int | None = None
        self.returning = False  # whether that leg is on its way back to the ground
        self.shift, self._shifting = 0j, 0j  # of the trunk in `odom`, and its speed
        self._return_age = 0.0
        self._place = np.zeros(3)  # where the lifted foot stood, from the middle of the others

    @property
    def free(self) -> int | None:
        return None if self.returning else self.lifted

    def keep_place(self, footing: Array) -> None:
        """Odometry drifts, so the lifted foot's place is remembered by the feet that are down."""
        if self.lifted is not None:
            footing[self.lifted] = _middle(footing, self.lifted) + self._place

    def free_leg(
        self, wanted: int | None, footing: Array, feet: Array, weight: complex, period: float
    ) -> None:
        """Lets the `wanted` leg go once the `weight` is over the others."""
        settings = self._settings
        if self.lifted is not None:
            self.returning |= self.lifted != wanted
            self._return_age = self.returning * (self._return_age + period)
            way = np.linalg.norm(feet[self.lifted] - footing[self.lifted]) / self._height
            if self.returning and (way < settings.down or self._return_age > settings.return_time):
                self.lifted, self.returning = None, False
        elif wanted is not None:
            least = settings.release * settings.margin * self._height
            if margin(polygon(footing, wanted), weight) > least:
                self.lifted, self._place = wanted, footing[wanted] - _middle(footing, wanted)

    def weigh(
        self,
        wanted: int | None,
        footing: Array,
        weight: complex | None,
        excess: complex,
        period: float,
    ) -> None:
        """Renews `shift`. `weight` is where the centre of gravity would be with no shift.

        That is None if it needs no watching, and then the shift only undoes an `excess` of lean.
        """
        settings, goal = self._settings, -excess
        least = settings.margin * self._height
        if weight is not None:
            without = wanted if self.lifted is None else self.lifted
            goal = inside(polygon(footing, without), weight, least) - weight
        rate = 1 / settings.shift_time
        pull = self._shifting + period * rate * rate * (goal - self.shift)
        self._shifting = pull / (1 + period * rate) ** 2
        self.shift += period * self._shifting
        if weight is not None:
            feet = polygon(footing, self.lifted)
            self.shift = inside(feet, weight + self.shift, settings.release * least / 2) - weight
        elif not goal and abs(self.shift) < settings.least_shift:
            self.shift = self._shifting = 0j
