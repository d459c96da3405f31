"""The executor node: queues orders, runs and checks each plan step, and reports."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator

from quadrille.agent.part import Brief, Handler, Part
from quadrille.agent.switchboard import EARLY
from quadrille.limits import limits
from quadrille.messages.base import Decision, Message
from quadrille.messages.body import Estimate
from quadrille.messages.orders import (
    CancelOrder,
    Order,
    OrderStatus,
    Plan,
    PlanRequest,
    PlanStep,
    RobotStatus,
    Status,
    Stop,
)
from quadrille.messages.travel import Errand
from quadrille.tasks.performance import Performance
from quadrille.tasks.repertoire import ROUTINES
from quadrille.tasks.routine import Context
from quadrille.tasks.settings import executor_settings


class Executor(Part):
    """An order is planned as it arrives, so a refusal does not wait for the orders ahead of it."""

    def __init__(self, brief: Brief) -> None:
        self.period = limits().rates.frame
        self._name = brief.robot.name
        self._settings = executor_settings()
        self._queue: dict[str, Order] = {}  # the open orders; only the first ever runs
        self._plans: dict[str, tuple[PlanStep, ...]] = {}
        self._ended: dict[str, OrderStatus] = {}
        self._running: Performance | None = None
        self._request_ids = itertools.count(1)
        self._estimate: Estimate | None = None
        self._last_ready = -math.inf
        self._errand = Errand(active=False)
        self._stopped = False
        self._reported: tuple[object, ...] = ()
        self._report_due = -math.inf

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            **{kind: self._pass_on for routine in ROUTINES.values() for kind in routine.hears},
            Order: self._take_order,
            Plan: self._take_plan,
            CancelOrder: self._cancel,
            Stop: self._stop,
            Estimate: self._take_estimate,
            Errand: self._take_errand,
        }

    def tick(self, now: float) -> Iterator[Message]:
        if self._estimate is None:
            return
        if self._running is not None:
            yield from self._running.routine.tick(now)
            yield from self._review(now, self._running)
        if self._running is None and self._queue and self._estimate.ready:
            yield from self._start_next(now, self._estimate)
        yield from self._report(now, self._estimate)

    def _take_order(self, now: float, order: Order) -> Iterator[Message]:
        if order.id in self._ended:
            yield self._ended[order.id]
        elif order.id in self._queue:
            yield self._open_status(order)
        else:
            self._queue[order.id] = order
            if self._stopped:
                reason = f"{self._name} is stopped. Release it first."
                yield from self._end(now, order, Status.REFUSED, reason)
            elif len(self._queue) > self._settings.longest_queue:
                reason = f"{self._name} already has {self._settings.longest_queue} orders."
                yield from self._end(now, order, Status.REFUSED, reason)
            else:
                yield PlanRequest(order.id, order.text)

    def _take_plan(self, now: float, plan: Plan) -> Iterator[Message]:
        order = self._queue.get(plan.id)
        if order is None or plan.id in self._plans:
            return
        if plan.steps:
            self._plans[plan.id] = plan.steps
            yield self._open_status(order)
        else:
            yield from self._end(now, order, Status.REFUSED, plan.refusal)

    def _cancel(self, now: float, request: CancelOrder) -> Iterator[Message]:
        if (order := self._queue.get(request.id)) is not None:
            yield from self._end(now, order, Status.CANCELLED, "cancelled on request")

    def _stop(self, now: float, stop: Stop) -> Iterator[Message]:
        self._stopped = stop.latched
        if stop.latched:
            for order in list(self._queue.values()):
                yield from self._end(now, order, Status.CANCELLED, f"{self._name} was stopped")

    def _take_estimate(self, now: float, estimate: Estimate) -> Iterable[Message]:
        self._estimate = estimate
        if estimate.ready:
            self._last_ready = now
        if self._running is not None:
            self._running.context.estimate = estimate
        return ()

    def _take_errand(self, now: float, errand: Errand) -> Iterable[Message]:
        self._errand = errand
        return ()

    def _pass_on(self, now: float, message: Message) -> Iterator[Message]:
        if self._running is not None:
            yield from self._running.routine.hear(now, message)
            yield from self._review(now, self._running)

    def _start_next(self, now: float, estimate: Estimate) -> Iterator[Message]:
        order = next(iter(self._queue.values()))
        if order.id in self._plans:
            context = Context(order, estimate, self._request_ids)
            self._running = Performance(self._plans[order.id], context)
            yield self._open_status(order)
            yield from self._running.routine.start(now)

    def _review(self, now: float, running: Performance) -> Iterator[Message]:
        yield from running.advance(now)
        order = running.context.order
        if running.routine.done:
            yield from self._end(now, order, Status.DONE)
        elif running.routine.failure:
            yield from self._end(now, order, Status.FAILED, running.routine.failure)
        elif now - self._last_ready > self._settings.patience:
            reason = f"{self._name} has been unable to walk for {self._settings.patience:g} s"
            yield from self._end(now, order, Status.FAILED, reason)

    def _end(self, now: float, order: Order, status: Status, reason: str = "") -> Iterator[Message]:
        last = self._open_status(order)
        if self._running is not None and last.status is Status.RUNNING:
            routine, self._running = self._running.routine, None
            if not (routine.done or routine.failure):
                yield from routine.cancel()
        del self._queue[order.id]
        self._plans.pop(order.id, None)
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
            return OrderStatus(*about, Status.RUNNING, "", running.step, running.progress)
        ready = self._estimate is not None and self._estimate.ready
        return OrderStatus(*about, Status.QUEUED, "" if ready else "held until the robot is ready")

    def _report(self, now: float, estimate: Estimate) -> Iterator[Message]:
        settled = not (self._queue or self._errand.active) and self._is_still(estimate)
        state = (estimate.ready, self._stopped, settled, estimate.level)
        doing = self._doing(estimate)
        if now < self._report_due and (state, doing) == self._reported:
            return
        self._reported = (state, doing)
        self._report_due = now + self._settings.status_period - EARLY
        yield RobotStatus(self._name, *state, estimate.map_from_trunk, doing)
        if self._running is not None:
            yield self._open_status(self._running.context.order)

    def _is_still(self, estimate: Estimate) -> bool:
        return (
            estimate.twist.speed < self._settings.still_speed
            and abs(estimate.twist.yaw_rate) < self._settings.still_yaw_rate
        )

    def _doing(self, estimate: Estimate) -> str:
        if self._stopped:
            return "stopped"
        if not estimate.ready:
            return "not ready"
        if self._errand.active:
            return self._errand.doing or "making room"
        return "idle" if self._running is None else self._running.context.order.text
