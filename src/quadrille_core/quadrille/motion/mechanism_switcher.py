"""The mechanism of the moment, and what it last sensed and did."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import STILL, Array, Pose2
from quadrille.limits import limits
from quadrille.messages.body import Actuation, Joints, Level, Odometry, Offset, Sense
from quadrille.motion.levels import Splice, level_of_body
from quadrille.motion.mechanism import Handover, Intent, MechanismType
from quadrille.motion.trunk import travel, without_offset


class MechanismSwitcher:
    """Runs the current mechanism, and hands over from one level to another.

    On `auto`, its mechanism changes when the readings show that the body has been changed.
    """

    def __init__(
        self, model: RobotModel, start: Pose2, level: Level | None, types: Iterable[MechanismType]
    ) -> None:
        """Of the `types` for one level, it uses the last."""
        self._makers = {kind.level: kind.make for kind in types}
        self._model, self._auto, self._rates = model, level is None, limits().rates
        self.mechanism = self._makers[level or Level.KINEMATIC](model, start, None)
        self.odometry = self.stance = Odometry(start, STILL, model.standing_height)
        self.period = self._period()  # s of a control step
        self._measured: Joints | None = None
        self._posed = self._posing = Actuation(self.mechanism.level)  # the last but one, the last
        self._splice: Splice | None = None
        self._begun = False

    def observe(self, now: float, sense: Sense) -> None:
        """Takes in the readings. `stance` becomes `odometry` less the trunk's offset."""
        if self._auto:
            if (level := level_of_body(sense, self.mechanism.level)) is not self.mechanism.level:
                self._follow_body(level, sense)
            if self._splice is not None:
                sense = self._splice.join(sense)
        self.odometry = self.mechanism.observe(now, sense)
        if not self._begun and sense.odometry is not None and any(sense.odometry.offset):
            self.change_to(now, self.mechanism.level)  # a restart may find the body sitting
        self.stance = without_offset(self.odometry, self.mechanism.offset)
        self._measured = sense.joints or self._measured
        self._posed, self._begun = self._posing, True

    def act(self, intent: Intent) -> Actuation:
        self._posing = self.mechanism.act(intent, self.period)
        return self._posing

    def change_to(self, now: float, level: Level) -> None:
        """Hands over between the two cheaper levels, which share one kind of body."""
        self._hand_over(level, self.odometry, self.angles(), self.mechanism.offset)
        self.mechanism.observe(now, Sense(odometry=self.odometry))

    def angles(self) -> Array:
        """The joint angles as measured, or else as posed at the instant of `odometry`."""
        return self.limbs()

    @property
    def limbs(self) -> Callable[[], Array]:
        """What gives those angles, now or later."""
        if self._measured:
            return self._measured.position.copy
        return self._posed.limbs or self._model.standing_pose.copy

    def joints(self) -> Joints:
        if self._measured is not None:
            return self._measured
        now, following = self._angles_of(self._posed), self._angles_of(self._posing)
        return Joints(now, (following - now) / self.period, np.zeros_like(now))

    def _follow_body(self, level: Level, sense: Sense) -> None:
        twist = self.odometry.twist if self._posing.twist is None else self._posing.twist
        coasted = travel(self.odometry.odom_from_trunk, twist, self.period)
        odometry = replace(self.odometry, odom_from_trunk=coasted, twist=twist)
        angles = sense.joints.position if sense.joints else self.angles()
        offset = sense.odometry.offset if sense.odometry else self.mechanism.offset
        self._hand_over(level, odometry, angles, offset)
        self._splice = Splice(odometry, sense.odometry) if sense.odometry else None
        self._measured, self.period = None, self._period()
        self._posing = Actuation(level, limbs=angles.copy)

    def _hand_over(self, level: Level, odometry: Odometry, angles: Array, offset: Offset) -> None:
        """Makes a mechanism that goes on from the old one, with the body in that state."""
        old = self.mechanism
        handover = Handover(odometry, copy.copy(old.clock), offset, angles, old.free)
        self.mechanism = self._makers[level](self._model, odometry.odom_from_trunk, handover)

    def _period(self) -> float:
        return self._rates.control if self.mechanism.level is Level.DYNAMIC else self._rates.frame

    def _angles_of(self, actuation: Actuation) -> Array:
        return self._model.standing_pose if actuation.limbs is None else actuation.limbs()
