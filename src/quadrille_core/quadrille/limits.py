"""The rates and motion limits that every level and transport shares."""

from __future__ import annotations

from quadrille.data import Settings, load_settings


class Rates(Settings):
    """Periods in seconds; see config/limits.yaml."""

    physics: float
    control: float
    frame: float
    reasoner: float
    job: float


class MotionLimits(Settings):
    """See config/limits.yaml."""

    cruise_speed: float
    crab_speed: float
    acceleration: float
    yaw_rate: float
    yaw_acceleration: float


class Limits(Settings):
    rates: Rates
    motion: MotionLimits


def limits() -> Limits:
    return load_settings("limits", Limits)
