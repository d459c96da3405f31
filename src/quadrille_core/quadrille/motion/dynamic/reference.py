"""The motion that the centre of mass should have: the wanted twist, carried over the ground.

Horizontal vectors are complex numbers, x + iy, so that a turn is a product.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pinocchio

from quadrille.geometry import Array, Twist2, wrap
from quadrille.jit import compiled
from quadrille.limits import limits
from quadrille.messages.body import NO_OFFSET, Offset
from quadrille.motion.dynamic.plane import Plane
from quadrille.motion.dynamic.settings import ReferenceSettings
from quadrille.motion.dynamic.vectors import shortened
from quadrille.motion.trunk import trunk_axes

INSTANT = 1e-3  # s, for differences
UNDISPLACED = np.zeros(6)
NO_HOP = np.empty((0, 2))


class Centroid(NamedTuple):
    """The robot as one rigid body, in `odom`."""

    over: complex  # where its centre of mass is
    z: float
    travel: complex  # and how fast that moves
    climb: float
    odom_from_trunk: Array
    angular_velocity: Array
    yaw: float


class Reference:
    """A stance frame that follows the wanted twist, and the trunk's motion about that frame.

    The frame is on a leash, so that a robot held back does not lunge.
    """

    def __init__(
        self,
        body: Centroid,
        offset: Offset,
        centre: Array,
        height: float,
        settings: ReferenceSettings,
    ) -> None:
        """`centre` is that of mass in the trunk's frame, and should be `height` over the feet."""
        self._settings, self._centre, self.height = settings, centre.tolist(), height
        self._aim = self.displacement(offset)
        self._lean = np.vstack((self._aim, np.zeros((2, 6))))  # and its two derivatives
        self._leaning = bool(self._lean.any())
        self.yaw = body.yaw - offset.yaw
        self.position = body.over - self.heading * complex(*self._aim[:2])
        self._wanted: complex | None = None  # in the stance frame
        self._speeding, self._yaw_acceleration = 0j, 0.0
        self._trim = 0.0  # m/s more that it aims for, since each landing brakes it
        self.velocity, self.acceleration, self.yaw_rate = 0j, 0j, 0.0
        self.sway, self.sway_rate = 0j, 0.0  # a phasor of the sideways sway [m], and its rad/s
        self.rise: Callable[[float], float] | None = None  # m that a hop adds, by the time ahead

    @property
    def heading(self) -> complex:
        return cmath.rect(1.0, self.yaw)

    def displacement(self, offset: Offset) -> Array:
        """What an offset of the trunk does to the centre of mass and the attitude."""
        if offset == NO_OFFSET:
            return UNDISPLACED
        x, y, z = self._centre
        level, up = complex(offset.x - x, offset.y - y), offset.z - z
        for share, (axis, rise) in zip(self._centre, trunk_axes(*offset[3:]), strict=True):
            level, up = level + share * axis, up + share * rise
        return np.array([level.real, level.imag, up, *offset[3:]])

    def advance(self, twist: Twist2, period: float) -> None:
        """Moves on by the last `period`, and takes the twist for the next."""
        settings, most = self._settings, limits().motion
        self.position += self.travel(period) - period * self._trim * self.heading
        self.yaw = wrap(self.yaw + period * self.yaw_rate)
        wanted = complex(twist.vx, twist.vy) + 1j * twist.yaw_rate * complex(*self._centre[:2])
        if self._wanted is not None:
            share = min(period / settings.acceleration_time, 1.0)
            self._speeding += share * ((wanted - self._wanted) / period - self._speeding)
            spin_up = (twist.yaw_rate - self.yaw_rate) / period
            self._yaw_acceleration += share * (spin_up - self._yaw_acceleration)
        self._wanted, self.yaw_rate = wanted, float(twist.yaw_rate)  # an int would be compiled for
        self.acceleration = self.heading * shortened(self._speeding, most.acceleration)
        self.velocity = self.heading * (wanted + self._trim) - self.acceleration * period / 2

    def lean(self, offset: Offset, period: float) -> None:
        """Takes the offset that the trunk should have after the next `period`."""
        before, self._aim = self._aim, self.displacement(offset)
        if before is self._aim and not self._leaning:
            return
        speed = (self._aim - before) / period
        most = np.repeat(self._settings.lean_acceleration, 3)
        change = (speed - self._lean[1]) / period
        self._lean = np.array([before, speed, change.clip(-most, most)])
        self._leaning = bool(self._lean.any())

    def restrain(self, body: Centroid, period: float) -> None:
        settings, (place, _, yaw) = self._settings, self.stance(body)
        lead, most = (self.position - place) / self.heading, settings.trim * abs(self.velocity)
        trim = self._trim + period * lead.real / settings.trim_time**2
        self._trim = min(max(trim, -most), most)
        self.position = place + shortened(self.position - place, settings.leash * self.height)
        self.yaw = yaw + min(max(wrap(self.yaw - yaw), -settings.yaw_leash), settings.yaw_leash)

    def stance(self, body: Centroid) -> tuple[complex, complex, float]:
        """The body's place, velocity and yaw, were it not leaning or swaying."""
        place, velocity = self._excursion()
        return body.over - place, body.travel - velocity, body.yaw - self._lean.item(5)

    def travel(self, ahead: float) -> complex:
        """How far the stance frame goes in the next `ahead` seconds."""
        anticipation = self._settings.anticipation
        return _travel(self.velocity, self.acceleration, self.yaw_rate, anticipation, ahead)

    def foresee(
        self, times: list[float], body: Centroid, plane: Plane, memory: float
    ) -> tuple[Array, Array]:
        """For each interval: where the centre will be (n, 3), and the wanted acceleration (n, 6).

        What the body has of a velocity that is not wanted lasts for `memory` seconds.
        """
        spin_up = shortened(self._yaw_acceleration, limits().motion.yaw_acceleration).real
        hop = NO_HOP if self.rise is None else np.array([self._hop(time) for time in times])
        places, accelerations = _foresee(
            np.array(times), self.velocity, self.acceleration, self.yaw_rate, spin_up,
            self._settings.anticipation, self.sway, self.sway_rate, 1j * self.heading, hop,
            body.over, body.z, body.travel, plane.slope, memory,
        )  # fmt: skip
        if self.rise is not None:
            places[:, 2] -= self.rise(0.0)
        if self._leaning:
            accelerations[0] += self._in_odom(self._lean[2])
        return places, accelerations

    def deviation(self, body: Centroid, plane: Plane) -> Array:
        """(2, 6). The stance frame lies along the ground, with the centre `height` above it."""
        uphill = plane.slope * self.heading.conjugate()
        attitude = pinocchio.rpy.rpyToMatrix(
            self._settings.banking * math.atan(uphill.imag), -math.atan(uphill.real), self.yaw
        )
        (place, velocity), (rise, climb) = self._excursion(), self._hop(0.0)
        spin = body.angular_velocity - self.yaw_rate * plane.normal
        if self._leaning:
            attitude = attitude @ pinocchio.rpy.rpyToMatrix(self._lean[0, 3:])
            spin -= self._in_odom(self._lean[1])[3:]
            rise, climb = rise + self._lean.item(0, 2), climb + self._lean.item(1, 2)
        off = shortened(body.over - self.position - place, self._settings.leash * self.height)
        fast = body.travel - self.velocity - velocity
        high = body.z - plane.height_at(body.over) - self.height - rise
        tilt = pinocchio.log3(body.odom_from_trunk @ attitude.T).tolist()
        climbing = body.climb - plane.rise(body.travel) - climb
        return np.array(
            [(off.real, off.imag, high, *tilt), (fast.real, fast.imag, climbing, *spin.tolist())]
        )

    def _excursion(self) -> tuple[complex, complex]:
        """Of the centre from the stance frame, and its speed."""
        (x, y), (vx, vy) = self._lean[:2, :2].tolist()
        (sway, swaying), heading = _sway(self.sway, self.sway_rate, 0.0), self.heading
        return heading * complex(x, y + sway), heading * complex(vx, vy + swaying)

    def _hop(self, ahead: float) -> tuple[float, float]:
        if (rise := self.rise) is None:
            return 0.0, 0.0
        return rise(ahead), (rise(ahead + INSTANT) - rise(ahead - INSTANT)) / (2 * INSTANT)

    def _in_odom(self, rates: Array) -> Array:
        """A rate of change of the lean, as a six-vector."""
        x, y, z, roll, pitch, yaw = rates.tolist()
        _, _, _, _, pitched, yawed = self._lean[0].tolist()
        level = self.heading * complex(x, y)
        spin = self.heading * cmath.rect(1.0, yawed) * complex(roll * math.cos(pitched), pitch)
        return np.array(
            [level.real, level.imag, z, spin.real, spin.imag, yaw - roll * math.sin(pitched)]
        )


