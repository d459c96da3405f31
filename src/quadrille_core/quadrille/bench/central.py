"""An exact central solver for small fleets on a grid, to hold the robots' own answers against.

One robot moves one cell at a time. With cells of 1.2 m, any such plan keeps the footprints apart.
"""

from __future__ import annotations

import heapq
from collections import deque
from collections.abc import Mapping, Sequence

Cell = tuple[int, int]
Graph = Mapping[Cell, Sequence[Cell]]

MOST_STATES = 300_000


def grid_graph(cells: Sequence[Cell]) -> Graph:
    """Each cell with those of its four neighbours that are among them."""
    free = set(cells)
    return {
        (x, y): [c for c in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)) if c in free]
        for x, y in cells
    }


def distances(graph: Graph, source: Cell) -> dict[Cell, int]:
    found, queue = {source: 0}, deque([source])
    while queue:
        cell = queue.popleft()
        for other in graph[cell]:
            if other not in found:
                found[other] = found[cell] + 1
                queue.append(other)
    return found


def solvable(graph: Graph, starts: Sequence[Cell], goals: Sequence[Cell | None]) -> bool | None:
    """Whether every robot can reach its goal; None if there are too many states to tell.

    A robot whose goal is None may end anywhere.
    """
    if any(cell and cell not in graph for cell in (*starts, *goals)):
        return False
    to_go = [distances(graph, goal) if goal else dict.fromkeys(graph, 0) for goal in goals]
    if any(start not in field for start, field in zip(starts, to_go, strict=True)):
        return False
    first = tuple(starts)
    frontier = [(sum(field[start] for start, field in zip(starts, to_go, strict=True)), first)]
    seen = {first}
    while frontier and len(seen) < MOST_STATES:
        left, state = heapq.heappop(frontier)
        if left == 0:
            return True
        for robot, cell in enumerate(state):
            for other in graph[cell]:
                moved = (*state[:robot], other, *state[robot + 1 :])
                if other not in state and moved not in seen:
                    seen.add(moved)
                    change = to_go[robot][other] - to_go[robot][cell]
                    heapq.heappush(frontier, (left + change, moved))
    return None if frontier else False
