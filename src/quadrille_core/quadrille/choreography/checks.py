"""The constraints solver: judges a robot's combined motions before any of them is played."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pinocchio

from quadrille.body.legs import LEG_NAMES
from quadrille.body.model import RobotModel
from quadrille.choreography.mixing import Mixer
from quadrille.errors import InputError
from quadrille.geometry import Array
from quadrille.language.cybele import poses
from quadrille.language.cybele.poses import BODY, HEAD, LEGS, PATH, TRUNK
from quadrille.language.cybele.scheduler import INSTANT
from quadrille.language.cybele.score import Constraint, Cue
from quadrille.language.cybele.settings import cybele_settings
from quadrille.limits import limits
from quadrille.motion.hopping import hop_time
from quadrille.motion.settings import locomotion_settings, skill_settings

FEWEST_SAMPLES, MOST_SAMPLES = 12, 3000  # between one start or end and the next
LIFTED = 0.01  # the share by which a leg has left its foothold, once it bears no weight
ROUNDING = 1.001  # times a limit
JOINT_NAMES = tuple(f"{leg}.{joint}" for leg in LEG_NAMES for joint in poses.JOINTS)
ALL_LEGS = frozenset(LEG_NAMES)


class ViolationError(InputError):
    """The script is well formed, but a robot cannot or may not do it."""


@dataclass(frozen=True)
class _Fault:
    row: int
    parts: frozenset[str]  # the motions in whose scope these are have caused it
    words: str


class Inspector:
    """One robot's. Its cues are given in the order in which they were scheduled."""

    def __init__(self, robot: str, model: RobotModel, top_speed: float | None = None) -> None:
        self._robot, self._model = robot, model
        self._top_speed = top_speed or locomotion_settings().top_speed
        self._margins = cybele_settings().checks
        self._data = model.pinocchio.createData()
        self._passed: set[int] = set()

    def inspect(self, mixer: Mixer, constraints: Sequence[Constraint], start: float = 0.0) -> None:
        """Raises ViolationError. It uses the mixer up."""
        while start < math.inf:
            for cue in mixer.advance(start):
                self._check_jump(cue)
            end = mixer.next_change
            moving = [cue for cue in mixer.active if cue.motion.mask.any()]
            if moving and end - start > INSTANT:
                fastest = max(cue.placing.speed for cue in moving)
                wanted = (end - start) * fastest / limits().rates.frame
                times = np.linspace(
                    start, end, round(np.clip(wanted, FEWEST_SAMPLES, MOST_SAMPLES))
                )
                self._check_span(mixer, times, [c for c in constraints if c.start < end - INSTANT])
            start = end

    def _check_jump(self, cue: Cue) -> None:
        needed = cue.motion.jumps * hop_time(self._model, cue.motion.height)
        if cue.motion.jumps and cue.end - cue.start < needed:
            raise self._error(
                [cue], cue.start, f"gravity makes this take {needed:.2f} s. Lower its speed"
            )

    def _check_span(self, mixer: Mixer, times: Array, constraints: Sequence[Constraint]) -> None:
        rows, step = mixer.rows(times), float(times[1] - times[0])
        gist = hash(((rows.round(6) + 0.0).tobytes(), round(step, 9), len(constraints)))
        if gist in self._passed:
            return
        still = not np.ptp(rows[:, TRUNK], axis=0).any() and not np.ptp(rows[:, LEGS], axis=0).any()
        angles = poses.joint_angles(rows[:1] if still else rows, self._model)
        angles = np.broadcast_to(angles, (len(rows), 12))
        faults = (
            self._joints(rows, angles),
            self._support(rows, angles),
            self._rates(rows, angles, step),
        )
        for fault in (fault for kind in faults for fault in kind):
            raise self._error(self._culprits(mixer, fault.parts), times[fault.row], fault.words)
        for constraint in constraints:
            for time, row, joints in zip(times, rows, angles, strict=True):
                if time >= constraint.start and not constraint.holds(_facts(row, joints)):
                    culprits = self._culprits(mixer, frozenset(poses.PARTS))
                    raise self._error(culprits, time, f"that breaks {constraint.where}")
        self._passed.add(gist)

    def _culprits(self, mixer: Mixer, parts: frozenset[str]) -> list[Cue]:
        culprits = [cue for cue in mixer.active if cue.motion.scope & parts] or list(mixer.active)
        held = mixer.holder
        if held is not None and held.motion.reaches != "stand" and held.motion.scope & parts:
            culprits.append(held)
        return culprits

    def _error(self, cues: Sequence[Cue], time: float, words: str) -> ViolationError:
        named = " with ".join(dict.fromkeys(str(cue.placing.where) for cue in cues))
        error = cues[0].placing.where.error(
            f"{self._robot} cannot do {named}: at {time:.2f} s, {words}."
        )
        return ViolationError(error.message, error.path, error.line)

    def _joints(self, rows: Array, angles: Array) -> Iterator[_Fault]:
        model, head = self._model, skill_settings().head
        beyond = np.maximum(model.lower_limits - angles, angles - model.upper_limits)
        for row, joint in _worst(beyond, 1e-6):
            low, high = model.lower_limits[joint], model.upper_limits[joint]
            words = f"{JOINT_NAMES[joint]} would be at {angles[row, joint]:.2f} rad, outside its joint limits of {low:.2f} to {high:.2f}"
            yield _Fault(row, frozenset((LEG_NAMES[joint // 3],)), words)
        footholds = poses.in_trunk_frame(model.standing_feet, rows[:, TRUNK])
        misses = np.linalg.norm(model.kinematics.feet(angles) - footholds, axis=2) * ~_lifted(rows)
        for row, leg in _worst(misses * (rows[:, LEGS][:, ::4] < 1e-6), self._margins.reach):
            words = f"joint limits keep the {LEG_NAMES[leg]} foot {misses[row, leg]:.3f} m from its foothold. Move the trunk less"
            yield _Fault(row, frozenset(("trunk",)), words)
        for row, axis in _worst(np.abs(rows[:, HEAD]) / (head.pan, head.tilt), ROUNDING):
            words = f"the head would {('pan', 'tilt')[axis]} past its joint limit of {(head.pan, head.tilt)[axis]:g} rad"
            yield _Fault(row, frozenset(("head",)), words)

    def _support(self, rows: Array, angles: Array) -> Iterator[_Fault]:
        """Locomotion moves the weight off one lifted leg. A second needs hips that are at rest."""
        model, margins, lifted = self._model, self._margins, _lifted(rows)
        turned = poses.rotations(rows[:, TRUNK]).swapaxes(1, 2)
        feet = model.kinematics.feet(angles) @ turned + rows[:, None, :3]
        hips = np.array([leg.hip for leg in model.legs]) @ turned + rows[:, None, :3]
        heights = 1 + hips[..., 2] / model.standing_height
        travelling = np.abs(rows[:, PATH]).max(axis=1, keepdims=True) > 1e-3
        for row, leg in _worst(lifted & travelling, 0):
            yield _Fault(row, ALL_LEGS, f"it would travel without the support of {LEG_NAMES[leg]}")
        leaning = np.abs(rows[:, TRUNK]) / np.repeat(
            (margins.walking_shift, margins.walking_tilt), 3
        )
        for row, axis in _worst(leaning * travelling, ROUNDING):
            yield _Fault(
                row,
                BODY,
                f"{poses.NAMES[axis]} would be {rows[row, axis]:.2f}, too far for the support of legs that are walking",
            )
        for row, leg in _worst((model.standing_feet[:, 2] - feet[..., 2]) * lifted, margins.ground):
            yield _Fault(
                row,
                BODY,
                f"the {LEG_NAMES[leg]} foot would go through the floor. To lower the body, set trunk.z",
            )
        resting = heights < margins.resting
        seated = resting[:, 2:].all(axis=1) & ~lifted[:, 2:].any(axis=1)
        for row, _ in _worst((lifted.sum(axis=1) * ~(seated | resting.all(axis=1)))[:, None], 1):
            legs = " and ".join(np.array(LEG_NAMES)[lifted[row]])
            yield _Fault(row, ALL_LEGS, f"lifting {legs} together leaves too little support")
        extreme = np.unique([rows[:, :6].argmax(axis=0), rows[:, :6].argmin(axis=0)])
        for row in extreme[~resting[extreme].any(axis=1)]:
            own = pinocchio.centerOfMass(
                model.pinocchio, self._data, model.configuration(angles[row])
            )
            centre, stance = (own @ turned[row] + rows[row, :3])[:2], model.standing_feet[:, :2]
            if (
                min(*(centre - stance.min(axis=0)), *(stance.max(axis=0) - centre))
                < margins.support
            ):
                yield _Fault(row, BODY, "its centre of mass would leave the support of its feet")

    def _rates(self, rows: Array, angles: Array, step: float) -> Iterator[_Fault]:
        motion, skills = limits().motion, skill_settings()
        rates, speeds = np.abs(np.diff(rows, axis=0)) / step, np.abs(np.diff(angles, axis=0)) / step
        vx, vy, yaw_rate = rows[:, PATH].T
        trunk, head = frozenset(("trunk",)), frozenset(("head",))
        measures = [
            (
                f"the joint speed of {name}",
                speeds[:, joint],
                limit,
                "rad/s",
                frozenset(("trunk", name[:2])),
            )
            for joint, (name, limit) in enumerate(
                zip(JOINT_NAMES, self._model.velocity_limits, strict=True)
            )
        ]
        measures += [
            ("the joint speed of the head", rates[:, HEAD].max(axis=1), skills.head.speed, "rad/s", head),
            ("the trunk's speed over its feet", rates[:, :3].max(axis=1), skills.trunk_speed, "m/s", trunk),
            ("the trunk's turning", rates[:, 3:6].max(axis=1), skills.trunk_turning, "rad/s", trunk),
            ("its speed", np.hypot(vx, vy), self._top_speed, "m/s", ALL_LEGS),
            ("its speed aside or back", np.maximum(abs(vy), -vx), motion.crab_speed, "m/s", ALL_LEGS),
            ("its yaw rate", abs(yaw_rate), motion.yaw_rate, "rad/s", ALL_LEGS),
            ("its acceleration", np.hypot(*rates[:, PATH].T[:2]), motion.acceleration, "m/s^2", ALL_LEGS),
            ("its yaw acceleration", rates[:, PATH][:, 2], motion.yaw_acceleration, "rad/s^2", ALL_LEGS),
        ]  # fmt: skip
        for name, values, limit, unit, parts in measures:
            for row, _ in _worst(values[:, None], limit * ROUNDING):
                words = f"{name} would be {values[row]:.3g} {unit}, over the limit of {limit:g}"
                yield _Fault(row, parts, f"{words}. Lower the speed")


def _lifted(rows: Array) -> np.typing.NDArray[np.bool_]:
    return rows[:, LEGS][:, ::4] > LIFTED


def _worst(table: np.typing.NDArray[np.generic], limit: float) -> Iterable[tuple[int, int]]:
    """The row and column of the greatest entry, if it is over the limit."""
    row, column = np.unravel_index(table.argmax(), table.shape)
    return [(int(row), int(column))] if table[row, column] > limit else []


def _facts(row: Array, angles: Array) -> dict[str, float]:
    facts = dict(
        zip(
            (*poses.NAMES, *JOINT_NAMES),
            [*row[: LEGS.start].tolist(), *angles.tolist()],
            strict=True,
        )
    )
    vx, vy, yaw_rate = (facts.pop(name) for name in poses.NAMES[PATH])
    return facts | {"self.speed": math.hypot(vx, vy), "self.yaw_rate": yaw_rate}
