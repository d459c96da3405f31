"""Runs a scenario that a benchmark has made, and measures it from the stage's truth."""

from __future__ import annotations

import itertools
import json
import math
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from quadrille.body.model import load_model
from quadrille.geometry import Array, Footprint, Point
from quadrille.messages.body import Level
from quadrille.stage.inputs import read_scenario
from quadrille.stage.observer import Observer
from quadrille.stage.options import RunOptions
from quadrille.stage.result import RunResult
from quadrille.stage.run import Run
from quadrille.world.scenario import Scenario

ARRIVAL_RADIUS = 0.25  # m
NEAR = 1.6  # m between centres, beyond which a gap is of no interest


def make_scenario(content: Mapping[str, Any], files: Mapping[str, str] | None = None) -> Scenario:
    """From the keys of a scenario file, and the text of any files beside it."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in {**(files or {}), "scenario.json": json.dumps(content)}.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        return read_scenario(Path(folder, "scenario.json"))


class Tracker(Observer):
    """Keeps every trunk's x, y and yaw at every frame."""

    def __init__(self) -> None:
        self.times: list[float] = []
        self.poses: list[Array] = []

    def on_frame(self, run: Run) -> None:
        self.times.append(run.time)
        self.poses.append(np.array(list(run.stage.poses().values())))


@dataclass(frozen=True, eq=False)
class Trial:
    scenario: Scenario
    result: RunResult
    cpu: float  # s, of this process
    times: Array
    tracks: Mapping[str, Array]  # rows of x, y and yaw

    def arrival_time(self, robot: str, goal: Point) -> float:
        """From which it stayed at its goal; infinite if it ended elsewhere."""
        away = np.flatnonzero(np.hypot(*(self.tracks[robot][:, :2] - goal).T) > ARRIVAL_RADIUS)
        home = away[-1] + 1 if len(away) else 0
        return float(self.times[home]) if home < len(self.times) else math.inf

    def least_gap(self) -> float:
        """Between any two footprints."""
        least = math.inf
        for a, b in itertools.combinations(self.tracks, 2):
            near = np.hypot(*(self.tracks[a][:, :2] - self.tracks[b][:, :2]).T) < NEAR
            if near.any():
                outlines = (
                    outline(self.tracks[name][near], self._footprint(name)) for name in (a, b)
                )
                least = min(least, float(shapely.distance(*outlines).min()))
        return least

    def touches_a_wall(self) -> bool:
        """Of the map."""
        grid = self.scenario.world.grid
        assert grid is not None
        rows, columns = np.nonzero(np.pad(grid.blocked, 1, constant_values=True))
        centres = grid.map_from_grid.apply(
            (np.column_stack([columns, rows]) - 0.5) * grid.resolution
        )
        cells = np.column_stack([centres, np.full(len(rows), grid.map_from_grid.yaw)])
        walls = shapely.STRtree(outline(cells, Footprint(grid.resolution, grid.resolution)))
        return any(
            walls.query(outline(track[::2], self._footprint(name)), "intersects").size
            for name, track in self.tracks.items()
        )

    def _footprint(self, robot: str) -> Footprint:
        return next(load_model(r.model).footprint for r in self.scenario.robots if r.name == robot)


def outline(poses: Array, footprint: Footprint) -> Any:
    """A polygon for each pose."""
    corners = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) * footprint @ np.array([0.5, 0.5j])
    points = (poses[:, 0] + 1j * poses[:, 1])[:, None] + np.exp(1j * poses[:, 2:3]) * corners
    return shapely.polygons(np.stack([points.real, points.imag], axis=-1))


def run_trial(
    scenario: Scenario, seed: int = 0, level: Level | None = Level.KEYFRAME, out: Path | None = None
) -> Trial:
    tracker = Tracker()
    began = time.process_time()
    with Run(scenario, RunOptions(out, "local", seed, level), [tracker]) as run:
        run.step_to_end()
    cpu, poses = time.process_time() - began, np.array(tracker.poses)
    tracks = {robot.name: poses[:, index] for index, robot in enumerate(scenario.robots)}
    return Trial(scenario, run.result(), cpu, np.array(tracker.times), tracks)
