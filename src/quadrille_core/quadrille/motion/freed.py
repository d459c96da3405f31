"""A leg that motion processes take out of support: lifted, driven within its limits, put back."""

from __future__ import annotations

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import Array, ease
from quadrille.motion.figure import Snapshot
from quadrille.motion.mechanism import LimbCommand
from quadrille.motion.settings import skill_settings


class FreedLeg:
    """Lifts one leg out of support, drives it within its joint limits, and puts it back."""

    def __init__(self, model: RobotModel, leg: int) -> None:
        self._leg, self._joints = leg, slice(3 * leg, 3 * leg + 3)
        self._model, self._settings = model, skill_settings()
        self.command: LimbCommand | None = None
        self.reached = False  # whether the last frame's contributions have taken full effect
        self._lift = 0.0  # the share of them that applies
        self._change: Array = np.zeros(3)

    def step(
        self, figure: Snapshot, free: bool, wanted: tuple[Array, Array] | None, period: float
    ) -> None:
        """Renews `command` from the `wanted` angles and torques. None puts the foot down."""
        model, joints, none = self._model, self._joints, np.zeros(3)
        measured = figure.angles[joints]
        if not free or self.command is None:
            self.command = None if wanted is None else LimbCommand(measured, none, none)
            self._lift, self.reached = 0.0, False
            return
        self._change, torque = wanted or (self._change, none)
        lifted, down = self._lift == 1, self._lift == 0
        step = period / self._settings.lift_time
        self._lift = min(max(self._lift + (step if wanted else -step), 0.0), 1.0)
        share, last = ease(self._lift), self.command.angles
        goal = figure.planted(self._leg) + share * self._change
        goal = np.clip(goal, model.lower_limits[joints], model.upper_limits[joints])
        most = model.velocity_limits[joints] * period
        move = (goal - last) / max(float(np.max(np.abs(goal - last) / most)), 1.0)
        miss = float(np.abs(goal - (last if torque.any() else measured)).max())
        self.reached = lifted and miss < self._settings.reached_angle
        effort = model.effort_limits[joints]
        self.command = LimbCommand(
            last + move, move / period, np.clip(share * torque, -effort, effort)
        )
        if wanted is None and down and np.abs(goal - last).max() < self._settings.reached_angle:
            self.command = None
