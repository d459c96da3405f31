"""What the two cheaper mechanisms share: they ask the body for a twist, and pose its limbs."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from quadrille.body.model import RobotModel
from quadrille.geometry import STILL, Array, Pose2, Twist2
from quadrille.messages.body import NO_OFFSET, Actuation, Level, Odometry, Offset, Posture, Sense
from quadrille.motion.gait import PLAIN, TROT, Gait, GaitClock, load_gait
from quadrille.motion.joint_rate_limiter import JointRateLimiter
from quadrille.motion.mechanism import Handover, Intent, LimbCommand
from quadrille.motion.settings import skill_settings
from quadrille.motion.trunk_controller import TrunkController

NARROWEST = 0.5  # share of the standing width


class PosingMechanism:
    """The base of mechanisms that ask the body for a twist, and only pose its limbs."""

    level: Level
    ready = True
    fallen = False

    def __init__(self, model: RobotModel, start: Pose2, handover: Handover | None = None) -> None:
        self.model = model
        self._named, self._gait = (TROT, PLAIN), load_gait(TROT, model.standing_height)
        self.clock = handover.clock if handover else GaitClock(self._gait)
        self._corner: list[float] = abs(model.standing_feet[:, :2]).max(axis=0).tolist()
        knee = float(model.velocity_limits[2]) * model.legs[0].lengths[1]
        self._lift_speed = skill_settings().lift_speed * knee
        self._odometry = Odometry(start, STILL, model.standing_height)
        self._trunk_controller = TrunkController(model, handover.offset if handover else NO_OFFSET)
        self._reported_posture: Posture | None = None  # of a body that takes postures by itself
        self._rested: Intent | None = None  # the Intent that `_resting` goes on answering
        self._resting = Actuation(self.level)
        angles = handover.angles if handover else None
        self._joints = JointRateLimiter(model.velocity_limits, angles)

    @property
    def posture(self) -> Posture:
        return self._reported_posture or self._trunk_controller.posture

    @property
    def free(self) -> tuple[bool, ...]:
        return self._trunk_controller.free

    @property
    def offset(self) -> Offset:
        return self._odometry.offset

    def observe(self, now: float, sense: Sense) -> Odometry:
        if sense.odometry is not None:
            self._odometry = sense.odometry
        self._reported_posture = sense.posture or self._reported_posture
        return self._odometry

    def _step_clock(self, intent: Intent, twist: Twist2, period: float, stepping: bool) -> float:
        """Advances the clock, and gives the pace at which it ran."""
        if (named := (intent.gait, intent.stride)) != self._named:
            self._named = named
            self._gait = load_gait(intent.gait, self.model.standing_height, intent.stride)
        (x, y), turning = self._corner, abs(twist.yaw_rate)
        fastest_foot = math.hypot(abs(twist.vx) + turning * y, abs(twist.vy) + turning * x)
        pace = self.clock.gait.pace(fastest_foot)
        self.clock.advance(period * pace, stepping, self._gait)
        return pace

    def _swing_height(self, gait: Gait, pace: float) -> float:
        """Lower where the steps are too quick for the knee's motor."""
        return min(gait.swing_height, self._lift_speed * gait.swing_time / pace / math.pi)

    def _is_answered(self, intent: Intent) -> bool:
        """Whether `_resting` still answers that Intent."""
        return intent is self._rested and not self._joints.lagging

    def _actuate(
        self, intent: Intent, offset: Offset, pose: Callable[[], Array], period: float
    ) -> Actuation:
        trunk, limbs = None if offset is NO_OFFSET else offset, self._joints.limit(pose, period)
        self._resting = Actuation(self.level, intent.twist, None, limbs, trunk)
        self._rested = None if self.clock.running or self._trunk_controller.busy else intent
        return self._resting

    def _solve(self, feet: Array, limbs: Sequence[LimbCommand | None]) -> Array:
        angles = self.model.kinematics.inverse(feet)
        for leg, limb in enumerate(limbs):
            if limb is not None:
                angles[3 * leg : 3 * leg + 3] = limb.angles
        return angles


def narrowed(y: float, sideways: float, stance_time: float) -> float:
    """The middle of a foot's sweep, drawn in so that the sweep ends where the foot would stand."""
    return math.copysign(max(abs(y) - abs(sideways) * stance_time / 2, NARROWEST * abs(y)), y)
