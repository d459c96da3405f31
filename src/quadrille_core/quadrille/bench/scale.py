"""How the local transport's cost grows with the fleet, the map and the length of a shift."""

from __future__ import annotations

import math
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

import psutil

from quadrille.bench.figure import Figure
from quadrille.bench.movingai import fleet_scenario, read_tasks
from quadrille.bench.trial import make_scenario
from quadrille.messages.body import Level
from quadrille.report.records import full_records
from quadrille.stage.options import RunOptions
from quadrille.stage.run import Run

SUMMARY = "CPU and memory for 10 to 1,000 key-frame robots, and over an eight-hour patrol"

MAP = "warehouse-10-20-10-2-1"
MEGABYTE = 2**20
HOUR = 3600.0
BUSIEST = 60.0  # s at the start, in which nearly every robot is walking
T = TypeVar("T")


class Cost(NamedTuple):
    """The CPU and memory that one fleet's run took."""

    whole: float  # CPU s per simulated s
    busiest: float
    memory: float  # MB at the peak


def measure(quick: bool) -> Iterator[Figure]:
    read_tasks(MAP)
    duration = 20.0 if quick else math.inf
    few, many = (apart(fleet_cost, count, duration) for count in (10, 100))
    for what, ours, theirs in (
        ("the whole run", many.whole, few.whole),
        ("the first minute", many.busiest, few.busiest),
    ):
        note = f"{ours:.3f} and {theirs:.3f} CPU s per simulated s"
        yield Figure(f"CPU of 100 robots over 10, {what}", ours / theirs, at_most=12, note=note)
        yield Figure(f"100 robots against real time, {what}", 1 / ours, "times", at_least=2)
    yield Figure("peak memory of 100 robots", many.memory, "MB", at_most=1024)
    hours = 0.2 if quick else 8.0
    early, late = apart(patrol_memory, hours * HOUR)
    note = f"{late:.0f} and {early:.0f} MB"
    what = f"memory after {hours:g} h of patrol over {hours / 8:g} h"
    yield Figure(what, late / early, at_most=1.1, note=note)
    for count, duration in () if quick else ((200, 20.0), (1000, 5.0)):
        cost = apart(fleet_cost, count, duration)
        what, note = f"{count:,} robots, the first {duration:g} s", f"{cost.memory:.0f} MB"
        yield Figure(what, cost.whole, "CPU s per simulated s", note=note)


def apart(function: Callable[..., T], *arguments: object) -> T:
    """In a fresh process, so that its memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def fleet_cost(count: int, duration: float) -> Cost:
    """From the first order on, with all records, until all have arrived or for that long."""
    blocked, tasks = read_tasks(MAP)
    scenario = fleet_scenario(MAP, blocked, tasks[:count])
    with tempfile.TemporaryDirectory() as folder:
        options = RunOptions(Path(folder), "local", level=Level.KEYFRAME)
        with Run(scenario, options, full_records(options.out)) as run:
            began = time.process_time()
            run.step_to(min(duration, BUSIEST))
            busiest = (time.process_time() - began) / run.time
            while run.time < duration and not run.finished:
                run.step()
            whole = (time.process_time() - began) / run.time
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / MEGABYTE
    return Cost(whole, busiest, peak)


def patrol_memory(duration: float) -> tuple[float, float]:
    """MB in use an eighth of the way through two crossing patrols, and at their end."""
    scenario = make_scenario(
        {
            "floor": [20, 12],
            "time_limit": duration + 1,
            "robots": [{"name": "ada", "at": [2, 6]}, {"name": "bo", "at": [10, 1]}],
            "orders": [
                {"robot": "ada", "do": "patrol (18, 6) and (2, 6)"},
                {"robot": "bo", "do": "patrol (10, 11) and (10, 1)"},
            ],
        }
    )
    used = []
    with tempfile.TemporaryDirectory() as folder:
        options = RunOptions(Path(folder), "local", level=Level.KEYFRAME)
        with Run(scenario, options, full_records(options.out)) as run:
            for share in (1 / 8, 1):
                run.step_to(duration * share)
                used.append(psutil.Process().memory_info().rss / MEGABYTE)
    return used[0], used[1]