@compiled
def _travel(
    velocity: complex, acceleration: complex, yaw_rate: float, anticipation: float, ahead: float
) -> complex:
    speeding = min(ahead, anticipation)
    straight = velocity * ahead + acceleration * speeding * (ahead - speeding / 2)
    return straight * _turn(yaw_rate * ahead / 2)


@compiled
def _sway(phasor: complex, rate: float, ahead: float) -> tuple[float, float]:
    """How far to the left, and how fast."""
    phasor *= _turn(rate * ahead)
    return phasor.real, -rate * phasor.imag


@compiled
def _turn(angle: float) -> complex:
    return complex(math.cos(angle), math.sin(angle))


@compiled
def _foresee(
    times: Array, velocity: complex, acceleration: complex, yaw_rate: float, spin_up: float,
    anticipation: float, phasor: complex, sway_rate: float, left: complex, hop: Array,
    over: complex, z: float, travel: complex, slope: complex, memory: float,
) -> tuple[Array, Array]:  # fmt: skip
    """For `Reference.foresee`. `hop` has a rise and its speed for each time, or no rows."""
    origin, swaying = _sway(phasor, sway_rate, 0.0)
    drift = travel - velocity - swaying * left
    knots = np.zeros((len(times), 9))  # a place, and then a six-vector of velocity
    for knot in range(len(times)):
        time, row = times[knot], knots[knot]
        speeding, (sway, swaying) = min(time, anticipation), _sway(phasor, sway_rate, time)
        step = _travel(velocity, acceleration, yaw_rate, anticipation, time)
        step += drift * min(time, memory) + (sway - origin) * left
        moving = (velocity + acceleration * speeding) * _turn(yaw_rate * time) + swaying * left
        rise, climb = (hop[knot, 0], hop[knot, 1]) if len(hop) else (0.0, 0.0)
        row[0], row[1] = over.real + step.real, over.imag + step.imag
        row[2] = z + slope.real * step.real + slope.imag * step.imag + rise
        row[3], row[4], row[5], row[8] = moving.real, moving.imag, climb, spin_up * speeding
    places, accelerations = np.empty((len(times) - 1, 3)), np.empty((len(times) - 1, 6))
    for interval in range(len(places)):
        first, last = knots[interval], knots[interval + 1]
        span = times[interval + 1] - times[interval]
        for axis in range(3):
            places[interval, axis] = (first[axis] + last[axis]) / 2
        for axis in range(6):
            accelerations[interval, axis] = (last[3 + axis] - first[3 + axis]) / span
    return places, accelerations
