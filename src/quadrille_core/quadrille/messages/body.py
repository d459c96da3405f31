"""What passes between a robot's software and its body, simulated or real."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from quadrille.geometry import Array, Pose2, Twist2
from quadrille.messages.base import Message


class Level(StrEnum):
    """The motion control mechanism that moves the trunk."""

    KEYFRAME = "keyframe"
    KINEMATIC = "kinematic"
    DYNAMIC = "dynamic"


@dataclass(frozen=True, slots=True, eq=False)
class Imu:
    orientation: Array  # quaternion x, y, z, w of the trunk, with a drifting yaw
    angular_velocity: Array  # rad/s, trunk frame
    acceleration: Array  # m/s^2, trunk frame, with gravity's reaction


@dataclass(frozen=True, slots=True, eq=False)
class Joints:
    """The twelve leg joints in the model's order: FL, FR, RL, RR, each from hip to knee."""

    position: Array
    velocity: Array
    effort: Array


@dataclass(frozen=True, slots=True, eq=False)
class JointCommand:
    """For each joint's servo: torque + stiffness * position error + damping * velocity error."""

    position: Array
    velocity: Array
    torque: Array
    stiffness: Array
    damping: Array


@dataclass(frozen=True, slots=True)
class Odometry:
    """From a body that takes a trunk velocity, or from a mechanism's own estimator."""

    odom_from_trunk: Pose2
    twist: Twist2
    z: float = 0.0  # m, of the trunk in `odom`, whose origin is at the level of the floor
    roll: float = 0.0
    pitch: float = 0.0


@dataclass(frozen=True, slots=True, eq=False)
class Scan(Message):
    """What the range sensor sees all round, less what the map explains."""

    points: Array  # (n, 2), trunk frame
    range: float  # m; free space is known to this distance, where nothing hides it


@dataclass(frozen=True, slots=True, eq=False)
class Sense(Message):
    """One control step's readings. A sensor that has nothing new is None."""

    imu: Imu | None = None
    joints: Joints | None = None
    odometry: Odometry | None = None
    fix: Pose2 | None = None  # map_from_trunk by localisation: slow and noisy
    scan: Scan | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Actuation(Message):
    """Locomotion's answer to each Sense: `twist` at the cheaper levels, `joints` under dynamics.

    At the cheaper levels `limbs()` gives the twelve joint angles. It is a function so that limbs
    that nobody looks at are never computed, and it gives the same answer whenever it is called.
    """

    level: Level
    twist: Twist2 | None = None
    joints: JointCommand | None = None
    limbs: Callable[[], Array] | None = None


@dataclass(frozen=True, slots=True)
class Estimate(Message):
    """What locomotion believes, sent to the other nodes once a frame."""

    map_from_trunk: Pose2
    twist: Twist2
    level: Level
    ready: bool  # standing, and able to follow a course
    course: int  # the id of the course being followed, 0 if none
    progress: float  # s along that course's trajectory
