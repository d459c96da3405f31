"""Finds where, when and why a robot lost time on its way."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from quadrille.explain.reasons import HOLDS, is_verdict, won
from quadrille.geometry import Point, Pose2, wrap
from quadrille.messages.base import Decision
from quadrille.messages.console import Outlook
from quadrille.report.settings import WaitSettings

NOT_TRAFFIC = ("locomotion", "executor", "plan")  # rulesets whose "stop" or "wait" is no delay
AT_GOAL = 0.1  # m; a route that ends farther from the goal leads to a place to wait


class DelayKind(StrEnum):
    """The way in which time was lost."""

    WAIT = "wait"
    DETOUR = "detour"


@dataclass(frozen=True)
class Delay:
    """Time that one robot lost at one place, and the decisions that led to it."""

    robot: str
    kind: DelayKind
    start: float
    seconds: float
    position: Point
    causes: tuple[Decision, ...]  # the most direct first


@dataclass
class _Trip:
    """One journey to a goal, and how its arrival has slipped."""

    goal: Point
    first_arrival: float | None = None  # as the robot first expected it
    lateness: float = 0.0  # s by which it last expected to be later than that
    expected_at: float = 0.0  # when that was
    waited: float = 0.0
    foreseen: float = 0.0  # the part of `waited` that is in `lateness`
    stops_short: bool = False  # its route does not reach the goal
    setback: Delay | None = None  # the greatest single slip


class _Causes:
    """The decisions of one robot that still bear on its progress."""

    def __init__(self) -> None:
        self.barred: Decision | None = None  # it has no way, or stands for a joint plan
        self.stop: Decision | None = None  # of the present standstill
        self.route: Decision | None = None  # the last change of its route
        self.verdicts: dict[str, Decision] = {}  # by peer, the latest that it lost
        self.lost_peers: dict[str, Decision] = {}

    def note(self, decision: Decision) -> None:
        action, peer = decision.action, next(iter(decision.peers), "")
        if is_verdict(decision):
            self.verdicts[peer] = decision
            if won(decision):
                del self.verdicts[peer]
        elif action == "keep off its last claim":
            self.lost_peers[peer] = decision
        elif action == "trust its claims":
            self.lost_peers.pop(peer, None)
        elif HOLDS.match(action) and decision.ruleset in ("route", "knot"):
            self.barred = decision
        elif HOLDS.match(action) and decision.ruleset not in NOT_TRAFFIC:
            self.stop = decision
        elif action.startswith("revise the route") or decision.ruleset == "knot":
            self.route = decision

    def of_wait(self, since: float, route: Decision | None) -> tuple[Decision, ...]:
        """Those of a wait that began at `since`, when `route` was the last change of route."""
        silences = (
            lost
            for lost in self.lost_peers.values()
            if lost.t - float(lost.facts.get("silence", 0.0)) <= since <= lost.t
        )
        return self.chain(self.barred or self.stop or next(silences, None) or route or self.route)

    def chain(self, cause: Decision | None) -> tuple[Decision, ...]:
        """A decision, and those about the same peers that led to it."""
        if cause is None:
            return tuple(self.lost_peers.values())
        behind = (by.get(peer) for peer in cause.peers for by in (self.lost_peers, self.verdicts))
        return (cause, *(other for other in behind if other is not None and other is not cause))


class DelayTracker:
    """A follower of one robot's poses, outlooks and decisions, which reports each of its delays.

    A wait is a standstill short of a goal. A detour is what a trip's arrival slipped by besides
    its waits, so that no second is counted twice.
    """

    def __init__(self, robot: str, settings: WaitSettings, report: Callable[[Delay], None]) -> None:
        self._robot, self._settings, self._report = robot, settings, report
        self._anchor = Pose2(0.0, 0.0, 0.0)  # where it was when it last moved
        self._since: float | None = None  # when it began to stand there, wanting to go on
        self._route_then: Decision | None = None
        self._trip: _Trip | None = None
        self._has_route = False
        self._causes = _Causes()

    def add_pose(self, now: float, pose: Pose2) -> None:
        """Takes the trunk's true pose."""
        shift, turn = math.dist(pose[:2], self._anchor[:2]), abs(wrap(pose.yaw - self._anchor.yaw))
        if shift > self._settings.still_distance or turn > self._settings.still_angle:
            self._end_wait(now)
            self._anchor, self._causes.stop = pose, None
        if not (self._has_route or self._causes.barred or (self._trip and self._trip.stops_short)):
            self._end_wait(now)
        elif self._since is None:
            self._since, self._route_then = now, self._causes.route

    def add_outlook(self, now: float, outlook: Outlook) -> None:
        """Takes the robot's route, and when it expects to reach the end of it."""
        self._has_route = bool(len(outlook.route))
        if (trip := self._trip) is None or not self._has_route:
            return
        trip.stops_short = math.dist(outlook.route[-1], trip.goal) > AT_GOAL
        if trip.stops_short:
            return
        if trip.first_arrival is None:
            trip.first_arrival = now + outlook.eta
        lateness = now + outlook.eta - trip.first_arrival
        slip = lateness - trip.lateness - (trip.waited - trip.foreseen)  # a wait is no detour
        if slip > (trip.setback.seconds if trip.setback else 0.0):
            causes = self._causes.chain(self._causes.route)
            trip.setback = self._delay(DelayKind.DETOUR, now, slip, causes)
        trip.lateness, trip.expected_at, trip.foreseen = lateness, now, trip.waited

    def add_decision(self, decision: Decision) -> None:
        """Takes any decision of the robot's."""
        if decision.ruleset == "plan":
            self.end_trip(decision.t)
        elif decision.action == "take a new route":
            self._take_route(decision)
        else:
            if decision.action == "follow it":
                self._lift_bar(decision.t)
            self._causes.note(decision)

    def end_trip(self, now: float) -> None:
        """Closes the accounts, because the step, the robot's work or the run has ended."""
        self._end_wait(now)
        if (trip := self._trip) is not None and trip.setback is not None:
            seconds = trip.lateness - trip.foreseen
            if seconds >= self._settings.shortest:
                self._report(replace(trip.setback, seconds=seconds))
        self._trip, self._causes = None, _Causes()

    def _take_route(self, decision: Decision) -> None:
        goal = (float(decision.facts["goal_x"]), float(decision.facts["goal_y"]))
        self._lift_bar(decision.t)
        if self._trip is not None and self._trip.goal != goal:
            self.end_trip(decision.t)
        if self._trip is None:
            self._trip = _Trip(goal)
        elif not (self._trip.stops_short and self._causes.route):  # else it only goes on
            self._causes.route = decision

    def _lift_bar(self, now: float) -> None:
        if self._causes.barred is not None:
            self._end_wait(now)
            self._causes.barred = None

    def _end_wait(self, now: float) -> None:
        """A brief standstill, as at each start, is no wait."""
        since, self._since = self._since, None
        if since is None or now - since < self._settings.shortest:
            return
        causes = self._causes.of_wait(since, self._route_then)
        self._report(self._delay(DelayKind.WAIT, since, now - since, causes))
        if (trip := self._trip) is not None:
            trip.waited += now - since
            trip.foreseen += max((trip.expected_at if trip.stops_short else now) - since, 0.0)

    def _delay(
        self, kind: DelayKind, start: float, seconds: float, causes: tuple[Decision, ...]
    ) -> Delay:
        return Delay(self._robot, kind, start, seconds, self._anchor.position, causes)
