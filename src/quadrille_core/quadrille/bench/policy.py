"""A walking policy beside the MPC, on the same courses and seeds."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from quadrille.bench.figure import CONTROLLER_VARIABLE, MODEL_VARIABLE, Figure, UnavailableError
from quadrille.bench.gaits import trot
from quadrille.bench.physical import require_gazebo
from quadrille.bench.stairs import Course, flight, ramp, shove
from quadrille.bench.terrain import SEEDS
from quadrille.body.model import load_model
from quadrille.motion.policy.network import load_policy

SUMMARY = "The policy of --controller beside the MPC: a trot, stairs, a ramp and shoves"

COURSES: dict[str, Callable[..., Course]] = {
    "17 cm stairs": flight,
    "20 cm stairs": partial(flight, rise=0.2),
    "30 degree ramp": ramp,
    "shove of 40 N s": shove,
}


def measure(quick: bool) -> Iterator[Figure]:
    if not (manifest := os.environ.get(CONTROLLER_VARIABLE)):
        raise UnavailableError("needs a policy; give its manifest with --controller, and --model")
    require_gazebo()
    model = os.environ[MODEL_VARIABLE]
    load_policy(Path(manifest), load_model(model))
    sides: dict[str, dict[str, str]] = {"MPC": {}, "policy": {"controller": manifest}}
    for side, keys in sides.items():
        error, cost = trot(model, **keys)
        yield Figure(f"{side} at 1 m/s: velocity error", error, "m/s RMS")
        yield Figure(f"{side} at 1 m/s: cost of transport", cost)
    seeds = range(1 if quick else SEEDS)
    for what, course in COURSES.items():
        for side, keys in sides.items():
            passes = sum(course(seed, model=model, **keys).passed(seed) for seed in seeds)
            yield Figure(f"{side}, {what}: runs passed", passes, f"of {len(seeds)}")
