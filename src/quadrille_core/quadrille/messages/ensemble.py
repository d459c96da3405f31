"""What robots that perform together say to each other. Any of it may be lost, late or repeated."""

from __future__ import annotations

from dataclasses import dataclass

from quadrille.geometry import Array, Pose2
from quadrille.messages.base import Message


@dataclass(frozen=True, slots=True)
class Invitation(Message):
    """A call to join a show, repeated by the robot that got the order until it is taken up."""

    show: str
    cast: tuple[str, ...]  # the conductor first
    text: str  # of that order
    script: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class Ruling:
    """Something that the conductor has settled. Every member applies the rulings in turn."""

    number: int
    time: float  # s: on the conductor's clock for the first, and from then for the others
    question: int
    values: Array


@dataclass(frozen=True, slots=True, eq=False)
class Pulse(Message):
    """Each member's account of itself."""

    show: str
    robot: str
    stamp: float  # on its own clock
    rulings_heard: int
    pose: Pose2
    speed: float
    progress: float = 0.0  # s of its part that it has played
    top_speed: float = 0.0
    radius: float = 0.0  # m, of its turning circle and the guard's tolerance
    answers: tuple[int, ...] = ()  # open questions that it has an answer to
    finished: bool = False
    failure: str = ""
    # From the conductor alone. For each of the cast, the least by which a pulse's stamp was behind
    # the conductor's clock when it was heard.
    lags: tuple[float, ...] = ()
    rulings: tuple[Ruling, ...] = ()
