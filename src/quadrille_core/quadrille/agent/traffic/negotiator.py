"""Finds conflicts with peers, settles each by negotiation, and gives way when it has lost."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from quadrille.agent.traffic.journey import Route
from quadrille.agent.traffic.negotiation_client import NegotiationClient
from quadrille.agent.traffic.neighbours import on_collision_course
from quadrille.agent.traffic.peer_table import Peer
from quadrille.agent.traffic.route_client import PendingSearch, RouteClient
from quadrille.agent.traffic.searches import Purpose, RouteResult
from quadrille.agent.traffic.state import TrafficState
from quadrille.geometry import Array
from quadrille.messages.base import Message
from quadrille.messages.orders import Priority
from quadrille.messages.traffic import Negotiate, Situation
from quadrille.navigation.settings import settings
from quadrille.navigation.tracks import EVERYWHERE, first_conflict
from quadrille.rules.library import load_ruleset

LOOK_PERIOD = 0.3  # s between looks for a conflict, while there is none
OFFER_LIFE = 1.4  # s, and as long as a search takes, so that two robots' offers overlap
YIELD_PERIOD = 0.7  # s between revisions, in which peers hear of the last
TURN_WAIT = 1.0  # s that a loser lets its winner revise first
IMMINENT = 5.0  # s; a later conflict that neither can avoid may yet clear by itself
DISTANT_REVISION = 0.25  # of one for an imminent conflict, in the count that calls a knot
ARRIVES = 0.02  # m from the goal, within which a route reaches it
WORTHWHILE = 0.8  # s that a reviewed route must save
CLOSING = 0.03  # m nearer than they are now, for two robots that are too near already


@dataclass(frozen=True)
class Offer:
    """The revision that this robot could make."""

    since: float
    avoided: frozenset[str]
    focus: str
    detour: float


class Negotiator:
    """One robot's side of its pairwise conflicts."""

    def __init__(self, state: TrafficState, routes: RouteClient) -> None:
        self._state, self._routes, self._rules = state, routes, settings().negotiation
        self.calls = NegotiationClient(
            state.context.boot, load_ruleset("priority", state.context.rules_dir)
        )
        self.conflicts: dict[str, float] = {}  # s until each, soonest first
        self.boxed_in = False  # by a conflict that is near, and that neither robot can avoid
        self._offer: Offer | None = None
        self._askers: dict[str, float] = {}
        self._owing_since = math.inf
        self._yield_due = self._review_due = self._look_due = -math.inf
        self._course = 0  # that it last looked along
        self.last_yield = (-math.inf, 0.0)  # when it last searched to give way, and the delay

    @property
    def revising(self) -> bool:
        return self._owing_since < math.inf

    @property
    def _offer_life(self) -> float:
        return OFFER_LIFE + self._routes.delay

    def find_conflicts(self, now: float) -> None:
        """Finds the peers on a collision course whose timed routes come too near this one."""
        state, peers = self._state, self._state.neighbours.peers
        if not self.conflicts and now < self._look_due and state.path.course == self._course:
            return
        self._look_due, self._course = now + LOOK_PERIOD, state.path.course
        route = state.path.route(now)
        if len(route) > 1:
            state.neighbours.share_plan("")
        found = {
            peer.name: time
            for peer in (peers.values() if len(route) > 1 else state.neighbours.travelling())
            if (time := self._conflict(now, route, peer, EVERYWHERE)) < math.inf
        }
        state.passing.review(now, route, state.journey.goto is None, found)
        for name in found.keys() & state.neighbours.abreast:
            found[name] = self._conflict(now, route, peers[name], state.passing.absent(peers[name]))
        soonest = sorted((time, name) for name, time in found.items() if time < math.inf)
        self.conflicts = {name: time for time, name in soonest}

    def threats(self, now: float) -> dict[str, float]:
        """Seconds until each conflict with a peer that will not give way."""
        route, peers = self._state.path.route(now), self._state.neighbours.outside_plan()
        return {p.name: self._conflict(now, route, p, EVERYWHERE) for p in peers if p.has_the_way}

    def _conflict(self, now: float, route: Array, peer: Peer, absent: NDArray[np.bool_]) -> float:
        """Seconds until the two routes come too near, other than at the peer's `absent` rows."""
        state, rules, beacon = self._state, self._rules, peer.beacon
        speeds = state.me.speed * (len(route) > 1) + beacon.speed * (not peer.standing)
        if not speeds or not peer.mobile or state.neighbours.is_in_plan(peer):
            return math.inf
        here, there = state.me.position, beacon.pose[:2]
        allowance = state.neighbours.separation(peer, rules.slack / 2)
        if not on_collision_course(here, there, speeds, rules.horizon, allowance):
            return math.inf
        allowance, age = min(allowance, math.dist(here, there) - CLOSING), now - peer.heard
        margins = (allowance, rules.horizon, rules.conflict_margin)
        return first_conflict(route, beacon.route, age, *margins, absent)

    def rest(self) -> None:
        """Drops all conflicts, while the robot cannot move or follows a joint plan."""
        self.conflicts, self.boxed_in, self._owing_since, self._offer = {}, False, math.inf, None
        self._state.passing.rest()

    def tick(self, now: float, hopeful: bool = False) -> Iterator[Message]:
        """A parked robot that is `hopeful` of a crowd's plan gives way only at the last moment."""
        me = self._state.me.name
        winners = {peer: self._winner(now, peer) for peer in self.conflicts}
        owed = [peer for peer, winner in winners.items() if winner == peer]
        undecided = [peer for peer, winner in winners.items() if winner is None]
        self._owing_since = min(self._owing_since, now) if owed else math.inf
        self.boxed_in = any(self._is_knot(now, peer) for peer in self.conflicts)
        for peer in undecided:
            if (
                me < peer
                and self._offer_for(now, peer)
                and not owed
                and not self.calls.is_calling(peer)
            ):
                self.calls.call(now, peer, self.situation(now, peer))
        yield from self.calls.repeat(now, set(self.conflicts))
        if self._routes.busy(now):
            return
        self._askers = {
            peer: time for peer, time in self._askers.items() if now - time < self._offer_life
        }
        unoffered = [peer for peer in (*self._askers, *undecided) if not self._offer_for(now, peer)]
        stays = (
            hopeful
            and self._state.journey.goto is None
            and min(self.conflicts.values(), default=0) > IMMINENT
        )
        if owed and now >= self._yield_due and not (stays or self._waits_its_turn(now, owed)):
            self._yield_due = now + YIELD_PERIOD
            yield self._search(now, Purpose.YIELD, owed[0])
        elif unoffered:
            yield self._search(now, Purpose.OFFER, unoffered[0])
        elif (
            self._state.journey.route is Route.REVISED
            and not self.conflicts
            and now >= self._review_due
        ):
            self._review_due = now + self._rules.review_period
            yield self._search(now, Purpose.REVIEW, "")

    def _winner(self, now: float, peer: str) -> str | None:
        if self._state.neighbours.peers[peer].has_the_way:
            return peer
        verdict = self.calls.verdict(now, peer)
        return verdict.winner if verdict else None

    def _is_knot(self, now: float, peer: str) -> bool:
        if self.conflicts[peer] > IMMINENT:
            return False
        if self._state.neighbours.peers[peer].has_the_way:
            offer = self._offer_for(now, peer)
            return offer is not None and peer not in offer.avoided
        verdict = self.calls.verdict(now, peer)
        return verdict is not None and verdict.knot

    def _waits_its_turn(self, now: float, owed: list[str]) -> bool:
        """Losers replan in order: a winner that has lost to a third robot goes first."""
        peers = self._state.neighbours.peers
        waited = now - max(self._owing_since, self._yield_due)
        patience = min(TURN_WAIT, self.conflicts[owed[0]] / 4)
        return waited < patience and any(peers[name].beacon.revising for name in owed)

    def _search(self, now: float, purpose: Purpose, focus: str) -> Message:
        me, peers = self._state.me.name, self._state.neighbours.peers
        beaten = [
            peer for peer in self.conflicts if peer != focus and self._winner(now, peer) == me
        ]
        binding = {
            focus,
            *self.conflicts,
            *(peer for peer in peers if self._winner(now, peer) == peer),
        }
        return self._routes.start(now, purpose, beaten, binding, focus)

    def take(self, now: float, pending: PendingSearch, found: RouteResult) -> Iterator[Message]:
        """The result of a search around peers."""
        state, request, path = self._state, pending.request, self._state.path
        left = path.trajectory.duration - path.progress + (now - pending.since)
        detour = found.cost - left if found.poses is not None else self._rules.longest_detour
        if request.purpose is not Purpose.REVIEW:
            self._offer = Offer(now, found.avoided, request.focus, max(detour, 0.0))
        if request.purpose is Purpose.YIELD:
            self.last_yield = (now, detour)
            unplanned = math.dist(path.end, state.journey.goal) / state.journey.speed
            if found.poses is None or request.focus not in found.avoided:
                self.calls.expire(request.focus)
            elif path.adopt(found.poses, request.trip.start_state, now - pending.since):
                self._offer, self._review_due = None, now + self._rules.review_period
                near = self.conflicts.get(request.focus, math.inf) < IMMINENT
                state.journey.give_way(1 if near else DISTANT_REVISION)
                state.journey.note_distance(now, found.lone_length)
                peers = sorted(found.avoided & {request.focus, *self.conflicts})
                yield self._revision(now, peers, left + unplanned)
            else:
                self._yield_due = now
        elif request.purpose is Purpose.REVIEW and found.poses is not None:
            self._review(now, found, pending, left)

    def _revision(self, now: float, peers: list[str], left: float) -> Message:
        """The decision to take the new route, in place of `left` [s] of travel.

        One that stops short of the goal has no known cost yet, and one that replaces a longer
        detour costs nothing.
        """
        state, rule = self._state, "around those with the right of way"
        if math.dist(state.path.end, state.journey.goal) >= ARRIVES:
            return state.decision(now, "route", rule, "revise the route to wait aside", peers)
        delay = max(state.path.trajectory.duration - left, 0.0)
        return state.decision(now, "route", rule, "revise the route", peers, delay=delay)

    def _review(self, now: float, found: RouteResult, pending: PendingSearch, left: float) -> None:
        assert found.poses is not None
        state, journey = self._state, self._state.journey
        arrives = math.dist(state.path.end, journey.goal) < ARRIVES
        would_arrive = math.dist(found.poses[-1, :2], journey.goal) < ARRIVES
        if would_arrive and (found.cost < left - WORTHWHILE or not arrives):
            state.path.adopt(found.poses, pending.request.trip.start_state, now - pending.since)
        elif arrives and left < found.lone_length / journey.speed * 1.03 + 2.5:
            journey.stop_giving_way()

    def answer(self, now: float, request: Negotiate, able: bool) -> Iterator[Message]:
        peer = request.situation.robot
        ready = able and self._offer_for(now, peer) is not None
        if able and not ready and self.calls.verdict(now, peer) is None:
            self._askers[peer] = now
        else:
            self._askers.pop(peer, None)
        return self.calls.answer(now, request, self.situation(now, peer), ready)

    def _offer_for(self, now: float, peer: str) -> Offer | None:
        offer = self._offer
        if offer is None or now - offer.since > self._offer_life:
            return None
        return offer if peer == offer.focus or peer in offer.avoided else None

    def situation(self, now: float, peer: str = "") -> Situation:
        """Its side of a conflict with that peer or, with none, what it is ranked by in a crowd."""
        state, journey, offer = self._state, self._state.journey, self._offer_for(now, peer)
        remaining = state.path.trajectory.length_after(state.path.progress)
        remaining += 0.0 if peer else math.dist(state.path.end, journey.goal)
        able = offer is not None and peer in offer.avoided
        ordered = journey.goto.priority if journey.goto else Priority.NORMAL
        return Situation(
            state.me.name,
            int(state.context.robot.priority if ordered is Priority.NORMAL else ordered),
            journey.goto is None,
            journey.completion(remaining),
            remaining,
            journey.waited(now, remaining),
            journey.goto.awaited_by if journey.goto else (),
            able,
            offer.detour if offer and able else self._rules.longest_detour,
        )
