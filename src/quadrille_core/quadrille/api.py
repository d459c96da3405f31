"""Runs scenarios from Python, so that you can test your own site and rules with pytest."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from quadrille.catalogue import check_config, open_scenario
from quadrille.component import robot_named
from quadrille.data import restoring_settings
from quadrille.errors import InputError, unknown_name
from quadrille.geometry import Array, Footprint, Point, Pose2
from quadrille.messages.base import Decision, Message
from quadrille.messages.body import Level
from quadrille.messages.orders import Status
from quadrille.report.records import full_records
from quadrille.rules.library import check_rules_dir
from quadrille.stage.inputs import footprint_of
from quadrille.stage.observer import Observer
from quadrille.stage.options import RunOptions
from quadrille.stage.result import OrderRecord, RunResult
from quadrille.stage.run import Run
from quadrille.world.config import read_layers
from quadrille.world.loading import reconfigured
from quadrille.world.scenario import Scenario

__all__ = [
    "Decision",
    "InputError",
    "Level",
    "OrderRecord",
    "Outcome",
    "Scenario",
    "Status",
    "load_scenario",
    "run",
]

ARRIVAL_RADIUS = 0.25  # m


@dataclass(frozen=True, eq=False)
class Outcome:
    """How a run went. Poses are the simulator's truth, in the map frame."""

    scenario: Scenario
    result: RunResult
    decisions: tuple[Decision, ...]
    times: Array  # s, of each frame
    tracks: Mapping[str, Array]  # for each robot, a row of x, y and yaw at each of `times`
    footprints: Mapping[str, Footprint] = field(default_factory=dict)  # under the run's settings
    people: Mapping[str, Array] = field(default_factory=dict)  # as `tracks`

    @property
    def ok(self) -> bool:
        """Whether every order was done."""
        return self.result.ok

    @property
    def orders(self) -> tuple[OrderRecord, ...]:
        return self.result.orders

    def pose(self, robot: str, time: float = math.inf) -> Pose2:
        """A robot's pose in the first frame at or after that time; by default, at the end."""
        frame = min(int(self.times.searchsorted(time)), len(self.times) - 1)
        return Pose2(*self._track(robot)[frame].tolist())

    def arrival_time(self, robot: str, goal: Point) -> float:
        """The time from which a robot stayed within 0.25 m of `goal`; infinite if it ended away."""
        away = np.flatnonzero(np.hypot(*(self._track(robot)[:, :2] - goal).T) > ARRIVAL_RADIUS)
        home = away[-1] + 1 if len(away) else 0
        return float(self.times[home]) if home < len(self.times) else math.inf

    def least_gap(self) -> float:
        """Between any two robots' footprints; infinite for one robot."""
        least = math.inf
        for a, b in itertools.combinations(self.tracks, 2):
            apart = np.hypot(*(self.tracks[a][:, :2] - self.tracks[b][:, :2]).T)
            reach = self.footprint(a).radius + self.footprint(b).radius
            near = apart - reach < min(least, apart.min())
            if near.any():
                outlines = (
                    outline(self.tracks[name][near], self.footprint(name)) for name in (a, b)
                )
                least = min(least, float(shapely.distance(*outlines).min()))
        return least

    def footprint(self, robot: str) -> Footprint:
        return self.footprints.get(robot) or footprint_of(robot_named(self.scenario, robot))

    def _track(self, robot: str) -> Array:
        if robot not in self.tracks:
            raise InputError(unknown_name("robot", robot, self.tracks))
        return self.tracks[robot]


@restoring_settings()
def load_scenario(
    path: str | Path, *, config: str | Path | Mapping[str, Any] | None = None
) -> Scenario:
    """Reads and checks it, as `quadrille check` does. Raises InputError."""
    return open_scenario(Path(path), config)


@restoring_settings()
def run(
    scenario: Scenario,
    *,
    seed: int = 0,
    level: Level | str | None = None,
    rules: str | Path | None = None,
    out: str | Path | None = None,
    config: str | Path | Mapping[str, Any] | None = None,
) -> Outcome:
    """Runs it on the local transport until every order has ended.

    The arguments are those of `quadrille run`. With no `out`, nothing is written. `config` may
    also be a mapping by file and key, and holds for this run alone.
    """
    if level not in (None, "auto", *Level):
        raise InputError(unknown_name("level", str(level), ["auto", *Level]))
    rules_dir, folder = (None if path is None else Path(path) for path in (rules, out))
    if rules_dir is not None:
        check_rules_dir(rules_dir)
    if config is not None:
        scenario = reconfigured(scenario, footprint_of, read_layers(config))
        check_config(scenario.config)
    options = RunOptions(
        folder, "local", seed, None if level in (None, "auto") else Level(str(level)), rules_dir
    )
    tracker = _Tracker()
    with Run(scenario, options, [tracker, *full_records(folder)]) as playing:
        playing.step_to_end()
    poses = np.array(tracker.poses)
    tracks = {robot.name: poses[:, index] for index, robot in enumerate(scenario.robots)}
    footprints = {robot.name: footprint_of(robot) for robot in scenario.robots}
    decisions, times = tuple(tracker.decisions), np.array(tracker.times)
    walked = poses[:, len(tracks) :]
    people = {person.name: walked[:, index] for index, person in enumerate(scenario.people)}
    return Outcome(scenario, playing.result(), decisions, times, tracks, footprints, people)


def outline(poses: Array, footprint: Footprint) -> Any:
    """A Shapely polygon for each pose."""
    corners = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) * footprint @ np.array([0.5, 0.5j])
    points = (poses[:, 0] + 1j * poses[:, 1])[:, None] + np.exp(1j * poses[:, 2:3]) * corners
    return shapely.polygons(np.stack([points.real, points.imag], axis=-1))


class _Tracker(Observer):
    def __init__(self) -> None:
        self.times: list[float] = []
        self.poses: list[Array] = []
        self.decisions: list[Decision] = []

    def on_frame(self, run: Run) -> None:
        self.times.append(run.time)
        people = (walker.pose for walker in run.stage.people.walkers)
        self.poses.append(np.array([*run.stage.poses().values(), *people]))

    def on_message(self, run: Run, robot: str, message: Message) -> None:
        if isinstance(message, Decision):
            self.decisions.append(message)
