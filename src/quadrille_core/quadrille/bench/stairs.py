"""Flights of stairs, a steep ramp and hard shoves, over many seeds.

A course is the content of a scenario file. `robot` has more keys for its one robot, such as `model`
or `controller`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from quadrille.bench.figure import Figure
from quadrille.bench.physical import ROBOT, require_gazebo, run_outing, solo
from quadrille.bench.terrain import SEEDS, tally
from quadrille.geometry import Point, Pose2

SUMMARY = "A dynamic robot up and down stairs and a 30 degree ramp, and through shoves of 40 N s"

MODELS = ("go2", "default")
FLOOR, FOOT = (9.0, 6.0), (3.0, 3.0)  # m: the floor, and the middle of the lowest riser
STEPS, RISE, TREAD, WIDTH, LANDING = 8, 0.17, 0.28, 1.2, 2.0  # m, but for the first
HIGHER_RISES = (0.20,)  # m, which are measured without a target
APPROACH, SKEW = 1.3, math.radians(15)
RAMP, SLOPE = 1.5, math.radians(30)
SHOVE, SHOVED_AT, PHASES, STRIDE_TIME = 40.0, 2.0, 10, 0.4  # N s, s, and the phases in a stride
COLLAPSED = 0.1  # m of the trunk over the floor
GOLDEN = (math.sqrt(5) - 1) / 2  # its multiples spread evenly, however many are taken


class Course(NamedTuple):
    """A scenario, where its robot must end, and a height that its trunk must pass on the way."""

    content: dict[str, Any]
    goal: Point
    summit: float = 0.0

    def passed(self, seed: int) -> bool:
        """Whether the robot got there and said so, without a fall."""
        outing = run_outing(self.content, seed)
        heights = outing.rows[:, 3]
        stood = heights.min() > COLLAPSED and heights.max() > self.summit
        return bool(stood) and outing.passed(self.goal)


def flight(
    seed: int, rise: float = RISE, known: bool = True, steps: int = STEPS, **robot: Any
) -> Course:
    """Up a flight to a landing, and back."""
    shape = {"name": "flight", "stairs": [steps * TREAD, WIDTH, steps * rise], "steps": steps}
    return _up_and_down(seed, shape, steps * TREAD, steps * rise, known, robot)


def ramp(seed: int, slope: float = SLOPE, known: bool = True, **robot: Any) -> Course:
    """Up a ramp to a landing, and back."""
    height = RAMP * math.tan(slope)
    shape = {"name": "ramp", "ramp": [RAMP, WIDTH, height]}
    return _up_and_down(seed, shape, RAMP, height, known, robot)


def shove(seed: int, impulse: float = SHOVE, **robot: Any) -> Course:
    """A sideways shove in a trot. Twenty seeds take each tenth of the stride from either side."""
    goal, side = (4.0, 3.0), (-1) ** (seed // PHASES)
    time = SHOVED_AT + STRIDE_TIME * (seed % PHASES) / PHASES
    push = {"push": ROBOT, "time": time, "impulse": [0, side * impulse, 0]}
    content = solo(FLOOR, (1.0, 3.0, 0.0), f"trot to {goal}", **robot)
    return Course({**content, "faults": [push]}, goal)


def measure(quick: bool) -> Iterator[Figure]:
    require_gazebo()
    seeds = range(1 if quick else SEEDS)
    for model in MODELS:
        courses: dict[str, Callable[..., Course]] = {
            "17 cm stairs, mapped": flight,
            "17 cm stairs, unmapped": partial(flight, known=False),
            "30 degree ramp": ramp,
            "shove of 40 N s": shove,
        }
        for what, course in courses.items():
            yield tally(f"{model}, {what}", _passes(course, seeds, model))
        for rise in () if quick else HIGHER_RISES:
            passes = _passes(partial(flight, rise=rise), seeds, model)
            what = f"{model}, {100 * rise:.0f} cm stairs, mapped: runs passed"
            yield Figure(what, sum(passes), f"of {len(passes)}")


def _passes(course: Callable[..., Course], seeds: Sequence[int], model: str) -> list[bool]:
    return [course(seed, model=model).passed(seed) for seed in seeds]


def _up_and_down(
    seed: int,
    shape: dict[str, Any],
    length: float,
    height: float,
    known: bool,
    robot: dict[str, Any],
) -> Course:
    """The seed turns the way up by as much as SKEW from the robot's heading, and sets it back."""
    foot = Pose2(*FOOT, SKEW * (1 - 2 * (seed * GOLDEN % 1)))
    start = (round(FOOT[0] - APPROACH - TREAD * (seed % SEEDS) / SEEDS, 3), FOOT[1])
    middle, landing = (foot.compose(Pose2(x, 0.0)) for x in (length / 2, length + LANDING / 2))
    content = solo(FLOOR, (*start, 0.0), f"go to ({landing.x:.2f}, {landing.y:.2f})", **robot)
    content["orders"].append({"robot": ROBOT, "do": f"go to {start}"})
    deck = {"name": "landing", "platform": [LANDING, LANDING, height], "at": list(landing)}
    content["obstacles"] = [{**o, "known": known} for o in ({**shape, "at": list(middle)}, deck)]
    return Course({**content, "time_limit": 90}, start, height)
