"""The reasoner's process, as locomotion's sees it. LocomotionProxy is the link's other end."""

from __future__ import annotations

from dataclasses import replace

from quadrille.messages.base import Message
from quadrille.messages.body import Estimate
from quadrille.onboard.link_messages import LocomotionFrame, NumberedCommand, Slot, slot_of


class ReasonerProxy:
    """Stands for the reasoner in locomotion's process.

    Knows each command by its number, since the reasoner's own object cannot cross the link.
    """

    def __init__(self) -> None:
        self._commands: dict[Slot, NumberedCommand] = {}

    def inward(self, command: NumberedCommand) -> Message:
        self._commands[slot_of(command.message)] = command
        return command.message

    def outward(self, now: float, message: Message) -> object:
        if not isinstance(message, Estimate):
            return message
        reached = tuple(
            command.number
            for command in self._commands.values()
            if any(command.message is done for done in message.reached)
        )
        return LocomotionFrame(now, replace(message, reached=(), sample=message.body()), reached)
