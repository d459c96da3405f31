"""The motion that the centre of mass should have: the wanted twist, carried over the ground.

Horizontal vectors are complex numbers, x + iy, so that a turn is a product.
"""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass

import numpy as np
import pinocchio

from quadrille.geometry import Array, Twist2, wrap
from quadrille.limits import limits
from quadrille.motion.dynamic.mpc import Deviation
from quadrille.motion.dynamic.settings import ReferenceSettings
from quadrille.motion.dynamic.vectors import shortened

SLOPE_PRIOR = 1e-3  # m^2 that keep the fit level when the feet are nearly in a line


@dataclass(frozen=True, slots=True, eq=False)
class Centroid:
    """The robot as one rigid body, in `odom`."""

    position: Array  # of the centre of mass
    velocity: Array
    odom_from_trunk: Array
    angular_velocity: Array
    yaw: float

    @property
    def over(self) -> complex:
        return complex(self.position[0], self.position[1])

    @property
    def travel(self) -> complex:
        return complex(self.velocity[0], self.velocity[1])


class Ground:
    """The plane of the centres of the feet's balls."""

    def __init__(self, footing: Array) -> None:
        self._middle, self._height = self._centre(footing)
        self.slope = 0j

    def follow(self, footing: Array, share: float) -> None:
        """Moves that share of the way to the best fit through `footing`."""
        middle, height = self._centre(footing)
        spread = footing - (middle.real, middle.imag, height)
        (xx, xy, xz), (_, yy, yz), _ = (spread.T @ spread).tolist()
        xx, yy = xx + SLOPE_PRIOR, yy + SLOPE_PRIOR
        slope = complex(xz * yy - yz * xy, yz * xx - xz * xy) / (xx * yy - xy * xy)
        before = self.height_at(middle)
        self._middle, self._height = middle, before + share * (height - before)
        self.slope += share * (slope - self.slope)

    def height_at(self, point: complex) -> float:
        return self._height + self.rise(point - self._middle)

    def rise(self, step: complex) -> float:
        return (self.slope.conjugate() * step).real

    @property
    def normal(self) -> Array:
        up = 1 / math.hypot(abs(self.slope), 1)
        return np.array([-self.slope.real * up, -self.slope.imag * up, up])

    @staticmethod
    def _centre(footing: Array) -> tuple[complex, float]:
        x, y, z = (footing.sum(axis=0) / len(footing)).tolist()
        return complex(x, y), z


class Reference:
    """Integrates the wanted twist, on a leash so that a robot held back does not lunge."""

    def __init__(
        self, body: Centroid, centre: Array, height: float, settings: ReferenceSettings
    ) -> None:
        """`centre` is that of mass in the trunk's frame, and should be `height` over the feet."""
        self._settings, self._lever, self.height = settings, complex(*centre[:2]), height
        self._position, self._yaw = body.over, body.yaw
        self._wanted: complex | None = None  # in the trunk's frame
        self._speeding, self._yaw_acceleration = 0j, 0.0
        self.velocity, self.acceleration, self.yaw_rate = 0j, 0j, 0.0

    def advance(self, twist: Twist2, body: Centroid, period: float) -> None:
        settings, most = self._settings, limits().motion
        lead = self._position + period * self.velocity - body.over
        self._position = body.over + shortened(lead, settings.leash)
        turn = wrap(self._yaw + period * self.yaw_rate - body.yaw)
        self._yaw = body.yaw + min(max(turn, -settings.yaw_leash), settings.yaw_leash)

        wanted = complex(twist.vx, twist.vy) + 1j * twist.yaw_rate * self._lever
        if self._wanted is not None:
            share = min(period / settings.acceleration_time, 1.0)
            self._speeding += share * ((wanted - self._wanted) / period - self._speeding)
            spin_up = (twist.yaw_rate - self.yaw_rate) / period
            self._yaw_acceleration += share * (spin_up - self._yaw_acceleration)
        self._wanted, self.yaw_rate = wanted, twist.yaw_rate
        heading = cmath.rect(1.0, self._yaw)
        self.velocity = heading * wanted
        self.acceleration = heading * shortened(self._speeding, most.acceleration)

    def travel(self, ahead: float) -> complex:
        """How far the reference goes in the next `ahead` seconds."""
        speeding = min(ahead, self._settings.anticipation)
        straight = self.velocity * ahead + self.acceleration * speeding * (ahead - speeding / 2)
        return straight * cmath.rect(1.0, self.yaw_rate * ahead / 2)

    def accelerations(self, times: Array) -> Array:
        """(n, 6) at those times from now."""
        speeding = times < self._settings.anticipation
        turning = 1j * self.yaw_rate * self.velocity
        level = (turning + self.acceleration * speeding) * np.exp(1j * self.yaw_rate * times)
        result = np.zeros((len(times), 6))
        result[:, 0], result[:, 1] = level.real, level.imag
        result[:, 5] = (
            shortened(self._yaw_acceleration, limits().motion.yaw_acceleration).real * speeding
        )
        return result

    def deviation(self, body: Centroid, ground: Ground) -> Deviation:
        """The trunk should lie along the ground, with its centre of mass `height` above it."""
        uphill = ground.slope * cmath.rect(1.0, -self._yaw)
        attitude = pinocchio.rpy.rpyToMatrix(
            math.atan(uphill.imag), -math.atan(uphill.real), self._yaw
        )
        place = self._position.real, self._position.imag, ground.height_at(body.over) + self.height
        velocity = self.velocity.real, self.velocity.imag, ground.rise(body.travel)
        tilt = pinocchio.log3(body.odom_from_trunk @ attitude.T)
        spin = body.angular_velocity - self.yaw_rate * ground.normal
        return Deviation(
            np.concatenate((body.position - place, tilt)),
            np.concatenate((body.velocity - velocity, spin)),
        )
