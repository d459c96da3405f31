"""Frees a leg, and draws its foot toward its hip. Only the dynamic level feels it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from quadrille.motion.process import Contribution, Figure, LegProcess


@dataclass(frozen=True)
class Pull(LegProcess):
    """Frees a leg, and draws its foot toward its hip with a force."""

    force: float  # N

    def contribute(self, figure: Figure, age: float) -> Contribution:
        inward = figure.model.legs[self.leg].hip - figure.foot(self.leg)
        force = self.force * inward / np.linalg.norm(inward)
        return Contribution(torque=figure.jacobian(self.leg).T @ force)
