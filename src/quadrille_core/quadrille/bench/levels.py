"""What a handover between levels does to a trotting robot, and what `auto` saves."""

from __future__ import annotations

import math
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from quadrille.bench.figure import Figure
from quadrille.bench.footing import locomotion_of
from quadrille.bench.physical import FALLEN_TILT, require_gazebo
from quadrille.bench.physics_cost import children_cpu
from quadrille.bench.trial import make_scenario
from quadrille.limits import limits
from quadrille.messages.body import Camera, Level
from quadrille.stage.options import RunOptions
from quadrille.stage.run import Run

SUMMARY = "handovers in mid-stride, and the CPU of a fleet on auto"

ON_CUE = """CONTROL first match
RULE watched
  IF watched THEN set the switches to dynamic
RULE unwatched
  IF NOT watched THEN set the switches to kinematic
"""
CUE = Camera((0.0, 0.0, 2.0), (1.0, 0.0, 0.0))
STAY = (1.1, 1.6)  # s between cues
RUN_UP = 3.0  # s
AFTER = 3  # frames over which a jump in position is looked for
FLEET, NEAR = 20, 2


@dataclass(frozen=True)
class Handovers:
    """What a series of level changes did to one trotting robot."""

    count: int
    falls: int
    position_jump: float  # m, the worst
    velocity_jump: float  # m/s
    slowest: float  # m/s over any second
    phases: tuple[float, ...]


def measure(quick: bool) -> Iterator[Figure]:
    require_gazebo()
    wanted = 10 if quick else 100
    seen = hand_over(wanted)
    tenths = len({int(phase * 10) for phase in seen.phases})
    yield Figure("handovers", seen.count, at_least=wanted, note=f"in {tenths} tenths of the stride")
    yield Figure("falls", seen.falls, at_most=0)
    yield Figure("worst jump in position", 100 * seen.position_jump, "cm", at_most=2)
    yield Figure("worst jump in velocity", seen.velocity_jump, "m/s", at_most=0.15)
    yield Figure("least speed over a second", seen.slowest, "m/s")
    seconds = 2.0 if quick else 6.0
    (auto, near), (dynamic, _) = fleet_cost(None, seconds), fleet_cost(Level.DYNAMIC, seconds)
    yield Figure("robots on auto that stayed dynamic", near, at_least=NEAR, at_most=NEAR)
    yield Figure("CPU of twenty on auto", auto, "s per simulated s")
    yield Figure("CPU of twenty dynamic", dynamic, "s per simulated s")
    yield Figure("ratio", auto / dynamic, at_most=0.2)


def hand_over(count: int, seed: int = 0, model: str = "default") -> Handovers:
    """One robot trots at 1 m/s, and is cued into Gazebo and out again at random times."""
    frame, rng, length = limits().rates.frame, np.random.default_rng(seed), 20 + 2 * count
    robot = {"name": "ada", "at": [1, 2, 0], "speed": 1.0, "model": model}
    order = {"robot": "ada", "do": f"go to ({length - 1}, 2)"}
    scenario = make_scenario({"floor": [length, 4], "robots": [robot], "orders": [order]})
    truths, changes, phases = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sophistication.rules").write_text(ON_CUE, encoding="utf-8")
        with Run(scenario, RunOptions(None, "local", seed, rules_dir=Path(folder))) as run:
            run.step_to(RUN_UP)
            switcher = run.stage.switcher
            for _ in range(count + 1):
                until = run.time + rng.uniform(*STAY)
                while run.time < until:
                    before = run.stage.bodies["ada"]
                    phase = locomotion_of(run, "ada").mechanism.clock.phase
                    run.step()
                    truths.append(run.stage.bodies["ada"].truth)
                    if run.stage.bodies["ada"] is not before:
                        changes.append(len(truths) - 1)
                        phases.append(phase)
                switcher.place(None if switcher.camera else CUE)
    poses, at = np.array(truths), np.array(changes, dtype=int)
    velocity = np.diff(poses[:, :3], axis=0, prepend=math.nan) / frame
    coasted = poses[at - 1, :3] + AFTER * frame * velocity[at - 1]
    down, second = np.abs(poses[:, 3:5]).max(axis=1) > FALLEN_TILT, round(1 / frame)
    return Handovers(
        len(at),
        int(np.sum(down[1:] & ~down[:-1])),
        float(np.linalg.norm(poses[at - 1 + AFTER, :3] - coasted, axis=1).max()),
        float(np.linalg.norm(velocity[at] - velocity[at - 1], axis=1).max()),
        float(np.min(poses[second:, 0] - poses[:-second, 0])),
        tuple(phases),
    )


def fleet_cost(level: Level | None, seconds: float) -> tuple[float, int]:
    """The CPU for each simulated second, Gazebo's included, and how many were dynamic throughout.

    Two robots pass the camera. It has the others in view too, from 6 m to 30 m away.
    """
    lanes = [2.0, 3.5, *(7.5 + 1.4 * lane for lane in range(FLEET - NEAR))]
    content = {
        "floor": [12, 35],
        "camera": {"at": [4, 1.5, 1], "toward": [4, 10, 0], "field_of_view": 3.1},
        "robots": [{"name": f"r{n}", "at": [2.5, y, 0]} for n, y in enumerate(lanes)],
        "orders": [{"robot": f"r{n}", "do": f"go to (11, {y:.1f})"} for n, y in enumerate(lanes)],
    }
    with Run(make_scenario(content), RunOptions(None, "local", 0, level)) as run:
        run.step_to(1.6)
        dynamic, began, start = set(run.stage.bodies), _cpu(), run.time
        while run.time < start + seconds:
            run.step()
            dynamic &= {n for n, body in run.stage.bodies.items() if body.level is Level.DYNAMIC}
        return (_cpu() - began) / (run.time - start), len(dynamic)


def _cpu() -> float:
    return time.process_time() + children_cpu()
