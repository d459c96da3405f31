"""Runs the routines of a robot's orders, and ends each order with its last report."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from quadrille.agent.order_book import Custody, OpenOrder, OrderBook
from quadrille.agent.status_reporter import PAUSED
from quadrille.messages.base import ComponentFault, Decision, Message
from quadrille.messages.body import Estimate
from quadrille.messages.orders import (
    Order,
    OrderStatus,
    Plan,
    PlanRequest,
    PlanStep,
    Raised,
    Standstill,
    Status,
    StepStarted,
)
from quadrille.messages.travel import CancelGoto, FollowPath, Goto, Hold
from quadrille.tasks.order_routine import OrderRoutine
from quadrille.tasks.routine import Knowledge, RoutineContext
from quadrille.tasks.steps import Steps, countdown_of


class OrderRunner:
    """The runner of the one queued order whose turn it is, and of those that run beside it."""

    def __init__(self, known: Knowledge, book: OrderBook) -> None:
        self._known, self._book, self._name = known, book, known.robot.name
        self.current: OpenOrder | None = None  # it runs, or is being planned
        self.step: PlanStep | None = None  # the last that started
        self.suspended = ""  # the reason of the Suspend that is in force
        self._beside: list[OpenOrder] = []  # those of the book's orders that run at once
        self._at_hand = ""  # the order that runs at once, while its routines are being called
        self._request_ids = itertools.count(1)
        self._travel = 0  # the id of the last Goto or FollowPath that a routine said
        self._holding = False

    @property
    def running(self) -> OrderRoutine | None:
        """The routine of the current order, once that has been planned."""
        return self.current.routine if self.current else None

    @property
    def held_by(self) -> str:
        """Why no order goes on, if none does."""
        return PAUSED if self.is_paused else self.suspended

    @property
    def is_paused(self) -> bool:
        standstill = self._known.latest(Standstill)
        return standstill is not None and standstill.active

    @property
    def has_a_leg_raised(self) -> bool:
        return bool((self._known.latest(Raised) or Raised()).legs)

    def current_or_next(self, now: float) -> OpenOrder | None:
        return self.current or next(iter(self._book.in_turn(now)), None)

    def status_of(self, now: float, entry: OpenOrder) -> OrderStatus:
        """The report on an order that is still open."""
        estimate = self._known.latest(Estimate)
        ready = entry.routine is not None or (estimate is not None and estimate.ready)
        held_by = self.held_by if ready else "held until the robot is ready"
        return entry.report(now, self._name, held_by, entry is self.current, bool(self.suspended))

    def take_up(self, now: float, entry: OpenOrder) -> Iterator[Message]:
        """Makes an order the current one, and asks for its plan or else resumes it."""
        self.current = entry
        if entry.routine is None:
            yield PlanRequest(entry.order.id, entry.order)
        else:
            yield from self.review(now, entry.routine.resume(now))

    def start(self, now: float, entry: OpenOrder, plan: Plan) -> Iterator[Message]:
        """Starts the current order, now that its plan has come."""
        order = entry.order
        if plan.refusal:
            yield from self.end(now, entry, Status.REFUSED, plan.refusal)
        elif self.held_by:
            self.current = None
        else:
            steps = entry.steps = plan.steps[order.resume_at :]
            held = entry.due > -math.inf and countdown_of(steps) is not None
            entry.routine = OrderRoutine(steps, self._context(order, at_once=False, held=held))
            yield OrderStatus(self._name, order.id, order.text, Status.RUNNING, repeatable=True)
            yield from self.review(now, entry.routine.start(now))

    def start_beside(self, now: float, entry: OpenOrder, steps: Steps) -> Iterator[Message]:
        """Starts an order that does not wait for its turn."""
        order = entry.order
        held = order.shared and countdown_of(steps) is not None
        entry.place = Custody.AT_ONCE
        entry.routine = OrderRoutine(steps, self._context(order, at_once=True, held=held))
        yield from self._review_beside(now, entry, entry.routine.start(now))
        if order.id in self._book.open:
            self._beside.append(entry)
            yield self.status_of(now, entry)

    def advance(
        self, now: float, call: Callable[[OrderRoutine], Iterable[Message]]
    ) -> Iterator[Message]:
        """Makes that call on the current order's routine, and then on each beside it."""
        if self.running is not None:
            yield from self.review(now, call(self.running))
        for entry in self._beside:
            if entry.routine is not None and entry.order.id in self._book.open:
                yield from self._review_beside(now, entry, call(entry.routine))

    def review(self, now: float, said: Iterable[Message]) -> Iterator[Message]:
        """Passes on what the current order says, and ends it if it is over.

        A change of Hold comes first, since a robot that holds its ground takes no Goto.
        """
        said, running = list(said), self.running
        holding = running is not None and running.holds_ground and not running.ended
        holding |= running is None and self.has_a_leg_raised
        holding &= not self.suspended
        if holding != self._holding:
            self._holding = holding
            yield Hold(holding)
        yield from running.note(said) if running else ()
        for message in said:
            self.step = message.step if isinstance(message, StepStarted) else self.step
            self._travel = message.id if isinstance(message, Goto | FollowPath) else self._travel
            yield message
        if self.current is not None and running is not None and running.ended:
            status = Status.DONE if running.done else Status.FAILED
            yield from self.end(now, self.current, status, running.failure)

    def review_hold(self, now: float) -> Iterator[Message]:
        """Lifts a Hold whose cause has gone, unless the next order is still being planned."""
        if self._holding and (self.running or not self.current):
            yield from self.review(now, ())

    def set_aside(self, now: float) -> Iterator[Message]:
        """Interrupts the current order, which resumes when its turn comes again."""
        entry, running = self.current, self.running
        said = list(running.interrupt()) if running else []
        self.current = None
        yield from self.review(now, said)
        yield from [self.status_of(now, entry)] if entry else ()

    def hand_back(self, now: float, entry: OpenOrder, reason: str) -> Iterator[Message]:
        """Gives up an order without ending it, so that another robot can do it."""
        report = self.status_of(now, entry)
        self._book.hand_back(entry)
        yield from self._drop(now, entry)
        facts = {"order": entry.order.text, "reason": reason}
        yield Decision(now, self._name, "executor", "order_returned", "hand the order back", facts)
        yield replace(report, status=Status.QUEUED, reason=reason, awaits="", returned=True)

    def end(self, now: float, entry: OpenOrder, status: Status, reason: str) -> Iterator[Message]:
        """Closes an order, cancels its routine and makes its last report."""
        order, last = entry.order, self.status_of(now, entry)
        progress = 1.0 if status is Status.DONE else last.progress
        report = OrderStatus(self._name, order.id, order.text, status, reason, last.step, progress)
        self._book.close(report)
        yield from self._drop(now, entry)
        if entry.routine is not None and (notes := entry.routine.context.notes):
            reason = "; ".join(filter(None, dict.fromkeys([reason, *notes])))
            self._book.close(report := replace(report, reason=reason))
        if status in (Status.FAILED, Status.REFUSED):
            rule, action = ("failed", "fail") if status is Status.FAILED else ("refused", "refuse")
            facts = {"order": order.text, "step": last.step, "reason": reason}
            yield Decision(now, self._name, "executor", f"order_{rule}", f"{action}_order", facts)
        yield report

    def fail(self, now: float, fault: ComponentFault) -> Iterator[Message]:
        """Fails the order at hand, and withdraws its journey, which its routine may not manage."""
        about, self._at_hand = self._at_hand or fault.about, ""
        if about in self._book.ended:
            yield CancelGoto(self._travel)
            return
        if entry := self._book.open.get(about) or self.current:
            yield from [CancelGoto(self._travel)] * (entry is self.current)
            yield from self.end(now, entry, Status.FAILED, f"{fault.source} raised {fault.error}")

    def _review_beside(
        self, now: float, entry: OpenOrder, said: Iterable[Message]
    ) -> Iterator[Message]:
        """Passes on what an order that runs at once says, and ends it if it is over."""
        self._at_hand = entry.order.id
        yield from (message for message in said if not isinstance(message, StepStarted))
        self._at_hand = ""
        if (routine := entry.routine) is not None and routine.ended:
            status = Status.DONE if routine.done else Status.FAILED
            yield from self.end(now, entry, status, routine.failure)

    def _drop(self, now: float, entry: OpenOrder) -> Iterator[Message]:
        """Cancels an order's routine. One that was set aside has withdrawn its requests already."""
        active = entry is self.current or entry.place is Custody.AT_ONCE
        self._beside = [other for other in self._beside if other is not entry]
        self.current = None if entry is self.current else self.current
        if (routine := entry.routine) is not None:
            said = () if routine.ended else _cancelled(routine)
            yield from self.review(now, (m for m in said if active or isinstance(m, Decision)))

    def _context(self, order: Order, *, at_once: bool, held: bool) -> RoutineContext:
        return RoutineContext(
            **vars(self._known),
            order=order,
            request_ids=self._request_ids,
            at_once=at_once,
            held=held,
        )


def _cancelled(routine: OrderRoutine) -> Iterator[Message]:
    """What it says as it is cancelled. If it raises, its order still ends, and a stop goes on."""
    try:
        yield from routine.cancel()
    except Exception as error:
        yield ComponentFault.of("Executor", error, routine.context.order)
