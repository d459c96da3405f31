"""What four trotting robots cost, against Gazebo alone with their servos set once."""

from __future__ import annotations

import time
from collections.abc import Iterator

import numpy as np
import psutil

from quadrille.bench.figure import Figure
from quadrille.bench.physical import require_gazebo
from quadrille.bench.trial import make_scenario
from quadrille.body.model import load_model
from quadrille.messages.body import Level
from quadrille.motion.dynamic.settings import dynamics_settings
from quadrille.motion.dynamic.whole_body import WholeBody
from quadrille.stage.gazebo.physics import Physics
from quadrille.stage.options import RunOptions
from quadrille.stage.run import Run
from quadrille.world.scenario import Scenario

SUMMARY = "CPU of four robots trotting through the whole stack, against bare Gazebo"

LANES = (2.0, 5.0, 8.0, 11.0)  # m
WARM_UP = 3.0  # s


def four_abreast() -> Scenario:
    robots = [{"name": f"r{n}", "at": [2, y, 0], "speed": 1.0} for n, y in enumerate(LANES)]
    orders = [{"robot": f"r{n}", "do": f"trot to (38, {y})"} for n, y in enumerate(LANES)]
    return make_scenario({"format": 1, "floor": [40, 13], "robots": robots, "orders": orders})


def bare(scenario: Scenario, duration: float) -> float:
    """Gazebo's CPU per simulated second, with the servos set once and nothing read meanwhile."""
    model = load_model("default")
    body = WholeBody(model, dynamics_settings().servo)
    stand = body.hold(model.standing_pose, *np.zeros((2, 12)))
    with Physics(scenario.world, 0) as physics:
        for robot in scenario.robots:
            physics.wire.servo(physics.add(robot, np.random.default_rng(0)).number, stand)
        physics.step(WARM_UP)
        before = children_cpu()
        physics.step(duration)
        return (children_cpu() - before) / duration


def whole_stack(scenario: Scenario, duration: float) -> tuple[float, float]:
    """CPU per simulated second: of the stage with the robots' software, and of Gazebo."""
    with Run(scenario, RunOptions(None, "local", 0, Level.DYNAMIC)) as run:
        run.step_to(WARM_UP)
        own, gazebo = time.process_time(), children_cpu()
        run.step_to(WARM_UP + duration)
        own, gazebo = time.process_time() - own, children_cpu() - gazebo
        trotted = all(pose.x > 0.9 * duration for pose in run.stage.poses().values())
    return (own / duration if trotted else float("nan")), gazebo / duration


def measure(quick: bool) -> Iterator[Figure]:
    require_gazebo()
    scenario, duration = four_abreast(), 8.0 if quick else 30.0
    alone, (own, gazebo) = bare(scenario, duration), whole_stack(scenario, duration)
    yield Figure("bare Gazebo, four at rest", alone, "CPU s/s")
    yield Figure("four trotting: stage and robots", own, "CPU s/s")
    yield Figure("four trotting: Gazebo", gazebo, "CPU s/s")
    ratio = (own + gazebo) / alone
    yield Figure("whole stack over bare", ratio, "times", 2.0, note="the aim is 1.5")


def children_cpu() -> float:
    """CPU seconds used by every process that this one has started, such as Gazebo."""
    return float(sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(True)))
