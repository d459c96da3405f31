"""Joins smooth, drifting odometry with slow, noisy fixes. Planar vectors are complex numbers."""

from __future__ import annotations

import cmath
import math

import numpy as np

from quadrille.geometry import Pose2, wrap
from quadrille.motion.settings import Drift, locomotion_settings

SETTLED = 1e-5  # m and rad: a smaller correction is not worth a new pose


class Localiser:
    """A Kalman filter on the trunk's position, the yaw of `odom`, and the odometry's lasting error.

    That error is a complex factor on each step, so it covers both short strides and a sideways
    creep. A fix's correction is let in gradually, which keeps `map_from_trunk` smooth.
    """

    def __init__(self, start: Pose2, drift: Drift, trusted: bool = True) -> None:
        """`odom` begins as `map`. Unless the start is `trusted`, the first fix replaces it."""
        self.map_from_trunk = start
        self.drift = drift
        self._settings = locomotion_settings().localiser
        self._fix_covariance = np.diag(self._settings.fix.variances)
        self._covariance = np.diag([*self._settings.start.variances, *[drift.scale**2] * 2])
        self.trusted = trusted
        self._odom_from_trunk = start
        self._place, self._turn, self._scale = complex(start.x, start.y), 0.0, 1 + 0j
        self._owed_place, self._owed_turn = 0j, 0.0
        self._moved, self._distance, self._elapsed = 0j, 0.0, 0.0  # since the last fix

    @property
    def map_from_odom(self) -> Pose2:
        (x, y, yaw), (odom_x, odom_y, odom_yaw) = self.map_from_trunk, self._odom_from_trunk
        origin = complex(x, y) - complex(odom_x, odom_y) * cmath.rect(1.0, yaw - odom_yaw)
        return Pose2(origin.real, origin.imag, wrap(yaw - odom_yaw))

    def advance(self, odom_from_trunk: Pose2, period: float) -> None:
        """Follows the odometry over the last `period` seconds."""
        self._elapsed += period
        before = self._odom_from_trunk
        owing = abs(self._owed_place) + abs(self._owed_turn) > SETTLED
        if odom_from_trunk == before and not owing:
            return
        x, y, yaw = self._odom_from_trunk = odom_from_trunk
        step = complex(x - before.x, y - before.y) * cmath.rect(1.0, self._turn + self._owed_turn)
        self._moved += step
        self._distance += abs(step) + abs(wrap(yaw - before.yaw))
        share = 1 - math.exp(-period / self._settings.blend)
        self._place = place = self._place + step * self._scale + share * self._owed_place
        self._turn += share * self._owed_turn
        self._owed_place *= 1 - share
        self._owed_turn *= 1 - share
        self.map_from_trunk = Pose2(place.real, place.imag, wrap(yaw + self._turn))

    def correct(self, fix: Pose2) -> None:
        """Takes a fix of the same instant as the latest odometry."""
        self._predict()
        miss = complex(fix.x, fix.y) - self._place - self._owed_place
        turn = wrap(fix.yaw - self._odom_from_trunk.yaw - self._turn - self._owed_turn)
        innovation = np.array([miss.real, miss.imag, turn])
        weight = np.linalg.inv(self._covariance[:3, :3] + self._fix_covariance)
        if not self.trusted or innovation @ weight @ innovation > self._settings.gate**2:
            self._restart(fix)
            return
        gain = self._covariance[:, :3] @ weight
        x, y, yaw, stretch, creep = (gain @ innovation).tolist()
        self._covariance -= gain @ self._covariance[:3]
        self._owed_place += complex(x, y)
        self._owed_turn += yaw
        self._scale += complex(stretch, creep)

    def _predict(self) -> None:
        drift, distance, elapsed = self.drift, self._distance, self._elapsed
        if self._moved:
            x, y = self._moved.real, self._moved.imag
            motion = np.eye(5)
            motion[:2, 2:] = ((-y, x, -y), (x, y, x))
            spread = motion @ self._covariance @ motion.T
            self._covariance = (spread + spread.T) / 2
        position = drift.metre.position**2 * distance + drift.second.position**2 * elapsed
        yaw = drift.metre.yaw**2 * distance + drift.second.yaw**2 * elapsed
        scale = drift.scale_change**2 * distance
        self._covariance.flat[::6] += (position, position, yaw, scale, scale)
        self._moved, self._distance, self._elapsed = 0j, 0.0, 0.0

    def _restart(self, fix: Pose2) -> None:
        self.map_from_trunk, self.trusted = fix, True
        self._place, self._turn = complex(fix.x, fix.y), wrap(fix.yaw - self._odom_from_trunk.yaw)
        self._owed_place, self._owed_turn = 0j, 0.0
        self._covariance = np.diag([*self._settings.fix.variances, *[self.drift.scale**2] * 2])
