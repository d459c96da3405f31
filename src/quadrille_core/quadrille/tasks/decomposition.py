"""Turns an order into plan steps."""

from __future__ import annotations

from quadrille.language.commands import GoToPlace, GoToPoint, Wait, WalkForward
from quadrille.language.parser import parse_order
from quadrille.messages.orders import PlanStep
from quadrille.tasks.steps import Advance, Navigate, Pause
from quadrille.world.scenario import Site


def decompose(text: str, site: Site) -> tuple[PlanStep, ...]:
    """Raises RefusalError."""
    match parse_order(text, site.places):
        case GoToPlace(name, yaw):
            place = site.places[name]
            return (Navigate(place.position, place.yaw if yaw is None else yaw, name),)
        case GoToPoint(point, yaw):
            return (Navigate(point, yaw),)
        case WalkForward(distance):
            return (Advance(distance),)
        case Wait(duration):
            return (Pause(duration),)
