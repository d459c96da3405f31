"""Where the trunk is in `odom`, from the IMU and the legs alone."""

from __future__ import annotations

import math

import numpy as np
import pinocchio
from numpy.typing import NDArray

from quadrille.geometry import Array, Pose2, Twist2
from quadrille.messages.body import Imu, Odometry
from quadrille.motion.dynamic.settings import EstimatorSettings
from quadrille.motion.dynamic.vectors import GRAVITY, UP
from quadrille.motion.dynamic.whole_body import Posture


class Estimator:
    """A complementary filter: the accelerometer predicts, and the feet that are down correct."""

    def __init__(self, start: Pose2, foot_radius: float, settings: EstimatorSettings) -> None:
        self._start, self._foot_radius, self._settings = start, foot_radius, settings
        self._odom_from_imu: Array | None = None
        self._down_for = np.full(4, math.inf)
        self.position = np.array([start.x, start.y, 0.0])
        self.velocity = np.zeros(3)
        self.footing = np.zeros((4, 3))  # where each ball's centre was when it was last down

    def orientation(self, imu: Imu) -> Array:
        """`odom_from_trunk`, a rotation. The first reading has the start's heading."""
        measured = pinocchio.Quaternion(imu.orientation).normalized().matrix()
        if self._odom_from_imu is None:
            turn = self._start.yaw - math.atan2(measured[1, 0], measured[0, 0])
            self._odom_from_imu = pinocchio.exp3(turn * UP)
        return np.asarray(self._odom_from_imu @ measured)

    def begin(self, posture: Posture) -> None:
        """Takes the lowest foot to be on the floor."""
        self.position[2] = self._foot_radius - posture.feet[:, 2].min()
        self.footing = self.position + posture.feet
        self.footing[:, 2] = self._foot_radius

    def update(self, imu: Imu, posture: Posture, contact: NDArray[np.bool_], period: float) -> None:
        settings = self._settings
        self._down_for = np.where(contact, self._down_for + period, 0.0)
        believed = self._down_for > settings.landing_time
        velocity = self.velocity + period * (posture.odom_from_trunk @ imu.acceleration)
        velocity[2] -= period * GRAVITY
        slips = posture.sole_velocities + velocity
        weights = believed / (1 + (slips * slips).sum(axis=1) / settings.slip_speed**2)
        gain = min(period / settings.correction_time, 1.0) / max(weights.sum(), 1.0)
        self.velocity = velocity - gain * (weights @ slips)
        self.position = self.position + period * self.velocity
        np.copyto(self.footing, self.position + posture.feet, where=believed[:, None])
        heights = self.footing[:, 2] - self._foot_radius
        if np.abs(heights).max() < settings.floor_tolerance:
            self.position[2] -= period / settings.floor_time * heights.sum() / 4

    def odometry(self, posture: Posture) -> Odometry:
        roll, pitch, yaw = pinocchio.rpy.matrixToRpy(posture.odom_from_trunk).tolist()
        x, y, z = self.position.tolist()
        east, north, _ = self.velocity.tolist()
        cos, sin = math.cos(yaw), math.sin(yaw)
        yaw_rate = float(posture.angular_velocity[2])
        twist = Twist2(cos * east + sin * north, cos * north - sin * east, yaw_rate)
        return Odometry(Pose2(x, y, yaw), twist, z, roll, pitch)
