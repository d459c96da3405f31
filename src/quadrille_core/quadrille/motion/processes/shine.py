"""Lights the lamp on the head."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from quadrille.motion.process import Contribution, Figure, Limb, MotionProcess


@dataclass(frozen=True)
class Shine(MotionProcess):
    """Lights the lamp on the head."""

    brightness: float = 1.0

    steady: ClassVar[bool] = True

    @property
    def limbs(self) -> int:
        return Limb.HEAD

    def contribute(self, figure: Figure, age: float) -> Contribution:
        return Contribution(light=self.brightness)
