"""Robots among walls that are not on the map."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely

from quadrille.api import outline, run
from quadrille.bench.figure import Figure
from quadrille.bench.trial import make_scenario
from quadrille.body.model import load_model
from quadrille.geometry import Footprint

SUMMARY = "Random wall-high boxes that only the depth sensor shows"

START, GOAL = (1.5, 3.0), (9.0, 3.0)
SIDES, HEIGHTS, SPEEDS = (0.05, 0.3, 0.8, 1.6), (0.26, 0.4, 1.0), (0.6, 1.2, 2.5)


def measure(quick: bool) -> Iterator[Figure]:
    gaps, arrivals = zip(*(_trial(seed) for seed in range(10 if quick else 100)), strict=True)
    yield Figure(f"runs of {len(gaps)} that touched an unmapped box", gaps.count(0.0), at_most=0)
    yield Figure("least gap to one", min(gaps), "m")
    yield Figure("runs that arrived", 100 * sum(arrivals) / len(gaps), "%", at_least=95)


def _trial(seed: int) -> tuple[float, bool]:
    """One box stands beside or behind the start, and two on the way."""
    rng, footprint = random.Random(seed), load_model("default").footprint
    start = (*START, rng.uniform(-math.pi, math.pi))
    robot = outline(np.array([start]), footprint)[0]
    boxes: list[dict[str, Any]] = []
    shapes = []
    while len(boxes) < 3:
        x = rng.uniform(3, 8) if boxes else START[0] + rng.uniform(-0.8, 0.8)
        at = [x, START[1] + rng.uniform(-0.7, 0.7), rng.uniform(0, math.pi)]
        size = [rng.choice(SIDES[:3]), rng.choice(SIDES), rng.choice(HEIGHTS)]
        shape = outline(np.array([at]), Footprint(*size[:2]))[0]
        if shape.distance(robot) > 0.12 and shape.distance(shapely.Point(GOAL)) > 0.6:
            boxes.append({"name": f"box{len(boxes)}", "box": size, "at": at, "known": False})
            shapes.append(shape)
    ada = {"speed": rng.choice(SPEEDS), "level": rng.choice(["keyframe", "kinematic"])}
    content = {
        "format": 1,
        "floor": [10, 6],
        "time_limit": 60,
        "obstacles": boxes,
        "robots": [{"name": "ada", "at": start, **ada}],
        "orders": [{"robot": "ada", "do": f"go to {GOAL}"}],
    }
    trial = run(make_scenario(content), seed=seed)
    gap = shapely.distance(outline(trial.tracks["ada"], footprint), shapely.union_all(shapes)).min()
    return float(gap), trial.arrival_time("ada", GOAL) < math.inf
