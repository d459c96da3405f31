"""One robot's part in a joint plan: it answers the call, then walks each leg as its turn comes."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator

import numpy as np

from quadrille.agent.traffic.barriers import Cause
from quadrille.agent.traffic.goal_manager import GoalManager
from quadrille.agent.traffic.journey import Route
from quadrille.agent.traffic.leg_follower import LegFollower
from quadrille.agent.traffic.route_client import PendingSearch, RouteClient
from quadrille.agent.traffic.searches import Purpose, RouteResult
from quadrille.agent.traffic.state import TrafficState
from quadrille.messages.base import Message
from quadrille.messages.traffic import SOLVED, JointPlan
from quadrille.messages.travel import SAMPLE_TIME

STANDING_TIME = 8.0  # s that a robot stands for a knot's plan that nobody is searching for
ROLLING_TIME = 2.5  # s that it waits for a crowd's
LONGEST_SEARCH = 30.0  # s for a crowd's, after which the robots do better by themselves
QUIET_TIME = 8.0  # s in which no member walks a leg, after which the plan is dropped
NOTED_WAIT = 0.5  # s for which it waits its turn before that is recorded
MOST_KNOTS = 8  # with no progress, after which its order fails
CROWD = 8  # members, beyond which a knot counts for less, since crowds merge again and again


class KnotMember:
    """The role of a robot that follows the joint plan of a knot or of a crowd."""

    def __init__(self, state: TrafficState, routes: RouteClient, goals: GoalManager) -> None:
        self._state, self._routes, self._goals = state, routes, goals
        self._plan: JointPlan | None = None  # or the call, until that comes
        self._legs: LegFollower | None = None
        self._journey = state.journey  # for which it joined
        self._seen: deque[str] = deque(maxlen=32)
        self._since = 0.0  # when the plan last got on
        self._waiting_since = self._noted = math.inf
        self.joined, self.waited = -math.inf, 0.0  # when, and how long the plan took to come
        self.opted_out = -math.inf
        self.knot = ""

    @property
    def engaged(self) -> bool:
        return self._plan is not None

    @property
    def walking(self) -> bool:
        return self._plan is not None and self._plan.solved

    @property
    def rolling(self) -> bool:
        return self._plan is not None and self._plan.rolling

    @property
    def may_move(self) -> bool:
        """A crowd's call by itself moves nobody."""
        return self.walking or (self.engaged and not self.rolling)

    @property
    def walked(self) -> int:
        """How many of its legs it holds, or has walked."""
        return self._legs.held if self._legs else 0

    @property
    def is_let_down(self) -> bool:
        """Whether its next leg waits for a robot that has left the plan."""
        legs = self._legs
        return self.walking and legs is not None and not legs.dropped.isdisjoint(legs.owed)

    def hear(self, now: float, plan: JointPlan) -> Iterator[Message]:
        state, current = self._state, self._plan
        if plan.id in self._seen:
            return
        if plan.solved:
            if current is None or current.id + SOLVED != plan.id:
                return
            if state.me.name in plan.members:
                yield from self._follow(now, plan)
            else:
                self.leave(now)
        elif state.me.name not in plan.members or not self._prefers(plan):
            return
        elif plan.rolling:
            self._join(now, plan)
            state.journey.keep_route()
            state.path.stop_at(max(state.path.guard.held, state.path.row))
            state.path.expect()
        else:
            self._join(now, plan)
            state.path.brake()
            rule, action = "pairs cannot untie it", "stand for a joint plan"
            yield state.decision(now, "knot", rule, action, self._peers(plan), leader=plan.leader)

    def _prefers(self, call: JointPlan) -> bool:
        """A knot goes before a crowd, and of two calls the first leader by name."""
        current = self._plan
        if current is None or call.rolling != current.rolling:
            return current is None or current.rolling
        return current.solved or call.leader <= current.leader

    def _join(self, now: float, plan: JointPlan) -> None:
        state = self._state
        self._seen.append(plan.id)
        self._routes.forget()
        state.path.restart_wait()
        state.journey.forget_revisions()
        self._plan, self.knot, self._since, self.joined = plan, plan.id, now, now
        self._legs, self._journey = LegFollower(state, plan), state.journey
        state.neighbours.share_plan(plan.id.removesuffix(SOLVED) if plan.rolling else "")

    def _peers(self, plan: JointPlan) -> list[str]:
        return sorted(name for name in plan.members if name != self._state.me.name)

    def _follow(self, now: float, plan: JointPlan) -> Iterator[Message]:
        state, self.waited = self._state, now - self.joined
        self._join(now, plan)
        legs = self._legs
        assert legs is not None
        if not plan.rolling:
            yield from self._judge(now, plan, legs)
        elif state.me.name in plan.hopeless or not self._is_current(plan):
            self._opt_out(now)
        if not legs.legs or not self.engaged:
            self.leave(now, finished=True)
            return
        rule, action, peers = "the leader's joint plan", "follow it", self._peers(plan)
        if plan.rolling:
            rule, action, peers = "the crowd's rolling plan", "keep its turn", legs.awaited
        yield state.decision(
            now, "knot", rule, action, peers,
            leader=plan.leader, legs=len(legs.legs), members=len(plan.members),
        )  # fmt: skip
        yield self._routes.start(now, Purpose.LEGS, way=legs.way)

    def _is_current(self, plan: JointPlan) -> bool:
        """Whether it was made for the goal that this robot has now."""
        me = self._state.me
        return math.dist(plan.goals[plan.members.index(me.name)], me.goal) < 0.02

    def _judge(self, now: float, plan: JointPlan, legs: LegFollower) -> Iterator[Message]:
        """Gives the goal up if a knot's plan does not reach it, or leaves a plan of no use."""
        state = self._state
        causes = set(state.barriers(now, state.me.position).causes)
        # No goal is given up while a stopped or lost robot near by might still move.
        patience = max([state.passing.patience(now), *(cause.patience for cause in causes)])
        if plan.hopeless and state.journey.outwaits(now, patience):
            self.leave(now)
            return
        if all(cause.person is None for cause in causes):  # a person has a patience of their own
            state.journey.count_knot(min(1, (CROWD / len(plan.members)) ** 2))
        exhausted = state.journey.knots > MOST_KNOTS
        if exhausted or (self._is_current(plan) and state.me.name in plan.hopeless):
            yield from self._give_up(now, plan, causes)
            if exhausted:
                self.leave(now, finished=not legs.legs)
            elif legs.legs:
                x, y = legs.legs[-1].path[-1].tolist()
                state.rest_at(now, (x, y))

    def _give_up(self, now: float, plan: JointPlan, causes: set[Cause]) -> Iterator[Message]:
        state = self._state
        peers = sorted({*self._peers(plan), *(cause.robot for cause in causes if cause.robot)})
        yield state.decision(
            now, "knot", "no joint plan reaches its goal", "give up", peers, leader=plan.leader
        )
        yield from self._goals.end(now, False, f"there is no way past {' and '.join(peers)}")

    def take(self, now: float, pending: PendingSearch, found: RouteResult) -> None:
        """The trajectory along its legs."""
        state, start_state, age = self._state, pending.request.trip.start_state, now - pending.since
        if (
            self._legs is None
            or found.poses is None
            or found.passing is None
            or not state.path.adopt(found.poses, start_state, age)
        ):
            self._opt_out(now)
            return
        self._since, walked = now, len(found.poses) - len(state.path.trajectory.poses)
        self._legs.begin(now, np.maximum(found.passing - walked * SAMPLE_TIME, 0.0))
        self._legs.tick(now)
        if self.rolling:
            state.journey.note_distance(now, found.lone_length)

    def tick(self, now: float, solving: bool) -> Iterator[Message]:
        """`solving` is whether this robot is searching for the plan, as its leader."""
        plan, legs, state = self._plan, self._legs, self._state
        if plan is None or legs is None:
            return
        if plan.rolling and (
            state.journey is not self._journey or state.journey.route is Route.WANTED
        ):
            self._opt_out(now)
        elif not legs.under_way:
            leader = state.neighbours.find(now, plan.leader)
            led = leader is not None and leader.mobile and leader.beacon.knot == plan.id
            searching = self._routes.busy(now) if plan.solved else solving or led
            if searching and plan.rolling and now - self.joined < LONGEST_SEARCH:
                self._since = now
            patience = ROLLING_TIME if plan.rolling else math.inf if searching else STANDING_TIME
            if now - self._since > patience:
                self.leave(now)
        else:
            yield from self._walk(now, plan, legs)

    def _walk(self, now: float, plan: JointPlan, legs: LegFollower) -> Iterator[Message]:
        state, path, before = self._state, self._state.path, legs.progress
        legs.tick(now)
        waits = bool(legs.owed) and path.row >= path.stop_row - 1
        if legs.progress != before or (plan.rolling and waits and not self.is_let_down):
            self._since = now
        self._waiting_since = min(self._waiting_since, now) if waits else math.inf
        if now - self._waiting_since > NOTED_WAIT and self._noted != self._waiting_since:
            self._noted = self._waiting_since
            rule = "their turn comes first"
            yield state.decision(now, "knot", rule, "wait its turn", legs.owed, leader=plan.leader)
        onward = plan.rolling and not self._goals.at_goal  # it need not stop at the last leg's end
        if path.finished or (onward and legs.held == len(legs.legs)):
            self.leave(now, finished=True)
        elif now - self._since > QUIET_TIME or (self.is_let_down and not plan.rolling):
            self.leave(now)

    def _opt_out(self, now: float) -> None:
        """Leaves the plan, for a cause that the next leader is unlikely to know either."""
        self.opted_out = now
        self.leave(now)

    def note_claim(self) -> None:
        """Counts the legs that the guard has just let it hold, in time for the beacon."""
        if self._plan is not None and self._legs is not None:
            self._legs.note_held()

    def leave(self, now: float, finished: bool = False) -> None:
        """A member that has finished goes on saying so, since others may be waiting to hear it."""
        state, plan = self._state, self._plan
        if plan is None:
            return
        self._plan = None
        self._routes.forget()
        if not finished:
            self.knot = ""
            state.neighbours.share_plan("")
        state.journey.forget_revisions()
        if not self._goals.backing:
            if not finished or state.path.stop_row < state.path.trajectory.last:
                state.path.brake()
            self._goals.resume()
