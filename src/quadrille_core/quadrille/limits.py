"""The rates and motion limits that every level and transport shares."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from quadrille.data import Settings, load_settings

Period = Annotated[float, Field(ge=0.001, le=1)]
Limit = Annotated[float, Field(ge=0.05, le=100)]


class Rates(Settings):
    """The periods of the loops, in seconds; see config/limits.yaml."""

    physics: Period
    control: Period
    frame: Period
    reasoner: Period
    job: float = Field(ge=0, le=10)


class MotionLimits(Settings):
    """The `motion` section of config/limits.yaml."""

    cruise_speed: Limit
    crab_speed: Limit
    acceleration: Limit
    yaw_rate: Limit
    yaw_acceleration: Limit


class Limits(Settings):
    """The typed view of config/limits.yaml."""

    rates: Rates
    motion: MotionLimits


def limits() -> Limits:
    return load_settings("limits", Limits)
