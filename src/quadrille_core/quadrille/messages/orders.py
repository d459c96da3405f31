"""What passes between an operator and a robot's executor."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from quadrille.geometry import Pose2
from quadrille.messages.base import Message
from quadrille.messages.body import Level


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    REFUSED = "refused"
    CANCELLED = "cancelled"
    TIMED_OUT = "timed_out"

    @property
    def ended(self) -> bool:
        return self not in (Status.QUEUED, Status.RUNNING)


@dataclass(frozen=True, slots=True)
class Order(Message):
    """An order in English. One whose `id` the robot has seen before is not run again."""

    id: str
    text: str
    awaited_by: tuple[str, ...] = ()  # robots whose own orders wait for this one


@dataclass(frozen=True, slots=True)
class CancelOrder(Message):
    id: str


@dataclass(frozen=True, slots=True)
class OrderStatus(Message):
    robot: str
    id: str
    text: str
    status: Status
    reason: str = ""
    step: str = ""  # the plan step being run
    progress: float = 0.0  # 0 to 1


class PlanStep:
    """Base of the steps of a plan, which are frozen dataclasses. `str` gives one in words."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class PlanRequest(Message):
    """The request of the planner's `plan` service."""

    id: str
    text: str


@dataclass(frozen=True, slots=True)
class Plan(Message):
    """The response of the `plan` service: the steps, or why there are none."""

    id: str
    steps: tuple[PlanStep, ...] = ()
    refusal: str = ""


@dataclass(frozen=True, slots=True)
class Stop(Message):
    """Latches or lifts the stop. Latching ends every order, so a release alone moves nothing."""

    latched: bool


@dataclass(frozen=True, slots=True)
class RobotStatus(Message):
    robot: str
    ready: bool
    stopped: bool
    settled: bool  # no order, standing still, and not away from its place to make room
    level: Level
    map_from_trunk: Pose2
    doing: str = ""
