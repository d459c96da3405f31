"""A simulated IMU and joint encoders: the truth, as noisy readings."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

import numpy as np

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.messages.body import Imu, Joints, Sense
from quadrille.motion.dynamic.triples import add, put, quaternion, triple, turned, unrotate
from quadrille.motion.dynamic.vectors import GRAVITY
from quadrille.stage.gazebo.settings import gazebo_settings
from quadrille.stage.gazebo.wire import Report

DRAWN_AHEAD = 64  # readings whose noise is drawn at once


class Sensors:
    """One body's IMU and joint encoders, which add noise to Gazebo's reports."""

    def __init__(self, rng: np.random.Generator, report: Report) -> None:
        noise = gazebo_settings().noise
        imu = np.repeat([noise.tilt, noise.gyroscope, noise.accelerometer], 3)
        joints = np.repeat([noise.joint_position, noise.joint_velocity, noise.joint_effort], 12)
        self._deviations = np.concatenate((imu, joints))
        self._biases = np.zeros_like(self._deviations)
        biases = np.repeat([noise.gyroscope_bias, noise.accelerometer_bias], 3)
        self._biases[3:9] = rng.normal(0.0, biases)
        self._yaw_drift = noise.yaw_drift
        self._velocity = report.state.velocity.copy()
        self._draws: Iterator[Array] = itertools.chain.from_iterable(
            rng.standard_normal((DRAWN_AHEAD, len(self._biases) + 1)) for _ in itertools.count()
        )

    def read(self, report: Report, period: float) -> Sense:
        """The accelerometer gives the mean over the `period` since the last reading."""
        state = report.state
        readings = _readings(
            state.orientation, state.angular_velocity, state.velocity, self._velocity, period,
            state.joint_position, state.joint_velocity, report.effort, self._biases,
            self._deviations, self._yaw_drift, next(self._draws),
        )  # fmt: skip
        self._velocity = state.velocity
        imu = Imu(readings[:4], readings[4:7], readings[7:10])
        return Sense(imu, Joints(readings[10:22], readings[22:34], readings[34:]))


@compiled
def _readings(
    orientation: Array, spin: Array, velocity: Array, before: Array, period: float,
    angles: Array, speeds: Array, efforts: Array, biases: Array, deviations: Array,
    yaw_drift: float, noise: Array,
) -> Array:  # fmt: skip
    """The fields of an Imu and of Joints, end to end.

    The `noise` comes standard, and is scaled in place. Its last number moves the yaw's bias on.
    """
    biases[2] += yaw_drift * math.sqrt(period) * noise[-1]
    for index in range(len(biases)):
        noise[index] = biases[index] + deviations[index] * noise[index]
    trunk, readings = quaternion(orientation), np.empty(46)
    tilted = turned(turned(trunk, (1.0, 0.0, 0.0), noise[0]), (0.0, 1.0, 0.0), noise[1])
    vector, readings[3] = turned(tilted, (0.0, 0.0, 1.0), noise[2])
    put(readings, vector)
    put(readings[4:], add(unrotate(trunk, triple(spin)), triple(noise[3:]), 1.0))
    felt = add((0.0, 0.0, GRAVITY), add(triple(velocity), triple(before), -1.0), 1 / period)
    put(readings[7:], add(unrotate(trunk, felt), triple(noise[6:]), 1.0))
    for joint in range(12):
        readings[10 + joint] = angles[joint] + noise[9 + joint]
        readings[22 + joint] = speeds[joint] + noise[21 + joint]
        readings[34 + joint] = efforts[joint] + noise[33 + joint]
    return readings
