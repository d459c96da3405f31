"""Holds simulated time to the wall clock."""

from __future__ import annotations

from collections.abc import Callable

from quadrille.stage.settings import stage_settings

LONGEST_IDLE = 0.02  # s, so that a pause or a new factor is noticed promptly


class Pacer:
    """The timer that holds a run to a multiple of real time.

    `factor` and `paused` may be set at any moment, from any thread.
    """

    def __init__(self, factor: float | None, clock: Callable[[], float]) -> None:
        self.factor = factor  # simulated seconds per second; None is as fast as possible
        self.paused = False
        self._clock = clock
        self._longest_catch_up = stage_settings().longest_catch_up
        self._due: float | None = None  # when the last frame should have started, by the wall

    def wait(self, period: float, idle: Callable[[float], None]) -> None:
        """Calls `idle(seconds)` until a frame that comes `period` after the last one may start."""
        while self.paused:
            idle(LONGEST_IDLE)
            self._due = None
        factor = self.factor
        if factor is None or self._due is None:
            self._due = self._clock()
            return
        self._due = max(self._due + period / factor, self._clock() - self._longest_catch_up)
        while (left := self._due - self._clock()) > 0 and self.factor == factor:
            idle(min(left, LONGEST_IDLE))
        self._due = min(self._due, self._clock())
