"""A robot's side of other robots' auctions: it bids, takes awards, and reports on them.

An award holds only if its robot has been neither stopped, released nor restarted since it bid, so
none that was on the air during a stop moves a robot afterwards.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TypeVar

from quadrille.agent.bidding import Estimator
from quadrille.agent.order_book import OrderBook
from quadrille.agent.planner import knowledge_of
from quadrille.component import Component, Handler, RobotContext
from quadrille.messages.base import Decision, Message, Transmit
from quadrille.messages.body import Estimate
from quadrille.messages.orders import (
    ON_REQUEST,
    Bid,
    CancelOrder,
    HaltsObeyed,
    Order,
    OrderStatus,
    RobotStatus,
    Status,
    Stop,
    Suspend,
    Tender,
)
from quadrille.registry import registry
from quadrille.tasks.settings import executor_settings

CALL, AWARD, ASK, CANCEL = "call", "award", "ask", "cancel"
EPOCHS_A_BOOT = 1 << 24
REMEMBERED_HALTS = 32
GAUGE_PERIOD = 2.0  # s

T = TypeVar("T")


@dataclass
class _Held:
    text: str
    report: OrderStatus | None = None
    awards: set[tuple[str, int]] = field(default_factory=set)  # each caller and attempt

    @property
    def returned(self) -> bool:
        return self.report is not None and self.report.returned


class Bidder(Component):
    """The component that bids for other robots' orders, and reports on those that it wins."""

    period = GAUGE_PERIOD

    def __init__(self, context: RobotContext, book: OrderBook | None = None) -> None:
        self._known, self._name = knowledge_of(context), context.robot.name
        self._estimator = Estimator(self._known, book or OrderBook())
        self._bids: dict[str, tuple[str, Bid]] = {}  # the latest for each order, with its caller
        self._held: dict[str, _Held] = {}  # the orders awarded to it
        self._first_epoch = self._epoch = context.boot * EPOCHS_A_BOOT
        self._stopped = False

    def handlers(self) -> dict[type[Message], Handler]:
        kinds = (Estimate, RobotStatus, Suspend, HaltsObeyed, *registry().watched)
        watched = dict.fromkeys(kinds, self._known.note)
        return {**watched, Tender: self._answer, OrderStatus: self._note, Stop: self._void_bids}

    def tick(self, now: float) -> tuple[()]:
        self._estimator.observe(now)
        return ()

    def _void_bids(self, now: float, stop: Stop) -> tuple[()]:
        self._epoch += stop.latched or self._stopped
        self._stopped = stop.latched
        return self._known.note(now, stop)

    def _note(self, now: float, report: OrderStatus) -> tuple[()]:
        held = self._held.get(report.id)
        if held is not None and (report.robot, report.text) == (self._name, held.text):
            held.report = report
        return ()

    def _answer(self, now: float, tender: Tender) -> Iterator[Message]:
        """Answers a Tender with a bid or, if the robot has the order, with how that is going."""
        held, award = self._held.get(tender.id), (tender.caller, tender.attempt)
        if tender.move == CALL and (held is None or held.returned):
            yield from self._bid(now, tender)
            return
        if held is None or (held.returned and tender.move == AWARD and award not in held.awards):
            held = _remember(
                self._held, tender.id, _Held(tender.text, None, set(held.awards if held else ()))
            )
            yield from self._take(now, tender, held)
        elif tender.move == CANCEL:
            yield CancelOrder(tender.id)
        held.awards.add(award)
        if held.report is not None:
            yield self._reply(
                tender, Bid(self._name, tender.id, report=held.report, epoch=self._epoch)
            )

    def _bid(self, now: float, tender: Tender) -> Iterator[Message]:
        """It bids once in each attempt. With none, as for a point of a round, it bids afresh."""
        caller, bid = before = self._bids.get(tender.id, ("", Bid("", "")))
        if not tender.attempt or (caller, bid.attempt) != (tender.caller, tender.attempt):
            bid, decision = self._estimator.bid(now, tender)
            bid = replace(bid, epoch=self._epoch, attempt=tender.attempt)
            if tender.attempt:
                _remember(self._bids, tender.id, (tender.caller, bid))
                yield from [decision] * (not bid.refusal or bid.refusal != before[1].refusal)
        yield self._reply(tender, bid)

    def _take(self, now: float, tender: Tender, held: _Held) -> Iterator[Message]:
        held.report = self._lapsed(tender)
        if held.report is not None:
            if held.report.status.ended or tender.caller == self._name:
                yield held.report  # whoever gave the order believes only a robot's own word
            return
        if not tender.epoch:
            yield HaltsObeyed((*self._halts_obeyed, tender.id)[-REMEMBERED_HALTS:])
        if tender.bids and tender.caller != self._name:
            rule, action, peers = "the lowest bid wins", "take the order", (tender.caller,)
            yield Decision(now, self._name, "award", rule, action, tender.bids, peers)
        yield Order(tender.id, tender.text, priority=tender.priority, shared=bool(tender.bids))

    def _lapsed(self, tender: Tender) -> OrderStatus | None:
        """What has become of an order that is new to the robot, if it is not to be run."""
        about, name = (self._name, tender.id, tender.text), self._name
        forgotten = tender.epoch and not self._first_epoch <= tender.epoch <= self._epoch
        if forgotten or tender.move == ASK or tender.id in self._halts_obeyed:
            reason = f"{name}'s software was restarted, so it may be partly done"
            return OrderStatus(*about, Status.QUEUED, reason, returned=True)
        if tender.epoch not in (0, self._epoch):
            return OrderStatus(*about, Status.CANCELLED, f"{name} was stopped")
        return OrderStatus(*about, Status.CANCELLED, ON_REQUEST) if tender.move == CANCEL else None

    @property
    def _halts_obeyed(self) -> tuple[str, ...]:
        return (self._known.latest(HaltsObeyed) or HaltsObeyed()).ids

    def _reply(self, tender: Tender, bid: Bid) -> Message:
        bid = replace(bid, attempt=tender.attempt)
        return bid if tender.caller == self._name else Transmit(bid, tender.caller, relayed=True)


def _remember(latest: dict[str, T], key: str, value: T) -> T:
    latest.pop(key, None)
    latest[key] = value
    if len(latest) > executor_settings().remembered_orders:
        del latest[next(iter(latest))]
    return value
