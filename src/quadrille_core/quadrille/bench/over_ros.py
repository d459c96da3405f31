"""What lock-step over DDS costs: a crossing with Gazebo, sixteen robots, and three that idle."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator

import numpy as np
import psutil

from quadrille.bench.figure import Figure, UnavailableError, public_map
from quadrille.bench.trial import make_scenario
from quadrille.limits import limits
from quadrille.messages.body import Level
from quadrille.stage.options import RunOptions
from quadrille.stage.run import Run
from quadrille.stage.transport import default_transport
from quadrille.world.scenario import Scenario

SUMMARY = "speed over ROS 2: four robots on the depot map, sixteen on a ring, and three idle"

ROBOT_MODULE = "quadrille_ros.forked_robots"  # in the command line of each robot and their parent
SETTLING = 0.4  # simulated s, by which every process is up


def measure(quick: bool) -> Iterator[Figure]:
    if default_transport() != "ros":
        raise UnavailableError("needs rclpy and quadrille_ros")
    yield from _idle(3.0 if quick else 10.0)
    yield _real_time_factor("depot crossing, one robot in Gazebo", _depot_crossing(), math.inf, 1)
    if not quick:
        yield _real_time_factor("16 key-frame robots", _ring(16), 10.0, None)


def _real_time_factor(what: str, scenario: Scenario, until: float, least: float | None) -> Figure:
    """From the wall clock, with a note of the wall time that it took to start."""
    launched = time.monotonic()
    with Run(scenario, RunOptions(transport="ros", level=Level.KEYFRAME)) as run:
        run.step_to(SETTLING)
        began = time.monotonic()
        while not run.finished and run.time < until:
            run.step()
        factor = (run.time - SETTLING) / (time.monotonic() - began)
        memory = [robot.memory_full_info() for robot in _robots()]
    resident, own = np.mean([(each.rss, each.pss) for each in memory], axis=0) / 2**20
    note = f"after {began - launched:.0f} s of start-up, with {resident:.0f} MB resident for each "
    note += f"robot, or {own:.0f} MB with shared pages divided"
    return Figure(what, factor, "times real time", at_least=least, note=note)


def _robots() -> list[psutil.Process]:
    (parent,) = (each for each in psutil.Process().children() if ROBOT_MODULE in each.cmdline())
    return parent.children()


def _idle(duration: float) -> Iterator[Figure]:
    robots = [{"name": f"r{i}", "at": [2, 2 + 2 * i], "level": "dynamic"} for i in range(3)]
    scenario = make_scenario({"floor": [8, 8], "robots": robots})
    with Run(scenario, RunOptions(transport="ros", stay_up=True)) as run:
        run.step_to(2.0)
        hosts = _robots()
        before = sum(sum(host.cpu_times()[:2]) for host in hosts)
        run.step_to(2.0 + duration)
        used = sum(sum(host.cpu_times()[:2]) for host in hosts) - before
    cores = used / duration if len(hosts) == len(robots) else math.nan
    note = f"/clock at {1 / limits().rates.frame:g} Hz"
    what = "twelve nodes of three robots that stand in Gazebo"
    yield Figure(what, cores, "cores", at_most=1, note=note)


def _depot_crossing() -> Scenario:
    trips = [
        ("ada", [4, 7.5, 0], "dynamic", "(17, 7)"),
        ("bo", [12, 7.5, math.pi], "kinematic", "(2, 7.5)"),
        ("cy", [9, 3.5, math.pi / 2], "kinematic", "(6.5, 13)"),
        ("di", [6, 11.5, -math.pi / 2], "keyframe", "(9, 2)"),
    ]
    robots = [{"name": name, "at": at, "level": level} for name, at, level, _ in trips]
    orders = [{"robot": name, "do": f"go to {goal}"} for name, _, _, goal in trips]
    depot = str(public_map("nav2/depot.yaml"))
    return make_scenario({"map": depot, "robots": robots, "orders": orders})


def _ring(count: int) -> Scenario:
    turns = [math.tau * i / count for i in range(count)]
    spots = [
        (round(10 + 8 * math.cos(turn), 2), round(10 + 8 * math.sin(turn), 2)) for turn in turns
    ]
    robots = [{"name": f"r{i}", "at": [*spots[i], turn + math.pi]} for i, turn in enumerate(turns)]
    orders = [{"robot": f"r{i}", "do": f"go to {spots[i - count // 2]}"} for i in range(count)]
    return make_scenario({"floor": [20, 20], "robots": robots, "orders": orders})
