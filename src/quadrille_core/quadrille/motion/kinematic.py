"""The kinematic mechanism: feet stay on their footholds, and inverse kinematics poses the legs.

A point of `odom` is a pair: the complex number x + iy, and a height.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import STILL, Array, Pose2, Twist2, ease
from quadrille.messages.body import NO_OFFSET, Actuation, Level, Odometry
from quadrille.messages.motion import Ground
from quadrille.motion.mechanism import Handover, Intent, LimbCommand
from quadrille.motion.posed import PosingMechanism, narrowed
from quadrille.motion.settings import skill_settings
from quadrille.motion.trunk import travel, trunk_axes, with_offset, without_offset
from quadrille.motion.trunk_controller import walking_sway

Spot = tuple[complex, float]
ORIGIN = Pose2(0.0, 0.0)
COMMITTED = 0.5  # share of a swing after which its height, and a chosen foothold, stay as they are


class _Trunk:
    """The trunk's whole pose in `odom`."""

    __slots__ = ("axes", "height", "place")

    def __init__(self, odometry: Odometry) -> None:
        x, y, yaw = odometry.odom_from_trunk
        self.place, self.height = complex(x, y), odometry.z
        self.axes = trunk_axes(odometry.roll, odometry.pitch, yaw)

    def outward(self, x: float, y: float, z: float) -> Spot:
        (a, a_up), (b, b_up), (c, c_up) = self.axes
        return self.place + a * x + b * y + c * z, self.height + a_up * x + b_up * y + c_up * z

    def inward(self, spot: Spot) -> list[float]:
        place, height = (spot[0] - self.place).conjugate(), spot[1] - self.height
        return [(axis * place).real + up * height for axis, up in self.axes]


@dataclass(slots=True)
class _Foot:
    home: list[float]  # where it stands, trunk frame
    spot: Spot  # where it is, less a swing's lift
    foothold: Spot | None = None  # where it will land, while it swings
    share: float = 0.0  # of the way there that it has come
    lift: float = 0.0  # m at the top of this swing
    steep: bool = False  # it has something to clear, so it rises and falls more squarely
    astray: bool = False  # the trunk has moved since its foothold was chosen


