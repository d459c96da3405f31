"""Moves the trunk over its feet, standing or walking."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from quadrille.messages.body import Offset
from quadrille.motion.process import Contribution, Figure, MotionProcess


@dataclass(frozen=True)
class Lean(MotionProcess):
    """Shifts and tilts the trunk over its feet."""

    x: float = 0.0  # m
    y: float = 0.0
    z: float = 0.0
    roll: float = 0.0  # rad
    pitch: float = 0.0  # positive is nose down
    yaw: float = 0.0

    steady: ClassVar[bool] = True

    def contribute(self, figure: Figure, age: float) -> Contribution:
        return Contribution(Offset(self.x, self.y, self.z, self.roll, self.pitch, self.yaw))
