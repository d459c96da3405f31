"""Steps on a flight: each foot's tread and path, and a stride that keeps time with the treads."""

from __future__ import annotations

import math

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import Array
from quadrille.messages.motion import Ground, Point3
from quadrille.motion.dynamic.schedule import Step
from quadrille.motion.dynamic.settings import StairsSettings
from quadrille.motion.dynamic.treads import Treads
from quadrille.motion.dynamic.vectors import GRAVITY
from quadrille.motion.gait import GaitClock

CRAMPED, ROOMY = 0.2, 0.65  # shares of a stride, between its lower foothold and the riser
# Shares of a swing on to a higher tread, from cramped to roomy. A swing down is the same, reversed.
UPRIGHT = (0.15, 0.0)  # in which the foot only rises
LIFTING = (0.41, 0.66)  # that it takes to reach its top


class Climbing:
    """Plans the steps of a robot that is on a flight, or about to be.

    It goes by the flight's measurements and not by the height map, whose edges are a cell thick.
    Where a method takes `lift`, that is the height of a ball's centre over the tread that it is on.
    """

    def __init__(self, model: RobotModel, settings: StairsSettings) -> None:
        leg, feet = model.legs[0], model.standing_feet
        self._settings, self._height = settings, model.standing_height
        self._radius, self._reach = leg.foot_radius, settings.stretch * sum(leg.lengths)
        self._half_span = float(feet[0, 0] - feet[2, 0]) / 2
        self._hip_height = float(leg.shoulder[2] - feet[0, 2])
        self._fall_time = math.sqrt(model.standing_height / GRAVITY)
        self._climbs: list[int | None] = [None] * 4  # the treads that each swing goes up by
        self.treads: Treads | None = None

    def find_flight(self, ground: Ground | None, footing: Array) -> None:
        """Renews `treads`. A flight that it passes beside, over or under does not count."""
        self.treads, nearest = None, self._settings.near * self._height
        for flight in () if ground is None else ground.flights:
            x, y, z = footing.mean(axis=0).tolist()
            treads, distance = Treads(flight, self._settings, self._radius), flight.distance(x, y)
            abreast = abs(flight.local(x, y)[1]) < flight.width / 2
            level = abs(z - treads.glide(complex(x, y))) < self._height
            if abreast and level and distance < nearest:
                self.treads, nearest = treads, distance

    def stride_time(self, centre: complex, velocity: complex, clock: GaitClock) -> float | None:
        """The period that takes a tread a stride, and draws the footfalls to their best places."""
        if (treads := self.treads) is None:
            return None
        settings, tread = self._settings, treads.flight.tread
        least, most = (self._fall_time * period for period in settings.periods)
        speed = (velocity / treads.uphill).real
        if abs(speed) * most < tread:
            return self._fall_time * settings.slow_period
        way = math.copysign(1.0, speed)
        mid_stance = treads.along(centre) - way * tread * (clock.phase - clock.gait.duty / 2)
        half = self._half_span * math.cos(treads.flight.slope)
        lag = way * treads.lead((mid_stance + half, mid_stance - half))
        lag = (lag + settings.longest_wait) % 0.5 - settings.longest_wait
        return min(max(tread / abs(speed) / (1 + settings.lock_gain * lag), least), most)

    def step(
        self, leg: int, swing: Step, start: Point3, diagonal: complex, lift: float
    ) -> Step | None:
        """That swing, moved on to a tread and over its nose. None if it is clear of the flight.

        `diagonal` runs toward the foot from the one that lands with it.
        """
        treads, settings, climb = self.treads, self._settings, self._climbs[leg]
        origin, wanted = complex(*start[:2]), complex(swing.x, swing.y)
        if treads is None or not (treads.covers(origin) or treads.covers(wanted)):
            self._climbs[leg] = None
            return None
        left = treads.number(origin)
        if swing.lift >= 0 or climb is None:
            climb = min(max(treads.number(wanted, settings.preference) - left, -1), 1)
        self._climbs[leg] = climb
        # A foot that moves along the diagonal leaves the pair's line of support under the trunk.
        diagonal /= treads.uphill
        aside = diagonal.imag * diagonal.real / max(diagonal.real**2, diagonal.imag**2)
        nudge = treads.nudge(wanted, left + climb) * complex(1.0, settings.sidestep * aside)
        point, end = wanted + nudge * treads.uphill, treads.height(left + climb) + lift
        top = max(end, start[2]) + settings.clearance * self._height
        swing = swing._replace(x=point.real, y=point.imag, z=end, top=top)
        if not climb:
            return swing
        low, high = sorted((treads.along(origin), treads.along(point)))
        room = min(left + climb, left) * treads.flight.tread - low - self._radius
        room /= max(high - low, self._radius)
        upright, lifting = (float(np.interp(room, (CRAMPED, ROOMY), s)) for s in (UPRIGHT, LIFTING))
        if climb > 0:
            return swing._replace(rising=upright, apex=upright + lifting)
        return swing._replace(sinking=upright, apex=1 - upright - lifting)

    def lie(
        self, hips: list[complex], velocity: complex, steps: list[Step], footing: Array, lift: float
    ) -> Array:
        """Points (4, 3) of a ramp under the hips, which sags where a leg would be overstretched."""
        treads, settings = self.treads, self._settings
        assert treads is not None
        legs = zip(hips, steps, footing.tolist(), strict=True)
        shorts = [self._shortfall(treads, velocity, lift, *leg) for leg in legs]
        front, rear = (
            min(max(end), settings.sag * self._height) for end in (shorts[:2], shorts[2:])
        )
        ahead = velocity * settings.lead * self._fall_time
        points = [hip + ahead for hip in hips]
        early = settings.headroom * self._height * treads.uphill
        return np.array(
            [
                (point.real, point.imag, treads.glide(point + early) + lift - sag)
                for point, sag in zip(points, (front, front, rear, rear), strict=True)
            ]
        )

    def _shortfall(
        self,
        treads: Treads,
        velocity: complex,
        lift: float,
        hip: complex,
        step: Step,
        foot: list[float],
    ) -> float:
        """By how much a leg will be too short for the ramp, as it next lifts off or lands."""
        foresight = self._settings.foresight * self._fall_time
        if step.lift >= 0:
            hip += velocity * min(step.lift, foresight)
        elif step.land < foresight:
            hip, foot = hip + velocity * step.land, [step.x, step.y, step.z]
        else:
            return 0.0
        reach = math.sqrt(max(self._reach**2 - abs(hip - complex(*foot[:2])) ** 2, 0.0))
        return max(treads.glide(hip) + lift + self._hip_height - foot[2] - reach, 0.0)
