"""Frees both front feet of a sitting robot, by rocking back until the rear shins bear it."""

from __future__ import annotations

import cmath
import functools
import math
from typing import TYPE_CHECKING

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import Array, ease
from quadrille.messages.body import JointCommand, Offset
from quadrille.motion.dynamic.settings import dynamics_settings
from quadrille.motion.dynamic.vectors import GRAVITY, UP
from quadrille.motion.mechanism import LimbCommands
from quadrille.motion.postures import between, planted_angles, within_reach

if TYPE_CHECKING:
    from quadrille.motion.dynamic.whole_body import WholeBody

FOLD_MARGIN = 0.15  # rad short of the knee's limit, as the shins come down
KNEE_DROP = 0.5  # foot radii by which a knee on the ground is lower than a foot
STAGES = (0.0, 0.2, 0.65, 1.0)  # of the time: sitting, shins down, rocked back, reared up
SHARING = 0.02  # m: weight of an even load on the supports, against a balanced one


def _on_shins(model: RobotModel, knee: float, pitch: float) -> Offset:
    """The trunk's offset with that angle between thigh and shin, and the nose up by `pitch`."""
    leg, (x, _, z) = model.legs[2], model.standing_feet[2].tolist()
    thigh, calf = leg.lengths
    hip = complex(x - calf, z - KNEE_DROP * leg.foot_radius) + cmath.rect(thigh, knee)
    origin = hip - complex(leg.shoulder[0], leg.shoulder[2]) * cmath.rect(1.0, pitch)
    return Offset(origin.real, 0.0, origin.imag, 0.0, -pitch)


def _knee_angle(model: RobotModel) -> float:
    """The angle of the knee that puts the centre of a level trunk over the shins."""
    thigh, calf = model.legs[2].lengths
    ahead = model.standing_centre[0] - model.legs[2].shoulder[0]
    along = (1 - dynamics_settings().support.kneel_margin) * calf
    return math.acos(min(max((along - ahead) / thigh, -0.5), 0.5))


@functools.cache
def kneel_offset(model: RobotModel) -> Offset | None:
    """The trunk's offset with both front feet free. None if the rear knees point forward."""
    pitch = dynamics_settings().support.kneel_pitch
    return _on_shins(model, _knee_angle(model), pitch) if _knee_behind(model) else None


def _knee_behind(model: RobotModel) -> bool:
    """Which way a foot swings as its knee lifts it tells where the knee is."""
    forward, _, up = model.kinematics.jacobians(model.standing_pose)[2, :, 2].tolist()
    return bool(forward * up > 0)


class Kneeling:
    """Servos the joints along a path on which the robot is always at rest on what bears it."""

    def __init__(self, body: WholeBody, sitting: Offset) -> None:
        model, self._settings = body.robot, dynamics_settings().support
        self._body, self._progress, self.offset = body, 0.0, sitting
        reared, angle = kneel_offset(model), _knee_angle(model)
        assert reared is not None
        folded = math.pi - max(-model.lower_limits[8], model.upper_limits[8]) + FOLD_MARGIN
        down = _on_shins(model, max(folded, math.pi / 6), -sitting.pitch * 0.8)
        back = within_reach(model, reared, _on_shins(model, angle, 0.0))
        self._way = (sitting, down, between(_on_shins(model, angle, 0.0), back, 0.8), reared)
        self._angles = self._aim = body.joints.position.copy()
        self._misfit = self._angles - planted_angles(model, sitting)
        self._velocity, self._torque = np.zeros((2, 12))
        self.contact = np.ones(4, dtype=bool)

    @property
    def reared(self) -> bool:
        return self._progress >= 1

    @property
    def over(self) -> bool:
        return self._progress <= 0

    def plan(self, wanted: bool, frame: float) -> None:
        model, reared = self._body.robot, self.reared
        step = frame / self._settings.kneel_time
        self._progress = min(max(self._progress + (step if wanted else -step), 0.0), 1.0)
        stage = min(int(np.searchsorted(STAGES, self._progress, "right")), len(STAGES) - 1)
        share = (self._progress - STAGES[stage - 1]) / (STAGES[stage] - STAGES[stage - 1])
        self.offset = between(self._way[stage - 1], self._way[stage], ease(share))
        goal = planted_angles(model, self.offset) + self._misfit * (1 - self._progress)
        if reared and not self.reared:  # the front legs are wherever their commands left them
            self._aim = np.concatenate((self._body.joints.position[:6], self._aim[6:]))
        most = self._settings.kneel_speed
        self._angles, self._velocity = self._aim, ((goal - self._aim) / frame).clip(-most, most)
        self._aim = self._angles + frame * self._velocity
        self.contact = np.array([stage < 3] * 2 + [True] * 2)
        self._torque = self._body.weight_torques() + self._bearing(stage > 1, stage < 3)

    def command(self, age: float, period: float) -> JointCommand:
        angles = self._angles + self._velocity * (age + period / 2)
        return self._body.hold(angles, self._velocity.copy(), self._torque.copy())

    def limb_commands(self, asked: LimbCommands) -> LimbCommands:
        return (asked[0], asked[1], None, None) if self.reared else (None,) * 4

    def _bearing(self, knees: bool, front: bool) -> Array:
        """The torques that carry the robot on the rear feet, and on these."""
        from scipy.optimize import nnls  # slow to import, and only the dynamic level needs it

        limbs, centre = self._body.limbs, self._body.centre_of_mass()
        supports = [(leg, np.zeros(3)) for leg in range(0 if front else 2, 4)]
        if knees:  # a knee's column and axis give the way from the foot to that knee
            supports += [
                (leg, np.cross(limbs.axes[leg, 2], limbs.columns[leg, 2])) for leg in (2, 3)
            ]
        levers = np.array([limbs.feet[leg] + way - centre for leg, way in supports])
        rows = np.vstack((np.ones(len(levers)), levers[:, :2].T, SHARING * np.eye(len(levers))))
        loads = nnls(rows, np.eye(len(rows))[0])[0] * self._body.robot.mass * GRAVITY
        torque = np.zeros((4, 3))
        for load, (leg, way) in zip(loads, supports, strict=True):
            torque[leg] -= load * (limbs.columns[leg] + np.cross(limbs.axes[leg], way)) @ UP
        return torque.ravel()
