"""Why no route leads over mapped ground, and the ways that a robot may try all the same."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from quadrille.geometry import Array, Footprint, Point, Pose2
from quadrille.messages.stairs import Flight, SeenTerrain
from quadrille.navigation.planning_map import planning_map_of
from quadrille.navigation.routing import Router, Trip
from quadrille.navigation.shapes import NO_BARRIERS
from quadrille.navigation.shaping import PathOptions, StartState
from quadrille.world.edges import with_flights, without
from quadrille.world.passable import Mobility
from quadrille.world.scenario import EDGE_WIDTH, Beyond, Edge, Site

DOUBTED = 3.0  # m from something unmapped within which it may lead over a mapped edge


def impasse(site: Site, footprint: Footprint, start: Point, goal: Point) -> Beyond | None:
    """What keeps a robot from a goal, if that is an edge. Stairs or a ramp are blamed first."""
    if not site.edges or _way(site, footprint, start, goal) is not None:
        return None
    for eased in _eased(site):
        if (way := _way(eased, footprint, start, goal)) is not None:
            lifted = sorted(set(site.edges) - set(eased.edges), key=lambda edge: edge.start)
            line = shapely.LineString(way[:, :2])
            return min(lifted, key=functools.partial(_meeting, line)).why
    return None


def _meeting(way: shapely.LineString, edge: Edge) -> tuple[float, float]:
    """How near a way comes to an edge, and how far along itself."""
    link = shapely.shortest_line(way, shapely.LineString([edge.start, edge.end]))
    return round(link.length, 2), way.project(shapely.Point(link.coords[0]))


def stairs_beyond(seen: SeenTerrain, mobility: Mobility) -> str:
    """Why the robot cannot take the last unmapped flight that is beyond it, if there is one."""
    judged = (mobility.judge_flight(flight) for flight in reversed(seen.flights))
    return next((why.words() for why in judged if why), "")


def site_as_seen(
    site: Site, seen: SeenTerrain, mobility: Mobility, footprint: Footprint, start: Point,
    goal: Point,
) -> Site:  # fmt: skip
    """The site with the flights that were seen.

    If that leaves no way, it lacks the edges that something unmapped may lead over.
    """
    known = _as_seen(site, seen, mobility)
    sites = [_winged(known), known] if seen.raised else [known]
    if any(edge.why.sheer for edge in known.edges):
        sites += _doubted(known, seen)
    if _is_at_a_corner(seen.flights, footprint, start):  # it came there before it knew of them
        room = shapely.Point(start).buffer(footprint.radius + 2 * EDGE_WIDTH)
        sites = [replace(each, edges=tuple(without(each.edges, room))) for each in sites]
    if len(sites) == 1:
        return sites[0]
    return next((each for each in sites if _way(each, footprint, start, goal) is not None), known)


def _is_at_a_corner(flights: tuple[Flight, ...], footprint: Footprint, point: Point) -> bool:
    """Whether a robot there is off them, and too near the end of a side to turn."""
    for flight in flights:
        along, across = flight.local(*point)
        beyond = max(-along, along - flight.run - flight.tread)
        gap = math.hypot(beyond, abs(across) - flight.width / 2)
        if beyond > 0 and gap < footprint.radius + 2 * EDGE_WIDTH:
            return True
    return False


@functools.lru_cache(maxsize=4)
def _as_seen(site: Site, seen: SeenTerrain, mobility: Mobility) -> Site:
    """A mapped flight that ends in the air is opened, once something is seen for it to end at."""
    known = with_flights(site, seen.flights, mobility) if seen.flights else site
    for flight in site.flights:
        head = flight.foot.compose(Pose2(flight.run + flight.tread, 0.0)).position
        if any(math.dist(head, doubt) < DOUBTED for doubt in seen.doubts):
            known = _open(known, shapely.Point(head).buffer(flight.width / 2))
    return known


def _open(site: Site, area: shapely.Geometry) -> Site:
    """The site without the bare edges in that area."""
    sheer = [edge for edge in site.edges if edge.why.sheer]
    firm = [edge for edge in site.edges if not edge.why.sheer]
    edges = (*firm, *without(sheer, area))
    return site if set(edges) == set(site.edges) else replace(site, edges=edges)


@functools.lru_cache(maxsize=2)
def _winged(site: Site) -> Site:
    """From above, the ground is taken to end on both sides of a flight's head, as is usual."""
    wings = []
    for flight, side in itertools.product(site.flights, (1, -1)):
        ends = [(flight.run, side * (flight.width / 2 + reach)) for reach in (0.0, DOUBTED)]
        start, end = (flight.foot.compose(Pose2(*point)).position for point in ends)
        wings.append(Edge(start, end, Beyond(f"the ground may end beside {flight.words}", "")))
    others = shapely.union_all([*_onward(site.flights)]).buffer(-EDGE_WIDTH / 2)
    return replace(site, edges=(*site.edges, *without(wings, others)))


@functools.lru_cache(maxsize=2)
def _doubted(site: Site, seen: SeenTerrain) -> tuple[Site, ...]:
    """Open straight on from each flight, whose top may be out of sight, and then at each doubt."""
    onward = shapely.union_all([*_onward(seen.flights)])
    around = shapely.MultiPoint(seen.doubts).buffer(DOUBTED)
    return tuple(_open(site, area) for area in (onward, around) if not area.is_empty)


def _onward(flights: tuple[Flight, ...]) -> Iterator[shapely.Geometry]:
    for flight in flights:
        beyond = flight.foot.compose(Pose2(flight.run + DOUBTED, 0.0))
        line = shapely.LineString([flight.foot.position, beyond.position])
        yield line.buffer(flight.width / 2, cap_style="flat")


@functools.lru_cache(maxsize=4)
def _eased(site: Site) -> tuple[Site, Site]:
    sheer = tuple(edge for edge in site.edges if edge.why.sheer)
    return replace(site, edges=sheer), replace(site, edges=(), flights=())


def _way(site: Site, footprint: Footprint, start: Point, goal: Point) -> Array | None:
    standing = StartState(np.array([[*start, 0.0]]), start, 0.0, 0.0)
    trip = Trip(standing, goal, PathOptions(1.0), NO_BARRIERS)
    return Router(planning_map_of(site, footprint), trip).lone_way
