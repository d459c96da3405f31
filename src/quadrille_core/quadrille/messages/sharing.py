"""How robots agree on who gets a thing that only one can use at a time."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

from quadrille.messages.base import Message
from quadrille.messages.orders import Priority


class Standing(IntEnum):
    """How near a robot is to its turn. The lower goes first."""

    HOLDING = 0
    WAITING = 1  # it could begin at once
    COMING = 2


@dataclass(frozen=True, slots=True)
class Reservation(Message):
    """The one resource of a kind that a robot wants. It is repeated, and lapses in silence."""

    robot: str
    boot: int
    sequence: int
    kind: str  # such as "charger" or "object"
    resource: str  # empty once it wants none
    standing: Standing = Standing.COMING
    rank: float = 0.0  # within a standing, the lower goes first


@dataclass(frozen=True, slots=True)
class Charge(Message):
    """A request to charge until full, at the charger named or the best. It ends with Charged."""

    id: int
    charger: str = ""
    speed: float | None = None  # m/s on the way
    gait: str = ""
    awaited_by: tuple[str, ...] = ()  # as for a Goto
    priority: Priority = Priority.NORMAL


@dataclass(frozen=True, slots=True)
class Charged(Message):
    """The end of a Charge. Its sender says this itself to withdraw it."""

    id: int
    failure: str = ""
