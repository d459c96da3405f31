"""What an order means, before it is planned. Units are SI."""

from __future__ import annotations

from dataclasses import dataclass

from quadrille.errors import InputError
from quadrille.geometry import Point


class RefusalError(InputError):
    """An order will not be run. The message gives the reason, in words for whoever gave it."""


@dataclass(frozen=True)
class GoToPlace:
    place: str  # as the site spells it
    yaw: float | None = None  # in place of the place's own


@dataclass(frozen=True)
class GoToPoint:
    point: Point
    yaw: float | None = None


@dataclass(frozen=True)
class WalkForward:
    distance: float


@dataclass(frozen=True)
class Wait:
    duration: float


Command = GoToPlace | GoToPoint | WalkForward | Wait
