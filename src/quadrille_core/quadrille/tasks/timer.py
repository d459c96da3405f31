"""The routine that waits."""

from __future__ import annotations

from collections.abc import Iterable

from quadrille.messages.base import Message
from quadrille.tasks.routine import Routine
from quadrille.tasks.steps import Pause


class Timer(Routine[Pause]):
    """The robot counts as idle meanwhile, so it still makes room for others."""

    def start(self, now: float) -> Iterable[Message]:
        self._started = now
        return ()

    def tick(self, now: float) -> Iterable[Message]:
        waited = round(now - self._started, 6)
        self.done = waited >= self.step.duration
        self.progress = 1.0 if self.done else waited / self.step.duration
        return ()
