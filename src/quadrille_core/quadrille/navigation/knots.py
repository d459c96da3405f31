"""Unties a knot: finds moves, one robot at a time, that take every robot to its goal.

Robots that can go straight to their goals without shutting another out do so. When none can, a few
move at random, and it tries again. Any arrangement that can be reached is reached in the end, so
the search fails only where there is no way or its effort runs out. The answer is then pruned.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.navigation.roadmap import Nodes

Move = tuple[int, Any]  # a robot and the node that it goes to

ANYWHERE = -1  # the goal of a robot that may end where it likes
SOLUTIONS = 6  # of which the shortest is kept
SETTLED_SHARE = 0.3  # chance that a robot at its goal makes the random move offered to it
PARKING_TRIES = 24


class Puzzle(NamedTuple):
    """A knot as a graph with a goal for each robot, and the search's work space."""

    points: Array
    starts: Nodes  # of each node's links in `links`
    links: Nodes
    roomy: NDArray[np.bool_]  # nodes where a robot can wait
    goals: Nodes
    separation: float
    passing: float  # to which that may shrink while one walks by another
    # Work space.
    parent: Nodes
    order: Nodes
    visit: NDArray[np.int64]  # the search that last saw each node
    counters: NDArray[np.int64]  # searches made, and nodes visited


def make_puzzle(
    points: Array,
    pairs: NDArray[np.int64],
    roomy: NDArray[np.bool_],
    goals: Nodes,
    separation: float,
    passing: float = math.inf,
) -> Puzzle:
    """`pairs` are the graph's edges, in both directions."""
    count = len(points)
    pairs = pairs[np.argsort(pairs[:, 0], kind="stable")]
    starts = np.searchsorted(pairs[:, 0], np.arange(count + 1)).astype(np.int32)
    parent, order = np.zeros(count, np.int32), np.zeros(count, np.int32)
    visit, counters = np.zeros(count, np.int64), np.zeros(2, np.int64)
    links = pairs[:, 1].astype(np.int32)
    room = (separation, min(passing, separation))
    return Puzzle(points, starts, links, roomy, goals, *room, parent, order, visit, counters)


@compiled
def _distance(points: Array, a: int, b: int) -> float:
    return math.hypot(points[a, 0] - points[b, 0], points[a, 1] - points[b, 1])


@compiled
def keep_outs(puzzle: Puzzle, places: Nodes, robot: int) -> Array:
    """Rows of x, y and radius round the other robots: less where it starts or must end nearer."""
    discs = np.empty((len(places), 3))
    count = 0
    for other, place in enumerate(places):
        if other != robot and place >= 0:
            radius = min(puzzle.separation, _distance(puzzle.points, places[robot], place) - 1e-6)
            if place == puzzle.goals[other] and puzzle.goals[robot] != ANYWHERE:
                between = _distance(puzzle.points, puzzle.goals[robot], place)
                radius = min(radius, between - 0.05) if between < puzzle.separation else radius
            discs[count, 0], discs[count, 1] = puzzle.points[place, 0], puzzle.points[place, 1]
            discs[count, 2] = radius
            count += 1
    return discs[:count]


@compiled
def _is_crowded(discs: Array, point: Array) -> bool:
    crowded = False
    for x, y, radius in discs:
        crowded |= math.hypot(point[0] - x, point[1] - y) < radius
    return crowded


@compiled
def spread(puzzle: Puzzle, places: Nodes, robot: int, target: int) -> int:
    """Breadth first from a robot, with the others standing. Fills `order` and `parent`.

    Returns how many nodes it reached, or -1 on reaching `target`.
    """
    discs = keep_outs(puzzle, places, robot)
    points, order, visit = puzzle.points, puzzle.order, puzzle.visit
    if target >= 0 and _is_crowded(discs, points[target]):
        target = -1
    discs[:, 2] = np.minimum(discs[:, 2], puzzle.passing)
    puzzle.counters[0] += 1
    search = puzzle.counters[0]
    order[0], visit[places[robot]], puzzle.parent[places[robot]] = places[robot], search, -1
    done, count = 0, 1
    while done < count and order[done] != target:
        node = order[done]
        done += 1
        for k in range(puzzle.starts[node], puzzle.starts[node + 1]):
            other = puzzle.links[k]
            if visit[other] != search:
                visit[other] = search
                free = True
                for d in range(len(discs)):
                    dx, dy = points[other, 0] - discs[d, 0], points[other, 1] - discs[d, 1]
                    if dx * dx + dy * dy < discs[d, 2] * discs[d, 2]:
                        free = False
                        break
                if free:
                    order[count], puzzle.parent[other] = other, node
                    count += 1
    puzzle.counters[1] += done + 10
    return -1 if done < count else count


@compiled
def _shuts_nobody_out(puzzle: Puzzle, places: Nodes, robot: int) -> bool:
    """Whether, with this robot at its goal too, the rest could still pass those that are home."""
    home = np.where(places == puzzle.goals, places, -1).astype(np.int32)
    home[robot] = puzzle.goals[robot]
    for other, goal in enumerate(puzzle.goals):
        if goal != ANYWHERE and home[other] < 0:
            home[other] = places[other]
            reached = spread(puzzle, home, other, goal) < 0
            home[other] = -1
            if not reached:
                return False
    return True


