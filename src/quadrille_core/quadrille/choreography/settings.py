"""The settings of ensembles, groups and speech."""

from __future__ import annotations

from pydantic import Field, PositiveInt

from quadrille.data import Settings, load_settings
from quadrille.world.schema import Positive, Text


class EnsembleSettings(Settings):
    """The `ensemble` section of config/choreography.yaml."""

    gathering: Positive
    samples: PositiveInt
    quick_period: Positive
    period: Positive
    inviting_period: Positive
    count_in: Positive
    notice: Positive
    silence: Positive
    lead_in: Positive
    linger: Positive


class GroupSettings(Settings):
    """The `group` section of config/choreography.yaml."""

    spacing: Positive
    margin: Positive
    headway: Positive
    pursuit: Positive
    wall_range: Positive
    wall_push: Positive
    cohesion: Positive
    yaw_rate: Positive
    crab_speed: Positive
    slack: Positive
    patience: Positive
    most_members: PositiveInt


class SpeechSettings(Settings):
    """The `speech` section of config/choreography.yaml."""

    voice: Text
    words_per_minute: PositiveInt
    longest: PositiveInt
    play: bool
    timeout: Positive
    nod: float = Field(ge=0, le=1)


class ChoreographySettings(Settings):
    """The typed view of config/choreography.yaml."""

    ensemble: EnsembleSettings
    group: GroupSettings
    speech: SpeechSettings


def settings() -> ChoreographySettings:
    return load_settings("choreography", ChoreographySettings)
