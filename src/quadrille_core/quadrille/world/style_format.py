"""The scenario's keys for a robot's style, and for groups."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import AfterValidator, Field, model_validator

from quadrille.data import Settings, load_settings
from quadrille.errors import unknown_name
from quadrille.world.schema import (
    Entry,
    Positive,
    Text,
    problem,
)

Factor = Annotated[float, Field(ge=0.5, le=1.6)]
Weight = Annotated[float, Field(ge=0, le=10)]


class Traits(Entry):
    """The numbers that make up a style of movement. config/styles.yaml explains each."""

    height: float = Field(default=1.0, ge=0.7, le=1.1)
    pitch: float = Field(default=0.0, ge=-0.12, le=0.12)
    head: float = Field(default=0.0, ge=-0.5, le=0.5)
    stride: Factor = 1.0
    timing: float = Field(default=1.0, ge=0.75, le=1.3)
    swing_height: Factor = 1.0
    pace: float = Field(default=1.0, ge=0.3, le=2.0)
    clearance: float = Field(default=0.0, ge=-0.08, le=0.5)
    variation: float = Field(default=0.0, ge=0.0, le=0.2)


class StyleSettings(Settings):
    """The typed view of config/styles.yaml."""

    extensible = ("styles",)

    styles: dict[str, Traits]
    easing: Positive


def style_settings() -> StyleSettings:
    return load_settings("styles", StyleSettings)


def _style_name(name: str) -> str:
    if name.lower() not in style_settings().styles:
        raise problem(unknown_name("style", name, style_settings().styles))
    return name.lower()


class StyleEntry(Traits):
    """A robot's `style`: a personality, a mood and numbers that replace the personality's."""

    personality: Annotated[Text, AfterValidator(_style_name)] = "neutral"
    mood: Annotated[Text, AfterValidator(_style_name)] = "neutral"

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, data: Any) -> Any:
        return {"personality": _style_name(data)} if isinstance(data, str) else data


class GroupEntry(Entry):
    """The weights and limits by which a group flocks."""

    avoidance: Weight = 1.0
    convergence: float = Field(default=1.0, ge=0.1, le=10)
    centring: Weight = 1.0
    equal_velocity: Weight = 0.5
    top_speed: float = Field(default=0.6, ge=0.1, le=1.5)
    top_acceleration: float = Field(default=0.6, ge=0.05, le=0.8)
    least_distance: float = Field(default=1.0, gt=0, le=10)
