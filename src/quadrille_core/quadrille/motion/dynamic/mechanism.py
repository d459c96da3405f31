"""The dynamic mechanism: from IMU and joint readings to joint torques."""

from __future__ import annotations

import copy
import math
from dataclasses import replace

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import Array, Pose2, Twist2
from quadrille.limits import limits
from quadrille.messages.body import (
    NO_OFFSET,
    Actuation,
    JointCommand,
    Level,
    Odometry,
    Offset,
    Posture,
    Sense,
)
from quadrille.motion.dynamic.free_legs import FreeLegs
from quadrille.motion.dynamic.kneeling import Kneeling, kneel_offset
from quadrille.motion.dynamic.posing import Posing
from quadrille.motion.dynamic.predictor import Expectation, Predictor
from quadrille.motion.dynamic.proprioception import Proprioception
from quadrille.motion.dynamic.recovery import Recovery, has_fallen
from quadrille.motion.dynamic.settings import dynamics_settings
from quadrille.motion.dynamic.upright import Upright
from quadrille.motion.gait import TROT, GaitClock, load_gait
from quadrille.motion.mechanism import NONE_FREE, Handover, Intent

CENTRED = 0.005  # m: what may be left of a shift of weight when it starts to kneel


class DynamicMechanism:
    """The mechanism that balances and walks by joint torques.

    Starts on its feet, or in mid-stride from a `handover`.
    """

    level = Level.DYNAMIC

    def __init__(self, model: RobotModel, start: Pose2, handover: Handover | None = None) -> None:
        self._model, self._settings, self._handover = model, dynamics_settings(), handover
        self.clock = GaitClock(load_gait(TROT, model.standing_height))
        self.offset: Offset = NO_OFFSET
        self.free: tuple[bool, ...] = NONE_FREE
        if handover is not None:
            self.clock, self.offset = copy.copy(handover.clock), handover.offset
        self._state = Proprioception(model, start, handover)
        self._body, self._estimator = self._state.body, self._state.estimator
        self._free_legs = FreeLegs(self._body, self._settings.servo)
        self._posing = Posing(model)
        self._kneeling: Kneeling | None = None
        self._recovery: Recovery | None = None
        self._frame, self._age = limits().rates.frame, math.inf  # s: between plans, and of the last
        self._old_failures = 0
        self._predictor = Predictor(self._settings.servo.frequency)
        self._lead: Array | None = None  # by which the estimator's trunk is ahead of the readings

    @property
    def ready(self) -> bool:
        return (self._state.time is not None or self._handover is not None) and not self.fallen

    @property
    def fallen(self) -> bool:
        return self._recovery is not None

    @property
    def posture(self) -> Posture:
        return self._posing.reached

    @property
    def failed_solves(self) -> int:
        """How often the MPC has had to fall back on sharing the weight equally."""
        recent = 0 if self._state.time is None else self._upright.balance.failures
        return self._old_failures + recent

    @property
    def accelerations(self) -> Array:
        """Of the joints, that the last command was to bring about."""
        return self._body.accelerations

    def observe(self, now: float, sense: Sense) -> Odometry:
        state = self._state
        if sense.imu is None or sense.joints is None:
            return state.odometry
        if self._lead is not None:
            self._estimator.motion[:] -= self._lead
            self._lead = None
        if state.time is None:
            state.read(now, sense)
            self._begin()
        elif self._recovery is not None:
            state.read_fallen(now, sense)
        elif sense.delay:
            state.read(now, sense, self._predictor.contact_at(now - sense.delay))
        else:
            state.read(now, sense, (self._kneeling or self._upright).contact)
        if self._recovery is None and has_fallen(self._body, state.odometry, self._settings.falls):
            self._fall()
        if sense.delay and self._recovery is None:
            self._look_ahead(now, sense.delay)
        return state.odometry

    def act(self, intent: Intent, period: float) -> Actuation:
        if self._state.time is None:
            return Actuation(self.level, joints=self._body.limp())
        if self._recovery is not None:
            return Actuation(self.level, joints=self._get_up(self._recovery, period))
        if self._age > self._frame - period / 2:
            self._plan(intent, period * max(round(self._frame / period), 1), period)
            self._age = 0.0
        control = self._kneeling or self._upright
        command = control.command(self._age, period)
        self._free_legs.drive(command, control.limb_commands(intent.limbs), period)
        self._age += period
        acceleration = np.zeros(6) if self._kneeling else self._upright.acceleration
        self._predictor.expect(
            Expectation(self._state.time, control.contact, acceleration, command)
        )
        return Actuation(self.level, joints=command)

    def _look_ahead(self, now: float, delay: float) -> None:
        """Puts the state that the next command will meet in the place of the one that was read."""
        estimator, body = self._estimator, self._body
        imu, joints, self._lead = self._predictor.predict(now, delay, body, estimator.velocity)
        body.update(imu, 0.0, joints)
        estimator.motion[:] += self._lead
        landing = self._predictor.contact_at(now) & ~self._predictor.contact_at(now - delay)
        estimator.footing[landing] = estimator.feet(body.limbs)[landing]

    def _plan(self, intent: Intent, frame: float, tick: float) -> None:
        upright, kneels = self._upright, self._wants_to_kneel(intent)
        if kneels and self._kneeling is None:
            intent = replace(intent, limbs=(None,) * 4)
            if upright.support.lifted is None and abs(upright.support.shift) < CENTRED:
                self._kneeling = Kneeling(self._body, upright.offset)
        if (kneeling := self._kneeling) is not None:
            kneeling.plan(kneels, frame)
            self.offset, self.free = kneeling.offset, (kneeling.reared,) * 2 + (False,) * 2
            if not kneeling.over:
                return
            self._kneeling = None
            self._take_over(kneeling.offset)
            upright = self._upright
        if (trunk := self._posing.advance(intent, frame)) is not intent.trunk:
            intent = replace(intent, trunk=trunk, twist=Twist2(), hop=0.0)
        upright.plan(intent, self._posing.standing, frame, tick)
        self.offset, free = upright.offset, upright.support.free
        self.free = NONE_FREE if free is None else tuple(leg == free for leg in range(4))

    def _wants_to_kneel(self, intent: Intent) -> bool:
        if intent.posture is not Posture.SITTING or kneel_offset(self._model) is None:
            return False
        asked = [limb is not None for limb in intent.limbs[:2]]
        if self._kneeling is not None:
            return any(asked)
        return all(asked) and self.posture is Posture.SITTING

    def _begin(self) -> None:
        if self._handover is not None:
            self._join_stride()
        self._upright = self._stand(self.offset)

    def _join_stride(self) -> None:
        """Works out where the feet that are in the air came from."""
        estimator, gait = self._estimator, self.clock.gait
        standing = estimator.position + self._model.standing_feet @ self._body.odom_from_trunk.T
        standing[:, 2] += (estimator.footing[:, 2] - standing[:, 2]).min()
        pace = gait.pace(self._state.odometry.twist.speed)
        for leg, progress in enumerate(self.clock.swings()):
            if progress is not None:
                since = (gait.stance_time / 2 + progress * gait.swing_time) / pace
                estimator.footing[leg] = standing[leg] - since * estimator.velocity

    def _take_over(self, offset: Offset) -> None:
        self._old_failures = self.failed_solves
        self._estimator.settle(self._body.limbs, self._estimator.position[2])
        self._upright = self._stand(offset)

    def _stand(self, offset: Offset) -> Upright:
        return Upright(self._body, self._estimator, self.clock, offset, self._state.contacts)

    def _fall(self) -> None:
        self._recovery, self._kneeling = Recovery(self._body, self._settings.falls), None
        self.clock = GaitClock(load_gait(TROT, self._model.standing_height))
        self.offset, self.free, self._posing = NO_OFFSET, NONE_FREE, Posing(self._model)

    def _get_up(self, recovery: Recovery, period: float) -> JointCommand:
        command, estimator = recovery.command(period), self._estimator
        if recovery.done:
            ground = self._upright.plane.height_at(complex(*estimator.position[:2]))
            estimator.position[2] = ground - self._body.limbs.feet[:, 2].mean()
            self._recovery, self._age = None, math.inf
            self._take_over(NO_OFFSET)
        return command
