"""Keeps a robot's account of the rounds: what is due, what came of it, and what peers are told."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

from quadrille.component import Component, Handler, RobotContext
from quadrille.messages.base import Message, Transmit
from quadrille.messages.clock import Clock
from quadrille.messages.rounds import (
    DONE,
    MISSED,
    Finding,
    Measurement,
    RoundNews,
    RoundProgress,
    RoundState,
    Setback,
    is_point_order,
)
from quadrille.rounds.ledger import Ledger, is_same, setback_at
from quadrille.rounds.peers import Peers
from quadrille.rounds.records import finding_decision, tally
from quadrille.rounds.settings import round_settings
from quadrille.rounds.steps import CancelRound, Inspected, RequestRound, RoundBegun
from quadrille.rounds.worker import PointTried, RoundWorker
from quadrille.world.round_format import PointEntry

PERIOD = 0.24  # s
TURN = 2.0  # s that each robot leaves those before it, to record what a round has missed
TURNS = 4  # robots that wait for one another so
CLOSING_TIME = TURN * (TURNS + 1)  # s past its deadline, by which a round has been closed


class RoundKeeper(Component):
    """The component that opens and closes rounds, makes findings and exchanges news with peers.

    No robot leads. Each knows the schedule, and repeats all that it knows of the latest rounds.
    """

    def __init__(self, context: RobotContext) -> None:
        self._name, self._boot, self._settings = context.robot.name, context.boot, round_settings()
        self._clock, self._ledger = Clock(), Ledger(context.site.rounds)
        self._peers = Peers(self._name, context.fleet, self._ledger)
        self._worker = RoundWorker(context, self._ledger, self._peers)
        if context.site.rounds:
            self.period, self.children = PERIOD, [self._worker]
        self._sequence = itertools.count(1)
        self._progress = RoundProgress()  # as last said
        self._news: tuple[object, ...] = ()
        self._changed = self._sent = -math.inf
        self._started = math.inf

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            Clock: self._set_clock,
            RoundProgress: self._recall,
            RoundNews: self._hear,
            Inspected: self._note_inspection,
            PointTried: self._note_try,
            RequestRound: self._begin,
            CancelRound: self._cancel,
        }

    def tick(self, now: float) -> Iterator[Message]:
        time, sharing = self._clock.time(now), self._settings.sharing
        at_work = self._worker.bid or any(map(self._ledger.open_points, self._ledger.rounds))
        if not at_work and now < self._sent + sharing.news_period:
            return
        if now < self._started:
            self._started = now
            self._peers.start(now)
        self._ledger.advance(time)
        if now >= self._started + sharing.listening:
            closing = time - TURN * (0.5 + min(self._peers.rank(now), TURNS))
            for state in [state for state in self._ledger.rounds if state.deadline <= closing]:
                yield from self._close(now, state)
            yield from self._worker.work(now, time)
        yield from self._publish(now)
        rounds = tuple(replace(s, refused=self._worker.refused(s)) for s in self._ledger.rounds)
        if (news := (rounds, self._worker.bid)) != self._news:
            self._news, self._changed = news, now
        if now <= self._changed + sharing.agreement or now >= self._sent + sharing.news_period:
            self._sent, about = now, (self._name, self._boot, next(self._sequence))
            yield Transmit(RoundNews(*about, *news), relayed=True)

    def _set_clock(self, now: float, clock: Clock) -> tuple[()]:
        self._clock = clock
        self._ledger.set_clock(clock)
        return ()

    def _recall(self, now: float, progress: RoundProgress) -> tuple[()]:
        """Takes in what it knew before a restart, which is any but its own last word."""
        if progress is not self._progress and now < self._started:
            for state in progress.rounds:
                self._ledger.learn(self._clock.time(now), state)
            self._worker.left_at = progress.left_at
            self._progress = RoundProgress(tuple(self._ledger.rounds), progress.left_at)
        return ()

    def _hear(self, now: float, news: RoundNews) -> tuple[()]:
        self._peers.hear(now, news)
        for state in news.rounds:
            self._ledger.learn(self._clock.time(now), state)
        return ()

    def _begin(self, now: float, request: RequestRound) -> Iterator[Message]:
        self._worker.left_at = None
        yield RoundBegun(request.order, self._ledger.request(self._clock.time(now), request.name))

    def _cancel(self, now: float, request: CancelRound) -> Iterator[Message]:
        for state in [state for state in self._ledger.rounds if state.round == request.name]:
            if request.state is None or is_same(state, request.state):
                yield from self._close(now, state, "the round was cancelled")

    def _close(self, now: float, state: RoundState, reason: str = "") -> Iterator[Message]:
        """Misses the points that are open."""
        late = f"no robot got to it within {state.deadline - state.due:g} s"
        for point in self._ledger.open_points(state):
            last = setback_at(state, point)
            why = reason or (last and last.reason) or self._worker.refusal(state, point) or late
            yield from self._note_try(now, PointTried(state, point, Measurement("", failure=why)))

    def _note_try(self, now: float, tried: PointTried) -> Iterator[Message]:
        state, index, failure = tried.state, tried.point, tried.result.failure
        time, last = self._clock.time(now), setback_at(state, index)
        setback = Setback(index, 1 + (last.tries if last else 0), time, self._name, failure)
        if not failure:
            self._ledger.learn(time, replace(state, done=(index,)))
        elif tried.final or setback.tries >= self._settings.tries:
            self._ledger.learn(time, replace(state, missed=(index,), setbacks=(setback,)))
        else:
            self._ledger.learn(time, replace(state, setbacks=(setback,)))
            return
        finding = self._finding(time, self._ledger.entries[state.round].points[index], tried.result)
        finding = replace(finding, round=state.round, number=state.number, index=index)
        yield from _found(now, replace(finding, due=state.due, requested=state.requested))
        yield from self._publish(now)

    def _note_inspection(self, now: float, inspected: Inspected) -> Iterator[Message]:
        """Records the finding of a single order, such as "inspect the pump"."""
        if not is_point_order(inspected.order):
            time = self._clock.time(now)
            yield from _found(now, self._finding(time, inspected.point, inspected.result))

    def _finding(self, time: float, point: PointEntry, result: Measurement) -> Finding:
        time, status = round(time, 3), MISSED if result.failure else DONE
        about = (time, "", 1, point.at, self._name, status, result.failure, point.do)
        value = (result.value, result.text, point.unit, *point.bounds)
        return Finding(*about, *value, result.file, due=time, requested=True)

    def _publish(self, now: float) -> Iterator[Message]:
        ledger, before = self._ledger, self._progress
        if (progress := RoundProgress(tuple(ledger.rounds), self._worker.left_at)) == before:
            return
        self._progress = progress
        yield progress
        for state in ledger.rounds:
            known = next((earlier for earlier in before.rounds if is_same(earlier, state)), None)
            if known is None or (known.done, known.missed) != (state.done, state.missed):
                yield tally(now, self._name, state, ledger.entries[state.round].points)


def _found(now: float, finding: Finding) -> tuple[Message, Message]:
    return finding, finding_decision(now, finding)
