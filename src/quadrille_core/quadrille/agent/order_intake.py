"""Takes in an order: refuses it, passes it on to other robots, runs it at once or queues it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from quadrille.agent.message_bus import EARLY
from quadrille.agent.order_book import PASSED, Custody, OpenOrder, OrderBook
from quadrille.agent.order_cancellation import OrderCancellation
from quadrille.agent.order_runner import OrderRunner
from quadrille.language.address import begins_with_stop, read_address, stops_and_acts
from quadrille.messages.base import Message
from quadrille.messages.orders import (
    EVERYONE,
    Confirmed,
    Order,
    OrderStatus,
    PassOn,
    Plan,
    PlanRequest,
    PlanStep,
    Skip,
    Standstill,
    Status,
    Stop,
    Withdraw,
)
from quadrille.tasks.decomposition import acts_at_once
from quadrille.tasks.routine import Knowledge
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import Countdown, Delegate, countdown_of, without_tasks, words_in
from quadrille.tasks.timer import time_to_wait


class OrderIntake:
    """The check of each order as it arrives, so that a refusal does not wait for those ahead."""

    def __init__(
        self,
        known: Knowledge,
        book: OrderBook,
        runner: OrderRunner,
        cancellation: OrderCancellation,
    ) -> None:
        self._known, self._book, self._name = known, book, known.robot.name
        self._runner, self._cancellation = runner, cancellation
        self._settings = executor_settings()

    def take(self, now: float, order: Order) -> Iterator[Message]:
        """Has the planner check a new order, and answers a repeated one with its status.

        An order to anyone comes a second time, with other words, to the robot that wins it.
        """
        known = self._book.open.get(order.id)
        if order.id in self._book.ended:
            yield self._book.ended[order.id]
        elif known is None or (known.place in PASSED and known.order.text != order.text):
            self._book.open.pop(order.id, None)
            self._book.open[order.id] = OpenOrder(order, replaced=known)
            yield PlanRequest(order.id, order, arriving=True)
        elif known.place in (Custody.QUEUED, Custody.AT_ONCE):
            yield self._runner.status_of(now, known)

    def admit(self, now: float, entry: OpenOrder, plan: Plan) -> Iterator[Message]:
        """Decides where an order goes, now that the planner has checked it."""
        entry.order, entry.steps = replace(entry.order, priority=plan.priority), plan.steps
        order, steps, refusal = entry.order, without_tasks(entry.steps), plan.refusal
        first = steps[0] if steps else None
        request = getattr(first, "message", None)
        if not refusal and (lack := self._why_pointless(now, first, request)):
            refusal = f"{self._name} {lack}."
        if not (isinstance(first, Delegate) or acts_at_once(steps)):
            refusal = refusal or self._why_no_room()
        if refusal:
            yield from self._refuse(now, entry, refusal)
        elif isinstance(first, Delegate):
            entry.place = Custody.PASSED_ON
            delay = self._wait_for(now, order, first.countdown)
            yield PassOn(order, first.to, first.text, first.halts, delay)
        elif acts_at_once(steps):
            yield from self._runner.start_beside(now, entry, steps)
        else:
            if isinstance(request, Withdraw):
                yield from self._cancellation.withdraw(now, request)
                entry.withdrew = True
            if countdown := countdown_of(entry.steps[order.resume_at :]):
                entry.due = now + self._wait_for(now, order, countdown) - EARLY
            entry.place = Custody.QUEUED
            yield self._runner.status_of(now, entry)

    def follow_passed_on(self, now: float, report: OrderStatus) -> Iterator[Message]:
        """Notes who has an order. Word that another robot has it also takes it from this one."""
        if (entry := self._book.open.get(report.id)) is None or report.returned:
            return
        if entry.place in PASSED and report.status.ended:
            self._book.close(report)
        elif entry.place in PASSED:
            entry.place = Custody.PASSED_ON if report.robot == self._name else Custody.TAKEN
        elif entry.order.shared and report.robot != self._name:
            yield from self._runner.hand_back(now, entry, f"{report.robot} has it already")

    def _wait_for(self, now: float, order: Order, countdown: Countdown | None) -> float:
        """The seconds until it is due. A shared order was held by the robot that placed it."""
        return 0.0 if order.shared or not countdown else time_to_wait(countdown, self._known, now)

    def _why_pointless(self, now: float, step: PlanStep | None, request: object) -> str:
        """Why an order about other orders has nothing to act on, if so."""
        runner = self._runner
        match request:
            case Skip() if runner.current_or_next(now) is None:
                return "has nothing to skip"
            case Confirmed(word) if runner.running is None or runner.running.awaits != word:
                return f"is not waiting to be {word}"
            case Confirmed(word, names) if names and {*names} != words_in(runner.step) - {word}:
                return f"is to {runner.step}"
            case Withdraw() if request.names or request.verb:
                if not any(self._book.meant_by(request, runner.current)):
                    return f"cannot {step}: it has none"
        return ""

    def _why_no_room(self) -> str:
        if self._cancellation.stopped:
            return f"{self._name} is stopped. Release it first."
        count = len(self._book.at(Custody.QUEUED))
        full = count >= self._settings.longest_queue
        return f"{self._name} already has {count} orders." if full else ""

    def _refuse(self, now: float, entry: OpenOrder, refusal: str) -> Iterator[Message]:
        """Refuses an order. A robot that is told to stop does so even if the rest made no sense."""
        to, rest = read_address(entry.order.text, self._known.fleet)
        told_to_stop = begins_with_stop(rest) and set(to) <= {self._name, EVERYONE}
        halts: list[Message] = []
        if told_to_stop and not entry.order.script and not self._cancellation.stopped:
            if stops_and_acts(rest):
                refusal, halts = f"{refusal} It has stopped: release it.", [Stop(latched=True)]
            elif self._runner.running or self._runner.suspended:
                refusal += ' It has paused: say "carry on" or "cancel".'
                halts = [Standstill(True)]
        yield from halts
        yield from self._runner.end(now, entry, Status.REFUSED, refusal)
