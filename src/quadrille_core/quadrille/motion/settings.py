"""The typed views of config/locomotion.yaml and config/skills.yaml."""

from __future__ import annotations

from pydantic import NonNegativeFloat, PositiveFloat

from quadrille.data import Settings, load_settings


class Spread(Settings):
    """Standard deviations, in m and rad."""

    position: PositiveFloat
    yaw: PositiveFloat

    @property
    def variances(self) -> tuple[float, float, float]:
        return (self.position**2, self.position**2, self.yaw**2)


class Drift(Settings):
    scale: NonNegativeFloat
    scale_change: NonNegativeFloat
    metre: Spread
    second: Spread


class LocaliserSettings(Settings):
    blend: PositiveFloat
    gate: PositiveFloat
    start: Spread
    fix: Spread
    posed: Drift
    dynamic: Drift


class LocomotionSettings(Settings):
    top_speed: PositiveFloat
    localiser: LocaliserSettings


def locomotion_settings() -> LocomotionSettings:
    return load_settings("locomotion", LocomotionSettings)


class PostureSettings(Settings):
    front: PositiveFloat
    rear: PositiveFloat
    back: float
    time: PositiveFloat


class HopSettings(Settings):
    crouch: PositiveFloat
    crouch_time: PositiveFloat
    highest: PositiveFloat


class HeadSettings(Settings):
    pan: NonNegativeFloat
    tilt: NonNegativeFloat
    speed: PositiveFloat


class FootholdSettings(Settings):
    reach: PositiveFloat
    edge: PositiveFloat
    drop: PositiveFloat


class TerrainSurveySettings(Settings):
    ahead: PositiveFloat
    lead_time: NonNegativeFloat
    spacing: PositiveFloat
    rough: PositiveFloat
    step: PositiveFloat
    slope: PositiveFloat


class SkillSettings(Settings):
    sitting: PostureSettings
    lying: PostureSettings
    hop: HopSettings
    head: HeadSettings
    trunk_speed: PositiveFloat
    trunk_turning: PositiveFloat
    shift_time: PositiveFloat
    shift_margin: PositiveFloat
    walk_margin: PositiveFloat
    lift_speed: PositiveFloat
    walk_crouch: NonNegativeFloat
    lift_time: PositiveFloat
    reached_angle: PositiveFloat
    reached_speed: PositiveFloat
    foothold: FootholdSettings
    terrain: TerrainSurveySettings
    rules_period: PositiveFloat
    least_stay: NonNegativeFloat
    camera_speed: PositiveFloat
    felt_push: PositiveFloat
    least_speed: PositiveFloat
    style_range: tuple[PositiveFloat, PositiveFloat]
    style_time: PositiveFloat


def skill_settings() -> SkillSettings:
    return load_settings("skills", SkillSettings)
