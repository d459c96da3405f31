"""When a robot asks for a crowd's rolling plan, and when it leaves one."""

from __future__ import annotations

import math

from quadrille.agent.traffic.goal_manager import GoalManager
from quadrille.agent.traffic.knot_member import KnotMember
from quadrille.agent.traffic.negotiator import Negotiator
from quadrille.agent.traffic.state import TrafficState
from quadrille.navigation.settings import settings

LOOK_PERIOD = 0.45  # s
ASKING = 1.5  # s for which a cause to ask is remembered
UNANSWERED = 10.0  # s of asking, after which a stuck robot calls a knot instead
ALOOF = 10.0  # s for which a robot that has opted out of a plan keeps out of others
RUNNING_OUT = 8.0  # s of legs left that end short of the goal
HELD_UP = 2.0  # s by the guard
THREAT, LAST_MOMENT = 10.0, 4.0  # s to a conflict with a robot that has the way too


class Crowding:
    """One robot's judgement of whether it is in a crowd that pairs cannot keep moving."""

    def __init__(
        self, state: TrafficState, negotiator: Negotiator, member: KnotMember, goals: GoalManager
    ) -> None:
        self._state, self._negotiator, self._member, self._goals = state, negotiator, member, goals
        self._rules = settings().crowds
        self._look_due = self._asks_until = -math.inf
        self._asking_since = math.inf

    def asks(self, now: float) -> bool:
        return now < self._asks_until

    def asked_for(self, now: float) -> float:
        """How long it has been asking, in s; negative if it is not."""
        return now - self._asking_since if self.asks(now) else -1.0

    def is_hopeful(self, now: float) -> bool:
        """Whether the plan that it asks for may yet come, so that it need not call a knot."""
        return 0 <= self.asked_for(now) < UNANSWERED

    def is_willing(self, now: float) -> bool:
        """Whether a plan could serve it: plans know no lanes, stairs or unmapped gaps."""
        state, journey, path = self._state, self._state.journey, self._state.path
        since = max(journey.nearer, journey.started) if journey.goto else now
        return not (
            now - self._member.opted_out < ALOOF
            or now - since > self._rules.patience
            or (state.passing.lane is not None and state.passing.is_near)
            or self._goals.backing
            or journey.threading
            or journey.escaping
            or journey.barred_since < math.inf
            or state.stairs.crossing(path.trajectory, path.row, path.trajectory.last)
        )

    def review(self, now: float, stuck: bool) -> None:
        member = self._member
        if member.engaged and not (member.rolling and member.walking):
            self._asks_until, self._asking_since = -math.inf, math.inf
            return
        if now < self._look_due and not (stuck and not self.asks(now)):
            return
        self._look_due = now + LOOK_PERIOD
        if member.rolling:
            wants = self._is_stale(now)
        else:
            since, delay = self._negotiator.last_yield
            wants = (
                stuck
                or self._is_disturbed()
                or (now - since < ASKING and delay >= self._rules.delay)
            )
        if wants and self._is_in_a_crowd() and self.is_willing(now):
            self._asks_until, self._asking_since = now + ASKING, min(self._asking_since, now)
        elif not self.asks(now):
            self._asking_since = math.inf

    def _is_disturbed(self) -> bool:
        """Whether it is parked in a peer's way."""
        return self._state.journey.goto is None and bool(self._negotiator.conflicts)

    def _is_stale(self, now: float) -> bool:
        """Whether its plan needs making again. It leaves one that cannot wait for that."""
        state, member, path = self._state, self._member, self._state.path
        threats = self._negotiator.threats(now)
        for name, time in threats.items():
            senior = not state.neighbours.peers[name].beacon.rolling or name < state.me.name
            if senior and time < LAST_MOMENT:
                member.leave(now)
        held_up = now - path.blocked_since > HELD_UP
        short = not self._goals.at_goal and (
            now - member.joined > self._rules.renewal or path.route(now)[-1, 0] < RUNNING_OUT
        )
        threatened = min(threats.values(), default=math.inf) < THREAT
        return short or threatened or member.is_let_down or (held_up and not path.hindrance)

    def _is_in_a_crowd(self) -> bool:
        near = self._state.neighbours.within(self._rules.reach)
        return sum(peer.mobile for peer in near) + 1 >= self._rules.least_members
