"""Leads one knot: calls the robots in it to a stand, plans for them all, and sends the plan out."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from quadrille.agent.traffic.neighbours import Peer
from quadrille.agent.traffic.state import TrafficState
from quadrille.geometry import Array, Footprint
from quadrille.messages.base import Job, Message, Transmit
from quadrille.messages.traffic import Activity, JointPlan
from quadrille.navigation.joint_plans import Member, plan_jointly
from quadrille.navigation.planning_map import planning_map_of
from quadrille.navigation.settings import settings
from quadrille.world.scenario import Site

DEFERENCE = 2.5  # s that a stuck robot leaves the lead to one before it by name
GATHERING = 3.0  # s for the members to stand still
SENDING = 4.0  # s for which a plan is repeated
REPEAT_PERIOD = 0.3  # s
SOLVED = "+"  # ends the id of a call's plan


@dataclass(frozen=True, eq=False)
class JointPlanResult(Message):
    """What a knot's search returns."""

    plan: JointPlan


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


class KnotLeader:
    """The role of a stuck robot that calls a knot and searches for its joint plan."""

    def __init__(self, state: TrafficState) -> None:
        self._state, self._rules = state, settings().knots
        self._numbers = itertools.count(1)
        self._news: JointPlan | None = None  # what it is telling the members
        self._since = self._sent = 0.0
        self.solving = False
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
        names = (me.name, *(peer.name for peer in peers))
        call = JointPlan(
            f"{me.name}/{me.boot}/{next(self._numbers)}",
            me.name,
            names,
            False,
            np.empty((0, 2)),
            (),
        )
        self._announce(now, call)
        return call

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
                    if peer.beacon.stuck or peer.beacon.activity is Activity.KNOTTED:
                        centres.append(peer.beacon.pose.position)
        return drawn[: rules.most_members - 1]

    def _announce(self, now: float, news: JointPlan) -> None:
        self._news, self._since, self._sent, self.solving = news, now, -math.inf, False

    def take(self, now: float, result: JointPlanResult) -> bool:
        """Whether that is the plan that it was waiting for."""
        awaited = self._news is not None and self._news.id + SOLVED == result.plan.id
        if awaited:
            self._announce(now, result.plan)
        return awaited

    def tick(self, now: float, knot: str) -> Iterator[Message]:
        """`knot` is the one that this robot is in: it stops leading a call that it has left."""
        news, peers = self._news, self._state.neighbours.peers
        if news is None:
            return
        if now - self._since > SENDING if news.solved else knot != news.id:
            self._news, self.solving = None, False
            return
        others = [peers[name] for name in news.members[1:] if name in peers]
        if now - self._sent >= REPEAT_PERIOD and not self.solving:
            self._sent = now
            yield from (Transmit(news, peer.name) for peer in others if peer.beacon.knot != news.id)
        if not news.solved and not self.solving and self._state.path.finished:
            ready = [
                peer
                for peer in others
                if peer.beacon.knot == news.id and peer.standing and peer.mobile
            ]
            if len(ready) == len(others) or now - self._since > GATHERING:
                self.solving = True
                yield self._job(now, news, ready)

    def _job(self, now: float, call: JointPlan, peers: list[Peer]) -> Job:
        state, me = self._state, self._state.me
        members = [Member(me.name, state.path.end, me.goal, state.journey.goto is None)]
        for peer in peers:
            _, x, y = peer.beacon.route[0].tolist()
            members.append(
                Member(peer.name, (x, y), peer.beacon.goal, peer.beacon.activity is Activity.IDLE)
            )
        sizes = [
            (me.footprint, me.tolerance),
            *((p.beacon.footprint, p.beacon.tolerance) for p in peers),
        ]
        footprint = max(
            (footprint for footprint, _ in sizes), key=lambda footprint: footprint.radius
        )
        radii = sorted(footprint.radius + tolerance for footprint, tolerance in sizes)
        separation = sum(radii[-2:]) + settings().guard.gap + settings().negotiation.slack
        barriers = state.barriers(now, me.position).rows
        seed = (state.context.seed + next(self._numbers)) % 2**31
        return Job(
            "knot", functools.partial(untie, call, members, footprint, barriers, separation, seed)
        )
