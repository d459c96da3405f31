"""A simulated IMU and joint encoders: the truth, as noisy readings."""

from __future__ import annotations

import math

import numpy as np
import pinocchio

from quadrille.messages.body import Imu, Joints, Sense
from quadrille.motion.dynamic.vectors import GRAVITY, UP
from quadrille.stage.gazebo.settings import gazebo_settings
from quadrille.stage.gazebo.wire import Report


class Sensors:
    def __init__(self, rng: np.random.Generator, report: Report) -> None:
        noise, self._rng = gazebo_settings().noise, rng
        imu = np.repeat([noise.tilt, noise.gyroscope, noise.accelerometer], 3)
        joints = np.repeat([noise.joint_position, noise.joint_velocity, noise.joint_effort], 12)
        self._deviations = np.concatenate((imu, joints))
        self._biases = np.zeros_like(self._deviations)
        biases = np.repeat([noise.gyroscope_bias, noise.accelerometer_bias], 3)
        self._biases[3:9] = rng.normal(0.0, biases)
        self._yaw_drift = noise.yaw_drift
        self._velocity = report.state.velocity

    def read(self, report: Report, period: float) -> Sense:
        """The accelerometer gives the mean over the `period` since the last reading."""
        state = report.state
        self._biases[2] += self._yaw_drift * math.sqrt(period) * self._rng.standard_normal()
        noise = self._biases + self._deviations * self._rng.standard_normal(len(self._biases))
        rotation = pinocchio.Quaternion(state.orientation).matrix()
        acceleration = (state.velocity - self._velocity) / period + GRAVITY * UP
        self._velocity = state.velocity
        imu = Imu(
            np.array(pinocchio.Quaternion(pinocchio.exp3(noise[:3]) @ rotation).coeffs()),
            state.angular_velocity @ rotation + noise[3:6],
            acceleration @ rotation + noise[6:9],
        )
        exact = (state.joint_position, state.joint_velocity, report.effort)
        return Sense(imu, Joints(*(exact + noise[9:].reshape(3, 12))))
