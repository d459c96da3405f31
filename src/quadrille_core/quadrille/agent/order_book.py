"""Every order that a robot has been given and that has not ended, wherever it is being seen to."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from quadrille.messages.orders import Order, OrderStatus, Withdraw
from quadrille.tasks.composites import SequenceRoutine
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import Steps, words_in


class Custody(Enum):
    """Where an open order is being seen to."""

    ARRIVING = auto()  # the planner is checking it
    QUEUED = auto()  # only the first of these ever runs
    AT_ONCE = auto()  # it runs beside that one
    PASSED_ON = auto()  # it is being placed with other robots
    TAKEN = auto()  # another robot has won it, so it is no longer this one's to end


@dataclass
class OpenOrder:
    """An order that has not ended, with its steps and the routine that runs them."""

    order: Order
    place: Custody = Custody.ARRIVING
    steps: Steps = ()  # as foreseen on its arrival
    routine: SequenceRoutine | None = None  # once it runs


class OrderBook:
    """The record of a robot's open orders, and of those that ended last.

    A stop ends all that is in here, so nothing that holds an order need know of stops.
    """

    def __init__(self) -> None:
        self.open: dict[str, OpenOrder] = {}  # in the order of their arrival
        self.ended: dict[str, OrderStatus] = {}  # the latest, so that a repeat is not run again

    def at(self, *places: Custody) -> list[OpenOrder]:
        return [entry for entry in self.open.values() if entry.place in places]

    def first(self) -> OpenOrder | None:
        return next((entry for entry in self.open.values() if entry.place is Custody.QUEUED), None)

    def close(self, report: OrderStatus) -> None:
        self.open.pop(report.id, None)
        self.ended[report.id] = report
        if len(self.ended) > executor_settings().remembered_orders:
            del self.ended[next(iter(self.ended))]

    def meant_by(self, request: Withdraw) -> Iterator[OpenOrder]:
        for entry in self.at(Custody.QUEUED):
            words = words_in(entry.steps) if request.names or request.verb else set()
            named = not request.names or not words.isdisjoint(request.names)
            if named and (not request.verb or request.verb in words):
                yield entry
                if not request.queued:
                    return
