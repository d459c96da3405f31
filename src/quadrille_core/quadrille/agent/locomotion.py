"""The node that moves the body: state estimate, the last check before motion, and a mechanism."""

from __future__ import annotations

import math

import numpy as np

from quadrille.agent.part import Brief, Handler, Part
from quadrille.agent.switchboard import EARLY
from quadrille.body.model import load_model
from quadrille.geometry import Pose2, Twist2
from quadrille.limits import limits
from quadrille.messages.base import Message
from quadrille.messages.body import Actuation, Estimate, Joints, Level, Odometry, Sense
from quadrille.messages.orders import Stop
from quadrille.messages.travel import Course
from quadrille.motion.governor import Governor
from quadrille.motion.levels import make_mechanism
from quadrille.motion.localiser import Localiser
from quadrille.motion.mechanism import Intent
from quadrille.motion.settings import locomotion_settings
from quadrille.motion.trunk import STILL
from quadrille.navigation.follower import Follower


class Locomotion(Part):
    """Answers each Sense with one Actuation, then once a frame an Estimate, then the Scan if any.

    `odometry`, `map_from_odom` and `joints()` are what odom, tf and joint_states carry.
    """

    def __init__(self, brief: Brief) -> None:
        robot, settings, rates = brief.robot, locomotion_settings(), limits().rates
        self.model = load_model(robot.model)
        self.level = robot.level or Level.KINEMATIC
        self.mechanism = make_mechanism(self.level, self.model, robot.at)
        self.odometry = Odometry(robot.at, STILL, self.model.standing_height)
        self.stopped = False
        dynamic = self.level is Level.DYNAMIC
        drift = settings.localiser.dynamic if dynamic else settings.localiser.posed
        # Software that restarts cannot know how far its body got from the scenario's start.
        self._localiser = Localiser(robot.at, drift, trusted=brief.boot == 1)
        self._follower = Follower()
        self._governor = Governor(robot.speed or settings.top_speed)
        self._frame, self._step = rates.frame, rates.control if dynamic else rates.frame
        self._frame_due = -math.inf
        self._intent = Intent()
        self._measured: Joints | None = None
        self._actuations = (Actuation(self.level),) * 2  # the last two, the older first

    @property
    def map_from_odom(self) -> Pose2:
        return self._localiser.map_from_odom

    @property
    def command(self) -> Twist2:
        """The twist that last passed the check before motion."""
        return self._intent.twist

    def joints(self) -> Joints:
        """As measured, or else as posed at the instant of `odometry`."""
        if self._measured is not None:
            return self._measured
        now, following = (
            self.model.standing_pose if actuation.limbs is None else actuation.limbs()
            for actuation in self._actuations
        )
        return Joints(now, (following - now) / self._step, np.zeros_like(now))

    def handlers(self) -> dict[type[Message], Handler]:
        return {Sense: self._on_sense, Course: self._on_course, Stop: self._on_stop}

    def _on_sense(self, now: float, sense: Sense) -> list[Message]:
        self.odometry = self.mechanism.observe(now, sense)
        self._measured = sense.joints or self._measured
        if self._frame_due == -math.inf and sense.odometry is not None:
            self._governor.twist = sense.odometry.twist  # a restart may find the body moving
        new_frame = now >= self._frame_due
        if new_frame or sense.fix is not None:
            self._localiser.advance(self.odometry.odom_from_trunk, self._frame * new_frame)
        if sense.fix is not None:
            self._localiser.correct(sense.fix)
        said: list[Message] = []
        if new_frame:
            self._frame_due = now + self._frame - self._step / 2 - EARLY
            said.append(self._steer())
        actuation = self.mechanism.act(self._intent, self._step)
        self._actuations = (self._actuations[1], actuation)
        if sense.scan is not None:
            said.append(sense.scan)
        return [actuation, *said]

    def _steer(self) -> Estimate:
        """Chooses the frame's Intent."""
        follower, pose = self._follower, self._localiser.map_from_trunk
        ready = self.mechanism.ready and self._localiser.trusted
        wanted = follower.step(self._frame, pose) if ready and not self.stopped else STILL
        twist = self._governor.limit(wanted, self._frame)
        if twist is not self._intent.twist:
            self._intent = Intent(twist)
        return Estimate(
            pose, self.odometry.twist, self.level, ready, follower.course, follower.progress
        )

    def _on_course(self, now: float, course: Course) -> tuple[()]:
        self._follower.take(course)
        if self.stopped:  # abandoned rather than ignored, so that a release does not revive it
            self._follower.abandon()
        return ()

    def _on_stop(self, now: float, stop: Stop) -> tuple[()]:
        self.stopped = stop.latched
        if stop.latched:
            self._follower.abandon()
        return ()
