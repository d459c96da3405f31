"""Straightens the legs, which raises the trunk."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from quadrille.messages.body import Offset
from quadrille.motion.process import Contribution, Figure, MotionProcess


@dataclass(frozen=True)
class Rise(MotionProcess):
    """Raises the trunk by straightening the legs."""

    height: float  # m

    steady: ClassVar[bool] = True

    def contribute(self, figure: Figure, age: float) -> Contribution:
        return Contribution(Offset(z=self.height))
