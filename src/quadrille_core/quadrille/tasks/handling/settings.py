"""The typed view of config/handling.yaml."""

from __future__ import annotations

from pydantic import Field, PositiveInt

from quadrille.data import Settings, load_settings
from quadrille.world.schema import NonNegative, Positive, PositiveShare


class ComfortSettings(Settings):
    """The `posture.comfort` section of config/handling.yaml."""

    limits: NonNegative
    torsion: NonNegative
    shift: NonNegative
    knee: NonNegative


class GoalSettings(Settings):
    """The `goals` section of config/handling.yaml."""

    contact: Positive
    at: Positive
    exactly: Positive
    beside: Positive
    driven: PositiveShare


class PostureSettings(Settings):
    """The `posture` section of config/handling.yaml."""

    stiffnesses: tuple[Positive, ...] = Field(min_length=1)
    trunk_range: tuple[NonNegative, NonNegative, NonNegative, NonNegative, NonNegative]
    joint_margin: Positive
    balance: Positive
    clearance: Positive
    berths: tuple[NonNegative, ...] = Field(min_length=1)
    own_clearance: Positive
    slack: Positive
    accuracy: Positive
    strength: PositiveShare
    limb_share: PositiveShare
    swings_aside: Positive
    brush: Positive
    comfort: ComfortSettings


class ReachSettings(Settings):
    """The `reach` section of config/handling.yaml."""

    hover: Positive
    drop: Positive
    approach: Positive
    step: Positive
    raised: Positive
    speed: Positive
    contact_speed: Positive
    gentle: PositiveShare
    turning: Positive
    shifting: Positive
    careful: Positive
    balancing: Positive
    shortest: Positive
    overlap: float = Field(ge=0, lt=1)
    settle: Positive
    lift_time: Positive
    servo_gain: Positive
    servo_limit: Positive
    room: Positive
    tries: PositiveInt


class StanceSettings(Settings):
    """The `stance` section of config/handling.yaml."""

    clearance: Positive
    turning_room: Positive
    peer_room: Positive
    line_up: Positive
    speed: Positive
    turning: Positive
    dock_gap: Positive
    crouch: float = Field(ge=0, lt=1)
    fixes: PositiveInt
    most_tried: PositiveInt
    search: Positive


class PushSettings(Settings):
    """The `push` section of config/handling.yaml."""

    stroke: Positive
    most_strokes: PositiveInt
    run_up: Positive
    knock: Positive
    crank: Positive
    pitch: Positive
    handle: Positive
    wave: Positive


class TeamworkSettings(Settings):
    """The `teamwork` section of config/handling.yaml."""

    period: Positive
    quiet_period: Positive
    fresh: Positive
    lease: Positive
    patience: Positive
    loading: Positive


class HandlingSettings(Settings):
    """The typed view of config/handling.yaml."""

    goals: GoalSettings
    posture: PostureSettings
    reach: ReachSettings
    stance: StanceSettings
    push: PushSettings
    teamwork: TeamworkSettings


def handling_settings() -> HandlingSettings:
    return load_settings("handling", HandlingSettings)
