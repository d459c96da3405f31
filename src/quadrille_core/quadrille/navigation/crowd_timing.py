"""Times a crowd's paths afresh, as early as they can be with the robots in the same order.

So a new plan starts from the old one, however early or late each robot has become.
"""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.navigation.crowd_search import SLOT, CrowdGraph, Walkers, step, unfinished
from quadrille.navigation.roadmap import Nodes

LEEWAY = 5  # slots by which a move may be taken out of turn, if an earlier one's node is not free


@compiled
def _next_move(
    graph: CrowdGraph, to_go: NDArray[np.float32], node: int, path: Nodes, slot: int
) -> tuple[int, int]:
    """The slot at which the path leaves `node`, and the link that follows it best; or none, -1."""
    while slot < len(path):
        passing = slot + 2 < len(path) and path[slot] != node != path[slot + 1] != path[slot]
        link, target = -1, graph.points[path[slot]]
        nearest = math.hypot(graph.points[node, 0] - target[0], graph.points[node, 1] - target[1])
        for k in range(graph.link_starts[node], graph.link_starts[node + 1]):
            to = graph.links[k]
            if passing and to == path[slot + 1]:
                return slot + 1, k
            off = math.hypot(graph.points[to, 0] - target[0], graph.points[to, 1] - target[1])
            if off < nearest and to_go[to] < math.inf:
                link, nearest = k, off
        if link >= 0:
            return slot, link
        slot += 1
    return slot, -1


@compiled
def retime(graph: CrowdGraph, walkers: Walkers, meant: Nodes, paths: Nodes) -> Array:
    """Fills `paths` from those that the robots `meant` to take, and gives the cost of each."""
    count, slots = paths.shape
    nodes, headings = walkers.starts.copy(), walkers.headings.copy()
    ready, costs = np.zeros(count, np.int64), np.zeros(count)
    due, links = np.empty(count, np.int64), np.empty(count, np.int64)
    taken = np.zeros((len(graph.points), count), np.bool_)  # by each robot, where it now stands
    takers = np.zeros(len(graph.points), np.int64)
    left = np.zeros((len(graph.points), 3), np.int64)  # by whom last, when, and when by another
    for robot in range(count):
        paths[robot] = nodes[robot]
        due[robot], links[robot] = _next_move(
            graph, walkers.to_go[robot], nodes[robot], meant[robot], 0
        )
        for near in graph.near[
            graph.near_starts[nodes[robot]] : graph.near_starts[nodes[robot] + 1]
        ]:
            taken[near, robot], takers[near] = True, takers[near] + 1
    while due.min() < meant.shape[1]:
        robot, best = int(due.argmin()), due.min() + LEEWAY + 1
        for other in range(count):
            if due[other] < best and links[other] >= 0:
                to = graph.links[links[other]]
                if takers[to] == taken[to, other]:
                    robot, best = other, due[other]
        node, link = nodes[robot], links[robot]
        to = graph.links[link]
        slow, weight = (
            graph.slowness[node] + graph.slowness[to],
            graph.weights[node] + graph.weights[to],
        )
        length, bearing = graph.lengths[link] / walkers.speeds[robot], graph.bearings[link]
        span, fare = step(length, bearing, headings[robot], slow / 2, weight / 2)
        soonest = ready[robot] + span // 2 + 1
        jump = max(soonest, left[to, 2 if left[to, 0] == robot else 1] + 1)
        if jump >= slots:
            due[robot], links[robot] = meant.shape[1], -1
            continue
        for near in graph.near[graph.near_starts[node] : graph.near_starts[node + 1]]:
            taken[near, robot], takers[near] = False, takers[near] - 1
            if left[near, 0] != robot:
                left[near, 2] = max(left[near, 2], min(left[near, 1], jump))
            if jump >= left[near, 1]:
                left[near, 0], left[near, 1] = robot, jump
        for near in graph.near[graph.near_starts[to] : graph.near_starts[to + 1]]:
            taken[near, robot], takers[near] = True, takers[near] + 1
        costs[robot] += fare + (jump - soonest) * SLOT
        costs[robot] += walkers.leaving[robot] if node == walkers.starts[robot] else 0.0
        ready[robot] += span + jump - soonest
        nodes[robot], headings[robot], paths[robot, jump:] = to, bearing, to
        due[robot], links[robot] = _next_move(
            graph, walkers.to_go[robot], to, meant[robot], due[robot]
        )
    for robot in range(count):
        to_go, goal = walkers.to_go[robot] / walkers.speeds[robot], walkers.goals[robot]
        if goal >= 0 and nodes[robot] != goal:
            costs[robot] += max(slots - 1 - ready[robot], 0) * SLOT
            costs[robot] += unfinished(to_go[walkers.starts[robot]], to_go[nodes[robot]], slots - 1)
    return costs
