"""Crowds on the MovingAI benchmark maps (Stern et al., 2019), beside a central planner."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quadrille.api import run
from quadrille.bench.central import distances, grid_graph
from quadrille.bench.figure import Figure, public_map
from quadrille.bench.trial import make_scenario, touches_a_wall
from quadrille.geometry import Point
from quadrille.navigation.astar import explore
from quadrille.world.scenario import Scenario

SUMMARY = "the sum of a crowd's arrival times on the MovingAI maps, beside lacam3's"


class Crowd(NamedTuple):
    """The first rows of a map's scenario, with the best known time for them and our target."""

    name: str
    robots: int
    lacam3: float  # s, as recorded after 10 s of search by its authors' program
    target: float  # of ours over that


CROWDS = (
    Crowd("random-32-32-10", 100, 4842, 0.9),
    Crowd("room-32-32-4", 50, 2924, 1.0),
    Crowd("maze-32-32-2", 50, 6596, 1.1),
    Crowd("room-32-32-4", 100, 6538, 1.3),
    Crowd("random-32-32-10", 200, 9850, 1.3),
)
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
    for name in dict.fromkeys(crowd.name for crowd in CROWDS):
        blocked, tasks = read_tasks(name)
        error = astar_error(blocked, tasks[: 50 if quick else None])
        what = f"{name}: A* against the optimal lengths, worst error"
        yield Figure(what, error, "cells", at_most=1e-4)
    for crowd in CROWDS[1:2] if quick else CROWDS:
        yield from measure_crowd(crowd)


def measure_crowd(crowd: Crowd) -> Iterator[Figure]:
    together, figures = run_fleet(crowd.name, crowd.robots)
    blocked, tasks = read_tasks(crowd.name)
    fleet, bound = (
        f"{crowd.name}, {crowd.robots} robots",
        lower_bound(blocked, tasks[: crowd.robots]),
    )
    yield Figure(f"{fleet}: ours over lacam3", together / crowd.lacam3, at_most=crowd.target)
    yield from figures
    yield Figure(f"{fleet}: lacam3 over its lower bound", crowd.lacam3 / (STEP_TIME * bound))


def run_fleet(name: str, count: int) -> tuple[float, list[Figure]]:
    """The sum of the first `count` robots' arrival times, and the figures of its delay and gap."""
    blocked, tasks = read_tasks(name)
    trial = run(fleet_scenario(name, blocked, tasks[:count]), level="keyframe")
    goals = [centre(blocked, task.goal) for task in tasks[:count]]
    together = sum(trial.arrival_time(f"r{i}", goal) for i, goal in enumerate(goals))
    alone = sum(_lone_time(name, index) for index in range(count))
    fleet, note = f"{name}, {count} robots", f"{together:.0f} s and {alone:.0f} s"
    gap = 0.0 if touches_a_wall(trial) else trial.least_gap()
    return together, [
        Figure(f"{fleet}: ours together over alone", together / alone, note=note),
        Figure(f"{fleet}: least gap", gap, "m", at_least=0.15),
    ]


@functools.cache
def _lone_time(name: str, index: int) -> float:
    """That robot's arrival time with the site to itself."""
    scenario, goals = _everyone(name)
    robot, order = scenario.robots[index], scenario.orders[index]
    alone = replace(scenario, robots=(robot,), orders=(order,))
    return run(alone, level="keyframe").arrival_time(robot.name, goals[index])


@functools.cache
def _everyone(name: str) -> tuple[Scenario, list[Point]]:
    """The largest fleet on that map, whose lone runs can share its site, and the goals."""
    blocked, tasks = read_tasks(name)
    tasks = tasks[: max(crowd.robots for crowd in CROWDS)]
    return fleet_scenario(name, blocked, tasks), [centre(blocked, task.goal) for task in tasks]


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
