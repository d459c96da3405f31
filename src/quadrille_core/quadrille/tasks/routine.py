"""What the executor needs of a routine, which runs one plan step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Generic, TypeVar, cast

from quadrille.messages.base import Message
from quadrille.messages.body import Estimate
from quadrille.messages.orders import Order, PlanStep, Standstill
from quadrille.messages.traffic import AvoidedZones, ZoneNews
from quadrille.tasks.concept import Concept, concept_of
from quadrille.tasks.steps import is_repeatable
from quadrille.world.scenario import RobotSpec, Site

StepT = TypeVar("StepT", bound=PlanStep)
MessageT = TypeVar("MessageT", bound=Message)


@dataclass
class Knowledge:
    """What a robot was told at the start, and the newest of each watched type of message."""

    robot: RobotSpec
    site: Site
    fleet: tuple[str, ...] = ()
    seed: int = 0
    rules_dir: Path | None = None
    heard: dict[type[Message], Message] = field(default_factory=dict)

    @property
    def concept(self) -> Concept:
        return concept_of(self.robot)

    @property
    def closed_zones(self) -> tuple[str, ...]:
        if (news := self.latest(ZoneNews)) is not None:
            return news.closed
        return tuple(name for name, zone in self.site.zones.items() if zone.closed)

    @property
    def avoided_zones(self) -> tuple[str, ...]:
        """The zones that this robot alone has been told to stay out of."""
        return (self.latest(AvoidedZones) or AvoidedZones()).zones

    def latest(self, kind: type[MessageT]) -> MessageT | None:
        return cast("MessageT | None", self.heard.get(kind))

    def note(self, now: float, message: Message) -> tuple[()]:
        self.heard[type(message)] = message
        return ()


@dataclass(kw_only=True)
class RoutineContext(Knowledge):
    """What a routine may consult. The executor keeps it current."""

    order: Order
    request_ids: Iterator[int]  # never the same twice in one boot
    at_once: bool = False  # the order has passed the queue, and a pause does not hold it
    held: bool = False  # the delay that it begins with has been waited out
    notes: list[str] = field(default_factory=list)  # for its last report, such as what was skipped

    @property
    def paused(self) -> bool:
        """Whether no further step may start. The reasoner sees to it that the robot stands."""
        standstill = self.latest(Standstill)
        return standstill is not None and standstill.active and not self.at_once

    @property
    def estimate(self) -> Estimate:
        return cast(Estimate, self.heard[Estimate])


class Routine(Generic[StepT]):
    """The runner of one plan step, which returns the messages to send and never blocks.

    It ends by setting `done`, once its goal is measured to hold, or `failure`.
    """

    hears: ClassVar[tuple[type[Message], ...]] = ()
    needs: ClassVar[frozenset[str]] = frozenset({"legs"})  # none is shared under "while"
    at_once: ClassVar[bool] = False  # as an order by itself, it passes the queue
    holds_ground = False  # the robot is at work where it stands, and will not make room

    def __init__(self, step: StepT, context: RoutineContext) -> None:
        self.step, self.context = step, context
        self.progress = 0.0  # 0 to 1
        self.done = False
        self.failure = ""  # the reason
        self.final = False  # whether planning again would be no use

    @property
    def ended(self) -> bool:
        """Whether it is done or has failed."""
        return self.done or bool(self.failure)

    @property
    def doing(self) -> str:
        """What it is doing, in words, for the order's status."""
        return str(self.step)

    @property
    def awaits(self) -> str:
        """The order with which a person lets it go on, if it is waiting for one."""
        return ""

    @property
    def interruptible(self) -> bool:
        """Whether this is a safe point at which to set it aside for a more urgent order."""
        return is_repeatable(self.step)

    @property
    def in_place(self) -> bool:
        """Whether the robot must come back to where it was interrupted, before it resumes."""
        return self.holds_ground or "legs" not in self.needs

    def start(self, now: float) -> Iterable[Message]:
        """Begins the step, before the first `tick`."""
        return ()

    def tick(self, now: float) -> Iterable[Message]:
        """Carries the step on. The executor calls it once a frame."""
        return ()

    def hear(self, now: float, message: Message) -> Iterable[Message]:
        """Takes messages of the types in `hears`, and perhaps of others."""
        return ()

    def cancel(self) -> Iterable[Message]:
        """Withdraws whatever it has asked for."""
        return ()

    def interrupt(self) -> Iterable[Message]:
        """Suspends the step, by default with `cancel`. It hears nothing more until `resume`."""
        return self.cancel()

    def resume(self, now: float) -> Iterable[Message]:
        """Takes the step up again after `interrupt`, by default with `start`."""
        return self.start(now)
