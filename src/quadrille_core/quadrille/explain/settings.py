"""The typed view of config/explain.yaml."""

from __future__ import annotations

from pydantic import PositiveInt

from quadrille.data import Settings, load_settings
from quadrille.world.schema import Positive


class MemorySettings(Settings):
    """The `memory` section of config/explain.yaml."""

    decisions: PositiveInt
    events: PositiveInt
    steps: PositiveInt
    rule_texts: PositiveInt


class OutlookSettings(Settings):
    """The `outlook` section of config/explain.yaml."""

    period: Positive
    eta_drift: Positive
    route_spacing: Positive


class ExplainSettings(Settings):
    """The typed view of config/explain.yaml."""

    memory: MemorySettings
    outlook: OutlookSettings
    contact: Positive
    airborne: Positive
    reach: Positive
    grip: Positive


def explain_settings() -> ExplainSettings:
    return load_settings("explain", ExplainSettings)
