"""Walks one robot's legs of a joint plan, each when those that it waits for have gone ahead."""

from __future__ import annotations

import bisect
import math

import numpy as np

from quadrille.agent.traffic.state import TrafficState
from quadrille.geometry import Array
from quadrille.messages.traffic import SOLVED, JointPlan, Leg
from quadrille.messages.travel import SAMPLE_TIME
from quadrille.navigation.routing import untimed


class LegFollower:
    """A robot's legs, and how far it and those that it waits for have got.

    A leg counts for the others as soon as its robot holds the ground. From then on the guard keeps
    them off it, so they can follow as closely as that allows.
    """

    def __init__(self, state: TrafficState, plan: JointPlan) -> None:
        self._state, self._plan = state, plan
        self.legs = [leg for leg in plan.legs if leg.robot == state.me.name]
        self.awaited = sorted({wait.robot for leg in self.legs for wait in leg.waits})
        self._rows: list[int] = []  # of the trajectory, at which each leg ends
        self._others = dict.fromkeys(self.awaited, 0)  # legs that each holds
        self._released = 0
        self.held = 0
        self.owed: list[str] = []  # those for which its next leg waits
        self.dropped: set[str] = set()  # those of `awaited` that have left the plan

    @property
    def way(self) -> Array:
        return untimed(np.array([self.legs[0].path[0], *(leg.path[-1] for leg in self.legs)]))

    @property
    def under_way(self) -> bool:
        return bool(self._rows)

    @property
    def progress(self) -> int:
        """A count that grows whenever it, or one that it waits for, gets on."""
        return self.held + sum(self._others.values())

    def begin(self, now: float, passing: Array) -> None:
        """Takes the times at which the robot's new trajectory passes the waypoints of `way`."""
        path = self._state.path
        rows = [min(math.ceil(time / SAMPLE_TIME), path.trajectory.last) for time in passing]
        self._rows = [*rows[1:-1], path.trajectory.last]
        path.stop_at(path.guard.held)
        if self._plan.rolling:
            ends = now + np.array([leg.time for leg in self.legs])
            spans = np.minimum(np.diff(ends, prepend=now), np.diff(passing))
            marks = np.column_stack([passing[:-1] + 1e-3, passing[1:]]).ravel()
            due = np.column_stack([ends - spans, ends]).ravel()
            path.expect(np.interp(np.arange(path.trajectory.last + 1) * SAMPLE_TIME, marks, due))

    def tick(self, now: float) -> None:
        path, neighbours = self._state.path, self._state.neighbours
        self.dropped = set()
        for name in self.awaited:
            peer = neighbours.find(now, name)
            if peer is not None and peer.mobile and peer.beacon.knot == self._plan.id:
                self._others[name] = max(self._others[name], peer.beacon.knot_progress)
            elif peer is None or not peer.mobile or peer.beacon.knot + SOLVED != self._plan.id:
                self.dropped.add(name)
        self.owed = []
        while self._released < len(self.legs) and not self.owed:
            self.owed = self._owed(self.legs[self._released])
            self._released += not self.owed
        if self._released:
            path.stop_at(max(path.stop_row, self._rows[self._released - 1]))
        self.note_held()

    def note_held(self) -> None:
        self.held = bisect.bisect_right(self._rows, self._state.path.guard.held)

    def _owed(self, leg: Leg) -> list[str]:
        return [wait.robot for wait in leg.waits if self._others[wait.robot] < wait.legs]
