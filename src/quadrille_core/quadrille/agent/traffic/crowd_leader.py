"""Leads a crowd: ranks its robots by the priority rules, and searches for their rolling plan."""

from __future__ import annotations

import functools
import math

import numpy as np

from quadrille.agent.traffic.knot_member import KnotMember
from quadrille.agent.traffic.negotiator import Negotiator
from quadrille.agent.traffic.peer_table import Peer
from quadrille.agent.traffic.plan_leader import JointPlanResult, PlanLeader
from quadrille.agent.traffic.state import TrafficState
from quadrille.agent.traffic.verdicts import ranked
from quadrille.geometry import Array, Footprint, Point, Pose2
from quadrille.messages.base import Job
from quadrille.messages.traffic import SOLVED, JointPlan
from quadrille.navigation.crowd_graph import Walker, places_at
from quadrille.navigation.crowd_plans import COARSENESS, plan_crowd
from quadrille.navigation.planning_map import planning_map_of
from quadrille.navigation.settings import settings
from quadrille.navigation.tracks import ROW_TIME, Track
from quadrille.world.scenario import Site

GATHERING = 1.2  # s for the members to answer
REST = 2.0  # s from one plan to the next, at least
RESPITE = 2.0  # s more for each second that the last plan took to come
OUTSKIRTS = 7.0  # s of asking, after which a robot in no plan leads those like it
AWAY = 0.5  # m from its goal, beyond which a robot is travelling
ON_ROUTE = 0.2  # m
ASKED = 0.6  # s for which a peer's asking counts
LOOK_PERIOD = 0.3  # s
FAVOUR = 3.0  # a second of the nth robot's delay counts for 1 + FAVOUR / n


def roll(
    call: JointPlan, members: list[Walker], outsiders: list[Track], footprint: Footprint,
    barriers: Array, separation: float, seed: int, site: Site,
) -> JointPlanResult:  # fmt: skip
    planning_map = planning_map_of(site, footprint, COARSENESS)
    legs, hopeless = plan_crowd(planning_map, members, outsiders, barriers, separation, seed)
    names = tuple(member.robot for member in members)
    goals = np.array([member.goal for member in members])
    return JointPlanResult(
        JointPlan(call.id + SOLVED, call.leader, names, True, goals, legs, hopeless, rolling=True)
    )


class CrowdLeader(PlanLeader):
    """The role of the robot in the middle of a crowd, which hears the most of it."""

    rolling, gathering = True, GATHERING

    def __init__(self, state: TrafficState, negotiator: Negotiator) -> None:
        super().__init__(state)
        self._negotiator, self._rules = negotiator, settings().crowds
        self._look_due = -math.inf

    def is_wanted(self, now: float, asks: bool, member: KnotMember) -> bool:
        """Whether a plan is asked for, and it is not too soon after the last."""
        rested = now >= max(self._look_due, member.joined + REST + member.waited * RESPITE)
        return rested and (asks or now - self._state.neighbours.crowded < ASKED)

    def call(self, now: float, asked_for: float, engaged: bool) -> JointPlan | None:
        """A call, if it is for this robot to make one. It has itself `asked_for` one so long."""
        self._look_due, here = now + LOOK_PERIOD, self._state.me.position
        peers = [peer for peer in self._state.neighbours.audible(now) if _is_available(peer)]
        if not self._is_central(peers):
            if asked_for < OUTSKIRTS or engaged:
                return None
            peers = [peer for peer in peers if not peer.beacon.rolling]
        peers.sort(key=lambda peer: math.dist(peer.beacon.pose.position, here))
        return self._call(now, peers[: self._rules.most_members - 1]) if peers else None

    def _is_central(self, peers: list[Peer]) -> bool:
        """Whether none of them is nearer than this robot to the middle of those that travel."""
        me = self._state.me
        places = [peer.beacon.pose.position for peer in peers]
        ways = zip([me.position, *places], [me.goal, *(p.beacon.goal for p in peers)], strict=True)
        travellers = [place for place, goal in ways if math.dist(place, goal) > AWAY]
        if not travellers:
            return False
        x, y = np.mean(travellers, axis=0)
        return all(math.dist(place, (x, y)) >= math.dist(me.position, (x, y)) for place in places)

    def _is_ready(self, peer: Peer | None) -> bool:
        return peer is None or bool(peer.beacon.situation)

    def _job(self, now: float, call: JointPlan, peers: list[Peer]) -> Job:
        state, me, path = self._state, self._state.me, self._state.path
        known = {
            p.name: (
                p.claim[-1],
                p.beacon.goal,
                p.beacon.speed,
                p.beacon.route - (now - p.heard, 0, 0),
            )
            for p in peers
        }
        known[me.name] = (
            path.trajectory.poses[path.guard.held],
            me.goal,
            me.speed,
            path.route(now),
        )
        situations = [self._negotiator.situation(now), *(p.beacon.situation[0] for p in peers)]
        members = [
            _walker(each.robot, *known[each.robot], each.idle, 1 + FAVOUR / place)
            for place, each in enumerate(ranked(self._negotiator.calls.rules, situations), 1)
        ]
        heard = state.neighbours.audible(now)
        outsiders = [_outsider(now, peer) for peer in heard if peer.name not in known]
        footprint, separation = self._room(peers)
        barriers = state.barriers(now, me.position).rows
        search = (call, members, outsiders, footprint, barriers, separation, self._seed())
        return Job("crowd", functools.partial(roll, *search))


def _is_available(peer: Peer) -> bool:
    return peer.beacon.rolling or not peer.has_the_way


def _outsider(now: float, peer: Peer) -> Track:
    """One that can give way is allowed for only until it will have done so."""
    rules, route = settings().negotiation, peer.beacon.route
    if not peer.has_the_way:
        times = np.arange(0.0, rules.horizon, ROW_TIME)
        route = np.column_stack([times, places_at(route, times)])
    parks = peer.has_the_way and route[-1, 0] < rules.route_horizon
    return Track(peer.name, route, now - peer.heard, 0.0, parks)


def _walker(
    robot: str, start: Array, goal: Point, speed: float, route: Array, idle: bool, stake: float
) -> Walker:
    """Its route is taken from `start` on, which is the end of the ground that it holds."""
    offsets = np.hypot(*(route[:, 1:] - start[:2]).T)
    there = int(np.argmax(offsets <= max(offsets.min(), ON_ROUTE)))
    onward = np.vstack([[route[there, 0], *start[:2]], route[there + 1 :]])
    return Walker(robot, Pose2(*start.tolist()), goal, speed, idle, stake, onward)
