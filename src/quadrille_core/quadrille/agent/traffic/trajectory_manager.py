"""Keeps the robot's trajectory, and lets locomotion walk what the guard and the site allow."""

from __future__ import annotations

import math
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from quadrille.agent.traffic.neighbours import Neighbours
from quadrille.agent.traffic.peer_table import OwnState
from quadrille.agent.traffic.scan_monitor import ScanMonitor
from quadrille.agent.traffic.site_rules import SiteRules
from quadrille.agent.traffic.stair_turns import StairTurns
from quadrille.geometry import Array, Point, Pose2, wrap
from quadrille.limits import limits
from quadrille.messages.body import Estimate
from quadrille.messages.travel import SAMPLE_TIME, TrajectoryCommand
from quadrille.navigation.guard import Guard, first_approach
from quadrille.navigation.people_tracker import TrackedBody
from quadrille.navigation.separation import Limit, separation
from quadrille.navigation.settings import settings
from quadrille.navigation.shaping import StartState, stopping
from quadrille.navigation.timed_routes import ANY_TIME, expected_route, sampled_route
from quadrille.navigation.trajectory import TURN_LEVER, Trajectory, arc_lengths

STANDING = 0.02  # m/s
LEAD_TIME = 0.4  # s
LONGEST_DELAY = 3.0  # s by which a robot that is held up says that it will be late
SQUEEZE_WAIT = 1.5  # s
SQUEEZE = 0.0  # m of slack between turning circles, once it has been held up for that long
SHORT_TIME = 0.9  # s


class Mover(Enum):
    """What made the trajectory."""

    ROUTE = auto()  # it stops a little short of peers
    MANOEUVRE = auto()  # a joint plan or backing away, which choose their own distances
    DIRECT = auto()  # a FollowPath or a Drive, which were not planned round closed areas either
    ASIDE = auto()  # a way out of a person's way, which alone may lead against a one-way zone


class Steering(NamedTuple):
    """The terms on which the trajectory is walked for now."""

    mover: Mover
    usual_speed: float  # m/s, of which a speed mask allows a share
    speed_cap: float  # m/s
    tolerance: float  # m and rad within which to come to rest
    wait_row: float  # at which to wait for a search
    people: Limit = Limit()  # what the people rules ask for; the guard beneath them is not here


