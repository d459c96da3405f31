"""Small unmapped things that a robot has seen only a part of, and that may prove to be people."""

from __future__ import annotations

import math
from collections.abc import Set

import numpy as np

from quadrille.agent.traffic.scan_monitor import ScanMonitor
from quadrille.geometry import Point
from quadrille.messages.travel import Obstruction
from quadrille.navigation.settings import settings


class Glimpses:
    """The depth sensor's finds that routes ignore and peers are not told of, until a better look.

    The robot still stops short of them.
    """

    def __init__(self, scans: ScanMonitor) -> None:
        self._scans, self._across = scans, 2 * settings().people.radius
        self._places: dict[str, Point] = {}  # of every find
        self._names: set[str] = set()

    def take(self, found: Obstruction) -> None:
        if found.at is None:
            self._places.pop(found.name, None)
            self._names.discard(found.name)
            return
        if found.name not in self._places:
            self._names.add(found.name)
        self._places[found.name] = found.at.position

    def review(self) -> Set[str]:
        """The names of those that are still half hidden, and no part of anything larger."""
        self._names = {name for name in self._names if self._is_doubtful(self._places[name])}
        return self._names

    def _is_doubtful(self, place: Point) -> bool:
        apart = (math.dist(place, other) / self._across for other in self._places.values())
        small = not any(1 < distance < 2 for distance in apart)
        return small and not self._scans.in_full_view(np.array([place]))[0]
