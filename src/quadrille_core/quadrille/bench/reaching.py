"""Putting a block from an open box on a table, over seeded layouts; and the time for a posture."""

from __future__ import annotations

import math
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from quadrille.bench.figure import Figure
from quadrille.bench.trial import make_scenario
from quadrille.body.model import load_model
from quadrille.geometry import Array, Pose2
from quadrille.messages.body import Level
from quadrille.messages.orders import Status
from quadrille.spatial import pose_at, to_parent
from quadrille.stage.objects.handler import Handler
from quadrille.stage.options import RunOptions
from quadrille.stage.run import Run
from quadrille.tasks.handling.arm import arm_of, packed
from quadrille.tasks.handling.postures import solve_posture
from quadrille.world.cuboids import Cuboid
from quadrille.world.objects import Kind, Thing, shape_of

SUMMARY = "the time for one posture, and a block from a box to a table, kinematic"
ORDER = "put the block on the table"
POSTURES = 200
RESTING = 0.003  # m between the block and the table's top


@dataclass(frozen=True)
class Trial:
    """The result of one seeded attempt to put the block on the table."""

    seed: int
    placed: bool  # the order was done, and the block truly rests on the table
    clearance: float  # m: the least between any link's collision shape and the box
    reason: str

    @property
    def succeeded(self) -> bool:
        return self.placed and self.clearance > 0


def measure(quick: bool) -> Iterator[Figure]:
    yield Figure("median time for one posture", posture_time() * 1e3, "ms", at_most=10)
    yield from layout_figures(Level.KINEMATIC, 10 if quick else 100, 0.95)


def layout_figures(level: Level, count: int, share: float) -> Iterator[Figure]:
    trials = [try_layout(seed, level) for seed in range(count)]
    failed = "; ".join(f"{t.seed}: {t.reason or 'touched'}" for t in trials if not t.succeeded)
    done = sum(trial.succeeded for trial in trials)
    what = f"blocks put on the table, of {count}, {level}"
    yield Figure(what, done, at_least=math.floor(share * count), note=failed)
    least = min(trial.clearance for trial in trials)
    yield Figure(f"least gap from a link to the box, {level}", least, "m", at_least=0)


def posture_time() -> float:
    """CPU seconds, for goals inside a box at the robot's side: two estimates, three stiffnesses."""
    arm, rng, size = arm_of("default", 0), np.random.default_rng(0), (0.4, 0.3, 0.1)
    box = pose_at((0.25, 0.37, size[2] / 2 - arm.model.standing_height))
    terms = arm.terms(packed((solid.seen_from(box), 0.02) for solid in shape_of(Kind.BOX, size)))
    times = []
    for goal in to_parent(box, rng.uniform((-0.14, -0.09, 0.0), (0.14, 0.04, 0.1), (POSTURES, 3))):
        start = time.process_time()
        solve_posture(arm, terms, goal)
        times.append(time.process_time() - start)
    return statistics.median(times)


def layout(seed: int) -> dict[str, Any]:
    """The box, the table, the block and the robot each vary in size or pose."""
    draw = np.random.default_rng(seed).uniform
    box = draw((0.3, 0.25, 0.06), (0.5, 0.4, 0.14))
    table = draw((0.4, 0.3, 0.1), (0.8, 0.5, 0.3))
    side, around = draw(0.035, 0.06), Pose2(*draw((3.5, 3.5, -math.pi), (4.5, 4.5, math.pi)))
    spot = draw(-1, 1, 2) * (box[:2] / 2 - side - 0.03)
    beside = around.compose(Pose2(draw(0.9, 2.0), 0.0, draw(-math.pi, math.pi)))
    start = around.compose(Pose2(draw(-2.0, -1.2), draw(-1.0, 1.0), draw(-math.pi, math.pi)))
    block = {"size": [side] * 3, "mass": draw(0.05, 0.4), "offset": [*spot, draw(0, math.pi)]}
    return {
        "floor": [8, 8],
        "time_limit": 150,
        "objects": [
            {"name": "box", "kind": "box", "size": [*box], "at": [*around[:2], draw(0, math.pi)]},
            {"name": "table", "kind": "table", "size": [*table], "at": list(beside)},
            {"name": "block", "kind": "block", "inside": "box", **block},
        ],
        "robots": [{"name": "ada", "at": list(start)}],
        "orders": [{"robot": "ada", "do": ORDER}],
    }


def try_layout(seed: int, level: Level) -> Trial:
    scenario = make_scenario(layout(seed))
    clearance = math.inf
    with Run(scenario, RunOptions(transport="local", level=level, seed=seed), ()) as run:
        things = run.stage.objects.things
        while not run.finished:
            run.step_to(run.time + 0.08)
            clearance = min(clearance, link_gap(run, "ada", things["box"]))
        (order,) = run.operator.orders.values()
        block, top = things["block"], things["table"].surface()
    rests = abs(block.bounds.bottom - top.top) < RESTING and not block.carrier
    over = top.distance(np.r_[block.position[:2], top.top]) < RESTING
    placed = order.status is Status.DONE and rests and bool(over)
    return Trial(seed, placed, clearance, order.reason)


def link_gap(run: Run, robot: str, thing: Thing) -> float:
    """From the URDF's own collision shapes, at the robot's true pose, to an object."""
    model = load_model(run.stage.robots[robot].model)
    handler = Handler(robot, model, run.stage.bodies[robot])
    if thing.bounds.distance(handler.map_from_trunk[:3, 3]) > 2 * model.footprint.radius:
        return math.inf
    poses, gaps = model.links.poses(handler.angles), []
    for solid in model.collisions:
        pose: Array = handler.map_from_trunk @ poses[solid.link] @ solid.link_from_solid
        if solid.kind == "sphere":
            gaps.append(math.dist(thing.nearest(pose[:3, 3]), pose[:3, 3]) - solid.size[0] / 2)
        elif thing.bounds.distance(pose[:3, 3]) < max(solid.size) / 2 + 0.03:
            link = Cuboid(pose, tuple(solid.size))
            close = (box for box in thing.solids if box.distance(pose[:3, 3]) < max(solid.size))
            gaps += [link.gap(box) for box in close]
    return float(min(gaps))