class TrajectoryManager:
    """The owner of the trajectory, its claim, and the robot's progress along it."""

    def __init__(
        self, me: OwnState, site_rules: SiteRules, stairs: StairTurns, first: Estimate, course: int
    ) -> None:
        self._me, self._site_rules, self._settings = me, site_rules, settings()
        self._stairs, self.estimate = stairs, first
        self.located = False  # until locomotion first says where the robot is
        self.course = course
        self._sent: TrajectoryCommand | None = None
        self.progress = self._before = 0.0  # s along the trajectory, now and one frame ago
        self.row, self.finished = 0, True
        self._old_claim: Array | None = None  # until locomotion has left the last trajectory
        self.blocked_since = math.inf
        self.blocker = ""
        self.hindrance: TrackedBody | None = None  # the blocker, if that is a person or a vehicle
        self._squeezing_until = -math.inf
        self.unseen_cap = math.inf  # m/s, while it moves toward bearings that no scan covers
        self.climbing = False  # it holds a flight of stairs to its end, and gives way to nobody
        self.short = False  # of acknowledged ground, so that it has to slow
        self._stand(first.map_from_trunk)

    def _stand(self, pose: Pose2) -> None:
        self._begin(Trajectory.standing(pose), 0, 0.0)

    def _begin(self, trajectory: Trajectory, held: int, progress: float) -> None:
        self.trajectory = trajectory
        self.guard = Guard(self._me.footprint, trajectory, held)
        self.course += 1
        self._before = progress
        self._move_to(progress)
        self.fenced = False  # whether what holds it up is a closed area
        self.stop_row = trajectory.last
        self._due = ANY_TIME
        self._as_planned = False

    def expect(self, due: Array | None = None) -> None:
        """From now its route runs past `stop_row`, with each row no sooner than it is `due`.

        With no new times it is told as it was planned, however late the robot has become.
        """
        self._as_planned = due is None
        if due is not None:
            self._due = due

    def stop_at(self, row: int) -> None:
        """Claims nothing beyond that row, until told another."""
        self.stop_row = row

    def restart_wait(self) -> None:
        """Counts the time for which the robot is held up afresh."""
        self.blocked_since = math.inf

    def observe(self, estimate: Estimate) -> None:
        self.estimate, self.located = estimate, True
        if estimate.course == self.course:
            self._before, self._old_claim = self.progress, None
            if estimate.progress != self.progress:
                self._move_to(estimate.progress)

    def _move_to(self, progress: float) -> None:
        self.progress, self.row = progress, self.trajectory.index(progress)
        self.finished = progress >= self.trajectory.duration - 1e-6

    @property
    def end(self) -> Point:
        return self.trajectory.end

    @property
    def astray(self) -> bool:
        return self.error() > self._settings.tracking.astray

    @property
    def moved(self) -> bool:
        """Whether the robot is no longer within its tolerance of its reference."""
        return self.error() > self._me.tolerance

    def error(self) -> float:
        reference, pose = self.trajectory.pose(self.progress), self.estimate.map_from_trunk
        turned = abs(wrap(reference.yaw - pose.yaw)) / 3
        return max(math.dist(reference.position, pose.position), turned)

    def speed(self) -> float:
        if self.progress == self._before and self._old_claim is not None:
            return self.estimate.twist.speed
        arcs = self.trajectory.arc_at(self.progress) - self.trajectory.arc_at(self._before)
        return max(arcs, 0.0) / limits().rates.frame

    def committed_row(self, delay: float) -> int:
        """The row by which the robot could stop, if it began to brake after `delay`."""
        trajectory, braking = self.trajectory, self._settings.tracking.braking
        fastest = self.speed() + self._settings.tracking.spare_speed
        needed = trajectory.arc_at(self.progress) + fastest * (delay + fastest / braking / 2)
        until = min(
            trajectory.time_at(needed) + SAMPLE_TIME, self.progress + delay + 2 * fastest / braking
        )
        return max(min(trajectory.index(until), self.guard.held), self.row)

    def start_state(self, delay: float) -> StartState:
        """The start of any trajectory that is to replace this one in `delay` seconds."""
        trajectory, speed = self.trajectory, self.speed()
        here = trajectory.pose(self.progress)
        if speed < STANDING:
            here = self.estimate.map_from_trunk if self.astray else here
            return StartState(np.array([here]), here.position, 0.0, delay)
        last = self.committed_row(delay)
        prefix = np.vstack([here, trajectory.poses[self.row + 1 : last + 1]])
        prefix = prefix[np.diff(arc_lengths(prefix), prepend=-1.0) > 2e-3]
        lead = last if self.blocker else min(last + round(LEAD_TIME / SAMPLE_TIME), self.stop_row)
        x, y, _ = trajectory.poses[lead].tolist() if lead > last else prefix[-1].tolist()
        return StartState(prefix, (x, y), speed, max(lead * SAMPLE_TIME - self.progress, delay))

    def held_state(self) -> StartState:
        """The start of a trajectory that goes on from the end of the ground that it holds."""
        here = self.trajectory.pose(self.progress)
        prefix = np.vstack([here, self.trajectory.poses[self.row + 1 : self.guard.held + 1]])
        prefix = prefix[np.diff(arc_lengths(prefix), prepend=-1.0) > 2e-3]
        x, y, _ = prefix[-1].tolist()
        return StartState(prefix, (x, y), self.speed(), 0.0)

    def adopt(self, poses: Array, start_state: StartState, age: float = 0.0) -> bool:
        """Switches to poses made from `start_state`, `age` s old, unless it has outrun that."""
        prefix, speed = start_state.prefix, self.speed()
        here, arcs = self.trajectory.pose(self.progress), arc_lengths(prefix)
        offsets = np.linalg.norm((prefix - here) * (1.0, 1.0, TURN_LEVER), axis=1)
        passed = max(int(offsets.argmin()) - 1, 0)
        committed, moved = float(arcs[-1]), float(arcs[passed] + offsets[passed])
        if start_state.speed == 0 and speed < STANDING and self.astray:
            moved = 0.0
        braking = limits().motion.acceleration
        if moved + speed * speed / braking / 2 > committed + 0.03:
            return False
        trajectory = Trajectory(poses)
        if age > LEAD_TIME / 2:  # locomotion looks for its place only in the first few rows
            there = trajectory.time_at(moved + 1e-6)
            arrived = trajectory.time_at(max(moved - 1e-3, 0.0)) if moved > 1e-3 else 0.0
            time = min(there, max(age, arrived))  # of a wait here, only what has gone by is skipped
            rest = poses[trajectory.index(time) + 1 :]
            trajectory = Trajectory(np.vstack([trajectory.pose(time), rest]))
            committed, moved = max(committed - moved, 0.0), 0.0
        held = trajectory.index(trajectory.time_at(committed + 1e-6))
        if self._old_claim is None:
            self._old_claim = self.trajectory.poses[
                min(self.row, self.guard.held) : self.guard.held + 1
            ]
        progress = min(trajectory.time_at(moved), LEAD_TIME) if speed >= STANDING else 0.0
        self._begin(trajectory, held, progress)
        return True

    def set_off(self, poses: Array) -> None:
        """Starts on those poses, from standing."""
        self._begin(Trajectory(poses), 0, 0.0)

    def splice(self, row: int, poses: Array) -> None:
        """Keeps the trajectory and its claim up to `row`, and goes on with `poses`."""
        self.trajectory = Trajectory(np.vstack([self.trajectory.poses[: row + 1], poses]))
        self.guard.splice(self.trajectory, row)
        self._move_to(self.progress)
        self.stop_row, self._sent = self.trajectory.last, None

    def brake(self) -> None:
        """Stops on the present path, as soon as it can."""
        if not self.finished:
            start_state = self.start_state(limits().rates.job)
            if not self.adopt(stopping(start_state), start_state):
                self.stop_row = self.guard.held

    def rest(self) -> None:
        """Takes the robot's pose as its place, after something else has moved it."""
        self._old_claim = None
        self.blocked_since, self.blocker, self.hindrance = math.inf, "", None
        self._stand(self.estimate.map_from_trunk)

    def steer(
        self, now: float, neighbours: Neighbours, scans: ScanMonitor, steering: Steering
    ) -> TrajectoryCommand | None:
        """Extends the claim, and gives the trajectory if it has changed. All motion passes here."""
        trajectory, guard, row = self.trajectory, self.guard, self.row
        permit, blocker, area, rules = guard.held, "", "", self._settings
        mover, usual_speed, cap, tolerance, wait_row, people = steering
        self.unseen_cap, self.climbing = math.inf, False
        if row < trajectory.last:
            ahead = rules.guard.lookahead + self._me.speed / rules.tracking.braking / 2
            target = min(trajectory.index(self.progress + ahead), self.stop_row)
            if crossing := self._stairs.crossing(trajectory, row, target):
                crossing = crossing._replace(end=min(crossing.end, self.stop_row))
                target = max(target, crossing.end)
            if trajectory.arc[row] <= trajectory.arc[guard.held]:
                guard.held = max(guard.held, row)  # it has only stood there
            stretch = trajectory.poses[row : max(target, guard.held, row) + 1]
            allowed, area = self._site_rules.rows_allowed(
                stretch, mover is not Mover.DIRECT, any_way=mover is Mover.ASIDE
            )
            if mover is Mover.DIRECT:
                allowed, area = min((allowed, area), self._stairs.rows_allowed(stretch))
            self.unseen_cap = scans.view.speed_cap(stretch, self._me.footprint)
            cap = min(cap, self.unseen_cap, self._site_rules.speed_cap(stretch, usual_speed))
            edge = row + allowed - 1
            if bodies := scans.tracker.guarded():
                last = row + len(stretch) - 1
                people = separation(trajectory, row, last, self._me.footprint, bodies).within(
                    people
                )
            cap, yielding = min(cap, people.speed), max(people.row, row)
            target = int(min(target, edge, yielding))
            extent = trajectory.arc[max(target, row)] - trajectory.arc[row] + rules.tracking.astray
            rivals = neighbours.rivals(now, float(extent), self._courtesy(now, mover))
            guard.give_back(row, rivals)
            if crossing:
                crossing.claim(guard, trajectory, target, rivals)
                self.climbing = crossing.gate < row and guard.held >= crossing.end
            else:
                guard.extend(target, rivals)
            neighbours.await_answers(now, guard.awaited)
            permit = self._clear_of_returns(row, guard.held, scans)
            blocker = "a body in its sight" if permit < guard.held else guard.blocker
            if people.body is not None and yielding <= permit:
                permit, blocker = int(yielding), people.body.words
            if area and edge <= permit:
                permit, blocker = edge, area
        self.short = bool(guard.awaited) and permit < row + round(SHORT_TIME / SAMPLE_TIME)
        held_up = bool(blocker) and trajectory.arc[permit] - trajectory.arc_at(self.progress) < 0.02
        self.blocker = blocker if held_up else ""
        self.fenced = held_up and blocker == area
        body = people.body
        self.hindrance = body if held_up and body and blocker == body.words else None
        self.blocked_since = min(self.blocked_since, now) if held_up else math.inf
        sent, cap = self._sent, min(cap, scans.speed_cap)
        time = min(permit, wait_row) * SAMPLE_TIME
        if sent and (sent.id, sent.permit, sent.speed_cap) == (self.course, time, cap):
            return None
        self._sent = TrajectoryCommand(self.course, trajectory.poses, time, cap, tolerance)
        return self._sent

    def _courtesy(self, now: float, mover: Mover) -> float | None:
        """A robot stops a little short of a peer, to have slack for getting past it later."""
        if now - self.blocked_since > SQUEEZE_WAIT:
            self._squeezing_until = now + SQUEEZE_WAIT
        if mover is not Mover.ROUTE:
            return None
        return SQUEEZE if now < self._squeezing_until else self._settings.negotiation.slack / 3

    def _clear_of_returns(self, row: int, held: int, scans: ScanMonitor) -> int:
        if not len(scans.returns) or held <= row:
            return held
        guard, rules, (length, width) = (
            self._settings.guard,
            self._settings.scans,
            self._me.footprint,
        )
        ahead, slide = (
            self.trajectory.poses[row : held + 1],
            (rules.slide, guard.gap + rules.no_slide),
        )
        least = guard.docking_gap / 3 if self._me.docking else rules.last_resort
        clear = first_approach(ahead, (length, width), scans.returns, least, *slide)
        if len(scans.strange):
            gap = guard.gap + self._me.tolerance + rules.sensed_margin
            clear = min(clear, first_approach(ahead, (length, width), scans.strange, gap, *slide))
        return row + clear - 1

    def claim(self, beacon: int) -> tuple[Array, int]:
        """The poses that a beacon claims, and how many of them are held."""
        poses, held = self.guard.announce(beacon, self.row)
        extra = [] if self._old_claim is None else [self._old_claim]
        pose = self.estimate.map_from_trunk
        if (
            math.dist(pose.position, self.trajectory.pose(self.progress).position)
            > self._me.tolerance
        ):
            extra.append(np.array([pose]))
        return (np.vstack([*extra, poses]), held + sum(map(len, extra))) if extra else (poses, held)

    def route(self, now: float) -> Array:
        """The timed route for a beacon. A robot that is held up expects to be for as long again."""
        row, poses, rules = self.row, self.trajectory.poses, self._settings
        horizon = rules.negotiation.route_horizon
        if (self._as_planned or len(self._due)) and not self.finished:
            horizon = rules.crowds.horizon if self._as_planned else horizon
            return expected_route(poses[row:], self._due[row:], now, horizon, self._as_planned)
        last = max(self.stop_row, row)
        delay = min(now - self.blocked_since, LONGEST_DELAY) if self.blocker else 0.0
        start = delay - min(self.progress, last * SAMPLE_TIME)
        return sampled_route(poses, row, last, horizon, start)
