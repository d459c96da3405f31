"""Writes a scenario, runs it and reads its records.

The checks here use only the scenario's file and the records, and none of the product's geometry.
"""

import csv
import itertools
import json
import math
import os
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pytest
import shapely

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
COMMAND = [sys.executable, "-c", "from quadrille.cli.main import main; main()"]
FOOTPRINT = (0.70, 0.32)  # m
LEAST_GAP = 0.12  # m: the promised 0.15, less sway

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the shared inputs are absent")


def robot(name, x, y, yaw=0.0, **more):
    return {"name": name, "at": [x, y, yaw], **more}


def order(name, text, **more):
    return {"robot": name, "do": text, **more}


def box(name, x, y, length, width, height=1.0, **more):
    return {"name": name, "box": [length, width, height], "at": [x, y], **more}


def write_scenario(folder, robots, orders=(), name="scenario.yaml", **keys):
    """On a floor of 10 m by 6 m with a limit of 60 s, unless `keys` say otherwise."""
    ground = {} if "map" in keys else {"floor": [10, 6]}
    content = {"format": 1, **ground, "time_limit": 60, **keys}
    content |= {"robots": list(robots), "orders": list(orders)}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(json.dumps(content, indent=1), encoding="utf-8")
    return folder / name


def open_run(scenario, out=None, observers=(), **options):
    """A run on the local transport, to enter and step. `options` are those of RunOptions."""
    from quadrille.stage.inputs import read_scenario
    from quadrille.stage.options import RunOptions
    from quadrille.stage.run import Run

    options = RunOptions(**{"transport": "local", "out": out, **options})
    return Run(read_scenario(scenario), options, observers)


def run_scenario(scenario, out, **options):
    """Runs it to the end, in this process."""
    with open_run(scenario, out, **options) as run:
        run.step_to_end()
    return Records(scenario, out)


def quadrille(*arguments, cwd=None, env=None, timeout=540):
    """Runs the command in a process of its own."""
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        timeout=timeout,
        capture_output=True,
        text=True,
        check=False,
    )


def rectangles(x, y, yaw, size=FOOTPRINT):
    corners = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) * size @ [0.5, 0.5j]
    points = np.c_[x + 1j * y] + np.exp(1j * np.c_[yaw]) * corners
    return shapely.polygons(np.stack([points.real, points.imag], axis=-1))


@dataclass
class Records:
    scenario: Path
    folder: Path

    @cached_property
    def summary(self):
        return json.loads((self.folder / "summary.json").read_text(encoding="utf-8"))

    @property
    def orders(self):
        return self.summary["orders"]

    @property
    def statuses(self):
        return [entry["status"] for entry in self.orders]

    @cached_property
    def decisions(self):
        with (self.folder / "decisions.jsonl").open(encoding="utf-8") as lines:
            return [json.loads(line) for line in lines]

    @cached_property
    def tracks(self):
        """By name, a record array with the columns of poses.csv."""
        numbers = ("t", "x", "y", "z", "roll", "pitch", "yaw")
        rows = defaultdict(list)
        with (self.folder / "poses.csv").open(newline="", encoding="utf-8") as file:
            for row in csv.DictReader(file):
                rows[row["name"]].append((*(float(row[key]) for key in numbers), row["level"]))
        names = (*numbers, "level")
        return {name: np.rec.fromrecords(track, names=names) for name, track in rows.items()}

    def position(self, name, time=math.inf):
        track = self.tracks[name]
        return tuple(float(np.interp(time, track.t, axis)) for axis in (track.x, track.y))

    def miss(self, name, goal):
        """How far from the goal that robot ended."""
        return math.dist(self.position(name), goal)

    def least_gap(self):
        """Between any two robots' footprints."""
        pairs = itertools.combinations(self._outlines.values(), 2)
        return min((shapely.distance(a, b).min() for a, b in pairs), default=math.inf)

    def least_wall_gap(self):
        """To the floor's edge and its tall boxes. For a map, ask the referee."""
        from ruamel.yaml import YAML

        scenario = YAML(typ="safe").load(self.scenario)
        walls = [shapely.box(0, 0, *scenario["floor"]).exterior] if "floor" in scenario else []
        for obstacle in scenario.get("obstacles", ()):
            if "box" in obstacle and obstacle["box"][2] > 0.25:
                walls += list(rectangles(*[*obstacle["at"], 0][:3], obstacle["box"][:2]))
        pairs = itertools.product(self._outlines.values(), walls)
        return min((shapely.distance(a, b).min() for a, b in pairs), default=math.inf)

    def referee(self):
        """The shared referee's verdict, or None where there is no referee."""
        script = SHARED / "tools" / "referee.py"
        if not script.is_file():
            return None
        command = [sys.executable, script, self.scenario, self.folder]
        judged = subprocess.run(command, capture_output=True, text=True, check=False)
        assert judged.stdout, judged.stderr
        return json.loads(judged.stdout)

    def assert_safe(self):
        assert self.least_gap() >= LEAST_GAP, f"robots came within {self.least_gap():.3f} m"
        assert self.least_wall_gap() > 0, "a robot touched a wall"
        for name, track in self.tracks.items():
            assert max(abs(track.roll).max(), abs(track.pitch).max()) < 0.9, f"{name} fell"

    def assert_success(self, goals=None, tolerance=0.15):
        """Every order done without contact, and each robot in `goals` at its (x, y)."""
        assert set(self.statuses) == {"done"}, self.orders
        self.assert_safe()
        for name, goal in (goals or {}).items():
            assert self.miss(name, goal) <= tolerance, f"{name} ended at {self.position(name)}"
        verdict = self.referee()
        assert verdict is None or verdict["ok"], verdict

    @cached_property
    def _outlines(self):
        robots = {name: track for name, track in self.tracks.items() if track.level[0]}
        return {name: rectangles(track.x, track.y, track.yaw) for name, track in robots.items()}
