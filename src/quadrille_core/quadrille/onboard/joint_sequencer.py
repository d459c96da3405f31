"""What joint control needs on a real robot: getting up, lying down, limits and damping."""

from __future__ import annotations

import math
from enum import Enum, auto

import numpy as np

from quadrille.body.hardware_settings import hardware_settings
from quadrille.body.model import RobotModel
from quadrille.geometry import Array, ease
from quadrille.messages.body import Imu, JointCommand, Joints


class JointPhase(Enum):
    """Where a robot under joint control is in getting up and lying down."""

    UNTOUCHED = auto()  # no joint command has been sent
    RISING = auto()
    STANDING = auto()  # the controller has the joints
    LOWERING = auto()
    DAMPED = auto()


class JointSequencer:
    """The source of joint commands for getting up, lying down and damping, and their limiter."""

    def __init__(self, model: RobotModel) -> None:
        self._model, self._settings = model, hardware_settings().legs
        feet = model.standing_feet * (1.0, 1.0, self._settings.crouch)
        self._crouch = model.kinematics.inverse(feet)
        self.phase = JointPhase.UNTOUCHED
        self._times: list[float] = []
        self._poses: list[Array] = []

    def rise(self, now: float, measured: Joints) -> None:
        """Starts getting up from wherever the joints are, so the first command asks no torque."""
        settings, standing = self._settings, self._model.standing_pose
        self.phase = JointPhase.RISING
        self._poses = [measured.position, self._crouch, standing, standing]
        spans = (now, settings.fold_time, settings.rise_time, settings.settle_time)
        self._times = np.cumsum(spans).tolist()

    def lower(self, now: float, measured: Joints) -> None:
        self.phase = JointPhase.LOWERING
        self._poses = [measured.position, self._crouch]
        self._times = [now, now + self._settings.rise_time]

    def damp(self) -> None:
        if self.phase is not JointPhase.UNTOUCHED:
            self.phase = JointPhase.DAMPED

    def fault(self, now: float, imu: Imu, measured: Joints) -> str:
        x, y, _, _ = imu.orientation.tolist()
        if 1 - 2 * (x * x + y * y) < math.cos(self._settings.tilt):
            return "it has tipped over"
        if self.phase in (JointPhase.RISING, JointPhase.LOWERING):
            lags = np.abs(self._target(now) - measured.position)
            if lags.max() > self._settings.lag:
                return f"{self._model.joint_names[int(lags.argmax())]} is blocked"
        return ""

    def ramp(self, now: float) -> JointCommand:
        """The command while rising or lowering, and damping otherwise."""
        limits, zero = self._model.effort_limits, np.zeros(12)
        damping = self._settings.damping * limits
        if self.phase not in (JointPhase.RISING, JointPhase.LOWERING):
            return JointCommand(self._crouch, zero, zero, zero, damping)
        target = self._target(now)
        if now >= self._times[-1]:
            self.phase = (
                JointPhase.STANDING if self.phase is JointPhase.RISING else JointPhase.DAMPED
            )
        return JointCommand(target, zero, zero, self._settings.stiffness * limits, damping)

    def limited(self, command: JointCommand, measured: Joints) -> JointCommand | None:
        """Within the URDF's limits, the servo's own torque included. None if it is not finite."""
        model, settings, most = self._model, self._settings, self._model.effort_limits
        parts = (command.position, command.velocity, command.torque, command.stiffness)
        if not np.isfinite((*parts, command.damping)).all():
            return None
        # A joint that starts beyond a limit is led back by the ramp, and not snapped back.
        lowest = np.minimum(model.lower_limits, measured.position)
        highest = np.maximum(model.upper_limits, measured.position)
        position = command.position.clip(lowest, highest)
        velocity = command.velocity.clip(-model.velocity_limits, model.velocity_limits)
        stiffness = command.stiffness.clip(0.0, settings.most_stiffness * most)
        damping = command.damping.clip(0.0, settings.most_damping * most)
        servo = stiffness * (position - measured.position)
        servo += damping * (velocity - measured.velocity)
        torque = ((command.torque + servo).clip(-most, most) - servo).clip(-most, most)
        return JointCommand(position, velocity, torque, stiffness, damping)

    def _target(self, now: float) -> Array:
        place = float(np.interp(now, self._times, range(len(self._times))))
        leg = min(int(place), len(self._poses) - 2)
        start, end = self._poses[leg : leg + 2]
        return np.asarray(start + ease(place - leg) * (end - start))
