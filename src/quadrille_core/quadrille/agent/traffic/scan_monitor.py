"""What the range sensor adds to the beacons: where lost peers are, and bodies that nobody owns."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Collection

import numpy as np

from quadrille.agent.message_bus import EARLY
from quadrille.agent.traffic.neighbours import Neighbours
from quadrille.agent.traffic.peer_table import OwnState, Peer
from quadrille.geometry import Array, Point, Pose2
from quadrille.messages.base import Message
from quadrille.messages.body import Scan
from quadrille.navigation.clearance import Clearance, clearances
from quadrille.navigation.outlines import BESIDE, NOBODY, ON, owners
from quadrille.navigation.people_tracker import OFF_WALLS, PeopleTracker, Sweep
from quadrille.navigation.scan_geometry import extents, matches, placed, visible, within
from quadrille.navigation.settings import settings
from quadrille.perception.field_of_view import FieldOfView

NOTHING: Array = np.empty((0, 2))
LIKELY = 0.75  # of the returns on a lost peer's best pose, with which another pose may be its own
EARLIER_SCANS = 8  # the oldest is what motion is judged against
LONGEST_BODY = 1.5  # m from a peer's pose to a return that may be its own
CLOSE_UP = 1.2  # m from which a body is seen as well as it can be
OWN_DEPTH = 0.6  # m before a return, within which another may be on the same body
# Places within a person's disc, in radii.
WITHIN = np.array([0, *(0.7 * np.exp(1j * np.linspace(0, math.tau, 8, endpoint=False)))])
FEWEST_MOVED = 3  # returns that show motion; rays miss a thin post now and then


class ScanMonitor:
    """The guard's reading of each Scan, in the map frame.

    A return that no trusted peer explains is `strange`, and is treated as a silent robot, unless it
    is shown to be a wall and a depth sensor is there to keep the robot off it.
    """

    def __init__(
        self, me: OwnState, neighbours: Neighbours, field: Clearance, fleet: Collection[str]
    ) -> None:
        self._me, self._neighbours, self._field = me, neighbours, field
        self._others = set(fleet) - {me.name}
        self._guard, self._braking = settings().guard, settings().tracking.braking
        self._rules = settings().scans
        self.tracker = PeopleTracker(field)
        self._sweep_due = -math.inf
        self.returns = NOTHING  # all but those on walls and people
        self.strange = NOTHING
        self.speed_cap = math.inf
        self.view = FieldOfView()
        self.has_depth = False
        self._scans: deque[tuple[Point, Array]] = deque(maxlen=EARLIER_SCANS)  # eye and returns
        self._time = self.reach = 0.0  # of the last; it shows empty space to that distance
        self._motion = np.empty((0, 3))  # x, y and time of returns where there had been none
        self._strange_since = math.inf
        self._remembered: dict[tuple[int, int], tuple[float, float, float]] = {}  # x, y, since

    def note_depth(self, now: float, frame: Message) -> tuple[()]:
        self.has_depth = True
        return ()

    def look(self, now: float, scan: Scan, map_from_trunk: Pose2) -> None:
        lost, (x, y, yaw) = self._neighbours.lost, map_from_trunk
        radius = math.inf if lost or self._remembered else self._watched
        everything, points = placed(scan.points, float(x), float(y), float(yaw), radius)
        self.view = FieldOfView(scan, map_from_trunk)
        self._scans.append((self._me.position, everything))
        self._time, self.reach = now, scan.range - self._rules.fringe
        labels = self._owners(points, min(radius, scan.range))
        doubtful = min(labels.tolist(), default=ON) < ON
        self.returns, self.strange = points, points[labels < BESIDE] if doubtful else NOTHING
        if doubtful or self.tracker.bodies or now >= self._sweep_due:
            self._sweep(now)
            points = self.returns = self._less_people(points)
            self.strange = self._less_people(self.strange)
        for peer in lost:
            self._look_for(peer)
        if len(self.strange) and (walls := self._walls(self.strange)).any():
            self.returns = points[~within(points, self.strange[walls], 1e-9)]
            self.strange = self.strange[~walls]
        if len(self.strange) or self._remembered:
            self._remember(now, lost)
        self.speed_cap = min(self._creeping_speed(now, map_from_trunk), self._wary_speed(now, lost))

    def outlines(self) -> Array:
        """The last scan's returns that are on robots or people, or may be, at any range."""
        eye, points = self._scans[-1] if self._scans else (self._me.position, NOTHING)
        strange = self._less_people(self._unowned(points))
        found = [strange[~self._walls(strange)]]
        for body in self.tracker.people:
            step = np.array([body.velocity.real, body.velocity.imag]) * self._guard.reaction
            found += [body.points, body.points + step / 2, body.points + step]
            if body.is_round:
                inside = body.centre + WITHIN * settings().people.radius
                found.append(np.column_stack([inside.real, inside.imag]))
        for peer in self._neighbours.peers.values() if len(points) else ():
            found.append(points[matches(points, eye, peer.claim, *self._fit(peer)).any(axis=0)])
        return np.concatenate(found)

    def shows(self, places: Array, margin: float) -> bool:
        """Whether the last scan has a return within `margin` of any of the places."""
        return bool(self._scans) and bool(within(self._scans[-1][1], places, margin).any())

    def shows_empty(self, places: Array) -> bool:
        """Whether it saw through them all, where a return would not pass for a mapped wall's."""
        clear = places[clearances(self._field, places) > OFF_WALLS]
        return bool(self._scans and len(clear) and self._visible(clear, -self._rules.moved).all())

    def in_full_view(self, places: Array) -> np.typing.NDArray[np.bool_]:
        """Where a person would show both edges, with no wall or nearer body before either."""
        if not self._scans:
            return np.ones(len(places), bool)
        eye, points = self._scans[-1]
        sights = places - eye
        ranges = np.hypot(*sights.T)
        across = sights[:, ::-1] * (-1, 1) / ranges.clip(CLOSE_UP)[:, None]
        seen = np.ones(len(places), bool)
        for side in (-2, -1, 0, 1, 2):
            beside = places + across * side * settings().people.radius
            walled = (clearances(self._field, beside) < OFF_WALLS / 2) & bool(side)
            seen &= walled | visible(self._field, eye, self.reach, beside, points, OWN_DEPTH)
        return np.asarray(seen | (ranges < CLOSE_UP))

    def _unowned(self, points: Array) -> Array:
        return points[self._owners(points, self._range) < BESIDE] if len(points) else points

    def _owners(self, points: Array, farthest: float) -> np.typing.NDArray[np.int8]:
        """How surely each is a peer's. None is farther than `farthest` from this robot."""
        now, guard = self._time, self._guard
        reach, unheard = farthest + LONGEST_BODY, guard.silence + guard.latest_message
        claims, rows = [], list[float]()
        for peer in self._neighbours.within(reach, unheard) if len(points) else ():
            speed, age = peer.beacon.speed, now - peer.heard
            if peer.apart < reach + speed * (age + guard.latest_message) and peer.trusted(now):
                claims.append(peer.claim)
                rows += (len(peer.claim), *peer.beacon.footprint, speed * age)
        if not claims:
            return np.zeros(len(points), np.int8)
        margins = (self._rules.explained, self._rules.match + self._me.tolerance)
        peers = np.array(rows, float).reshape(-1, 4)
        return owners(points, np.concatenate(claims), peers, *margins)

    def _sweep(self, now: float) -> None:
        """Shows the tracker the whole of the last scan."""
        self._sweep_due = now + settings().people.sweep_period - EARLY
        (eye, points), reach, view = self._scans[-1], self.reach, self.view

        def seen_empty(places: Array, depth: float) -> np.typing.NDArray[np.bool_]:
            return visible(self._field, eye, reach, places, points, -depth) & view.covers(places)

        labels = self._owners(points, self._range)
        free = labels < ON
        sweep = Sweep(now, eye, points[free], labels[free] == NOBODY, seen_empty, self._fleet_heard)
        self.tracker.update(sweep)

    def _less_people(self, points: Array) -> Array:
        """People have a guard of their own, which is stricter than that for a silent robot."""
        for body in self.tracker.people:
            points = points[~(within(points, body.points, 1e-9) | body.covers(points))]
        return points

    @property
    def _fleet_heard(self) -> bool:
        peers = self._neighbours.peers
        return all(name in peers and peers[name].trusted(self._time) for name in self._others)

    @property
    def _range(self) -> float:
        return self.reach + self._rules.fringe

    @property
    def _watched(self) -> float:
        stopping = self._me.speed * (self._guard.reaction + self._me.speed / self._braking / 2)
        return self._guard.gap + self._rules.watched + 2 * stopping

    def _fit(self, peer: Peer) -> tuple[float, float, float]:
        return (*peer.beacon.footprint, self._rules.match)

    def _visible(self, places: Array, depth: float) -> np.typing.NDArray[np.bool_]:
        eye, points = self._scans[-1]
        seen = visible(self._field, eye, self.reach, places, points, depth)
        return seen & self.view.covers(places)

    def _look_for(self, peer: Peer) -> None:
        """A lost peer keeps the part of its claim that it is seen on, and what cannot be seen."""
        if not len(peer.claim):
            return
        hidden = ~self._visible(peer.claim, peer.beacon.footprint.radius)
        counts = matches(self.strange, self._me.position, peer.claim, *self._fit(peer)).sum(axis=1)
        sure = bool(counts.max() >= self._rules.sure)
        peer.seen = sure or (peer.seen and bool(hidden.all()))
        kept = counts >= LIKELY * counts.max() if sure else hidden | (counts > 0)
        if sure and (solid := kept & ~self._shows_through(peer)).any():
            kept = solid
        if not kept.all():
            peer.claim = peer.claim[kept]

    def _shows_through(self, peer: Peer) -> np.typing.NDArray[np.bool_]:
        """The poses of its claim at which the scan shows empty floor under its nose or its tail."""
        places, yaws, depth = peer.claim[:, :2], peer.claim[:, 2], -self._rules.moved
        half = np.column_stack([np.cos(yaws), np.sin(yaws)]) * peer.beacon.footprint.length / 2
        return self._visible(places + half, depth) | self._visible(places - half, depth)

    def _walls(self, strange: Array) -> np.typing.NDArray[np.bool_]:
        """A wall stays put, and is larger than a robot unless the whole fleet is accounted for."""
        if not (self.has_depth and len(strange)):
            return np.zeros(len(strange), bool)
        rules, now = self._rules, self._time
        largest = max(rules.largest_robot, 2 * self._me.footprint.radius + rules.match)
        eye, earlier = self._scans[0]
        moved = strange[visible(self._field, eye, self.reach, strange, earlier, -rules.moved)]
        self._motion = self._motion[now - self._motion[:, 2] < rules.still]
        if len(moved) >= FEWEST_MOVED:
            self._motion = np.vstack([self._motion, np.insert(moved, 2, now, axis=1)])
        walls = ~within(strange, self._motion, largest)
        if not self._fleet_heard:
            walls &= extents(strange, self._me.position, rules.link, rules.link_growth) > largest
        for peer in self._neighbours.lost:
            walls &= ~within(strange, peer.claim, peer.beacon.footprint.radius + rules.match)
        return walls

    def _remember(self, now: float, lost: list[Peer]) -> None:
        rules, strange, watched = self._rules, self.strange, self._watched
        for peer in lost:
            radius = peer.beacon.footprint.radius + rules.match
            strange = strange[~within(strange, peer.claim, radius)]
        if self._remembered:
            places = np.array(list(self._remembered.values()))
            gone = self._visible(places, self._me.footprint.radius)
            gone |= now - places[:, 2] < rules.settling + self._guard.reaction
            gone &= ~within(places, strange, rules.cell)
            gone |= now - places[:, 2] > settings().negotiation.busy_patience
            for cell in [cell for cell, drop in zip(self._remembered, gone, strict=True) if drop]:
                del self._remembered[cell]
        for x, y in strange[self.in_full_view(strange)].tolist():
            if math.dist((x, y), self._me.position) < watched:
                cell = (round(x / rules.cell), round(y / rules.cell))
                self._remembered.setdefault(cell, (x, y, now))

    def forget(self) -> None:
        """Drops the remembered bodies, since a peer has been heard that may own them."""
        self._remembered.clear()

    def standing_points(self, now: float) -> list[Point]:
        """Points of the strange bodies that have stayed put."""
        settled = now - self._rules.settling
        return [(x, y) for x, y, since in self._remembered.values() if since <= settled]

    def _creeping_speed(self, now: float, pose: Pose2) -> float:
        """From which the robot can stop within its half of the room to the nearest strange body."""
        self._strange_since = min(self._strange_since, now) if len(self.strange) else math.inf
        if not len(self.strange):
            return math.inf
        rules = self._rules
        nearest = np.hypot(*(self.strange - pose.position).T).min() - self._guard.gap
        if nearest < rules.beside and now - self._strange_since < rules.listening:
            return 0.0
        room = max(nearest - self._me.footprint.radius - rules.spare, 0.0)
        lead = self._braking * self._guard.reaction
        return max(math.sqrt(lead * lead + self._braking * room) - lead, self._guard.creep_speed)

    def _wary_speed(self, now: float, lost: list[Peer]) -> float:
        """A peer that has not been seen since it was lost may be round the next corner."""
        deaf = len(lost) == len(self._neighbours.peers)
        for peer in lost:
            if not peer.seen and (deaf or now - peer.heard < self._guard.wary_time):
                return self._guard.wary_speed
        return math.inf
