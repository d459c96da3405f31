"""Leaves the ground again and again, on the spot."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from quadrille.motion.hopping import hop_time
from quadrille.motion.process import Contribution, Figure, MotionProcess


@dataclass(frozen=True)
class Hop(MotionProcess):
    """Leaves the ground again and again, on the spot."""

    height: float = 0.04  # m under the feet
    pause: float = 0.2  # s between hops

    leaps: ClassVar[bool] = True

    def contribute(self, figure: Figure, age: float) -> Contribution:
        seconds = hop_time(figure.model, self.height)
        return Contribution(hop=self.height * (age % (seconds + self.pause) < seconds / 2))
