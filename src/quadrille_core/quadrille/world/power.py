"""A robot's battery: the scenario's `battery` key, and config/battery.yaml."""

from __future__ import annotations

from pydantic import PositiveFloat

from quadrille.data import Settings, load_settings
from quadrille.world.schema import Entry, Positive, Share


class BatterySettings(Settings):
    range: PositiveFloat
    idle_speed: float
    charge_time: PositiveFloat
    charger_reach: PositiveFloat
    reserve: float
    full: float
    caution: float
    delay: float
    trust: PositiveFloat
    memory: PositiveFloat
    retry: PositiveFloat
    patience: PositiveFloat


def battery_settings() -> BatterySettings:
    return load_settings("battery", BatterySettings)


class BatteryEntry(Entry):
    """The robot is told its `range` alone. The rest is the simulator's."""

    range: Positive | None = None  # m on a full charge
    charge: Share = 1.0  # at the start
    drain: Positive = 1.0  # times the use that `range` implies
    charge_time: Positive | None = None  # s from empty to full
