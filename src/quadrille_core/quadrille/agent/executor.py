"""The executor node: queues orders, runs and checks each plan step, and reports."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator

from quadrille.agent.auction import Auctioneer, Bidder
from quadrille.agent.order_book import Custody, OpenOrder, OrderBook
from quadrille.agent.planner import knowledge_of
from quadrille.agent.status_reporter import PAUSED, StatusReporter, Workload
from quadrille.component import Component, Handler, RobotContext
from quadrille.language.address import begins_with_stop, read_address
from quadrille.limits import limits
from quadrille.messages.base import ComponentFault, Decision, Message
from quadrille.messages.body import Estimate
from quadrille.messages.motion import Fell
from quadrille.messages.orders import (
    EVERYONE,
    ON_REQUEST,
    CancelOrder,
    Order,
    OrderStatus,
    PassOn,
    Plan,
    PlanRequest,
    PlanStep,
    Raised,
    Standstill,
    Status,
    StepStarted,
    Stop,
    Suspend,
    TaskStarted,
    Withdraw,
)
from quadrille.messages.travel import CancelGoto, FollowPath, Goto, Hold, OwnMotion
from quadrille.registry import registry
from quadrille.tasks.composites import SequenceRoutine
from quadrille.tasks.decomposition import acts_at_once, passes_the_queue
from quadrille.tasks.routine import RoutineContext
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import Confirm, Delegate, Steps, is_repeatable, without_tasks


class Executor(Component):
    """The component that queues a robot's orders, runs their steps and reports on them.

    An order is checked as it arrives, so that a refusal does not wait for the orders ahead. It is
    planned when it starts, and each of its tasks again when that starts.
    """

    def __init__(self, context: RobotContext) -> None:
        self.period = limits().rates.frame
        self.children = [Auctioneer(context), Bidder(context), *registry().components(context)]
        self._known = knowledge_of(context)
        self._name = context.robot.name
        self._settings = executor_settings()
        self._book = OrderBook()
        self._beside: list[OpenOrder] = []  # those of the book's orders that run at once
        self._starting: Order | None = None
        self._running: SequenceRoutine | None = None
        self._request_ids = itertools.count(1)
        self._tasks: Steps = ()  # of the running order
        self._task = -1
        self._step: PlanStep | None = None  # the last that started
        self._spared = self._suspended = ""
        self._at_hand = ""  # the order that runs at once, while its routines are being called
        self._travel = 0  # the id of the last Goto or FollowPath that a routine said
        self._last_ready = -math.inf
        self._stopped = self._holding = False
        self._reporter = StatusReporter(self._name)

    def handlers(self) -> dict[type[Message], Handler]:
        heard = {kind for routine in registry().routines.values() for kind in routine.hears}
        watched = (OwnMotion, Estimate, Fell, *registry().watched)
        return {
            **dict.fromkeys(heard, self._pass_on),
            **{
                kind: self._note_and_pass_on if kind in heard else self._known.note
                for kind in watched
            },
            Order: self._take_order,
            OrderStatus: self._follow_passed_on,
            Plan: self._take_plan,
            CancelOrder: self._cancel,
            Withdraw: self._withdraw,
            Stop: self._stop,
            Suspend: self._suspend,
            ComponentFault: self._fail,
        }

    def tick(self, now: float) -> Iterator[Message]:
        if (estimate := self._known.latest(Estimate)) is None:
            return
        if estimate.ready:
            self._last_ready = now
        elif self._book.open and now - self._last_ready > self._settings.patience:
            yield from self._give_up(now, estimate)
        if self._running is not None and not self._suspended:
            yield from self._review(now, self._running.tick(now))
        yield from self._run_beside(now, lambda routine: routine.tick(now))
        busy = self._running or self._starting or self._held_by
        if estimate.ready and not busy and (first := self._book.first()):
            self._starting = order = first.order
            yield PlanRequest(order.id, order)
        elif self._holding:
            yield from self._review(now, ())
        yield from self._report(now, estimate)

    @property
    def _held_by(self) -> str:
        """Why no order goes on, if none does."""
        return PAUSED if self._is_paused else self._suspended

    @property
    def _is_paused(self) -> bool:
        return (self._known.latest(Standstill) or Standstill(False)).active

    def _take_order(self, now: float, order: Order) -> Iterator[Message]:
        """An order to anyone comes a second time, with other words, to the robot that wins it."""
        known = self._book.open.get(order.id)
        if order.id in self._book.ended:
            yield self._book.ended[order.id]
        elif known is None or (known.place is Custody.PASSED_ON and known.order.text != order.text):
            self._book.open.pop(order.id, None)
            self._book.open[order.id] = OpenOrder(order)
            yield PlanRequest(order.id, order, arriving=True)
        elif known.place in (Custody.QUEUED, Custody.AT_ONCE):
            yield self._open_status(known)

    def _follow_passed_on(self, now: float, report: OrderStatus) -> tuple[()]:
        entry = self._book.open.get(report.id)
        if entry is not None and entry.place in (Custody.PASSED_ON, Custody.TAKEN):
            if report.status.ended:
                self._book.close(report)
            elif report.robot != self._name:
                entry.place = Custody.TAKEN
        return ()

    def _take_plan(self, now: float, plan: Plan) -> Iterator[Message]:
        if (entry := self._book.open.get(plan.id)) is None:
            yield from self._pass_on(now, plan)
        elif entry.place is Custody.ARRIVING:
            entry.steps = plan.steps
            yield from self._admit(now, entry, plan.refusal)
        elif (order := entry.order) is self._starting:
            self._starting = None
            if plan.refusal:
                yield from self._end(now, entry, Status.REFUSED, plan.refusal)
            elif not self._held_by:
                self._tasks, self._task = plan.steps[order.resume_at :], -1
                entry.routine = self._running = SequenceRoutine(self._tasks, self._context(order))
                yield OrderStatus(self._name, order.id, order.text, Status.RUNNING)
                yield from self._review(now, self._running.start(now))

    def _admit(self, now: float, entry: OpenOrder, refusal: str) -> Iterator[Message]:
        order, steps = entry.order, without_tasks(entry.steps)
        first = steps[0] if steps else None
        withdrawal = getattr(first, "message", None)
        withdrawal = withdrawal if isinstance(withdrawal, Withdraw) else None
        if (
            withdrawal
            and (withdrawal.names or withdrawal.verb)
            and not any(self._book.meant_by(withdrawal))
        ):
            refusal = f"{self._name} cannot {first}: it has none."
        if not (isinstance(first, Delegate) or acts_at_once(steps)):
            refusal = refusal or self._why_no_room()
        if refusal:
            yield from self._refuse(now, entry, refusal)
        elif isinstance(first, Delegate):
            entry.place = Custody.PASSED_ON
            yield PassOn(order, first.to, first.text, first.halts)
        elif acts_at_once(steps):
            entry.place, context = Custody.AT_ONCE, self._context(order, at_once=True)
            entry.routine = SequenceRoutine(steps, context)
            yield from self._see_to(now, entry, entry.routine.start(now))
            if order.id in self._book.open:
                self._beside.append(entry)
                yield self._open_status(entry)
        else:
            if withdrawal:
                yield from self._withdraw(now, withdrawal)
                self._spared = order.id
            entry.place = Custody.QUEUED
            yield self._open_status(entry)

    def _why_no_room(self) -> str:
        if self._stopped:
            return f"{self._name} is stopped. Release it first."
        count = len(self._book.at(Custody.QUEUED))
        full = count >= self._settings.longest_queue
        return f"{self._name} already has {count} orders." if full else ""

    def _refuse(self, now: float, entry: OpenOrder, refusal: str) -> Iterator[Message]:
        """A robot that is told to stop does not walk on because the rest made no sense."""
        to, rest = read_address(entry.order.text, self._known.fleet)
        told_to_stop = begins_with_stop(rest) and set(to) <= {self._name, EVERYONE}
        if told_to_stop and self._running is not None and not entry.order.script:
            refusal += ' It has paused: say "carry on" or "cancel".'
            yield Standstill(True)
        yield from self._end(now, entry, Status.REFUSED, refusal)

    def _run_beside(
        self, now: float, advance: Callable[[SequenceRoutine], Iterable[Message]]
    ) -> Iterator[Message]:
        for entry in self._beside:
            if entry.routine is not None and entry.order.id in self._book.open:
                yield from self._see_to(now, entry, advance(entry.routine))

    def _see_to(self, now: float, entry: OpenOrder, said: Iterable[Message]) -> Iterator[Message]:
        """Passes on what an order that runs at once says, and ends it if it is over."""
        self._at_hand = entry.order.id
        yield from (message for message in said if not isinstance(message, StepStarted))
        self._at_hand = ""
        if (routine := entry.routine) is not None and routine.ended:
            status = Status.DONE if routine.done else Status.FAILED
            yield from self._end(now, entry, status, routine.failure)

    def _suspend(self, now: float, suspend: Suspend) -> Iterator[Message]:
        changed, self._suspended = bool(self._suspended) != bool(suspend.reason), suspend.reason
        if changed and (running := self._running) is not None:
            said = running.interrupt() if suspend.reason else running.resume(now)
            yield from self._review(now, said)

    def _cancel(self, now: float, request: CancelOrder) -> Iterator[Message]:
        """The Auctioneer hears it too, and sees to an order that has been passed on."""
        entry = self._book.open.get(request.id)
        if entry is not None and entry.place not in (Custody.PASSED_ON, Custody.TAKEN):
            yield from self._end(now, entry, Status.CANCELLED, request.reason or ON_REQUEST)

    def _call_off(self, now: float, entries: list[OpenOrder], reason: str) -> Iterator[Message]:
        """Never a word to others to stop, nor the closing of a zone, which stands regardless."""
        for entry in entries:
            if entry.place is Custody.AT_ONCE and isinstance(entry.steps[-1], Confirm):
                continue
            if entry.place is not Custody.PASSED_ON:
                yield from self._end(now, entry, Status.CANCELLED, reason)
            elif not getattr(entry.steps[0], "halts", False):
                yield CancelOrder(entry.order.id, reason)

    def _work_passed_on(self) -> list[OpenOrder]:
        return [e for e in self._book.at(Custody.PASSED_ON) if not passes_the_queue(e.steps)]

    def _withdraw(self, now: float, request: Withdraw) -> Iterator[Message]:
        """An order such as "stop and sit" had its effect on arrival, and does not end itself."""
        if (first := self._book.first()) is not None and first.order.id == self._spared:
            self._spared = ""
            return
        everything = request == Withdraw(queued=True)
        entries = [*self._book.meant_by(request), *self._work_passed_on() * everything]
        yield from self._call_off(now, entries, ON_REQUEST)
        if everything and self._is_paused:
            yield Standstill(False)

    def _stop(self, now: float, stop: Stop) -> Iterator[Message]:
        """A stopped robot still passes orders on, but none of them waits for its release."""
        reason, was_stopped, self._stopped = (
            f"{self._name} was stopped",
            self._stopped,
            stop.latched,
        )
        if stop.latched:
            own = self._book.at(Custody.QUEUED, Custody.AT_ONCE, Custody.PASSED_ON)
            yield from self._call_off(now, own, reason)
            yield from [Raised()] * self._has_a_leg_raised()
            yield from [Standstill(False)] * self._is_paused
        elif was_stopped:
            yield from self._call_off(now, self._work_passed_on(), reason)

    def _fail(self, now: float, fault: ComponentFault) -> Iterator[Message]:
        """A routine that has raised may not be able to withdraw its journey, so this does."""
        about, self._at_hand = self._at_hand or fault.about, ""
        if about in self._book.ended:
            yield CancelGoto(self._travel)
            return
        entry = self._book.open.get(about) or self._book.first()
        if entry is not None and (entry.order.id == about or self._running or self._starting):
            yield from [CancelGoto(self._travel)] * (entry is self._book.first())
            yield from self._end(now, entry, Status.FAILED, f"{fault.source} raised {fault.error}")

    def _give_up(self, now: float, estimate: Estimate) -> Iterator[Message]:
        """Orders that wait for a robot which is only starting up go on waiting."""
        fall = self._known.latest(Fell) if estimate.fallen else None
        if fall is not None:
            for entry in self._book.at(Custody.QUEUED):
                reason = f"{self._name} fell and cannot get up: {fall.reason}"
                yield from self._end(now, entry, Status.FAILED, reason)
        elif self._running is not None:
            reason = f"{self._name} has been unable to walk for {self._settings.patience:g} s"
            yield from self._end(now, self._entry_of(self._running), Status.FAILED, reason)

    def _note_and_pass_on(self, now: float, message: Message) -> Iterator[Message]:
        self._known.note(now, message)
        return self._pass_on(now, message)

    def _pass_on(self, now: float, message: Message) -> Iterator[Message]:
        if self._running is not None and not self._suspended:
            yield from self._review(now, self._running.hear(now, message))
        yield from self._run_beside(now, lambda routine: routine.hear(now, message))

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
            self._travel = message.id if isinstance(message, Goto | FollowPath) else self._travel
            yield message
        if running is not None and running.ended:
            status = Status.DONE if running.done else Status.FAILED
            yield from self._end(now, self._entry_of(running), status, running.failure)

    def _has_a_leg_raised(self) -> bool:
        return bool((self._known.latest(Raised) or Raised()).legs)

    def _entry_of(self, routine: SequenceRoutine) -> OpenOrder:
        return self._book.open[routine.context.order.id]

    def _context(self, order: Order, at_once: bool = False) -> RoutineContext:
        known = vars(self._known)
        return RoutineContext(**known, order=order, request_ids=self._request_ids, at_once=at_once)

    def _end(
        self, now: float, entry: OpenOrder, status: Status, reason: str = ""
    ) -> Iterator[Message]:
        order, routine, last = entry.order, entry.routine, self._open_status(entry)
        progress = 1.0 if status is Status.DONE else last.progress
        report = OrderStatus(self._name, order.id, order.text, status, reason, last.step, progress)
        self._book.close(report)
        self._beside = [other for other in self._beside if other is not entry]
        if order is self._starting:
            self._starting = None
        if routine is not None:
            self._running = None if routine is self._running else self._running
            yield from self._review(now, () if routine.ended else _cancelled(routine))
        if status in (Status.FAILED, Status.REFUSED):
            rule, action = ("failed", "fail") if status is Status.FAILED else ("refused", "refuse")
            facts = {"order": order.text, "step": last.step, "reason": reason}
            yield Decision(now, self._name, "executor", f"order_{rule}", f"{action}_order", facts)
        yield report

    def _open_status(self, entry: OpenOrder) -> OrderStatus:
        about = (self._name, entry.order.id, entry.order.text)
        if (running := entry.routine) is not None:
            reason = self._held_by if running is self._running else ""
            return OrderStatus(*about, Status.RUNNING, reason, running.doing, running.progress)
        estimate = self._known.latest(Estimate)
        ready = estimate is not None and estimate.ready
        return OrderStatus(
            *about, Status.QUEUED, self._held_by if ready else "held until the robot is ready"
        )

    def _report(self, now: float, estimate: Estimate) -> Iterator[Message]:
        running = self._running.context.order if self._running else None
        busy = bool(running or self._book.first() or (self._suspended and not self._is_paused))
        work = Workload(self._stopped, self._held_by, busy, running, self._step)
        if status := self._reporter.status(now, estimate, self._known.latest(OwnMotion), work):
            yield status
            for entry in self._book.open.values():
                yield from [self._open_status(entry)] if entry.routine else ()


def _cancelled(routine: SequenceRoutine) -> Iterator[Message]:
    """What it says as it is cancelled. If it raises, its order still ends, and a stop goes on."""
    try:
        yield from routine.cancel()
    except Exception as error:
        yield ComponentFault.of(Executor.__name__, error, routine.context.order)
