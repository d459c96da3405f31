"""The typed view of config/gazebo.yaml, which gives the units."""

from __future__ import annotations

from quadrille.data import Settings, load_settings


class Noise(Settings):
    tilt: float
    yaw_drift: float
    gyroscope: float
    gyroscope_bias: float
    accelerometer: float
    accelerometer_bias: float
    joint_position: float
    joint_velocity: float
    joint_effort: float


class GazeboSettings(Settings):
    start_timeout: float
    step_timeout: float
    foot_friction: float
    shell_friction: float
    wall_height: float
    wall_thickness: float
    scenery_reach: float
    scenery_slack: float
    noise: Noise


def gazebo_settings() -> GazeboSettings:
    return load_settings("gazebo", GazeboSettings)
