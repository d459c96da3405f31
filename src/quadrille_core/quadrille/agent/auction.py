"""Passes an order on: to the robots named, to everyone, or to the best able one.

The robot that was given an order to anyone calls for bids, awards it, and asks after it until it
has ended. It puts the order up again only if the winner hands it back, or is lost and the order
is safe to repeat. Whoever gave the order may then answer that the winner is still at work.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from quadrille.agent.bidder import ASK, AWARD, CALL, CANCEL, EPOCHS_A_BOOT
from quadrille.component import Component, Handler, RobotContext
from quadrille.messages.base import Decision, FactValue, Message, Transmit
from quadrille.messages.orders import (
    ANYONE,
    EVERYONE,
    ON_REQUEST,
    Bid,
    CancelOrder,
    OrderStatus,
    PassOn,
    Status,
    Stop,
    Tender,
)
from quadrille.tasks.settings import executor_settings

PASSING_ON = "being passed on"
LISTED_REFUSALS = 4
OBJECTION = 4  # periods in which the giver of an order can say that a lost winner is at work


@dataclass
class _Award:
    robot: str
    id: str
    heard_at: float
    epoch: int | None  # of its robot's bid; None until that has come
    report: OrderStatus | None = None
    bids: Mapping[str, FactValue] = field(default_factory=dict)

    @property
    def ended(self) -> bool:
        return self.report is not None and self.report.status.ended


@dataclass
class _Call:
    request: PassOn
    attempt: int
    due: float  # when the next bidding may open
    since: float  # when it began to wait for a taker
    began: float | None = None  # when the bidding opened, while it is open
    bids: dict[str, Bid] = field(default_factory=dict)
    awards: list[_Award] = field(default_factory=list)
    awarded: int = 0  # times
    repeatable: bool = False  # the whole of it, as the last winner planned it
    stopped_at: float = -math.inf  # when the caller was last stopped
    waiting: str = ""  # why it has no taker, as last reported
    lost: str = ""  # what became of the last winner, to begin a reason with
    cancelled: str = ""  # the reason
    ending: tuple[Status, str] | None = None  # how it ends when it is due, unless it is found

    @property
    def to_anyone(self) -> bool:
        return self.request.to == (ANYONE,)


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
        self._attempts = itertools.count(context.boot * EPOCHS_A_BOOT + 1)

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            PassOn: self._open,
            Bid: self._hear,
            OrderStatus: self._be_told,
            CancelOrder: self._cancel,
            Stop: self._note_stop,
        }

    def tick(self, now: float) -> Iterator[Message]:
        calls = list(self._calls.values())
        awaited = any(
            award.report is None and now - award.heard_at < self._settings.bidding_time
            for call in calls
            for award in call.awards
        )
        for call in calls:
            yield from self._pursue(now, call)
        due = [
            call for call in calls if self._is_open(call) and not call.awards and now >= call.due
        ]
        if due and not awaited:
            yield from self._auction(now, min(due, key=_turn))

    def _open(self, now: float, request: PassOn) -> Iterator[Message]:
        order, due = request.order, now + request.delay
        if order.id in self._calls:
            return
        call = self._calls[order.id] = _Call(request, next(self._attempts), due, due)
        yield self._status(call, Status.QUEUED, PASSING_ON)
        if not call.to_anyone:
            robots = self._fleet if request.to == (EVERYONE,) else request.to
            epoch = 0 if request.halts else None
            call.awards = [_Award(robot, f"{order.id}/{robot}", now, epoch) for robot in robots]
            yield from self._pursue(now, call)

    def _hear(self, now: float, bid: Bid) -> Iterator[Message]:
        for call in [call for call in self._calls.values() if call.attempt == bid.attempt]:
            if not call.awards and bid.report is None:
                call.bids[bid.bidder] = bid
            elif not call.awards and bid.report is not None:
                yield from self._be_told(now, bid.report)
                return
            for award in [a for a in call.awards if (a.robot, a.id) == (bid.bidder, bid.id)]:
                if bid.report is not None:
                    yield from self._take_report(now, call, award, bid.report)
                elif award.epoch is None and not award.ended:
                    award.epoch, award.heard_at = bid.epoch, now
                    yield self._tender(call, award)

    def _be_told(self, now: float, report: OrderStatus) -> Iterator[Message]:
        """Takes word of another robot that has an order to anyone, or has lost it."""
        call = self._calls.get(report.id)
        if call is None or not call.to_anyone or report.robot == self._name:
            return
        if [award.robot for award in call.awards] != [report.robot]:
            if report.returned:
                return
            call.awards, call.ending = [_Award(report.robot, report.id, now, 0)], None
            call.attempt = next(self._attempts)  # so that a rival's answers are not taken for its
        yield from self._take_report(now, call, call.awards[0], report)

    def _cancel(self, now: float, request: CancelOrder) -> Iterator[Message]:
        if (call := self._calls.get(request.id)) is not None:
            call.cancelled = request.reason or ON_REQUEST
            if call.awards:
                yield from self._pursue(now, call)
            else:
                yield from self._close(call, Status.CANCELLED, call.cancelled)

    def _note_stop(self, now: float, stop: Stop) -> tuple[()]:
        for call in self._calls.values() if stop.latched else ():
            call.stopped_at = now
        return ()

    def _auction(self, now: float, call: _Call) -> Iterator[Message]:
        if call.ending is not None:
            yield from self._close(call, *call.ending)
            return
        call.began = now if call.began is None else call.began
        order = call.request.order
        if len(call.bids) < len(self._fleet) and now - call.began < self._settings.bidding_time:
            about = (self._name, order.id, call.request.text)
            tender = Tender(*about, CALL, 0, order.priority, call.attempt)
            yield from (tender, Transmit(tender, relayed=True))
        elif able := [bid for bid in call.bids.values() if not bid.refusal]:
            yield from self._award(now, call, min(able, key=lambda bid: (bid.cost, bid.bidder)))
        else:
            yield from self._find_none(now, call)

    def _award(self, now: float, call: _Call, best: Bid) -> Iterator[Message]:
        facts: dict[str, FactValue] = {"order": call.request.text, "winner": best.bidder}
        for name, bid in sorted(call.bids.items()):
            facts[f"{name}.bid"] = bid.refusal or round(bid.cost, 1)
            facts |= {f"{name}.grounds": bid.grounds} if bid.grounds else {}
        call.awards = [_Award(best.bidder, best.id, now, best.epoch, bids=facts)]
        call.awarded, call.repeatable = call.awarded + 1, best.repeatable
        peers = tuple(sorted(call.bids.keys() - {self._name}))
        rule, action = "the lowest bid wins", f"give the order to {best.bidder}"
        yield Decision(now, self._name, "tender", rule, action, facts, peers)
        yield from self._pursue(now, call)

    def _find_none(self, now: float, call: _Call) -> Iterator[Message]:
        """Ends an order with no taker, unless a robot will come free or has yet to answer."""
        refusals = dict.fromkeys(bid.refusal for _, bid in sorted(call.bids.items()))
        reasons, waited = " ".join(list(refusals)[:LISTED_REFUSALS]), now - call.since
        later, settings = any(bid.later for bid in call.bids.values()), self._settings
        if later and waited > settings.longest_wait:
            reason = f"no robot came free in {settings.longest_wait:g} s: {reasons}"
            yield from self._close(call, Status.FAILED, reason)
        elif later or (len(call.bids) < len(self._fleet) and waited < settings.silence):
            yield from self._reopen(call, now + settings.retry, f"no robot is free: {reasons}")
        else:
            status = Status.FAILED if call.awarded else Status.REFUSED
            yield from self._close(call, status, f"{call.lost}no robot can take it: {reasons}")

    def _reopen(self, call: _Call, due: float, why: str) -> Iterator[Message]:
        news = bool(call.awards) or why != call.waiting
        call.attempt, call.due, call.began, call.waiting = next(self._attempts), due, None, why
        call.bids, call.awards = {}, []
        yield from [self._status(call, Status.QUEUED, why)] * news

    def _pursue(self, now: float, call: _Call) -> Iterator[Message]:
        for award in [award for award in call.awards if not award.ended]:
            about = (award.robot, award.id, call.request.text)
            if award.epoch is None and call.cancelled:
                ending = OrderStatus(*about, Status.CANCELLED, call.cancelled)
            elif now - award.heard_at > self._settings.silence:
                doubt = "" if award.epoch is None else ", so it may or may not be at work on it"
                reason = f"{award.robot} does not answer{doubt}"
                ending = OrderStatus(*about, Status.QUEUED, reason, returned=True)
            else:
                yield self._tender(call, award)
                continue
            yield from self._take_report(now, call, award, ending)

    def _tender(self, call: _Call, award: _Award) -> Message:
        move = CANCEL if call.cancelled else ASK if award.report else AWARD
        move = CALL if award.epoch is None else move
        tender = Tender(
            *(self._name, award.id, call.request.text, move, award.epoch or 0),
            *(call.request.order.priority, call.attempt, award.bids if move == AWARD else {}),
        )
        return tender if award.robot == self._name else Transmit(tender, award.robot, relayed=True)

    def _take_report(
        self, now: float, call: _Call, award: _Award, report: OrderStatus
    ) -> Iterator[Message]:
        if award.ended:
            return
        if report.returned and call.to_anyone:
            yield from self._take_back(now, call, award, report)
            return
        before, award.heard_at = award.report, now
        award.report = replace(report, status=Status.FAILED) if report.returned else report
        if before == report:
            return
        if not call.to_anyone:
            yield from self._sum_up(call)
            return
        if report.status.ended:
            del self._calls[report.id]
        if award.robot != self._name:
            yield report

    def _take_back(
        self, now: float, call: _Call, award: _Award, report: OrderStatus
    ) -> Iterator[Message]:
        """Puts a returned order up again, or ends it.

        One that may have missed a stop is not put up again, so a release moves nothing.
        """
        if call.cancelled:
            call.ending = (Status.CANCELLED if report.repeatable else Status.FAILED, report.reason)
        elif award.heard_at < call.stopped_at + self._settings.bidding_time:
            call.ending = (Status.CANCELLED, f"{report.reason}, and {self._name} was stopped")
        elif not (report.repeatable or call.repeatable):
            call.ending = (Status.FAILED, f"{report.reason}, and it is not safe to repeat")
        elif call.awarded >= self._settings.awards:
            call.ending = (Status.FAILED, f"{report.reason}, after {call.awarded} tries")
        call.since, call.lost = now, f"{report.reason}, and "
        yield from self._reopen(call, now + OBJECTION * self.period, report.reason)

    def _sum_up(self, call: _Call) -> Iterator[Message]:
        reports = [award.report for award in call.awards if award.report is not None]
        if not all(award.ended for award in call.awards):
            progress = sum(report.progress for report in reports) / len(call.awards)
            yield self._status(call, Status.RUNNING, PASSING_ON, progress)
        else:
            undone = [report for report in reports if report.status is not Status.DONE]
            reason = "; ".join(dict.fromkeys(report.reason for report in undone))
            yield from self._close(call, undone[0].status if undone else Status.DONE, reason)

    def _close(self, call: _Call, status: Status, reason: str) -> Iterator[Message]:
        del self._calls[call.request.order.id]
        yield self._status(call, status, reason, float(status is Status.DONE))

    def _status(
        self, call: _Call, status: Status, reason: str, progress: float = 0.0
    ) -> OrderStatus:
        order = call.request.order
        return OrderStatus(self._name, order.id, order.text, status, reason, progress=progress)

    def _is_open(self, call: _Call) -> bool:
        return call.request.order.id in self._calls


def _turn(call: _Call) -> tuple[bool, float, int]:
    """A bidding that is open, then new orders by priority, then those that wait, in rotation."""
    return call.began is None, call.due if call.waiting else -math.inf, -call.request.order.priority
