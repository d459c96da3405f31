"""The limits, weights and timing of Cybele. See config/cybele.yaml."""

from __future__ import annotations

from pydantic import Field, PositiveInt

from quadrille.data import Settings, load_settings
from quadrille.world.schema import NonNegative, Positive, PositiveShare, Share


class ScriptLimits(Settings):
    """The `limits` section of config/cybele.yaml."""

    size: PositiveInt
    nesting: PositiveInt
    calls: PositiveInt
    steps: PositiveInt
    motions: PositiveInt
    length: PositiveInt
    duration: Positive


class Gait(Settings):
    """One entry of `gaits` in config/cybele.yaml."""

    step: Positive
    speed: Positive
    ease: float = Field(ge=1, le=100)


class Timing(Settings):
    """The `timing` section of config/cybele.yaml."""

    transition: Positive
    settle: Positive
    jump: Positive
    wind_down: Positive
    blend: Positive
    order: Positive
    acceleration: Positive
    yaw_acceleration: Positive
    horizon: Positive


class Margins(Settings):
    """The `checks` section of config/cybele.yaml."""

    support: NonNegative
    resting: PositiveShare
    reach: Positive
    ground: Positive
    walking_shift: Positive
    walking_tilt: Positive
    rehearsed: Positive


class CybeleSettings(Settings):
    """The typed view of config/cybele.yaml."""

    limits: ScriptLimits
    weights: dict[str, Share]
    gaits: dict[str, Gait]
    timing: Timing
    checks: Margins


def cybele_settings() -> CybeleSettings:
    return load_settings("cybele", CybeleSettings)
