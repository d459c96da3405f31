"""The typed view of config/report.yaml."""

from __future__ import annotations

from pydantic import Field, PositiveInt

from quadrille.data import Settings, load_settings
from quadrille.world.schema import Positive


class VideoSettings(Settings):
    """The `video` section of config/report.yaml."""

    size: tuple[PositiveInt, PositiveInt]
    frame_rate: Positive
    longest: Positive


class WaitSettings(Settings):
    """The `waits` section of config/report.yaml."""

    shortest: float = Field(ge=0.1, le=60)
    still_distance: float = Field(ge=0.005, le=0.5)
    still_angle: float = Field(ge=0.01, le=1)


class ReportSettings(Settings):
    """The typed view of config/report.yaml."""

    robots_at_full_rate: PositiveInt
    longest_stride: PositiveInt
    replay_numbers: PositiveInt
    decisions: PositiveInt
    events: PositiveInt
    cost_of_transport: Positive
    waits: WaitSettings
    video: VideoSettings


def report_settings() -> ReportSettings:
    return load_settings("report", ReportSettings)
