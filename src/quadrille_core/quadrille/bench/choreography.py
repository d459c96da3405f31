"""How well robots keep time together, and a group keeps its distance."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from quadrille.bench.figure import Figure
from quadrille.bench.trial import make_scenario
from quadrille.data import data_root
from quadrille.geometry import Array
from quadrille.messages.base import Decision, Message
from quadrille.stage.inputs import read_scenario
from quadrille.stage.observer import Observer
from quadrille.stage.options import RunOptions
from quadrille.stage.run import Run
from quadrille.stage.transport import default_transport
from quadrille.world.scenario import Scenario

SUMMARY = "The timing of the bundled quadrille, and a group of twelve at a door"

ONSET = 0.02  # m that a trunk has moved when a motion shows
LEVER = 0.3  # m: a radian counts as this much
ARRIVED = 0.1  # m
LEAST_DISTANCE = 1.0  # m
BAD_RADIO: list[dict[str, object]] = [{"loss": 0.2, "delay": 0.2}, {"skew": "r3", "seconds": 500}]


class _Watcher(Observer):
    def __init__(self) -> None:
        self.times: list[float] = []
        self.poses: dict[str, list[tuple[float, ...]]] = defaultdict(list)
        self.cues: dict[tuple[object, str], dict[str, float]] = defaultdict(dict)
        self.all_done = False

    def on_frame(self, run: Run) -> None:
        self.times.append(run.time)
        for name, body in run.stage.bodies.items():
            self.poses[name].append(body.truth)

    def on_message(self, run: Run, robot: str, message: Message) -> None:
        if isinstance(message, Decision) and message.ruleset == "script":
            self.cues[message.facts["start"], message.action][robot] = message.t

    def onset(self, robot: str, after: float) -> float:
        first = int(np.searchsorted(self.times, after - 1e-6))
        poses = np.array(self.poses[robot][first:])
        poses[:, 3:] = LEVER * np.unwrap(poses[:, 3:], axis=0)
        moved = np.maximum.accumulate(np.linalg.norm(poses - poses[0], axis=1))
        return float(np.interp(ONSET, moved, self.times[first:]))


def _watch(scenario: Scenario, transport: str) -> _Watcher:
    watcher = _Watcher()
    with Run(scenario, RunOptions(transport=transport, out=None), [watcher]) as run:
        run.step_to_end()
        watcher.all_done = all(order.status == "done" for order in run.operator.orders.values())
    return watcher


def measure(quick: bool) -> Iterator[Figure]:
    transport = "local" if quick else default_transport()
    show = _watch(read_scenario(data_root() / "config" / "shows" / "quadrille.yaml"), transport)
    spreads = [
        np.ptp([show.onset(robot, min(starts.values())) for robot in starts])
        for (_, motion), starts in show.cues.items()
        if motion != "stand"  # which some are doing already
    ]
    spread = 1000 * max(spreads) if show.all_done else np.nan
    yield Figure(f"quadrille, {transport}: widest spread of starts", spread, "ms", at_most=50)
    yield from _door("block", [])
    for formation in () if quick else ("line", "wedge"):
        yield from _door(formation, [])
    yield from () if quick else _door("wedge", BAD_RADIO)


def _door(formation: str, faults: list[dict[str, object]]) -> Iterator[Figure]:
    scenario = {
        "floor": [26, 20],
        "obstacles": [{"box": [0.2, 9.4, 1], "at": [10, y]} for y in (4.7, 15.3)],
        "robots": [
            {"name": f"r{n}", "at": [1.5 + 1.5 * (n // 4), 7.75 + 1.5 * (n % 4)]} for n in range(12)
        ],
        "orders": [{"robot": "r0", "do": f"everyone, go to (20, 10) together in a {formation}"}],
        "faults": faults,
        "time_limit": 300,
    }
    group = _watch(make_scenario(scenario), "local")
    tracks: list[Array] = [np.array(poses)[:, :2] for poses in group.poses.values()]
    nearest = min(np.hypot(*(a - b).T).min() for a, b in itertools.combinations(tracks, 2))
    away = (np.flatnonzero(np.hypot(*(track - track[-1]).T) > ARRIVED) for track in tracks)
    arrivals = [group.times[rows[-1]] if group.all_done else np.nan for rows in away]
    name = f"twelve in a {formation}{', bad radio' if faults else ''}"
    yield Figure(f"{name}: nearest centres", nearest, "m", at_least=LEAST_DISTANCE)
    yield Figure(f"{name}: first to last arrival", float(np.ptp(arrivals)), "s", at_most=3)
    yield Figure(f"{name}: last arrival", max(arrivals), "s")
