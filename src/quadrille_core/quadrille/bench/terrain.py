"""Unseen steps, gaps, pits and gravel, ramps, and shoves, over many seeds."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from quadrille.bench.figure import Figure
from quadrille.bench.physical import ROBOT, require_gazebo, run_outing, solo

SUMMARY = "A dynamic robot over a terrain course, square and at an angle, and through shoves"

SEEDS, PASS_SHARE = 20, 0.95
LANE, FINISH = (20.0, 2.4), (18.5, 1.2)
PIT_LANE, PIT_FINISH, PIT, PIT_SEEDS = (10.5, 3.0), (9.5, 1.5), 0.8, 10
SHOVED_FINISH, SHOVE = (17.0, 3.0), 12.0  # N s
RAMP, DECK, BRIDGE_HEIGHT = 2.0, 1.5, 0.53  # m, which makes 15 degrees


def course(angle: float = 0.0) -> dict[str, Any]:
    """Every feature spans the lane, turned by `angle`. Only the bridge is on the robot's map."""
    width, middle = LANE[1] if not angle else 3 * LANE[1], LANE[1] / 2

    def feature(name: str, shape: str, length: float, height: float, at: complex) -> dict[str, Any]:
        yaw = angle + math.pi * (name == "down")
        place = {"at": [at.real, middle + at.imag, yaw], "known": shape in ("ramp", "platform")}
        return {"name": name, shape: [length, width, height], **place}

    deck, to_ramp = 13.75 + 0j, cmath.rect((RAMP + DECK) / 2, angle)
    obstacles = [
        feature("sill", "box", 0.4, 0.08, 3.0),
        feature("gutter", "hole", 0.12, 0.3, 5.5),
        feature("gravel", "rough", 2.0, 0.04, 8.5),
        feature("up", "ramp", RAMP, BRIDGE_HEIGHT, deck - to_ramp),
        feature("deck", "platform", DECK, BRIDGE_HEIGHT, deck),
        feature("down", "ramp", RAMP, BRIDGE_HEIGHT, deck + to_ramp),
    ]
    return {**solo(LANE, (1.0, middle, 0.0), f"go to {FINISH}"), "obstacles": obstacles}


def pitted(model: str, seed: int) -> dict[str, Any]:
    """A lane with a sill and a gutter at an angle, and then a pit in the way. None is mapped."""
    rng, middle = np.random.default_rng(seed), PIT_LANE[1] / 2
    angle = math.radians(rng.uniform(15, 35)) * (-1) ** seed
    pit = [5.0 + rng.uniform(1.0, 2.5), middle + rng.uniform(-0.3, 0.3)]
    obstacles = [
        {"name": "sill", "box": [0.4, 9.0, 0.08], "at": [3.0, middle, angle]},
        {"name": "gutter", "hole": [0.12, 9.0, 0.3], "at": [5.0, middle, angle]},
        {"name": "pit", "hole": [PIT, PIT, 0.5], "at": pit},
    ]
    content = solo(PIT_LANE, (1.0, middle, 0.0), f"go to {PIT_FINISH}", model=model)
    return {**content, "obstacles": [{**each, "known": False} for each in obstacles]}


def shoved() -> dict[str, Any]:
    pushes = [
        {"push": ROBOT, "time": t, "impulse": [0, y, 0]} for t, y in ((5, SHOVE), (9, -SHOVE))
    ]
    return {**solo((18.0, 6.0), (1.0, 3.0, 0.0), f"trot to {SHOVED_FINISH}"), "faults": pushes}


def measure(quick: bool) -> Iterator[Figure]:
    require_gazebo()
    seeds = range(1 if quick else SEEDS)
    yield tally("terrain course", [run_outing(course(), seed).passed(FINISH) for seed in seeds])
    angles = [math.radians(35)] if quick else np.radians([15, -25, 35, -15, 25, -35]).tolist()
    angled = [run_outing(course(a), seed).passed(FINISH) for seed, a in enumerate(angles)]
    yield tally("terrain course at 15 to 35 degrees", angled)
    for model in ("go2", "default"):
        tries = range(1 if quick else PIT_SEEDS)
        passes = [run_outing(pitted(model, seed), seed).passed(PIT_FINISH) for seed in tries]
        yield tally(f"{model} past an unseen sill, gutter and pit", passes)
    outings = [run_outing(shoved(), seed) for seed in seeds]
    yield tally("two shoves of 12 N s", [outing.passed(SHOVED_FINISH) for outing in outings])
    stray = max(np.abs(outing.rows[:, 2] - SHOVED_FINISH[1]).max() for outing in outings)
    yield Figure("farthest from its line after a shove", float(stray), "m")


def tally(what: str, passes: list[bool]) -> Figure:
    least = math.ceil(PASS_SHARE * len(passes))
    failed = [seed for seed, passed in enumerate(passes) if not passed]
    note = f"seeds {failed} failed" if failed else ""
    return Figure(
        f"{what}: runs passed", sum(passes), f"of {len(passes)}", at_least=least, note=note
    )
