"""Takes a robot out of people's way: by a new route if one will do, or else to a refuge."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from quadrille.agent.traffic.goal_manager import GoalManager
from quadrille.agent.traffic.knot_member import KnotMember
from quadrille.agent.traffic.people_barriers import as_barriers, body_rows, passing_margin
from quadrille.agent.traffic.people_rules import Encounter
from quadrille.agent.traffic.route_client import PendingSearch, RouteClient
from quadrille.agent.traffic.searches import RouteResult
from quadrille.agent.traffic.state import TrafficState
from quadrille.messages.base import Message
from quadrille.navigation.manoeuvres import NOISE
from quadrille.navigation.refuge import CLEAR, Refuge
from quadrille.navigation.settings import settings
from quadrille.navigation.shapes import barrier_gaps

SWERVING_GAP = 2.5  # m from which a new route is tried first
SWERVING_TIME = 0.5  # s that a new route is given to lead clear
RETRY_PERIOD = 0.7  # s between searches for a refuge
HELD = 1.0  # s for which the guard holds a robot before it backs away
TURNING_GAP = 2.0  # m from everyone, within which it keeps its heading
SIDE = np.linspace(-0.5, 0.5, 9)
PERIMETER = np.array(
    [(x, y) for x in SIDE for y in SIDE if 0.5 in (abs(x), abs(y))]
)  # of a footprint


class SteppingAside:
    """The mover that leaves people's strips, and has routes follow their comings and goings."""

    def __init__(
        self, state: TrafficState, routes: RouteClient, goals: GoalManager, member: KnotMember
    ) -> None:
        self._state, self._routes, self._goals, self._member = state, routes, goals, member
        self.active = False  # it is on its way to a refuge, or waits in one
        self._search_due = self._swerved = -math.inf
        self._skirted: set[int] = set()  # those who stand, and whom its route was planned round

    def tick(self, now: float) -> Iterator[Message]:
        state, path = self._state, self._state.path
        encounters = state.people.encounters
        if not (encounters or self.active or self._skirted):
            return
        coming = [each for each in encounters.values() if each.steps_aside]
        held = encounters.get(path.hindrance.id) if path.hindrance else None
        if held and held.standing and now - path.blocked_since > HELD:
            held.hindering = True
            coming.append(held)
        if waiting := next((each for each in coming if each.standing), None):
            yield from self._goals.wait_for(now, waiting)
        if coming and not self._swerves(now, coming):
            if now >= self._search_due and self._needs_refuge(now):
                self._search_due, self.active = now + RETRY_PERIOD, True
                self._member.leave(now)
                keep_heading = min(each.gap for each in coming) < TURNING_GAP
                yield self._routes.start_aside(now, self._refuge(), keep_heading)
        elif not self.active:
            self._follow_those_standing()
        elif (path.finished or now - path.blocked_since > HELD) and not any(
            each.awaited for each in encounters.values()
        ):
            self.leave()

    def leave(self) -> None:
        if self.active:
            self.active = False
            self._routes.forget()
            self._goals.replan("the way is clear of people again")

    def take(self, now: float, pending: PendingSearch, found: RouteResult) -> None:
        """The route to a refuge. With none, the robot goes on as the guard allows."""
        start = pending.request.trip.start_state
        if found.poses is None:
            self._search_due = now + 3 * RETRY_PERIOD
            self.leave()
        elif self._state.path.adopt(found.poses, start, now - pending.since):
            self._state.path.restart_wait()
        else:
            self._search_due = now

    def _swerves(self, now: float, coming: list[Encounter]) -> bool:
        """Whether a route that shuns their strips is being tried."""
        new = [each for each in coming if not each.awaited and each.strip is not None]
        for each in new:
            each.awaited = True
        walks = not (self.active or self._member.engaged or self._state.path.finished)
        if walks and new and min(each.gap for each in coming) > SWERVING_GAP:
            self._swerved = now
            self._goals.replan(f"{new[0].body.words} comes this way")
        return now - self._swerved < SWERVING_TIME

    def _needs_refuge(self, now: float) -> bool:
        """Whether it is not already on its way to one that will do."""
        path, footprint = self._state.path, self._state.me.footprint
        if not self.active or now - path.blocked_since > HELD / 2:
            return True
        end = path.trajectory.poses[-1:]
        return bool(self._refuge().spare(end, float(end[0, 2]), *footprint)[0] < -CLEAR / 2)

    def _refuge(self) -> Refuge:
        state, footprint = self._state, self._state.me.footprint
        everyone = sorted(state.people.encounters.values(), key=lambda each: not each.steps_aside)
        near = [each for each in everyone if each.gap < settings().people.heeded]
        strips = [each.strip.row(0.0) for each in everyone if each.strip is not None]
        bodies = [
            row
            for each in near
            if each.standing
            for row in body_rows(each.body, passing_margin(footprint, turning=each.hindering))
        ]
        peers = [
            (*peer.beacon.route[-1, 1:], 0.0, 0.0, 0.0, state.neighbours.distance(peer))
            for peer in state.neighbours.close()
        ]
        robots = tuple(
            (
                peer.beacon.pose.apply(PERIMETER * peer.beacon.footprint),
                state.neighbours.gap(peer) + NOISE,
            )
            for peer in state.neighbours.close()
        )
        people = tuple(each.body.points for each in near)
        return Refuge(as_barriers(strips), as_barriers(bodies), people, as_barriers(peers), robots)

    def _follow_those_standing(self) -> None:
        """Plans again when someone stops beside the route, or one whom it went round has left."""
        state, path = self._state, self._state.path
        standing = {n: e for n, e in state.people.encounters.items() if e.standing and e.heeded}
        if self._skirted - standing.keys():
            self._skirted &= standing.keys()
            if not (path.finished and self._goals.at_goal):
                self._goals.replan("someone has moved on")
        for number, each in standing.items():
            if number not in self._skirted:
                rows = as_barriers(body_rows(each.body, each.berth + state.me.footprint.width / 2))
                ahead = path.trajectory.poses[path.row :: 3]
                if not path.finished and barrier_gaps(rows, ahead).min() < 0:
                    self._skirted.add(number)
                    self._goals.replan(f"{each.body.words} stands by its way")
