"""How far a robot keeps from each of its peers, and whose claims could touch its own."""

from __future__ import annotations

import math

import numpy as np

from quadrille.agent.traffic.peer_table import OwnState, Peer, PeerTable
from quadrille.geometry import Array, Point, Pose2
from quadrille.messages.traffic import SOLVED, Activity
from quadrille.navigation.guard import Rival
from quadrille.navigation.shapes import footprint_gap
from quadrille.navigation.tracks import Track

CLOSE_GOAL_SLACK = 0.07  # m
SPARE_GAP = 0.03  # m more between footprints while there is slack between turning circles
ECHO_TIME = 5.0  # s of closing speed within which a peer's beacons are acknowledged
ECHO_MARGIN = 2.35  # m beyond the gap


def on_collision_course(
    a: Point, b: Point, speeds: float, horizon: float, allowance: float
) -> bool:
    """The paper's test, dist <= (vi + vj) δt + d, where `speeds` is vi + vj."""
    return math.dist(a, b) <= speeds * horizon + allowance


class Neighbours(PeerTable):
    """The peers within radio reach, and the distances to keep from each."""

    def __init__(self, me: OwnState) -> None:
        super().__init__(me)
        self.abreast: frozenset[str] = frozenset()  # those that it is passing in another lane
        self._plan: tuple[str, ...] = ()  # the ids of its rolling plan's call and answer

    def share_plan(self, call: str) -> None:
        """Takes the id of the call to the rolling plan that it follows or has finished, if any."""
        self._plan = (call, call + SOLVED) if call else ()

    def is_in_plan(self, peer: Peer) -> bool:
        """Whether the peer keeps to the same rolling plan, which settles who goes first."""
        beacon = peer.beacon
        return beacon.knot in self._plan and (beacon.rolling or peer.standing)

    def outside_plan(self) -> list[Peer]:
        """The peers that do not keep to its rolling plan."""
        return [peer for peer in self.peers.values() if not self.is_in_plan(peer)]

    def gap(self, peer: Peer) -> float:
        """The distance [m] to keep between the two robots' claims."""
        return self._settings.guard.gap + self._me.tolerance + peer.beacon.tolerance

    def docks_with(self, peer: Peer) -> bool:
        """Both consent, and the peer stands."""
        consent = self._me.docking == peer.name and peer.beacon.docking == self._me.name
        return consent and not peer.lost and peer.beacon.activity is Activity.BUSY

    def distance(self, peer: Peer) -> float:
        """Between centres, at which both can turn freely."""
        return self._me.footprint.radius + peer.beacon.footprint.radius + self.gap(peer)

    def separation(self, peer: Peer, slack: float) -> float:
        """`distance` plus `slack`; less if their goals are nearer, but can both be stood on."""
        distance, between = self.distance(peer), math.dist(self._me.goal, peer.beacon.goal)
        if between < distance + self._settings.negotiation.slack + CLOSE_GOAL_SLACK / 3:
            sideways = distance - self._me.footprint.radius + self._me.footprint.width / 2
            if between > sideways + CLOSE_GOAL_SLACK / 3:
                return min(distance + slack, between - CLOSE_GOAL_SLACK + slack / 2)
        return distance + slack

    def track(self, now: float, peer: Peer, start: Point) -> Track:
        """The peer's timed route, for a search that begins at `start`."""
        rules, route = self._settings.negotiation, peer.beacon.route
        nearest = math.dist(start, peer.beacon.pose.position) - 0.005
        separation = min(self.separation(peer, rules.slack), nearest)
        settles = peer.has_the_way or math.dist(route[-1, 1:], peer.beacon.goal) < 0.05
        return Track(
            peer.name,
            route,
            now - peer.heard,
            separation,
            bool(route[-1, 0] < rules.route_horizon),
            settles,
        )

    def rivals(self, now: float, extent: float, courtesy: float | None = None) -> list[Rival]:
        """The peers that, by now, could be claiming a place within `extent` of this robot.

        `courtesy` is the slack to keep between turning circles; with None only footprints count.
        """
        guard, me, braking = self._settings.guard, self._me, self._settings.tracking.braking
        rivals, spare = [], SPARE_GAP if courtesy else 0.0
        longest = (
            guard.silence + guard.latest_message + guard.lookahead + self._fastest / braking / 2
        )
        for peer in self.within(extent + guard.gap + ECHO_MARGIN, longest):
            beacon, speed = peer.beacon, peer.beacon.speed
            unheard = min(now - peer.heard, guard.silence) + guard.latest_message
            reach = speed * (unheard + guard.lookahead + speed / braking / 2)
            apart = peer.apart - extent - reach
            if (
                apart > guard.gap + ECHO_MARGIN
                or apart > self.distance(peer)
                or not len(peer.claim)
            ):
                continue
            trusted = peer.trusted(now)
            rivals.append(
                Rival(
                    beacon.robot,
                    peer.claim,
                    beacon.held if trusted else len(peer.claim),
                    (beacon.footprint.length, beacon.footprint.width),
                    guard.docking_gap if self.docks_with(peer) else self.gap(peer) + spare,
                    self.separation(peer, courtesy)
                    if peer.mobile
                    and courtesy is not None
                    and peer.name not in self.abreast
                    and not self.is_in_plan(peer)
                    else 0.0,
                    self.acknowledged(peer) if trusted else math.inf,
                    beacon.robot < me.name,
                )
            )
        return rivals

    def body(self, peer: Peer, pose: Array) -> tuple[float, ...]:
        """The peer as a standing body, with the gap to keep: no more than there is from `pose`."""
        there, size = peer.claim[0], (*peer.beacon.footprint,)
        gap = footprint_gap(pose, (*self._me.footprint,), there, size)
        return (*there, *size, min(self.gap(peer) + SPARE_GAP + 0.005, gap - 1e-9))

    def bodies_near(self, pose: Pose2) -> tuple[Array, Array]:
        """Those within two turning distances, and the distance at which routes pass each."""
        near = [
            peer
            for peer in self.peers.values()
            if len(peer.claim)
            and math.dist(peer.claim[0, :2], pose.position) < 2 * self.distance(peer)
        ]
        slack = self._settings.negotiation.slack
        bodies = np.array([self.body(peer, np.array(pose)) for peer in near], float)
        return bodies, np.array([self.distance(peer) + slack for peer in near])

    def acknowledged(self, peer: Peer) -> int:
        """The last of our beacons that the peer had heard when it sent its own."""
        return self._echo(peer.beacon)

    def close(self) -> list[Peer]:
        """Those that may be waiting for our acknowledgement."""
        reach = self._settings.guard.gap + ECHO_MARGIN + self._me.speed * ECHO_TIME
        near = self.within(reach, ECHO_TIME)
        return [p for p in near if not p.lost and p.apart <= reach + p.beacon.speed * ECHO_TIME]
