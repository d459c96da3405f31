"""Takes a free robot from one open point of a round to the next."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from quadrille.component import Component, Handler, RobotContext
from quadrille.messages.base import Decision, FactValue, Message
from quadrille.messages.orders import (
    Bid,
    CancelOrder,
    Order,
    OrderStatus,
    RobotStatus,
    Standstill,
    Status,
    StepStarted,
    Stop,
    Suspend,
    Tender,
)
from quadrille.messages.rounds import POINT_ORDER, Measurement, PointBid, RoundState
from quadrille.rounds.ledger import Ledger, setback_at
from quadrille.rounds.peers import Peers, outbids
from quadrille.rounds.records import RULESET
from quadrille.rounds.settings import round_settings
from quadrille.rounds.steps import Inspected
from quadrille.rounds.verbs import point_order

START_PATIENCE = 2.0  # s within which a free robot's order runs, unless another has come first

PointKey = tuple[str, float, int]  # a round's name and start, and an index


@dataclass(frozen=True, slots=True)
class PointTried(Message):
    """How a try at a point has ended."""

    state: RoundState
    point: int
    result: Measurement
    final: bool = True  # if it failed, there is to be no other


class RoundWorker(Component):
    """The component that bids for one point at a time, and gives its robot the order for it.

    It bids what the robot would for any order. Its RoundKeeper broadcasts `bid`, and calls `work`.
    """

    def __init__(self, context: RobotContext, ledger: Ledger, peers: Peers) -> None:
        self._name, self._places = context.robot.name, context.site.places
        self._ledger, self._peers, self._settings = ledger, peers, round_settings()
        self._ids = (f"{POINT_ORDER}{self._name}-{context.boot}-{n}" for n in itertools.count(1))
        self.bid: PointBid | None = None
        self.left_at: float | None = None  # it takes no part in the rounds that had begun by then
        self._order = ""  # the id of the order for its bid
        self._since = 0.0  # when it made that bid, or gave that order; infinite once that runs
        self._asked: dict[str, PointKey] = {}  # by the id of the tender
        self._costs: dict[PointKey, float] = {}
        self._refusals: dict[PointKey, tuple[float, Bid]] = {}  # with the time of each
        self._status: RobotStatus | None = None
        self._stopped = self._leaving = False

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            RobotStatus: self._note_status,
            Bid: self._note_bid,
            Inspected: self._note_result,
            OrderStatus: self._follow,
            Order: self._rejoin,
            Stop: self._stop,
            StepStarted: lambda now, step: self._withdraw(step.order != self._order, "other work"),
            Suspend: lambda now, suspend: self._withdraw(bool(suspend.reason), suspend.reason),
            Standstill: lambda now, standstill: self._withdraw(standstill.active, "a pause"),
        }

    def work(self, now: float, time: float) -> Iterator[Message]:
        if self._leaving or self._stopped:
            self.left_at, self._leaving = self._newest_round(), False
        self._refusals = {k: v for k, v in self._refusals.items() if self._open(time, k, True)}
        if self.bid is not None:
            yield from self._review(now, time, self.bid)
        if self.bid is None and self._is_free:
            yield from self._choose(now, time)
        else:
            self._asked, self._costs = {}, {}

    def refused(self, state: RoundState) -> tuple[int, ...]:
        """The points that it could not do even if it were charged and had nothing else to do."""
        own = ((key, bid) for key, (_, bid) in self._refusals.items() if not bid.later)
        return tuple(key[2] for key, _ in own if key[:2] == (state.round, state.due))

    def refusal(self, state: RoundState, point: int) -> str:
        refused = self._refusals.get((state.round, state.due, point))
        return refused[1].refusal.rstrip(".") if refused else ""

    @property
    def _is_free(self) -> bool:
        return self._status is not None and self._status.doing == "idle" and not self._stopped

    def _newest_round(self) -> float | None:
        return max((state.due for state in self._ledger.rounds), default=None)

    def _open(self, time: float, key: PointKey, late: bool = False) -> RoundState | None:
        """The round of that point, while the point is still to do."""
        state = self._ledger.find(key[0], key[1])
        if state is None or key[2] in (*state.done, *state.missed):
            return None
        return state if late or time < state.deadline else None

    def _review(self, now: float, time: float, bid: PointBid) -> Iterator[Message]:
        own, place = (self._name, bid), self._ledger.place_of(bid)
        state = self._open(time, (bid.round, bid.due, bid.point))
        rival = next((rival for rival in self._peers.rivals(now, bid) if outbids(rival, own)), None)
        facts: dict[str, FactValue] = {"point": place or "", "round": bid.round, "bid": bid.cost}
        if state is None:
            yield from self._withdraw(True, "the point has been seen to, or its time is up")
        elif rival is not None:
            facts |= {"its_bid": rival[1].cost}
            rule = "the first to set off keeps it" if rival[1].started else "the lowest bid wins"
            yield Decision(now, self._name, RULESET, rule, "leave the point", facts, rival[:1])
            yield from self._withdraw(True, f"{rival[0]} has the point")
        elif bid.started:
            yield from self._withdraw(now > self._since + START_PATIENCE, "other work")
        elif not self._is_free:
            self.bid = None
        elif now >= self._since + self._settings.sharing.agreement * bool(self._peers.live(now)):
            self.bid, self._order, self._since = replace(bid, started=True), next(self._ids), now
            yield Decision(now, self._name, RULESET, "the lowest bid wins", "take the point", facts)
            yield Order(self._order, self._text(state, bid.point))

    def _choose(self, now: float, time: float) -> Iterator[Message]:
        """Bids for the cheapest of the points that it has priced, or else prices the nearest."""
        if self._asked and now < self._since + START_PATIENCE:
            return
        points = {
            (state.round, state.due, point): state
            for state in self._ledger.rounds
            if time < state.deadline and (self.left_at is None or state.due > self.left_at)
            for point in self._peers.left_to_us(now, time, state)
            if time >= self._next_try(state, point)
        }
        costs, self._asked, self._costs = self._costs, {}, {}
        if priced := [key for key in costs if key in points]:
            key = min(priced, key=lambda key: (_urgency(points[key], key[2]), costs[key]))
            self.bid, self._since = PointBid(*key, round(costs[key], 2)), now
            return
        for key in self._unwanted(now, points):
            failure = Measurement("", failure=self.refusal(points[key], key[2]))
            yield PointTried(points.pop(key), key[2], failure, final=False)
        retry = self._settings.retry
        due = [k for k in points if k not in self._refusals or now >= self._refusals[k][0] + retry]
        due.sort(key=lambda key: (_urgency(points[key], key[2]), self._distance(key)))
        self._since = now
        for key in due[: self._settings.sharing.candidates]:
            self._asked[tender := next(self._ids)] = key
            yield Tender(self._name, tender, self._text(points[key], key[2]), "call")

    def _unwanted(self, now: float, points: dict[PointKey, RoundState]) -> list[PointKey]:
        """Those that no robot would bid for just now, which the first of them counts as a try."""
        fresh = now - self._settings.retry / 2
        return [
            key
            for key, (when, bid) in self._refusals.items()
            if key in points and when > fresh and not bid.later and not self._peers.rank(now)
            if self._peers.all_refuse(now, points[key], key[2])
        ]

    def _next_try(self, state: RoundState, point: int) -> float:
        """When a point may be tried again.

        The last try is kept until late, when what was in the way may have gone. The robot that
        failed there waits longer, so that another is tried if there is one.
        """
        if (setback := setback_at(state, point)) is None:
            return -math.inf
        settings, period = self._settings, self._ledger.entries[state.round].every or 0.0
        delay = min(max(settings.retry, settings.retry_share * period), settings.longest_retry)
        late = state.due + min(period, state.deadline - state.due) / 2
        time = max(setback.time + delay, late if setback.tries + 1 == settings.tries else -math.inf)
        return time + settings.retry / 2 * (setback.robot == self._name)

    def _distance(self, key: PointKey) -> float:
        assert self._status is not None
        place = self._places[self._ledger.entries[key[0]].points[key[2]].at]
        return math.dist(place.position, self._status.map_from_trunk.position)

    def _text(self, state: RoundState, point: int) -> str:
        return point_order(state.round, point, self._ledger.entries[state.round].points[point])

    def _withdraw(self, wanted: bool, reason: str) -> Iterator[Message]:
        if wanted:
            order, self._order, self.bid = self._order, "", None
            yield from [CancelOrder(order, f"left to the fleet: {reason}")] * bool(order)

    def _note_status(self, now: float, status: RobotStatus) -> tuple[()]:
        self._status = status
        return ()

    def _note_bid(self, now: float, bid: Bid) -> tuple[()]:
        if (key := self._asked.pop(bid.id, None)) is not None:
            if bid.refusal:
                self._refusals[key] = (now, bid)
            else:
                self._refusals.pop(key, None)
                self._costs[key] = bid.cost
        return ()

    def _note_result(self, now: float, inspected: Inspected) -> Iterator[Message]:
        if inspected.order == self._order:
            yield from self._end(inspected.result)

    def _follow(self, now: float, report: OrderStatus) -> Iterator[Message]:
        if report.id != self._order:
            return
        if report.status is Status.RUNNING:
            self._since = math.inf
        elif report.status is Status.CANCELLED and "skipped" not in report.reason:
            self._order, self.bid, self._leaving = "", None, True
        elif report.status.ended:
            result = Measurement("", failure=report.reason.rstrip("."))
            yield from self._end(result, final=report.status is Status.CANCELLED)

    def _end(self, result: Measurement, final: bool = False) -> Iterator[Message]:
        bid, self._order, self.bid = self.bid, "", None
        state = bid and self._ledger.find(bid.round, bid.due)
        if bid and state and bid.point not in state.done:
            yield PointTried(state, bid.point, result, final)

    def _stop(self, now: float, stop: Stop) -> tuple[()]:
        self._leaving |= stop.latched
        self._stopped = stop.latched
        return ()

    def _rejoin(self, now: float, order: Order) -> tuple[()]:
        """Takes part again. After a stop or a cancellation, that needs an order or a new round."""
        if not self._stopped:
            self.left_at, self._leaving = None, False
        return ()


def _urgency(state: RoundState, point: int) -> tuple[bool, float]:
    """Untried points come first, and of those the ones whose time is up soonest."""
    return setback_at(state, point) is not None, state.deadline
