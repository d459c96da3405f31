"""How fresh and how frequent a stream of readings is."""

from __future__ import annotations

import math
from collections import deque

WINDOW = 20  # arrivals over which a rate is taken


class Watchdog:
    """The timer that tells whether a stream of readings has gone silent, and its rate.

    All times are on a steady clock, which neither NTP nor /clock can move.
    """

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.fed = -math.inf
        self._arrivals: deque[float] = deque(maxlen=WINDOW)
        self._stamp: float | None = None

    def feed(self, now: float, stamp: float | None = None) -> None:
        """Notes that a reading has arrived.

        A driver that repeats its last stamp has nothing new, whatever it sends.
        """
        if stamp and stamp == self._stamp:
            return
        if self.expired(now):
            self._arrivals.clear()
        self.fed, self._stamp = now, stamp
        self._arrivals.append(now)

    def expired(self, now: float) -> bool:
        return now - self.fed > self.limit

    @property
    def rate(self) -> float:
        """Hz since the last silence; 0 until that can be told."""
        span = self._arrivals[-1] - self._arrivals[0] if self._arrivals else 0.0
        return (len(self._arrivals) - 1) / span if span > 0 else 0.0
