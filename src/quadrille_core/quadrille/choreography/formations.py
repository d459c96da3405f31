"""Where a group forms up on its way, and by which way each member goes from one place to the next.

The formation is tried all along the group's route. Where it fits, the group marches. Where it does
not, the group goes in file: the nearest to the gap goes first, and takes the farthest place beyond.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from quadrille.errors import InputError
from quadrille.geometry import Array, Point, Pose2
from quadrille.navigation.clearance import clearances, in_sight, segment_clear
from quadrille.navigation.planning_map import PlanningMap
from quadrille.navigation.routing import Router, Trip
from quadrille.navigation.shapes import NO_BARRIERS
from quadrille.navigation.shaping import PathOptions, StartState

STEP = 0.25  # m between the points of the route at which the formation is tried
GRAIN = 0.05  # m between the points of a way
DEPTH = 1.2  # times the spacing, from one row to the next
ELBOW_ROOM = 0.3  # m from a wall, beyond what a route keeps
SHORTEST_MARCH = 1.0  # m
UNHINDERED = 0.6  # times the spacing, from a way to a robot that waits
NEARLY = 0.1  # m of clearance


class Formation(StrEnum):
    """The shapes in which a group can travel."""

    BLOCK = "block"
    LINE = "line"
    COLUMN = "column"
    WEDGE = "wedge"


@dataclass(frozen=True, eq=False)
class FormationMove:
    """A group's move from one standing formation to the next."""

    ways: list[Array]  # for each member, points (n, 2) that are GRAIN apart
    heading: float  # at the end
    file: tuple[int, ...] = ()  # the members in the order in which they pass the gap
    gap: Point = (0.0, 0.0)


@dataclass(frozen=True, eq=False)
class _Station:
    index: int  # of the route's points
    heading: float
    places: Array


def places_of(formation: Formation, count: int, spacing: float) -> Array:
    """A formation's places (count, 2), ahead and to the left of its middle."""
    if formation is Formation.WEDGE:
        rank = (np.arange(count) + 1) // 2
        places = np.c_[-rank, rank * (-1) ** np.arange(count)] * spacing * 0.8
        return np.asarray(places - places.mean(axis=0))
    abreast = {Formation.LINE: count, Formation.COLUMN: 1}.get(formation, math.ceil(count**0.5))
    return _rows(count, abreast, spacing)


def _rows(count: int, abreast: int, spacing: float) -> Array:
    row, column = np.divmod(np.arange(count), abreast)
    middle = (np.minimum(count - row * abreast, abreast) - 1) / 2
    places = np.c_[-row * DEPTH, column - middle] * spacing
    return np.asarray(places - places.mean(axis=0))


def _pose(point: Array, yaw: float) -> Pose2:
    return Pose2(point[0], point[1], yaw)


def evenly(points: Array, step: float) -> Array:
    """A polyline resampled at equal distances of at most `step`."""
    arc = np.r_[0.0, np.cumsum(np.hypot(*np.diff(points, axis=0).T))]
    marks = np.linspace(0.0, arc[-1], math.ceil(arc[-1] / step) + 1)
    return np.column_stack([np.interp(marks, arc, axis) for axis in points.T])


