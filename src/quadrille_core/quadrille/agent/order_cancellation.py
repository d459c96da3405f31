"""Ends orders at an operator's word: cancel, skip and stop."""

from __future__ import annotations

from collections.abc import Iterator

from quadrille.agent.order_book import PASSED, Custody, OpenOrder, OrderBook
from quadrille.agent.order_runner import OrderRunner
from quadrille.messages.base import Message
from quadrille.messages.orders import (
    ON_REQUEST,
    CancelOrder,
    Raised,
    Skip,
    Standstill,
    Status,
    Stop,
    Withdraw,
)
from quadrille.tasks.decomposition import passes_the_queue
from quadrille.tasks.steps import Confirm, countdown_of


class OrderCancellation:
    """The handlers of the requests that end orders early, and the executor's record of the stop."""

    def __init__(self, robot: str, book: OrderBook, runner: OrderRunner) -> None:
        self._name, self._book, self._runner = robot, book, runner
        self.stopped = False

    def cancel(self, now: float, request: CancelOrder) -> Iterator[Message]:
        """Ends the order with that id. The Auctioneer sees to one that has been passed on."""
        entry = self._book.open.get(request.id)
        if entry is not None and entry.place not in PASSED:
            yield from self._runner.end(now, entry, Status.CANCELLED, request.reason or ON_REQUEST)

    def skip(self, now: float, _: Skip) -> Iterator[Message]:
        """Skips the part of an order that is at hand, or the whole if it has no part to spare."""
        if (entry := self._runner.current_or_next(now)) is None:
            return
        if entry.routine is not None and entry.routine.can_skip:
            yield from self._runner.review(now, entry.routine.skip(now))
        else:
            yield from self._runner.end(now, entry, Status.CANCELLED, "skipped on request")

    def withdraw(self, now: float, request: Withdraw) -> Iterator[Message]:
        """Ends the orders that the request picks out.

        An order such as "stop and sit" had its effect on arrival, and does not end itself.
        """
        current = self._runner.current
        if current is not None and current.withdrew:
            current.withdrew = False
            return
        everything = request == Withdraw(queued=True)
        entries = list(self._book.meant_by(request, current))
        entries += self._work_passed_on() * everything
        yield from self._call_off(now, entries, ON_REQUEST)
        if everything and self._runner.is_paused:
            yield Standstill(False)

    def stop(self, now: float, stop: Stop) -> Iterator[Message]:
        """Ends every order. A stopped robot still passes orders on, but its release ends those."""
        reason = f"{self._name} was stopped"
        was_stopped, self.stopped = self.stopped, stop.latched
        if stop.latched:
            own = self._book.at(Custody.QUEUED, Custody.AT_ONCE, Custody.PASSED_ON)
            yield from self._call_off(now, own, reason)
            yield from [Raised()] * self._runner.has_a_leg_raised
            yield from [Standstill(False)] * self._runner.is_paused
        elif was_stopped:
            yield from self._call_off(now, self._work_passed_on(), reason)

    def _call_off(self, now: float, entries: list[OpenOrder], reason: str) -> Iterator[Message]:
        """Cancels those, except a word to others to stop and the closing of a zone."""
        for entry in entries:
            closing = entry.place is Custody.AT_ONCE and isinstance(entry.steps[-1], Confirm)
            if closing and not countdown_of(entry.steps):
                continue
            if entry.place is not Custody.PASSED_ON:
                yield from self._runner.end(now, entry, Status.CANCELLED, reason)
            elif not getattr(entry.steps[0], "halts", False):
                yield CancelOrder(entry.order.id, reason)

    def _work_passed_on(self) -> list[OpenOrder]:
        return [e for e in self._book.at(Custody.PASSED_ON) if not passes_the_queue(e.steps)]
