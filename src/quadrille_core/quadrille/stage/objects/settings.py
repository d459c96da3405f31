"""The typed view of config/objects.yaml."""

from __future__ import annotations

from quadrille.data import Settings, load_settings
from quadrille.world.schema import NonNegative, Positive


class GripSettings(Settings):
    range: Positive
    stretch: Positive
    lift: Positive
    swivel: Positive


class PushSettings(Settings):
    cone: Positive
    patch: NonNegative
    heaviest: Positive
    rolling: Positive


class ScrewSettings(Settings):
    bite: Positive
    square: Positive
    seat: Positive
    pitch: Positive


class PhysicsSettings(Settings):
    reach: Positive
    slack: NonNegative
    friction: NonNegative
    rest_speed: Positive
    reseat: Positive


class ObjectSettings(Settings):
    reach: Positive
    grip: GripSettings
    push: PushSettings
    screw: ScrewSettings
    physics: PhysicsSettings


def object_settings() -> ObjectSettings:
    return load_settings("objects", ObjectSettings)