class KinematicMechanism(PosingMechanism):
    """The mechanism that keeps feet on footholds, and poses legs by inverse kinematics."""

    level = Level.KINEMATIC

    def __init__(self, model: RobotModel, start: Pose2, handover: Handover | None = None) -> None:
        super().__init__(model, start, handover)
        self._feet: list[_Foot] = []  # empty until it is known where the trunk is
        self._earlier: Odometry | None = None  # the last frame's, without the offset
        self._asked = handover.odometry.twist if handover else STILL
        self._handover, self._rested_at = handover, self._odometry
        self._reach = skill_settings().foothold.reach * model.standing_height
        self._margin = skill_settings().walk_margin * model.standing_height
        self._radius = model.legs[0].foot_radius

    def act(self, intent: Intent, period: float) -> Actuation:
        twist, clock = self._expected(intent.twist), self.clock
        moving = twist != STILL
        if self._is_answered(intent) and not moving and self._odometry is self._rested_at:
            return self._resting
        self._rested_at = self._odometry
        stance = self._coming_stance(twist, period)
        trunk = _Trunk(stance)
        if not self._feet:
            self._plant(intent.ground)
        stepping = moving or any(foot.astray for foot in self._feet)
        pace = self._step_clock(intent, twist, period, stepping)
        spots = []
        for foot, swing in zip(self._feet, clock.swings(), strict=True):
            if swing is not None:
                self._aim(foot, trunk, twist, (1 - swing) / pace, pace, intent.ground)
                spots.append(_swing(foot, swing))
                foot.astray = False
            else:
                if foot.foothold is not None:
                    foot.spot, foot.foothold = foot.foothold, None
                foot.share = 0.0
                spots.append(foot.spot)
            foot.astray |= moving
        sway = None
        if clock.running and clock.gait.sway:
            feet = [complex(*trunk.inward(spot)[:2]) for spot in spots]
            centre = complex(*self.model.standing_centre[:2])
            sway = walking_sway(clock, feet, centre, twist.vx / pace, self._margin)
        offset = self._trunk_controller.step(intent, period, sway)
        if offset is not NO_OFFSET:
            trunk = _Trunk(with_offset(stance, offset))
            spots = [(place, height + self._trunk_controller.lift) for place, height in spots]
        limbs = functools.partial(self._pose, trunk, spots, self._trunk_controller.limbs)
        return self._actuate(intent, offset, limbs, period)

    def _expected(self, wanted: Twist2) -> Twist2:
        """The wanted twist, plus what the body is doing unasked, as when it is pushed."""
        asked, measured, self._asked = self._asked, self._odometry.twist, wanted
        if measured == asked:
            return wanted
        return Twist2(*(w + (m - a) for w, m, a in zip(wanted, measured, asked, strict=True)))

    def _coming_stance(self, twist: Twist2, period: float) -> Odometry:
        now = without_offset(self._odometry, self._odometry.offset)
        earlier, self._earlier = self._earlier or now, now
        pose = travel(now.odom_from_trunk, twist, period)
        roll, pitch = 2 * now.roll - earlier.roll, 2 * now.pitch - earlier.pitch
        return Odometry(pose, twist, 2 * now.z - earlier.z, roll, pitch)

    def _plant(self, ground: Ground | None) -> None:
        """Sets the feet under the hips, or where the last mechanism had them."""
        assert self._earlier is not None
        stance, homes = _Trunk(self._earlier), self.model.standing_feet.tolist()
        spots = [stance.outward(*home) for home in homes]
        if self._handover is not None:
            trunk, feet = _Trunk(self._odometry), self.model.kinematics.feet(self._handover.angles)
            spots = [
                (trunk.outward(*f)[0], z) for f, (_, z) in zip(feet.tolist(), spots, strict=True)
            ]
        for home, (place, height), swing in zip(homes, spots, self.clock.swings(), strict=True):
            if ground is not None:
                height = self._near(height, ground.height_at(place.real, place.imag))
            foot = _Foot(home, (place, height), share=ease(swing or 0.0), astray=self.clock.running)
            self._feet.append(foot)

    def _aim(
        self,
        foot: _Foot,
        trunk: _Trunk,
        twist: Twist2,
        swing_left: float,
        pace: float,
        ground: Ground | None,
    ) -> None:
        """Aims a foot at where its home will be in the next mid-stance, or safely near it."""
        gait, (x, y, z) = self.clock.gait, foot.home
        if ground is not None and foot.foothold is not None and foot.share > COMMITTED:
            return
        stance_time = gait.stance_time / pace
        if not gait.sway and (sideways := twist.vy + twist.yaw_rate * x):
            y = narrowed(y, sideways, stance_time)
        ahead = travel(ORIGIN, twist, swing_left * gait.swing_time + stance_time / 2)
        place, height = trunk.outward(*ahead.compose(Pose2(x, y))[:2], z)
        lift = self._swing_height(gait, pace)
        foot.steep = False
        if ground is not None:
            x, y, z = ground.foothold(place.real, place.imag, self._reach)
            place, height = complex(x, y), self._near(height, z)
            start, start_height = foot.spot
            top = self._near(height, ground.highest((start.real, start.imag), (x, y)))
            foot.steep = top > min(start_height, height) + lift / 4
            lift = max(lift, top - min(start_height, height) + lift / 4)
        foot.foothold = (place, height)
        foot.lift = lift if foot.share <= COMMITTED or not foot.lift else foot.lift

    def _near(self, usual: float, ground: float) -> float:
        """The height of a foot on that ground, as far as a leg that is usually there can go."""
        most = self.model.standing_height / 2
        return min(max(ground + self._radius, usual - most), usual + most)

    def _pose(self, trunk: _Trunk, spots: list[Spot], limbs: Sequence[LimbCommand | None]) -> Array:
        return self._solve(np.array([trunk.inward(spot) for spot in spots]), limbs)


def _swing(foot: _Foot, swing: float) -> Spot:
    """It leaves and meets the ground at rest, and bends toward a foothold that moves."""
    assert foot.foothold is not None
    share = ease(swing)
    step = (share - foot.share) / (1 - foot.share) if foot.share < 1 else 1.0
    (place, height), (end, end_height) = foot.spot, foot.foothold
    place, height = place + step * (end - place), height + step * (end_height - height)
    foot.spot, foot.share = (place, height), share
    return place, height + foot.lift * math.sin(math.pi * swing) ** (1 if foot.steep else 2)
