"""Frees a leg, and turns its joints further than they would otherwise be."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from quadrille.messages.motion import Point3
from quadrille.motion.process import Contribution, Figure, LegProcess


@dataclass(frozen=True)
class Flex(LegProcess):
    """Frees a leg, and adds to its joint angles."""

    by: Point3  # rad: hip, thigh and calf

    def contribute(self, figure: Figure, age: float) -> Contribution:
        return Contribution(angles=np.array(self.by, dtype=float))
