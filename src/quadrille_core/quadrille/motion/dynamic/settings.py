"""The typed view of config/dynamics.yaml, which gives the meanings and units."""

from __future__ import annotations

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from quadrille.data import Settings, load_settings

Three = tuple[float, float, float]
Six = tuple[float, float, float, float, float, float]


class MpcSettings(Settings):
    reference_height: PositiveFloat
    horizon: PositiveFloat
    longest_interval: PositiveFloat
    pose_weights: Six
    standing_weights: Six
    velocity_weights: Six
    force_weight: PositiveFloat
    friction: PositiveFloat
    least_load: NonNegativeFloat
    most_load: PositiveFloat
    drift_time: NonNegativeFloat
    disturbance_time: PositiveFloat


class ReferenceSettings(Settings):
    leash: PositiveFloat
    trim: NonNegativeFloat
    trim_time: PositiveFloat
    yaw_leash: PositiveFloat
    acceleration_time: PositiveFloat
    anticipation: NonNegativeFloat
    slope_time: PositiveFloat
    banking: NonNegativeFloat
    lean_acceleration: tuple[PositiveFloat, PositiveFloat]


class SteppingSettings(Settings):
    least_speed: NonNegativeFloat
    settled_speed: PositiveFloat
    balance_margin: PositiveFloat
    lost_margin: NonNegativeFloat
    capture_gain: NonNegativeFloat
    reach: PositiveFloat
    landing_depth: NonNegativeFloat
    sweep: PositiveFloat
    knee_lever: PositiveFloat
    most_lean: NonNegativeFloat
    hop_speed: PositiveFloat
    search: PositiveFloat
    commitment: NonNegativeFloat
    tall_edge: PositiveFloat
    tallest: PositiveFloat
    caution: NonNegativeFloat
    caution_time: PositiveFloat


class SupportSettings(Settings):
    margin: PositiveFloat
    release: PositiveFloat
    shift_time: PositiveFloat
    least_shift: PositiveFloat
    overhang_time: PositiveFloat
    return_time: PositiveFloat
    down: PositiveFloat
    kneel_time: PositiveFloat
    kneel_pitch: PositiveFloat
    kneel_margin: PositiveFloat
    kneel_speed: PositiveFloat


class ServoSettings(Settings):
    frequency: PositiveFloat
    damping_ratio: PositiveFloat
    stance_damping: NonNegativeFloat
    firmness: PositiveFloat
    firm_time: PositiveFloat
    free_speed: PositiveFloat
    free_time: PositiveFloat
    load_time: PositiveFloat
    heaviest_load: NonNegativeFloat


class EstimatorSettings(Settings):
    correction_time: PositiveFloat
    landing_time: NonNegativeFloat
    speed_lag: NonNegativeFloat
    slip_speed: PositiveFloat
    floor_tolerance: NonNegativeFloat
    floor_time: PositiveFloat


class Move(Settings):
    upper: Three
    lower: Three
    time: PositiveFloat


class FallSettings(Settings):
    tilt: PositiveFloat
    height: NonNegativeFloat
    still_time: PositiveFloat
    attempts: PositiveInt
    tuck_time: PositiveFloat
    rise_time: PositiveFloat
    stood: PositiveFloat
    roll_over: tuple[Move, ...]
    from_side: PositiveInt


class DynamicsSettings(Settings):
    mpc: MpcSettings
    reference: ReferenceSettings
    stepping: SteppingSettings
    support: SupportSettings
    servo: ServoSettings
    estimator: EstimatorSettings
    falls: FallSettings


def dynamics_settings() -> DynamicsSettings:
    return load_settings("dynamics", DynamicsSettings)