class FormationPlanner:
    """Chooses where a group forms up on its route, and each member's way between."""

    def __init__(self, planning_map: PlanningMap, formation: Formation, spacing: float) -> None:
        self._planning_map, self._formation, self._spacing = planning_map, formation, spacing

    def stages(
        self, starts: Array, goal: Point, yaw: float | None, direct: bool
    ) -> list[FormationMove]:
        """The moves to the goal. `direct` forms up only there. Raises InputError."""
        middle = starts.mean(axis=0)
        nearest = starts[np.hypot(*(starts - middle).T).argmin()]
        field, room = self._planning_map.field, self._planning_map.room.turn
        in_the_open = segment_clear(field, middle[0], middle[1], nearest[0], nearest[1], room)
        route = evenly(self._way(middle if in_the_open else nearest, goal), STEP)
        stages, here, index = [], starts, 0
        stations = list(self._stations(route, len(starts), yaw))
        for station in stations[-1:] if direct else stations:
            stretch = route[index : station.index + 1]
            stage = self._march(here, station) or self._file(here, station, stretch)
            stages.append(stage)
            here, index = np.array([way[-1] for way in stage.ways]), station.index
        return stages

    def _way(self, start: Array, goal: Point | Array) -> Array:
        x, y = start.tolist()
        start_state = StartState(np.array([[x, y, 0.0]]), (x, y), 0.0, 0.0)
        trip = Trip(start_state, (float(goal[0]), float(goal[1])), PathOptions(1.0), NO_BARRIERS)
        if (way := Router(self._planning_map, trip).lone_way) is None:
            raise InputError(
                f"there is no way from ({x:.1f}, {y:.1f}) to ({goal[0]:.1f}, {goal[1]:.1f})"
            )
        return evenly(way[:, :2], GRAIN)

    def _free(self, middle: Array, places: Array, room: float) -> np.typing.NDArray[np.bool_]:
        field = self._planning_map.field
        free = clearances(field, np.ascontiguousarray(places)) >= room
        pairs = zip(free, places, strict=True)
        return np.array([ok and in_sight(field, *middle, *place) for ok, place in pairs])

    def _holds(self, middle: Array, places: Array, room: float) -> bool:
        """Whether the whole formation is in one open space, and does not straddle a doorway."""
        field, pairs = self._planning_map.field, itertools.combinations(places.tolist(), 2)
        in_one_space = (in_sight(field, *a, *b) for a, b in pairs)
        return bool(self._free(middle, places, room).all()) and all(in_one_space)

    def _stations(self, route: Array, count: int, yaw: float | None) -> Iterator[_Station]:
        """At both ends of each straight stretch where the formation fits, and at the goal."""
        steps = np.diff(route, axis=0) if len(route) > 1 else np.array([[1.0, 0.0]])
        headings = np.arctan2(steps[:, 1], steps[:, 0]).tolist()
        last, room = len(route) - 1, self._planning_map.room.comfort + ELBOW_ROOM
        end = self._last_station(route, count, headings[-1], yaw)
        folded = _pose(route[last], end.heading).inverse().apply(end.places)
        shapes = (places_of(self._formation, count, self._spacing), folded)

        def station(index: int, shape: int) -> _Station:
            places = _pose(route[index], headings[index]).apply(shapes[shape])
            return _Station(index, headings[index], places)

        def kind(index: int) -> tuple[int, float] | None:
            fitting = (
                n for n in (0, 1) if self._holds(route[index], station(index, n).places, room)
            )
            return next(((shape, round(headings[index], 2)) for shape in fitting), None)

        for fit, group in itertools.groupby(range(last), kind):
            run = list(group)
            if fit is not None and (len(run) * STEP >= SHORTEST_MARCH or run[-1] == last - 1):
                yield from [station(run[0], fit[0])] * (run[0] > 1)
                yield from [station(run[-1], fit[0])] * (run[-1] < last - 1)
        yield end

    def _last_station(
        self, route: Array, count: int, heading: float, yaw: float | None
    ) -> _Station:
        """The formation if it fits, or else the rows that do, or else the free places nearest."""
        goal, room, index = route[-1], self._planning_map.room.comfort, len(route) - 1
        wanted = places_of(self._formation, count, self._spacing)
        folded = (_rows(count, abreast, self._spacing) for abreast in range(count, 0, -1))
        width = np.ptp(wanted[:, 1])
        square = round(heading / (math.pi / 2)) * math.pi / 2
        for shape in (wanted, *sorted(folded, key=lambda rows: abs(np.ptp(rows[:, 1]) - width))):
            for facing in (heading, square) if yaw is None else (yaw,):
                places = _pose(goal, facing).apply(shape)
                if self._free(goal, places, room).all():
                    return _Station(index, facing, places)
        lattice = np.array(list(itertools.product(range(-count, count + 1), repeat=2)), float)
        outward = lattice[np.hypot(*lattice.T).argsort(kind="stable")]
        places = _pose(goal, square).apply(outward * self._spacing)
        places = places[self._free(goal, places, self._planning_map.room.turn)][:count]
        if len(places) < count:
            raise InputError(
                f"there is room for only {len(places)} of the {count} robots round the goal"
            )
        return _Station(index, heading if yaw is None else yaw, places)

    def _march(self, here: Array, station: _Station) -> FormationMove | None:
        """The least sum of squares gives straight ways that do not cross."""
        from scipy.optimize import linear_sum_assignment  # slow to import

        costs = np.square(here[:, None] - station.places[None]).sum(axis=2)
        places = station.places[linear_sum_assignment(costs)[1]]
        ways = [evenly(np.array(pair), GRAIN) for pair in zip(here, places, strict=True)]
        for way in ways:
            room = clearances(self._planning_map.field, way)
            if room.min() < min(self._planning_map.room.turn, room[0] - GRAIN):
                return None
        return FormationMove(ways, station.heading)

    def _file(self, here: Array, station: _Station, route: Array) -> FormationMove:
        room = clearances(self._planning_map.field, np.ascontiguousarray(route))
        first, last = route[np.flatnonzero(room <= room.min() + NEARLY)[[0, -1]]]
        waiting = sorted(range(len(here)), key=lambda member: len(self._way(here[member], first)))
        ways: dict[int, Array] = {}
        for place in sorted(station.places, key=lambda place: -len(self._way(last, place))):
            member, way = self._next_in_file(here, waiting, place)
            ways[member] = way
            waiting.remove(member)
        in_turn = [ways[member] for member in range(len(here))]
        return FormationMove(in_turn, station.heading, tuple(ways), (first[0], first[1]))

    def _next_in_file(self, here: Array, waiting: list[int], place: Array) -> tuple[int, Array]:
        """The first in whose way none of the others stands, or else the one least hindered."""
        tried = []
        for member in waiting:
            way, others = self._way(here[member], place), here[[m for m in waiting if m != member]]
            room = np.linalg.norm(way[:, None] - others[None], axis=2).min(initial=math.inf)
            if room >= UNHINDERED * self._spacing:
                return member, way
            tried.append((room, member, way))
        return max(tried, key=lambda attempt: attempt[0])[1:]
