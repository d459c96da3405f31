"""Gets a fallen robot back on its feet: lie still, tuck the legs in, roll on to the belly, rise."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from quadrille.geometry import Array, ease
from quadrille.messages.body import JointCommand, Odometry, Posture
from quadrille.motion.dynamic.settings import FallSettings
from quadrille.motion.dynamic.vectors import GRAVITY
from quadrille.motion.dynamic.whole_body import WholeBody
from quadrille.motion.postures import planted_angles, posture_offset

RESTING = 0.5  # rad/s of the trunk, below which it lies still
PATIENCE = 3.0  # s that it waits for that
UPRIGHT = 0.6  # rad of tilt from which it can rise
ON_BACK = 2.1  # rad of roll
SIDES = np.array([1.0, -1.0, 1.0, -1.0])

Moves = Iterator[JointCommand]


def has_fallen(body: WholeBody, odometry: Odometry, settings: FallSettings) -> bool:
    """Whether the trunk has tipped over, or sunk to the level of its lowest foot."""
    if math.cos(odometry.roll) * math.cos(odometry.pitch) < math.cos(settings.tilt):
        return True
    lowest = min(body.limbs.feet[:, 2].tolist())
    return bool(-lowest < settings.height * body.robot.standing_height)


class Recovery:
    """A script of servo targets, which looks at the IMU between one move and the next."""

    def __init__(self, body: WholeBody, settings: FallSettings) -> None:
        model = self._model = body.robot
        self._body, self._settings, self._period = body, settings, 0.0
        self._stretch = math.sqrt(model.standing_height / GRAVITY)  # s
        self._tucked = planted_angles(model, posture_offset(model, Posture.LYING))
        self._folding = np.sign(self._tucked - model.standing_pose).reshape(4, 3)
        self._folding[:, 0] = SIDES * np.sign([leg.chain.axes[0, 0] for leg in model.legs])
        self._aim = body.joints.position
        self._script = self._attempts()
        self.done = False

    def command(self, period: float) -> JointCommand:
        """The script's next command, which is limp once it has given up."""
        self._period = period
        return next(self._script, None) or self._body.limp()

    @property
    def _up(self) -> Array:
        """In the trunk's frame."""
        return np.asarray(self._body.odom_from_trunk[2])

    @property
    def _upright(self) -> bool:
        return bool(self._up[2] > math.cos(UPRIGHT))

    def _attempts(self) -> Moves:
        yield from self._lie_still()
        for attempt in range(self._settings.attempts):
            self._aim = self._body.joints.position
            yield from self._move(self._tucked, self._settings.tuck_time)
            if not self._upright:
                yield from self._roll_over(attempt)
            if self._upright:
                yield from self._rise()
            feet = self._body.limbs.feet @ self._body.odom_from_trunk
            miss = np.abs(feet - self._model.standing_feet).max() / self._model.standing_height
            if self._upright and miss < self._settings.stood:
                self.done = True
                yield self._body.hold(self._aim, np.zeros(12), self._body.joints.effort)

    def _lie_still(self) -> Moves:
        waited = still = 0.0
        while still < self._settings.still_time and waited < PATIENCE:
            resting = np.abs(self._body.limbs.angular_velocity).max() < RESTING
            waited, still = waited + self._period, resting * (still + self._period)
            yield self._body.limp()

    def _roll_over(self, attempt: int) -> Moves:
        """The upper legs push against the floor over the back. The lower ones then lever it up."""
        roll = math.atan2(self._up[1], self._up[2])
        upper = SIDES * roll > 0
        if abs(roll) > ON_BACK and attempt % 2:  # something may be in the way on the nearer side
            upper = ~upper
        for move in self._settings.roll_over[
            0 if abs(roll) > ON_BACK else self._settings.from_side :
        ]:
            turns = np.where(upper[:, None], move.upper, move.lower)
            for command in self._move(self._tucked + (turns * self._folding).ravel(), move.time):
                if self._upright:
                    break
                yield command
        yield from self._move(self._tucked, self._settings.tuck_time)

    def _rise(self) -> Moves:
        bearing = self._body.bearing_torques()
        yield from self._move(self._model.standing_pose, self._settings.rise_time, bearing)

    def _move(self, goal: Array, time: float, torque: Array | None = None) -> Moves:
        """Eases the servos there. `time` is in the robot's own unit, and `torque` is phased in."""
        start, age, duration = self._aim, 0.0, time * self._stretch
        way = goal.clip(self._model.lower_limits, self._model.upper_limits) - start
        while age < duration:
            age += self._period
            before, self._aim = self._aim, start + ease(age / duration) * way
            share = ease(2 * age / duration)
            extra = np.zeros(12) if torque is None else share * torque
            yield self._body.hold(self._aim, (self._aim - before) / self._period, extra)
