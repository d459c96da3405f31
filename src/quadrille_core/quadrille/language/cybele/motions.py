"""A motion: channels in time, with the scope and weight by which it combines with others."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from quadrille.body.legs import LEG_NAMES
from quadrille.body.model import RobotModel
from quadrille.geometry import Array
from quadrille.language.cybele.poses import BODY, CHANNELS, PATH, Mask, Pose, mask_of, scope_of
from quadrille.language.cybele.settings import cybele_settings
from quadrille.language.cybele.values import ScriptError, Value, check_count, number
from quadrille.motion.processes.jump import Jump
from quadrille.motion.settings import skill_settings

STAND = "stand"
MOST_STEPS = 1000.0

# For each: its gait, which of forward, left and yaw it moves along, and in which sense.
TRAVELS = {
    "walk": ("walk", 0, 1),
    "run": ("run", 0, 1),
    "backwalk": ("crab", 0, -1),
    "sidewalkleft": ("crab", 1, 1),
    "sidewalkright": ("crab", 1, -1),
    "turnleft": ("turn", 2, 1),
    "turnright": ("turn", 2, -1),
}

Key = tuple[float, Pose]  # the seconds taken to reach a key pose, and that pose


def _at_rest(times: Array) -> Array:
    return np.zeros((len(times), CHANNELS))


@dataclass(frozen=True, eq=False)
class Motion:
    """One motion, whose `curve` gives rows of channels up to `duration`, with PATH as a velocity.

    A gesture adds its rows to the posture that the robot holds. A motion that `holds` replaces that
    posture: to its rows is added what is left of the old one, which fades in the first `approach`.
    """

    name: str
    duration: float
    scope: frozenset[str]
    weight: float
    mask: Mask = field(default_factory=mask_of)
    curve: Callable[[Array], Array] = _at_rest
    needs: tuple[str, ...] = (STAND,)  # the states that it can start from; none means any
    holds: bool = False
    approach: float = 0.0
    reaches: str = ""  # the whole state that it ends in
    order: str = ""  # English, which lasts for as long as it takes
    jumps: int = 0
    height: float = 0.0  # m, of each jump

    @property
    def travels(self) -> bool:
        return bool(self.mask[PATH].any())


def weight_of(category: str) -> float:
    return cybele_settings().weights[category]


def travel(name: str, arguments: Sequence[Value]) -> Motion:
    """One of TRAVELS. It starts and ends at rest, along a trapezoid of speed."""
    check_count(name, len(arguments), 0, 1)
    kind, axis, sense = TRAVELS[name]
    gait, timing = cybele_settings().gaits[kind], cybele_settings().timing
    if kind == "turn":
        angle = arguments[0] if arguments else gait.step
        way = number(angle, "the angle, in radians,", 0, 4 * math.pi)
    else:
        way = gait.step * number([*arguments, 1.0][0], "the number of steps", 0, MOST_STEPS)
    acceleration = timing.yaw_acceleration if kind == "turn" else timing.acceleration
    peak = min(gait.speed, math.sqrt(way * acceleration))
    ramp, coast = gait.ease * peak / acceleration, gait.ease * way / peak if peak else 0.0
    speeds = np.array([0, 1, 1, 0]) * sense * peak / gait.ease

    def curve(times: Array) -> Array:
        rows = _at_rest(times)
        rows[:, PATH.start + axis] = np.interp(times, (0, ramp, coast, coast + ramp), speeds)
        return rows

    mask = mask_of(PATH.start + axis)
    return Motion(name, coast + ramp, frozenset(LEG_NAMES), weight_of("normal"), mask, curve)


def jump(arguments: Sequence[Value], model: RobotModel) -> Motion:
    check_count("jump", len(arguments), 0, 2)
    times = int(number([*arguments, 1.0][0], "the number of jumps", 0, MOST_STEPS))
    highest = skill_settings().hop.highest * model.standing_height
    height = number(arguments[1], "the height", 0.01, highest) if arguments[1:] else Jump.height
    duration = times * cybele_settings().timing.jump
    return Motion("jump", duration, BODY, weight_of("solo"), jumps=times, height=height)


def english(text: str) -> Motion:
    """An English order as a motion. Speech leaves the body free; any other may use it all."""
    if not text.strip():
        raise ScriptError('this order is empty. Write one such as "go to the dock".')
    if text.split()[0].lower() == "say":
        return Motion(text, math.inf, frozenset(("voice", "light")), 0.0, needs=(), order=text)
    return Motion(text, math.inf, BODY, 0.0, order=text)


def keyed(name: str, keys: Sequence[Key], holds: bool = False) -> Motion:
    """Passes through key poses along a spline that never overshoots one."""
    times = np.cumsum([0.0, *(duration for duration, _ in keys)])
    rows = np.array([np.zeros(CHANNELS), *(pose.values for _, pose in keys)])
    for row, (_, pose) in enumerate(keys, 1):
        rows[row, PATH] = np.where(pose.mask[PATH], rows[row, PATH], rows[row - 1, PATH])
    rest = np.where(mask_of(PATH), rows[-1], 0.0)
    if not holds and (rows[-1] != rest).any():
        times = np.append(times, times[-1] + cybele_settings().timing.settle)
        rows = np.vstack([rows, rest])
    mask = np.any([mask_of(), *(pose.mask for _, pose in keys)], axis=0)
    if mask[PATH].any():
        mask[PATH] = True
    scope, curve = scope_of(mask), _Spline(times, rows) if keys else _at_rest
    return Motion(
        name,
        float(times[-1]),
        scope,
        weight_of("normal"),
        mask,
        curve,
        needs=(STAND,) if scope & BODY else (),
        holds=holds,
        approach=keys[0][0] if keys else 0.0,
    )


class _Spline:
    def __init__(self, times: Array, rows: Array) -> None:
        self._times, self._rows = times, rows

    @functools.cached_property
    def _pieces(self) -> Callable[..., Array]:
        from scipy.interpolate import PchipInterpolator  # slow to import

        # A repeated key at each end makes it start and stop gently.
        times = np.r_[-1.0, self._times, self._times[-1] + 1]
        spline: Callable[..., Array] = PchipInterpolator(
            times, np.vstack([self._rows[0], self._rows, self._rows[-1]])
        )
        return spline

    def __call__(self, times: Array) -> Array:
        rows, (vx, vy, yaw_rate) = self._pieces(times), self._pieces(times, 1)[:, PATH].T
        velocity = (vx + 1j * vy) * np.exp(-1j * rows[:, PATH.stop - 1])
        rows[:, PATH] = np.c_[velocity.real, velocity.imag, yaw_rate]
        return rows
