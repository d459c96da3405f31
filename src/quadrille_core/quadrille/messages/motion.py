"""How the other nodes command the body. None of these leaves the robot.

A command has taken full effect once it is in `Estimate.reached`. They compare by identity, so an
earlier command never stands in for a later one.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from quadrille.messages.base import Message
from quadrille.messages.body import Posture
from quadrille.messages.stairs import Flight

Point3 = tuple[float, float, float]


class Process(Protocol):
    """A motion process: one of quadrille.motion.processes."""

    @property
    def limbs(self) -> int:
        """A bit for each limb that it acts on."""


@dataclass(frozen=True, slots=True, eq=False)
class Animate(Message):
    """Switches on these motion processes, in place of the last ones from the same source.

    What all the sources ask for adds up. With no processes, it ends that source's.
    """

    source: str
    processes: Sequence[Process] = ()
    duration: float = 0.0  # s over which to ease into them; 0 follows as closely as limits allow


@dataclass(frozen=True, slots=True, eq=False)
class Assume(Message):
    """Stand up, sit or lie down, once it has stopped. It stands up by itself for a trajectory."""

    posture: Posture
    duration: float | None = None  # s; None is its usual time


@dataclass(frozen=True, slots=True)
class Style(Message):
    """How to walk. It lasts until the same source's next, and all sources' factors multiply."""

    source: str
    height: float = 1.0  # times the standing height
    stride: float = 1.0  # times the longest stride, beyond which the steps quicken
    timing: float = 1.0  # times the gait's period
    swing_height: float = 1.0
    gait: str = ""  # a gait to use, as if the order had named it


class Ground(Protocol):
    """The ground, as far as the robot knows it."""

    @property
    def flights(self) -> tuple[Flight, ...]:
        """The stairs that are mapped or have been recognised, in the ground's own frame."""

    def height_at(self, x: float, y: float) -> float: ...

    def level_for(self, x: float, y: float) -> float:
        """How far the bare floor reaches around a point, at least. Feet ask no more within it."""

    def bare_for(self, x: float, y: float) -> float:
        """As `level_for`, but only for all that is known so far."""

    def foothold(self, x: float, y: float, reach: float) -> Point3:
        """The safe point of the surface nearest to (x, y), no more than `reach` from it."""

    def highest(self, start: tuple[float, float], end: tuple[float, float]) -> float:
        """The greatest height that a foot must clear on the straight way between two points."""


@dataclass(frozen=True, slots=True, eq=False)
class GroundMap(Message):
    """The ground as it has been seen, in place of the site's or the last one. It never changes."""

    ground: Ground
    frame: str = "map"  # or "odom"


@dataclass(frozen=True, slots=True)
class Teamwork(Message):
    """Whether the robot has a part in a group task, for the sophistication rules."""

    source: str
    active: bool


@dataclass(frozen=True, slots=True)
class Fell(Message):
    """The notice of a fall, said once. `Estimate.fallen` holds until it is back on its feet."""

    reason: str
