"""The key-frame mechanism: each leg plays a gait script, with no regard for the ground."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Annotated, cast

import numpy as np
from pydantic import AfterValidator, Field

from quadrille.body.model import RobotModel
from quadrille.data import Settings, load_settings
from quadrille.geometry import STILL, Array, Pose2, Twist2
from quadrille.messages.body import NO_OFFSET, Actuation, Level, Offset
from quadrille.motion.gait import Gait, Phase
from quadrille.motion.key_poses import Motions, Rates
from quadrille.motion.mechanism import Handover, Intent, LimbCommand
from quadrille.motion.posed import PosingMechanism, narrowed
from quadrille.motion.postures import feet_under

Key = tuple[Phase, float, float]  # when, reach and lift


def _in_order(keys: tuple[Key, ...]) -> tuple[Key, ...]:
    if not keys or keys[0][0] != 0 or any(a[0] >= b[0] for a, b in itertools.pairwise(keys)):
        raise ValueError("the first key's time must be 0, and each next one later")
    return keys


class GaitScript(Settings):
    """One leg's key poses through a stride; see config/keyframes.yaml."""

    stance: Annotated[tuple[Key, ...], AfterValidator(_in_order)]
    swing: Annotated[tuple[Key, ...], AfterValidator(_in_order)]


class GaitScripts(Settings):
    """The typed view of config/keyframes.yaml."""

    extensible = ("scripts",)

    default: GaitScript
    scripts: dict[str, GaitScript]
    motions: Motions
    rates: Rates
    bow: float = Field(ge=0, le=1)


def keyframe_settings() -> GaitScripts:
    return load_settings("keyframes", GaitScripts)


class KeyframeMechanism(PosingMechanism):
    """The cheapest mechanism: it poses the legs from gait scripts, ignoring the ground."""

    level = Level.KEYFRAME

    def __init__(self, model: RobotModel, start: Pose2, handover: Handover | None = None) -> None:
        super().__init__(model, start, handover)
        self._scripts, self._feet = keyframe_settings(), model.standing_feet.tolist()

    def act(self, intent: Intent, period: float) -> Actuation:
        twist, clock, trunk_controller = intent.twist, self.clock, self._trunk_controller
        moving = twist != STILL
        if self._is_answered(intent) and not (moving or clock.running):
            return self._resting
        pace = self._step_clock(intent, twist, period, moving)
        offset = trunk_controller.step(intent, period)
        script = self._scripts.scripts.get(intent.gait, self._scripts.default)
        stride = (script, clock.gait, clock.phase, twist, pace) if clock.running else None
        limbs = functools.partial(
            self._pose, stride, offset, trunk_controller.lift, trunk_controller.limbs
        )
        return self._actuate(intent, offset, limbs, period)

    def _pose(
        self,
        stride: tuple[GaitScript, Gait, float, Twist2, float] | None,
        offset: Offset,
        lift: float,
        limbs: Sequence[LimbCommand | None],
    ) -> Array:
        feet = self.model.standing_feet if stride is None else self._stepping(*stride)
        feet = feet + np.array([0.0, 0.0, lift]) if lift else feet
        if offset is not NO_OFFSET:
            feet = feet_under(self.model, offset, feet)
        return self._solve(feet, limbs)

    def _stepping(
        self, script: GaitScript, gait: Gait, phase: float, twist: Twist2, pace: float
    ) -> Array:
        phases, duty = [(offset + phase) % 1 for offset in gait.offsets], gait.duty
        keys = _spline(script)([p / duty if p < duty else 2 - (1 - p) / (1 - duty) for p in phases])
        (vx, vy, yaw_rate), stance = twist, gait.stance_time / pace
        height, feet = self._swing_height(gait, pace), []
        for (x, y, z), (reach, lift) in zip(self._feet, keys.tolist(), strict=True):
            forward, sideways = vx - yaw_rate * y, vy + yaw_rate * x
            y = narrowed(y, sideways, stance) + reach * stance * sideways
            feet.append((x + reach * stance * forward, y, z + lift * height))
        return np.array(feet)


@functools.cache
def _spline(script: GaitScript) -> Callable[[Sequence[float]], Array]:
    """Reach and lift, through a stance from 0 to 1 and a swing from 1 to 2.

    These cubics never overshoot, so no foot digs in.
    """
    from scipy.interpolate import PchipInterpolator  # slow to import, and only limbs need it

    stance, swing = np.array(script.stance), np.array(script.swing)
    times = np.concatenate([stance[:, 0], 1 + swing[:, 0]])
    keys = np.concatenate([stance, swing])[:, 1:]
    cyclic = PchipInterpolator(np.r_[times - 2, times, times + 2], np.tile(keys, (3, 1)))
    return cast(Callable[[Sequence[float]], Array], cyclic)
