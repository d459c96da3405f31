"""How a route takes a flight of stairs: along one line, nose uphill, with no turn and no wait."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array, Footprint, Point, Pose2, wrap
from quadrille.messages.stairs import Flight
from quadrille.navigation.clearance import Clearance, clearances, segment_clear
from quadrille.navigation.roadmap import DIP, Room
from quadrille.navigation.shapes import misses_barriers
from quadrille.navigation.smoothing import ARRIVAL, STRIDE, SmoothingMap
from quadrille.world.scenario import Shape, Site
from quadrille.world.terrain import terrain_settings

Mask = NDArray[np.bool_]

LINES = 21  # across a flight, of which the roomiest is taken
SQUARE = 0.15  # rad from a flight's heading within which a robot is lined up
ON_LINE = 0.15  # m from its line, likewise
SQUARING = 0.5  # m over which a robot that is under way makes up such an error of heading
HAIR = 0.01  # m


@dataclass(frozen=True)
class Stairway:
    """A flight as one footprint takes it. Distances are along it, from its lowest riser."""

    flight: Flight
    line: float  # m to the left of its middle
    reach: float  # m from a riser within which the robot's centre has a foot on the steps
    start: float  # where a robot lines up below it
    end: float  # and above it
    ramp: bool = False  # it is a steep one, which is taken head first, anywhere across its width

    @classmethod
    def of(cls, flight: Flight, footprint: Footprint, field: Clearance, room: Room) -> Stairway:
        """Its line is as central, and its ends are as far out, as the walls allow."""
        reach, approach = footprint.length / 2, terrain_settings().stairs.approach
        alongs = np.arange(-reach, flight.run + reach, STRIDE)

        def room_at(along: Array, across: float) -> Array:
            points = flight.foot.apply(np.column_stack([along, np.full(len(along), across)]))
            return clearances(field, points)

        lines = sorted(np.linspace(-0.5, 0.5, LINES) * flight.width, key=abs)
        line = float(max(lines, key=lambda y: min(room_at(alongs, y).min(), room.comfort)))
        outward = reach + approach * np.array([1.0, 0.7, 0.4])
        start, end = (
            float(ends[np.minimum(room_at(ends, line), room.turn).argmax()])
            for ends in (-outward, flight.run + outward)
        )
        return cls(flight, line, reach, start, end)

    @property
    def area(self) -> Array:
        """The flight and its approaches, as a barrier's row with no margin."""
        middle = self.flight.foot.compose(Pose2((self.start + self.end) / 2, 0.0))
        return np.array([[*middle, (self.end - self.start) / 2, self.flight.width / 2, 0.0]])

    def local(self, points: Array) -> Array:
        """Rows of how far each point is along it, and to the left of its line."""
        return self.flight.foot.inverse().apply(points[:, :2]) - (0.0, self.line)

    def on_steps(self, points: Array) -> Mask:
        """Where a robot would have a foot between its risers."""
        return self._between(points, -self.reach, self.flight.run + self.reach)

    def covers(self, points: Array) -> Mask:
        """Which of the points are on it, or on an approach."""
        return self._between(points, self.start - HAIR, self.end + HAIR)

    def point(self, along: float, aside: float = 0.0) -> Point:
        return self.flight.foot.compose(Pose2(along, self.line + aside)).position

    def crossings(self, points: Array) -> list[tuple[int, int]]:
        """The first and last of each stretch of the points that is on it and takes its steps."""
        ends = np.flatnonzero(np.diff(self.covers(points), prepend=False, append=False)).tolist()
        steps = self._between(points, 0.0, self.flight.run)
        steps[0] = self.on_steps(points[:1])[0]
        runs = zip(ends[::2], ends[1::2], strict=True)
        return [(first, after - 1) for first, after in runs if steps[first:after].any()]

    def _between(self, points: Array, start: float, end: float) -> Mask:
        along, across = self.flight.foot.inverse().apply(points[:, :2]).T
        return np.asarray((start < along) & (along < end) & (abs(across) < self.flight.width / 2))


def steep_ramps(site: Site, footprint: Footprint, field: Clearance, room: Room) -> list[Stairway]:
    """Those that are taken straight up or down, each as a flight of one long step."""
    ramps = []
    for obstacle in (each for each in site.obstacles if each.shape is Shape.RAMP):
        length, width, height = obstacle.size
        if (
            math.atan2(height, length) > terrain_settings().stairs.steep
            and length > footprint.length
        ):
            flight = Flight(obstacle.at.compose(Pose2(-length / 2, 0.0)), height, length, width, 2)
            ramps.append(replace(Stairway.of(flight, footprint, field, room), ramp=True))
    return ramps


class Climb(NamedTuple):
    """The straight stretch of a way on a flight, up or down."""

    first: int  # waypoint
    last: int
    yaw: float
    under_way: bool  # the robot is on it already


class LinedUp(NamedTuple):
    """A way that takes its flights as it should."""

    way: Array
    climbs: list[Climb]
    places: NDArray[np.intp]  # the waypoint that stands for each of the old ones


