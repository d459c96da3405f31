"""One route across Nav2's warehouse map, beside SciPy's Dijkstra on the same roadmap."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import dijkstra

from quadrille.agent.traffic.warm_up import warm_up
from quadrille.bench.figure import Figure, public_map
from quadrille.geometry import Footprint
from quadrille.navigation.astar import explore
from quadrille.navigation.planning_map import PlanningMap
from quadrille.navigation.routing import Router, Trip
from quadrille.navigation.shapes import NO_BARRIERS
from quadrille.navigation.shaping import PathOptions, StartState
from quadrille.world.maps import load_map
from quadrille.world.scenario import Site

SUMMARY = "a route across nav2/warehouse.yaml, and its search against SciPy's on the same roadmap"

START, GOAL = (-12.0, -22.0), (12.0, 20.0)
FOOTPRINT = Footprint(0.70, 0.32)


def measure(quick: bool) -> Iterator[Figure]:
    grid = load_map(public_map("nav2/warehouse.yaml"))
    warm_up()
    began = time.process_time()
    planning_map = PlanningMap(Site(grid=grid), FOOTPRINT)
    preparing, repeats = time.process_time() - began, 1 if quick else 9
    points, links = planning_map.roadmap.points, planning_map.roadmap.links
    first, last = planning_map.links(START)[:1], planning_map.links(GOAL)[:1]
    start, goal = ((x, y) for x, y in points[[first[0], last[0]]].tolist())
    graph, weights = _graph(planning_map), np.ones(len(points))

    def ours() -> float:
        return float(explore(points, links, weights, start, first, goal, last)[0][last[0]])

    def theirs() -> float:
        return float(dijkstra(graph, indices=first[0], limit=length + 1e-6)[last[0]])

    length = ours()
    yield Figure("our length less SciPy's", abs(length - theirs()), "m", at_most=1e-6)
    times = [_least_time(search, repeats) for search in (ours, theirs)]
    note = "{:.2f} ms and {:.2f} ms".format(*np.multiply(times, 1e3))
    yield Figure("A* over Dijkstra stopped at the goal", times[0] / times[1], at_most=1, note=note)
    at_rest = StartState(np.array([[*START, 0.0]]), START, 0.0, 0.0)
    trip = Trip(at_rest, GOAL, PathOptions(0.6), NO_BARRIERS)
    route = _least_time(lambda: Router(planning_map, trip).alone(), repeats)
    yield Figure("a route, smoothed and timed", route * 1e3, "ms")
    yield Figure("the first route, with the making of the roadmap", (preparing + route) * 1e3, "ms")


def _least_time(search: Callable[[], Any], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        began = time.process_time()
        found = search()
        times.append(time.process_time() - began if found is not None else math.nan)
    return min(times)


def _graph(planning_map: PlanningMap) -> Any:
    """The roadmap's edges with their lengths, as SciPy takes them."""
    points, links = planning_map.roadmap.points, planning_map.roadmap.links
    starts, columns = np.nonzero(links >= 0)
    ends = links[starts, columns]
    lengths = np.hypot(*(points[starts] - points[ends]).T)
    return coo_matrix((lengths, (starts, ends)), (len(points), len(points))).tocsr()
