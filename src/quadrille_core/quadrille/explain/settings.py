"""The typed view of config/explain.yaml."""

from __future__ import annotations

from pydantic import PositiveFloat, PositiveInt

from quadrille.data import Settings, load_settings


class MemorySettings(Settings):
    decisions: PositiveInt
    events: PositiveInt
    steps: PositiveInt
    rule_texts: PositiveInt


class OutlookSettings(Settings):
    period: PositiveFloat
    eta_drift: PositiveFloat
    route_spacing: PositiveFloat


class ExplainSettings(Settings):
    memory: MemorySettings
    outlook: OutlookSettings
    contact: PositiveFloat
    airborne: PositiveFloat
    reach: PositiveFloat
    grip: PositiveFloat


def explain_settings() -> ExplainSettings:
    return load_settings("explain", ExplainSettings)
