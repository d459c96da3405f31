"""Finds people and vehicles among a range sensor's returns, and tracks their velocity.

A person is known by a round outline. Anything else is known by moving: it is where an earlier scan
saw empty space, or has left a place that is now seen empty. Places are complex numbers in the map
frame.
"""

from __future__ import annotations

import itertools
import math
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array, Point
from quadrille.navigation.clearance import Clearance, clearance_at, clearances
from quadrille.navigation.outlines import chains, fit_circle
from quadrille.navigation.scan_geometry import within
from quadrille.navigation.settings import settings

Mask = NDArray[np.bool_]
SeenEmpty = Callable[[Array, float], Mask]  # which places a scan saw through, by more than a depth

HISTORY = 1.1  # s back to the scan against which motion is judged
BASELINE = 0.4  # s over which a velocity is measured
TRIAL = 1.3  # s for which a body is tracked before it has shown itself to be anyone
LIKELY_ROUND = 0.2  # the roundness that prolongs a trial
DOUBT = 0.4  # s for which one that has just come into sight is guarded as a person
COASTING = 4.0  # s for which one who walks out of sight is taken to walk on
GATE = 0.55  # m from where a body should be, within which an outline is that body
FEWEST = 3  # returns that show motion
ROUND_RETURNS = 5  # from which the outline of one who stands can be judged
SHIFT = 0.25  # m by which a body must have shifted to count as having moved
NEW = 0.35  # m from all earlier returns, at which an outline has just come into sight
OFF_WALLS = 0.3  # m; nearer a mapped wall, returns come and go with the scan filter's margin
WALKING = 0.15  # m/s


class Sweep(NamedTuple):
    """One scan, as the tracker takes it."""

    time: float
    eye: Point
    points: Array  # the returns that are not on a heard peer
    strange: Mask  # those of them that are well away from every heard peer
    seen_empty: SeenEmpty
    fleet_heard: bool  # so that nothing unexplained can be a robot


class Outline(NamedTuple):
    """An unbroken chain of returns, with the circle of a person's size that fits it best."""

    points: Array
    strange: bool
    low: complex  # the corners of its bounding box
    high: complex
    centre: complex  # of the circle
    round: bool
    by_a_peer: bool = False  # some of it is so near one that the rest may be hidden

    @property
    def span(self) -> float:
        return abs(self.high - self.low)


@dataclass(eq=False)
class TrackedBody:
    """A person, a vehicle, or something that may turn out to be one."""

    id: int
    points: Array  # its outline, as last seen or as it should be by now
    centre: complex
    born: float
    seen: float
    first: Outline
    velocity: complex = 0j
    heading: complex = 0j  # a unit vector along its last motion; 0 if it has never moved
    walked: float = -math.inf  # when it last moved
    roundness: float = 0.0  # the recent share of its outlines that were round
    evidence: int = 0  # scans that showed it to move
    moved: bool = False
    by_a_peer: bool = False  # which hides its shape and its motion
    kind: str = ""  # "person" or "vehicle", once it is known to be no robot and no fixture
    past: deque[tuple[float, Outline]] = field(default_factory=deque)

    @property
    def is_round(self) -> bool:
        return self.roundness > 0.5

    def covers(self, points: Array) -> Mask:
        """Which of the points are on a person's disc."""
        reach = (settings().people.radius + settings().scans.match) * self.is_round
        return within(points, np.array([_xy(self.centre)]), reach)

    @property
    def words(self) -> str:
        return f"a {self.kind or 'body'} near ({self.centre.real:.1f}, {self.centre.imag:.1f})"


