"""Teaching by example: turns a stretch of a recorded run into key poses, as Cybele text."""

from __future__ import annotations

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import ndimage
from scipy.interpolate import PchipInterpolator

from quadrille.body.legs import LEG_NAMES
from quadrille.body.model import RobotModel
from quadrille.choreography.motion_checks import ViolationError
from quadrille.choreography.rehearsal import Rehearsal
from quadrille.geometry import Array, Pose2
from quadrille.language.cybele.effects import Cast
from quadrille.language.cybele.poses import rotations
from quadrille.language.cybele.program import Program
from quadrille.language.cybele.settings import cybele_settings
from quadrille.language.cybele.syntax import Source

AIRBORNE = 0.015  # m above the lowest foot
LONGEST_SWING = 0.5  # s: a foot that stays up for longer is raised, and is not taking a step
STEP_PAUSE = 0.6  # s between steps, within which a robot is still walking
SMOOTHING = 0.12  # s, against the sway of a gait
CLOSEST_KEYS = 0.25  # s
LEVER = 0.4  # m: a radian counts as this much
ENTRY = 1.2  # s to reach the first pose, and to leave the last
STRETCHES = (1.0, 1.15, 1.3, 1.5, 1.75, 2.0, 2.5, 3.0)
PATH, TRUNK, JOINTS = slice(0, 3), slice(3, 9), slice(9, 21)


@dataclass(frozen=True, eq=False)
class Take:
    """One robot's recorded motion, at even times."""

    times: Array
    trunks: Array  # (n, 6): x, y, z, roll, pitch and yaw in the map frame
    angles: Array  # (n, 12)


@dataclass(frozen=True)
class Lesson:
    """The Cybele script that was made from a recorded motion."""

    script: str
    keys: int
    stretch: float  # by which it was slowed, to keep within the limits
    problem: str = ""  # a check that it still fails


def teach(take: Take, model: RobotModel, name: str, tolerance: float, origin: str) -> Lesson:
    """Turns a recorded motion into a script of key poses.

    The key poses stay within `tolerance` [m] of the take, unless they would be too close.
    """
    table, raised = _channels(take, model)
    keys = _key_rows(take.times, table, raised, tolerance)
    first = ""
    for stretch in STRETCHES:
        script = _written(name, origin, take.times, table, raised, keys, stretch)
        try:
            program = Program(Source(Path(f"{name}.cyb"), script))
            Rehearsal(program, Cast("robot", (), lambda _: model)).check()
        except ViolationError as error:
            first = first or str(error)
        else:
            return Lesson(script, len(keys), stretch)
    script = _written(name, origin, take.times, table, raised, keys, 1.0)
    return Lesson(script, len(keys), 1.0, first)


def _channels(take: Take, model: RobotModel) -> tuple[Array, np.typing.NDArray[np.bool_]]:
    """The path, the trunk's offset from it and the joints; and which legs are raised when.

    What the trunk does while the legs step is travel. What it does over planted feet is an offset.
    """
    step, trunks = float(take.times[1] - take.times[0]), take.trunks.copy()
    trunks[:, 5] = np.unwrap(trunks[:, 5])
    feet = (
        model.kinematics.feet(take.angles) @ rotations(trunks).swapaxes(1, 2) + trunks[:, None, :3]
    )
    floor = feet[..., 2].min(axis=1)
    up = feet[..., 2] - floor[:, None] > AIRBORNE
    raised = ndimage.binary_opening(up, np.ones((math.ceil(LONGEST_SWING / step), 1)))
    window = 2 * round(STEP_PAUSE / step) + 1
    stepping = ndimage.maximum_filter1d((up & ~raised).any(axis=1), window)
    smooth = ndimage.gaussian_filter1d(trunks, SMOOTHING / step, axis=0, mode="nearest")
    trunks[stepping] = smooth[stepping]
    planar = trunks[:, [0, 1, 5]]
    moves = np.diff(planar, axis=0, prepend=planar[:1]) * stepping[:, None]
    first = _first_stance(feet[0], up[0], planar[0], model, bool(stepping[0]))
    stance = first + moves.cumsum(axis=0)
    start = Pose2(*stance[0]).inverse()
    path = np.c_[start.apply(stance[:, :2]), stance[:, 2] - stance[0, 2]]
    offset = np.array(
        [Pose2(*a).inverse().compose(Pose2(*b)) for a, b in zip(stance, planar, strict=True)]
    )
    height = trunks[:, 2] - floor + model.standing_feet[0, 2]
    lean = np.c_[offset[:, :2], height, trunks[:, 3:5], offset[:, 2]]
    return np.c_[path, lean, take.angles], raised


