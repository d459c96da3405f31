"""Raibert's footholds with a capture-point correction, moved to safe ground where that is seen."""

from __future__ import annotations

import cmath
import math
import statistics
from typing import NamedTuple

from quadrille.body.model import RobotModel
from quadrille.geometry import Array
from quadrille.messages.motion import Ground
from quadrille.motion.dynamic.plane import Plane
from quadrille.motion.dynamic.reference import Centroid, Reference
from quadrille.motion.dynamic.schedule import NEVER, Step
from quadrille.motion.dynamic.settings import SteppingSettings
from quadrille.motion.dynamic.vectors import GRAVITY, shortened

SLOW_EDGE = 0.15  # of a swing: the most for which a foot moves only up, or only down


class SwingTiming(NamedTuple):
    """The times of a foot's present or next swing, in seconds from now."""

    lift: float
    land: float
    cycle: float = NEVER
    stance: float = 0.0  # for which it then stays down


class FootstepInputs(NamedTuple):
    """What footholds are chosen from."""

    body: Centroid
    reference: Reference
    plane: Plane
    ground: Ground | None


class FootstepPlanner:
    """Chooses each swing's foothold and height, from the body's motion and the ground."""

    def __init__(self, model: RobotModel, settings: SteppingSettings) -> None:
        feet = model.standing_feet - model.standing_feet.mean(axis=0)
        self._stance = [complex(x, y) for x, y, _ in feet.tolist()]  # about the centre of mass
        self._settings, self._height = settings, model.standing_height
        self._radius = model.legs[0].foot_radius
        self.fall_time = math.sqrt(model.standing_height / GRAVITY)
        self._nudges = [0j] * 4  # by which the ground has moved each swing's foothold
        self.misfit = 0.0  # m by which the feet that are down are above the ground that it knows
        self.roughness = 0.0  # the tallest edge in the way of a step, as a share of a tall one

    def feel(self, footing: Array, ground: Ground | None, share: float) -> None:
        """Compares the known ground with what the feet have found."""
        gaps = [
            z - self._radius - (0.0 if ground is None else ground.height_at(x, y))
            for x, y, z in footing.tolist()
        ]
        self.misfit += share * (statistics.median(gaps) - self.misfit)

    def steps(
        self,
        timings: list[SwingTiming | None],
        footing: Array,
        clearance: float,
        outlook: FootstepInputs,
    ) -> list[Step]:
        self.roughness = 0.0
        stance, steps = outlook.reference.stance(outlook.body), []
        for leg, (timing, (x, y, z)) in enumerate(zip(timings, footing.tolist(), strict=True)):
            if timing is None:
                steps.append(Step(x=x, y=y, z=z))
                continue
            point = self._foothold(leg, timing, stance, outlook.reference)
            if outlook.ground is None:
                end = outlook.plane.height_at(point) - self._settings.landing_depth * self._height
                top = max((z + end) / 2 + clearance, z, end)
                steps.append(Step(*timing[:3], point.real, point.imag, end, top))
            else:
                steps.append(self._over(outlook.ground, leg, timing, (x, y, z), point, clearance))
        return steps

    def _foothold(
        self,
        leg: int,
        timing: SwingTiming,
        stance: tuple[complex, complex, float],
        reference: Reference,
    ) -> complex:
        """Under its hip at mid-stance."""
        (place, velocity, yaw), settings = stance, self._settings
        middle = timing.land + timing.stance / 2
        surplus, arrival = velocity - reference.velocity, reference.travel(timing.land)
        turn = reference.yaw_rate * middle
        turning = 1j * reference.yaw_rate * reference.velocity * cmath.rect(1.0, turn)
        step = reference.travel(middle) - arrival
        step += self.fall_time * (settings.capture_gain * surplus - self.fall_time * turning)
        point = place + arrival + surplus * min(timing.land, timing.land - timing.lift)
        point += self._stance[leg] * cmath.rect(1.0, yaw + turn)
        return point + shortened(step, settings.reach * self._height)

    def _over(
        self,
        ground: Ground,
        leg: int,
        timing: SwingTiming,
        start: tuple[float, float, float],
        wanted: complex,
        clearance: float,
    ) -> Step:
        """A foot in the air keeps to the side of a gap or an edge that it has chosen."""
        settings, lift = self._settings, self._radius + self.misfit
        if timing.lift >= 0:
            self._nudges[leg] = 0j
        point = wanted + settings.commitment * self._nudges[leg]
        x, y, z = ground.foothold(point.real, point.imag, settings.search * self._height)
        self._nudges[leg] = complex(x, y) - wanted
        end, highest = z + lift, ground.highest(start[:2], (x, y)) + lift
        highest = min(max(highest, start[2], end), start[2] + settings.tallest * self._height)
        rising, sinking = (
            min((highest - level) / (settings.tall_edge * self._height), 1.0)
            for level in (start[2], min(end, highest))
        )
        self.roughness = max(self.roughness, rising, sinking)
        top = max(highest + clearance * (1 - max(rising, sinking) / 4), end)
        end -= settings.landing_depth * self._height
        return Step(*timing[:3], x, y, end, top, SLOW_EDGE * rising, SLOW_EDGE * sinking)
