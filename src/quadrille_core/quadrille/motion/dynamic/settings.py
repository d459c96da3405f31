"""The typed view of config/dynamics.yaml, which gives the meanings and units."""

from __future__ import annotations

from pydantic import Field, PositiveInt

from quadrille.data import Settings, load_settings
from quadrille.world.schema import NonNegative, Positive, PositiveShare, Share

Three = tuple[float, float, float]
Six = tuple[NonNegative, NonNegative, NonNegative, NonNegative, NonNegative, NonNegative]


class MpcSettings(Settings):
    """The `mpc` section of config/dynamics.yaml."""

    reference_height: Positive
    horizon: Positive
    longest_interval: Positive
    pose_weights: Six
    standing_weights: Six
    velocity_weights: Six
    force_weight: Positive
    friction: Positive
    least_load: Share
    most_load: Positive
    drift_time: NonNegative
    disturbance_time: Positive


class ReferenceSettings(Settings):
    """The `reference` section of config/dynamics.yaml."""

    leash: Positive
    trim: Share
    trim_time: Positive
    yaw_leash: Positive
    acceleration_time: Positive
    anticipation: NonNegative
    slope_time: Positive
    banking: Share
    lean_acceleration: tuple[Positive, Positive]


class SteppingSettings(Settings):
    """The `stepping` section of config/dynamics.yaml."""

    least_speed: NonNegative
    settled_speed: Positive
    balance_margin: Positive
    lost_margin: NonNegative
    capture_gain: NonNegative
    swerve: Positive
    stagger_speed: NonNegative
    hurry: NonNegative
    drag_speed: Positive
    reach: Positive
    landing_depth: NonNegative
    sweep: Positive
    knee_lever: Positive
    most_lean: NonNegative
    hop_speed: Positive
    search: Positive
    commitment: Share
    tall_edge: Positive
    tallest: Positive
    caution: NonNegative
    caution_time: Positive


class StairsSettings(Settings):
    """The `stairs` section of config/dynamics.yaml."""

    near: Positive
    nose_margin: NonNegative
    riser_margin: NonNegative
    preference: Share
    sidestep: Share
    clearance: Positive
    headroom: NonNegative
    stretch: PositiveShare
    sag: NonNegative
    lock_gain: float = Field(ge=0, le=3)
    longest_wait: float = Field(ge=0, le=0.25)
    periods: tuple[Positive, Positive]
    slow_period: Positive
    lead: NonNegative
    foresight: Positive


class SupportSettings(Settings):
    """The `support` section of config/dynamics.yaml."""

    margin: Positive
    release: PositiveShare
    shift_time: Positive
    least_shift: Positive
    overhang_time: Positive
    return_time: Positive
    down: Positive
    kneel_time: Positive
    kneel_pitch: Positive
    kneel_margin: Positive
    kneel_speed: Positive


class ServoSettings(Settings):
    """The `servo` section of config/dynamics.yaml."""

    frequency: Positive
    damping_ratio: Positive
    stance_damping: NonNegative
    firmness: Positive
    firm_time: Positive
    free_speed: Positive
    free_time: Positive
    load_time: Positive
    heaviest_load: NonNegative


class EstimatorSettings(Settings):
    """The `estimator` section of config/dynamics.yaml."""

    correction_time: Positive
    landing_time: NonNegative
    speed_lag: NonNegative
    slip_speed: Positive
    floor_tolerance: NonNegative
    floor_time: Positive


class HeavyLegSettings(Settings):
    """The `heavy_legs` section of config/dynamics.yaml."""

    share: Share
    pose_weights: Six
    velocity_weights: Six
    force_weight: Positive
    period: Positive
    duty: PositiveShare
    swing_height: Positive


class ContactSettings(Settings):
    """The `contact` section of config/dynamics.yaml."""

    touch: PositiveShare
    bearing: PositiveShare
    slip_speed: Positive
    slip_time: NonNegative
    least_friction: Positive
    learning_time: Positive
    friction_time: Positive
    rotor_time: Positive


class ReflexSettings(Settings):
    """The `reflexes` section of config/dynamics.yaml."""

    fastest: NonNegative
    least_way: Positive
    strike: Positive
    lift: NonNegative
    wary_time: Positive
    wary_height: NonNegative
    patience: NonNegative
    reach_time: Positive
    press: PositiveShare
    reach_speed: Positive


class Move(Settings):
    """One entry of `falls.roll_over` in config/dynamics.yaml."""

    upper: Three
    lower: Three
    time: Positive


class FallSettings(Settings):
    """The `falls` section of config/dynamics.yaml."""

    tilt: Positive
    height: NonNegative
    still_time: Positive
    attempts: PositiveInt
    tuck_time: Positive
    rise_time: Positive
    stood: Positive
    roll_over: tuple[Move, ...]
    from_side: PositiveInt


class DynamicsSettings(Settings):
    """The typed view of config/dynamics.yaml."""

    mpc: MpcSettings
    reference: ReferenceSettings
    stepping: SteppingSettings
    stairs: StairsSettings
    support: SupportSettings
    servo: ServoSettings
    estimator: EstimatorSettings
    heavy_legs: HeavyLegSettings
    contact: ContactSettings
    reflexes: ReflexSettings
    falls: FallSettings


def dynamics_settings() -> DynamicsSettings:
    return load_settings("dynamics", DynamicsSettings)
