"""What the range sensor adds to the beacons: where lost peers are, and bodies that nobody owns."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from quadrille.agent.traffic.neighbours import Neighbours, OwnState, Peer
from quadrille.geometry import Array, Point, Pose2
from quadrille.jit import compiled
from quadrille.messages.body import Scan
from quadrille.navigation.clearance import Clearance, in_sight
from quadrille.navigation.settings import settings
from quadrille.navigation.shapes import point_gap

NOTHING: Array = np.empty((0, 2))
EXPLAINED = 0.25  # m beyond a peer's turning circle, anywhere on its claim
MATCH = 0.08  # m from a footprint, within which a return belongs to it
SURE = 4  # returns on one footprint that show a lost peer to be there
LISTENING = 1.5  # s for which a robot stands to hear from a body that turns up right beside it
BESIDE = 1.3  # m from its centre
CELL = 0.25  # m; strange bodies are remembered as one point a cell
SETTLING = 1.0  # s for which a strange body stands before routes go round it
WATCHED = 2.5  # m beyond twice the stopping distance
SPARE = 0.3  # m that two robots, each using half of the rest to stop, leave between them


@compiled
def within(points: Array, poses: Array, radius: float) -> NDArray[np.bool_]:
    near = np.zeros(len(points), np.bool_)
    for i in range(len(points)):
        for pose in poses:
            if math.hypot(points[i, 0] - pose[0], points[i, 1] - pose[1]) < radius:
                near[i] = True
                break
    return near


@compiled
def matches(points: Array, poses: Array, length: float, width: float) -> NDArray[np.int64]:
    """How many of the points lie on a footprint at each pose."""
    counts = np.zeros(len(poses), np.int64)
    for k, pose in enumerate(poses):
        for point in points:
            gap = point_gap(point[0], point[1], pose[0], pose[1], pose[2], length / 2, width / 2)
            counts[k] += gap < MATCH
    return counts


@compiled
def visible(
    field: Clearance, eye: Point, reach: float, places: Array, returns: Array
) -> NDArray[np.bool_]:
    """Places in range, with no wall before them and no other body well before them."""
    seen = np.zeros(len(places), np.bool_)
    for k in range(len(places)):
        dx, dy = places[k, 0] - eye[0], places[k, 1] - eye[1]
        distance = math.hypot(dx, dy) + 1e-9
        seen[k] = distance < reach and in_sight(field, eye[0], eye[1], places[k, 0], places[k, 1])
        for point in returns:
            px, py = point[0] - eye[0], point[1] - eye[1]
            along, across = (px * dx + py * dy) / distance, (px * dy - py * dx) / distance
            if 0 < along < distance - 1.0 and abs(across) < 0.1:
                seen[k] = False
    return seen


class ScanMonitor:
    def __init__(self, me: OwnState, neighbours: Neighbours, field: Clearance) -> None:
        self._me, self._neighbours, self._field = me, neighbours, field
        self._guard, self._braking = settings().guard, settings().tracking.braking
        self.returns = NOTHING  # near the robot, in the map frame
        self.strange = NOTHING  # those of them that no trusted peer's claim explains
        self.speed_cap = math.inf
        self._strange_since = math.inf
        self._remembered: dict[tuple[int, int], tuple[float, float, float]] = {}  # x, y, since

    def look(self, now: float, scan: Scan, map_from_trunk: Pose2) -> None:
        speed = self._me.speed
        watched = WATCHED + 2 * speed * (self._guard.reaction + speed / self._braking / 2)
        lost = [peer for peer in self._neighbours.peers.values() if peer.lost]
        points = scan.points
        if not lost and not self._remembered and len(points):
            points = points[np.abs(points).max(axis=1) < watched]
        self.returns = self.strange = map_from_trunk.apply(points) if len(points) else NOTHING
        for peer in self._neighbours.peers.values() if len(points) else ():
            near = math.dist(peer.beacon.pose[:2], self._me.position) < scan.range + WATCHED
            if near and len(self.strange) and peer.trusted(now):
                radius = peer.beacon.footprint.radius + EXPLAINED
                self.strange = self.strange[~within(self.strange, peer.claim, radius)]
        for peer in lost:
            self._look_for(peer, scan.range)
        if len(self.strange) or self._remembered:
            self._remember(now, scan.range, watched, lost)
        self.speed_cap = min(self._creeping_speed(now, map_from_trunk), self._wary_speed(now, lost))

    def _look_for(self, peer: Peer, reach: float) -> None:
        """A lost peer keeps the part of its claim that it is seen on, and what cannot be seen."""
        if not len(peer.claim):
            return
        hidden = ~visible(self._field, self._me.position, reach - 1.0, peer.claim, self.returns)
        counts = matches(self.strange, peer.claim, *peer.beacon.footprint)
        peer.seen = bool(counts.max() >= SURE) or (peer.seen and bool(hidden.all()))
        kept = counts == counts.max() if counts.max() >= SURE else hidden | (counts > 0)
        if not kept.all():
            peer.claim = peer.claim[kept]

    def _remember(self, now: float, reach: float, watched: float, lost: list[Peer]) -> None:
        strange = self.strange
        for peer in lost:
            strange = strange[~within(strange, peer.claim, peer.beacon.footprint.radius + MATCH)]
        if self._remembered:
            places = np.array(list(self._remembered.values()))
            gone = visible(self._field, self._me.position, reach - 1.0, places, self.returns)
            gone |= now - places[:, 2] < SETTLING + self._guard.reaction
            gone &= ~within(places, strange, CELL)
            gone |= now - places[:, 2] > settings().negotiation.busy_patience
            for cell in [cell for cell, drop in zip(self._remembered, gone, strict=True) if drop]:
                del self._remembered[cell]
        for x, y in strange.tolist():
            if math.dist((x, y), self._me.position) < watched:
                self._remembered.setdefault((round(x / CELL), round(y / CELL)), (x, y, now))

    def forget(self) -> None:
        """A peer has been heard, which may own what was remembered."""
        self._remembered.clear()

    def standing_points(self, now: float) -> list[Point]:
        """Of strange bodies that have stayed put."""
        return [(x, y) for x, y, since in self._remembered.values() if now - since >= SETTLING]

    def _creeping_speed(self, now: float, pose: Pose2) -> float:
        """From which the robot can stop within its half of the room to the nearest strange body."""
        self._strange_since = min(self._strange_since, now) if len(self.strange) else math.inf
        if not len(self.strange):
            return math.inf
        nearest = np.hypot(*(self.strange - pose.position).T).min()
        if nearest < BESIDE and now - self._strange_since < LISTENING:
            return 0.0
        nearest -= self._me.footprint.radius
        lead = self._braking * self._guard.reaction
        speed = math.sqrt(lead * lead + self._braking * max(nearest - SPARE, 0.0)) - lead
        return max(speed, self._guard.creep_speed)

    def _wary_speed(self, now: float, lost: list[Peer]) -> float:
        """A peer that has not been seen since it was lost may be round the next corner."""
        deaf = len(lost) == len(self._neighbours.peers)
        for peer in lost:
            if not peer.seen and (deaf or now - peer.heard < self._guard.wary_time):
                return self._guard.wary_speed
        return math.inf
