"""The typed view of config/hardware.yaml."""

from __future__ import annotations

from pydantic import PositiveFloat, PositiveInt

from quadrille.agent.sensing.scan_filter import RangingSettings
from quadrille.data import Settings, load_settings


class WatchdogSettings(Settings):
    odometry: PositiveFloat
    joints: PositiveFloat
    sensor: PositiveFloat
    localisation: PositiveFloat
    reasoner: PositiveFloat
    teleoperation: PositiveFloat
    jump: PositiveFloat
    recovery: PositiveFloat
    acknowledgement: PositiveFloat
    zeros: PositiveFloat


class DoctorSettings(Settings):
    least_rates: dict[str, PositiveFloat]
    clock: PositiveFloat
    explained: float
    namesake: PositiveFloat


class LegSettings(Settings):
    stiffness: PositiveFloat
    damping: PositiveFloat
    most_stiffness: PositiveFloat
    most_damping: PositiveFloat
    fold_time: PositiveFloat
    rise_time: PositiveFloat
    settle_time: PositiveFloat
    crouch: PositiveFloat
    lag: PositiveFloat
    tilt: PositiveFloat
    rotor_inertia: float
    fix_period: PositiveFloat


class HardwareSettings(Settings):
    watchdogs: WatchdogSettings
    doctor: DoctorSettings
    ranging: RangingSettings
    legs: LegSettings
    least_speeds: dict[str, float]
    least_speed_threshold: float
    niceness: int
    workers: PositiveInt
    restart_delay: PositiveFloat
    resume_within: float


def hardware_settings() -> HardwareSettings:
    return load_settings("hardware", HardwareSettings)
