"""The trunk's height through a hop: crouch, thrust, flight, landing and recovery."""

from __future__ import annotations

import math

from quadrille.body.model import RobotModel
from quadrille.geometry import ease
from quadrille.motion.dynamic.vectors import GRAVITY
from quadrille.motion.settings import skill_settings


class Leap:
    """One hop. The thrust is at constant acceleration, and the way down mirrors the way up."""

    def __init__(self, model: RobotModel, height: float) -> None:
        settings = skill_settings().hop
        self._height = min(max(height, 0.01), settings.highest * model.standing_height)
        self._crouch, self._dip = settings.crouch * model.standing_height, settings.crouch_time
        speed = math.sqrt(2 * GRAVITY * self._height)
        self._thrust, self._ascent = 2 * self._crouch / speed, speed / GRAVITY
        self.duration = 2 * (self._dip + self._thrust + self._ascent)

    def rise(self, age: float) -> float:
        """Of the trunk over its standing height. While positive, the feet are that far up too."""
        age = min(age, self.duration - age)
        if age < self._dip:
            return -self._crouch * ease(age / self._dip)
        if age < self._dip + self._thrust:
            return self._crouch * (((age - self._dip) / self._thrust) ** 2 - 1)
        return self._height - GRAVITY / 2 * (self.duration / 2 - age) ** 2


def hop_time(model: RobotModel, height: float) -> float:
    """Seconds from standing to standing."""
    return Leap(model, height).duration
