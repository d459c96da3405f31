"""Reads one robot's motion back from a finished run."""

from __future__ import annotations

import csv
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from rosbags.rosbag2 import Reader, ReaderError

from quadrille.body.model import RobotModel, load_model
from quadrille.choreography.teaching import Take
from quadrille.errors import InputError, unknown_name
from quadrille.geometry import Array
from quadrille.limits import limits
from quadrille.report.bag import BAG
from quadrille.report.cdr import typestore
from quadrille.text import why_unreadable

SHORTEST, LONGEST = 0.5, 300.0  # s
COLUMNS = ("t", "x", "y", "z", "roll", "pitch", "yaw")


def read_take(run: Path, robot: str, start: float, end: float | None) -> tuple[Take, RobotModel]:
    """One robot's recorded motion between two times, and its model. Raises InputError."""
    for file in (run / "poses.csv", run / BAG):
        if (problem := why_unreadable(file)) is not None:
            raise InputError(f"{problem} Name the folder of a finished run.", file)
    poses = _read_poses(run / "poses.csv", robot)
    last = float(poses[-1, 0])
    end = last if end is None else min(end, last)
    if not SHORTEST <= end - start <= LONGEST:
        raise InputError(
            f"a stretch lasts from {SHORTEST:g} to {LONGEST:g} s, and this run ends at {last:g} s. "
            "Choose it with --from and --to.",
            run,
        )
    model, joints = _read_joints(run / BAG, robot)
    times = np.arange(start, end + 1e-9, limits().rates.frame)
    poses[:, -1] = np.unwrap(poses[:, -1])
    trunks, angles = (
        np.column_stack([np.interp(times, table[:, 0], column) for column in table.T[1:]])
        for table in (poses, joints)
    )
    return Take(times, trunks, angles), model


def _read_poses(file: Path, robot: str) -> Array:
    rows, robots = [], set()
    try:
        with file.open(newline="", encoding="utf-8") as lines:
            for row in csv.DictReader(lines):
                robots |= {row["name"]} if row["level"] else set()
                rows += [[float(row[key]) for key in COLUMNS]] if row["name"] == robot else []
    except (OSError, KeyError, TypeError, ValueError, csv.Error):
        raise InputError("this is not the poses.csv of a finished run.", file) from None
    if robot not in robots:
        raise InputError(unknown_name("robot", robot, robots), file)
    return np.array(rows)


def _read_joints(file: Path, robot: str) -> tuple[RobotModel, Array]:
    descriptions: list[tuple[float, dict[str, Any]]] = []
    states: list[tuple[float, dict[str, Any]]] = []
    read = {f"/{robot}/robot_description": descriptions, f"/{robot}/joint_states": states}
    try:
        with Reader(file) as bag:
            topics = [connection for connection in bag.connections if connection.topic in read]
            for connection, stamp, raw in bag.messages(topics):
                message = typestore().deserialize_cdr(raw, connection.msgtype)
                read[connection.topic].append((stamp / 1e9, vars(message)))
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "robot.urdf").write_text(descriptions[0][1]["data"], encoding="utf-8")
            model = load_model(str(Path(folder, "robot.urdf")))
        order = [states[0][1]["name"].index(joint) for joint in model.joint_names]
    except (ReaderError, IndexError, KeyError, ValueError):
        raise InputError(f"it holds no complete record of {robot}'s joints.", file) from None
    return model, np.array([[time, *state["position"][order]] for time, state in states])
