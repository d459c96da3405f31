"""The kinds of plan step. Each is run by one routine: see repertoire.py."""

from __future__ import annotations

from dataclasses import dataclass

from quadrille.geometry import Point
from quadrille.messages.orders import PlanStep


@dataclass(frozen=True, slots=True)
class Navigate(PlanStep):
    goal: Point
    yaw: float | None = None
    place: str = ""

    def __str__(self) -> str:
        return f"go to {self.place or f'({self.goal[0]:g}, {self.goal[1]:g})'}"


@dataclass(frozen=True, slots=True)
class Advance(PlanStep):
    """From wherever the robot stands when the step starts."""

    distance: float

    def __str__(self) -> str:
        return f"walk forward {self.distance:g} m"


@dataclass(frozen=True, slots=True)
class Pause(PlanStep):
    duration: float

    def __str__(self) -> str:
        return f"wait {self.duration:g} s"
