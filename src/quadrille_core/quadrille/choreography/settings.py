"""See config/choreography.yaml."""

from __future__ import annotations

from pydantic import PositiveFloat, PositiveInt

from quadrille.data import Settings, load_settings


class EnsembleSettings(Settings):
    gathering: PositiveFloat
    samples: PositiveInt
    quick_period: PositiveFloat
    period: PositiveFloat
    inviting_period: PositiveFloat
    count_in: PositiveFloat
    notice: PositiveFloat
    silence: PositiveFloat
    lead_in: PositiveFloat
    linger: PositiveFloat


class GroupSettings(Settings):
    spacing: PositiveFloat
    margin: PositiveFloat
    headway: PositiveFloat
    pursuit: PositiveFloat
    wall_range: PositiveFloat
    wall_push: PositiveFloat
    cohesion: PositiveFloat
    yaw_rate: PositiveFloat
    crab_speed: PositiveFloat
    slack: PositiveFloat
    most_members: PositiveInt


class SpeechSettings(Settings):
    voice: str
    words_per_minute: PositiveInt
    longest: PositiveInt
    play: bool
    timeout: PositiveFloat
    nod: float


class ChoreographySettings(Settings):
    ensemble: EnsembleSettings
    group: GroupSettings
    speech: SpeechSettings


def settings() -> ChoreographySettings:
    return load_settings("choreography", ChoreographySettings)
