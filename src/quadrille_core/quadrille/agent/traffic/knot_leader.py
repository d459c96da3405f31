"""Leads one knot: calls the robots in it to a stand, plans for them all, and sends the plan out."""

from __future__ import annotations

import functools
import math
from collections.abc import Collection

import numpy as np

from quadrille.agent.traffic.peer_table import Peer
from quadrille.agent.traffic.plan_leader import JointPlanResult, PlanLeader
from quadrille.agent.traffic.state import TrafficState
from quadrille.geometry import Array, Footprint
from quadrille.messages.base import Job
from quadrille.messages.traffic import SOLVED, Activity, JointPlan
from quadrille.navigation.joint_plans import Member, plan_jointly
from quadrille.navigation.planning_map import planning_map_of
from quadrille.navigation.settings import settings
from quadrille.world.scenario import Site

DEFERENCE = 2.5  # s that a stuck robot leaves the lead to one before it by name
GATHERING = 3.0  # s for the members to stand still


def untie(
    call: JointPlan, members: list[Member], footprint: Footprint, barriers: Array,
    separation: float, seed: int, site: Site,
) -> JointPlanResult:  # fmt: skip
    legs, hopeless = plan_jointly(
        planning_map_of(site, footprint), members, barriers, separation, seed
    )
    names = tuple(member.robot for member in members)
    goals = np.array([member.goal for member in members])
    return JointPlanResult(
        JointPlan(call.id + SOLVED, call.leader, names, True, goals, legs, hopeless)
    )


class KnotLeader(PlanLeader):
    """The role of a stuck robot that calls a knot and searches for its joint plan."""

    rolling, gathering = False, GATHERING

    def __init__(self, state: TrafficState) -> None:
        super().__init__(state)
        self._rules = settings().knots
        self._stuck_since = math.inf

    def call(self, now: float, stuck: bool, conflicts: Collection[str]) -> JointPlan | None:
        """A call to stand still, if this robot is the one to make it."""
        self._stuck_since = min(self._stuck_since, now) if stuck else math.inf
        if not stuck:
            return None
        me, peers = self._state.me, self._drawn_in(conflicts)
        senior = any(peer.beacon.stuck and peer.name < me.name for peer in peers)
        if not peers or (senior and now - self._stuck_since < DEFERENCE):
            return None
        return self._call(now, peers)

    def _drawn_in(self, conflicts: Collection[str]) -> list[Peer]:
        """Those in conflict with it, and all within reach of a robot that is stuck with it."""
        state, rules = self._state, self._rules
        reach = rules.reach[min(math.ceil(state.journey.knots), len(rules.reach) - 1)]
        rest = [
            peer
            for peer in state.neighbours.peers.values()
            if peer.mobile and peer.beacon.activity is not Activity.STEERED
        ]
        rest.sort(key=lambda peer: math.dist(peer.beacon.pose.position, state.me.position))
        drawn = [peer for peer in rest if peer.name in conflicts]
        centres = [state.me.position, *(peer.beacon.pose.position for peer in drawn)]
        for centre in centres:
            for peer in rest:
                if peer not in drawn and math.dist(peer.beacon.pose.position, centre) < reach:
                    drawn.append(peer)
                    if peer.beacon.stuck or (peer.has_the_way and not peer.beacon.rolling):
                        centres.append(peer.beacon.pose.position)
        return drawn[: rules.most_members - 1]

    def _is_ready(self, peer: Peer | None) -> bool:
        return peer.standing if peer else self._state.path.finished

    def _job(self, now: float, call: JointPlan, peers: list[Peer]) -> Job:
        state, me = self._state, self._state.me
        members = [Member(me.name, state.path.end, me.goal, state.journey.goto is None)]
        for peer in peers:
            _, x, y = peer.beacon.route[0].tolist()
            members.append(
                Member(peer.name, (x, y), peer.beacon.goal, peer.beacon.activity is Activity.IDLE)
            )
        footprint, separation = self._room(peers)
        barriers, seed = state.barriers(now, me.position).rows, self._seed()
        return Job(
            "knot", functools.partial(untie, call, members, footprint, barriers, separation, seed)
        )
