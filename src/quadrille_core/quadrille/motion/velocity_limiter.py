"""The last check before motion: whatever is asked, the twist stays within the limits."""

from __future__ import annotations

import cmath
import math

from quadrille.geometry import STILL, Twist2
from quadrille.limits import limits


class VelocityLimiter:
    """Holds a twist within the limits of speed and acceleration.

    Velocities are complex numbers in the trunk's frame; acceleration is the world's.
    """

    def __init__(self, top_speed: float, top_yaw_rate: float = math.inf) -> None:
        motion = limits().motion
        self.twist = STILL  # the last that it let through
        self._top_speed, self._crab_speed = top_speed, motion.crab_speed
        self._acceleration = motion.acceleration
        self._yaw_rate = min(motion.yaw_rate, top_yaw_rate)
        self._yaw_acceleration = motion.yaw_acceleration

    def limit(self, wanted: Twist2, period: float) -> Twist2:
        """The allowed twist nearest to `wanted`, for the next `period` seconds."""
        if wanted == STILL and self.twist == STILL:
            return STILL
        vx, vy, yaw_rate = wanted if math.isfinite(sum(wanted)) else STILL
        last_vx, last_vy, last_yaw_rate = self.twist
        last = complex(last_vx, last_vy)
        yaw_rate = self._turning(yaw_rate, last_yaw_rate, abs(last), period)
        coasting = last * cmath.rect(1.0, -(last_yaw_rate + yaw_rate) * period / 2)
        velocity, reach = self._capped(vx, vy), self._acceleration * period
        if (change := abs(velocity - coasting)) > reach:
            velocity = coasting + (velocity - coasting) * (reach / change)
            if max(abs(velocity.imag), -velocity.real) > self._crab_speed:
                velocity = self._held_to_crab_speed(velocity, last, coasting, reach)
        self.twist = Twist2(velocity.real, velocity.imag, yaw_rate)
        return self.twist

    def _turning(self, wanted: float, last: float, speed: float, period: float) -> float:
        """No faster than the velocity can be turned too, or a fast trunk would skid sideways."""
        most, step = self._yaw_rate, self._yaw_acceleration * period
        speed += self._acceleration * period
        if speed * most > self._acceleration:
            most = self._acceleration / speed
        if abs(wanted) > most:
            wanted = math.copysign(most, wanted)
        return wanted if abs(wanted - last) <= step else last + math.copysign(step, wanted - last)

    def _held_to_crab_speed(
        self, velocity: complex, last: complex, coasting: complex, reach: float
    ) -> complex:
        """For a velocity that the trunk's turning has carried past the crab speed.

        `_turning` keeps `last` within reach, so there is always an allowed answer.
        """
        crab = self._crab_speed
        vy = min(max(velocity.imag, -crab), crab)
        if (spare := reach**2 - (vy - coasting.imag) ** 2) < 0:
            return last
        room = math.sqrt(spare)
        vx = min(max(velocity.real, coasting.real - room), coasting.real + room)
        return complex(vx, vy) if vx >= -crab and math.hypot(vx, vy) <= self._top_speed else last

    def _capped(self, vx: float, vy: float) -> complex:
        """Slowed until within every speed limit, in the same direction."""
        velocity, crab = complex(vx, vy), self._crab_speed
        excess = max(abs(velocity) / self._top_speed, abs(vy) / crab, -vx / crab)
        return velocity / excess if excess > 1 else velocity
