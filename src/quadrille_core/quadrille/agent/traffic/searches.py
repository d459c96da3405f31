"""The route searches that run as jobs. Each sees only its request and the site."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from quadrille.geometry import Array, Footprint, Point
from quadrille.messages.base import Message
from quadrille.messages.stairs import SeenTerrain
from quadrille.messages.travel import SAMPLE_TIME
from quadrille.navigation.clearance import clearance_at
from quadrille.navigation.closed_areas import closed_areas
from quadrille.navigation.impasse import impasse, site_as_seen, stairs_beyond
from quadrille.navigation.obstructions import with_walls
from quadrille.navigation.one_way import against
from quadrille.navigation.planning_map import planning_map_of
from quadrille.navigation.refuge import Refuge, route_aside
from quadrille.navigation.routing import Router, Trip
from quadrille.navigation.settings import settings
from quadrille.navigation.shapes import MARGIN
from quadrille.navigation.shaping import TooTightError
from quadrille.navigation.tracks import Track
from quadrille.world.passable import Mobility
from quadrille.world.scenario import Site

HEAD_START = 2.5  # s that a winner, held by the guard, is taken to leave a robot right before it
LOOK_ROUND = 4.0  # s in which a robot may find unmapped stairs up a mapped edge
WAITING_COST = 15.0  # s charged to a revision that ends short of the goal


class Purpose(Enum):
    """What a search is for."""

    ALONE = auto()  # the route that ignores peers
    OFFER = auto()  # what giving way would cost
    YIELD = auto()  # giving way
    REVIEW = auto()  # whether a quicker way has opened since
    LEGS = auto()  # its part of a joint plan
    ASIDE = auto()  # a place out of people's way


@dataclass(frozen=True, eq=False)
class RouteRequest:
    """All that one search is given."""

    id: int
    purpose: Purpose
    footprint: Footprint
    trip: Trip
    tracks: tuple[Track, ...] = ()
    binding: frozenset[str] = frozenset()  # peers that it is in conflict with, or has given way to
    focus: str = ""  # the one that it must get round, if it cannot get round them all
    way: Array | None = None  # the waypoints of its legs
    refuge: Refuge | None = None
    brief: tuple[int, ...] = ()  # the barriers that are worth a long wait
    walls: tuple[int, ...] = ()  # those that are unmapped walls
    seen: tuple[SeenTerrain, Mobility] | None = None  # stairs that are not on the map
    retreat: bool = False  # the focus is being steered this way, and no knot could move it


@dataclass(frozen=True, eq=False)
class RouteResult(Message):
    """A search's trajectory, or why there is none."""

    id: int
    poses: Array | None = None
    cost: float = math.inf  # s, with any charges
    avoided: frozenset[str] = frozenset()
    lone_length: float = math.inf  # m to the goal with no peer in the way
    escaping: bool = False  # it starts in a closed zone
    passing: Array | None = None  # when it passes each waypoint of its legs
    reason: str = ""  # why there is no route, whatever moves
    crossed: tuple[int, ...] = ()  # or else the barriers in the way
    way_out: Point | None = None  # of a closed zone that it stands in
    leaving: Array | None = None  # the trajectory to there, if it may be worth waiting outside
    threading: bool = False  # it passes unmapped walls as closely as mapped ones
    patience: float = 0.0  # s for which to look for a way that the map lacks


def search(request: RouteRequest, site: Site) -> RouteResult:
    if request.seen is not None:
        ends = (request.trip.start_state.lead, request.trip.goal)
        site = site_as_seen(site, *request.seen, request.footprint, *ends)
        request = replace(request, trip=replace(request.trip, familiar=None))
    planning_map = planning_map_of(site, request.footprint)
    if request.refuge is not None:
        aside = route_aside(planning_map, closed_areas(site, ()), request.trip, request.refuge)
        return RouteResult(request.id, aside)
    room = clearance_at(planning_map.field, *request.trip.goal)
    if request.purpose is Purpose.ALONE and room < planning_map.footprint.width / 2:
        reason = "it is too close to a wall" if room > 0.01 else "it is in a wall or off the map"
        return RouteResult(request.id, reason=reason)
    if request.purpose is Purpose.ALONE and (stairs := planning_map.stairs_at(request.trip.goal)):
        return RouteResult(request.id, reason=f"it is on {stairs}, where no robot stops")
    router = Router(planning_map, request.trip)
    hugs = request.trip.manner.lane is not None and len(request.trip.manner.lane.walls)
    if request.walls and request.way is None and (hugs or router.lone_way is None):
        threading = _among_walls(request, site)
        if threading.lone_way is not None:
            found = _search(replace(request, trip=threading.trip, brief=()), threading, site)
            if found.poses is not None:
                return replace(found, threading=True)
    return _search(request, router, site)


