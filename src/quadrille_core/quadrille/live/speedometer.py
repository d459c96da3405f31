"""Works out robots' speeds from where they have been, since a status holds no velocity."""

from __future__ import annotations

import math

from quadrille.geometry import Point

SHORTEST_SPAN = 0.4  # s: over less, a trunk's sway and a fix's noise would pass for speed
LONGEST_SPAN = 5.0  # s: over more, the mean says nothing of the present


class Speedometer:
    """Each robot's mean speed [m/s] between two recent positions. One thread notes, any reads."""

    def __init__(self) -> None:
        self.speeds: dict[str, float | None] = {}
        self._last: dict[str, tuple[float, Point]] = {}

    def note(self, now: float, robot: str, position: Point) -> None:
        then, before = self._last.setdefault(robot, (now, position))
        if (span := now - then) >= SHORTEST_SPAN:
            speed = round(math.dist(before, position) / span, 2)
            self.speeds[robot] = speed if span <= LONGEST_SPAN else None
            self._last[robot] = (now, position)
