"""The limits, weights and timing of Cybele. See config/cybele.yaml."""

from __future__ import annotations

from pydantic import NonNegativeFloat, PositiveFloat

from quadrille.data import Settings, load_settings


class ScriptLimits(Settings):
    size: int
    nesting: int
    calls: int
    steps: int
    motions: int
    length: int
    duration: PositiveFloat


class Gait(Settings):
    step: PositiveFloat
    speed: PositiveFloat
    ease: PositiveFloat


class Timing(Settings):
    transition: PositiveFloat
    settle: PositiveFloat
    jump: PositiveFloat
    wind_down: PositiveFloat
    blend: PositiveFloat
    order: PositiveFloat
    acceleration: PositiveFloat
    yaw_acceleration: PositiveFloat
    horizon: PositiveFloat


class Margins(Settings):
    support: NonNegativeFloat
    resting: PositiveFloat
    reach: PositiveFloat
    ground: PositiveFloat
    walking_shift: PositiveFloat
    walking_tilt: PositiveFloat
    rehearsed: PositiveFloat


class CybeleSettings(Settings):
    limits: ScriptLimits
    weights: dict[str, float]
    gaits: dict[str, Gait]
    timing: Timing
    checks: Margins


def cybele_settings() -> CybeleSettings:
    return load_settings("cybele", CybeleSettings)
