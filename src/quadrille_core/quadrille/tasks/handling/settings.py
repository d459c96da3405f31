"""The typed view of config/handling.yaml."""

from __future__ import annotations

from quadrille.data import Settings, load_settings


class GoalSettings(Settings):
    contact: float
    at: float
    exactly: float
    beside: float
    driven: float


class HandlingSettings(Settings):
    goals: GoalSettings


def handling_settings() -> HandlingSettings:
    return load_settings("handling", HandlingSettings)
