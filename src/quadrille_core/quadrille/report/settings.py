"""The typed view of config/report.yaml."""

from __future__ import annotations

from pydantic import PositiveInt

from quadrille.data import Settings, load_settings
from quadrille.world.schema import Positive


class VideoSettings(Settings):
    """The `video` section of config/report.yaml."""

    size: tuple[PositiveInt, PositiveInt]
    frame_rate: Positive
    longest: Positive


class ReportSettings(Settings):
    """The typed view of config/report.yaml."""

    robots_at_full_rate: PositiveInt
    longest_stride: PositiveInt
    replay_numbers: PositiveInt
    decisions: PositiveInt
    events: PositiveInt
    cost_of_transport: Positive
    video: VideoSettings


def report_settings() -> ReportSettings:
    return load_settings("report", ReportSettings)
