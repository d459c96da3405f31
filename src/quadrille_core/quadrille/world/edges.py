"""A site as one robot can use it: the flights that it can climb, and the edges that stop it."""

from __future__ import annotations

import itertools
import math
import weakref
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from quadrille.geometry import Array
from quadrille.messages.stairs import Flight
from quadrille.world.flights import flights_of
from quadrille.world.ledges import Side, outline, sides_of
from quadrille.world.passable import ROUNDING, Mobility
from quadrille.world.scenario import Beyond, Edge, Obstacle, Shape, Site
from quadrille.world.terrain import terrain_settings

AROUND = 0.03  # m round a flight's risers, within which the flight is to blame for any edge

_sites: weakref.WeakKeyDictionary[Site, dict[Mobility, Site]] = weakref.WeakKeyDictionary()


def site_for(site: Site, mobility: Mobility) -> Site:
    """The site with its `flights` and `edges` for such a robot; itself if there are none."""
    sites = _sites.setdefault(site, {})
    if mobility not in sites:
        edges = [edge for side in sides_of(site, mobility.gap) for edge in _drops(side, mobility)]
        for obstacle in site.obstacles:
            if why := _judge_surface(obstacle, mobility):
                edges += _chain(outline(obstacle), why)
        own = with_flights(replace(site, edges=tuple(edges)), flights_of(site), mobility)
        sites[mobility] = own
    return sites[mobility] if sites[mobility].edges else site


def with_flights(site: Site, flights: Iterable[Flight], mobility: Mobility) -> Site:
    """The site with more flights. One that the robot can climb is open at its ends alone."""
    edges, climbed = site.edges, site.flights
    for flight in flights:
        if why := mobility.judge_flight(flight):
            covered = shapely.Polygon(_corners(flight, -AROUND, flight.run + AROUND, -AROUND))
            edges = (*without(edges, covered), *_chain(_corners(flight, 0.0, flight.run), why))
        else:
            edges, climbed = _opened(edges, flight), (*climbed, flight)
    return replace(site, edges=edges, flights=climbed)


def without(edges: Sequence[Edge], area: shapely.Geometry) -> Iterator[Edge]:
    """What is left of the edges outside that area."""
    for edge in edges:
        left = shapely.difference(shapely.LineString([edge.start, edge.end]), area)
        for part in shapely.get_parts(left):
            yield from _chain(shapely.get_coordinates(part), edge.why)


def _opened(edges: tuple[Edge, ...], flight: Flight) -> tuple[Edge, ...]:
    """Unmapped stairs also lead through the mapped edge that they end at."""
    if not flight.name:
        mouth = _corners(flight, -flight.tread, flight.run + 1.5 * flight.tread)
        edges = tuple(without(edges, shapely.Polygon(mouth)))
    why = Beyond(f"the way is over the side of {flight.words}", "takes them only from end to end")
    a, b, c, d, _ = _corners(flight, 0.0, flight.run + flight.tread)
    return (*edges, *_chain(np.array([a, b]), why), *_chain(np.array([c, d]), why))


def _corners(flight: Flight, start: float, end: float, wider: float = 0.0) -> Array:
    half = flight.width / 2 + wider
    corners = [(start, half), (end, half), (end, -half), (start, -half), (start, half)]
    return flight.foot.apply(np.array(corners))


def _chain(points: Array, why: Beyond) -> Iterator[Edge]:
    return (Edge((a[0], a[1]), (b[0], b[1]), why) for a, b in itertools.pairwise(points.tolist()))


def _drops(side: Side, mobility: Mobility) -> Iterator[Edge]:
    """Where there is no ground for a foot, within a step down or a stride across."""
    obstacle = side.obstacle
    if obstacle.shape is Shape.ROUGH:
        return
    for run in side.runs(side.top - side.across > mobility.step + ROUNDING):
        height, name = float((side.top - side.below)[run].max()), f'"{obstacle.name}"'
        why = mobility.judge_step(name, height)
        if obstacle.shape is Shape.HOLE:
            why = mobility.judge_gap(f"the hole {name}", min(obstacle.size[:2]))
        if why:
            yield from _chain(side.ends(run), why)


def _judge_surface(obstacle: Obstacle, mobility: Mobility) -> Beyond | None:
    length, _, height = obstacle.size
    if obstacle.shape is Shape.ROUGH:
        return mobility.judge_rough(f'"{obstacle.name}"', height)
    if obstacle.shape is not Shape.RAMP or (height <= mobility.step and length <= mobility.gap):
        return None
    friction = terrain_settings().friction if obstacle.friction is None else obstacle.friction
    return mobility.judge_slope(f'the ramp "{obstacle.name}"', math.atan2(height, length), friction)
