"""The constraints solver: judges a robot's combined motions before any of them is played."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pinocchio

from quadrille.body.legs import LEG_NAMES
from quadrille.body.model import RobotModel
from quadrille.choreography.mixing import CueMixer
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
CREEPING = 1e-3  # m/s and rad/s
ALL_LEGS, THE_TRUNK, THE_HEAD = frozenset(LEG_NAMES), frozenset({"trunk"}), frozenset({"head"})


class ViolationError(InputError):
    """The error for a well-formed script that a robot cannot or may not do."""


@dataclass(frozen=True)
class _Fault:
    row: int
    parts: frozenset[str]  # the motions in whose scope these are have caused it
    words: str


class MotionChecker:
    """Checks one robot's mixed cues against its joint limits, its support and its speeds."""

    def __init__(self, robot: str, model: RobotModel, top_speed: float | None = None) -> None:
        self._robot, self._model = robot, model
        self._top_speed = top_speed or locomotion_settings().top_speed
        self._margins = cybele_settings().checks
        self._data = model.pinocchio.createData()
        self._passed: set[int] = set()

    def inspect(
        self, mixer: CueMixer, constraints: Sequence[Constraint], start: float = 0.0
    ) -> None:
        """Checks the mixer's cues from `start`, using it up. Raises ViolationError."""
        while start < math.inf:
            for cue in mixer.advance(start):
                self._check_jump(cue)
            end = mixer.next_change
            moving = [cue for cue in mixer.active if cue.motion.mask.any()]
            if moving and end - start > INSTANT:
                fastest = max(cue.placing.speed for cue in moving)
                wanted = (end - start) * fastest / limits().rates.frame
                samples = round(np.clip(wanted, FEWEST_SAMPLES, MOST_SAMPLES))
                times = np.linspace(start, end, samples)
                self._check_span(mixer, times, [c for c in constraints if c.start < end - INSTANT])
            start = end

    def _check_jump(self, cue: Cue) -> None:
        needed = cue.motion.jumps * hop_time(self._model, cue.motion.height)
        if cue.motion.jumps and cue.end - cue.start < needed:
            raise self._error(
                [cue], cue.start, f"gravity makes this take {needed:.2f} s. Lower its speed"
            )

    def _check_span(self, mixer: CueMixer, times: Array, constraints: Sequence[Constraint]) -> None:
        rows, step = mixer.rows(times), float(times[1] - times[0])
        gist = hash(((rows.round(6) + 0.0).tobytes(), round(step, 9), len(constraints)))
        if gist in self._passed:
            return
        still = not np.ptp(rows[:, TRUNK], axis=0).any() and not np.ptp(rows[:, LEGS], axis=0).any()
        angles = poses.joint_angles(rows[:1] if still else rows, self._model)
        angles = np.broadcast_to(angles, (len(rows), 12))
        faults = (
            self._joints(rows, angles),
            self._walking(rows),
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

    def _culprits(self, mixer: CueMixer, parts: frozenset[str]) -> list[Cue]:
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
            span = f"{model.lower_limits[joint]:.2f} to {model.upper_limits[joint]:.2f}"
            words = f"{JOINT_NAMES[joint]} would be at {angles[row, joint]:.2f} rad"
            parts = frozenset((LEG_NAMES[joint // 3],))
            yield _Fault(row, parts, f"{words}, outside its joint limits of {span}")
        footholds = poses.in_trunk_frame(model.standing_feet, rows[:, TRUNK])
        misses = np.linalg.norm(model.kinematics.feet(angles) - footholds, axis=2)
        for row, leg in _worst(misses * (rows[:, LEGS][:, ::4] < 1e-6), self._margins.reach):
            words = f"joint limits keep the {LEG_NAMES[leg]} foot {misses[row, leg]:.3f} m"
            yield _Fault(row, THE_TRUNK, f"{words} from its foothold. Move the trunk less")
        for row, axis in _worst(np.abs(rows[:, HEAD]) / (head.pan, head.tilt), ROUNDING):
            name, limit = poses.NAMES[HEAD][axis], (head.pan, head.tilt)[axis]
            yield _Fault(row, THE_HEAD, f"{name} would pass its joint limit of {limit:g} rad")

    def _walking(self, rows: Array) -> Iterator[_Fault]:
        travelling = np.abs(rows[:, PATH]).max(axis=1, keepdims=True) > CREEPING
        for row, leg in _worst(_lifted(rows) & travelling, 0):
            yield _Fault(row, ALL_LEGS, f"it would travel without the support of {LEG_NAMES[leg]}")
        most = np.repeat((self._margins.walking_shift, self._margins.walking_tilt), 3)
        for row, axis in _worst(np.abs(rows[:, TRUNK]) / most * travelling, ROUNDING):
            words = f"{poses.NAMES[axis]} would be {rows[row, axis]:.2f}"
            yield _Fault(row, BODY, f"{words}, too far for the support of legs that are walking")

    def _support(self, rows: Array, angles: Array) -> Iterator[_Fault]:
        """Locomotion moves the weight off one lifted leg. A second needs hips that are at rest."""
        model, lifted = self._model, _lifted(rows)
        turned = poses.rotations(rows[:, TRUNK]).swapaxes(1, 2)
        feet = model.kinematics.feet(angles) @ turned + rows[:, None, :3]
        depths = (model.standing_feet[:, 2] - feet[..., 2]) * lifted
        for row, leg in _worst(depths, self._margins.ground):
            words = f"the {LEG_NAMES[leg]} foot would go through the floor"
            yield _Fault(row, BODY, f"{words}. To lower the body, set trunk.z")
        hips = np.array([leg.hip for leg in model.legs]) @ turned + rows[:, None, :3]
        resting = 1 + hips[..., 2] / model.standing_height < self._margins.resting
        seated = resting[:, 2:].all(axis=1) & ~lifted[:, 2:].any(axis=1)
        for row, _ in _worst((lifted.sum(axis=1) * ~(seated | resting.all(axis=1)))[:, None], 1):
            legs = " and ".join(np.array(LEG_NAMES)[lifted[row]])
            yield _Fault(row, ALL_LEGS, f"lifting {legs} together leaves too little support")
        extreme = np.unique([rows[:, TRUNK].argmax(axis=0), rows[:, TRUNK].argmin(axis=0)])
        for row in extreme[~resting[extreme].any(axis=1)]:
            configuration = model.configuration(angles[row])
            own = pinocchio.centerOfMass(model.pinocchio, self._data, configuration)
            centre, stance = (own @ turned[row] + rows[row, :3])[:2], model.standing_feet[:, :2]
            inside = min(*(centre - stance.min(axis=0)), *(stance.max(axis=0) - centre))
            if inside < self._margins.support:
                yield _Fault(row, BODY, "its centre of mass would leave the support of its feet")

    def _rates(self, rows: Array, angles: Array, step: float) -> Iterator[_Fault]:
        motion, skills = limits().motion, skill_settings()
        speeds = np.abs(np.diff(angles, axis=0)) / step
        for joint, name in enumerate(JOINT_NAMES):
            limit, parts = self._model.velocity_limits[joint], THE_TRUNK | {name[:2]}
            yield from _too_fast(
                f"the joint speed of {name}", speeds[:, joint], limit, "rad/s", parts
            )
        rates = np.abs(np.diff(rows, axis=0)) / step
        head, trunk = rates[:, HEAD], rates[:, TRUNK]
        yield from _too_fast(
            "the joint speed of the head", head, skills.head.speed, "rad/s", THE_HEAD
        )
        yield from _too_fast(
            "the trunk's speed", trunk[:, :3], skills.trunk_speed, "m/s", THE_TRUNK
        )
        yield from _too_fast(
            "the trunk's turning", trunk[:, 3:], skills.trunk_turning, "rad/s", THE_TRUNK
        )
        (vx, vy, yaw_rate), (ax, ay, yaw_gain) = rows[:, PATH].T, rates[:, PATH].T
        yield from _too_fast("its speed", np.hypot(vx, vy), self._top_speed, "m/s")
        yield from _too_fast(
            "its speed aside or back", np.maximum(abs(vy), -vx), motion.crab_speed, "m/s"
        )
        yield from _too_fast("its yaw rate", abs(yaw_rate), motion.yaw_rate, "rad/s")
        yield from _too_fast("its acceleration", np.hypot(ax, ay), motion.acceleration, "m/s^2")
        yield from _too_fast("its yaw acceleration", yaw_gain, motion.yaw_acceleration, "rad/s^2")


def _too_fast(
    name: str, values: Array, limit: float, unit: str, parts: frozenset[str] = ALL_LEGS
) -> Iterator[_Fault]:
    for row, _ in _worst(values.reshape(len(values), -1), limit * ROUNDING):
        words = f"{name} would be {values.max():.3g} {unit}, over the limit of {limit:g}"
        yield _Fault(row, parts, f"{words}. Lower the speed")


def _lifted(rows: Array) -> np.typing.NDArray[np.bool_]:
    return rows[:, LEGS][:, ::4] > LIFTED


def _worst(table: np.typing.NDArray[np.generic], limit: float) -> Iterable[tuple[int, int]]:
    """The row and column of the greatest entry, if it is over the limit."""
    row, column = np.unravel_index(table.argmax(), table.shape)
    return [(int(row), int(column))] if table[row, column] > limit else []


def _facts(row: Array, angles: Array) -> dict[str, float]:
    values = [*row[: LEGS.start].tolist(), *angles.tolist()]
    facts = dict(zip((*poses.NAMES, *JOINT_NAMES), values, strict=True))
    vx, vy, yaw_rate = (facts.pop(name) for name in poses.NAMES[PATH])
    return facts | {"self.speed": math.hypot(vx, vy), "self.yaw_rate": yaw_rate}
