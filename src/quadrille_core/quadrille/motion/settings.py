"""The typed views of config/locomotion.yaml and config/skills.yaml."""

from __future__ import annotations

from pydantic import Field

from quadrille.data import Settings, load_settings
from quadrille.world.schema import NonNegative, Positive, PositiveShare, Share


class Spread(Settings):
    """Standard deviations, in m and rad."""

    position: Positive
    yaw: Positive

    @property
    def variances(self) -> tuple[float, float, float]:
        return (self.position**2, self.position**2, self.yaw**2)


class Drift(Settings):
    """The errors of one kind of odometry, under `localiser` in config/locomotion.yaml."""

    scale: NonNegative
    scale_change: NonNegative
    metre: Spread
    second: Spread


class LocaliserSettings(Settings):
    """The `localiser` section of config/locomotion.yaml."""

    blend: Positive
    gate: Positive
    start: Spread
    fix: Spread
    posed: Drift
    dynamic: Drift


class LocomotionSettings(Settings):
    """The typed view of config/locomotion.yaml."""

    top_speed: Positive
    motor_share: Positive
    localiser: LocaliserSettings


def locomotion_settings() -> LocomotionSettings:
    return load_settings("locomotion", LocomotionSettings)


class PostureSettings(Settings):
    """The `sitting` and `lying` sections of config/skills.yaml."""

    front: Positive
    rear: Positive
    back: float = Field(ge=-1, le=1)
    time: Positive


class HopSettings(Settings):
    """The `hop` section of config/skills.yaml."""

    crouch: PositiveShare
    crouch_time: Positive
    highest: Positive


class HeadSettings(Settings):
    """The `head` section of config/skills.yaml."""

    pan: NonNegative
    tilt: NonNegative
    speed: Positive


class FootholdSettings(Settings):
    """The `foothold` section of config/skills.yaml."""

    reach: Positive
    edge: Positive
    drop: Positive


class TerrainSurveySettings(Settings):
    """The `terrain` section of config/skills.yaml."""

    ahead: Positive
    lead_time: NonNegative
    spacing: Positive
    rough: Positive
    step: Positive
    slope: Positive


class SkillSettings(Settings):
    """The typed view of config/skills.yaml."""

    sitting: PostureSettings
    lying: PostureSettings
    hop: HopSettings
    head: HeadSettings
    trunk_speed: Positive
    trunk_turning: Positive
    shift_time: Positive
    shift_margin: PositiveShare
    walk_margin: PositiveShare
    lift_speed: Positive
    walk_crouch: Share
    lift_time: Positive
    reached_angle: Positive
    reached_speed: Positive
    foothold: FootholdSettings
    terrain: TerrainSurveySettings
    rules_period: Positive
    least_stay: NonNegative
    camera_speed: Positive
    felt_push: Positive
    least_speed: Positive
    style_range: tuple[Positive, Positive]
    style_time: Positive


def skill_settings() -> SkillSettings:
    return load_settings("skills", SkillSettings)
