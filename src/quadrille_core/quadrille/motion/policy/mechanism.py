"""The mechanism that walks by a policy: from readings and a twist to joint targets."""

from __future__ import annotations

import math
import statistics
from collections import deque
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import STILL, Array, Pose2, Twist2
from quadrille.messages.body import (
    NO_OFFSET,
    Actuation,
    Imu,
    JointCommand,
    Level,
    Odometry,
    Posture,
    Sense,
)
from quadrille.messages.motion import Ground
from quadrille.motion.dynamic.proprioception import Proprioception
from quadrille.motion.dynamic.recovery import Recovery, has_fallen
from quadrille.motion.dynamic.settings import dynamics_settings
from quadrille.motion.gait import TROT, GaitClock, load_gait
from quadrille.motion.mechanism import NONE_FREE, Handover, Intent
from quadrille.motion.policy.manifest import JOINTS, HistoryOrder, Term
from quadrille.motion.policy.network import load_policy

STEPPING = 0.08  # m/s above which it has not yet come to rest
CATCHING_UP = 0.6  # s in which a lasting error of speed is added to the command
MOST_TRIM = 0.3  # of the command's limits


class PolicyMechanism:
    """The dynamic level by a network, on the estimated state. It only travels.

    The estimator and the getting up are the MPC's. Which feet are down is read from the torques.
    """

    level = Level.DYNAMIC
    posture, free, offset = Posture.STANDING, NONE_FREE, NO_OFFSET

    def __init__(
        self, model: RobotModel, start: Pose2, handover: Handover | None = None, *, controller: Path
    ) -> None:
        self._settings, self._handover = dynamics_settings(), handover
        self._policy = load_policy(controller, model)
        self._manifest = manifest = self._policy.manifest
        self._ours = np.array([model.joint_names.index(name) for name in manifest.joints])
        self._theirs = np.argsort(self._ours)
        self._gains = [np.resize(k, JOINTS)[self._theirs] for k in (manifest.kp, manifest.kd)]
        self._state = Proprioception(model, start, handover)
        self._body = self._state.body
        self.clock = GaitClock(load_gait(TROT, model.standing_height))
        self._recovery: Recovery | None = None
        self._grounded = False  # whether its height has been set since it last rose
        self._restart()

    @property
    def ready(self) -> bool:
        return (self._state.time is not None or self._handover is not None) and not self.fallen

    @property
    def fallen(self) -> bool:
        return self._recovery is not None

    def observe(self, now: float, sense: Sense) -> Odometry:
        state = self._state
        if sense.imu is None or sense.joints is None:
            return state.odometry
        self._imu: Imu = sense.imu
        if self._recovery is not None:
            state.read_fallen(now, sense)
        else:
            state.read(now, sense)
            if has_fallen(self._body, state.odometry, self._settings.falls):
                self._recovery = Recovery(self._body, self._settings.falls)
        return state.odometry

    def act(self, intent: Intent, period: float) -> Actuation:
        if self._state.time is None:
            return Actuation(self.level, joints=self._body.limp())
        if self._recovery is not None:
            command = self._recovery.command(period)
            if self._recovery.done:
                self._recovery = None
                self._restart()
            return Actuation(self.level, joints=command)
        moving = self._state.odometry.twist.speed > STEPPING
        self.clock.advance(period, intent.twist != STILL or moving)
        self._due -= period
        if self._due < -period / 2:
            self._due += 1 / self._manifest.rate
            self._think(intent.twist)
            self._correct_height(intent.ground)
        if not np.isfinite(self._targets).all():
            self._recovery = Recovery(self._body, self._settings.falls)
            return Actuation(self.level, joints=self._body.limp())
        zeros = np.zeros(JOINTS)
        return Actuation(self.level, joints=JointCommand(self._targets, zeros, zeros, *self._gains))

    def _correct_height(self, ground: Ground | None) -> None:
        """Draws feet that are near the known ground on to it, and any feet after a rise."""
        estimator, robot = self._state.estimator, self._body.robot
        settings = self._settings.estimator
        feet = estimator.feet(self._body.limbs)[self._state.contacts.touching]
        gaps = [z - (ground.height_at(x, y) if ground else 0.0) for x, y, z in feet.tolist()]
        if gaps:
            gap = statistics.median(gaps) - robot.legs[0].foot_radius
            near = abs(gap) < settings.floor_tolerance * robot.standing_height
            share = near / self._manifest.rate / settings.floor_time if self._grounded else 1.0
            estimator.move(np.array([0.0, 0.0, -share * gap]))
            self._grounded = True

    def _restart(self) -> None:
        self._grounded = False
        self._frames: deque[list[Array]] = deque(maxlen=self._manifest.history)
        self._action, self._trim, self._due = np.zeros(JOINTS), np.zeros(3), 0.0

    def _think(self, twist: Twist2) -> None:
        manifest, terms = self._manifest, self._terms(self._command(twist))
        frame = [terms[item.term] * item.scale for item in manifest.observation]
        self._frames.extend([frame] * (1 if self._frames else manifest.history))
        limit = manifest.action_limit or math.inf
        self._action = self._policy.action(self._history()).clip(-limit, limit)
        self._targets = (manifest.default_pose + self._action * manifest.action_scale)[self._theirs]

    def _history(self) -> Array:
        match self._manifest.history_order:
            case HistoryOrder.NEWEST_FIRST:
                groups: Iterable[Sequence[Array]] = reversed(self._frames)
            case HistoryOrder.OLDEST_FIRST:
                groups = self._frames
            case HistoryOrder.BY_TERM:
                groups = zip(*self._frames, strict=True)
        return np.concatenate([part for group in groups for part in group])

    def _command(self, twist: Twist2) -> Array:
        """The twist plus what the robot lacks of it, since policies fall short of slow ones."""
        most = np.array(self._manifest.command_limits)
        lacking = np.subtract(twist, self._state.odometry.twist) / self._manifest.rate / CATCHING_UP
        trim = (self._trim + lacking).clip(-MOST_TRIM * most, MOST_TRIM * most)
        self._trim = trim * (twist != STILL)
        return np.asarray((twist + self._trim).clip(-most, most))

    def _terms(self, command: Array) -> dict[Term, Array]:
        joints, odom_from_trunk = self._body.joints, self._body.odom_from_trunk
        return {
            Term.LINEAR_VELOCITY: self._state.estimator.velocity @ odom_from_trunk,
            Term.ANGULAR_VELOCITY: self._imu.angular_velocity,
            Term.GRAVITY: -odom_from_trunk[2],
            Term.COMMAND: command,
            Term.JOINT_POSITIONS: joints.position[self._ours] - self._manifest.default_pose,
            Term.JOINT_VELOCITIES: joints.velocity[self._ours],
            Term.LAST_ACTION: self._action,
        }
