"""All that route searches know of a site for one footprint, worked out once."""

from __future__ import annotations

import copy
import functools
import math
import weakref
from collections import OrderedDict

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array, Footprint, Point
from quadrille.navigation.astar import costs_from
from quadrille.navigation.clearance import Clearance, clearance_of
from quadrille.navigation.closed_areas import REACH, closed_areas
from quadrille.navigation.one_way import NO_ZONES, against, lawful_links, one_way_zones
from quadrille.navigation.roadmap import Nodes, Room, build_roadmap, nodes_linked_to
from quadrille.navigation.settings import settings
from quadrille.navigation.shapes import NO_BARRIERS, barrier_gaps
from quadrille.navigation.stairways import Stairway, steep_ramps
from quadrille.navigation.visibility import VisibilityGraph
from quadrille.world.scenario import Obstacle, Shape, Site
from quadrille.world.terrain import terrain_settings

REMEMBERED_NODES = 12_000_000  # over all the cost-to-go fields that a map keeps
SLOW_EDGE = 0.05  # m round a slow zone, from which it binds
NUDGE = 0.15  # m against a one-way zone that a route may start or end with
SLOWEST_SHARE = 0.05  # of top speed, whatever a speed mask says


class PlanningMap:
    """A site's clearance field, roadmap and travel costs, for one footprint."""

    def __init__(
        self, site: Site, footprint: Footprint, field: Clearance | None = None, coarseness: int = 1
    ) -> None:
        """`field` takes the place of the site's own walls. `coarseness` multiplies the spacing."""
        routes = settings().routes
        self.footprint = footprint
        self.field = field or clearance_of(site)
        self.room = Room(
            footprint.width / 2 + routes.squeeze_margin + self.field.step / 4,
            footprint.radius + routes.wall_margin,
            footprint.radius + routes.comfort_margin,
        )
        self.roadmap = self._two_way = build_roadmap(
            self.field, self.room, routes.spacing * coarseness
        )
        points, links = self.roadmap.points, self.roadmap.links
        self.one_ways, self.inward_links = one_way_zones(site), links  # to each node, not from it
        if len(self.one_ways):
            outward = lawful_links(self.one_ways, points, links, False)
            self.roadmap = self.roadmap._replace(links=outward)
            self.inward_links = lawful_links(self.one_ways, points, links, True)
        self._slow_zones = [
            (np.array([[*zone.at, zone.size[0] / 2, zone.size[1] / 2, SLOW_EDGE]]), zone.speed)
            for zone in site.zones.values()
            if zone.speed
        ]
        self.stairways = [Stairway.of(f, footprint, self.field, self.room) for f in site.flights]
        self.inclines = self.stairways + steep_ramps(site, footprint, self.field, self.room)
        self._slow_zones += [(way.area, terrain_settings().stairs.speed) for way in self.stairways]
        self.has_slow_zones = bool(self._slow_zones)
        self.speed_limit = self.speed_limits(points)
        self.narrow = self.roadmap.clearance < self.room.turn
        self._speed_mask = site.speed_mask
        self.has_speed_mask = site.speed_mask is not None
        self._floor = site.floor
        self._walls = site.walls
        self._visibility: tuple[bytes, VisibilityGraph] | None = None
        self.speed_share = self.speed_shares(points)
        self.weights = _energy(site, points) / self.speed_share
        self.no_wait = np.zeros(len(points), bool)  # on stairs: no robot waits or turns there
        for stairway in self.stairways:
            self.no_wait |= stairway.covers(points)
            off_line = np.abs(stairway.local(points)[:, 1]) > self.roadmap.spacing
            self.weights[stairway.on_steps(points) & off_line] = math.inf
        self.weights[self.narrow & ~self.no_wait] *= routes.narrow_cost
        self.kept_out = np.zeros(len(points), bool)  # an edge from there could enter the mask
        for mask in closed_areas(site, ()):
            least = max(1.5 * self.roadmap.spacing, footprint.radius + routes.squeeze_margin)
            self.kept_out = mask.gaps(points) < min(least, REACH)
        self.weights[self.kept_out] = math.inf
        self._to_go: OrderedDict[tuple[Point, int], NDArray[np.float32]] = OrderedDict()

    def stairs_at(self, point: Point) -> str:
        """The flight on which a robot there would have a foot, in words, if there is one."""
        on = (way for way in self.stairways if way.on_steps(np.array([point]))[0])
        return next((way.flight.words for way in on), "")

    def speed_shares(self, points: Array) -> Array:
        """The share of its top speed that a robot may use at each point."""
        if self._speed_mask is None:
            return np.ones(len(points))
        percent = self._speed_mask.values_at(points)
        return np.where(percent > 0, np.maximum(percent / 100, SLOWEST_SHARE), 1.0)

    def speed_limits(self, points: Array) -> Array:
        """The most that slow zones allow at each point, in m/s."""
        limits = np.full(len(points), math.inf)
        for row, speed in self._slow_zones:
            inside = barrier_gaps(row, np.ascontiguousarray(points)) < 0
            limits[inside] = np.minimum(limits[inside], speed)
        return limits

    def top_speeds(self, points: Array, usual: float) -> Array:
        """At each point, for a robot that would go at `usual`, under the mask and slow zones."""
        return np.minimum(usual * self.speed_shares(points), self.speed_limits(points))

    @functools.cached_property
    def two_way(self) -> PlanningMap:
        """The map as it would be if no zone were one-way."""
        other = copy.copy(self)
        other.roadmap, other.inward_links = self._two_way, self._two_way.links
        other.one_ways, other._to_go = NO_ZONES, OrderedDict()
        return other

    def visibility(self, barriers: Array) -> VisibilityGraph | None:
        """The visibility graph, or None where the site is not made of shapes alone."""
        if self._floor is None or self.kept_out.any() or len(self.one_ways) or self.stairways:
            return None
        key = barriers.tobytes()
        if self._visibility is None or self._visibility[0] != key:
            graph = VisibilityGraph(self._floor, self._walls, self.room.turn, barriers)
            self._visibility = (key, graph)
        return self._visibility[1]

    def links(self, point: Point, barriers: Array = NO_BARRIERS) -> Nodes:
        return nodes_linked_to(self.roadmap, self.field, self.room, barriers, *point)

    def exits(self, point: Point, barriers: Array = NO_BARRIERS) -> Nodes:
        """Those of the `links` that a robot there may go to."""
        return self._lawful(point, barriers, leaving=True)

    def entries(self, point: Point, barriers: Array = NO_BARRIERS) -> Nodes:
        """Those of the `links` from which a robot may go there."""
        return self._lawful(point, barriers, leaving=False)

    def may_step(self, start: Point, end: Point) -> bool:
        """Whether a short straight move is no more than a nudge against any one-way zone."""
        return against(self.one_ways, *start, *end) <= NUDGE

    def _lawful(self, point: Point, barriers: Array, leaving: bool) -> Nodes:
        nodes = self.links(point, barriers)
        if not len(self.one_ways):
            return nodes
        ends = [(x, y) for x, y in self.roadmap.points[nodes].tolist()]
        moves = ((point, end) if leaving else (end, point) for end in ends)
        return np.compress([self.may_step(*move) for move in moves], nodes)

    def times_to_go(self, goal: Point, last: Nodes, slowness: Array) -> NDArray[np.float32]:
        """From each node to the goal, in seconds at 1 m/s. A robot asks again and again."""
        key = (goal, hash(slowness.tobytes() + last.tobytes()))
        if key not in self._to_go:
            costs = costs_from(self.roadmap.points, self.inward_links, slowness, goal, last)
            self._to_go[key] = costs.astype(np.float32)
            if len(self._to_go) > min(REMEMBERED_NODES // max(len(costs), 1), 256) + 1:
                self._to_go.popitem(last=False)
        self._to_go.move_to_end(key)
        return self._to_go[key]


_maps: weakref.WeakKeyDictionary[Site, dict[tuple[Footprint, int], PlanningMap]] = (
    weakref.WeakKeyDictionary()
)


def planning_map_of(site: Site, footprint: Footprint, coarseness: int = 1) -> PlanningMap:
    maps, key = _maps.setdefault(site, {}), (footprint, coarseness)
    if key not in maps:
        maps[key] = PlanningMap(site, footprint, coarseness=coarseness)
    return maps[key]


def _energy(site: Site, points: Array) -> Array:
    """Of a metre at each point, against 1 on open floor."""
    energy = np.ones(len(points))
    for obstacle in site.obstacles:
        if not obstacle.is_wall:
            outline = np.array([[*obstacle.at, obstacle.size[0] / 2, obstacle.size[1] / 2, 0.15]])
            on = barrier_gaps(outline, points) < 0
            energy[on] = np.maximum(energy[on], _energy_of(obstacle))
    return energy


def _energy_of(terrain: Obstacle) -> float:
    routes = settings().routes
    if terrain.shape is Shape.RAMP:
        return 1 + routes.climb_cost * terrain.size[2] / terrain.size[0]
    return 1.0 if terrain.shape in (Shape.PLATFORM, Shape.STAIRS) else routes.rough_cost
