"""Gives the executor the handling steps. The Handling faculty runs them."""

from __future__ import annotations

from collections.abc import Iterator

from quadrille.messages.base import Message
from quadrille.messages.orders import PlanStep
from quadrille.tasks.handling.faculty import Handling, Outcome, Undertake
from quadrille.tasks.handling.scene import Scene
from quadrille.tasks.handling.scripts import SCRIPTS
from quadrille.tasks.routine import Routine


class Undertaking(Routine[PlanStep]):
    hears = (Outcome,)
    _request = 0

    def start(self, now: float) -> Iterator[Message]:
        self._request = next(self.context.request_ids)
        yield Undertake(self._request, self.step)

    def hear(self, now: float, message: Message) -> tuple[()]:
        if isinstance(message, Outcome) and message.id == self._request:
            self.done, self.failure, self.final = (
                not message.failure,
                message.failure,
                message.final,
            )
        return ()

    def cancel(self) -> Iterator[Message]:
        yield Undertake(self._request)


ROUTINES = dict.fromkeys(SCRIPTS, Undertaking)
WATCHED = (Scene,)
FACULTIES = (Handling,)
