"""The typed view of config/go2.yaml."""

from __future__ import annotations

from quadrille.data import Settings, load_settings


class NoiseSettings(Settings):
    tilt: float
    gyroscope: float
    accelerometer: float
    position: float
    velocity: float


class StandInSettings(Settings):
    least_speed: float
    request_life: float
    delay: float
    step: float
    armature: float
    joint_damping: float
    joint_friction: float
    friction: float
    noise: NoiseSettings


class Go2Settings(Settings):
    odometry_topic: str
    reading_period: float
    walk_patience: float
    joint_patience: float
    stand_time: float
    repeat_period: float
    hottest_motor: int
    stand_in: StandInSettings


def go2_settings() -> Go2Settings:
    return load_settings("go2", Go2Settings)
