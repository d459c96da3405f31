"""Servos the legs that bear no weight to their commands, and learns what they hold."""

from __future__ import annotations

import numpy as np

from quadrille.geometry import Array
from quadrille.messages.body import JointCommand
from quadrille.motion.dynamic.settings import ServoSettings
from quadrille.motion.dynamic.whole_body import WholeBody
from quadrille.motion.mechanism import ALL_SUPPORT, LimbCommand, LimbCommands


class FreeLegs:
    """Servos the legs that bear no weight, and learns the load that each holds."""

    def __init__(self, body: WholeBody, settings: ServoSettings) -> None:
        self._body, self._settings = body, settings
        self._aim, self._load = np.zeros(12), np.zeros(12)
        self._limbs: LimbCommands = ALL_SUPPORT

    def drive(self, command: JointCommand, limbs: LimbCommands, period: float) -> None:
        """Overwrites those legs' parts of the command."""
        before, self._limbs = self._limbs, limbs
        if limbs is ALL_SUPPORT:
            return
        body = self._body
        weight = body.weight_torques()
        for leg, limb in enumerate(limbs):
            if limb is None:
                continue
            own = slice(3 * leg, 3 * leg + 3)
            if before[leg] is None:
                self._aim[own], self._load[own] = body.joints.position[own], 0.0
            if not limb.torque.any():  # it would learn to cancel an added torque
                self._learn(own, period)
            command.velocity[own] = self._follow(own, limb, period)
            command.position[own] = self._aim[own]
            command.torque[own] = weight[own] + self._load[own] + limb.torque
            command.stiffness[own] = body.firm_stiffness[own]
            command.damping[own] = body.firm_damping[own]

    def _follow(self, own: slice, limb: LimbCommand, period: float) -> Array:
        """Moves the servos' target, and returns its velocity. It closes a gap without a lurch."""
        settings = self._settings
        closing = (limb.angles - self._aim[own]) / settings.free_time
        velocity = limb.velocity + closing / max(np.abs(closing).max() / settings.free_speed, 1.0)
        self._aim[own] += period * velocity
        return np.asarray(velocity)

    def _learn(self, own: slice, period: float) -> None:
        stiffness = self._body.firm_stiffness[own]
        sag = self._aim[own] - self._body.joints.position[own]
        load = self._load[own] + stiffness * sag * period / self._settings.load_time
        most = self._settings.heaviest_load * stiffness
        self._load[own] = load.clip(-most, most)
