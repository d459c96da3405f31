"""A robot's part in knots and crowds: when it asks for a joint plan, leads one or follows one."""

from __future__ import annotations

from collections.abc import Iterator

from quadrille.agent.traffic.crowd_leader import CrowdLeader
from quadrille.agent.traffic.crowding import Crowding
from quadrille.agent.traffic.goal_manager import GoalManager
from quadrille.agent.traffic.knot_leader import KnotLeader
from quadrille.agent.traffic.knot_member import KnotMember
from quadrille.agent.traffic.negotiator import Negotiator
from quadrille.agent.traffic.plan_leader import JointPlanResult
from quadrille.agent.traffic.route_client import RouteClient
from quadrille.agent.traffic.state import TrafficState
from quadrille.messages.base import Message
from quadrille.messages.traffic import JointPlan
from quadrille.navigation.settings import settings


class JointPlanning:
    """The roles that a robot takes where pairs cannot settle the way between them."""

    def __init__(
        self, state: TrafficState, routes: RouteClient, goals: GoalManager, negotiator: Negotiator
    ) -> None:
        self._state, self._goals, self._negotiator = state, goals, negotiator
        self.member = KnotMember(state, routes, goals)
        self.crowding = Crowding(state, negotiator, self.member, goals)
        self._knot_leader, self._crowd_leader = KnotLeader(state), CrowdLeader(state, negotiator)

    def hear(self, now: float, plan: JointPlan) -> Iterator[Message]:
        if plan.solved or not plan.rolling or self.crowding.is_willing(now):
            yield from self.member.hear(now, plan)

    def take(self, now: float, result: JointPlanResult) -> Iterator[Message]:
        """Sends out the plan that it has searched for, and follows it."""
        leader = self._crowd_leader if result.plan.rolling else self._knot_leader
        if leader.take(now, result):
            yield from self.member.hear(now, result.plan)
            yield from leader.tick(now, self.member.knot)

    def follow(self, now: float) -> Iterator[Message]:
        yield from self.member.tick(now, self._knot_leader.solving or self._crowd_leader.solving)
        if self.member.rolling:
            yield from self._goals.watch(now)

    def is_stuck(self, now: float) -> bool:
        """Whether neither waiting nor negotiation is getting the robot on."""
        path, journey, member = self._state.path, self._state.journey, self.member
        held = now - path.blocked_since > settings().knots.stall and not path.hindrance
        stuck = held or self._negotiator.boxed_in or journey.dithers(now)
        return stuck and (member.walking or not member.engaged) and now >= journey.calm_until

    def lead(self, now: float, calls_knot: bool) -> Iterator[Message]:
        """Makes any call that is this robot's to make, and sees it through."""
        member, crowding = self.member, self.crowding
        blockers = {*self._negotiator.conflicts, self._state.path.blocker}
        call = self._knot_leader.call(now, calls_knot, blockers)
        free = not member.engaged or (member.rolling and member.walking)
        wanted = free and self._crowd_leader.is_wanted(now, crowding.asks(now), member)
        if call is None and wanted and crowding.is_willing(now):
            call = self._crowd_leader.call(now, crowding.asked_for(now), member.engaged)
        if call is not None:
            yield from member.hear(now, call)
        yield from self._knot_leader.tick(now, member.knot)
        yield from self._crowd_leader.tick(now, member.knot)
