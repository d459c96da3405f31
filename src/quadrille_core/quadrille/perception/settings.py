"""The typed view of config/sensing.yaml."""

from __future__ import annotations

from pydantic import Field, PositiveInt

from quadrille.data import Settings, load_settings
from quadrille.messages.body import Level
from quadrille.world.schema import NonNegative, Positive, PositiveShare, Share


class SensorSettings(Settings):
    """The `sensor` section of config/sensing.yaml."""

    range: Positive
    near: Positive
    horizontal_fov: float = Field(gt=0, lt=3.14)
    vertical_fov: float = Field(gt=0, lt=3.14)
    noise: NonNegative
    noise_growth: NonNegative
    pan: NonNegative
    tilt: NonNegative
    slew: Positive
    most_pixels: PositiveInt
    rendered_columns: PositiveInt


class FrameSettings(Settings):
    """The `frames` section of config/sensing.yaml."""

    columns: PositiveInt
    rows: dict[Level, PositiveInt]
    fine_rows: PositiveInt
    most_rows: PositiveInt
    stride: dict[Level, Positive]
    fine_stride: Positive
    idle_period: Positive
    patience: Positive


class SurpriseSettings(Settings):
    """The `surprise` section of config/sensing.yaml."""

    height: Positive
    height_growth: NonNegative
    place: Positive
    place_growth: NonNegative
    least_returns: PositiveInt
    peer: Positive
    headroom: Positive


class HeightMapSettings(Settings):
    """The `height_map` section of config/sensing.yaml."""

    cell: float = Field(ge=0.005, le=1)
    cells: int = Field(ge=16, le=4096)
    reach: Positive
    change: Positive
    drift_gain: Share


class FootholdSettings(Settings):
    """The `footholds` section of config/sensing.yaml."""

    edge: Positive
    margin: NonNegative


class WallSettings(Settings):
    """The `walls` section of config/sensing.yaml."""

    rise: Positive
    cell: float = Field(ge=0.005, le=1)
    tile: Positive
    margin: Positive
    drop_margin: Positive
    resolved: Positive
    suspect: Positive
    least_target: Positive
    lookahead: Positive


class ProfileSettings(Settings):
    """The `profile` section of config/sensing.yaml."""

    ahead: Positive
    step: Positive
    bump: Positive
    slope: Positive
    forget: Positive


class StairSensingSettings(Settings):
    """The `stairs` section of config/sensing.yaml."""

    reach: float = Field(ge=1, le=12)
    brink: Positive
    creep: Positive
    tilt: NonNegative


class MatcherSettings(Settings):
    """The `matcher` section of config/sensing.yaml."""

    columns: PositiveInt
    rows: PositiveInt
    tolerance: Positive
    least_returns: PositiveInt
    least_agreement: PositiveShare


class SensingSettings(Settings):
    """The typed view of config/sensing.yaml."""

    sensor: SensorSettings
    frames: FrameSettings
    surprise: SurpriseSettings
    height_map: HeightMapSettings
    footholds: FootholdSettings
    walls: WallSettings
    profile: ProfileSettings
    stairs: StairSensingSettings
    matcher: MatcherSettings


def sensing_settings() -> SensingSettings:
    return load_settings("sensing", SensingSettings)
