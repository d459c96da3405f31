"""Sends a robot's beacons: at once when there is news, and oftener the more a peer needs them."""

from __future__ import annotations

import math
from collections.abc import Iterator

from quadrille.agent.message_bus import EARLY
from quadrille.agent.traffic.knot_member import KnotMember
from quadrille.agent.traffic.negotiator import Negotiator
from quadrille.agent.traffic.peer_table import Peer
from quadrille.agent.traffic.state import TrafficState
from quadrille.messages.base import Transmit
from quadrille.messages.traffic import Activity, Beacon, Echo
from quadrille.navigation.settings import settings


class BeaconPublisher:
    """The sender of a robot's claim, timed route and echoes."""

    def __init__(self, state: TrafficState, negotiator: Negotiator, member: KnotMember) -> None:
        self._state, self._negotiator, self._member = state, negotiator, member
        self._radio = settings().radio
        self._sequence = 0
        self._sent = -math.inf
        self._news: tuple[object, ...] = ()

    def tick(
        self, now: float, activity: Activity, stuck: bool, crowded: bool = False
    ) -> Iterator[Transmit]:
        state, radio, since = self._state, self._radio, now - self._sent + EARLY
        revising, close = self._negotiator.revising, state.neighbours.close()
        news: tuple[object, ...] = (state.path.course, activity, stuck, crowded, revising)
        news += (self._member.knot, state.me.docking, state.closures.news)
        if (
            news != self._news
            or since >= radio.quiet_period
            or (since >= radio.busy_period and self._needs_answers(activity, close))
            or state.path.short
            or any(peer.is_short for peer in close)
        ):
            self._sent, self._news = now, news
            yield Transmit(self._beacon(now, activity, stuck, crowded, close))

    def _needs_answers(self, activity: Activity, close: list[Peer]) -> bool:
        """Whether it or a close peer may be asking for ground. Parked robots ask for none."""
        parked = activity is Activity.IDLE and self._state.path.finished
        return any(not (parked and peer.parked) for peer in close)

    def _beacon(
        self, now: float, activity: Activity, stuck: bool, crowded: bool, close: list[Peer]
    ) -> Beacon:
        state, me, member = self._state, self._state.me, self._member
        member.note_claim()
        called = member.rolling and not member.walking
        self._sequence += 1
        claim, held = state.path.claim(self._sequence)
        return Beacon(
            robot=me.name,
            boot=me.boot,
            sequence=self._sequence,
            pose=state.path.estimate.map_from_trunk,
            footprint=me.footprint,
            tolerance=me.tolerance,
            speed=me.speed,
            activity=activity,
            goal=me.goal,
            claim=claim,
            held=held,
            route=state.path.route(now),
            revising=self._negotiator.revising,
            echoes=tuple([Echo(p.name, p.beacon.boot, p.beacon.sequence) for p in close]),
            stuck=stuck,
            knot=self._member.knot,
            knot_progress=self._member.walked,
            zones=state.closures.news.states,
            docking=me.docking,
            crowded=crowded,
            rolling=member.rolling,
            situation=(self._negotiator.situation(now),) if called else (),
        )
