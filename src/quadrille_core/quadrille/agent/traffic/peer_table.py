"""What a robot knows of its peers from their beacons: who is near, and who has fallen silent."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from quadrille.agent.message_bus import EARLY
from quadrille.geometry import Array, Footprint, Point
from quadrille.messages.traffic import Activity, Beacon
from quadrille.navigation.settings import settings

NEAR = 10.0  # m within which a peer's distance is measured at every review
ROAMING = 1.0  # m that a robot walks before it measures the distances of all its peers again
IMMOBILE = (Activity.FIXED, Activity.BUSY)
UNYIELDING = (Activity.KNOTTED, Activity.STEERED)


class Arrival(Enum):
    """How a beacon has changed who the peers are."""

    NEW = auto()
    REGAINED = auto()  # it had been lost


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
    apart: float = 0.0  # m to its beacon's pose; beyond NEAR, as of up to ROAMING ago
    name: str = field(init=False)

    def __post_init__(self) -> None:
        self.name = self.beacon.robot

    @property
    def mobile(self) -> bool:
        return not self.lost and self.beacon.activity not in IMMOBILE

    @property
    def has_the_way(self) -> bool:
        """Whether it goes first without negotiating, since it cannot revise its route."""
        return not self.lost and self.beacon.activity in UNYIELDING

    @property
    def standing(self) -> bool:
        return len(self.beacon.route) == 1

    @property
    def parked(self) -> bool:
        return self.beacon.activity is Activity.IDLE and self.standing

    @property
    def is_short(self) -> bool:
        """Whether most of its claim still waits to be acknowledged."""
        return 2 * self.beacon.held < len(self.claim)

    def trusted(self, now: float) -> bool:
        """Whether it hears us and we hear it, so that claims alone keep us apart."""
        if self.awaited_since == math.inf:
            return not self.lost
        return not self.lost and now - self.awaited_since < 1.5 * settings().guard.silence


class PeerTable:
    """The last beacon of each robot within radio reach."""

    def __init__(self, me: OwnState) -> None:
        self._me = me
        self._settings = settings()
        self.peers: dict[str, Peer] = {}
        self.lost: list[Peer] = []
        self._near: dict[str, Peer] = {}  # all those that are within NEAR, less `_walked`
        self._owing: list[Peer] = []  # an acknowledgement
        self._place, self._walked = me.position, 0.0  # at the last review; m since the last of all
        self._silent_at = -math.inf  # before which no peer can be lost
        self._far: dict[str, tuple[Beacon, float]] = {}  # heard, but beyond the neighbourhood
        self._fastest = 0.0  # m/s, of any peer so far
        self.crowded = -math.inf  # when it last heard a robot ask for a rolling plan

    def travelling(self) -> list[Peer]:
        """The peers whose routes lead anywhere."""
        return [peer for peer in self.peers.values() if not peer.standing]

    def hear(self, now: float, beacon: Beacon) -> Arrival | None:
        """Takes a beacon, unless a later one came first."""
        name, (x, y), (there_x, there_y, _) = beacon.robot, self._me.position, beacon.pose
        apart = math.hypot(there_x - x, there_y - y)
        if beacon.crowded:
            self.crowded = now
        if beacon.speed > self._fastest:
            self._fastest = beacon.speed
        if (peer := self.peers.get(name)) is None:
            if apart > self._settings.radio.neighbourhood:
                self._far[name] = (beacon, now)
                return None
            if name == self._me.name:
                return None
            self.peers[name] = self._near[name] = Peer(beacon, now, beacon.claim, apart=apart)
            self._silent_at = min(self._silent_at, now + self._settings.guard.silence)
            return Arrival.NEW
        last = peer.beacon
        if beacon.boot == last.boot:
            if beacon.sequence <= last.sequence:
                return None
        elif beacon.boot in peer.old_boots:
            return None
        else:
            peer.old_boots = [*peer.old_boots[-3:], last.boot]
        if peer.awaited_since < math.inf and self._echo(beacon) > self._echo(last):
            peer.awaited_since = math.inf
        peer.beacon, peer.heard, peer.claim = beacon, now, beacon.claim
        peer.apart = apart
        if apart <= NEAR:
            self._near[name] = peer
        if not peer.lost:
            return None
        peer.lost, self._silent_at = False, -math.inf
        self.lost = [other for other in self.lost if other is not peer]
        return Arrival.REGAINED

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
        self._walked += math.dist(self._place, self._me.position)
        self._place = self._me.position
        if now < self._silent_at and self._walked < ROAMING:
            self._measure(self._near.values())
            return []
        farthest, silence = self._settings.radio.neighbourhood, self._settings.guard.silence
        self._measure(self.peers.values())
        for peer in [p for p in self.peers.values() if p.apart > farthest and not p.lost]:
            self._far[peer.name] = (peer.beacon, peer.heard)
            del self.peers[peer.name]
        lost = [p for p in self.peers.values() if now - p.heard > silence and not p.lost]
        for peer in lost:
            peer.lost, peer.seen, peer.awaited_since = True, False, math.inf
        self.lost = self.lost + lost
        self._owing = [peer for peer in self._owing if peer.name in self.peers]
        self._near = {name: peer for name, peer in self.peers.items() if peer.apart <= NEAR}
        oldest = min([peer.heard for peer in self.peers.values() if not peer.lost], default=now)
        self._walked, self._silent_at = 0.0, oldest + silence - EARLY
        return lost

    def within(self, distance: float, time: float = 0.0) -> list[Peer]:
        """Those within that distance, and more that could walk to within it in that time."""
        farthest, peers = distance + self._fastest * time, list(self._near.values())
        if farthest > NEAR - self._walked:
            peers = [peer for peer in self.peers.values() if peer.apart <= farthest + self._walked]
            self._measure(peers)
        return [peer for peer in peers if peer.apart <= farthest]

    def _measure(self, peers: Iterable[Peer]) -> None:
        x, y = self._me.position
        for peer in peers:
            there_x, there_y, _ = peer.beacon.pose
            peer.apart = math.hypot(there_x - x, there_y - y)

    def await_answers(self, now: float, names: Collection[str]) -> None:
        """Notes who owes an answer. One that goes on owing does not hear us, and stays marked."""
        for peer in self._owing:
            if peer.name not in names and peer.trusted(now):
                peer.awaited_since = math.inf
        self._owing = [peer for peer in self._owing if peer.awaited_since < math.inf]
        for peer in (self.peers[name] for name in names):
            if peer.awaited_since == math.inf:
                peer.awaited_since = now
                self._owing.append(peer)

    def _echo(self, beacon: Beacon) -> int:
        """The last of our beacons that the peer had heard when it sent that one."""
        for echo in beacon.echoes:
            if echo.robot == self._me.name and echo.boot == self._me.boot:
                return echo.sequence
        return 0
