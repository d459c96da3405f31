"""The typed view of config/hardware.yaml."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field, PositiveFloat, PositiveInt

from quadrille.data import Settings, load_settings
from quadrille.world.schema import NonNegative, Share


class WatchdogSettings(Settings):
    """The `watchdogs` section of config/hardware.yaml."""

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
    """The `doctor` section of config/hardware.yaml."""

    least_rates: dict[str, PositiveFloat]
    clock: PositiveFloat
    explained: Share
    namesake: PositiveFloat


class RangingSettings(Settings):
    """The `ranging` section of config/hardware.yaml, which simulated robots use too."""

    wall_margin: NonNegative
    wall_margin_growth: NonNegative
    own_margin: NonNegative
    heights: tuple[PositiveFloat, PositiveFloat]
    cell: PositiveFloat
    range: PositiveFloat
    oldest: NonNegative


class LegSettings(Settings):
    """The `legs` section of config/hardware.yaml, for joint control."""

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
    rotor_inertia: NonNegative
    fix_period: PositiveFloat


class HardwareSettings(Settings):
    """All of config/hardware.yaml."""

    watchdogs: WatchdogSettings
    doctor: DoctorSettings
    ranging: RangingSettings
    legs: LegSettings
    least_speeds: dict[str, NonNegative]
    least_speed_threshold: NonNegative
    niceness: Annotated[int, Field(ge=-20, le=19)]
    workers: PositiveInt
    restart_delay: PositiveFloat
    resume_within: NonNegative


def hardware_settings() -> HardwareSettings:
    return load_settings("hardware", HardwareSettings)
