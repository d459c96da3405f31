"""The typed view of config/handling.yaml."""

from __future__ import annotations

from pydantic import PositiveFloat, PositiveInt

from quadrille.data import Settings, load_settings


class ComfortSettings(Settings):
    limits: float
    torsion: float
    shift: float
    knee: float


class GoalSettings(Settings):
    contact: PositiveFloat
    at: PositiveFloat
    exactly: PositiveFloat
    beside: PositiveFloat
    driven: PositiveFloat


class PostureSettings(Settings):
    stiffnesses: tuple[PositiveFloat, ...]
    trunk_range: tuple[float, float, float, float, float]
    joint_margin: PositiveFloat
    balance: PositiveFloat
    clearance: PositiveFloat
    berths: tuple[float, ...]
    own_clearance: PositiveFloat
    slack: PositiveFloat
    accuracy: PositiveFloat
    strength: PositiveFloat
    limb_share: PositiveFloat
    swings_aside: PositiveFloat
    brush: PositiveFloat
    comfort: ComfortSettings


class ReachSettings(Settings):
    hover: PositiveFloat
    drop: PositiveFloat
    approach: PositiveFloat
    step: PositiveFloat
    raised: PositiveFloat
    speed: PositiveFloat
    contact_speed: PositiveFloat
    gentle: PositiveFloat
    turning: PositiveFloat
    shifting: PositiveFloat
    careful: PositiveFloat
    balancing: PositiveFloat
    shortest: PositiveFloat
    overlap: PositiveFloat
    settle: PositiveFloat
    lift_time: PositiveFloat
    servo_gain: PositiveFloat
    servo_limit: PositiveFloat
    room: PositiveFloat
    tries: PositiveInt


class StanceSettings(Settings):
    clearance: PositiveFloat
    turning_room: PositiveFloat
    peer_room: PositiveFloat
    line_up: PositiveFloat
    speed: PositiveFloat
    turning: PositiveFloat
    dock_gap: PositiveFloat
    crouch: PositiveFloat
    fixes: PositiveInt
    most_tried: PositiveInt
    search: PositiveFloat


class PushSettings(Settings):
    stroke: PositiveFloat
    most_strokes: PositiveInt
    run_up: PositiveFloat
    knock: PositiveFloat
    crank: PositiveFloat
    pitch: PositiveFloat
    handle: PositiveFloat
    wave: PositiveFloat


class TeamworkSettings(Settings):
    period: PositiveFloat
    quiet_period: PositiveFloat
    fresh: PositiveFloat
    lease: PositiveFloat
    patience: PositiveFloat
    loading: PositiveFloat


class HandlingSettings(Settings):
    goals: GoalSettings
    posture: PostureSettings
    reach: ReachSettings
    stance: StanceSettings
    push: PushSettings
    teamwork: TeamworkSettings


def handling_settings() -> HandlingSettings:
    return load_settings("handling", HandlingSettings)