def _first_stance(
    feet: Array, up: np.typing.NDArray[np.bool_], trunk: Array, model: RobotModel, stepping: bool
) -> Array:
    """Where the trunk would be if the robot just stood on those feet."""
    if stepping or up.sum() > 2:
        return trunk
    actual, nominal = (
        points[~up, 0] + 1j * points[~up, 1] for points in (feet, model.standing_feet)
    )
    turn = np.vdot(nominal - nominal.mean(), actual - actual.mean()) * np.exp(-1j * trunk[2])
    yaw = trunk[2] + np.angle(turn)
    middle = actual.mean() - np.exp(1j * yaw) * nominal.mean()
    return np.array([middle.real, middle.imag, yaw])


def _key_rows(
    times: Array, table: Array, raised: np.typing.NDArray[np.bool_], tolerance: float
) -> list[int]:
    """Adds the row that is worst served, until all are served well enough."""
    weights = np.ones_like(table) * np.r_[1, 1, LEVER, 1, 1, 1, [LEVER] * 3, [LEVER / 2] * 12]
    weights[:, JOINTS] *= np.repeat(raised, 3, axis=1)
    changes = np.flatnonzero((raised[1:] != raised[:-1]).any(axis=1))
    keys = {0, len(times) - 1}
    keys |= {int(row) + int(raised[row].sum() > raised[row + 1].sum()) for row in changes}
    while True:
        rows = sorted(keys)
        fitted = PchipInterpolator(times[rows], table[rows])(times)
        errors = (np.abs(fitted - table) * weights).max(axis=1)
        errors[np.abs(times[:, None] - times[rows]).min(axis=1) < CLOSEST_KEYS] = 0.0
        if errors.max() <= tolerance:
            return rows
        keys.add(int(errors.argmax()))


def _written(
    name: str,
    origin: str,
    times: Array,
    table: Array,
    raised: np.typing.NDArray[np.bool_],
    keys: list[int],
    stretch: float,
) -> str:
    taken = np.diff(times[keys], prepend=times[0])
    end_steps = np.diff(table[:, PATH], axis=0)[[0, -1]]
    speeds = np.linalg.norm(end_steps, axis=1) / (times[1] - times[0])
    taken[[1, -1]] += speeds / cybele_settings().timing.acceleration  # to start and stop from rest
    travels = bool(np.abs(table[:, PATH]).max() > 0.01)
    poses = [_pose(table[row], raised[row], travels) for row in keys]
    resting = _pose(np.zeros(table.shape[1]), np.zeros(4, bool), travels)
    lines = [
        f"  key({time * stretch:.2f}) {{{pose} }}"
        for time, pose in zip([ENTRY, *taken[1:]], poses, strict=True)
    ]
    lines = lines[poses[0] == resting :]
    if "trunk" in poses[-1] or raised[-1].any():
        lines.append(f"  key({ENTRY * stretch:.2f}) {{}}")
    slowed = f", slowed {stretch:g} times to keep within the limits" * (stretch > 1)
    heading = [f"// {origin}{slowed}.", f"motion {name}() : scope = body, weight = solo {{"]
    return "\n".join([*heading, *lines, "}", "", f"{name}();", ""])


def _pose(row: Array, raised: np.typing.NDArray[np.bool_], travels: bool) -> str:
    parts = {"path": row[PATH]} if travels else {}
    parts |= {"trunk": row[TRUNK]} if np.abs(row[TRUNK]).max() > 0.003 else {}
    parts |= {LEG_NAMES[leg]: row[JOINTS].reshape(4, 3)[leg] for leg in np.flatnonzero(raised)}
    return "".join(
        f" {part} = [{', '.join(f'{math.trunc(1000 * value) / 1000:g}' for value in values)}];"
        for part, values in parts.items()
    )
