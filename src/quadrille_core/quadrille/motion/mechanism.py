"""What locomotion asks of a motion control mechanism, at any level."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

from quadrille.geometry import Twist2
from quadrille.messages.body import Actuation, Level, Odometry, Sense
from quadrille.motion.gait import TROT, GaitClock
from quadrille.motion.trunk import STILL


@dataclass(frozen=True, slots=True)
class Intent:
    """What the trunk and legs should be doing. It has passed the last check before motion."""

    twist: Twist2 = STILL
    gait: str = TROT  # a name in config/gaits.yaml


class Mechanism(Protocol):
    """Built from `(model, start)`, where `start` is its first `odom_from_trunk`.

    Each control step, locomotion calls `observe` and then `act`.
    """

    @property
    def level(self) -> Level: ...

    @property
    def clock(self) -> GaitClock: ...

    @property
    def ready(self) -> bool:
        """Standing, and able to obey an Intent."""

    def observe(self, now: float, sense: Sense) -> Odometry:
        """Takes in the readings, and says where the trunk is in `odom` and how it moves."""

    def act(self, intent: Intent, period: float) -> Actuation:
        """What the body must do for the next `period` seconds."""
