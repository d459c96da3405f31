"""One order's plan, as it is being run."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from quadrille.messages.base import Message
from quadrille.messages.orders import PlanStep
from quadrille.tasks.repertoire import ROUTINES
from quadrille.tasks.routine import Context, Routine


class Performance:
    """Runs the steps in turn, until one fails or the last is done."""

    def __init__(self, steps: tuple[PlanStep, ...], context: Context) -> None:
        self.context = context
        self._steps = steps
        self._index = 0
        self.routine = self._make_routine()

    @property
    def step(self) -> str:
        return str(self.routine.step)

    @property
    def progress(self) -> float:
        return (self._index + self.routine.progress) / len(self._steps)

    def advance(self, now: float) -> Iterator[Message]:
        """Starts the next step, if there is one and this one is done."""
        while self.routine.done and self._index + 1 < len(self._steps):
            self._index += 1
            self.routine = self._make_routine()
            yield from self.routine.start(now)

    def _make_routine(self) -> Routine[Any]:
        step = self._steps[self._index]
        return ROUTINES[type(step)](step, self.context)
