"""Opens a leg's gripper."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from quadrille.motion.process import Contribution, Figure, LegProcess


@dataclass(frozen=True)
class Release(LegProcess):
    """Opens a leg's gripper."""

    frees: ClassVar[bool] = False
    steady: ClassVar[bool] = True

    def contribute(self, figure: Figure, age: float) -> Contribution:
        return Contribution(grip=False)
