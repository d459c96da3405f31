"""What the stage needs of a simulated body, at any level."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from quadrille.geometry import Array
from quadrille.messages.body import Actuation, Level, Sense
from quadrille.world.scenario import Size


class Truth(NamedTuple):
    """Where a trunk really is, in the map frame: one row of poses.csv."""

    x: float
    y: float
    z: float
    roll: float
    pitch: float
    yaw: float


class Body(Protocol):
    """A simulated robot's body, which the stage senses, commands and pushes."""

    @property
    def level(self) -> Level:
        """The level at which it is simulated."""

    @property
    def truth(self) -> Truth:
        """Where its trunk really is."""

    @property
    def angles(self) -> Array:
        """The true positions of its twelve leg joints."""

    def sense(self) -> Sense:
        """Reads its own noisy IMU, joints and odometry. The stage adds the fix and the scan."""

    def act(self, actuation: Actuation, period: float) -> None:
        """Obey for one control step of `period` seconds."""

    def brake(self, period: float) -> None:
        """Comes to rest, standing. It is called in place of `act` while its software is dead."""

    def push(self, impulse: Size) -> None:
        """Take this impulse [N s, map frame] over the next 0.1 s."""
