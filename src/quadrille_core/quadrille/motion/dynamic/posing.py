"""Eases the trunk from one posture's offset to the next."""

from __future__ import annotations

from quadrille.body.model import RobotModel
from quadrille.geometry import ease
from quadrille.messages.body import NO_OFFSET, Offset, Posture
from quadrille.motion.mechanism import Intent
from quadrille.motion.postures import between, posture_offset
from quadrille.motion.settings import skill_settings
from quadrille.motion.trunk import added

QUICKEST = 0.6  # of the usual time: any faster, and the feet would leave the ground


class Posing:
    """Eases the trunk's offset from one posture to the next."""

    def __init__(self, model: RobotModel) -> None:
        self._model = model
        self.reached = self._goal = Posture.STANDING
        self._from = self._offset = NO_OFFSET
        self._progress = 1.0

    @property
    def standing(self) -> bool:
        return self.reached is self._goal is Posture.STANDING and self._progress >= 1

    def advance(self, intent: Intent, period: float) -> Offset:
        """The posture's offset and the Intent's, together."""
        if intent.posture is not self._goal:
            self._goal, self._from, self._progress = intent.posture, self._offset, 0.0
        if self._progress >= 1:
            self.reached = self._goal
        else:
            settings, seated = skill_settings(), Posture.SITTING in (self.reached, self._goal)
            usual = (settings.sitting if seated else settings.lying).time
            self._progress += period / max(intent.posture_time or usual, QUICKEST * usual)
            goal = posture_offset(self._model, self._goal)
            self._offset = between(self._from, goal, ease(self._progress))
        return intent.trunk if self.standing else added(self._offset, intent.trunk)
