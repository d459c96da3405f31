"""Frees a leg, and presses with its foot. Only the dynamic level feels it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from quadrille.messages.motion import Point3
from quadrille.motion.process import Contribution, Figure, Frame, LegProcess


@dataclass(frozen=True)
class Push(LegProcess):
    """Frees a leg, and exerts a force with its foot."""

    force: Point3  # N that the foot exerts
    frame: Frame = Frame.TRUNK

    def contribute(self, figure: Figure, age: float) -> Contribution:
        force = figure.trunk_from(self.frame)[:3, :3] @ np.array(self.force)
        return Contribution(torque=figure.jacobian(self.leg).T @ force)
