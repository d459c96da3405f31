"""The executor node: queues orders, runs and checks each plan step, and reports."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator

from quadrille.agent.part import Brief, Handler, Part
from quadrille.agent.planner import knowledge_of
from quadrille.agent.reporter import Reporter, Work
from quadrille.agent.tendering import Bidder, Caller
from quadrille.limits import limits
from quadrille.messages.base import Decision, Message
from quadrille.messages.body import Estimate
from quadrille.messages.motion import Fell
from quadrille.messages.orders import (
    CancelOrder,
    Order,
    OrderStatus,
    PassOn,
    Plan,
    PlanRequest,
    PlanStep,
    Raised,
    Status,
    StepStarted,
    Stop,
    Suspend,
    TaskStarted,
    Withdraw,
)
from quadrille.messages.travel import Errand, Hold
from quadrille.tasks.decomposition import acts_at_once
from quadrille.tasks.performance import Performance
from quadrille.tasks.repertoire import repertoire
from quadrille.tasks.routine import Context
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import Announce, Delegate, Steps, is_repeatable, without_tasks


class Executor(Part):
    """An order is checked as it arrives, so that a refusal does not wait for the orders ahead.

    It is planned when it starts, and each of its tasks again when that starts.
    """

    def __init__(self, brief: Brief) -> None:
        self.period = limits().rates.frame
        self.faculties = [make(brief) for make in (Caller, Bidder, *repertoire().faculties)]
        self._known = knowledge_of(brief)
        self._name = brief.robot.name
        self._settings = executor_settings()
        self._arriving: dict[str, Order] = {}
        self._queue: dict[str, Order] = {}  # the open orders; only the first ever runs
        self._ended: dict[str, OrderStatus] = {}
        self._starting: Order | None = None
        self._running: Performance | None = None
        self._request_ids = itertools.count(1)
        self._tasks: Steps = ()  # of the running order
        self._task = -1
        self._step: PlanStep | None = None  # the last that started
        self._spared = self._suspended = ""
        self._last_ready = -math.inf
        self._stopped = self._holding = False
        self._reporter = Reporter(self._name)

    def handlers(self) -> dict[type[Message], Handler]:
        heard = {kind for routine in repertoire().routines.values() for kind in routine.hears}
        watched = (Errand, Estimate, Fell, *repertoire().watched)
        return {
            **dict.fromkeys(heard, self._pass_on),
            **{
                kind: self._note_and_pass_on if kind in heard else self._known.note
                for kind in watched
            },
            Order: self._take_order,
            Plan: self._take_plan,
            CancelOrder: self._cancel,
            Withdraw: self._withdraw,
            Stop: self._stop,
            Suspend: self._suspend,
        }

    def tick(self, now: float) -> Iterator[Message]:
        if (estimate := self._known.latest(Estimate)) is None:
            return
        if estimate.ready:
            self._last_ready = now
        elif self._queue and now - self._last_ready > self._settings.patience:
            yield from self._give_up(now, estimate)
        if self._running is not None and not self._suspended:
            yield from self._review(now, self._running.tick(now))
        busy = self._running or self._starting or self._suspended
        if self._queue and estimate.ready and not busy:
            self._starting = order = next(iter(self._queue.values()))
            yield PlanRequest(order.id, order)
        elif self._holding:
            yield from self._review(now, ())
        yield from self._report(now, estimate)

    def _take_order(self, now: float, order: Order) -> Iterator[Message]:
        if order.id in self._ended:
            yield self._ended[order.id]
        elif order.id in self._queue:
            yield self._open_status(order)
        elif order.id not in self._arriving:
            self._arriving[order.id] = order
            yield PlanRequest(order.id, order, arriving=True)

    def _take_plan(self, now: float, plan: Plan) -> Iterator[Message]:
        if (order := self._arriving.pop(plan.id, None)) is not None:
            yield from self._admit(now, order, plan)
        elif (order := self._starting) is not None and order.id == plan.id:
            self._starting = None
            if plan.refusal:
                yield from self._end(now, order, Status.REFUSED, plan.refusal)
            elif not self._suspended:
                self._tasks, self._task = plan.steps[order.resume_at :], -1
                self._running = Performance(self._tasks, self._context(order))
                yield OrderStatus(self._name, order.id, order.text, Status.RUNNING)
                yield from self._review(now, self._running.start(now))
        else:
            yield from self._pass_on(now, plan)

    def _admit(self, now: float, order: Order, plan: Plan) -> Iterator[Message]:
        steps, refusal = without_tasks(plan.steps), plan.refusal
        if steps and isinstance(steps[0], Delegate):
            yield PassOn(order, steps[0].to, steps[0].text)
            return
        if acts_at_once(steps):
            yield from self._run_at_once(now, order, steps)
            return
        if self._stopped:
            refusal = refusal or f"{self._name} is stopped. Release it first."
        elif len(self._queue) >= self._settings.longest_queue:
            refusal = refusal or f"{self._name} already has {len(self._queue)} orders."
        elif steps and isinstance(steps[0], Announce) and isinstance(steps[0].message, Withdraw):
            yield from self._withdraw(now, steps[0].message)
            self._spared = order.id
        if refusal:
            yield from self._end(now, order, Status.REFUSED, refusal)
        else:
            self._queue[order.id] = order
            yield self._open_status(order)

    def _run_at_once(self, now: float, order: Order, steps: Steps) -> Iterator[Message]:
        performance = Performance(steps, self._context(order))
        yield from performance.start(now)
        status = Status.FAILED if performance.failure else Status.DONE
        yield from self._end(now, order, status, performance.failure)

    def _suspend(self, now: float, suspend: Suspend) -> Iterator[Message]:
        changed, self._suspended = bool(self._suspended) != bool(suspend.reason), suspend.reason
        if changed and (running := self._running) is not None:
            said = running.interrupt() if suspend.reason else running.resume(now)
            yield from self._review(now, said)

    def _cancel(self, now: float, request: CancelOrder) -> Iterator[Message]:
        order = self._arriving.pop(request.id, None) or self._queue.get(request.id)
        if order is not None:
            yield from self._end(now, order, Status.CANCELLED, "cancelled on request")

    def _withdraw(self, now: float, request: Withdraw) -> Iterator[Message]:
        """An order such as "stop and sit" had its effect on arrival, and does not end itself."""
        orders = list(self._queue.values())
        if orders and orders[0].id == self._spared:
            self._spared = ""
            return
        for order in orders if request.queued else orders[:1]:
            yield from self._end(now, order, Status.CANCELLED, "cancelled on request")

    def _stop(self, now: float, stop: Stop) -> Iterator[Message]:
        self._stopped = stop.latched
        if stop.latched:
            for order in list(self._queue.values()):
                yield from self._end(now, order, Status.CANCELLED, f"{self._name} was stopped")
            if self._has_a_leg_raised():
                yield Raised()

    def _give_up(self, now: float, estimate: Estimate) -> Iterator[Message]:
        """Orders that wait for a robot which is only starting up go on waiting."""
        fall = self._known.latest(Fell) if estimate.fallen else None
        if fall is not None:
            for order in list(self._queue.values()):
                reason = f"{self._name} fell and cannot get up: {fall.reason}"
                yield from self._end(now, order, Status.FAILED, reason)
        elif self._running is not None:
            reason = f"{self._name} has been unable to walk for {self._settings.patience:g} s"
            yield from self._end(now, self._running.context.order, Status.FAILED, reason)

    def _note_and_pass_on(self, now: float, message: Message) -> Iterator[Message]:
        self._known.note(now, message)
        return self._pass_on(now, message)

    def _pass_on(self, now: float, message: Message) -> Iterator[Message]:
        if self._running is not None and not self._suspended:
            yield from self._review(now, self._running.hear(now, message))

    def _review(self, now: float, said: Iterable[Message]) -> Iterator[Message]:
        """A change of Hold comes first, since a robot that holds its ground takes no Goto."""
        said, running = list(said), self._running
        holding = running is not None and running.holds_ground and not running.ended
        holding |= running is None and self._has_a_leg_raised()
        holding &= not self._suspended
        if holding != self._holding:
            self._holding = holding
            yield Hold(holding)
        if running is not None and running.index > self._task:
            self._task, order = running.index, running.context.order
            repeatable = is_repeatable(self._tasks[self._task])
            yield TaskStarted(order.id, order.resume_at + self._task, repeatable)
        for message in said:
            self._step = message.step if isinstance(message, StepStarted) else self._step
            yield message
        if running is not None and running.ended:
            status = Status.DONE if running.done else Status.FAILED
            yield from self._end(now, running.context.order, status, running.failure)

    def _has_a_leg_raised(self) -> bool:
        return bool((self._known.latest(Raised) or Raised()).legs)

    def _context(self, order: Order) -> Context:
        return Context(**vars(self._known), order=order, request_ids=self._request_ids)

    def _end(self, now: float, order: Order, status: Status, reason: str = "") -> Iterator[Message]:
        last = self._open_status(order)
        self._queue.pop(order.id, None)
        if order is self._starting:
            self._starting = None
        if self._running is not None and last.status is Status.RUNNING:
            running, self._running = self._running, None
            yield from self._review(now, () if running.ended else running.cancel())
        if status in (Status.FAILED, Status.REFUSED):
            rule, action = ("failed", "fail") if status is Status.FAILED else ("refused", "refuse")
            facts = {"order": order.text, "step": last.step, "reason": reason}
            yield Decision(now, self._name, "executor", f"order_{rule}", f"{action}_order", facts)
        progress = 1.0 if status is Status.DONE else last.progress
        report = OrderStatus(self._name, order.id, order.text, status, reason, last.step, progress)
        self._ended[order.id] = report
        if len(self._ended) > self._settings.remembered_orders:
            del self._ended[next(iter(self._ended))]
        yield report

    def _open_status(self, order: Order) -> OrderStatus:
        about, running = (self._name, order.id, order.text), self._running
        if running is not None and running.context.order is order:
            return OrderStatus(
                *about, Status.RUNNING, self._suspended, running.doing, running.progress
            )
        estimate = self._known.latest(Estimate)
        ready = estimate is not None and estimate.ready
        return OrderStatus(
            *about, Status.QUEUED, self._suspended if ready else "held until the robot is ready"
        )

    def _report(self, now: float, estimate: Estimate) -> Iterator[Message]:
        running = self._running.context.order if self._running else None
        work = Work(self._stopped, self._suspended, bool(self._queue), running, self._step)
        if status := self._reporter.status(now, estimate, self._known.latest(Errand), work):
            yield status
            if running is not None:
                yield self._open_status(running)
