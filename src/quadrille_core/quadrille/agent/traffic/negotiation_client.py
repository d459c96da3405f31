"""The `negotiate` exchange, which gives both robots one verdict however the radio behaves.

The robot whose name comes first calls, and calls again with the same id until it is answered. The
other judges once for each id, and repeats that answer.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from quadrille.agent.traffic.verdicts import decision_of, judge
from quadrille.messages.base import Message, Transmit
from quadrille.messages.traffic import Negotiate, Situation, Verdict
from quadrille.navigation.settings import settings
from quadrille.rules.ruleset import Ruleset

REPEAT_PERIOD = 0.2  # s between the calls of one request
RECORD_PERIOD = 10.0  # s within which the same verdict is not recorded again


@dataclass
class NegotiationCall:
    """A request that is repeated until it is answered."""

    request: Negotiate
    since: float
    sent: float = -1e9
    deferred: bool = False  # the peer's last answer was that it is not ready


@dataclass
class Agreement:
    """A verdict, with when it was reached and last recorded."""

    verdict: Verdict
    since: float
    recorded: float


class NegotiationClient:
    """One robot's open calls and verdicts, by peer."""

    def __init__(self, boot: int, rules: Ruleset) -> None:
        self.rules = rules
        self._boot, self._ids = boot, itertools.count(1)
        self._calls: dict[str, NegotiationCall] = {}
        self._agreements: dict[str, Agreement] = {}

    def verdict(self, now: float, peer: str) -> Verdict | None:
        """The one that holds between this robot and that peer."""
        agreement = self._agreements.get(peer)
        holds = agreement is not None and now - agreement.since < settings().negotiation.validity
        return agreement.verdict if agreement and holds else None

    def expire(self, peer: str) -> None:
        if peer in self._agreements:
            self._agreements[peer].since -= settings().negotiation.validity

    def call(self, now: float, peer: str, mine: Situation) -> None:
        if peer not in self._calls:
            self._calls[peer] = NegotiationCall(Negotiate(self._boot, next(self._ids), mine), now)

    def is_calling(self, peer: str) -> bool:
        return peer in self._calls

    def repeat(self, now: float, in_conflict: set[str]) -> Iterator[Message]:
        for peer, call in list(self._calls.items()):
            stale = now - call.since > settings().negotiation.validity
            if stale or (call.deferred and peer not in in_conflict):
                del self._calls[peer]
            elif now - call.sent >= REPEAT_PERIOD:
                call.sent = now
                yield Transmit(call.request, peer)

    def answer(
        self, now: float, request: Negotiate, mine: Situation, ready: bool
    ) -> Iterator[Message]:
        peer = request.situation.robot
        last = self._agreements[peer].verdict if peer in self._agreements else None
        verdict = Verdict(request.boot, request.id, mine, "")
        if last is not None and last.boot == request.boot and last.id >= request.id:
            verdict = last if last.id == request.id else verdict
        elif ready:
            verdict = judge(self.rules, request, mine)
            yield from self._agree(now, verdict, mine, request.situation)
        yield Transmit(verdict, peer)

    def hear(self, now: float, verdict: Verdict) -> Iterator[Message]:
        peer = verdict.situation.robot
        call = self._calls.get(peer)
        if call is None or (verdict.boot, verdict.id) != (self._boot, call.request.id):
            return
        call.deferred = not verdict.winner
        if verdict.winner:
            del self._calls[peer]
            yield from self._agree(now, verdict, call.request.situation, verdict.situation)

    def _agree(
        self, now: float, verdict: Verdict, mine: Situation, theirs: Situation
    ) -> Iterator[Message]:
        last = self._agreements.get(theirs.robot)
        same = last is not None and _gist(last.verdict) == _gist(verdict)
        recorded = last.recorded if last and same and now - last.recorded < RECORD_PERIOD else now
        self._agreements[theirs.robot] = Agreement(verdict, now, recorded)
        if recorded == now:
            yield decision_of(now, verdict, mine, theirs)


def _gist(verdict: Verdict) -> tuple[str, str, bool, bool]:
    return (verdict.winner, verdict.rule, verdict.passed, verdict.knot)
