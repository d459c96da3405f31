"""The gentler trot, and the MPC's weights, of a robot whose swinging legs shake its trunk."""

from __future__ import annotations

import functools

from quadrille.motion.dynamic.settings import MpcSettings, dynamics_settings
from quadrille.motion.dynamic.whole_body import WholeBody
from quadrille.motion.gait import TROT, Gait, Stride, load_gait


def has_heavy_legs(body: WholeBody) -> bool:
    """Whether much of its mass moves with its feet, and not with its trunk."""
    return 1 - body.inertia.of_trunk.item(0, 0) > dynamics_settings().heavy_legs.share


def mpc_settings(body: WholeBody) -> MpcSettings:
    usual, heavy = dynamics_settings().mpc, dynamics_settings().heavy_legs
    weights = heavy.model_dump(include={"pose_weights", "velocity_weights", "force_weight"})
    return usual.model_copy(update=weights) if has_heavy_legs(body) else usual


def gait_of(body: WholeBody, name: str, stride: Stride) -> Gait:
    gait = load_gait(name, body.robot.standing_height, stride)
    return _gentler(gait) if name == TROT and has_heavy_legs(body) else gait


@functools.lru_cache(maxsize=64)
def _gentler(gait: Gait) -> Gait:
    heavy = dynamics_settings().heavy_legs
    factors = {"period": heavy.period, "duty": heavy.duty, "swing_height": heavy.swing_height}
    return gait.model_copy(update={key: getattr(gait, key) * by for key, by in factors.items()})