class PeopleTracker:
    """The keeper of the bodies that scans have shown."""

    def __init__(self, walls: Clearance) -> None:
        self._walls, self._rules, self._scans = walls, settings().people, settings().scans
        self._ids = itertools.count(1)
        self._earlier: deque[tuple[Sweep, Array]] = deque()  # each with its untracked returns
        self._time = -math.inf
        self.bodies: list[TrackedBody] = []
        self.last_seen = -math.inf  # when anyone last was

    @property
    def people(self) -> list[TrackedBody]:
        """The bodies that are known to be persons or vehicles."""
        return [body for body in self.bodies if body.kind]

    def guarded(self) -> list[TrackedBody]:
        """The people, and whatever else has moved, is beside a peer or has just come into sight."""
        return [
            body
            for body in self.bodies
            if any((body.kind, body.evidence, body.roundness, body.by_a_peer))
            or self._time - body.born < DOUBT
        ]

    def forget_unseen(self, since: float) -> None:
        """Drops those who have been out of sight since then, so that the robot goes to look."""
        self.bodies = [body for body in self.bodies if body.seen > since]

    def update(self, sweep: Sweep) -> None:
        now, elapsed, self._time = sweep.time, sweep.time - self._time, sweep.time
        while len(self._earlier) > 1 and now - self._earlier[0][0].time > HISTORY:
            self._earlier.popleft()
        untracked = [sweep.points[:0]]
        if self.bodies or len(sweep.points):
            for body in self.bodies:
                shift = body.velocity * elapsed
                body.centre, body.points = body.centre + shift, body.points + _xy(shift)
            for outline in self._assign(sweep, list(self._outlines(sweep))):
                if not self._is_part(outline) and not self._begin(sweep, outline):
                    untracked.append(outline.points)
            self.bodies = [body for body in self.bodies if self._lasts(sweep, body)]
            untracked += [body.points for body in self.bodies if not (body.kind or body.moved)]
        self._earlier.append((sweep, np.concatenate(untracked)))

    def _outlines(self, sweep: Sweep) -> Iterator[Outline]:
        """A person who brushes past something else is cut out of their common chain."""
        labels = chains(sweep.points, sweep.eye, self._rules.link, self._scans.link_growth)
        for label in range(labels.max(initial=-1) + 1):
            chosen = labels == label
            outline = self._outline(sweep, chosen)
            for body in self.bodies if outline.span > 3 * self._rules.radius else ():
                if body.is_round:
                    own = chosen & body.covers(sweep.points)
                    if own.any():
                        chosen &= ~own
                        yield self._outline(sweep, own)
            if (count := np.count_nonzero(chosen)) == len(outline.points):
                yield outline
            elif count:
                yield self._outline(sweep, chosen)

    def _outline(self, sweep: Sweep, chosen: Mask) -> Outline:
        points, rules = sweep.points[chosen], self._rules
        low, high, centre, is_round = fit_circle(points, sweep.eye, rules.radius, rules.roundness)
        strange = sweep.strange[chosen]
        return Outline(points, bool(strange.any()), low, high, centre, is_round, not strange.all())

    def _assign(self, sweep: Sweep, outlines: list[Outline]) -> list[Outline]:
        """Gives each outline to the nearest body that it can be. Returns those that are left."""
        pairs = sorted(
            (distance, body.id, index, body)
            for body in self.bodies
            for index, outline in enumerate(outlines)
            if (distance := self._distance(body, outline)) < GATE
        )
        parts: dict[TrackedBody, list[Outline]] = {}
        left = dict(enumerate(outlines))
        for _, _, index, body in pairs:
            if index in left and (body not in parts or not (body.is_round or left[index].round)):
                parts.setdefault(body, []).append(left.pop(index))
        for body, found in parts.items():
            self._follow(sweep, body, _joined(found))
        return list(left.values())

    def _distance(self, body: TrackedBody, outline: Outline) -> float:
        if body.is_round:
            small = outline.span <= 3 * self._rules.radius
            return abs(outline.centre - body.centre) if small else math.inf
        if abs(outline.low - body.centre) > outline.span + body.first.span + self._rules.heeded:
            return math.inf
        apart = np.abs(_spots(outline.points)[:, None] - _spots(body.points)).min()
        return float(apart) + (GATE / 2 if outline.round or not outline.strange else GATE / 4)

    def _is_part(self, outline: Outline) -> bool:
        """Whether it belongs to a heard peer, or to a person whose outline is broken."""
        if not (outline.strange or outline.round):
            return True
        return any(body.covers(outline.points).all() for body in self.bodies)

    def _begin(self, sweep: Sweep, outline: Outline) -> bool:
        """Starts to track an outline that is round, moves or has just come into sight."""
        if len(outline.points) < 2:
            return False
        moves, small = self._shows_motion(sweep, outline), outline.span <= 3 * self._rules.radius
        new = bool(self._earlier) and not within(outline.points, self._earlier[0][1], NEW).any()
        if not (
            moves
            or (outline.round and len(outline.points) >= ROUND_RETURNS)
            or (small and outline.strange and (new or outline.by_a_peer))
        ):
            return False
        now = sweep.time
        body = TrackedBody(next(self._ids), outline.points, outline.centre, now, now, outline)
        self.bodies.append(body)
        self._follow(sweep, body, outline)
        return True

    def _shows_motion(self, sweep: Sweep, outline: Outline) -> bool:
        if not self._earlier or len(outline.points) < FEWEST or not outline.strange:
            return False
        (earlier, before), depth = self._earlier[0], self._scans.moved
        points = outline.points[~within(outline.points, before, depth)]
        points = points[clearances(self._walls, points) > OFF_WALLS]
        if len(points) < max(FEWEST, len(outline.points) / 5):
            return False
        left = before[within(before, points, self._rules.speed * HISTORY)]
        entered, vacated = earlier.seen_empty(points, depth), sweep.seen_empty(left, depth)
        return bool(max(entered.sum(), vacated.sum()) >= FEWEST)

    def _follow(self, sweep: Sweep, body: TrackedBody, outline: Outline) -> None:
        now, count = sweep.time, len(outline.points)
        body.by_a_peer = outline.by_a_peer
        may_be_cut = (body.moved or body.by_a_peer) and outline.span < 2 * self._rules.radius
        if outline.round and (body.moved or count >= ROUND_RETURNS):
            body.roundness += (1 - body.roundness) / 4
        elif count >= ROUND_RETURNS and not may_be_cut:
            body.roundness -= body.roundness / 8
        circular = body.is_round or outline.round
        if not body.moved:
            body.evidence += self._shows_motion(sweep, outline)
            first = body.first
            shift = max(abs(outline.low - first.low), abs(outline.high - first.high))
            body.moved = shift > SHIFT and body.evidence >= 2
            body.moved |= body.is_round and first.round and abs(outline.centre - first.centre) > NEW
        self._measure(now, body, outline, circular)
        hidden = body.points[:0]
        if body.kind == "vehicle" and not body.velocity:  # it keeps the sides that were seen
            hidden = body.points[~within(body.points, outline.points, NEW / 2)]
            hidden = hidden[~sweep.seen_empty(hidden, self._scans.moved)]
        body.points, body.seen = np.concatenate([outline.points, hidden]), now
        middle = complex(*(body.points.min(axis=0) + body.points.max(axis=0))) / 2
        body.centre = outline.centre if circular else middle
        large = outline.span > self._scans.largest_robot + self._scans.match
        if body.is_round:
            body.kind = "person"
        elif body.moved and large:
            body.kind = "vehicle"
        elif body.moved and sweep.fleet_heard and outline.strange and not body.kind:
            body.kind = "person" if outline.span <= 3 * self._rules.radius else "vehicle"
        elif not body.moved:
            body.kind = ""
        if body.kind:
            self.last_seen = now

    def _measure(self, now: float, body: TrackedBody, outline: Outline, circular: bool) -> None:
        """A change of view moves one edge of an outline, and motion moves both."""
        body.past.append((now, outline))
        while len(body.past) > 2 and now - body.past[1][0] > BASELINE:
            body.past.popleft()
        then, old = body.past[0]
        if not body.moved or now <= then:
            return
        low, high = outline.low - old.low, outline.high - old.high
        shift = complex(_lesser(low.real, high.real), _lesser(low.imag, high.imag))
        measured = (outline.centre - old.centre if circular else shift) / (now - then)
        velocity = (body.velocity + measured) / 2 if body.velocity else measured
        body.velocity = velocity if abs(velocity) > WALKING else 0j
        if body.velocity:
            body.heading, body.walked = velocity / abs(velocity), now

    def _lasts(self, sweep: Sweep, body: TrackedBody) -> bool:
        now, unseen = sweep.time, sweep.time - body.seen
        if not body.kind:
            on_trial = now - max(body.born, body.walked) < TRIAL or body.roundness > LIKELY_ROUND
            return unseen < DOUBT and (on_trial or body.by_a_peer)
        if not unseen:
            return True
        if unseen > (COASTING if body.velocity else self._rules.memory):
            return False
        if body.velocity and clearance_at(self._walls, *_xy(body.centre)) < self._rules.radius / 2:
            return False
        return unseen < DOUBT / 2 or sweep.seen_empty(body.points, self._scans.moved).mean() < 0.5


def _joined(parts: list[Outline]) -> Outline:
    if len(parts) == 1:
        return parts[0]
    points = np.concatenate([part.points for part in parts])
    low, high = complex(*points.min(axis=0)), complex(*points.max(axis=0))
    strange = any(part.strange for part in parts)
    by_a_peer = any(part.by_a_peer for part in parts)
    return Outline(points, strange, low, high, (low + high) / 2, False, by_a_peer)


def _lesser(a: float, b: float) -> float:
    """The one nearer 0, or 0 if they differ in sign."""
    return min(a, b, key=abs) if a * b > 0 else 0.0


def _spots(points: Array) -> NDArray[np.complex128]:
    return np.asarray(points[:, 0] + 1j * points[:, 1])


def _xy(spot: complex) -> Point:
    return (spot.real, spot.imag)
