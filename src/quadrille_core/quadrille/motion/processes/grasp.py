"""Closes a leg's gripper. It stays closed until a Release."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from quadrille.motion.process import Contribution, Figure, LegProcess


@dataclass(frozen=True)
class Grasp(LegProcess):
    """Closes a leg's gripper, until a Release."""

    frees: ClassVar[bool] = False
    steady: ClassVar[bool] = True

    def contribute(self, figure: Figure, age: float) -> Contribution:
        return Contribution(grip=True)
