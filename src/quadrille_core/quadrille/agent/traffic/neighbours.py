"""What a robot knows of its peers from their beacons, and how far to keep from each."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np

from quadrille.geometry import Array, Footprint, Point, Pose2
from quadrille.messages.traffic import SOLVED, Activity, Beacon
from quadrille.navigation.guard import Rival
from quadrille.navigation.settings import settings
from quadrille.navigation.shapes import footprint_gap
from quadrille.navigation.tracks import Track

CLOSE_GOAL_SLACK = 0.07  # m
SPARE_GAP = 0.03  # m more between footprints while there is slack between turning circles
ECHO_TIME = 5.0  # s of closing speed within which a peer's beacons are acknowledged
ECHO_MARGIN = 2.35  # m beyond the gap
IMMOBILE = (Activity.FIXED, Activity.BUSY)


@dataclass(slots=True)
class OwnState:
    """The facts about itself that a robot weighs against a peer's beacon."""

    name: str
    boot: int
    footprint: Footprint
    tolerance: float
    speed: float
    position: Point
    goal: Point
    docking: str = ""


@dataclass(slots=True)
class Peer:
    """Another robot, as its last beacon and the range sensor show it."""

    beacon: Beacon
    heard: float
    claim: Array  # its last, or for a lost peer what is left of that
    lost: bool = False
    seen: bool = False  # by the range sensor, since it was lost
    awaited_since: float = math.inf  # when it began to owe an acknowledgement
    old_boots: list[int] = field(default_factory=list)
    apart: float = 0.0  # m from this robot to its beacon's pose

    @property
    def name(self) -> str:
        return self.beacon.robot

    @property
    def mobile(self) -> bool:
        return not self.lost and self.beacon.activity not in IMMOBILE

    @property
    def has_the_way(self) -> bool:
        """Whether it goes first without negotiating, since it cannot revise its route."""
        return self.mobile and self.beacon.activity in (Activity.KNOTTED, Activity.STEERED)

    @property
    def standing(self) -> bool:
        return len(self.beacon.route) == 1

    @property
    def is_short(self) -> bool:
        """Whether most of its claim still waits to be acknowledged."""
        return 2 * self.beacon.held < len(self.claim)

    def trusted(self, now: float) -> bool:
        """Whether it hears us and we hear it, so that claims alone keep us apart."""
        owing = now - self.awaited_since
        return not self.lost and (owing < 0 or owing < 1.5 * settings().guard.silence)


def on_collision_course(
    a: Point, b: Point, speeds: float, horizon: float, allowance: float
) -> bool:
    """The paper's test, dist <= (vi + vj) δt + d, where `speeds` is vi + vj."""
    return math.dist(a, b) <= speeds * horizon + allowance


class Neighbours:
    """The peers within radio reach, and the distances to keep from each."""

    def __init__(self, me: OwnState) -> None:
        self._me = me
        self._settings = settings()
        self.peers: dict[str, Peer] = {}
        self._far: dict[str, tuple[Beacon, float]] = {}  # heard, but beyond the neighbourhood
        self._fastest = 0.0  # m/s, of any peer so far
        self.crowded = -math.inf  # when it last heard a robot ask for a rolling plan
        self.abreast: frozenset[str] = frozenset()  # those that it is passing in another lane
        self._plan = ""  # the id of the call to the rolling plan that it follows, or has finished

    def share_plan(self, call: str) -> None:
        self._plan = call

    def is_in_plan(self, peer: Peer) -> bool:
        """Whether the peer keeps to the same rolling plan, which settles who goes first."""
        beacon = peer.beacon
        keeps = bool(self._plan) and (beacon.rolling or peer.standing)
        return keeps and beacon.knot.removesuffix(SOLVED) == self._plan

    def hear(self, now: float, beacon: Beacon) -> bool:
        """Takes a beacon unless a later one came first. True if its sender had been lost."""
        peer, (x, y), pose = self.peers.get(beacon.robot), self._me.position, beacon.pose
        apart = math.hypot(pose[0] - x, pose[1] - y)
        if beacon.crowded:
            self.crowded = now
        if beacon.speed > self._fastest:
            self._fastest = beacon.speed
        if peer is None:
            if apart > self._settings.radio.neighbourhood:
                self._far[beacon.robot] = (beacon, now)
            elif beacon.robot != self._me.name:
                self.peers[beacon.robot] = Peer(beacon, now, beacon.claim, apart=apart)
            return False
        if beacon.boot == peer.beacon.boot:
            if beacon.sequence <= peer.beacon.sequence:
                return False
        elif beacon.boot in peer.old_boots:
            return False
        else:
            peer.old_boots = [*peer.old_boots[-3:], peer.beacon.boot]
        was_lost, answered = (
            peer.lost,
            self.acknowledged(peer) if peer.awaited_since < math.inf else 0,
        )
        peer.beacon, peer.heard, peer.claim, peer.lost = beacon, now, beacon.claim, False
        peer.apart = apart
        if peer.awaited_since < math.inf and self.acknowledged(peer) > answered:
            peer.awaited_since = math.inf
        return was_lost

    def find(self, now: float, name: str) -> Peer | None:
        """That robot, however far off, unless it has left its hearing."""
        if name in self.peers or name not in self._far:
            return self.peers.get(name)
        beacon, heard = self._far[name]
        return (
            Peer(beacon, heard, beacon.claim)
            if now - heard < self._settings.guard.silence
            else None
        )

    def audible(self, now: float) -> list[Peer]:
        """All that it hears and that can move, neighbours or not."""
        found = (self.find(now, name) for name in {**self._far, **self.peers})
        return [peer for peer in found if peer is not None and peer.mobile]

    def review(self, now: float) -> list[Peer]:
        """Notes how far off each peer is, forgets those that left, and gives the newly lost."""
        lost, left, (x, y) = [], [], self._me.position
        farthest, silence = self._settings.radio.neighbourhood, self._settings.guard.silence
        for peer in self.peers.values():
            pose = peer.beacon.pose
            peer.apart = math.hypot(pose[0] - x, pose[1] - y)
            if peer.lost:
                continue
            if peer.apart > farthest:
                left.append(peer)
            elif now - peer.heard > silence:
                peer.lost, peer.seen, peer.awaited_since = True, False, math.inf
                lost.append(peer)
        for peer in left:
            self._far[peer.name] = (peer.beacon, peer.heard)
            del self.peers[peer.name]
        return lost

    def within(self, distance: float, time: float = 0.0) -> list[Peer]:
        """Those within that distance, and more that could walk to within it in that time."""
        farthest = distance + self._fastest * time
        return [peer for peer in self.peers.values() if peer.apart <= farthest]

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
        distance = self.distance(peer) + slack
        between = math.dist(self._me.goal, peer.beacon.goal)
        if between < self.distance(peer) + self._settings.negotiation.slack + CLOSE_GOAL_SLACK / 3:
            sideways = (
                self.distance(peer) - self._me.footprint.radius + self._me.footprint.width / 2
            )
            if between > sideways + CLOSE_GOAL_SLACK / 3:
                return min(distance, between - CLOSE_GOAL_SLACK + slack / 2)
        return distance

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
        for echo in peer.beacon.echoes:
            if echo.robot == self._me.name and echo.boot == self._me.boot:
                return echo.sequence
        return 0

    def close(self) -> list[Peer]:
        """Those that may be waiting for our acknowledgement."""
        reach = self._settings.guard.gap + ECHO_MARGIN + self._me.speed * ECHO_TIME
        near = self.within(reach, ECHO_TIME)
        return [p for p in near if not p.lost and p.apart <= reach + p.beacon.speed * ECHO_TIME]
