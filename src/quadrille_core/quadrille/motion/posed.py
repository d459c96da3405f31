"""What the two cheaper mechanisms share: they ask the body for a twist, and pose its limbs."""

from __future__ import annotations

import math

from quadrille.body.model import RobotModel
from quadrille.geometry import Array, Pose2, Twist2
from quadrille.messages.body import Actuation, Level, Odometry, Sense
from quadrille.motion.gait import TROT, GaitClock, load_gait
from quadrille.motion.trunk import STILL


class PosingMechanism:
    level: Level
    ready = True

    def __init__(self, model: RobotModel, start: Pose2) -> None:
        self.model = model
        self.clock = GaitClock(load_gait(TROT, model.standing_height))
        self._corner: list[float] = abs(model.standing_feet[:, :2]).max(axis=0).tolist()
        self._odometry = Odometry(start, STILL, model.standing_height)
        self._standing = Actuation(self.level, STILL, limbs=self._standing_pose)

    def observe(self, now: float, sense: Sense) -> Odometry:
        if sense.odometry is not None:
            self._odometry = sense.odometry
        return self._odometry

    def _step_clock(self, gait: str, twist: Twist2, period: float, stepping: bool) -> float:
        """Advances the clock, and gives the pace at which it ran."""
        (x, y), turning = self._corner, abs(twist.yaw_rate)
        fastest_foot = math.hypot(abs(twist.vx) + turning * y, abs(twist.vy) + turning * x)
        pace = self.clock.gait.pace(fastest_foot)
        self.clock.advance(period * pace, stepping, load_gait(gait, self.model.standing_height))
        return pace

    def _standing_pose(self) -> Array:
        return self.model.standing_pose
