"""The executor node: decides which order's turn it is, and reports."""

from __future__ import annotations

import math
from collections.abc import Iterator

from quadrille.agent.auction import Auctioneer
from quadrille.agent.bidder import Bidder
from quadrille.agent.order_book import Custody, OpenOrder, OrderBook, held_up
from quadrille.agent.order_cancellation import OrderCancellation
from quadrille.agent.order_intake import OrderIntake
from quadrille.agent.order_runner import OrderRunner
from quadrille.agent.planner import knowledge_of
from quadrille.agent.status_reporter import StatusReporter, Workload
from quadrille.component import Component, Handler, RobotContext
from quadrille.limits import limits
from quadrille.messages.base import ComponentFault, Decision, Message
from quadrille.messages.body import Estimate
from quadrille.messages.motion import Fell
from quadrille.messages.orders import (
    CancelOrder,
    Order,
    OrderStatus,
    Plan,
    Skip,
    Status,
    Stop,
    Suspend,
    Withdraw,
)
from quadrille.messages.travel import OwnMotion
from quadrille.registry import registry
from quadrille.tasks.endurance import FLAT
from quadrille.tasks.settings import executor_settings


class Executor(Component):
    """The component that queues a robot's orders, runs their steps and reports on them.

    An order is checked as it arrives. It is planned when it starts, and each of its tasks again
    when that starts. An order of a higher priority, or a Suspend, sets the running one aside until
    its turn comes again.
    """

    def __init__(self, context: RobotContext) -> None:
        self.period = limits().rates.frame
        self._book = OrderBook()
        allocation = (Auctioneer(context), Bidder(context, self._book))
        self.children = [*allocation, *registry().components(context)]
        self._known = knowledge_of(context)
        self._name = context.robot.name
        self._settings = executor_settings()
        self._runner = OrderRunner(self._known, self._book)
        self._cancellation = OrderCancellation(self._name, self._book, self._runner)
        self._intake = OrderIntake(self._known, self._book, self._runner, self._cancellation)
        self._reporter = StatusReporter(self._name, context.robot.battery is not None)
        self._outranked_at = math.inf  # when a more urgent order began to wait for a safe point
        self._last_ready = -math.inf

    def handlers(self) -> dict[type[Message], Handler]:
        heard = {kind for routine in registry().routines.values() for kind in routine.hears}
        watched = (OwnMotion, Estimate, Fell, *registry().watched)
        return {
            **dict.fromkeys(heard, self._tell_routines),
            **{
                kind: self._note_and_tell_routines if kind in heard else self._known.note
                for kind in watched
            },
            Order: self._intake.take,
            OrderStatus: self._intake.follow_passed_on,
            Plan: self._take_plan,
            CancelOrder: self._cancellation.cancel,
            Withdraw: self._cancellation.withdraw,
            Skip: self._cancellation.skip,
            Stop: self._cancellation.stop,
            Suspend: self._suspend,
            ComponentFault: self._runner.fail,
        }

    def tick(self, now: float) -> Iterator[Message]:
        if (estimate := self._known.latest(Estimate)) is None:
            return
        if estimate.ready:
            self._last_ready = now
        elif self._book.open and now - self._last_ready > self._settings.patience:
            yield from self._give_up(now, estimate)
        yield from self._run_orders(now, estimate) if self._book.open else ()
        yield from self._runner.review_hold(now)
        yield from self._report(now, estimate)

    def _run_orders(self, now: float, estimate: Estimate) -> Iterator[Message]:
        runner = self._runner
        yield from runner.advance(now, lambda routine: routine.tick(now))
        queue = self._book.in_turn(now)
        if queue and estimate.ready and not runner.held_by:
            yield from self._take_turn(now, queue[0])
        if any(entry.order.shared for entry in queue):
            for entry, reason in held_up(self._book.in_turn(now), runner.suspended):
                yield from runner.hand_back(now, entry, f"{self._name} is {reason}")

    def _take_turn(self, now: float, first: OpenOrder) -> Iterator[Message]:
        """Starts or resumes the order whose turn it is, once the running one is at a safe point."""
        runner = self._runner
        if runner.current is None or first.order.priority <= runner.current.order.priority:
            self._outranked_at = math.inf
        elif (running := runner.running) is not None:
            self._outranked_at = min(self._outranked_at, now)
            if running.interruptible or now - self._outranked_at >= self._settings.safe_point:
                facts = {"order": runner.current.order.text, "step": running.doing}
                facts |= {"urgent": first.order.text, "priority": first.order.priority.name.lower()}
                rule, action = "a higher priority pre-empts", "interrupt the order"
                yield Decision(now, self._name, "executor", rule, action, facts)
                yield from runner.set_aside(now)
        if runner.current is None and first.order.id in self._book.open:
            self._outranked_at = math.inf
            yield from runner.take_up(now, first)

    def _take_plan(self, now: float, plan: Plan) -> Iterator[Message]:
        """Takes the plan of one task, of an order that is arriving, or of one that is to start."""
        if (entry := self._book.open.get(plan.id)) is None:
            yield from self._tell_routines(now, plan)
        elif entry.place is Custody.ARRIVING:
            yield from self._intake.admit(now, entry, plan)
        elif entry is self._runner.current and entry.routine is None:
            yield from self._runner.start(now, entry, plan)

    def _suspend(self, now: float, suspend: Suspend) -> Iterator[Message]:
        runner = self._runner
        runner.suspended = suspend.reason
        if suspend.reason and runner.current is not None:
            yield from runner.set_aside(now)
        elif not runner.held_by and (first := runner.current_or_next(now)) and first.routine:
            yield from self._take_turn(now, first)

    def _give_up(self, now: float, estimate: Estimate) -> Iterator[Message]:
        """Hands back or fails the orders of a robot that cannot walk, unless it is starting up."""
        fall = self._known.latest(Fell) if estimate.fallen else None
        reason = f"{self._name} has been unable to walk for {self._settings.patience:g} s"
        reason = f"{self._name} fell and cannot get up: {fall.reason}" if fall else reason
        if flat := estimate.battery <= 0:
            reason = f"{self._name} cannot walk: {FLAT}"
        for entry in self._book.at(Custody.QUEUED):
            if entry.can_be_returned and (fall or flat or self._last_ready > -math.inf):
                yield from self._runner.hand_back(now, entry, reason)
            elif fall or flat or entry.routine:
                yield from self._runner.end(now, entry, Status.FAILED, reason)

    def _note_and_tell_routines(self, now: float, message: Message) -> Iterator[Message]:
        self._known.note(now, message)
        return self._tell_routines(now, message)

    def _tell_routines(self, now: float, message: Message) -> Iterator[Message]:
        return self._runner.advance(now, lambda routine: routine.hear(now, message))

    def _report(self, now: float, estimate: Estimate) -> Iterator[Message]:
        runner = self._runner
        running = routine.context.order if (routine := runner.running) else None
        busy = bool(runner.current_or_next(now) or (runner.suspended and not runner.is_paused))
        work = Workload(self._cancellation.stopped, runner.held_by, busy, running, runner.step)
        if status := self._reporter.status(now, estimate, self._known.latest(OwnMotion), work):
            yield status
            for entry in self._book.open.values():
                yield from [runner.status_of(now, entry)] if entry.routine else ()
