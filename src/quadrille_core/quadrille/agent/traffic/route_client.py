"""Turns what a robot knows into a search job, and matches each result to its search."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from quadrille.agent.traffic.barriers import Barriers
from quadrille.agent.traffic.neighbours import SPARE_GAP
from quadrille.agent.traffic.people_barriers import shunned_rows
from quadrille.agent.traffic.searches import Purpose, RouteRequest, RouteResult, search
from quadrille.agent.traffic.state import TrafficState
from quadrille.geometry import Array, Point
from quadrille.limits import limits
from quadrille.messages.base import Job
from quadrille.messages.traffic import Activity
from quadrille.navigation.refuge import Refuge
from quadrille.navigation.roadmap import node_at
from quadrille.navigation.routing import Trip
from quadrille.navigation.shaping import PathOptions, StartState
from quadrille.navigation.tracks import Track

LOST_JOB = 20.0  # s for which a result is waited for, or twice the longest wait before
FAMILIAR_CELLS = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)]


@dataclass(frozen=True)
class PendingSearch:
    """A search that has been sent out."""

    request: RouteRequest
    barriers: Barriers
    since: float
    fork: tuple[int, int]  # the trajectory, and its last row that the new route shares


class RouteClient:
    """The sender of route searches. One runs at a time; starting another cancels it."""

    def __init__(self, state: TrafficState) -> None:
        self._state = state
        self._ids = itertools.count(1)
        self._pending: PendingSearch | None = None
        self._familiar = np.zeros(len(state.planning_map.roadmap.points), bool)
        self._trodden = (math.inf, math.inf)
        self._patience = LOST_JOB
        self.delay = limits().rates.job  # s that the last search took, or the usual if more

    def busy(self, now: float) -> bool:
        return self._pending is not None and now - self._pending.since < self._patience

    def slow_search(self, now: float) -> RouteRequest | None:
        """The search in hand, once it has run for the usual time."""
        pending = self._pending
        slow = pending is not None and now - pending.since > limits().rates.job
        return pending.request if pending and slow and self.busy(now) else None

    def fork_row(self, now: float) -> float:
        """The row at which to wait for a slow search, so that its route can still be taken."""
        request, pending = self.slow_search(now), self._pending
        if not request or not pending or request.purpose in (Purpose.OFFER, Purpose.REVIEW):
            return math.inf
        course, row = pending.fork
        return row if course == self._state.path.course else math.inf

    def forget(self) -> None:
        self._pending = None

    def tread(self) -> None:
        """Remembers the ground underfoot, which later routes prefer."""
        roadmap, (x, y) = self._state.planning_map.roadmap, self._state.me.position
        if math.dist((x, y), self._trodden) >= roadmap.spacing * 0.8:
            self._trodden = (x, y)
            for dx, dy in FAMILIAR_CELLS:
                if (
                    node := node_at(roadmap, x + dx * roadmap.spacing, y + dy * roadmap.spacing)
                ) >= 0:
                    self._familiar[node] = True

    def start(
        self,
        now: float,
        purpose: Purpose,
        ignored: Collection[str] = (),
        binding: Collection[str] = (),
        focus: str = "",
        way: Array | None = None,
    ) -> Job:
        state, journey = self._state, self._state.journey
        onward = purpose is Purpose.LEGS and not state.path.finished
        start_state = state.path.held_state() if onward else state.path.start_state(self.delay)
        barriers = state.barriers(now, start_state.lead)
        keep_heading = journey.goto is not None and journey.goto.keep_heading
        bodies = self._bodies(start_state, journey.goal)
        lane = None if purpose is Purpose.LEGS else state.passing.lane
        manner = PathOptions(
            journey.speed, journey.yaw, keep_heading, bodies, lane, state.passing.is_near
        )
        trip = Trip(
            start_state,
            journey.goal,
            manner,
            barriers.rows,
            self._familiar.copy(),
            state.context.robot.planner,
            state.speeds.style.clearance,
            shunned_rows(state.people.encounters.values(), state.me.footprint),
        )
        alone = purpose in (Purpose.ALONE, Purpose.LEGS)
        tracks = () if alone else self._tracks(now, start_state.lead, ignored)
        peer = state.neighbours.peers.get(focus)
        request = RouteRequest(
            next(self._ids),
            purpose,
            state.me.footprint,
            trip,
            tracks,
            frozenset(binding),
            focus,
            way,
            brief=tuple(i for i, cause in enumerate(barriers.causes) if cause.brief),
            walls=tuple(i for i, cause in enumerate(barriers.causes) if cause.wall),
            retreat=peer is not None
            and peer.beacon.activity is Activity.STEERED
            and not peer.standing,
        )
        return self._send(now, request, barriers)

    def start_aside(self, now: float, refuge: Refuge, keep_heading: bool) -> Job:
        """Asks for a route to a refuge. It takes the place of the usual barriers for people."""
        state = self._state
        start_state = state.path.start_state(self.delay).without_lead()
        barriers = state.barriers(now, start_state.lead)
        others = barriers.rows[[cause.person is None for cause in barriers.causes]]
        manner = PathOptions(state.journey.speed, None, keep_heading)
        trip = Trip(start_state, start_state.lead, manner, others)
        number, footprint = next(self._ids), state.me.footprint
        request = RouteRequest(number, Purpose.ASIDE, footprint, trip, refuge=refuge)
        return self._send(now, request, barriers)

    def _send(self, now: float, request: RouteRequest, barriers: Barriers) -> Job:
        state, start_state = self._state, request.trip.start_state
        if self._pending is not None and not self.busy(now):
            self._patience *= 2
        row = state.path.committed_row(self.delay) if start_state.speed else state.path.row
        request = replace(request, seen=state.stairs.seen)
        self._pending = PendingSearch(request, barriers, now, (state.path.course, row))
        return Job("route", functools.partial(search, request))

    def finish(self, now: float, found: RouteResult) -> PendingSearch | None:
        """The search that this answers, unless it was cancelled."""
        pending = self._pending
        if pending is None or pending.request.id != found.id:
            return None
        self._pending, self.delay = None, max(round(now - pending.since, 6), limits().rates.job)
        return pending

    def _tracks(self, now: float, start: Point, ignored: Collection[str]) -> tuple[Track, ...]:
        """Waiting for an idle robot to leave the goal would be for ever, so that one must yield."""
        neighbours, journey = self._state.neighbours, self._state.journey
        tracks = []
        for peer in neighbours.peers.values():
            if peer.mobile and peer.name not in ignored:
                track = neighbours.track(now, peer, start)
                squats = peer.beacon.activity is Activity.IDLE and track.covers(journey.goal)
                if not (squats and journey.goto is not None):
                    tracks.append(replace(track, absent=self._state.passing.absent(peer)))
        return tuple(tracks)

    def _bodies(self, start_state: StartState, goal: Point) -> Array:
        """Peers that stand so near the start, or beside the goal, that not every heading fits."""
        neighbours, pose = self._state.neighbours, start_state.prefix[-1]
        rows = []
        for peer in neighbours.peers.values():
            if not len(peer.claim):
                continue
            there, full = peer.claim[0], neighbours.distance(peer)
            at_start = math.dist(there[:2], pose[:2]) < full + SPARE_GAP
            at_goal = (
                neighbours.separation(peer, 0.0) < full
                and math.dist(there[:2], peer.beacon.goal) < 0.05
            )
            if at_start or at_goal:
                rows.append(neighbours.body(peer, pose))
        return np.array(rows, float).reshape(-1, 6)
