"""What the executor needs of a routine, which runs one plan step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from quadrille.messages.base import Message
from quadrille.messages.body import Estimate
from quadrille.messages.orders import Order, PlanStep

StepT = TypeVar("StepT", bound=PlanStep)


@dataclass
class Context:
    """What a routine may consult. The executor keeps it current."""

    order: Order
    estimate: Estimate
    request_ids: Iterator[int]  # never the same twice in one boot


class Routine(Generic[StepT]):
    """It ends by setting `done`, once its goal is measured to hold, or `failure`."""

    hears: ClassVar[tuple[type[Message], ...]] = ()

    def __init__(self, step: StepT, context: Context) -> None:
        self.step, self.context = step, context
        self.progress = 0.0  # 0 to 1
        self.done = False
        self.failure = ""  # the reason

    def start(self, now: float) -> Iterable[Message]:
        return ()

    def tick(self, now: float) -> Iterable[Message]:
        return ()

    def hear(self, now: float, message: Message) -> Iterable[Message]:
        """Takes messages of the types in `hears`, and perhaps of others."""
        return ()

    def cancel(self) -> Iterable[Message]:
        """Withdraws whatever it has asked for."""
        return ()
