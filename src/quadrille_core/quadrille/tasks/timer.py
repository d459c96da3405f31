"""The routines that need nothing of the body: waiting, and passing on a message."""

from __future__ import annotations

from collections.abc import Iterable

from quadrille.messages.base import Message
from quadrille.tasks.routine import Routine
from quadrille.tasks.steps import Announce, Pause


class Timer(Routine[Pause]):
    """The robot counts as idle meanwhile, so it still makes room for others."""

    needs = frozenset()

    def start(self, now: float) -> Iterable[Message]:
        self._started = now
        return ()

    def tick(self, now: float) -> Iterable[Message]:
        waited = round(now - self._started, 6)
        self.done = waited >= self.step.duration
        self.progress = 1.0 if self.done else waited / self.step.duration
        return ()


class Announcer(Routine[Announce]):
    needs = frozenset()
    at_once = True

    def start(self, now: float) -> Iterable[Message]:
        self.done = True
        return (self.step.message,)
