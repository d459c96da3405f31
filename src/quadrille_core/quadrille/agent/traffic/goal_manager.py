"""Sees a journey through: its route alone, arrival, a barred way, and going back to its place."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

from quadrille.agent.sensing.wall_escape import off_the_wall
from quadrille.agent.traffic.journey import Attempt, Journey, Route
from quadrille.agent.traffic.people_rules import Encounter
from quadrille.agent.traffic.route_client import PendingSearch, RouteClient
from quadrille.agent.traffic.searches import Purpose, RouteResult
from quadrille.agent.traffic.state import TrafficState
from quadrille.geometry import wrap
from quadrille.messages.base import Message
from quadrille.messages.traffic import Activity
from quadrille.messages.travel import Goto, GotoProgress, GotoResult
from quadrille.navigation.backing import back_off
from quadrille.navigation.shapes import MARGIN, barrier_gaps
from quadrille.navigation.shaping import sliding

CHECK_PERIOD = 0.5  # s between looks at the way ahead
RETRY_PERIOD = 1.4  # s from one search's answer to the next, while the way is barred
SETTLING_TIME = 2.0  # s after which the whole tolerance will do
GIVING_UP_TIME = 10.0  # s at the end of its trajectory, and still outside the tolerance
BACKING_WAIT = 2.5  # s
OUT_OF_SIGHT = 5.0  # s after which a robot with no way goes to see if someone is still there
AT_REST = 0.08  # m/s
INTRUSION = 0.08  # m into a barrier's margin at which a route is searched again
LANES = "it changes lanes"  # a reason to plan again that any other replaces
STEPS_OFF_WALLS = 3  # in one journey


class GoalManager:
    """The keeper of the journey: it asks for routes, and reports arrival or failure."""

    def __init__(self, state: TrafficState, routes: RouteClient) -> None:
        self._state, self._routes = state, routes
        self._check_due = self._retry_due = -math.inf
        self._finished_since = self._astray_since = math.inf
        self._why = "a new goal"
        self._backing, self._backing_due = 0, -math.inf  # the trajectory on which it backs off
        self._leaves_zones = True
        self._steps_off_walls = 0

    def go(self, now: float, goto: Goto) -> None:
        state = self._state
        goal = (float(goto.goal[0]), float(goto.goal[1]))
        state.begin(Journey(goal, goto.yaw, state.speeds.planned(goto), now, goto))
        self.replan("a new goal")
        self._leaves_zones, self._steps_off_walls = True, 0

    def leave_zones(self, allowed: bool) -> None:
        """Sets whether an idle robot leaves a closed zone. After a stop it does not."""
        self._leaves_zones = allowed

    def retime(self, now: float) -> None:
        """Plans again if the pace or a speed limit has changed the journey's speed."""
        state, journey = self._state, self._state.journey
        speed = state.speeds.planned(journey.goto)
        if abs(speed - journey.speed) > 0.05 * journey.speed:
            journey.change_speed(speed)
            state.me.speed = max(speed, state.path.speed())
            if journey.route is Route.WANTED:
                if not self._awaits_route(now):
                    self._routes.forget()  # its search is for the old speed
                self.replan(self._why)
            elif not state.path.finished:
                self.replan(f"its speed is now {speed:.2g} m/s")

    @property
    def backing(self) -> bool:
        return self._backing == self._state.path.course and not self._state.path.finished

    def make_space(self, now: float) -> bool:
        """Backs away from a peer that holds it up from too near to turn. Whether it is doing so."""
        state, path, neighbours = self._state, self._state.path, self._state.neighbours
        held_up = now - path.blocked_since > BACKING_WAIT
        if self.backing and not held_up:
            return True
        peer = neighbours.peers.get(path.blocker)
        if not held_up or peer is None or now < self._backing_due:
            return False
        self._backing_due, pose = now + BACKING_WAIT, path.trajectory.pose(path.progress)
        if math.dist(pose.position, peer.beacon.pose.position) > neighbours.distance(peer):
            return False
        bodies, wanted = neighbours.bodies_near(pose)
        if not len(bodies) or (slide := back_off(state.planning_map, pose, bodies, wanted)) is None:
            return False
        self._routes.forget()
        path.set_off(sliding(slide))
        path.restart_wait()
        self._backing = path.course
        self.replan("it has backed away from a peer")
        return True

    def look_ahead(self) -> None:
        """Checks the way ahead at the next tick, since a barrier has changed."""
        self._check_due = -math.inf

    def replan(self, why: str) -> None:
        self._state.journey.want_route()
        self._why, self._retry_due = why, -math.inf

    def resume(self) -> None:
        """Takes up the journey again, from wherever a knot left the robot."""
        if not self.at_goal or self._state.journey.goto is not None:
            self._state.journey.keep_route()
            if not self._goal_is_taken():
                self.replan("the knot is over")

    def end(self, now: float, arrived: bool, reason: str = "") -> Iterator[Message]:
        """Ends the journey. The robot brakes, and keeps the place where it stops."""
        state = self._state
        if state.journey.goto is not None:
            yield GotoResult(state.journey.goto.id, arrived, reason)
        self._routes.forget()
        state.path.brake()
        state.settle(now)

    @property
    def at_goal(self) -> bool:
        """Whether the trajectory ends there."""
        return math.dist(self._state.path.end, self._state.journey.goal) < 0.02

    @property
    def moves_unasked(self) -> bool:
        """Whether an idle robot is moving, or will as soon as it has a route."""
        state = self._state
        return state.journey.goto is None and (
            not state.path.finished or not (self.at_goal or self._goal_is_taken())
        )

    def tick(self, now: float) -> Iterator[Message]:
        state, journey = self._state, self._state.journey
        if now >= self._check_due:
            self._check_due = now + CHECK_PERIOD
            yield from self._check(now)
        if journey.route is Route.WANTED:
            if now >= self._retry_due and not self._awaits_route(now):
                self._retry_due = now + RETRY_PERIOD
                yield self._routes.start(now, Purpose.ALONE)
        elif journey.goto is not None and state.path.finished and self.at_goal:
            yield from self._arrive(now, journey.goto)
        else:
            self._finished_since = math.inf

    def _awaits_route(self, now: float) -> bool:
        """Whether a slow search is left to finish, as it is while it leads nearer the goal."""
        request, goal = self._routes.slow_search(now), self._state.journey.goal
        if request is None or request.purpose is not Purpose.ALONE:
            return False
        return math.dist(request.trip.goal, goal) <= math.dist(self._state.me.position, goal)

    def watch(self, now: float) -> Iterator[Message]:
        """In a crowd's plan: reports progress, and wants a route if its way is barred."""
        if now >= self._check_due:
            self._check_due = now + CHECK_PERIOD
            yield from self._report(now)
            if (cause := self._barrier_ahead(now)) is not None:
                self.replan(f"the way is barred by {cause}")

    def _report(self, now: float) -> Iterator[Message]:
        path, journey = self._state.path, self._state.journey
        if journey.goto is not None and journey.length:
            remaining = path.trajectory.length_after(path.progress)
            if self.at_goal:
                journey.note_distance(now, remaining)
            else:  # it is to wait aside, short of its goal
                remaining += math.dist(path.end, journey.goal)
            remaining = remaining or math.dist(self._state.me.position, journey.goal)
            yield GotoProgress(journey.goto.id, remaining, path.trajectory.duration - path.progress)
        elif journey.goto is not None:
            remaining = math.dist(self._state.me.position, journey.goal)
            yield GotoProgress(journey.goto.id, remaining, remaining / journey.speed)

    def _check(self, now: float) -> Iterator[Message]:
        path, journey = self._state.path, self._state.journey
        yield from self._report(now)
        self._astray_since = min(self._astray_since, now) if path.astray else math.inf
        if journey.look is Attempt.UNDER_WAY and now - path.blocked_since > SETTLING_TIME:
            journey.set_look(under_way=False)
        if journey.squeeze is Attempt.UNDER_WAY and self._is_wedged(now):
            journey.set_squeeze(under_way=False)
            self.replan("it cannot squeeze past")
        if journey.route is Route.WANTED and self._why != LANES:
            return
        if now - self._astray_since > SETTLING_TIME:
            self._astray_since = math.inf
            self.replan("it was moved off its route")
        elif path.finished and not self.at_goal and not self._goal_is_taken():
            self.replan("its goal is free again" if journey.goto else "it goes back to its place")
        elif (cause := self._barrier_ahead(now)) is not None:
            self.replan(f"the way is barred by {cause}")
        elif path.fenced and now - path.blocked_since > SETTLING_TIME:
            yield from self.end(now, False, f"the way is blocked by {path.blocker}")
        elif journey.goto is None and self._leaves_zones and self._is_shut_in(now):
            self.replan("its place is in a closed zone")

    def _is_wedged(self, now: float) -> bool:
        """Held up by a peer that cannot move."""
        path = self._state.path
        peer = self._state.neighbours.peers.get(path.blocker)
        return peer is not None and not peer.mobile and now - path.blocked_since > SETTLING_TIME

    def _goal_is_taken(self) -> bool:
        """By a peer that this robot must wait for. An idle one makes room for one with an order."""
        state = self._state
        if state.journey.goto is None and state.passing.lane is not None:
            return True
        for peer in state.neighbours.peers.values():
            movable = state.journey.goto is not None and peer.beacon.activity is Activity.IDLE
            if peer.mobile and not movable:
                track = state.neighbours.track(peer.heard, peer, (math.inf, math.inf))
                if track.covers(state.journey.goal):
                    return True
        return False

    def _barrier_ahead(self, now: float) -> str | None:
        path = self._state.path
        if (
            path.finished
            or not (barriers := self._state.barriers(now, self._state.me.position)).causes
        ):
            return None
        ahead = path.trajectory.poses[path.row :: 3]
        if barrier_gaps(barriers.rows, ahead).min() >= -INTRUSION:
            return None
        footprint, threading = self._state.me.footprint, self._state.journey.threading
        for row, cause in zip(barriers.rows, barriers.causes, strict=True):
            gaps = barrier_gaps(row[None], ahead)
            if threading and cause.wall:
                gaps += row[MARGIN] - footprint.width / 2 - INTRUSION
            if gaps.min() < -INTRUSION and (
                gaps[0] >= -INTRUSION or gaps[-1] < 0 or not self._state.journey.escaping
            ):
                return cause.words
        return None

    def _is_shut_in(self, now: float) -> bool:
        if not self._state.closures.zones:
            return False
        rows = self._state.barriers(now, self._state.me.position).rows
        return bool(barrier_gaps(rows, self._state.path.trajectory.poses[-1:])[0] < -INTRUSION)

    def _arrive(self, now: float, goto: Goto) -> Iterator[Message]:
        estimate = self._state.path.estimate
        self._finished_since = min(self._finished_since, now)
        error = math.dist(estimate.map_from_trunk.position, goto.goal)
        if goto.yaw is not None:
            error = max(error, abs(wrap(estimate.map_from_trunk.yaw - goto.yaw)))
        waited = now - self._finished_since
        allowed = goto.tolerance * (0.5 if waited < SETTLING_TIME else 0.8)
        if error <= allowed and estimate.twist.speed < AT_REST:
            yield from self.end(now, True)
        elif waited > GIVING_UP_TIME:
            yield from self.end(
                now, False, f"it cannot settle within {goto.tolerance:g} m of the goal"
            )

    def take(self, now: float, pending: PendingSearch, found: RouteResult) -> Iterator[Message]:
        """Acts on a search's result. One that news has overtaken is walked until the next."""
        state, journey, start = self._state, self._state.journey, pending.request.trip.start_state
        overtaken = self._retry_due == -math.inf
        self._retry_due = -math.inf if overtaken else now + RETRY_PERIOD
        if found.poses is None:
            if not (overtaken or self._step_off_wall()):
                yield from self._barred(now, pending, found)
        elif not state.path.adopt(found.poses, start, now - pending.since):
            self._retry_due = now
        else:
            journey.take_route(found.lone_length, found.escaping, found.threading)
            if overtaken:
                journey.want_route()
            self._finished_since = math.inf
            yield state.decision(
                now, "route", "the cheapest route", "take a new route",
                why=self._why, length=found.lone_length, time=found.cost,
                goal_x=journey.goal[0], goal_y=journey.goal[1],
                avoiding=_listed(cause.words for cause in pending.barriers.causes),
            )  # fmt: skip

    def wait_for(self, now: float, encounter: Encounter) -> Iterator[Message]:
        """Notes that the guard holds the robot for someone who stands, and gives up in the end."""
        state, journey = self._state, self._state.journey
        if journey.goto is not None and journey.hinder(now) > state.people.patience(encounter):
            reason = f"the way is blocked by {encounter.body.words}"
            yield state.decision(now, "route", "no way", "give up", why=reason)
            yield from self.end(now, False, reason)

    def _step_off_wall(self) -> bool:
        """Steps clear, if localisation has put the robot in a wall. Whether it is doing so."""
        state, path = self._state, self._state.path
        slide = off_the_wall(state.planning_map, path.estimate.map_from_trunk, state.scans.view)
        if slide is None or self._steps_off_walls == STEPS_OFF_WALLS:
            return False
        if path.finished:
            path.set_off(sliding(slide))
            self._backing, self._steps_off_walls = path.course, self._steps_off_walls + 1
        else:
            path.brake()
        self.replan("it has stepped clear of a wall")
        return True

    def _barred(self, now: float, pending: PendingSearch, found: RouteResult) -> Iterator[Message]:
        state, journey = self._state, self._state.journey
        if any(cause.hearsay for cause in pending.barriers.causes):
            journey.doubt()
            self.replan("it goes to see for itself what its peers have found")
            return
        causes = [pending.barriers.causes[index] for index in found.crossed]
        blocked = f"the way is blocked by {_listed(c.words for c in causes)}" * bool(causes)
        reason = "; ".join(filter(None, (blocked, found.reason)))
        peers = sorted({cause.robot for cause in causes if cause.robot})
        patience = max((cause.patience for cause in causes), default=found.patience)
        if causes and all(cause.unseen for cause in causes) and journey.look is not Attempt.SPENT:
            journey.set_look(under_way=True)
            self.replan(f"it goes to look for {_listed(peers)}")
            return
        news = journey.bar(now)
        waited = now - journey.barred_since
        if people := {cause.person for cause in causes} - {None}:
            waited = journey.hinder(now)
            state.scans.tracker.forget_unseen(now - OUT_OF_SIGHT)
        if found.leaving is not None and (news or state.path.finished):
            state.path.adopt(found.leaving, pending.request.trip.start_state, now - pending.since)
        elif news:
            state.path.brake()
        if news:
            for each in (e for number, e in state.people.encounters.items() if number in people):
                yield from state.people.waiting(now, each)
            if patience:
                yield state.decision(
                    now, "route", "no way for now", "wait", peers, why=reason, patience=patience
                )
        if waited >= patience:
            if peers and journey.goto is not None and journey.squeeze is Attempt.UNTRIED:
                journey.set_squeeze(under_way=True)
                self.replan(f"it tries to squeeze past {_listed(peers)}")
                return
            yield state.decision(now, "route", "no way", "give up", peers, why=reason)
            yield from self.end(now, False, reason)
            if found.way_out is not None:
                state.begin(Journey(found.way_out, None, state.speeds.cruise, now))
                self.replan("it leaves a closed zone")


def _listed(words: Iterable[str]) -> str:
    return " and ".join(sorted(set(words)))