def line_up(stairways: Sequence[Stairway], ground: SmoothingMap, way: Array, yaw: float) -> LinedUp:
    """Replaces what a way has on each flight by the flight's line. It starts facing `yaw`.

    Any time that it was to spend waiting there is spent before the flight.
    """
    if not stairways:
        return LinedUp(way, [], np.arange(len(way)))
    arcs = np.r_[0.0, np.cumsum(np.hypot(*np.diff(way[:, :2], axis=0).T) + 1e-9)]
    marks = np.linspace(0.0, arcs[-1], math.ceil(arcs[-1] / STRIDE) + 1)
    dense = np.column_stack([np.interp(marks, arcs, column) for column in way.T])
    found = [(*crossing, each) for each in stairways for crossing in each.crossings(dense)]
    rows, places, climbs = [way[0].tolist()], [0], list[Climb]()

    def take_until(arc: float, kept: bool) -> None:
        while len(places) < len(way) and arcs[len(places)] < arc:
            rows.extend([way[len(places)].tolist()] * kept)
            places.append(len(rows) - 1)

    def go_round(row: int, to: Sequence[float]) -> None:
        """By the old way's point, unless the straight way is clear."""
        ends = (rows[-1][0], rows[-1][1], to[0], to[1])
        clear = segment_clear(ground.field, *ends, ground.room.turn - DIP)
        if 0 <= row < len(dense) and not (clear and misses_barriers(ground.barriers, *ends)):
            rows.append([*dense[row, :2], 0.0, 0.0])

    left = -1  # the last row of `dense` on the flight before
    for first, last, stairway in sorted(found, key=lambda crossing: crossing[0]):
        if (ends := _ends(stairway, dense, first, last, yaw)) is None:
            continue
        entry, exit_, heading = ends
        take_until(marks[first], kept=True)
        if entry is not None:
            if first > left + 1:
                go_round(first - 1, entry)
            leave = dense[last, ARRIVAL] - math.dist(entry, exit_) / terrain_settings().stairs.speed
            rows.append([*entry, 0.0, 0.0])  # twice, so that the corner is not rounded
            rows.append([*entry, dense[first, ARRIVAL], max(leave, dense[first, ARRIVAL])])
        climbs.append(Climb(len(rows) - 1, len(rows), heading, entry is None))
        rows += [[*exit_, 0.0, 0.0], [*exit_, 0.0, 0.0]]
        take_until(min(marks[left := last], arcs[-1]), kept=False)
        if not any(last + 1 >= other > first for other, _, _ in found):
            go_round(last + 1, way[len(places)].tolist())
    take_until(math.inf, kept=True)
    return LinedUp(np.array(rows), climbs, np.array(places))


def headings_with_climbs(
    path: Array, marks: NDArray[np.int64], climbs: Sequence[Climb], yaw: float, final: float | None,
    between: Callable[[Array, float, float | None], Array],
) -> Array:  # fmt: skip
    """The headings on arriving at and on leaving each sample. `marks` has each waypoint's sample.

    `between` gives those of a stretch off the flights, from its first heading and its last.
    """
    yaws, start = np.full((len(path), 2), yaw), 0
    for climb in climbs:
        first, last = marks[climb.first], marks[climb.last]
        if not climb.under_way:
            yaws[start : first + 1] = between(path[start : first + 1], yaw, climb.yaw)
            yaw = float(yaws[first, 1])
        shares = np.minimum(np.arange(1, last - first + 1) * STRIDE / SQUARING, 1.0)
        yaws[first + 1 : last + 1] = (yaw + wrap(climb.yaw - yaw) * shares)[:, None]
        yaw, start = float(yaws[last, 1]), last
    yaws[start:] = between(path[start:], yaw, final)
    return yaws


def _ends(
    stairway: Stairway, dense: Array, first: int, last: int, yaw: float
) -> tuple[Point | None, Point, float] | None:
    """Where a crossing is to begin, unless the robot is on its way; its end; and its heading.

    None for one that only brushes the flight, or ends on it.
    """
    (along, aside), (leaving, _) = stairway.local(dense[[first, last]]).tolist()
    middle, ends = stairway.flight.run / 2, (stairway.start, stairway.end)
    below, up = along < middle, leaving > middle
    on = first == 0 and bool(stairway.on_steps(dense[:1])[0])
    if stairway.on_steps(dense[last : last + 1])[0] and last == len(dense) - 1:
        return None
    if below != up and not on:
        return None
    uphill, line = stairway.flight.foot.yaw, 0.0
    heading = uphill + math.pi * (stairway.ramp and not up)
    if stairway.ramp:
        most = max(stairway.flight.width / 2 - 2 * stairway.reach, 0.0)
        line = min(max(aside, -most), most)
    off = abs(wrap(yaw - heading))
    if on and (off < math.pi / 2 or 0 < along < stairway.flight.run):  # else it backs off, to turn
        aside = aside if abs(aside - line) < 2 * ON_LINE else line
        return None, stairway.point(ends[up], aside), heading + math.pi * (off > math.pi / 2)
    if first == 0 and off < SQUARE and abs(aside - line) < ON_LINE:
        return None, stairway.point(ends[up], aside), heading
    if below == up:
        return stairway.point(ends[not up], line), stairway.point(ends[up], line), heading
    return None


def crooked_rows(stairways: Sequence[Stairway], poses: Array) -> tuple[int, str]:
    """How many of the poses come before one that is askew on a flight, and that flight in words.

    A robot that is askew already may go on, so long as it gets no more so.
    """
    count, words = len(poses), ""
    for stairway in stairways:
        on, flight = stairway.on_steps(poses), stairway.flight
        on &= np.abs(stairway.local(poses)[:, 0] - flight.run / 2) < flight.run / 2 + flight.tread
        askew = np.abs((poses[:, 2] - flight.foot.yaw + math.pi) % math.tau - math.pi)
        wrong = on & (askew > max(2 * SQUARE, askew[0] * on[0] + HAIR))
        if wrong.any() and wrong.argmax() < count:
            count, words = int(wrong.argmax()), f"{flight.words}, which it takes only facing up"
    return count, words