@compiled
def _finish(puzzle: Puzzle, places: Nodes, moves: list[Move]) -> bool:
    """Sends home every robot that can go harmlessly, and says whether all are home."""
    moved = True
    while moved:
        moved, waiting = False, False
        for robot in np.random.permutation(len(places)):
            goal = puzzle.goals[robot]
            if goal == ANYWHERE or places[robot] == goal:
                continue
            if spread(puzzle, places, robot, goal) < 0 and _shuts_nobody_out(puzzle, places, robot):
                places[robot], moved = goal, True
                moves.append((robot, np.int64(goal)))
            else:
                waiting = True
    return not waiting


@compiled
def _wander(puzzle: Puzzle, places: Nodes, moves: list[Move]) -> None:
    """One robot goes as near as it can to a random point, which packs it into bays and corners."""
    robot = np.random.randint(len(places))
    if places[robot] == puzzle.goals[robot] and np.random.random() > SETTLED_SHARE:
        return
    count = spread(puzzle, places, robot, -1)
    if np.random.random() < 0.3:
        count = max(int(count * np.random.random() ** 2), 1)
    anchor = puzzle.points[puzzle.order[np.random.randint(count)]]
    reach = puzzle.separation * 3 * np.random.random()
    x, y = anchor[0] + reach * np.random.randn(), anchor[1] + reach * np.random.randn()
    best, least, discs = places[robot], math.inf, keep_outs(puzzle, places, robot)
    for node in puzzle.order[:count]:
        off = (puzzle.points[node, 0] - x) ** 2 + (puzzle.points[node, 1] - y) ** 2
        if puzzle.roomy[node] and off < least and not _is_crowded(discs, puzzle.points[node]):
            best, least = node, off
    if best != places[robot]:
        places[robot] = best
        moves.append((robot, np.int64(best)))


@compiled
def _works(puzzle: Puzzle, places: Nodes, moves: list[Move], changed: int) -> bool:
    """Whether the moves, sound before `changed`, can be made and end at the goals."""
    places = places.copy()
    for k, (robot, node) in enumerate(moves):
        if k >= changed and spread(puzzle, places, robot, node) >= 0:
            return False
        places[robot] = node
    return bool(((places == puzzle.goals) | (puzzle.goals == ANYWHERE)).all())


@compiled
def _length(puzzle: Puzzle, places: Nodes, moves: list[Move]) -> float:
    places = places.copy()
    total = 0.0
    for robot, node in moves:
        total += _distance(puzzle.points, places[robot], node) + puzzle.separation
        places[robot] = node
    return total


@compiled
def _prune(puzzle: Puzzle, places: Nodes, moves: list[Move], effort: int) -> list[Move]:
    """Drops runs of moves, long ones first, for as long as the rest still works."""
    run = max(len(moves) // 2, 1)
    while puzzle.counters[1] < effort:
        before, k = len(moves), 0
        while k < len(moves) and puzzle.counters[1] < effort:
            fewer = moves[:k] + moves[k + run :]
            if _works(puzzle, places, fewer, k):
                moves = fewer
            else:
                k += max(run // 2, 1)
        if run == 1 and len(moves) == before:
            break
        run = max(run // 2, 1)
    return moves


@compiled
def _park_nearer(puzzle: Puzzle, places: Nodes, moves: list[Move], effort: int) -> None:
    """Tries, for each move that is not to a goal, places that make the whole shorter."""
    now = places.copy()
    for k in range(len(moves)):
        robot, node = moves[k]
        if node != puzzle.goals[robot] and puzzle.counters[1] < effort:
            reached = puzzle.order[: spread(puzzle, now, robot, -1)].copy()
            best = _length(puzzle, places, moves)
            for _ in range(PARKING_TRIES * 2):
                other = reached[int(len(reached) * np.random.random() ** 2)]
                moves[k] = (robot, np.int64(other))
                length = _length(puzzle, places, moves)
                if puzzle.roomy[other] and length < best and _works(puzzle, places, moves, k + 1):
                    node, best = np.int64(other), length
            moves[k] = (robot, node)
        now[robot] = node


@compiled
def untie(puzzle: Puzzle, places: Nodes, seed: int, effort: int) -> tuple[bool, list[Move]]:
    """Whether a way was found within `effort` visits to nodes, and its moves."""
    np.random.seed(seed)
    puzzle.counters[1] = 0
    best, shortest = [(0, 0)][:0], math.inf
    rounds, found = 2.0, 0
    while puzzle.counters[1] < (effort // 8 if found else effort) and found < SOLUTIONS:
        now, moves = places.copy(), best[:0]
        solved = _finish(puzzle, now, moves)
        direct = solved
        for _ in range(int(rounds)):
            if solved or puzzle.counters[1] > effort:
                break
            for _ in range(1 + int(len(places) * 4 * np.random.random() ** 2)):
                _wander(puzzle, now, moves)
            solved = _finish(puzzle, now, moves)
        if not solved:
            rounds *= 1.15
            continue
        if direct:
            return True, moves
        found += 1
        spent = puzzle.counters[1]
        moves = _prune(puzzle, places, moves, spent + effort // 2)
        if puzzle.passing == puzzle.separation:
            _park_nearer(puzzle, places, moves, spent + effort)
        if _length(puzzle, places, moves) < shortest:
            best, shortest = moves, _length(puzzle, places, moves)
    return found > 0, best
