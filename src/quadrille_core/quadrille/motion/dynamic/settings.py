"""The typed view of config/dynamics.yaml, which gives the meanings and units."""

from __future__ import annotations

from pydantic import NonNegativeFloat, PositiveFloat

from quadrille.data import Settings, load_settings

Six = tuple[float, float, float, float, float, float]


class MpcSettings(Settings):
    horizon: PositiveFloat
    longest_interval: PositiveFloat
    replan_period: PositiveFloat
    pose_weights: Six
    velocity_weights: Six
    force_weight: PositiveFloat
    friction: PositiveFloat
    least_load: NonNegativeFloat
    most_load: PositiveFloat
    disturbance_time: PositiveFloat


class ReferenceSettings(Settings):
    leash: PositiveFloat
    yaw_leash: PositiveFloat
    acceleration_time: PositiveFloat
    anticipation: NonNegativeFloat
    slope_time: PositiveFloat


class SteppingSettings(Settings):
    least_speed: NonNegativeFloat
    settled_speed: PositiveFloat
    balance_margin: PositiveFloat
    capture_gain: NonNegativeFloat
    reach: PositiveFloat
    landing_depth: NonNegativeFloat


class ServoSettings(Settings):
    frequency: PositiveFloat
    damping_ratio: PositiveFloat
    stance_damping: NonNegativeFloat


class EstimatorSettings(Settings):
    correction_time: PositiveFloat
    landing_time: NonNegativeFloat
    slip_speed: PositiveFloat
    floor_tolerance: NonNegativeFloat
    floor_time: PositiveFloat


class DynamicsSettings(Settings):
    mpc: MpcSettings
    reference: ReferenceSettings
    stepping: SteppingSettings
    servo: ServoSettings
    estimator: EstimatorSettings
    fallen_tilt: PositiveFloat
    fallen_height: NonNegativeFloat


def dynamics_settings() -> DynamicsSettings:
    return load_settings("dynamics", DynamicsSettings)
