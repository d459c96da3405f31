"""What robots tell each other about objects, and about handling them together.

Each message states all that its sender wants and knows, and is said again and again, so the loss,
delay or repetition of one does no harm.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from quadrille.geometry import Pose2
from quadrille.messages.base import Message

ORIGIN = Pose2(0.0, 0.0)


@dataclass(frozen=True, slots=True)
class Whereabouts:
    """One account of where an object is. Of two, the one with the higher version holds."""

    name: str
    version: int
    at: Pose2
    z: float
    swing: float = 0.0
    support: str = ""
    inside: bool = False
    carrier: str = ""
    limb: str = ""
    missing: bool = False


class Phase(StrEnum):
    """How far one robot's side of a Deal has got."""

    OFFER = "offer"  # the leader has something for the partner's tray
    PUSH = "push"  # the leader wants the partner at the other end of an object
    GO = "go"  # the leader has begun the stroke
    BUSY = "busy"  # the partner cannot yet
    REFUSED = "refused"
    COMING = "coming"
    READY = "ready"
    DONE = "done"


@dataclass(frozen=True, slots=True)
class Deal:
    """One robot's side of a joint task."""

    partner: str
    number: int  # the leader's, which the partner repeats
    phase: Phase
    object: str
    at: Pose2 = ORIGIN  # READY: map_from_trunk. OFFER: tray_from_object. PUSH: the contact
    amount: float = 0.0  # OFFER: the object's mass. PUSH and GO: the stroke's length
    shape: tuple[float, ...] = ()  # READY: its tray, then its links: x, y, z and size of each box
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Tidings(Message):
    """A robot's broadcast of where it believes objects are, and of its deals."""

    robot: str
    boot: int
    sequence: int
    things: tuple[Whereabouts, ...] = ()
    deals: tuple[Deal, ...] = ()
