"""Passes an order on by radio: to the robots named, to everyone, or to the best able one.

The robot that was given the order calls for bids and awards it. It repeats an award until that is
answered and never makes it to a second robot, so no loss can get an order run twice. An award holds
only if its robot has been neither stopped, released nor restarted since it bid, so none that was
on the air during a stop moves a robot afterwards.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from quadrille.agent.planner import knowledge_of
from quadrille.agent.status_reporter import FALLEN, PAUSED
from quadrille.component import Component, Handler, RobotContext
from quadrille.errors import InputError
from quadrille.limits import limits
from quadrille.messages.base import Decision, FactValue, Message, Transmit
from quadrille.messages.body import Estimate
from quadrille.messages.orders import (
    ANYONE,
    EVERYONE,
    ON_REQUEST,
    Bid,
    CancelOrder,
    Order,
    OrderStatus,
    PassOn,
    RobotStatus,
    Status,
    Stop,
    Tender,
)
from quadrille.registry import registry
from quadrille.tasks.decomposition import decompose, way_length
from quadrille.tasks.planning_state import PlanningState
from quadrille.tasks.settings import executor_settings

CALL, AWARD, CANCEL = "call", "award", "cancel"
PASSING_ON = "being passed on"
LISTED_REFUSALS = 4
EPOCHS_A_BOOT = 1 << 24


@dataclass
class _Award:
    robot: str
    id: str
    heard_at: float
    epoch: int | None  # of its robot's bid; None until that has come
    report: OrderStatus | None = None

    @property
    def ended(self) -> bool:
        return self.report is not None and self.report.status.ended


@dataclass
class _Call:
    request: PassOn
    began: float | None = None  # when the bidding opened
    bids: dict[str, Bid] = field(default_factory=dict)
    awards: list[_Award] = field(default_factory=list)
    move: str = AWARD
    reason: str = ""  # for which it was cancelled


class Auctioneer(Component):
    """The component that places orders with other robots.

    It places one order to anyone at a time, so that bids count the orders placed before.
    """

    def __init__(self, context: RobotContext) -> None:
        self._settings = executor_settings().tender
        self.period = self._settings.period
        self._name = context.robot.name
        self._fleet = context.fleet or (self._name,)
        self._calls: dict[str, _Call] = {}

    def handlers(self) -> dict[type[Message], Handler]:
        return {PassOn: self._open, Bid: self._hear, CancelOrder: self._cancel}

    def tick(self, now: float) -> Iterator[Message]:
        bidding = True
        for call in list(self._calls.values()):
            if call.awards:
                yield from self._pursue(now, call)
            elif bidding:
                yield from self._auction(now, call)
            bidding &= any(award.report for award in call.awards)

    def _open(self, now: float, request: PassOn) -> Iterator[Message]:
        order = request.order
        if order.id in self._calls:
            return
        call = self._calls[order.id] = _Call(request)
        yield OrderStatus(self._name, order.id, order.text, Status.QUEUED, PASSING_ON)
        if request.to != (ANYONE,):
            robots = self._fleet if request.to == (EVERYONE,) else request.to
            epoch = 0 if request.halts else None
            call.awards = [_Award(robot, f"{order.id}/{robot}", now, epoch) for robot in robots]
            yield from self._pursue(now, call)

    def _hear(self, now: float, bid: Bid) -> Iterator[Message]:
        for call in list(self._calls.values()):
            if bid.id == call.request.order.id and bid.report is None:
                call.bids[bid.bidder] = bid
            for award in (a for a in call.awards if (a.robot, a.id) == (bid.bidder, bid.id)):
                if bid.report is not None:
                    yield from self._take_report(now, call, award, bid.report)
                elif award.epoch is None and not award.ended:
                    award.epoch, award.heard_at = bid.epoch, now
                    yield self._tender(call, award)

    def _cancel(self, now: float, request: CancelOrder) -> Iterator[Message]:
        if (call := self._calls.get(request.id)) is not None:
            call.move, call.reason = CANCEL, request.reason or ON_REQUEST
            if call.awards:
                yield from self._pursue(now, call)
            else:
                yield from self._close(now, call, Status.CANCELLED, call.reason)

    def _auction(self, now: float, call: _Call) -> Iterator[Message]:
        call.began = now if call.began is None else call.began
        order, waited = call.request.order, now - call.began
        able = [bid for bid in call.bids.values() if not bid.refusal]
        patience = self._settings.bidding_time if able else self._settings.silence
        if len(call.bids) < len(self._fleet) and waited < patience:
            tender = Tender(self._name, order.id, call.request.text, CALL)
            yield from (tender, Transmit(tender))
        elif able:
            winner = min(able, key=lambda bid: (bid.cost, bid.bidder)).bidder
            call.awards = [_Award(winner, order.id, now, call.bids[winner].epoch)]
            facts: dict[str, FactValue] = {"order": order.text, "winner": winner}
            facts |= {f"{name}.bid": b.refusal or round(b.cost, 1) for name, b in call.bids.items()}
            peers = tuple(sorted(call.bids.keys() - {self._name}))
            rule, action = "the lowest bid wins", f"give the order to {winner}"
            yield Decision(now, self._name, "tender", rule, action, facts, peers)
            yield from self._pursue(now, call)
        else:
            reasons = list(dict.fromkeys(bid.refusal for _, bid in sorted(call.bids.items())))
            reason = f"no robot can take it: {' '.join(reasons[:LISTED_REFUSALS])}"
            yield from self._close(now, call, Status.REFUSED, reason)

    def _pursue(self, now: float, call: _Call) -> Iterator[Message]:
        for award in (award for award in call.awards if not award.ended):
            if award.epoch is None and call.move == CANCEL:
                status, reason = Status.CANCELLED, call.reason
            elif now - award.heard_at > self._settings.silence:
                doubt = "" if award.epoch is None else ", so it may or may not be at work on it"
                status, reason = Status.FAILED, f"{award.robot} does not answer{doubt}"
            else:
                yield self._tender(call, award)
                continue
            ending = OrderStatus(self._name, award.id, call.request.text, status, reason)
            yield from self._take_report(now, call, award, ending)

    def _tender(self, call: _Call, award: _Award) -> Message:
        move = CALL if award.epoch is None else call.move
        tender = Tender(self._name, award.id, call.request.text, move, award.epoch or 0)
        return tender if award.robot == self._name else Transmit(tender, award.robot)

    def _take_report(
        self, now: float, call: _Call, award: _Award, report: OrderStatus
    ) -> Iterator[Message]:
        """A report that is overtaken on the radio must not undo a later one."""
        before, award.heard_at = award.report, now
        if award.ended or before == report or (before and report.status is Status.QUEUED):
            return
        award.report, order = report, call.request.order
        reports = [other.report for other in call.awards if other.report is not None]
        if award.id == order.id:
            if report.status.ended:
                del self._calls[order.id]
            if award.robot != self._name:
                yield report
        elif not all(other.ended for other in call.awards):
            progress = sum(other.progress for other in reports) / len(call.awards)
            yield OrderStatus(
                self._name, order.id, order.text, Status.RUNNING, PASSING_ON, "", progress
            )
        else:
            undone = [other for other in reports if other.status is not Status.DONE]
            reason = "; ".join(dict.fromkeys(other.reason for other in undone))
            yield from self._close(now, call, undone[0].status if undone else Status.DONE, reason)

    def _close(self, now: float, call: _Call, status: Status, reason: str) -> Iterator[Message]:
        order = self._calls.pop(call.request.order.id).request.order
        progress = float(status is Status.DONE)
        yield OrderStatus(self._name, order.id, order.text, status, reason, progress=progress)


class Bidder(Component):
    """The component that bids for other robots' orders, and reports on those that it wins."""

    def __init__(self, context: RobotContext) -> None:
        self._known = knowledge_of(context)
        self._name = context.robot.name
        self._open: set[str] = set()
        self._reports: dict[str, OrderStatus | None] = {}  # of the orders awarded to it
        self._first_epoch = self._epoch = context.boot * EPOCHS_A_BOOT
        self._stopped = False

    def handlers(self) -> dict[type[Message], Handler]:
        watched = dict.fromkeys((Estimate, RobotStatus, *registry().watched), self._known.note)
        return {**watched, Tender: self._answer, OrderStatus: self._note, Stop: self._void_bids}

    def _void_bids(self, now: float, stop: Stop) -> tuple[()]:
        self._epoch += stop.latched or self._stopped
        self._stopped = stop.latched
        return self._known.note(now, stop)

    def _note(self, now: float, report: OrderStatus) -> Iterable[Message]:
        if report.robot == self._name and report.reason != PASSING_ON:
            (self._open.discard if report.status.ended else self._open.add)(report.id)
            if report.id in self._reports:
                self._reports[report.id] = report
        return ()

    def _answer(self, now: float, tender: Tender) -> Iterator[Message]:
        if tender.move == CALL:
            bid = replace(self._bid(tender), epoch=self._epoch)
        else:
            if tender.id not in self._reports:
                self._reports[tender.id] = lapsed = self._lapsed(tender)
                if len(self._reports) > executor_settings().remembered_orders:
                    del self._reports[next(iter(self._reports))]
                if lapsed is None or tender.caller == self._name:  # else the caller reports it
                    yield lapsed or Order(tender.id, tender.text)
            elif tender.move == CANCEL:
                yield CancelOrder(tender.id)
            if (report := self._reports[tender.id]) is None:
                return
            bid = Bid(self._name, tender.id, report=report)
        yield bid if tender.caller == self._name else Transmit(bid, tender.caller)

    def _lapsed(self, tender: Tender) -> OrderStatus | None:
        """How an order ends that is new to the robot, if it is not to be run."""
        about, name = (self._name, tender.id, tender.text), self._name
        if tender.epoch and not self._first_epoch <= tender.epoch <= self._epoch:
            reason = f"{name}'s software was restarted, so it may be partly done"
            return OrderStatus(*about, Status.FAILED, reason)
        if tender.epoch not in (0, self._epoch):
            return OrderStatus(*about, Status.CANCELLED, f"{name} was stopped")
        return OrderStatus(*about, Status.CANCELLED, ON_REQUEST) if tender.move == CANCEL else None

    def _bid(self, tender: Tender) -> Bid:
        """The time to walk the plan's straight lines, after the orders that it has already."""
        status, robot = self._known.latest(RobotStatus), self._known.robot
        if status is not None and (status.stopped or status.doing in (FALLEN, PAUSED)):
            return Bid(self._name, tender.id, refusal=f"{self._name} is {status.doing}.")
        try:
            steps = decompose(tender.text, PlanningState.of(self._known))
        except InputError as error:
            return Bid(self._name, tender.id, refusal=str(error))
        length = way_length(steps, PlanningState.of(self._known))
        walking = length / (robot.speed or limits().motion.cruise_speed)
        waiting = len(self._open) * executor_settings().tender.order_cost
        return Bid(self._name, tender.id, walking + waiting)
