"""What a robot's firmware does when its software dies: slows down at the limit, and stands."""

from __future__ import annotations

import math

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import Array, Pose2, Twist2
from quadrille.limits import limits
from quadrille.messages.body import NO_OFFSET, JointCommand, Odometry, Sense
from quadrille.motion.dynamic.mechanism import DynamicMechanism
from quadrille.motion.dynamic.settings import dynamics_settings
from quadrille.motion.dynamic.vectors import shortened
from quadrille.motion.dynamic.whole_body import WholeBody
from quadrille.motion.gait import TROT, Gait, GaitClock, load_gait
from quadrille.motion.mechanism import NONE_FREE, Handover, Intent

PHASES_TRIED = 50
RESTING = 0.5  # rad/s: with every joint slower, it just holds them, so it may stay seated


class Brake:
    """The controller that brings a body in Gazebo to a stand once its software has died."""

    def __init__(self, model: RobotModel, twist: Twist2, sense: Sense) -> None:
        assert sense.joints is not None
        joints, self._twist, self._time = sense.joints, twist, 0.0
        self._body = WholeBody(model, dynamics_settings().servo)
        self._held: JointCommand | None = None
        if np.abs(joints.velocity).max() < RESTING:
            self._held = self._body.hold(joints.position, np.zeros(12), joints.effort)
        clock = _nearest_phase(load_gait(TROT, model.standing_height), *_lifts(model, sense))
        odometry = Odometry(Pose2(0.0, 0.0), twist, model.standing_height)
        handover = Handover(odometry, clock, NO_OFFSET, joints.position, NONE_FREE)
        self._mechanism = DynamicMechanism(model, odometry.odom_from_trunk, handover)

    def command(self, sense: Sense, period: float) -> JointCommand:
        if self._held is not None:
            return self._held
        motion, (forward, left, yaw_rate) = limits().motion, self._twist
        velocity = complex(forward, left)
        velocity -= shortened(velocity, motion.acceleration * period)
        yaw_rate -= shortened(yaw_rate, motion.yaw_acceleration * period).real
        self._twist = Twist2(velocity.real, velocity.imag, yaw_rate)
        self._time += period
        self._mechanism.observe(self._time, sense)
        if self._mechanism.fallen:  # nothing is left to say that getting up is safe
            self._held = self._body.limp()
        command = self._mechanism.act(Intent(self._twist), period).joints
        assert command is not None
        return command


def _lifts(model: RobotModel, sense: Sense) -> tuple[Array, Array]:
    """Each foot's height over the lowest, and its upward speed, as the trunk sees them."""
    assert sense.joints is not None
    feet, jacobians = model.kinematics.feet_and_jacobians(sense.joints.position)
    climbs = (jacobians[:, 2] * sense.joints.velocity.reshape(4, 3)).sum(axis=1)
    return feet[:, 2] - feet[:, 2].min(), climbs


def _nearest_phase(gait: Gait, heights: Array, climbs: Array) -> GaitClock:
    """A clock at the phase that best explains the feet's heights and their vertical speeds."""

    def misfit(phase: float) -> float:
        clock.phase = phase
        angles = math.tau * np.array([share or 0.0 for share in clock.swings()])
        high = gait.swing_height * (1 - np.cos(angles)) / 2 - heights
        rising = gait.swing_height * np.sin(angles) / 2 - climbs * gait.swing_time / math.tau
        return float(high @ high + rising @ rising)

    clock = GaitClock(gait)
    clock.running = True
    clock.phase = min((index / PHASES_TRIED for index in range(PHASES_TRIED)), key=misfit)
    return clock
