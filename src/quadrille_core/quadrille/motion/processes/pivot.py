"""Turns the trunk about an upright axis, with the feet where they are."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from quadrille.geometry import Pose2
from quadrille.messages.body import Offset
from quadrille.motion.process import Contribution, Figure, MotionProcess


@dataclass(frozen=True)
class Pivot(MotionProcess):
    """Turns the trunk about an upright axis, without moving the feet."""

    angle: float  # rad to the left
    about: tuple[float, float] = (0.0, 0.0)  # m, trunk frame

    steady: ClassVar[bool] = True

    def contribute(self, figure: Figure, age: float) -> Contribution:
        x, y = self.about
        moved = Pose2(x, y, self.angle).compose(Pose2(-x, -y))
        return Contribution(Offset(moved.x, moved.y, yaw=self.angle))
