"""Pans and tilts the sensor head."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from quadrille.motion.process import Contribution, Figure, Limb, MotionProcess


@dataclass(frozen=True)
class Turn(MotionProcess):
    """Pans and tilts the sensor head."""

    pan: float = 0.0  # rad to the left
    tilt: float = 0.0  # rad downward

    steady: ClassVar[bool] = True

    @property
    def limbs(self) -> int:
        return Limb.HEAD

    def contribute(self, figure: Figure, age: float) -> Contribution:
        return Contribution(pan=self.pan, tilt=self.tilt)
