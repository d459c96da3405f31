"""Light traffic on the MovingAI maps, beside three central planners that solve the same tasks."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from quadrille.bench.figure import Figure, UnavailableError
from quadrille.bench.movingai import STEP_TIME, Blocked, Task, lower_bound, read_tasks, run_fleet

SUMMARY = "the delay that light traffic causes, beside that in the plans of HCA*, PIBT and LaCAM"

FLEETS = {
    "random-32-32-10": 50,
    "room-32-32-4": 25,
    "maze-32-32-2": 25,
    "warehouse-10-20-10-2-1": 100,
}


def measure(quick: bool) -> Iterator[Figure]:
    for name, full in FLEETS.items():
        count = full // 5 if quick else full
        yield from run_fleet(name, count)[1]
        blocked, tasks = read_tasks(name)
        central = {planner: solve(blocked, tasks[:count]) for planner, solve in PLANNERS.items()}
        best, bound = min(central, key=central.__getitem__), lower_bound(blocked, tasks[:count])
        note = f"{best}: {STEP_TIME * central[best]:.0f} s and {STEP_TIME * bound:.0f} s"
        what = f"{name}, {count} robots: central over its lower bound"
        yield Figure(what, central[best] / bound, note=note)


def _steps(paths: Sequence[Sequence[Any]]) -> float:
    """Until each agent is at its goal for good, summed; infinite if there is no solution."""
    if not paths:
        return math.inf
    return sum(
        max((t + 1 for t, at in enumerate(path) if at != path[-1]), default=0) for path in paths
    )


def _hca(blocked: Blocked, tasks: Sequence[Task]) -> float:
    try:
        from w9_pathfinding import envs, mapf
    except ImportError:
        raise UnavailableError("needs the package w9-pathfinding") from None
    grid = envs.Grid(np.where(blocked, -1, 1).tolist(), edge_collision=True)
    starts, goals = [task.start[::-1] for task in tasks], [task.goal[::-1] for task in tasks]
    return _steps(mapf.HCAStar(grid).mapf(starts, goals, max_length=600))


def _pymapf(algorithm: str) -> Callable[[Blocked, Sequence[Task]], float]:
    def solve(blocked: Blocked, tasks: Sequence[Task]) -> float:
        try:
            import pymapf
        except ImportError:
            raise UnavailableError("needs the package pymapf") from None
        agents = [pymapf.Agent(str(i), task.start, task.goal) for i, task in enumerate(tasks)]
        problem = pymapf.MAPFProblem(pymapf.GridMap(blocked.astype(int).tolist()), agents)
        solution = pymapf.solve(problem, algorithm, time_limit=120.0)
        return _steps(list(solution.paths.values()) if solution else [])

    return solve


PLANNERS = {"HCA*": _hca, "PIBT": _pymapf("pibt"), "LaCAM": _pymapf("lacam")}
