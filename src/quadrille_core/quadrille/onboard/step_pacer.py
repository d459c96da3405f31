"""The control steps that are due, on a computer that is sometimes late."""

from __future__ import annotations

import math

LONGEST_GAP = 4  # steps. To make up more would jerk the legs in swing, and does more harm than good


class StepPacer:
    """The counter that keeps the number of control steps in line with the time that has passed."""

    def __init__(self, period: float) -> None:
        self._period = period
        self._last = -math.inf
        self._owed = 0.0  # steps

    def due(self, now: float) -> list[float]:
        """The times of the steps to run, evenly spaced since the last. The final one is `now`."""
        gap, self._last = now - self._last, now
        if gap > LONGEST_GAP * self._period:
            self._owed = 0.0
            return [now]
        self._owed += gap / self._period
        count = max(round(self._owed), 1)
        self._owed = max(self._owed - count, -1.0)
        return [now - gap * left / count for left in reversed(range(count))]
