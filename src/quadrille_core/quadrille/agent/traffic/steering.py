"""Sets the terms on which a robot walks its trajectory, and records what holds it up."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from quadrille.agent.traffic.direct_control import DirectControl
from quadrille.agent.traffic.holds import Holds
from quadrille.agent.traffic.route_client import RouteClient
from quadrille.agent.traffic.state import TrafficState
from quadrille.agent.traffic.trajectory_manager import Mover, Steering
from quadrille.messages.base import Message
from quadrille.navigation.settings import settings
from quadrille.navigation.shapes import footprint_gap

NOTED_STOP = 0.5  # s for which the guard holds a robot before that is recorded
RESTING_TOLERANCE = 0.1  # m


class SteeringPolicy:
    """The source of the trajectory manager's speed caps and tolerances, whoever moves the robot."""

    def __init__(
        self, state: TrafficState, holds: Holds, direct: DirectControl, routes: RouteClient
    ) -> None:
        self._state, self._holds, self._direct, self._routes = state, holds, direct, routes
        self._stop_noted = math.inf

    def steer(self, now: float, mover: Mover) -> Iterator[Message]:
        """The trajectory if it has changed, and any decision to slow or stop."""
        state, path, holds = self._state, self._state.path, self._holds
        if holds.stopped:
            return
        follow, goto = self._direct.follow, state.journey.goto
        people, slowing = state.people.limit(now, path, routed=mover is not Mover.DIRECT)
        yield from slowing
        state.me.docking = follow.docking if follow else holds.hold.docking if holds.busy else ""
        tolerance = follow.tolerance if follow else goto.tolerance if goto else RESTING_TOLERANCE
        steering = Steering(
            mover,
            max(state.journey.speed, state.speeds.cruise),
            0.0 if holds.frozen else min(state.speeds.limit, self._docking_speed()),
            tolerance,
            self._routes.fork_row(now),
            people,
        )
        unseen_cap = path.unseen_cap
        if (course := path.steer(now, state.neighbours, state.scans, steering)) is not None:
            yield course
        if path.unseen_cap < unseen_cap:
            rule = "the way is out of the sensor's view"
            yield state.decision(now, "guard", rule, "feel its way", speed=path.unseen_cap)
        if now - path.blocked_since > NOTED_STOP and self._stop_noted != path.blocked_since:
            self._stop_noted = path.blocked_since
            yield self._stop_decision(now)

    @property
    def stairs_taken(self) -> str:
        """The flight that the peer which holds it up is on, in words."""
        state = self._state
        return state.stairs.holder(state.neighbours.peers.get(state.path.blocker))

    def _stop_decision(self, now: float) -> Message:
        state, blocker = self._state, self._state.path.blocker
        if state.path.hindrance and state.path.hindrance.kind:
            return state.decision(now, "people", "they always have the way", "stop", who=blocker)
        peers = [blocker] if blocker in state.neighbours.peers else []
        rule = "the ground ahead is not cleared"
        if self.stairs_taken:
            rule = f"robots take {self.stairs_taken} in turn"
        return state.decision(now, "guard", rule, "stop", peers, blocker=blocker)

    def _docking_speed(self) -> float:
        state = self._state
        peer = state.neighbours.peers.get(state.me.docking)
        if peer is None or not len(peer.claim):
            return math.inf
        guard, pose = settings().guard, np.array(state.path.estimate.map_from_trunk)
        gap = footprint_gap(pose, (*state.me.footprint,), peer.claim[0], (*peer.beacon.footprint,))
        room = max(gap - state.neighbours.gap(peer) - guard.gap, 0.0)
        return math.sqrt(guard.docking_speed**2 + settings().tracking.braking * room)
