"""Frees a leg, and puts its foot at a point."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from quadrille.messages.motion import Point3
from quadrille.motion.process import Contribution, Figure, Frame, LegProcess


@dataclass(frozen=True)
class Swing(LegProcess):
    """Frees a leg, and puts its foot at a point."""

    foot: Point3  # the centre of its ball. Out of reach, the leg points there.
    frame: Frame = Frame.TRUNK
    weight: float = 1.0  # the share of the way from the ground

    def contribute(self, figure: Figure, age: float) -> Contribution:
        feet = figure.model.standing_feet.copy()
        feet[self.leg] = (figure.trunk_from(self.frame) @ np.array([*self.foot, 1.0]))[:3]
        angles = figure.model.kinematics.inverse(feet).reshape(4, 3)[self.leg]
        return Contribution(angles=self.weight * (angles - figure.planted(self.leg)))
