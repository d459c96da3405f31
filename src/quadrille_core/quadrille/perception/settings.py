"""The typed view of config/sensing.yaml."""

from __future__ import annotations

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from quadrille.data import Settings, load_settings
from quadrille.messages.body import Level


class SensorSettings(Settings):
    range: PositiveFloat
    near: PositiveFloat
    horizontal_fov: PositiveFloat
    vertical_fov: PositiveFloat
    noise: NonNegativeFloat
    noise_growth: NonNegativeFloat
    pan: NonNegativeFloat
    tilt: NonNegativeFloat
    slew: PositiveFloat
    most_pixels: PositiveInt
    rendered_columns: PositiveInt


class FrameSettings(Settings):
    columns: PositiveInt
    rows: dict[Level, PositiveInt]
    fine_rows: PositiveInt
    most_rows: PositiveInt
    stride: dict[Level, PositiveFloat]
    fine_stride: PositiveFloat
    idle_period: PositiveFloat
    patience: PositiveFloat


class SurpriseSettings(Settings):
    height: PositiveFloat
    height_growth: NonNegativeFloat
    place: PositiveFloat
    place_growth: NonNegativeFloat
    least_returns: PositiveInt
    peer: PositiveFloat
    headroom: PositiveFloat


class HeightMapSettings(Settings):
    cell: PositiveFloat
    cells: PositiveInt
    reach: PositiveFloat
    change: PositiveFloat
    drift_gain: NonNegativeFloat


class FootholdSettings(Settings):
    edge: PositiveFloat
    margin: NonNegativeFloat


class WallSettings(Settings):
    rise: PositiveFloat
    cell: PositiveFloat
    tile: PositiveFloat
    margin: PositiveFloat
    resolved: PositiveFloat
    suspect: PositiveFloat
    least_target: PositiveFloat
    lookahead: PositiveFloat


class ProfileSettings(Settings):
    ahead: PositiveFloat
    step: PositiveFloat
    bump: PositiveFloat
    slope: PositiveFloat
    forget: PositiveFloat


class MatcherSettings(Settings):
    columns: PositiveInt
    rows: PositiveInt
    tolerance: PositiveFloat
    least_returns: PositiveInt
    least_agreement: PositiveFloat


class SensingSettings(Settings):
    sensor: SensorSettings
    frames: FrameSettings
    surprise: SurpriseSettings
    height_map: HeightMapSettings
    footholds: FootholdSettings
    walls: WallSettings
    profile: ProfileSettings
    matcher: MatcherSettings


def sensing_settings() -> SensingSettings:
    return load_settings("sensing", SensingSettings)
