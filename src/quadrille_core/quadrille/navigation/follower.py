"""Turns a trajectory into trunk velocities."""

from __future__ import annotations

import math

import numpy as np

from quadrille.geometry import STILL, Pose2, Twist2, wrap
from quadrille.limits import limits
from quadrille.messages.travel import SAMPLE_TIME, TrajectoryCommand
from quadrille.navigation.settings import settings
from quadrille.navigation.trajectory import TURN_LEVER, Trajectory

REJOIN_ROWS = 12  # of a new trajectory, searched for the point that the robot has reached
FASTEST_CORRECTION = 0.35  # m/s


class TrajectoryFollower:
    """Moves a reference along the trajectory, and steers the trunk after the reference.

    The reference keeps the trajectory's timing where it can. It slows to stop at the permit, to
    keep to the speed cap, and to wait for a trunk that has fallen behind. It never leaves the path.
    """

    def __init__(self) -> None:
        self._tracking = settings().tracking
        self._acceleration = limits().motion.acceleration
        self._trajectory: Trajectory | None = None
        self._permit = 0.0
        self.horizon = math.inf  # s: a second permit, for as much as the depth sensor has seen
        self._speed_cap = math.inf
        self.motor_cap = math.inf  # a second speed cap, for what the motors can do in the gait
        self._speed = 0.0  # of the reference, in arc per second
        self._resting = False
        self._rest_error = self._tracking.rest_error
        self._abandoned = 0
        self.course = 0
        self.progress = 0.0
        self._here, self._arc = Pose2(0.0, 0.0), 0.0  # of the reference

    def take(self, course: TrajectoryCommand) -> None:
        if course.id == self._abandoned:
            return
        if course.id != self.course:
            self._switch_to(Trajectory(course.poses))
            self.course = course.id
        elif self._trajectory is not None and course.poses is not self._trajectory.poses:
            self._follow(Trajectory(course.poses), self.progress)
        self._rest_error = min(self._tracking.rest_error, course.tolerance / 3)
        self._permit, self._speed_cap = course.permit, course.speed_cap

    def abandon(self) -> None:
        """Forgets the trajectory. It is not taken again."""
        self._abandoned = self.course or self._abandoned
        self._trajectory, self._speed, self.course, self.progress = None, 0.0, 0, 0.0

    def step(self, period: float, map_from_trunk: Pose2) -> Twist2:
        trajectory = self._trajectory
        if trajectory is None:
            return STILL
        (x, y, yaw), (trunk_x, trunk_y, trunk_yaw) = self._here, map_from_trunk
        dx, dy, turn = x - trunk_x, y - trunk_y, wrap(yaw - trunk_yaw)
        error = math.hypot(dx, dy)
        if self.progress < trajectory.duration:
            lag = max(self._tracking.lag, self._speed * period)  # or a run would keep on braking
            self._advance(trajectory, period, lagging=error > lag)
        else:
            self._speed = 0.0
        if self._rests(max(error, abs(turn))):
            return STILL
        next_x, next_y, next_yaw = self._here
        gain = min(self._tracking.position_gain, FASTEST_CORRECTION / (error + 1e-9))
        vx, vy = (next_x - x) / period + gain * dx, (next_y - y) / period + gain * dy
        yaw_rate = (next_yaw - yaw) / period + self._tracking.yaw_gain * turn
        heading = trunk_yaw + yaw_rate * period / 2
        cos, sin = math.cos(heading), math.sin(heading)
        return Twist2(cos * vx + sin * vy, cos * vy - sin * vx, yaw_rate)

    def _advance(self, trajectory: Trajectory, period: float, lagging: bool) -> None:
        braking, arc = self._tracking.braking, self._arc
        permit = min(self._permit, self.horizon)
        room = max(trajectory.arc_at(permit) - arc, 0.0)
        slowest = max(self._speed - braking * period, 0.0)
        speed = min(
            self._speed + 2 * self._acceleration * period,  # rows are a few frames apart
            max(0.0 if lagging else min(self._speed_cap, self.motor_cap), slowest),
        )
        if self._permit >= trajectory.duration:
            braking = self._acceleration  # most trajectories slow to their end by themselves
        lead = braking * period / 2
        stoppable = math.sqrt(lead * lead + 2 * braking * room) - lead
        speed = min(speed, max(stoppable, self._speed - self._acceleration * period))
        progress = min(self.progress + period, trajectory.duration)
        if (reached := trajectory.arc_at(progress)) > arc + speed * period:
            progress = max(trajectory.time_at(arc + speed * period), self.progress)
            reached = trajectory.arc_at(progress)
        self.progress, self._here, self._arc = progress, trajectory.pose(progress), reached
        self._speed = (reached - arc) / period

    def _rests(self, error: float) -> bool:
        """With hysteresis, so that the noise of localisation does not keep the legs stepping."""
        allowed = self._rest_error * (2 if self._resting else 1)
        self._resting = self._speed < 1e-6 and error < allowed
        return self._resting

    def _switch_to(self, trajectory: Trajectory) -> None:
        """A new trajectory starts with a stretch of the old one, some of it already walked."""
        progress = 0.0
        if self._trajectory is not None and self._speed > 1e-6 and trajectory.last:
            x, y, yaw = self._here
            first = trajectory.poses[0]
            moved = math.hypot(x - first[0], y - first[1], TURN_LEVER * wrap(yaw - first[2]))
            times = np.arange(min(REJOIN_ROWS, trajectory.last) + 1) * SAMPLE_TIME
            progress = float(np.interp(moved, trajectory.arc[: len(times)], times))
        self._follow(trajectory, progress)

    def _follow(self, trajectory: Trajectory, progress: float) -> None:
        self._trajectory, self.progress = trajectory, progress
        self._here, self._arc = trajectory.pose(progress), trajectory.arc_at(progress)
