"""The kinematic mechanism: feet stay on their footholds, and inverse kinematics poses the legs.

A point of `odom` is a pair: the complex number x + iy, and a height.
"""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import Array, Pose2, Twist2
from quadrille.messages.body import Actuation, Level, Odometry, Sense
from quadrille.motion.mechanism import Intent
from quadrille.motion.posed import PosingMechanism
from quadrille.motion.trunk import STILL, travel, trunk_axes

Spot = tuple[complex, float]


class _Trunk:
    """The trunk's whole pose in `odom`."""

    __slots__ = ("axes", "height", "place")

    def __init__(self, pose: Pose2, z: float, roll: float, pitch: float) -> None:
        self.place, self.height = complex(pose.x, pose.y), z
        self.axes = trunk_axes(roll, pitch, pose.yaw)

    def outward(self, x: float, y: float, z: float) -> Spot:
        (a, a_up), (b, b_up), (c, c_up) = self.axes
        return self.place + a * x + b * y + c * z, self.height + a_up * x + b_up * y + c_up * z

    def inward(self, spot: Spot) -> list[float]:
        place, height = (spot[0] - self.place).conjugate(), spot[1] - self.height
        return [(axis * place).real + up * height for axis, up in self.axes]


@dataclass(slots=True)
class _Foot:
    home: list[float]  # where it stands, trunk frame
    planted: Spot  # where it is, or last was, on the ground
    foothold: Spot | None = None  # where it will land, while it swings
    astray: bool = False  # the trunk has moved since it last landed


class KinematicMechanism(PosingMechanism):
    level = Level.KINEMATIC

    def __init__(self, model: RobotModel, start: Pose2) -> None:
        super().__init__(model, start)
        self._feet: list[_Foot] = []  # empty while it stands
        self._earlier = self._odometry
        self._asked = STILL

    def observe(self, now: float, sense: Sense) -> Odometry:
        self._earlier = self._odometry
        return super().observe(now, sense)

    def act(self, intent: Intent, period: float) -> Actuation:
        twist = self._expected(intent.twist)
        moving = twist != STILL
        if not (moving or self.clock.running):
            self._feet = []
            return self._standing
        if not self._feet:
            self._plant()
        stepping = moving or any(foot.astray for foot in self._feet)
        pace = self._step_clock(intent.gait, twist, period, stepping)
        pose = travel(self._odometry.odom_from_trunk, twist, period)
        now, earlier = self._odometry, self._earlier
        trunk = _Trunk(
            pose, 2 * now.z - earlier.z, 2 * now.roll - earlier.roll, 2 * now.pitch - earlier.pitch
        )
        spots = []
        for foot, swing in zip(self._feet, self.clock.swings(), strict=True):
            if swing is not None:
                foot.foothold = self._foothold(foot, trunk, twist, swing, pace)
                spots.append(_arc(foot.planted, foot.foothold, swing, self.clock.gait.swing_height))
            else:
                if foot.foothold is not None:
                    foot.planted, foot.foothold, foot.astray = foot.foothold, None, False
                spots.append(foot.planted)
            foot.astray |= moving
        return Actuation(
            self.level, intent.twist, None, functools.partial(self._pose, trunk, spots)
        )

    def _expected(self, wanted: Twist2) -> Twist2:
        """The wanted twist, plus what the body is doing unasked, as when it is pushed."""
        asked, measured, self._asked = self._asked, self._odometry.twist, wanted
        if measured == asked:
            return wanted
        return Twist2(*(w + (m - a) for w, m, a in zip(wanted, measured, asked, strict=True)))

    def _plant(self) -> None:
        now = self._earlier = self._odometry
        trunk = _Trunk(now.odom_from_trunk, now.z, now.roll, now.pitch)
        homes = self.model.standing_feet.tolist()
        self._feet = [_Foot(home, trunk.outward(*home)) for home in homes]

    def _foothold(
        self, foot: _Foot, trunk: _Trunk, twist: Twist2, swing: float, pace: float
    ) -> Spot:
        """Where the foot's home will be halfway through its next stance, on the trunk's slope."""
        gait, (x, y, z) = self.clock.gait, foot.home
        ahead = travel(
            Pose2(0.0, 0.0), twist, ((1 - swing) * gait.swing_time + gait.stance_time / 2) / pace
        ).compose(Pose2(x, y))
        return trunk.outward(ahead.x, ahead.y, z)

    def _pose(self, trunk: _Trunk, spots: list[Spot]) -> Array:
        return self.model.kinematics.inverse(np.array([trunk.inward(spot) for spot in spots]))


def _arc(start: Spot, end: Spot, swing: float, height: float) -> Spot:
    """A swing that leaves and meets the ground at rest."""
    share = swing * swing * (3 - 2 * swing)
    lift = height * math.sin(math.pi * swing) ** 2
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1]) + lift
