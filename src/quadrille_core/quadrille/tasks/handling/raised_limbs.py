"""The state of the legs that are working as arms."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from quadrille.geometry import Array
from quadrille.tasks.handling.arm import Burden


class RaisedLimb:
    """A leg that is off the ground."""

    def __init__(self, posture: Array) -> None:
        self.posture = posture
        self.burden: Burden | None = None
        self.correction: Array = np.zeros(3)  # m, trunk frame
        self.lock: Array | None = None  # the point of the map where it has been told to stay
        self._trail: list[Array | bool] = []  # its postures and grips so far

    def move(self, posture: Array) -> None:
        self.posture = posture
        self._trail.append(posture)

    def grip(self, closed: bool) -> None:
        self._trail.append(closed)

    def carry(self, burden: Burden | None) -> None:
        self.burden = burden

    def correct(self, correction: Array) -> None:
        self.correction = correction

    def lock_at(self, point: Array | None) -> None:
        self.lock = point

    def retrace(self) -> Iterator[Array | bool]:
        """Its trail, last first. It takes up each posture as that is yielded."""
        trail, self._trail = self._trail[::-1], []
        for index, entry in enumerate(trail):
            self.posture = self.posture if isinstance(entry, bool) else entry
            yield entry
            self._trail = trail[:index:-1]


class RaisedLimbs(dict[int, RaisedLimb]):
    """The legs that are off the ground, by number."""

    seat: tuple[float, ...] | None = None  # the trunk's offset while both feet are up

    @property
    def locks(self) -> dict[int, Array]:
        return {leg: limb.lock for leg, limb in self.items() if limb.lock is not None}

    @property
    def in_use(self) -> bool:
        return bool(self.locks) or any(limb.burden for limb in self.values())

    def lift(self, postures: dict[int, Array]) -> None:
        self.update({leg: RaisedLimb(posture) for leg, posture in postures.items()})

    def sit(self, seat: tuple[float, ...]) -> None:
        self.seat = seat
        for limb in self.values():
            limb.posture = np.r_[seat, limb.posture[5:]]

    def lower(self) -> None:
        self.seat = None
        self.clear()
