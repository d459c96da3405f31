"""Runs a scenario under physics through the whole stack, and judges it from Gazebo's truth."""

from __future__ import annotations

import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from quadrille.api import ARRIVAL_RADIUS
from quadrille.bench.figure import UnavailableError
from quadrille.bench.trial import make_scenario
from quadrille.data import data_root
from quadrille.errors import InputError
from quadrille.geometry import Array, Point
from quadrille.messages.body import Level
from quadrille.messages.orders import Status
from quadrille.stage.gazebo.body import GazeboBody
from quadrille.stage.gazebo.server import check_installed
from quadrille.stage.observer import Observer
from quadrille.stage.options import RunOptions
from quadrille.stage.result import RunResult
from quadrille.stage.run import Run

ROBOT = "ada"
FALLEN_TILT = 0.9  # rad
REFEREE = data_root().parent / "shared" / "tools" / "referee.py"


def require_gazebo() -> None:
    try:
        check_installed()
    except InputError as error:
        raise UnavailableError(error.message) from None


def solo(floor: Point, at: Iterable[float], order: str, **robot: Any) -> dict[str, Any]:
    """The keys of a scenario with one dynamic robot and one order."""
    return {
        "format": 1,
        "floor": list(floor),
        "time_limit": 150,
        "robots": [{"name": ROBOT, "at": list(at), "level": "dynamic", **robot}],
        "orders": [{"robot": ROBOT, "do": order}],
    }


class Log(Observer):
    """Records a row a frame: time, the trunk's pose, its velocity in the map, and the work done."""

    def __init__(self) -> None:
        self.rows: list[tuple[float, ...]] = []

    def on_frame(self, run: Run) -> None:
        body = run.stage.bodies[ROBOT]
        assert isinstance(body, GazeboBody)
        east, north, _ = body.report.state.velocity.tolist()
        self.rows.append((run.time, *body.truth, east, north, body.report.work))


@dataclass(frozen=True, eq=False)
class Outing:
    """A finished run under physics: its scenario, its result and its logged rows."""

    content: Mapping[str, Any]
    result: RunResult
    rows: Array

    @property
    def tilt(self) -> float:
        return float(np.abs(self.rows[:, 4:6]).max())

    def passed(self, goal: Point) -> bool:
        """It arrived, said so and never fell. The referee must agree, where there is one."""
        done = all(order.status is Status.DONE for order in self.result.orders)
        there = math.dist(self.rows[-1, 1:3], goal) <= ARRIVAL_RADIUS
        return done and there and self.tilt < FALLEN_TILT and self._refereed()

    def _refereed(self) -> bool:
        if not REFEREE.is_file():
            return True
        poses = [f"{ROBOT},{','.join(map(str, row))}" for row in self.rows[:, :7].tolist()]
        with tempfile.TemporaryDirectory() as folder:
            scenario, table = Path(folder, "scenario.yaml"), Path(folder, "poses.csv")
            scenario.write_text(json.dumps(self.content), encoding="utf-8")
            table.write_text("\n".join(["name,t,x,y,z,roll,pitch,yaw", *poses]), encoding="utf-8")
            command = [sys.executable, str(REFEREE), str(scenario), folder]
            return subprocess.run(command, capture_output=True, check=False).returncode == 0


def run_outing(content: Mapping[str, Any], seed: int = 0, *observers: Observer) -> Outing:
    """Runs a scenario under physics, and ends early if the robot falls."""
    log = Log()
    options = RunOptions(None, "local", seed, Level.DYNAMIC)
    with Run(make_scenario(content), options, [log, *observers]) as run:
        while not run.finished and max(map(abs, log.rows[-1][4:6])) < FALLEN_TILT:
            run.step()
    return Outing(content, run.result(), np.array(log.rows))
