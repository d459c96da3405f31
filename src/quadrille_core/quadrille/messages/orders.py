"""What passes between an operator and a robot's executor."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import ClassVar

from quadrille.geometry import Pose2
from quadrille.messages.base import FactValue, Message
from quadrille.messages.body import Level

ANYONE, EVERYONE = "anyone", "everyone"  # in place of a robot's name
ON_REQUEST = "cancelled on request"
HELD = "held, to "  # begins the reason of a timed order that is not yet due
LOADED, UNLOADED = "loaded", "unloaded"  # the orders with which a person says that it is so
LOADING = "loading"  # the ruleset of the Decision that records such a word


class Status(StrEnum):
    """The state of an order: waiting, running, or how it ended."""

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


class Priority(IntEnum):
    """The rank of an order in its robot's queue, or of a robot when right of way is negotiated."""

    LOW = 0
    NORMAL = 1
    HIGH = 2
    RUSH = 3


@dataclass(frozen=True, slots=True)
class Order(Message):
    """An order in English. One whose `id` the robot has seen before is not run again."""

    id: str
    text: str
    awaited_by: tuple[str, ...] = ()  # robots whose own orders wait for this one
    script: str = ""  # a Cybele script to run; `text` is then its name
    resume_at: int = 0  # how many of its tasks were done before a restart
    goal: Pose2 | None = None  # a pose in `map` to go to; `text` is then only for showing
    priority: Priority = Priority.NORMAL  # it pre-empts a lower one, which then resumes
    shared: bool = False  # another robot could do it, so one that cannot get to it hands it back


@dataclass(frozen=True, slots=True)
class CancelOrder(Message):
    """Cancels the order with this id."""

    id: str
    reason: str = ""  # for its status, if there is more to say than that it was asked for


@dataclass(frozen=True, slots=True)
class OrderStatus(Message):
    """A robot's report on one order."""

    robot: str
    id: str
    text: str
    status: Status
    reason: str = ""
    step: str = ""  # the plan step being run
    progress: float = 0.0  # 0 to 1
    awaits: str = ""  # the order with which a person lets it go on: "loaded" or "unloaded"
    repeatable: bool = False  # nothing has been begun that it would do harm to do again
    returned: bool = False  # the robot has handed it back, for `reason`. It is then `queued`


class PlanStep:
    """Base of the steps of a plan, which are frozen dataclasses. `str` gives one in words."""

    __slots__ = ()

    repeatable: ClassVar[bool] = False  # it ends in the same way however much was done before


@dataclass(frozen=True, slots=True)
class PlanRequest(Message):
    """Asks the planner for an order's plan, or for the steps of one task of it."""

    id: str
    subject: Order | PlanStep
    arriving: bool = False  # it is not about to start, so how things stand is no cause to refuse it


@dataclass(frozen=True, slots=True)
class Plan(Message):
    """The planner's answer: the steps, or why there are none."""

    id: str
    steps: tuple[PlanStep, ...] = ()
    refusal: str = ""
    priority: Priority = Priority.NORMAL  # of the order, once its words are counted


@dataclass(frozen=True, slots=True)
class StepStarted(Message):
    """The executor's notice that a plan step has begun."""

    order: str  # its id
    step: PlanStep


@dataclass(frozen=True, slots=True)
class TaskStarted(Message):
    """The journal's notice that a task has begun. `index` is now the order's `resume_at`."""

    order: str
    index: int
    repeatable: bool  # whether it would do no harm to run this task again from its start


@dataclass(frozen=True, slots=True)
class Suspend(Message):
    """Interrupts the running step and starts no order, until one comes with no reason."""

    reason: str


@dataclass(frozen=True, slots=True)
class Mention(Message):
    """What "it" or "them" means from now on."""

    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Raised(Message):
    """The legs that an order has left in the air."""

    legs: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Withdraw(Message):
    """Cancels the running order, and perhaps the queued ones. It does not latch the stop."""

    queued: bool = False
    names: tuple[str, ...] = ()  # if any, it cancels only an order that has one of these
    verb: str = ""  # and if there is one, only an order that has this


@dataclass(frozen=True, slots=True)
class Skip(Message):
    """Passes over the stop or the task at hand, and goes on with the rest of its order."""


@dataclass(frozen=True, slots=True)
class Confirmed(Message):
    """A person's word that what the robot awaits has been done."""

    word: str  # LOADED or UNLOADED
    names: tuple[str, ...] = ()  # of the objects, if the person says which


@dataclass(frozen=True, slots=True)
class Standstill(Message):
    """Pauses the robot where it is, with its orders kept, or lets it carry on."""

    active: bool


@dataclass(frozen=True, slots=True)
class PassOn(Message):
    """An order that is for other robots. `text` is what it says, less whom it is for."""

    order: Order
    to: tuple[str, ...]
    text: str
    halts: bool = False  # it only stops or pauses them, so nothing may hold it up
    delay: float = 0.0  # s before an order to anyone is put up for bids


@dataclass(frozen=True, slots=True)
class HaltsObeyed(Message):
    """The ids of the latest stops and pauses that peers passed on, which a restart must keep."""

    ids: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Tender(Message):
    """A robot's move in placing an order with another. It is repeated until it is answered."""

    caller: str
    id: str  # of the order
    text: str
    move: str  # "call" for a bid, "award" the order, "ask" how it is going, or "cancel" it
    epoch: int = 0  # of the bid that is awarded; 0 for an award that needs no bid
    priority: Priority = Priority.NORMAL
    attempt: int = 0  # differs each time that the order is put up for bids
    bids: Mapping[str, FactValue] = field(default_factory=dict)  # with an award, what each bid


@dataclass(frozen=True, slots=True)
class Bid(Message):
    """The answer to a Tender. Once awarded, `report` says how the order is going."""

    bidder: str
    id: str
    cost: float = 0.0  # s that it would take, roughly
    refusal: str = ""
    report: OrderStatus | None = None
    epoch: int = 0  # changes with each stop, release and restart, which void the bid
    attempt: int = 0  # of the Tender that it answers
    later: bool = False  # the refusal holds only for now, as while it charges
    repeatable: bool = False  # the whole order could be done again with no harm
    grounds: str = ""  # what the cost is made of, in words


@dataclass(frozen=True, slots=True)
class Stop(Message):
    """Latches or lifts the stop. Latching ends every order, so a release alone moves nothing."""

    latched: bool


@dataclass(frozen=True, slots=True)
class RobotStatus(Message):
    """A robot's report on itself: where it is, what it is doing, and whether it is stopped."""

    robot: str
    ready: bool
    stopped: bool
    settled: bool  # no order, standing still, and not away from its place to make room
    level: Level
    map_from_trunk: Pose2
    doing: str = ""
    battery: float | None = None  # the share of its charge that is left, if it reports one
    braking: bool = False  # stopped, but not yet seen to stand

    def confirms(self, latched: bool) -> bool:
        """Whether it shows that a stop, or else a release, has taken effect."""
        return self.stopped == latched and not self.braking
