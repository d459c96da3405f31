"""The stage's own settings, and its seeded sources of chance."""

from __future__ import annotations

import zlib

import numpy as np

from quadrille.data import Settings, load_settings


class FixSettings(Settings):
    period: float
    position_noise: float
    yaw_noise: float


class RadioSettings(Settings):
    range: float
    repeats: float


class StageSettings(Settings):
    """See config/stage.yaml."""

    fix: FixSettings
    radio: RadioSettings
    longest_catch_up: float


def stage_settings() -> StageSettings:
    return load_settings("stage", StageSettings)


def random_stream(seed: int, *labels: str) -> np.random.Generator:
    """A stream for these labels alone, so that one more robot changes no other's noise."""
    return np.random.default_rng([seed, *(zlib.crc32(label.encode()) for label in labels)])
