"""Cheapest paths on a roadmap. A node's weight is the cost of a metre there: 1 or more."""

from __future__ import annotations

import math

import numpy as np

from quadrille.geometry import Array, Point
from quadrille.jit import compiled
from quadrille.navigation.heap import lower, make_heap, pop
from quadrille.navigation.roadmap import Nodes


@compiled
def explore(
    points: Array,
    links: Nodes,
    weights: Array,
    start: Point,
    first: Nodes,
    goal: Point,
    last: Nodes,
) -> tuple[Array, Nodes, int]:
    """A* from `start`, joined to the nodes `first`, to `goal`, joined to the nodes `last`.

    With no `last` it is Dijkstra's search of the whole roadmap. Returns each node's cost and
    parent, and the node from which the goal is best reached, or -1.
    """
    cost = np.full(len(points), math.inf)
    parent = np.full(len(points), -1, np.int32)
    closed = np.zeros(len(points), np.bool_)
    is_last = np.zeros(len(points), np.bool_)
    is_last[last] = True
    aim = 1.0 if len(last) else 0.0
    frontier, size = make_heap(len(points)), 0
    for node in first:
        x, y = points[node, 0], points[node, 1]
        cost[node] = (math.hypot(x - start[0], y - start[1]) + 1e-9) * weights[node]
        size = lower(frontier, size, node, cost[node] + aim * math.hypot(x - goal[0], y - goal[1]))
    best, exit_node = math.inf, -1
    while size and frontier.keys[0] < best:
        node, size = frontier.items[0], pop(frontier, size)
        closed[node] = True
        x, y = points[node, 0], points[node, 1]
        if is_last[node]:
            total = cost[node] + math.hypot(x - goal[0], y - goal[1]) * weights[node]
            if total < best:
                best, exit_node = total, node
        here, weight = cost[node], weights[node]
        for link in range(links.shape[1]):
            other = links[node, link]
            if other < 0 or closed[other] or cost[other] <= here:
                continue
            dx, dy = points[other, 0] - x, points[other, 1] - y
            reached = here + math.sqrt(dx * dx + dy * dy) * (weight + weights[other]) / 2
            if reached < cost[other]:
                cost[other], parent[other] = reached, node
                dx, dy = points[other, 0] - goal[0], points[other, 1] - goal[1]
                size = lower(frontier, size, other, reached + aim * math.sqrt(dx * dx + dy * dy))
    return cost, parent, exit_node


@compiled
def trace(parent: Nodes, node: int) -> Nodes:
    """The nodes from a search's start to `node`."""
    path = []
    while node >= 0:
        path.append(node)
        node = parent[node]
    return np.array(path[::-1], np.int32)


def cheapest_path(
    points: Array,
    links: Nodes,
    weights: Array,
    start: Point,
    first: Nodes,
    goal: Point,
    last: Nodes,
) -> Nodes | None:
    if not len(last):
        return None
    _, parent, exit_node = explore(points, links, weights, start, first, goal, last)
    return trace(parent, exit_node) if exit_node >= 0 else None


def costs_from(points: Array, links: Nodes, weights: Array, start: Point, first: Nodes) -> Array:
    return explore(points, links, weights, start, first, start, first[:0])[0]
