"""The dynamic mechanism: from IMU and joint readings to joint torques."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import Array, Pose2, Twist2
from quadrille.messages.body import Actuation, Level, Odometry, Sense
from quadrille.motion.dynamic.balance import Balance
from quadrille.motion.dynamic.estimator import Estimator
from quadrille.motion.dynamic.footwork import Footwork, Outlook, nearest_phase, swing
from quadrille.motion.dynamic.reference import Centroid, Ground, Reference
from quadrille.motion.dynamic.schedule import plan_contacts
from quadrille.motion.dynamic.settings import dynamics_settings
from quadrille.motion.dynamic.whole_body import FootMotion, Posture, WholeBody
from quadrille.motion.gait import TROT, GaitClock, load_gait
from quadrille.motion.mechanism import Intent


class DynamicMechanism:
    """Starts on its feet: standing, or in mid-stride if it is given the `twist` that it has."""

    level = Level.DYNAMIC

    def __init__(self, model: RobotModel, start: Pose2, twist: Twist2 | None = None) -> None:
        self._model, self._settings = model, dynamics_settings()
        self.clock = GaitClock(load_gait(TROT, model.standing_height))
        self._whole_body = WholeBody(model, self._settings.servo)
        self._estimator = Estimator(start, model.legs[0].foot_radius, self._settings.estimator)
        self._footwork = Footwork(model, self._settings.stepping)
        self._balance = Balance(self._whole_body.inertia, self._settings.mpc)
        self._contact = np.ones(4, dtype=bool)
        self._odometry = Odometry(start, twist or Twist2(), model.standing_height)
        self._in_stride = twist is not None
        self._observed: float | None = None
        self._fallen = False

    @property
    def ready(self) -> bool:
        return self._observed is not None and not self._fallen

    @property
    def failed_solves(self) -> int:
        """How often the MPC has had to fall back on sharing the weight equally."""
        return self._balance.failures

    def observe(self, now: float, sense: Sense) -> Odometry:
        if sense.imu is None or sense.joints is None:
            return self._odometry
        estimator, imu = self._estimator, sense.imu
        rotation = estimator.orientation(imu)
        self._posture = self._whole_body.update(rotation, imu.angular_velocity, sense.joints)
        if self._observed is None:
            self._begin(self._posture)
        else:
            estimator.update(imu, self._posture, self._contact, now - self._observed)
        self._observed = now
        self._fallen |= self._is_down(self._posture)
        odometry = estimator.odometry(self._posture)
        if self._fallen:  # feet that are off the ground say nothing of the trunk's motion
            odometry = replace(
                self._odometry, twist=Twist2(), roll=odometry.roll, pitch=odometry.pitch
            )
        self._odometry = odometry
        return odometry

    def act(self, intent: Intent, period: float) -> Actuation:
        if not self.ready:
            self.clock.running, self.clock.phase = False, 0.0
            return Actuation(self.level, joints=self._whole_body.limp())
        body = self._centroid()
        self._reference.advance(intent.twist, body, period)
        stepping = self._must_step(intent.twist, body)
        self.clock.advance(period, stepping, load_gait(intent.gait, self._model.standing_height))
        outlook = Outlook(body, self._reference, self._ground, self.clock.gait)
        feet = self._estimator.position + self._posture.feet
        contact = self.clock.contacts(-period / 2)
        if contact != self._contact.tolist() or self._balance.due(period):
            self._contact = np.array(contact)
            self._replan(stepping, feet, outlook, period)
        self._balance.age(period)
        motion = self._foot_motion(feet, outlook, period)
        command = self._whole_body.command(self._contact, self._balance.plan, motion)
        return Actuation(self.level, joints=command)

    def _begin(self, posture: Posture) -> None:
        estimator, centre = self._estimator, self._whole_body.standing_centre
        estimator.begin(posture)
        if self._in_stride:
            self._find_stride(posture)
        height = float(centre[2] - self._model.standing_feet[0, 2])
        self._ground = Ground(estimator.footing)
        self._reference = Reference(self._centroid(), centre, height, self._settings.reference)

    def _find_stride(self, posture: Posture) -> None:
        estimator, clock, twist = self._estimator, self.clock, self._odometry.twist
        estimator.velocity = posture.odom_from_trunk @ (twist.vx, twist.vy, 0.0)
        heights = posture.feet[:, 2] - posture.feet[:, 2].min()
        clock.phase = nearest_phase(clock.gait, heights, posture.sole_velocities[:, 2])
        clock.running = True
        self._contact = np.array(clock.contacts())
        standing = estimator.position + self._model.standing_feet @ posture.odom_from_trunk.T
        for leg, progress in enumerate(clock.swings()):
            if progress is not None:
                since = clock.gait.stance_time / 2 + progress * clock.gait.swing_time
                estimator.footing[leg, :2] = (standing[leg] - since * estimator.velocity)[:2]

    def _is_down(self, posture: Posture) -> bool:
        tipped = posture.odom_from_trunk[2, 2] < math.cos(self._settings.fallen_tilt)
        height = -min(posture.feet[:, 2].tolist()) / self._model.standing_height
        return bool(tipped or height < self._settings.fallen_height)

    def _centroid(self) -> Centroid:
        posture, estimator = self._posture, self._estimator
        return Centroid(
            estimator.position + posture.centre,
            estimator.velocity + posture.centre_velocity,
            posture.odom_from_trunk,
            posture.angular_velocity,
            self._odometry.odom_from_trunk.yaw,
        )

    def _must_step(self, twist: Twist2, body: Centroid) -> bool:
        settings = self._settings.stepping
        if max(twist.speed, abs(twist.yaw_rate)) > settings.least_speed:
            return True
        if self.clock.running and abs(body.travel) > settings.settled_speed:
            return True
        return self._footwork.off_balance(body, self._estimator.footing)

    def _replan(self, stepping: bool, feet: Array, outlook: Outlook, period: float) -> None:
        mpc = self._settings.mpc
        share = min(mpc.replan_period / self._settings.reference.slope_time, 1.0)
        self._ground.follow(self._estimator.footing, share)
        schedule = plan_contacts(self.clock, stepping, period, mpc)
        levers = self._footwork.levers(schedule, feet, outlook)
        levers[..., 2] -= self._model.legs[0].foot_radius
        accelerations = self._footwork.accelerations(schedule, outlook)
        self._balance.replan(schedule, levers, accelerations, outlook)

    def _foot_motion(self, feet: Array, outlook: Outlook, period: float) -> FootMotion:
        """A command is held for the whole control step, so it aims at that step's middle."""
        gait, motion = outlook.gait, np.zeros((3, 4, 3))
        for leg, phase in enumerate(self.clock.leg_phases(-period / 2)):
            if not self._contact[leg]:
                progress = (phase - gait.duty) / (1 - gait.duty)
                landing = (1 - progress) * gait.swing_time + period / 2
                foothold = self._footwork.foothold(leg, landing, outlook)
                motion[:, leg] = swing(self._estimator.footing[leg], foothold, progress, gait)
                lag = period / 4 * (motion[1, leg] + self._estimator.velocity)
                motion[0, leg] -= feet[leg] + lag
        return FootMotion(motion[0], motion[1] - self._estimator.velocity, motion[2])
