"""Leaves the ground once, on the spot."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from quadrille.body.model import RobotModel
from quadrille.motion.hopping import hop_time
from quadrille.motion.process import Contribution, Figure, MotionProcess


@dataclass(frozen=True)
class Jump(MotionProcess):
    """Leaves the ground once. It is reached once it has landed, `hop_time` after it began."""

    height: float = 0.08  # m under the feet

    leaps: ClassVar[bool] = True

    def duration(self, model: RobotModel) -> float:
        return hop_time(model, self.height)

    def contribute(self, figure: Figure, age: float) -> Contribution:
        asking = age < self.duration(figure.model) / 2
        return Contribution(hop=self.height * asking)