def _among_walls(request: RouteRequest, site: Site) -> Router:
    """A router for which unmapped walls are on the map, so that its roadmap fits between them."""
    trip, walls = request.trip, list(request.walls)
    mapped = with_walls(site, tuple(map(tuple, trip.barriers[walls, :MARGIN].tolist())))
    trip = replace(trip, barriers=np.delete(trip.barriers, walls, axis=0), familiar=None)
    return Router(planning_map_of(mapped, request.footprint), trip)


def _search(request: RouteRequest, router: Router, site: Site) -> RouteResult:
    try:
        if request.way is not None:
            poses, passing = router.along(request.way)
            return RouteResult(request.id, poses, lone_length=_lone_length(router), passing=passing)
        if request.purpose is Purpose.ALONE:
            return _alone(request, router, site)
    except TooTightError as error:
        return RouteResult(
            request.id,
            reason="there is no room to pass or turn at ({:.1f}, {:.1f})".format(*error.point),
        )
    return _revision(request, router)


def _alone(request: RouteRequest, router: Router, site: Site) -> RouteResult:
    if (poses := router.alone()) is not None:
        length, escaping = _lone_length(router), router.is_shut_in
        return RouteResult(
            request.id, poses, _duration(poses), lone_length=length, escaping=escaping
        )
    way_out = router.way_out() if router.is_shut_in else None
    if crossed := tuple(router.crossed_barriers(request.brief).tolist()):
        leaving = None
        if way_out is not None and request.brief:
            leaving = Router(router.planning_map, replace(request.trip, goal=way_out)).alone()
        found = RouteResult(request.id, crossed=crossed, way_out=way_out, leaving=leaving)
        return replace(found, reason=stairs_beyond(*request.seen)) if request.seen else found
    if why := impasse(site, request.footprint, router.start, request.trip.goal):
        return RouteResult(request.id, reason=why.words(), patience=LOOK_ROUND * why.sheer)
    nodes = router.planning_map.links(request.trip.goal)
    kept_out = len(nodes) and router.planning_map.kept_out[nodes].all()
    reason = "it is in a keep-out area" if kept_out else _no_route(router, site)
    return RouteResult(request.id, reason=reason, way_out=way_out)


def _no_route(router: Router, site: Site) -> str:
    zones = router.planning_map.one_ways
    way = Router(router.planning_map.two_way, router.trip).lone_way if len(zones) else None
    if way is None:
        return "no route leads there"
    moves = np.hstack([way[:-1, :2], way[1:, :2]]).tolist()
    wrong = [sum(against(row[None], *move) for move in moves) for row in zones]
    names = [name for name, zone in site.zones.items() if zone.one_way]
    return f"the only way is against the one-way zone {names[int(np.argmax(wrong))]}"


def _revision(request: RouteRequest, router: Router) -> RouteResult:
    """The cheapest revision, counting a charge for each group of peers that it would disturb."""
    lone_length = _lone_length(router)
    least = lone_length / request.trip.manner.speed if lone_length < math.inf else 0.0
    best = RouteResult(request.id, lone_length=lone_length)
    for tracks, delay, charge in _attempts(request):
        if best.cost <= least + charge or (delay and best.poses is not None):
            break
        poses = router.around(tracks, delay, request.retreat)
        if poses is not None:
            short = math.dist(poses[-1, :2], request.trip.goal) > 1e-6
            cost = _duration(poses) + charge + WAITING_COST * short
            if cost < best.cost:
                avoided = frozenset(track.robot for track in tracks)
                best = RouteResult(request.id, poses, cost, avoided, lone_length)
    return best


def _attempts(request: RouteRequest) -> Iterator[tuple[list[Track], float, float]]:
    """The tracks to avoid, their delay, and the charge for ignoring the rest."""
    charge = settings().negotiation.disturbance
    everyone = list(request.tracks)
    if (berth := request.trip.berth) > 0:
        yield [replace(t, separation=t.separation + berth) for t in everyone], 0.0, -charge / 2
    yield everyone, 0.0, 0.0
    if request.purpose is Purpose.REVIEW:
        return
    active = [t for t in everyone if t.robot in request.binding or len(t.route) > 1]
    binding = [track for track in everyone if track.robot in request.binding]
    focus = [track for track in everyone if track.robot == request.focus]
    tried = len(everyone)
    for share, tracks in ((2, active), (3, binding), (5, focus)):
        if 0 < len(tracks) < tried:
            tried = len(tracks)
            yield tracks, 0.0, share * charge
    if focus:
        yield focus, HEAD_START, charge
    if focus and request.retreat:
        yield focus, 4 * HEAD_START, charge


def _duration(poses: Array) -> float:
    return (len(poses) - 1) * SAMPLE_TIME


def _lone_length(router: Router) -> float:
    if router.lone_way is None:
        return math.inf
    return float(np.hypot(*np.diff(router.lone_way[:, :2], axis=0).T).sum())
