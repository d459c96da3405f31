"""How exactly, how cheaply and how fast a dynamic robot travels."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from quadrille.bench.figure import Figure
from quadrille.bench.physical import Outing, require_gazebo, run_outing, solo
from quadrille.body.model import load_model
from quadrille.geometry import Array
from quadrille.motion.dynamic.vectors import GRAVITY

SUMMARY = "A dynamic robot's velocity error and cost of transport in a trot, and its running speed"

HELD_TO_TARGETS = ("default", "go2")
OTHERS = ("go1", "a1", "anymal_c", "anymal_b", "b1", "hyq", "solo12")
TROT_SPEED = 1.0  # m/s
START, WIDTH = 2.0, 6.0  # m


def trot(model: str, **robot: str) -> tuple[float, float]:
    """The RMS velocity error and the cost of transport, over the middle 6 m of 10."""
    rows = _stretch(_dash("trot", 10.0, model=model, speed=TROT_SPEED, **robot), 2.5, 8.5)
    error = np.sqrt(np.mean((rows[:, 7] - TROT_SPEED) ** 2 + rows[:, 8] ** 2))
    _, distance, *_, work = rows[-1] - rows[0]
    return float(error), float(work / (load_model(model).mass * GRAVITY * distance))


def run(length: float, **robot: float) -> float:
    """The mean speed over the middle third of a run of that length."""
    rows = _stretch(_dash("run", length, **robot), length / 3, 2 * length / 3)
    time, distance, *_ = rows[-1] - rows[0]
    return float(distance / time)


def measure(quick: bool) -> Iterator[Figure]:
    require_gazebo()
    for model in HELD_TO_TARGETS + (() if quick else OTHERS):
        (error, cost), held = trot(model), model in HELD_TO_TARGETS
        most = 0.05 if held else 0.06
        yield Figure(f"{model} at 1 m/s: velocity error", error, "m/s RMS", most)
        yield Figure(f"{model} at 1 m/s: cost of transport", cost, "", 0.30 if held else None)
    yield Figure('"run to": speed held', run(30.0), "m/s", at_least=2.5)
    yield Figure("the same with `speed: 3.8`", run(45.0, speed=3.8), "m/s", at_least=3.7)


def _dash(gait: str, length: float, **robot: object) -> Outing | None:
    """None unless it ends well."""
    goal = (START + length, WIDTH / 2)
    floor, start = (length + 2 * START, WIDTH), (START, WIDTH / 2, 0.0)
    outing = run_outing(solo(floor, start, f"{gait} to {goal}", **robot))
    return outing if outing.passed(goal) else None


def _stretch(outing: Outing | None, first: float, last: float) -> Array:
    if outing is None:
        return np.full((2, 10), np.nan)
    along = outing.rows[:, 1] - START
    return np.asarray(outing.rows[(along > first) & (along < last)])
