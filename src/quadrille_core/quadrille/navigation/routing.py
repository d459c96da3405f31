"""One robot's searches: its route alone, and its revision around the timed routes of peers."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array, Point
from quadrille.navigation.astar import cheapest_path, costs_from
from quadrille.navigation.clearance import clearance_at, clearances, segment_clear
from quadrille.navigation.planning_map import PlanningMap
from quadrille.navigation.roadmap import Nodes
from quadrille.navigation.settings import settings
from quadrille.navigation.shapes import (
    MARGIN,
    NO_BARRIERS,
    barrier_gap,
    barrier_gaps,
    misses_barriers,
    point_gap,
)
from quadrille.navigation.shaping import PathOptions, StartState, TooTightError, shape
from quadrille.navigation.sipp import Query, earliest_way
from quadrille.navigation.smoothing import SmoothingMap, straighten
from quadrille.navigation.tracks import Track, pack
from quadrille.world.scenario import RoutePlanner

EDGE_DIP = 0.06  # m by which an edge can cut into a barrier that both its nodes are outside
ESCAPE_COST = 30.0  # of a metre inside a barrier that the robot starts in
CRAMPED_COST = 2.0  # of a metre nearer a wall than the robot likes
SHUNNED_COST = 2.0  # of a metre near a person, for each set of barriers that it is in
RETRIES = 4  # after a narrow passage proves too tight
TIGHT_RADIUS = 0.5  # m closed round such a spot
NARROW_REACH = 1.2  # m from the lone route within which a revision may use narrow ground
WAITING_RANGE = 3.0  # m from an occupied goal
ALONE_CUT, TIMED_CUT = 0.6, 0.04  # m by which corners are cut


@dataclass(frozen=True, eq=False)
class Trip:
    """A start and a goal, and what a route between them must respect."""

    start_state: StartState
    goal: Point
    manner: PathOptions
    barriers: Array  # a robot that starts inside one leaves it by the shortest way
    familiar: NDArray[np.bool_] | None = None  # nodes that it has travelled before
    planner: RoutePlanner = RoutePlanner.GRID
    berth: float = 0.0  # m more than usual that it likes to keep from walls and peers
    shunned: tuple[Array, ...] = ()  # sets of barriers that it may enter, each at SHUNNED_COST


class Router:
    """The searches of one trip, which share its weights and links."""

    def __init__(self, planning_map: PlanningMap, trip: Trip) -> None:
        self.planning_map, self.trip = planning_map, trip
        self.start = trip.start_state.lead
        inside = np.array([barrier_gap(row[None], *self.start) < 0 for row in trip.barriers], bool)
        self._barriers, self._escaping = trip.barriers[~inside], trip.barriers[inside]
        self._weights = planning_map.weights.copy()
        if trip.familiar is not None:
            self._weights[~trip.familiar] *= settings().routes.unfamiliar_cost
        self._slowness = 1 / planning_map.speed_share
        if planning_map.has_slow_zones:
            self._slowness = np.maximum(
                self._slowness, trip.manner.speed / planning_map.speed_limit
            )
            self._weights *= self._slowness * planning_map.speed_share
        self._first = planning_map.exits(self.start, self._barriers)
        self._last = planning_map.entries(trip.goal, self._barriers)
        self._close_nodes()
        room = planning_map.room._replace(
            comfort=max(planning_map.room.comfort + trip.berth, planning_map.room.turn)
        )
        if trip.berth > 0:
            self._weights[planning_map.roadmap.clearance < room.comfort] *= CRAMPED_COST
        for rows in trip.shunned:
            self._weights[barrier_gaps(rows, planning_map.roadmap.points) < 0] *= SHUNNED_COST
        self._ground = SmoothingMap(
            planning_map.field,
            planning_map.roadmap,
            room,
            self._weights,
            self._barriers,
            planning_map.one_ways,
        )

    @property
    def is_shut_in(self) -> bool:
        """Whether the trip starts inside a barrier."""
        return bool(len(self._escaping))

    def _close_nodes(self) -> None:
        points = self.planning_map.roadmap.points
        if len(self._first) and self.planning_map.kept_out[self._first].all():
            self._weights[self.planning_map.kept_out] = ESCAPE_COST
        if len(self._escaping):
            self._weights[barrier_gaps(self._escaping, points) < 0] *= ESCAPE_COST
        if len(self._barriers):
            self._weights[barrier_gaps(self._barriers, points) < EDGE_DIP] = math.inf

    @functools.cached_property
    def lone_way(self) -> Array | None:
        """The cheapest way with no peer in it, as waypoints."""
        if self.trip.planner is RoutePlanner.VISIBILITY and not (
            self.is_shut_in or self.trip.shunned
        ):
            graph = self.planning_map.visibility(self._barriers)
            if (
                graph is not None
                and (corners := graph.route(self.start, self.trip.goal)) is not None
            ):
                return untimed(corners)
        return self._cheapest_way()

    def _cheapest_way(self, pinned: bool = False) -> Array | None:
        """`pinned` keeps its first and last nodes, lest a shortcut hug a wall as its ends do."""
        goal, roadmap = self.trip.goal, self.planning_map.roadmap
        if barrier_gap(self.trip.barriers, *goal) < 0:
            return None
        points = [self.start, goal]
        if not self._is_one_step():
            nodes = cheapest_path(
                roadmap.points,
                roadmap.links,
                self._weights,
                self.start,
                self._first,
                goal,
                self._last,
            )
            if nodes is None:
                return None
            if pinned:
                middle = straighten(self._ground, untimed(roadmap.points[nodes]), pack(()), 0.0)
                return untimed(np.array([self.start, *middle[:, :2], goal]))
            points = [self.start, *roadmap.points[nodes], goal]
        return straighten(self._ground, untimed(np.array(points)), pack(()), 0.0)

    def _is_one_step(self) -> bool:
        field, start, goal = self.planning_map.field, self.start, self.trip.goal
        needed = min(
            clearance_at(field, *start), clearance_at(field, *goal), self.planning_map.room.turn
        )
        return (
            math.dist(start, goal) < 2 * self.planning_map.roadmap.spacing
            and segment_clear(field, *start, *goal, max(needed - 0.02, field.step))
            and misses_barriers(self._barriers, *start, *goal)
            and self.planning_map.may_step(start, goal)
        )

    def alone(self) -> Array | None:
        """The trajectory that ignores every peer that can move.

        Raises TooTightError if the only ways are too narrow.
        """
        way, tight = self.lone_way, None
        for _ in range(RETRIES):
            if way is None:
                break
            try:
                return self.along(way, ALONE_CUT)[0]
            except TooTightError as error:
                tight = error
                near = np.hypot(*(self.planning_map.roadmap.points - error.point).T) < TIGHT_RADIUS
                self._weights[near & self.planning_map.narrow] = math.inf
                way = self._cheapest_way(pinned=True)
        if tight is not None:
            raise tight
        return None

    def along(self, way: Array, deepest: float = TIMED_CUT) -> tuple[Array, Array]:
        """The trajectory through waypoints, and when it passes each."""
        trip, arrives = self.trip, math.dist(way[-1, :2], self.trip.goal) <= 1e-6
        manner = trip.manner if arrives else replace(trip.manner, yaw=None)
        return shape(
            self.planning_map, self._ground, trip.start_state, way, manner, deepest, arrives
        )

    def around(
        self, tracks: Sequence[Track], delay: float = 0.0, retreat: bool = False
    ) -> Array | None:
        """The earliest trajectory that keeps clear of those peers.

        If one of them ends on the goal, or there is no way to it, this ends out of their way.
        So it does with `retreat`, if they leave it no way.
        """
        rules, start_state, speed = (
            settings().negotiation,
            self.trip.start_state,
            self.trip.manner.speed,
        )
        slowness, to_go, lone_time = self._timing
        packed = pack(tracks, delay)
        query = Query(
            self.start, start_state.time, start_state.heading, self._first, self.trip.goal,
            self._last, speed, 0.0, lone_time + rules.longest_detour,
        )  # fmt: skip
        ranges = [0.0, math.inf] if retreat else [0.0]
        if self.lone_way is None:
            ranges = [math.inf]
        elif any(track.covers(self.trip.goal) for track in tracks):
            ranges = [WAITING_RANGE, math.inf]
        for within in ranges:
            query = query._replace(within=min(within, 1e9))
            way = earliest_way(
                self.planning_map.roadmap, slowness, to_go, query, packed, rules.time_margin
            )
            if len(way):
                way = straighten(self._ground, way, packed, rules.time_margin)
                way[way[:, 2] > rules.route_horizon, 2:] = 0.0
                try:
                    return self.along(way)[0]
                except TooTightError:
                    return None
        return None

    @functools.cached_property
    def _timing(self) -> tuple[Array, NDArray[np.float32], float]:
        """Each node's slowness and time to go at 1 m/s, and the time that the trip takes alone."""
        planning_map, speed, way = self.planning_map, self.trip.manner.speed, self.lone_way
        slowness = np.where(self._weights < math.inf, self._slowness, math.inf)
        if len(self._escaping):
            inside = barrier_gaps(self._escaping, planning_map.roadmap.points) < 0
            slowness[inside] *= 1.5
        narrow = np.flatnonzero(planning_map.narrow)
        slowness[narrow] *= max(speed / settings().routes.narrow_speed, 1.0)
        tight = _tight_points(planning_map, np.array([self.start]) if way is None else way)
        slowness[narrow[barrier_gaps(tight, planning_map.roadmap.points[narrow]) >= 0]] = math.inf
        if way is None:
            return slowness, np.zeros(len(slowness), np.float32), 0.0
        to_go = planning_map.times_to_go(self.trip.goal, self._last, slowness)
        return slowness, to_go, float(to_go[self._first].min(initial=1e6)) / speed

    def distances(self) -> Array:
        """The metres from the start to each node, whatever they cost."""
        roadmap, open_ = self.planning_map.roadmap, np.where(self._weights < math.inf, 1, math.inf)
        return costs_from(roadmap.points, roadmap.links, open_, self.start, self._first)

    def way_out(self) -> Point | None:
        """The nearest roomy node outside every barrier."""
        roadmap = self.planning_map.roadmap
        costs = costs_from(roadmap.points, roadmap.links, self._weights, self.start, self._first)
        costs[
            self.planning_map.narrow | (barrier_gaps(self.trip.barriers, roadmap.points) < 0.3)
        ] = math.inf
        if not len(costs) or costs.min() == math.inf:
            return None
        x, y = roadmap.points[costs.argmin()].tolist()
        return (x, y)

    def crossed_barriers(self, brief: Sequence[int] = ()) -> Nodes:
        """Which barriers lie across the way that the trip would take without any.

        If it has a way once the `brief` ones have gone, only they are to blame.
        """
        trip = self.trip
        lasting = np.delete(trip.barriers, list(brief), axis=0)
        for barriers in (lasting, NO_BARRIERS) if brief else (NO_BARRIERS,):
            bare = Trip(trip.start_state, trip.goal, trip.manner, barriers)
            if (way := Router(self.planning_map, bare).lone_way) is not None:
                break
        else:
            return np.empty(0, np.int32)
        grown = trip.barriers.copy()
        grown[:, MARGIN] += EDGE_DIP
        points = _along(way)
        gaps = np.array([barrier_gaps(row[None], points).min() for row in grown])
        crossed = gaps <= max(gaps.min(initial=math.inf), 0.0)  # or else the nearest shuts it in
        blamed = [i for i in brief if crossed[i]] if len(barriers) else []
        return np.array(blamed or np.flatnonzero(crossed), np.int32)


def no_nearer(barriers: Array, start: Point) -> Array:
    """The barriers, each with no more margin than there is from `start`."""
    kept = barriers.copy()
    for row in kept:
        row[MARGIN] = min(row[MARGIN], point_gap(*start, *row[:MARGIN]) - 0.005)
    return kept


def untimed(points: Array) -> Array:
    return np.column_stack([points, np.zeros((len(points), 2))])


def _along(way: Array) -> Array:
    """Points about 0.2 m apart."""
    arc = np.concatenate(([0.0], np.cumsum(np.hypot(*np.diff(way[:, :2], axis=0).T))))
    marks = np.linspace(0, arc[-1], int(arc[-1] / 0.2) + 2)
    return np.column_stack([np.interp(marks, arc, way[:, 0]), np.interp(marks, arc, way[:, 1])])


def _tight_points(planning_map: PlanningMap, way: Array) -> Array:
    """Discs, as barriers, round the points of a way where the robot cannot turn."""
    points = _along(way)
    tight = points[clearances(planning_map.field, points) < planning_map.room.turn - 0.03]
    return np.column_stack([tight, np.zeros((len(tight), 3)), np.full(len(tight), NARROW_REACH)])
