"""The typed view of config/objects.yaml."""

from __future__ import annotations

from quadrille.data import Settings, load_settings


class GripSettings(Settings):
    range: float
    stretch: float
    lift: float
    swivel: float


class PushSettings(Settings):
    cone: float
    patch: float
    heaviest: float
    rolling: float


class ScrewSettings(Settings):
    bite: float
    square: float
    seat: float
    pitch: float


class PhysicsSettings(Settings):
    reach: float
    slack: float
    friction: float
    rest_speed: float
    reseat: float


class ObjectSettings(Settings):
    reach: float
    grip: GripSettings
    push: PushSettings
    screw: ScrewSettings
    physics: PhysicsSettings


def object_settings() -> ObjectSettings:
    return load_settings("objects", ObjectSettings)
