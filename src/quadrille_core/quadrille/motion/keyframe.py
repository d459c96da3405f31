"""The key-frame mechanism: each leg plays a gait script, with no regard for the ground."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable
from typing import Annotated, cast

import numpy as np
from pydantic import AfterValidator

from quadrille.body.model import RobotModel
from quadrille.data import Settings, load_settings
from quadrille.geometry import Array, Pose2, Twist2
from quadrille.messages.body import Actuation, Level
from quadrille.motion.gait import Gait, Phase
from quadrille.motion.mechanism import Intent
from quadrille.motion.posed import PosingMechanism
from quadrille.motion.trunk import STILL

Key = tuple[Phase, float, float]  # when, reach and lift


def _in_order(keys: tuple[Key, ...]) -> tuple[Key, ...]:
    if not keys or keys[0][0] != 0 or any(a[0] >= b[0] for a, b in itertools.pairwise(keys)):
        raise ValueError("the first key's time must be 0, and each next one later")
    return keys


class GaitScript(Settings):
    """See config/keyframes.yaml."""

    stance: Annotated[tuple[Key, ...], AfterValidator(_in_order)]
    swing: Annotated[tuple[Key, ...], AfterValidator(_in_order)]


class GaitScripts(Settings):
    default: GaitScript
    scripts: dict[str, GaitScript]


class KeyframeMechanism(PosingMechanism):
    level = Level.KEYFRAME

    def __init__(self, model: RobotModel, start: Pose2) -> None:
        super().__init__(model, start)
        self._scripts = load_settings("keyframes", GaitScripts)
        self._script = self._scripts.default
        self._scripted: Gait | None = None

    def act(self, intent: Intent, period: float) -> Actuation:
        twist, clock = intent.twist, self.clock
        moving = twist != STILL
        if not (moving or clock.running):
            return self._standing
        pace = self._step_clock(intent.gait, twist, period, moving)
        if clock.gait is not self._scripted:
            self._scripted = clock.gait
            self._script = self._scripts.scripts.get(intent.gait, self._scripts.default)
        limbs = functools.partial(self._pose, self._script, clock.gait, clock.phase, twist, pace)
        return Actuation(self.level, twist, None, limbs)

    def _pose(
        self, script: GaitScript, gait: Gait, phase: float, twist: Twist2, pace: float
    ) -> Array:
        reach, lift = _spline(script, gait.duty)(np.add(gait.offsets, phase) % 1).T
        feet = self.model.standing_feet.copy()
        x, y, _ = self.model.standing_feet.T
        seconds = reach * gait.stance_time / pace
        feet[:, 0] += seconds * (twist.vx - twist.yaw_rate * y)
        feet[:, 1] += seconds * (twist.vy + twist.yaw_rate * x)
        feet[:, 2] += lift * gait.swing_height
        return self.model.kinematics.inverse(feet)


@functools.cache
def _spline(script: GaitScript, duty: float) -> Callable[[Array], Array]:
    """Reach and lift by a leg's phase. These cubics never overshoot, so no foot digs in."""
    from scipy.interpolate import PchipInterpolator  # slow to import, and only limbs need it

    stance, swing = np.array(script.stance), np.array(script.swing)
    phases = np.concatenate([stance[:, 0] * duty, duty + swing[:, 0] * (1 - duty)])
    keys = np.concatenate([stance, swing])[:, 1:]
    cyclic = PchipInterpolator(np.r_[phases - 1, phases, phases + 1], np.tile(keys, (3, 1)))
    return cast(Callable[[Array], Array], cyclic)
