"""The typed view of config/go2.yaml."""

from __future__ import annotations

from pydantic import PositiveInt

from quadrille.data import Settings, load_settings
from quadrille.world.schema import NonNegative, Positive, Text


class NoiseSettings(Settings):
    """The `stand_in.noise` section of config/go2.yaml."""

    tilt: NonNegative
    gyroscope: NonNegative
    accelerometer: NonNegative
    position: NonNegative
    velocity: NonNegative


class StandInSettings(Settings):
    """The `stand_in` section of config/go2.yaml."""

    least_speed: NonNegative
    request_life: Positive
    delay: NonNegative
    step: Positive
    armature: NonNegative
    joint_damping: NonNegative
    joint_friction: NonNegative
    friction: NonNegative
    noise: NoiseSettings


class Go2Settings(Settings):
    """The typed view of config/go2.yaml."""

    odometry_topic: Text
    reading_period: Positive
    walk_patience: Positive
    joint_patience: Positive
    stand_time: Positive
    repeat_period: Positive
    hottest_motor: PositiveInt
    stand_in: StandInSettings


def go2_settings() -> Go2Settings:
    return load_settings("go2", Go2Settings)
