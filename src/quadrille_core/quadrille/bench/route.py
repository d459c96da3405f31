"""One route across Nav2's warehouse map, beside SciPy's Dijkstra on the same grid."""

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
from quadrille.navigation.chart import Chart
from quadrille.navigation.routing import Router, Trip
from quadrille.navigation.shapes import NO_BARRIERS
from quadrille.navigation.shaping import Launch, Manner
from quadrille.world.maps import load_map
from quadrille.world.scenario import Grid, Site

SUMMARY = "a route across nav2/warehouse.yaml, against SciPy's Dijkstra on its full grid"

START, GOAL = (-12.0, -22.0), (12.0, 20.0)
FOOTPRINT = Footprint(0.70, 0.32)


def measure(quick: bool) -> Iterator[Figure]:
    grid = load_map(public_map("nav2/warehouse.yaml"))
    warm_up()
    began = time.process_time()
    chart = Chart(Site(grid=grid), FOOTPRINT)
    preparing = time.process_time() - began
    trip = Trip(Launch(np.array([[*START, 0.0]]), START, 0.0, 0.0), GOAL, Manner(0.6), NO_BARRIERS)
    graph, source = _full_graph(grid)
    repeats = 1 if quick else 5
    ours = _least_time(lambda: Router(chart, trip).alone(), repeats)
    theirs = _least_time(lambda: dijkstra(graph, indices=source), repeats)
    note = f"{ours * 1e3:.1f} ms and {theirs * 1e3:.0f} ms"
    yield Figure(
        "search, smoothing and timing over Dijkstra", ours / theirs, at_most=0.5, note=note
    )
    yield Figure("the roadmap, made once for a map", preparing, "s")


def _least_time(search: Callable[[], Any], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        began = time.process_time()
        found = search()
        times.append(time.process_time() - began if found is not None else math.nan)
    return min(times)


def _full_graph(grid: Grid) -> tuple[Any, int]:
    """Every free cell joined to its eight neighbours, and the number of the start's cell."""
    free = np.pad(~grid.blocked, 1)
    number = np.cumsum(free).reshape(free.shape) - 1
    rows, columns = np.nonzero(free)
    edges = []
    for r, c in ((r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c):
        joined = free[rows + r, columns + c]
        ends = number[rows, columns][joined], number[rows + r, columns + c][joined]
        edges.append((*ends, np.full(joined.sum(), math.hypot(r, c))))
    a, b, lengths = (np.concatenate(part) for part in zip(*edges, strict=True))
    x, y = grid.map_from_grid.inverse().apply(np.array([START]))[0] / grid.resolution
    return coo_matrix((lengths, (a, b))).tocsr(), int(number[int(y) + 1, int(x) + 1])
