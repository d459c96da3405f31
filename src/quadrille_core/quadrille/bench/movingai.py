"""Fleets on the MovingAI benchmark maps (Stern et al., 2019), beside central planners."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quadrille.api import run
from quadrille.bench.central import distances, grid_graph
from quadrille.bench.figure import Figure, UnavailableError, public_map
from quadrille.bench.trial import make_scenario, touches_a_wall
from quadrille.geometry import Point
from quadrille.navigation.astar import explore
from quadrille.world.scenario import Scenario

SUMMARY = "the delay that traffic causes on the MovingAI maps, beside central planners' own"

FLEETS = {
    "random-32-32-10": 50,
    "room-32-32-4": 25,
    "maze-32-32-2": 25,
    "warehouse-10-20-10-2-1": 100,
}
CELL, SPEED = 1.2, 0.6  # m and m/s
STEP_TIME = CELL / SPEED  # s that a central planner's step takes, with instant turns
Cell = tuple[int, int]  # row from the top, and column
Blocked = NDArray[np.bool_]


@dataclass(frozen=True)
class Task:
    """One agent's start and goal in a MovingAI scenario, with its shortest length."""

    start: Cell
    goal: Cell
    optimum: float  # cells, 8-connected and cutting no corner


def read_tasks(name: str) -> tuple[Blocked, list[Task]]:
    lines = public_map(f"movingai/{name}.map").read_text().splitlines()[4:]
    blocked = np.array([[mark not in ".GS" for mark in line] for line in lines if line])
    rows = public_map(f"movingai/{name}-random-1.scen").read_text().splitlines()[1:]
    fields = (row.split()[4:] for row in rows)
    return blocked, [Task((int(y), int(x)), (int(v), int(u)), float(n)) for x, y, u, v, n in fields]


def centre(blocked: Blocked, cell: Cell) -> Point:
    return (round((cell[1] + 0.5) * CELL, 2), round((len(blocked) - cell[0] - 0.5) * CELL, 2))


def fleet_scenario(name: str, blocked: Blocked, tasks: Sequence[Task]) -> Scenario:
    robots = [
        {"name": f"r{i}", "at": [*centre(blocked, task.start), 0], "speed": SPEED}
        for i, task in enumerate(tasks)
    ]
    orders = [
        {"robot": f"r{i}", "do": f"go to {centre(blocked, task.goal)}"}
        for i, task in enumerate(tasks)
    ]
    ground = {"map": str(public_map(f"movingai/{name}.map")), "cell": CELL, "time_limit": 1500}
    return make_scenario({**ground, "robots": robots, "orders": orders})


def measure(quick: bool) -> Iterator[Figure]:
    for name, count in FLEETS.items():
        blocked, tasks = read_tasks(name)
        error = astar_error(blocked, tasks[: 50 if quick else None])
        what = f"{name}: A* against the optimal lengths, worst error"
        yield Figure(what, error, "cells", at_most=1e-4)
        tasks = tasks[: count // 5 if quick else count]
        scenario = fleet_scenario(name, blocked, tasks)
        goals = [centre(blocked, task.goal) for task in tasks]
        trial = run(scenario, level="keyframe")
        together = sum(trial.arrival_time(f"r{i}", goal) for i, goal in enumerate(goals))
        alone = sum(_lone_time(scenario, i, goal) for i, goal in enumerate(goals))
        fleet = f"{name}, {len(tasks)} robots"
        note = f"{together:.0f} s and {alone:.0f} s"
        yield Figure(f"{fleet}: ours together over alone", together / alone, note=note)
        central = {planner: solve(blocked, tasks) for planner, solve in PLANNERS.items()}
        best, bound = min(central, key=central.__getitem__), lower_bound(blocked, tasks)
        note = f"{best}: {STEP_TIME * central[best]:.0f} s and {STEP_TIME * bound:.0f} s"
        yield Figure(f"{fleet}: central over its lower bound", central[best] / bound, note=note)
        gap = 0.0 if touches_a_wall(trial) else trial.least_gap()
        yield Figure(f"{name}: least gap", gap, "m", at_least=0.15)


def _lone_time(scenario: Scenario, index: int, goal: Point) -> float:
    """That robot's arrival time with the site to itself."""
    robot, order = scenario.robots[index], scenario.orders[index]
    alone = replace(scenario, robots=(robot,), orders=(order,))
    return run(alone, level="keyframe").arrival_time(robot.name, goal)


def lower_bound(blocked: Blocked, tasks: Sequence[Task]) -> int:
    """The sum of each agent's shortest four-connected way, in steps."""
    graph = grid_graph([(row, column) for row, column in np.argwhere(~blocked).tolist()])
    return sum(distances(graph, task.start)[task.goal] for task in tasks)


def astar_error(blocked: Blocked, tasks: Sequence[Task]) -> float:
    """The search that plans routes, given the benchmark's own graph."""
    number = np.pad(np.cumsum(~blocked).reshape(blocked.shape) * ~blocked, 1) - 1
    rows, columns = np.nonzero(number >= 0)
    steps = [(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c]
    links = np.empty((len(rows), len(steps)), np.int32)
    for link, (r, c) in enumerate(steps):
        uncut = np.minimum(number[rows + r, columns], number[rows, columns + c]) >= 0
        links[:, link] = np.where(uncut, number[rows + r, columns + c], -1)
    points, weights = np.array([rows - 1, columns - 1], np.float64).T.copy(), np.ones(len(rows))
    worst = 0.0
    for task in tasks:
        first, last = (
            np.array([number[r + 1, c + 1]], np.int32) for r, c in (task.start, task.goal)
        )
        start, goal = ((float(r), float(c)) for r, c in (task.start, task.goal))
        cost, _, _ = explore(points, links, weights, start, first, goal, last)
        worst = max(worst, abs(float(cost[last[0]]) - task.optimum))
    return worst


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
