"""Moves a robot into its lane when it is to pass a peer in a corridor, and out of it afterwards."""

from __future__ import annotations

import math
from collections.abc import Iterator

from quadrille.agent.traffic.goal_manager import LANES, GoalManager
from quadrille.agent.traffic.state import TrafficState
from quadrille.messages.base import Message
from quadrille.navigation.clearance import fits
from quadrille.navigation.corridors import RIGHT
from quadrille.navigation.shaping import TOUCHING, sliding

RETRY_PERIOD = 1.5  # s held up by the peer that it is passing, after which it steps across
MOST_RETRIES = 4  # after which something is taken to bar its lane


class LaneKeeper:
    """The part of traffic that acts on `Passing`: a new route, or an idle robot's step aside."""

    def __init__(self, state: TrafficState, goals: GoalManager) -> None:
        self._state, self._goals = state, goals
        self._side = 0  # that its route keeps to
        self._told: list[str] = []
        self._retry_due, self._retries = -math.inf, 0

    def tick(self, now: float) -> Iterator[Message]:
        state, path, lane = self._state, self._state.path, self._state.passing.lane
        if lane is None and not self._side:
            return
        side, peers = lane.side if lane else 0, state.passing.peers
        parked = state.journey.goto is None and path.finished
        if parked and side:
            yield from self._step_aside(now, peers)
        elif state.journey.goto is not None or path.trajectory.length_after(path.progress) > 1:
            held_up = path.blocker in peers and now - path.blocked_since > RETRY_PERIOD
            if side != self._side or (held_up and now >= self._retry_due):
                self._retries = self._retries + 1 if side == self._side else 0
                if self._retries > MOST_RETRIES:
                    state.passing.abandon(now)
                self._retry_due = now + RETRY_PERIOD
                self._goals.replan(LANES)
            if new := [name for name in peers if name not in self._told]:
                yield self._decision(now, "keep right" if side == RIGHT else "keep left", new)
        self._side, self._told = side, peers

    def _step_aside(self, now: float, peers: list[str]) -> Iterator[Message]:
        state, path = self._state, self._state.path
        poses = state.passing.way_aside(path.trajectory.pose(path.progress))
        walls, (length, width) = state.planning_map.field, state.me.footprint
        if poses is not None and all(
            fits(walls, x, y, yaw, length, width, TOUCHING) for x, y, yaw in poses
        ):
            path.set_off(sliding(poses))
            yield self._decision(now, "step aside", peers)

    def _decision(self, now: float, action: str, peers: list[str]) -> Message:
        return self._state.decision(now, "route", "the corridor has room for two", action, peers)
