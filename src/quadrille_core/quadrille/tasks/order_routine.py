"""The routine of a whole order, which can be set aside for another and taken up again."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

from quadrille.geometry import Pose2, wrap
from quadrille.messages.base import Message
from quadrille.messages.orders import StepStarted, TaskStarted
from quadrille.tasks.composites import SequenceRoutine
from quadrille.tasks.navigator import Navigator
from quadrille.tasks.routine import RoutineContext
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import Navigate, Steps, is_repeatable


class OrderRoutine(SequenceRoutine):
    """Runs an order's tasks. Work that was interrupted where it stood is resumed there."""

    def __init__(self, steps: Steps, context: RoutineContext) -> None:
        super().__init__(steps, context)
        self.repeatable = True  # no step has begun that it would do harm to do again
        self._task = -1
        self._left_at: Pose2 | None = None
        self._way_back: Navigator | None = None

    @property
    def doing(self) -> str:
        return f"go back to {super().doing}" if self._way_back else super().doing

    def note(self, said: Iterable[Message]) -> Iterator[Message]:
        """Keeps track of what it has said. A new task is announced before its messages."""
        for message in said:
            if isinstance(message, StepStarted):
                self.repeatable &= is_repeatable(message.step)
        if self.index > self._task:
            self._task, order = self.index, self.context.order
            harmless = is_repeatable(self._steps[self.index])
            harmless &= self.repeatable or not order.shared  # such an order is begun anew
            yield TaskStarted(order.id, order.resume_at + self.index, harmless)

    def tick(self, now: float) -> Iterator[Message]:
        if self._way_back is None:
            return super().tick(now)
        return self._return(now, self._way_back, self._way_back.tick(now))

    def hear(self, now: float, message: Message) -> Iterator[Message]:
        if self._way_back is None:
            return super().hear(now, message)
        return self._return(now, self._way_back, self._way_back.hear(now, message))

    def cancel(self) -> Iterator[Message]:
        yield from self._turn_back()
        yield from super().cancel()

    def skip(self, now: float) -> Iterator[Message]:
        self._left_at = None
        yield from self._turn_back()
        yield from super().skip(now)

    def interrupt(self) -> Iterator[Message]:
        if self._way_back is not None:
            yield from self._turn_back()
            return
        self._left_at = self.context.estimate.map_from_trunk if self.in_place else None
        self.holds_ground = False
        yield from super().interrupt()

    def resume(self, now: float) -> Iterator[Message]:
        here, there = self.context.estimate.map_from_trunk, self._left_at
        tolerance = executor_settings().navigator.tolerance
        if there is None or tolerance >= max(
            math.dist(here.position, there.position), abs(wrap(here.yaw - there.yaw))
        ):
            return super().resume(now)
        self._way_back = Navigator(Navigate(there.position, there.yaw), self.context)
        return self._way_back.start(now)

    def _return(self, now: float, way: Navigator, said: Iterable[Message]) -> Iterator[Message]:
        yield from said
        if way.failure:
            self._way_back = None
            self.failure = f"it could not get back to where it was interrupted: {way.failure}"
        elif way.done:
            self._way_back = None
            yield from super().resume(now)

    def _turn_back(self) -> Iterator[Message]:
        way, self._way_back = self._way_back, None
        yield from way.cancel() if way else ()
