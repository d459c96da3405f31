"""How the executor asks the reasoner to travel, and the reasoner steers locomotion."""

from __future__ import annotations

import math
from dataclasses import dataclass

from quadrille.geometry import Array, Point, Pose2
from quadrille.messages.base import Message

SAMPLE_TIME = 0.1  # s between the rows of a trajectory


@dataclass(frozen=True, slots=True)
class Goto(Message):
    """Travel to `goal`, negotiating on the way. It replaces any earlier Goto."""

    id: int
    goal: Point
    yaw: float | None = None  # to face on arrival
    speed: float | None = None  # m/s, capped by the robot's own; None cruises
    keep_heading: bool = False  # step sideways or back up
    tolerance: float = 0.1  # m and rad
    awaited_by: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class CancelGoto(Message):
    """Brake, and stay there."""

    id: int


@dataclass(frozen=True, slots=True)
class GotoProgress(Message):
    id: int
    remaining: float  # m
    eta: float  # s from now


@dataclass(frozen=True, slots=True)
class GotoResult(Message):
    id: int
    arrived: bool
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Errand(Message):
    """Whether the reasoner is moving the robot unasked: making room, or going back afterwards."""

    active: bool
    doing: str = ""


@dataclass(frozen=True, slots=True)
class Hold(Message):
    """While active, the robot is at work where it stands: it does not make room, and peers wait."""

    active: bool


@dataclass(frozen=True, slots=True)
class Locate(Message):
    robot: str


@dataclass(frozen=True, slots=True)
class Located(Message):
    """Where a peer's last beacon put it. The pose is None if it is not heard."""

    robot: str
    pose: Pose2 | None
    travelling: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Course(Message):
    """The trajectory to follow, and how much of it the guard has cleared.

    The same id comes again as `permit` grows. Locomotion never goes past the permit, so a reasoner
    that falls silent leaves the robot standing inside its claim.
    """

    id: int
    poses: Array  # (n, 3) of x, y and unwrapped yaw in the map frame, SAMPLE_TIME apart
    permit: float  # s along the trajectory
    speed_cap: float = math.inf  # m/s
