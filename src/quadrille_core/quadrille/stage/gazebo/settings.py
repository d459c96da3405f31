"""The typed view of config/gazebo.yaml, which gives the units."""

from __future__ import annotations

from quadrille.data import Settings, load_settings
from quadrille.world.schema import NonNegative, Positive


class Noise(Settings):
    """The `noise` section of config/gazebo.yaml."""

    tilt: NonNegative
    yaw_drift: NonNegative
    gyroscope: NonNegative
    gyroscope_bias: NonNegative
    accelerometer: NonNegative
    accelerometer_bias: NonNegative
    joint_position: NonNegative
    joint_velocity: NonNegative
    joint_effort: NonNegative


class GazeboSettings(Settings):
    """The typed view of config/gazebo.yaml."""

    start_timeout: Positive
    step_timeout: Positive
    foot_friction: NonNegative
    shell_friction: NonNegative
    wall_height: Positive
    wall_thickness: Positive
    scenery_reach: Positive
    scenery_slack: NonNegative
    noise: Noise


def gazebo_settings() -> GazeboSettings:
    return load_settings("gazebo", GazeboSettings)
