"""A working shift in Nav2's depot: rounds, deliveries, people, charging, loss and deaths."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import psutil

from quadrille.bench.figure import Figure, public_map
from quadrille.bench.trial import make_scenario
from quadrille.messages.base import Message
from quadrille.messages.body import Level
from quadrille.messages.orders import OrderStatus, Status
from quadrille.messages.rounds import DONE
from quadrille.stage.observer import Observer
from quadrille.stage.options import RunOptions
from quadrille.stage.run import Run

SUMMARY = "An eight-hour shift of four Go2s in Nav2's depot, with rounds, deliveries and faults"

HOUR, PERIOD = 3600.0, 1800.0  # s
DOWN_TIME = 600.0  # s for which a robot's software stays dead
INTO_A_ROUND = 12.0  # s after a round begins at which one dies, so that it holds a point
NORTH, WEST, SOUTH = math.pi / 2, math.pi, -math.pi / 2
POINTS = {
    "west_door": (1.6, 9.5, WEST),
    "north_column": (6.0, 11.5, 0.0),
    "south_column": (7.6, 2.2, NORTH),
    "stacker": (11.5, 12.0, 0.0),
    "north_wall": (15.1, 13.9, NORTH),
    "rack_1": (19.2, 11.8, 0.0),
    "rack_2": (22.9, 9.0, WEST),
    "cabinet": (28.2, 9.8, NORTH),
    "east_door": (28.8, 3.8, 0.0),
    "pallet_1": (13.0, 5.5, 0.0),
    "pallet_2": (21.1, 1.3, NORTH),
    "pallet_3": (26.5, 7.0, SOUTH),
}
STATIONS = {
    "goods_in": (3.0, 13.0),
    "packing": (10.5, 8.0),
    "store": (28.0, 13.3),
    "goods_out": (11.0, 1.5),
}
CHARGERS = {"dock_1": (1.3, 2.0, WEST), "dock_2": (1.3, 5.5, WEST)}
CHARGES = {"ada": 1.0, "bo": 0.8, "cy": 0.6, "di": 0.4}
WALKS = (  # a third number is the seconds spent there
    [[4.5, 14.2, 120], [4.5, 7.0], [29.0, 6.8, 60], [4.5, 7.0]],
    [[9.3, 1.0, 90], [9.3, 13.5], [26.5, 14.0, 45], [9.3, 13.5]],
)


def shift_keys(duration: float) -> dict[str, Any]:
    """The scenario of a shift of that many seconds. Each hour, the next robot dies."""
    names, deaths = list(CHARGES), range(math.ceil(duration / HOUR))
    points = [{"at": name, "do": "picture"} for name in POINTS]
    return {
        "map": str(public_map("nav2/depot.yaml")),
        "time_limit": duration + PERIOD,
        "places": POINTS | STATIONS | CHARGERS,
        "chargers": list(CHARGERS),
        "rounds": {
            "depot": {"points": points, "every": PERIOD, "times": math.ceil(duration / PERIOD)}
        },
        "demand": {"between": list(STATIONS), "per_hour": 12, "until": duration},
        "people": [
            {"name": f"person_{number}", "path": path, "speed": 1.2, "loop": True}
            for number, path in enumerate(WALKS, 1)
        ],
        "robots": [
            {
                "name": name,
                "model": "go2",
                "at": [6.0, 5.0 + 1.3 * row],
                "battery": {"charge": charge},
            }
            for row, (name, charge) in enumerate(CHARGES.items())
        ],
        "faults": [
            {"loss": 0.2},
            *(
                {
                    "halt": names[n % len(names)],
                    "time": n * HOUR + INTO_A_ROUND,
                    "duration": DOWN_TIME,
                }
                for n in deaths
            ),
        ],
    }


class ShiftWatch(Observer[Run]):
    """The observer of what a run's result leaves out: charges, memory, and who finished what."""

    def __init__(self, settling: float) -> None:
        self._settling = settling
        self.least_charge, self.settled_memory = 1.0, math.nan
        self.finishers: dict[str, set[str]] = defaultdict(set)

    def on_frame(self, run: Run) -> None:
        self.least_charge = min(self.least_charge, *run.stage.batteries.charges.values())
        if run.time >= self._settling and math.isnan(self.settled_memory):
            self.settled_memory = resident_memory()

    def on_message(self, run: Run, robot: str, message: Message) -> None:
        if isinstance(message, OrderStatus) and message.status is Status.DONE:
            self.finishers[message.id].add(message.robot)


def work_a_shift(duration: float, seed: int = 0, *observers: Observer[Run]) -> Iterator[Figure]:
    """Memory is measured from the first hour's end, or from the middle of a shorter shift."""
    watch = ShiftWatch(min(HOUR, duration / 2))
    options = RunOptions(None, "local", seed, Level.KEYFRAME)
    with Run(make_scenario(shift_keys(duration)), options, [watch, *observers]) as run:
        run.step_to(duration)
        run.step_to_end()
        memory = resident_memory()
    result, due = run.result(), len(POINTS) * math.ceil(duration / PERIOD)
    delays = [f.t - f.due for f in result.findings if f.status == DONE]
    inspected = sum(delay <= PERIOD for delay in delays)
    note = f"{inspected} of {due}, the latest {max(delays, default=0):.0f} s into its round"
    yield Figure("points inspected within their period", 100 * inspected / due, "%", None, 99, note)
    yield Figure("points inspected twice", run.rounds.repeats)
    lost = sum(order.status is not Status.DONE for order in result.orders)
    yield Figure("deliveries not done", lost, at_most=0, note=f"of {len(result.orders)}")
    twice = sum(len(robots) > 1 for robots in watch.finishers.values())
    yield Figure("deliveries done twice", twice, at_most=0)
    yield Figure("least charge of any battery", 100 * watch.least_charge, "%", at_least=1)
    growth, note = 100 * (memory / watch.settled_memory - 1), f"to {memory / 1e6:.0f} MB"
    yield Figure("growth of resident memory", growth, "%", at_most=10, note=note)


def measure(quick: bool) -> Iterator[Figure]:
    return work_a_shift(HOUR / 4 if quick else 8 * HOUR)


def resident_memory() -> float:
    """Of this process, in bytes."""
    return float(psutil.Process().memory_info().rss)
