"""The typed view of config/objects.yaml."""

from __future__ import annotations

from quadrille.data import Settings, load_settings
from quadrille.world.schema import NonNegative, Positive


class GripSettings(Settings):
    """The `grip` section of config/objects.yaml."""

    range: Positive
    stretch: Positive
    lift: Positive
    swivel: Positive


class PushSettings(Settings):
    """The `push` section of config/objects.yaml."""

    cone: Positive
    patch: NonNegative
    heaviest: Positive
    rolling: Positive


class ScrewSettings(Settings):
    """The `screw` section of config/objects.yaml."""

    bite: Positive
    square: Positive
    seat: Positive
    pitch: Positive


class PhysicsSettings(Settings):
    """The `physics` section of config/objects.yaml."""

    reach: Positive
    slack: NonNegative
    friction: NonNegative
    rest_speed: Positive
    reseat: Positive


class ObjectSettings(Settings):
    """The typed view of config/objects.yaml."""

    reach: Positive
    grip: GripSettings
    push: PushSettings
    screw: ScrewSettings
    physics: PhysicsSettings


def object_settings() -> ObjectSettings:
    return load_settings("objects", ObjectSettings)
