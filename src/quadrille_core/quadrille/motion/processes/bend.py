"""Frees a leg, and holds its joints at given angles: a key pose."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from quadrille.messages.motion import Point3
from quadrille.motion.process import Contribution, Figure, LegProcess


@dataclass(frozen=True)
class Bend(LegProcess):
    """Frees a leg, and holds its joints at given angles."""

    angles: Point3  # rad: hip, thigh and calf
    weight: float = 1.0  # the share of the way from the ground

    def contribute(self, figure: Figure, age: float) -> Contribution:
        return Contribution(angles=self.weight * np.subtract(self.angles, figure.planted(self.leg)))
