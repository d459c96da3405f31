"""One robot's part in a knot: it stands when called, then walks each leg as its turn comes."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator

import numpy as np

from quadrille.agent.traffic.barriers import Cause
from quadrille.agent.traffic.journey import Journey
from quadrille.agent.traffic.knot_leader import SOLVED
from quadrille.agent.traffic.mind import Mind
from quadrille.agent.traffic.pilot import Pilot
from quadrille.agent.traffic.searcher import Pending, Searcher
from quadrille.agent.traffic.searches import Found, Purpose
from quadrille.messages.base import Message
from quadrille.messages.traffic import JointPlan, Leg
from quadrille.messages.travel import SAMPLE_TIME
from quadrille.navigation.routing import untimed

STANDING_TIME = 8.0  # s that a robot stands for a plan that does not come
QUIET_TIME = 8.0  # s in which no member walks a leg, after which the plan is dropped
MOST_KNOTS = 8  # with no progress, after which its order fails
CROWD = 8  # members, beyond which a knot counts for less, since crowds merge again and again


class KnotMember:
    def __init__(self, mind: Mind, searcher: Searcher, pilot: Pilot) -> None:
        self._mind, self._searcher, self._pilot = mind, searcher, pilot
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
        mind, current = self._mind, self._plan
        if plan.id in self._seen or mind.me.name not in plan.members:
            return
        if plan.solved:
            if current is not None and current.id + SOLVED == plan.id:
                yield from self._follow(now, plan)
        elif current is None or current.solved or plan.leader <= current.leader:
            self._join(now, plan)
            mind.driver.brake()
            yield mind.decision(
                now,
                "knot",
                "pairs cannot untie it",
                "stand for a joint plan",
                self._peers(plan),
                leader=plan.leader,
            )

    def _join(self, now: float, plan: JointPlan) -> None:
        self._seen.append(plan.id)
        self._searcher.forget()
        self._mind.driver.blocked_since = math.inf
        self._mind.journey.revisions = 0
        self._plan, self.knot, self.walked, self._since = plan, plan.id, 0, now
        self._legs = [leg for leg in plan.legs if leg.robot == self._mind.me.name]
        self._rows, self._others = [], {}

    def _peers(self, plan: JointPlan) -> list[str]:
        return sorted(name for name in plan.members if name != self._mind.me.name)

    def _follow(self, now: float, plan: JointPlan) -> Iterator[Message]:
        mind, peers = self._mind, self._peers(plan)
        self._join(now, plan)
        causes = set(mind.barriers(now, mind.me.position).causes)
        if plan.hopeless and self._may_clear(now, causes):
            self.leave(now)
            return
        mind.journey.knots += min(1, (CROWD / len(plan.members)) ** 2)
        exhausted = mind.journey.knots > MOST_KNOTS
        same_goal = math.dist(plan.goals[plan.members.index(mind.me.name)], mind.me.goal) < 0.02
        if exhausted:
            self._legs = []
        if exhausted or (same_goal and mind.me.name in plan.hopeless):
            yield from self._give_up(now, plan, causes)
        if not self._legs:
            self.leave(now, finished=all(leg.robot != mind.me.name for leg in plan.legs))
            return
        yield mind.decision(
            now,
            "knot",
            "the leader's joint plan",
            "follow it",
            peers,
            leader=plan.leader,
            legs=len(self._legs),
        )
        way = untimed(np.array([self._legs[0].path[0], *(leg.path[-1] for leg in self._legs)]))
        yield self._searcher.start(now, Purpose.LEGS, way=way)

    def _may_clear(self, now: float, causes: set[Cause]) -> bool:
        """No goal is given up while a stopped or lost robot near by might still move."""
        journey = self._mind.journey
        journey.hopeless_since = min(journey.hopeless_since, now)
        patience = max((cause.patience for cause in causes), default=0.0)
        if now - journey.hopeless_since >= patience:
            return False
        journey.calm_until = now + patience / 3
        return True

    def _give_up(self, now: float, plan: JointPlan, causes: set[Cause]) -> Iterator[Message]:
        mind = self._mind
        peers = sorted({*self._peers(plan), *(cause.robot for cause in causes if cause.robot)})
        yield mind.decision(
            now, "knot", "no joint plan reaches its goal", "give up", peers, leader=plan.leader
        )
        yield from self._pilot.end(now, False, f"there is no way past {' and '.join(peers)}")
        if self._legs:
            x, y = self._legs[-1].path[-1].tolist()
            mind.begin(Journey((x, y), None, mind.speed_for(None), now))

    def take(self, now: float, pending: Pending, found: Found) -> None:
        """The trajectory along its legs."""
        driver = self._mind.driver
        if (
            found.poses is None
            or found.passing is None
            or not driver.adopt(found.poses, pending.request.trip.launch)
        ):
            self.leave(now)
            return
        last = driver.trajectory.last
        self._rows = [min(math.ceil(time / SAMPLE_TIME), last) for time in found.passing[1:]]
        self._rows[-1], driver.stop_row = last, 0

    def tick(self, now: float) -> None:
        plan, driver = self._plan, self._mind.driver
        if plan is None:
            return
        if not self._rows:
            if now - self._since > STANDING_TIME:
                self.leave(now)
            return
        before = (self.walked, sum(self._others.values()))
        self.walked = sum(row <= driver.progress / SAMPLE_TIME + 0.05 for row in self._rows)
        gone = self._hear_progress(plan)
        if before != (self.walked, sum(self._others.values())):
            self._since = now
        released = self.walked
        while released < len(self._legs) and not self._owed(self._legs[released]):
            released += 1
        driver.stop_row = max(driver.stop_row, self._rows[released - 1] if released else 0)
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
            peer = self._mind.neighbours.peers.get(name)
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
        self._searcher.forget()
        if not finished:
            self.knot = ""
        self._mind.journey.revisions = 0
        if not self._pilot.backing:
            if not finished:
                self._mind.driver.brake()
            self._pilot.resume()
