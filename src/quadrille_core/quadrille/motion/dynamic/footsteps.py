"""Raibert's footholds with a capture-point correction, moved to safe ground where that is seen."""

from __future__ import annotations

import cmath
import math
import statistics
from typing import NamedTuple

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import Array
from quadrille.messages.motion import Ground
from quadrille.motion.dynamic.climbing import Climbing
from quadrille.motion.dynamic.plane import Plane
from quadrille.motion.dynamic.reference import Centroid, Reference
from quadrille.motion.dynamic.schedule import NEVER, Step
from quadrille.motion.dynamic.settings import SteppingSettings
from quadrille.motion.dynamic.vectors import GRAVITY, shortened

SLOW_EDGE = 0.15  # of a swing: the most for which a foot moves only up, or only down
SPAN, KINK = 0.075, 0.03  # m to each side of a point, and m of bend over that which make an edge
STEEP = 0.3  # rise over run
LEAST_SWERVE = 0.03  # heights by which a foot can change its aim, however soon it lands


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

    def __init__(self, model: RobotModel, settings: SteppingSettings, climbing: Climbing) -> None:
        self._climbing = climbing
        feet = model.standing_feet - model.standing_feet.mean(axis=0)
        self._stance = [complex(x, y) for x, y, _ in feet.tolist()]  # about the centre of mass
        self._settings, self._height = settings, model.standing_height
        self._radius = model.legs[0].foot_radius
        self.fall_time = math.sqrt(model.standing_height / GRAVITY)
        self._aims: list[complex | None] = [None] * 4  # of the swings, before any nudge
        self._nudges = [0j] * 4  # by which the ground has moved each swing's foothold
        self.misfit = 0.0  # m by which the feet that are down are above the ground that it knows
        self.roughness = 0.0  # the tallest edge in the way of a step, as a share of a tall one

    def feel(self, footing: Array, ground: Ground | None, share: float) -> None:
        """Compares the known ground with what the feet have found."""
        gaps = [z - self._radius - self._height_at(ground, x, y) for x, y, z in footing.tolist()]
        self.misfit += share * (statistics.median(gaps) - self.misfit)

    def lie(self, steps: list[Step], footing: Array, inputs: FootstepInputs) -> Array:
        """Points (4, 3) that the trunk should ride over: the footholds, or a flight made smooth."""
        body, reference, plane, ground = inputs
        if self._climbing.treads is None:
            if ground is None:
                return footing
            pairs = zip(steps, footing.tolist(), strict=True)
            return np.array([step[3:6] if step.lift < 0 else at for step, at in pairs])
        hips = [body.over + self._hip(leg, reference.heading, plane) for leg in range(4)]
        lift = self._radius + self.misfit
        return self._climbing.lie(hips, reference.velocity, steps, footing, lift)

    def steps(
        self,
        timings: list[SwingTiming | None],
        footing: Array,
        clearance: float,
        inputs: FootstepInputs,
    ) -> list[Step]:
        self.roughness = 0.0
        stance, steps = inputs.reference.stance(inputs.body), []
        lift, depth = self._radius + self.misfit, self._settings.landing_depth * self._height
        for leg, (timing, (x, y, z)) in enumerate(zip(timings, footing.tolist(), strict=True)):
            if timing is None:
                self._aims[leg] = None
                steps.append(Step(x=x, y=y, z=z))
                continue
            point = self._aim(leg, timing, self._foothold(leg, timing, stance, inputs))
            swing = (*timing[:3], point.real, point.imag)
            diagonal = self._stance[leg] * inputs.reference.heading
            if step := self._climbing.step(leg, Step(*swing), (x, y, z), diagonal, lift - depth):
                steps.append(step)
            elif inputs.ground is None:
                end = inputs.plane.height_at(point) - depth
                top = max((z + end) / 2 + clearance, z, end)
                steps.append(Step(*swing, end, top))
            else:
                steps.append(self._over(inputs.ground, leg, timing, (x, y, z), point, clearance))
        return steps

    def _height_at(self, ground: Ground | None, x: float, y: float) -> float:
        treads, point = self._climbing.treads, complex(x, y)
        if treads is not None and treads.covers(point):
            return treads.height(treads.number(point))
        return 0.0 if ground is None else ground.height_at(x, y)

    def _hip(self, leg: int, heading: complex, plane: Plane) -> complex:
        """From the centre to the ground under a hip, which is nearer when the trunk pitches."""
        at = self._stance[leg]
        return heading * complex(at.real / math.hypot(plane.rise(heading), 1), at.imag)

    def _foothold(
        self,
        leg: int,
        timing: SwingTiming,
        stance: tuple[complex, complex, float],
        inputs: FootstepInputs,
    ) -> complex:
        """The point that will be under its hip at mid-stance."""
        (place, velocity, yaw), settings, reference = stance, self._settings, inputs.reference
        middle = timing.land + timing.stance / 2
        surplus, arrival = velocity - reference.velocity, reference.travel(timing.land)
        turn = reference.yaw_rate * middle
        turning = 1j * reference.yaw_rate * reference.velocity * cmath.rect(1.0, turn)
        step = reference.travel(middle) - arrival
        step += self.fall_time * (settings.capture_gain * surplus - self.fall_time * turning)
        point = place + arrival + surplus * min(timing.land, timing.land - timing.lift)
        point += self._hip(leg, cmath.rect(1.0, yaw + turn), inputs.plane)
        return point + shortened(step, settings.reach * self._height)

    def _aim(self, leg: int, timing: SwingTiming, wanted: complex) -> complex:
        """A foothold as near to that as the swing can still reach.

        A leg that is flung at a far one just before it lands rolls the trunk over.
        """
        if timing.lift < 0 and (before := self._aims[leg]) is not None:
            most = self._settings.swerve * GRAVITY * timing.land**2 / 2
            wanted = before + shortened(wanted - before, most + LEAST_SWERVE * self._height)
        self._aims[leg] = wanted
        return wanted

    def _over(
        self,
        ground: Ground,
        leg: int,
        timing: SwingTiming,
        start: tuple[float, float, float],
        wanted: complex,
        clearance: float,
    ) -> Step:
        """A step over known ground. In the air, a foot keeps to its chosen side of an edge."""
        settings, lift = self._settings, self._radius + self.misfit
        sloping = _is_steep_slope(ground, wanted)  # where odometry's drift looks like steps
        if timing.lift >= 0 or sloping:
            self._nudges[leg] = 0j
        point = wanted + settings.commitment * self._nudges[leg]
        search = 0.0 if sloping else settings.search * self._height
        x, y, z = ground.foothold(point.real, point.imag, search)
        self._nudges[leg] = complex(x, y) - wanted
        end, highest = z + lift, ground.highest(start[:2], (x, y)) + lift
        highest = min(max(highest, start[2], end), start[2] + settings.tallest * self._height)
        edge = settings.tall_edge * self._height
        rising, sinking = (min((highest - z) / edge, 1.0) for z in (start[2], min(end, highest)))
        if sloping and highest - max(start[2], end) < edge:
            rising = sinking = 0.0
            clearance /= 2
        self.roughness = max(self.roughness, rising, sinking)
        top = max(highest + clearance * (1 - max(rising, sinking) / 4), end)
        end -= settings.landing_depth * self._height
        return Step(*timing[:3], x, y, end, top, SLOW_EDGE * rising, SLOW_EDGE * sinking)


def _is_steep_slope(ground: Ground, point: complex) -> bool:
    """Whether the ground round a point is steep, and has no edge."""
    middle, gradient = ground.height_at(point.real, point.imag), []
    for way in (SPAN, SPAN * 1j):
        ahead, behind = (ground.height_at(p.real, p.imag) for p in (point + way, point - way))
        if abs(ahead + behind - 2 * middle) > KINK:
            return False
        gradient.append((ahead - behind) / (2 * SPAN))
    return math.hypot(*gradient) > STEEP
