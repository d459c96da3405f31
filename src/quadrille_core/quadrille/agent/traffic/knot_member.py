"""One robot's part in a knot: it stands when called, then walks each leg as its turn comes."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator

import numpy as np

from quadrille.agent.traffic.barriers import Cause
from quadrille.agent.traffic.goal_manager import GoalManager
from quadrille.agent.traffic.knot_leader import SOLVED
from quadrille.agent.traffic.route_client import PendingSearch, RouteClient
from quadrille.agent.traffic.searches import Purpose, RouteResult
from quadrille.agent.traffic.state import TrafficState
from quadrille.messages.base import Message
from quadrille.messages.traffic import JointPlan, Leg
from quadrille.messages.travel import SAMPLE_TIME
from quadrille.navigation.routing import untimed

STANDING_TIME = 8.0  # s that a robot stands for a plan that nobody is searching for
QUIET_TIME = 8.0  # s in which no member walks a leg, after which the plan is dropped
MOST_KNOTS = 8  # with no progress, after which its order fails
CROWD = 8  # members, beyond which a knot counts for less, since crowds merge again and again


class KnotMember:
    """The role of a robot that follows a knot's joint plan."""

    def __init__(self, state: TrafficState, routes: RouteClient, goals: GoalManager) -> None:
        self._state, self._routes, self._goals = state, routes, goals
        self._plan: JointPlan | None = None  # or the call, until that comes
        self._seen: deque[str] = deque(maxlen=32)
        self._since = 0.0
        self._legs: list[Leg] = []
        self._rows: list[int] = []  # of the trajectory, at which each leg ends
        self._others: dict[str, int] = {}  # legs that each has walked
        self.knot = ""
        self.walked = 0

    @property
    def engaged(self) -> bool:
        return self._plan is not None

    @property
    def walking(self) -> bool:
        return self._plan is not None and self._plan.solved

    def hear(self, now: float, plan: JointPlan) -> Iterator[Message]:
        state, current = self._state, self._plan
        if plan.id in self._seen or state.me.name not in plan.members:
            return
        if plan.solved:
            if current is not None and current.id + SOLVED == plan.id:
                yield from self._follow(now, plan)
        elif current is None or current.solved or plan.leader <= current.leader:
            self._join(now, plan)
            state.path.brake()
            yield state.decision(
                now,
                "knot",
                "pairs cannot untie it",
                "stand for a joint plan",
                self._peers(plan),
                leader=plan.leader,
            )

    def _join(self, now: float, plan: JointPlan) -> None:
        self._seen.append(plan.id)
        self._routes.forget()
        self._state.path.restart_wait()
        self._state.journey.forget_revisions()
        self._plan, self.knot, self.walked, self._since = plan, plan.id, 0, now
        self._legs = [leg for leg in plan.legs if leg.robot == self._state.me.name]
        self._rows, self._others = [], {}

    def _peers(self, plan: JointPlan) -> list[str]:
        return sorted(name for name in plan.members if name != self._state.me.name)

    def _follow(self, now: float, plan: JointPlan) -> Iterator[Message]:
        state, peers = self._state, self._peers(plan)
        self._join(now, plan)
        causes = set(state.barriers(now, state.me.position).causes)
        # No goal is given up while a stopped or lost robot near by might still move.
        patience = max([state.passing.patience(now), *(cause.patience for cause in causes)])
        if plan.hopeless and state.journey.outwaits(now, patience):
            self.leave(now)
            return
        state.journey.count_knot(min(1, (CROWD / len(plan.members)) ** 2))
        exhausted = state.journey.knots > MOST_KNOTS
        same_goal = math.dist(plan.goals[plan.members.index(state.me.name)], state.me.goal) < 0.02
        if exhausted:
            self._legs = []
        if exhausted or (same_goal and state.me.name in plan.hopeless):
            yield from self._give_up(now, plan, causes)
        if not self._legs:
            self.leave(now, finished=all(leg.robot != state.me.name for leg in plan.legs))
            return
        yield state.decision(
            now,
            "knot",
            "the leader's joint plan",
            "follow it",
            peers,
            leader=plan.leader,
            legs=len(self._legs),
        )
        way = untimed(np.array([self._legs[0].path[0], *(leg.path[-1] for leg in self._legs)]))
        yield self._routes.start(now, Purpose.LEGS, way=way)

    def _give_up(self, now: float, plan: JointPlan, causes: set[Cause]) -> Iterator[Message]:
        state = self._state
        peers = sorted({*self._peers(plan), *(cause.robot for cause in causes if cause.robot)})
        yield state.decision(
            now, "knot", "no joint plan reaches its goal", "give up", peers, leader=plan.leader
        )
        yield from self._goals.end(now, False, f"there is no way past {' and '.join(peers)}")
        if self._legs:
            x, y = self._legs[-1].path[-1].tolist()
            state.rest_at(now, (x, y))

    def take(self, now: float, pending: PendingSearch, found: RouteResult) -> None:
        """The trajectory along its legs."""
        path = self._state.path
        if (
            found.poses is None
            or found.passing is None
            or not path.adopt(found.poses, pending.request.trip.start_state)
        ):
            self.leave(now)
            return
        last = path.trajectory.last
        self._rows = [min(math.ceil(time / SAMPLE_TIME), last) for time in found.passing[1:]]
        self._rows[-1], self._since = last, now
        path.stop_at(0)

    def tick(self, now: float, solving: bool) -> None:
        """`solving` is whether this robot is searching for the plan, as its leader."""
        plan, path = self._plan, self._state.path
        if plan is None:
            return
        if not self._rows:
            leader = self._state.neighbours.peers.get(plan.leader)
            led = leader is not None and leader.mobile and leader.beacon.knot == plan.id
            searching = self._routes.busy(now) if plan.solved else solving or led
            if now - self._since > STANDING_TIME and not searching:
                self.leave(now)
            return
        before = (self.walked, sum(self._others.values()))
        self.walked = sum(row <= path.progress / SAMPLE_TIME + 0.05 for row in self._rows)
        gone = self._hear_progress(plan)
        if before != (self.walked, sum(self._others.values())):
            self._since = now
        released = self.walked
        while released < len(self._legs) and not self._owed(self._legs[released]):
            released += 1
        path.stop_at(max(path.stop_row, self._rows[released - 1] if released else 0))
        if self.walked == len(self._legs):
            self.leave(now, finished=True)
        elif now - self._since > QUIET_TIME or (
            released < len(self._legs) and gone & self._owed(self._legs[released])
        ):
            self.leave(now)

    def _hear_progress(self, plan: JointPlan) -> set[str]:
        """Notes how far the others have got, and returns those that have dropped out."""
        gone = set()
        for name in self._peers(plan):
            peer = self._state.neighbours.peers.get(name)
            if peer is not None and peer.mobile and peer.beacon.knot == plan.id:
                self._others[name] = max(self._others.get(name, 0), peer.beacon.knot_progress)
            elif peer is None or not peer.mobile or peer.beacon.knot + SOLVED != plan.id:
                gone.add(name)
        return gone

    def _owed(self, leg: Leg) -> set[str]:
        return {wait.robot for wait in leg.waits if self._others.get(wait.robot, 0) < wait.legs}

    def leave(self, now: float, finished: bool = False) -> None:
        """A member that has finished goes on saying so, since others may be waiting to hear it."""
        if self._plan is None:
            return
        self._plan = None
        self._routes.forget()
        if not finished:
            self.knot = ""
        self._state.journey.forget_revisions()
        if not self._goals.backing:
            if not finished:
                self._state.path.brake()
            self._goals.resume()
