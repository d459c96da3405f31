"""Turns on stairs. A robot claims a flight whole or not at all, so it never waits on one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from quadrille.agent.traffic.peer_table import Peer
from quadrille.geometry import Array
from quadrille.messages.stairs import SeenTerrain
from quadrille.navigation.guard import Guard, Rival
from quadrille.navigation.planning_map import PlanningMap
from quadrille.navigation.stairways import Stairway, crooked_rows
from quadrille.navigation.trajectory import Trajectory, arc_lengths
from quadrille.world.passable import Mobility
from quadrille.world.terrain import terrain_settings


class Crossing(NamedTuple):
    """A flight on a trajectory, by its rows."""

    gate: int  # where the robot waits for its turn, leaving room for another to come off
    steps: int  # where it first has a foot on the flight
    end: int

    def claim(
        self, guard: Guard, trajectory: Trajectory, row: int, rivals: Sequence[Rival]
    ) -> None:
        """As `guard.extend`, but it holds nothing past the gate until it holds the whole flight."""
        gate = max(self.gate, guard.held)
        guard.extend(row, rivals)
        if gate < self.steps and guard.held < self.end:
            guard.held = min(guard.held, gate)
            if guard.wanted < self.end:
                guard.splice(trajectory, gate)


class StairTurns:
    """The flights that a robot knows of, mapped or seen, and where its trajectory takes them."""

    def __init__(self, planning_map: PlanningMap, mobility: Mobility) -> None:
        self._planning_map, self._mobility = planning_map, mobility
        self.seen: tuple[SeenTerrain, Mobility] | None = None  # as a search needs it
        self._stairways = planning_map.stairways
        self._found: tuple[Trajectory, list[Crossing]] | None = None

    def take(self, seen: SeenTerrain) -> bool:
        """Whether its flights are news."""
        news = seen.flights != (self.seen[0].flights if self.seen else ())
        ground, self.seen, self._found = self._planning_map, (seen, self._mobility), None
        self._stairways = ground.stairways + [
            Stairway.of(flight, ground.footprint, ground.field, ground.room)
            for flight in seen.flights
        ]
        return news

    def crossing(self, trajectory: Trajectory, row: int, target: int) -> Crossing | None:
        """The last flight that a claim from `row` to `target` reaches."""
        if not self._stairways:
            return None
        if self._found is None or self._found[0] is not trajectory:
            self._found = (trajectory, sorted(self._crossings(trajectory)))
        ahead = (each for each in self._found[1][::-1] if each.gate <= target and row < each.end)
        return next(ahead, None)

    def holder(self, peer: Peer | None) -> str:
        """The flight that a peer is taking, in words, if it holds one to its end."""
        if peer is None or not peer.mobile or not len(peer.claim):
            return ""
        held = peer.claim[: max(peer.beacon.held, 1)]
        taken = (way for way in self._stairways if (on := way.on_steps(held)).any() and not on[-1])
        return next((way.flight.words for way in taken), "")

    def rows_allowed(self, poses: Array) -> tuple[int, str]:
        """How many of the poses come before one that turns on a flight, and that in words."""
        return crooked_rows(self._stairways, poses)

    def _crossings(self, trajectory: Trajectory) -> list[Crossing]:
        poses, found = trajectory.poses, []
        walked, bay = arc_lengths(poses * (1.0, 1.0, 0.0)), terrain_settings().stairs.bay
        for stairway in self._stairways:
            for first, last in stairway.crossings(poses):
                gate = int(walked.searchsorted(max(walked[first] - bay, 0.0)))
                steps = first + int(stairway.on_steps(poses[first : last + 1]).argmax())
                found.append(Crossing(gate, steps, last))
        return found
