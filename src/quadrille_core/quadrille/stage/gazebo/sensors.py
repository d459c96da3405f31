"""A simulated IMU and joint encoders: the truth, as noisy readings."""

from __future__ import annotations

import math

import numpy as np

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.messages.body import Imu, Joints, Sense
from quadrille.motion.dynamic.triples import add, put, quaternion, triple, turned, unrotate
from quadrille.motion.dynamic.vectors import GRAVITY
from quadrille.stage.gazebo.settings import gazebo_settings
from quadrille.stage.gazebo.wire import Report


class Sensors:
    """One body's IMU and joint encoders, which add noise to Gazebo's reports."""

    def __init__(self, rng: np.random.Generator, report: Report) -> None:
        noise, self._rng = gazebo_settings().noise, rng
        imu = np.repeat([noise.tilt, noise.gyroscope, noise.accelerometer], 3)
        joints = np.repeat([noise.joint_position, noise.joint_velocity, noise.joint_effort], 12)
        self._deviations = np.concatenate((imu, joints))
        self._biases = np.zeros_like(self._deviations)
        biases = np.repeat([noise.gyroscope_bias, noise.accelerometer_bias], 3)
        self._biases[3:9] = rng.normal(0.0, biases)
        self._yaw_drift = noise.yaw_drift
        self._velocity = report.state.velocity.copy()

    def read(self, report: Report, period: float) -> Sense:
        """The accelerometer gives the mean over the `period` since the last reading."""
        state, draws = report.state, self._rng.standard_normal(len(self._biases) + 1)
        self._biases[2] += self._yaw_drift * math.sqrt(period) * draws.item(-1)
        noise = self._biases + self._deviations * draws[:-1]
        imu = _imu(
            state.orientation, state.angular_velocity, state.velocity, self._velocity, period, noise
        )
        self._velocity = state.velocity
        joints = Joints(
            state.joint_position + noise[9:21],
            state.joint_velocity + noise[21:33],
            report.effort + noise[33:],
        )
        return Sense(Imu(imu[:4], imu[4:7], imu[7:]), joints)


@compiled
def _imu(
    orientation: Array, spin: Array, velocity: Array, before: Array, period: float, noise: Array
) -> Array:
    """The quaternion, the gyroscope and the accelerometer, end to end."""
    trunk, readings = quaternion(orientation), np.empty(10)
    tilted = turned(turned(trunk, (1.0, 0.0, 0.0), noise[0]), (0.0, 1.0, 0.0), noise[1])
    vector, readings[3] = turned(tilted, (0.0, 0.0, 1.0), noise[2])
    put(readings, vector)
    put(readings[4:], add(unrotate(trunk, triple(spin)), triple(noise[3:]), 1.0))
    felt = add((0.0, 0.0, GRAVITY), add(triple(velocity), triple(before), -1.0), 1 / period)
    put(readings[7:], add(unrotate(trunk, felt), triple(noise[6:]), 1.0))
    return readings
