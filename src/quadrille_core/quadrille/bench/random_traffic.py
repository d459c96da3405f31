"""Seeded random maps, fleets and faults: nothing may touch, and what can be done must be."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from quadrille.api import Outcome, run
from quadrille.bench.central import Cell, Graph, distances, grid_graph, solvable
from quadrille.bench.figure import Figure
from quadrille.bench.random_people import LOBBY, closed_on_someone, lobby, resting_places, walks
from quadrille.bench.trial import make_scenario, touches_a_wall
from quadrille.geometry import Point
from quadrille.messages.orders import Status
from quadrille.world.people import RADIUS

SUMMARY = "random maps, fleets, people, priorities, message faults, skews, partitions and deaths"

CELL = 1.2  # m
LEAST_GAP = 0.15  # m
WIDTHS = (CELL, CELL, CELL, 1.3, 1.5, 1.8)  # m of a cell, and so of a corridor, in a mixed case
PASSABLE = 1.5  # m of a corridor in which a Go2 against the wall lets a person by
# Each with the width from which two of it can turn in neighbouring cells.
MODELS = {"default": CELL, "solo12": CELL, "go1": CELL, "anymal_b": 1.5, "anymal_c": 1.8, "b1": 1.8}
SPARE = 0.33  # m between turning circles, with which a robot can pass a dead one any way round
FAULTS = (
    "contact",
    "closed on a person",
    "deadlock",
    "a way was missed",
    "undecided",
    "no blocker named",
)
TIME_LIMIT = 600.0  # s


@dataclass(frozen=True)
class Case:
    """One seeded random map, fleet and set of faults."""

    seed: int
    size: Cell
    graph: Graph
    starts: dict[str, Cell]
    goals: dict[str, Cell]  # an idle robot's is its start
    content: dict[str, Any]
    width: float = CELL  # m of a cell


@dataclass(frozen=True)
class Judgement:
    """The verdict on one case: its least gap, and what went wrong."""

    gap: float
    faults: tuple[str, ...]
    kind: str  # "done", or what the central solver says of a case with a failed order


def centre(cell: Cell, width: float = CELL) -> Point:
    return (round((cell[0] + 0.5) * width, 2), round((cell[1] + 0.5) * width, 2))


def make_case(seed: int, mixed: bool = True) -> Case:
    """One case. Only a `mixed` one may have people, wider corridors and other robots than Go2s."""
    rng, mixer = random.Random(seed), random.Random(f"mixed {seed}")
    width = mixer.choice(WIDTHS) if mixed else CELL
    cells: list[Cell] = []
    while len(cells) < 6:
        size, density = (rng.randint(4, 9), rng.randint(3, 6)), rng.uniform(0.05, 0.45)
        free = grid_graph(
            [(x, y) for x in range(size[0]) for y in range(size[1]) if rng.random() > density]
        )
        parts = [sorted(distances(free, cell)) for cell in free]
        cells = max(parts, key=len, default=[])
    names = [f"r{i}" for i in range(rng.randint(2, min(7, len(cells) // 3)))]
    starts = dict(zip(names, rng.sample(cells, len(names)), strict=True))
    idle = {name: starts[name] for name in names[1:] if rng.random() < 0.2}
    spare = [cell for cell in cells if cell not in idle.values()]
    working = [name for name in names if name not in idle]
    goals = dict(zip(working, rng.sample(spare, len(working)), strict=True))
    robots: list[dict[str, Any]] = [
        {
            "name": name,
            "at": [*centre(starts[name], width), rng.uniform(-math.pi, math.pi)],
            "priority": rng.choice(["low", "normal", "normal", "high", "rush"]),
            "speed": rng.choice([0.4, 0.6, 0.6, 0.6, 1.0]),
        }
        for name in names
    ]
    orders = [
        {
            "robot": name,
            "do": f"go to {centre(goal, width)}",
            "time": rng.choice([0, 0, rng.uniform(0, 8)]),
        }
        for name, goal in goals.items()
    ]
    content = {"map": "site.map", "cell": width, "time_limit": TIME_LIMIT}
    content |= {"robots": robots, "orders": orders, "faults": _faults(rng, names)}
    models = [model for model, least in MODELS.items() if least <= width]
    for robot in robots if mixed and mixer.random() < 0.5 else ():
        robot["model"] = mixer.choice(models)
    if mixed and (count := mixer.choice([0, 0, 1, 2])):
        free_cells, (room, corners) = set(cells) - set(starts.values()), lobby(cells, size)
        cells, size = cells + room, (size[0] + 1 + LOBBY, size[1])
        errands = width >= PASSABLE and all(
            MODELS[r.get("model", "default")] == CELL for r in robots
        )
        ways = walks(mixer, grid_graph(cells), free_cells, corners[:count], errands)
        content["people"] = [
            {
                "name": f"p{index}",
                "path": [centre(cell, width) for cell in way],
                "speed": mixer.uniform(0.6, 1.5),
                "time": mixer.uniform(0, 15),
            }
            for index, way in enumerate(ways)
        ]
    return Case(seed, size, grid_graph(cells), starts, goals | idle, content, width)


def _faults(rng: random.Random, names: list[str]) -> list[dict[str, Any]]:
    faults: list[dict[str, Any]] = []
    if rng.random() < 0.5:
        faults.append({"loss": rng.uniform(0, 0.35), "delay": rng.uniform(0, 0.4)})
    faults += [
        {"skew": name, "seconds": rng.uniform(-5, 5)} for name in names if rng.random() < 0.3
    ]
    if rng.random() < 0.3:
        when = {"time": rng.uniform(0, 12), "duration": rng.uniform(1, 10)}
        faults.append({"partition": rng.choice(names), **when})
    if rng.random() < 0.2:
        faults.append({"halt": rng.choice(names), "time": rng.uniform(1, 12)})
    return faults


def play(case: Case, out: Path | None = None) -> Outcome:
    width, height = case.size
    rows = (
        "".join("." if (x, y) in case.graph else "@" for x in range(width)) for y in range(height)
    )
    text = f"type octile\nheight {height}\nwidth {width}\nmap\n" + "\n".join(reversed(list(rows)))
    scenario = make_scenario(case.content, {"site.map": text})
    return run(scenario, seed=case.seed, level="keyframe", out=out)


def judge(case: Case, trial: Outcome) -> Judgement:
    dead = [halt.robot for halt in trial.scenario.faults.halts if halt.time < trial.times[-1]]
    orders = [order for order in trial.result.orders if order.robot not in dead]
    missed = [order for order in orders if order.status is not Status.DONE]
    gap, faults = trial.least_gap(), []
    if gap < LEAST_GAP or touches_a_wall(trial):
        faults.append("contact")
    if closed_on_someone(trial):
        faults.append("closed on a person")
    if trial.result.sim_time >= TIME_LIMIT:
        faults.append("deadlock")
    for order in missed:
        blockers = {*case.starts, "a person"} - {order.robot}
        if not any(name in order.reason for name in blockers):
            faults.append("no blocker named")
    away = {order.robot for order in missed} | {
        name
        for name, goal in case.goals.items()
        if name not in dead and trial.arrival_time(name, centre(goal, case.width)) == math.inf
    }
    if not away:
        return Judgement(gap, tuple(faults), "done")
    answers = [_had_a_way(case, trial, dead, away - {name}) for name in sorted(away)]
    kind = "missed" if True in answers else "undecided" if None in answers else "impossible"
    faults += {"missed": ["a way was missed"], "undecided": ["undecided"]}.get(kind, [])
    return Judgement(gap, tuple(faults), kind)


def _had_a_way(case: Case, trial: Outcome, dead: list[str], excused: set[str]) -> bool | None:
    """Whether all but the `excused` could have reached their goals, once the people had passed.

    That is from the start; or, if a robot died, from the cells nearest to where the others ended.
    """
    live = [name for name in case.starts if name not in dead]
    berth = max(trial.footprint(name).radius for name in live) + SPARE
    bodies = [(trial.tracks[name][-1, :2], trial.footprint(name).radius) for name in dead]
    bodies += [(np.array(place), RADIUS) for place in resting_places(trial, dead)]

    def clear(a: Cell, b: Cell) -> bool:
        points = np.linspace(centre(a, case.width), centre(b, case.width), 7)
        return all(np.hypot(*(points - at).T).min() >= radius + berth for at, radius in bodies)

    graph = {
        a: [b for b in others if clear(a, b)] for a, others in case.graph.items() if clear(a, a)
    }
    cells, starts = list(graph), [case.starts[name] for name in live]
    if len(cells) < len(live):
        return False
    if dead:
        ends = np.array([trial.tracks[name][-1, :2] for name in live])
        cost = cdist(ends, [centre(cell, case.width) for cell in cells], "sqeuclidean")
        starts = [cells[i] for i in linear_sum_assignment(cost)[1]]
    return solvable(graph, starts, [None if name in excused else case.goals[name] for name in live])


def measure(quick: bool) -> Iterator[Figure]:
    cases = [make_case(seed) for seed in range(50 if quick else 1000)]
    outcomes = {case.seed: judge(case, play(case)) for case in cases}
    kinds = Counter(outcome.kind for outcome in outcomes.values())
    note = ", ".join(f"{n} {kind}" for kind, n in kinds.most_common())
    yield Figure("cases", len(cases), note=note)
    yield Figure("least gap", min(each.gap for each in outcomes.values()), "m", at_least=LEAST_GAP)
    for fault in FAULTS:
        seeds = [seed for seed, outcome in outcomes.items() if fault in outcome.faults]
        yield Figure(fault, len(seeds), "cases", at_most=0, note=f"seeds {seeds}" if seeds else "")
