"""Paths for a whole crowd by large neighbourhood search, as in MAPF-LNS2.

Each step takes a robot that is badly off, finds who is in the way of a better path, and plans that
group again. The price of a collision rises until there are none, so those with the cheapest
alternatives give way first.
"""

from __future__ import annotations

import math

import numpy as np

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.navigation.crowd_search import (
    FORFEIT,
    CrowdGraph,
    Walkers,
    Workspace,
    book,
    collisions,
    search,
)
from quadrille.navigation.roadmap import Nodes

PRICES = (1.0, 25.0)  # s for a collision in one slot, at first and in the end
WISHFUL = (0.03, 2.0)  # the least and the most that one costs in the path that a robot wishes for
OVERTIME = 0.6  # share of the effort that may be spent beyond it, on collisions alone
GROUP = 4  # robots planned again together, at most
SHUFFLED = 0.25  # share of groups in which the robot that is badly off need not come first


@compiled
def _meetings(graph: CrowdGraph, node: int, slot: int, path: Nodes, separation: float) -> int:
    """The collisions with a path of a robot that is at that node in that slot."""
    points, count = graph.points, 0
    for other in range(max(slot - 1, 0), min(slot + 2, len(path))):
        dx, dy = points[node, 0] - points[path[other], 0], points[node, 1] - points[path[other], 1]
        if dx * dx + dy * dy < separation * separation:
            for k in range(graph.near_starts[node], graph.near_starts[node + 1]):
                count += graph.near[k] == path[other]
    return count


@compiled
def first_collision(graph: CrowdGraph, a: Nodes, b: Nodes, separation: float) -> int:
    """The first slot of path a that collides with path b, or their length."""
    for slot in range(len(a)):
        if _meetings(graph, a[slot], slot, b, separation):
            return slot
    return len(a)


@compiled
def _booked_collisions(graph: CrowdGraph, work: Workspace, path: Nodes, separation: float) -> int:
    """Of a path that is in the timetable, with the others."""
    count = collisions(work.load, path)
    for slot in range(len(path)):
        count -= _meetings(graph, path[slot], slot, path, separation)
    return count


@compiled
def clear_until(graph: CrowdGraph, paths: Nodes, separation: float) -> Nodes:
    """For each path, the slot before which its moves collide with no other's."""
    ends = np.full(len(paths), paths.shape[1], np.int32)
    for a in range(len(paths)):
        for b in range(a):
            slot = first_collision(graph, paths[a], paths[b], separation)
            if slot < paths.shape[1]:
                ends[a], ends[b] = min(ends[a], slot - 1), min(ends[b], slot - 1)
    return ends


@compiled
def _group(
    graph: CrowdGraph, work: Workspace, paths: Nodes, robot: int, wish: Nodes, separation: float
) -> Nodes:
    """The robot, and some of those in the timetable that the path it wishes for collides with."""
    group, count = np.full(GROUP, robot, np.int32), 1
    slots = [slot for slot in range(len(wish)) if work.load[wish[slot], slot]]
    for other in np.random.permutation(len(paths)):
        path = paths[other]
        for slot in slots:
            if other != robot and _meetings(graph, wish[slot], slot, path, separation):
                group[count], count = other, count + 1
                break
        if count == GROUP:
            break
    return group[:count]


@compiled
def _replan(
    graph: CrowdGraph, walkers: Walkers, work: Workspace, paths: Nodes, costs: Array, least: Array,
    group: Nodes, price: float, out: int,
) -> None:  # fmt: skip
    """Plans those robots again, in that order, and keeps the result if it is better.

    One of them is `out` of the timetable already.
    """
    spare, stakes = price * collisions(work.load, paths[out]) - 1e-6, walkers.stakes
    for robot in group:
        spare += stakes[robot] * (costs[robot] - least[robot])
        if robot != out:
            book(graph, work, paths[robot], -1)
            spare += price * collisions(work.load, paths[robot])
    new_paths, new_costs, done = paths[group], costs[group], 0
    for robot in group:
        bound, path = least[robot] + spare / stakes[robot], new_paths[done]
        new_costs[done] = search(graph, walkers, work, robot, price / stakes[robot], bound, path)
        if new_costs[done] == math.inf:
            break
        spare -= stakes[robot] * (new_costs[done] - least[robot])
        spare -= price * collisions(work.load, path)
        book(graph, work, path, 1)
        done += 1
    for k, robot in enumerate(group):
        if done == len(group):
            costs[robot] = new_costs[k]
            for slot in range(paths.shape[1]):
                paths[robot, slot] = new_paths[k, slot]
        else:
            if k < done:
                book(graph, work, new_paths[k], -1)
            book(graph, work, paths[robot], 1)


@compiled
def repair(
    graph: CrowdGraph, walkers: Walkers, work: Workspace, paths: Nodes, costs: Array,
    separation: float, effort: int, seed: int,
) -> None:  # fmt: skip
    """Improves `paths` and their `costs`, with an `effort` that counts the searches' labels.

    Robots whose paths will not do are first planned alone, the last row first.
    """
    np.random.seed(seed)
    count, price = len(paths), PRICES[0]
    least, wish = np.zeros(count), paths[0].copy()
    for robot in range(count):
        least[robot] = search(graph, walkers, work, robot, 0.0, math.inf, wish)
    for robot in range(count):
        book(graph, work, paths[robot], 1)
    for robot in range(count - 1, -1, -1):
        collides = _booked_collisions(graph, work, paths[robot], separation)
        if collides or costs[robot] > least[robot] + FORFEIT / 4:
            book(graph, work, paths[robot], -1)
            group = np.full(1, robot, np.int32)
            _replan(graph, walkers, work, paths, costs, least, group, price, robot)
    work.counters[1] = 0
    regrets = np.zeros(count)
    while work.counters[1] < effort * (1 + OVERTIME):
        late = work.counters[1] >= effort
        price = PRICES[0] * (PRICES[1] / PRICES[0]) ** (work.counters[1] / effort)
        for robot in range(count):
            delay = 0.0 if late else max(costs[robot] - least[robot], 0.0)
            regrets[robot] = delay * walkers.stakes[robot]
            regrets[robot] += price * _booked_collisions(graph, work, paths[robot], separation)
        if regrets.max() < 1.0:
            break
        odds = np.cumsum(regrets)
        for _ in range(np.count_nonzero(regrets) // 4 + 1):
            robot = np.searchsorted(odds, np.random.random() * odds[-1])
            book(graph, work, paths[robot], -1)
            cheap = WISHFUL[0] * (WISHFUL[1] / WISHFUL[0]) ** np.random.random()
            search(graph, walkers, work, robot, cheap, math.inf, wish)
            group = _group(graph, work, paths, robot, wish, separation)
            if np.random.random() < SHUFFLED:
                np.random.shuffle(group)
            _replan(graph, walkers, work, paths, costs, least, group, price, robot)
