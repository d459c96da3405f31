"""What a robot's two processes say to each other, besides the agent's own messages."""

from __future__ import annotations

from dataclasses import dataclass

from quadrille.messages.base import Message
from quadrille.messages.body import Estimate
from quadrille.onboard.check_result import Check

Slot = tuple[type, str]  # a command's type and source: each replaces the last in its slot


def slot_of(message: Message) -> Slot:
    return type(message), getattr(message, "source", "")


@dataclass(frozen=True, slots=True)
class NumberedCommand:
    """A message for locomotion. Its number stands for it in `LocomotionFrame.reached`."""

    number: int
    message: Message


@dataclass(frozen=True, slots=True, eq=False)
class LocomotionFrame:
    """An Estimate on its way to the reasoner, with the numbers of the commands in `reached`."""

    time: float
    estimate: Estimate
    reached: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Heartbeat:
    """The sign of life that the reasoner's process sends after each of its steps."""

    seen_until: float  # the time of the last LocomotionFrame that it has acted on
    sensed: float  # when the guard last had a reading
    fault: str = ""
    checks: tuple[Check, ...] = ()  # empty if they are as before
    stamp_age: float = 0.0  # s, of the sensor's last reading
