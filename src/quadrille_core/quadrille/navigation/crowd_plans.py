"""A rolling plan: the next stretch of every way through a crowd, as legs that wait for others."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from quadrille.geometry import Array
from quadrille.messages.traffic import Leg
from quadrille.navigation.crowd_graph import CrowdProblem, Walker, places_at
from quadrille.navigation.crowd_repair import clear_until, repair
from quadrille.navigation.crowd_search import SLOT, book, make_workspace
from quadrille.navigation.crowd_smoothing import tighten
from quadrille.navigation.crowd_timing import retime
from quadrille.navigation.dependencies import ordered_legs
from quadrille.navigation.planning_map import PlanningMap
from quadrille.navigation.routing import EDGE_DIP
from quadrille.navigation.settings import settings
from quadrille.navigation.shapes import barrier_gaps
from quadrille.navigation.smoothing import SmoothingMap
from quadrille.navigation.tracks import Track

COARSENESS = 2  # of the roadmap on which crowds are planned


def plan_crowd(
    planning_map: PlanningMap,
    members: Sequence[Walker],
    outsiders: Sequence[Track],
    barriers: Array,
    separation: float,
    seed: int,
) -> tuple[tuple[Leg, ...], tuple[str, ...]]:
    """The legs of all, in order, and the members for which it knows no way.

    `members` are in order of rank. A member's legs end before any collision that is left.
    """
    rules, roadmap = settings().crowds, planning_map.roadmap
    barred = (barrier_gaps(barriers, roadmap.points) < EDGE_DIP) | planning_map.no_wait
    weights = np.where(barred, math.inf, planning_map.weights)
    if not (weights < math.inf).any():
        return (), tuple(member.robot for member in members)
    problem = CrowdProblem(planning_map, weights, barriers, members, separation)
    graph, walkers = problem.graph, problem.walkers
    times = np.arange(round(rules.horizon / SLOT)) * SLOT
    work = make_workspace(len(graph.points), len(times))
    for track in outsiders:
        path = problem.nodes_at(places_at(track.route, times + track.age))
        path[(times + track.age > track.route[-1, 0]) & (not track.parks)] = -1
        book(graph, work, path, 1)
    paths = np.empty((len(members), len(times)), np.int32)
    costs = retime(graph, walkers, problem.meant(), paths)
    effort = rules.effort * max(sum(not member.idle for member in members), 1)
    repair(graph, walkers, work, paths, costs, separation, effort, seed)
    places, room = graph.points[paths], planning_map.room
    ground = SmoothingMap(
        planning_map.field, roadmap, room, weights, barriers, planning_map.one_ways
    )
    tighten(ground, paths, places, separation)
    ends = clear_until(graph, paths, separation)
    slots, robots = np.nonzero(
        ((np.diff(paths) != 0) & (np.arange(1, len(times)) < ends[:, None])).T
    )
    lines = np.stack([places[robots, slots], places[robots, slots + 1]], axis=1)
    names = [members[robot].robot for robot in robots.tolist()]
    legs = ordered_legs(names, lines, separation, times[slots + 1] + SLOT / 2)
    return legs, tuple(problem.cut_off)
