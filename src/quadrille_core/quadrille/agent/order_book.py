"""Every order that a robot has been given and that has not ended, wherever it is being seen to."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from quadrille.messages.orders import HELD, Order, OrderStatus, Status, Withdraw
from quadrille.tasks.order_routine import OrderRoutine
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import Steps, countdown_of, is_endless, words_in


class Custody(Enum):
    """Where an open order is being seen to."""

    ARRIVING = auto()  # the planner is checking it
    QUEUED = auto()  # only one of these runs at a time
    AT_ONCE = auto()  # it runs beside that one
    PASSED_ON = auto()  # it is being placed with other robots
    TAKEN = auto()  # another robot has won it, so it is no longer this one's to end


PASSED = (Custody.PASSED_ON, Custody.TAKEN)


@dataclass(eq=False)
class OpenOrder:
    """An order that has not ended, with its steps and the routine that runs them."""

    order: Order
    place: Custody = Custody.ARRIVING
    steps: Steps = ()  # as foreseen on its arrival
    routine: OrderRoutine | None = None  # once it has started
    due: float = -math.inf  # it is held until then
    replaced: OpenOrder | None = None  # the order to anyone, where its caller has won it
    withdrew: bool = False  # it began by cancelling others, and did so as it arrived

    @property
    def repeatable(self) -> bool:
        """Whether nothing of it has been begun that it would do harm to do again."""
        return self.routine is None or self.routine.repeatable

    @property
    def can_be_returned(self) -> bool:
        """Whether another robot could take it over."""
        return self.order.shared and self.repeatable

    def report(
        self, now: float, robot: str, held_by: str, current: bool, suspended: bool
    ) -> OrderStatus:
        """How it stands. `held_by` is why no order of its robot goes on, if none does."""
        routine, status, reason = self.routine, Status.QUEUED, held_by
        if self.place is Custody.AT_ONCE:
            status, reason = Status.RUNNING, ""
        elif routine is not None and (current or suspended):
            status = Status.RUNNING
        elif routine is not None:
            reason = "interrupted by a more urgent order"
        elif now < self.due:
            reason = f"{HELD}{countdown_of(self.steps)}"
        about = (robot, self.order.id, self.order.text, status, reason)
        if routine is None:
            return OrderStatus(*about, repeatable=True)
        awaits = routine.awaits if current else ""
        return OrderStatus(*about, routine.doing, routine.progress, awaits, routine.repeatable)


class OrderBook:
    """The record of a robot's open orders, and of those that ended last.

    A stop ends all that is in here, so nothing that holds an order need know of stops.
    """

    def __init__(self) -> None:
        self.open: dict[str, OpenOrder] = {}  # in the order of their arrival
        self.ended: dict[str, OrderStatus] = {}  # the latest, so that a repeat is not run again

    def at(self, *places: Custody) -> list[OpenOrder]:
        return [entry for entry in self.open.values() if entry.place in places]

    def in_turn(self, now: float) -> list[OpenOrder]:
        """The queued orders that are due: by priority, then any that has started, then by age."""
        due = [e for e in self.open.values() if e.place is Custody.QUEUED and e.due <= now]
        if len(due) > 1:
            due.sort(key=lambda entry: (-entry.order.priority, entry.routine is None))
        return due

    def close(self, report: OrderStatus) -> None:
        self.open.pop(report.id, None)
        self.ended[report.id] = report
        if len(self.ended) > executor_settings().remembered_orders:
            del self.ended[next(iter(self.ended))]

    def hand_back(self, entry: OpenOrder) -> None:
        """Forgets an order without ending it, since it may come again."""
        del self.open[entry.order.id]
        if entry.replaced is not None:
            self.open[entry.order.id] = entry.replaced

    def meant_by(self, request: Withdraw, current: OpenOrder | None) -> Iterator[OpenOrder]:
        """The orders that it picks out. The one at hand comes first, and held ones last."""
        queue = sorted(self.in_turn(math.inf), key=lambda entry: (entry is not current, entry.due))
        timed = [e for e in self.at(Custody.AT_ONCE) if request.names and countdown_of(e.steps)]
        for entry in (*queue, *timed):
            words = words_in(entry.steps) if request.names or request.verb else set()
            named = not request.names or not words.isdisjoint(request.names)
            if named and (not request.verb or request.verb in words):
                yield entry
                if not request.queued:
                    return


def held_up(queue: list[OpenOrder], suspended: str) -> Iterator[tuple[OpenOrder, str]]:
    """The orders that another robot should take over, each with what this one is doing instead."""
    reason = suspended
    for entry in queue:
        if reason and entry.can_be_returned:
            yield entry, reason
        elif not reason and is_endless(entry.steps):
            reason = f'first to "{entry.order.text}", which has no end'
