"""What the leaders of knots and of crowds share: the call, the search, and sending the plan out."""

from __future__ import annotations

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from quadrille.agent.traffic.peer_table import Peer
from quadrille.agent.traffic.state import TrafficState
from quadrille.geometry import Footprint
from quadrille.messages.base import Job, Message, Transmit
from quadrille.messages.traffic import SOLVED, JointPlan
from quadrille.navigation.settings import settings

SENDING = 4.0  # s for which a plan is repeated
REPEAT_PERIOD = 0.2  # s


@dataclass(frozen=True, eq=False)
class JointPlanResult(Message):
    """What a leader's search returns."""

    plan: JointPlan


class PlanLeader(ABC):
    """The role of a robot that calls others together, and searches for their joint plan."""

    rolling: bool
    gathering: float  # s for the members to answer its call

    def __init__(self, state: TrafficState) -> None:
        self._state = state
        self._numbers = itertools.count(1 + self.rolling, 2)  # a robot's two roles share no id
        self._news: JointPlan | None = None  # what it is telling the members
        self._called: tuple[str, ...] = ()
        self._since = self._sent = 0.0
        self.solving = False

    @abstractmethod
    def _is_ready(self, peer: Peer | None) -> bool:
        """Whether a robot that has answered can be planned for. None is this robot."""

    @abstractmethod
    def _job(self, now: float, call: JointPlan, peers: list[Peer]) -> Job:
        """The search for this robot and those peers."""

    def _call(self, now: float, peers: Sequence[Peer]) -> JointPlan:
        me = self._state.me
        self._called = tuple(peer.name for peer in peers)
        name, names = f"{me.name}/{me.boot}/{next(self._numbers)}", (me.name, *self._called)
        call = JointPlan(name, me.name, names, False, np.empty((0, 2)), (), rolling=self.rolling)
        self._announce(now, call)
        return call

    def _announce(self, now: float, news: JointPlan) -> None:
        self._news, self._since, self._sent, self.solving = news, now, -math.inf, False

    def take(self, now: float, result: JointPlanResult) -> bool:
        """Whether that is the plan that it was waiting for."""
        awaited = self._news is not None and self._news.id + SOLVED == result.plan.id
        if awaited:
            self._announce(now, result.plan)
        return awaited

    def tick(self, now: float, knot: str) -> Iterator[Message]:
        """`knot` is the one that this robot is in: it stops leading a call that it has left."""
        news, neighbours = self._news, self._state.neighbours
        if news is None:
            return
        if now - self._since > SENDING if news.solved else knot != news.id:
            self._news, self.solving = None, False
            return
        others = [peer for name in self._called if (peer := neighbours.find(now, name))]
        if now - self._sent >= REPEAT_PERIOD and not self.solving:
            self._sent = now
            for peer in others:
                waits = peer.beacon.knot + SOLVED == news.id
                if waits if news.solved else peer.beacon.knot != news.id:
                    own = tuple(leg for leg in news.legs if leg.robot == peer.name)
                    yield Transmit(replace(news, legs=own), peer.name)
        if not news.solved and not self.solving and self._is_ready(None):
            ready = [
                peer
                for peer in others
                if peer.beacon.knot == news.id and peer.mobile and self._is_ready(peer)
            ]
            if len(ready) == len(others) or now - self._since > self.gathering:
                self.solving = True
                yield self._job(now, news, ready)

    def _room(self, peers: Sequence[Peer]) -> tuple[Footprint, float]:
        """The largest footprint, and the distance between centres at which any two can turn."""
        me = self._state.me
        sizes = [
            (me.footprint, me.tolerance),
            *((p.beacon.footprint, p.beacon.tolerance) for p in peers),
        ]
        footprint = max((size for size, _ in sizes), key=lambda size: size.radius)
        radii = sorted(size.radius + tolerance for size, tolerance in sizes)
        return footprint, sum(radii[-2:]) + settings().guard.gap + settings().negotiation.slack

    def _seed(self) -> int:
        return (self._state.context.seed + next(self._numbers)) % 2**31
