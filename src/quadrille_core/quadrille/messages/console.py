"""What passes between a robot and those who watch it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from quadrille.geometry import Array
from quadrille.messages.base import FactValue, Message


@dataclass(frozen=True, slots=True)
class Link:
    """An arrow of a semantic net, from a predicate to an entity or to another predicate."""

    predicate: str  # unique within its net: "Grasp", or "Grasp#2" for a second one
    role: str
    target: str
    nested: bool = False  # whether the target is a predicate of the same net


@dataclass(frozen=True, slots=True, eq=False)
class Outlook(Message):
    """What a robot means to do. It is said again whenever that changes."""

    route: Array  # (n, 2) in the map frame; no rows while it stays where it is
    eta: float = 0.0  # s from now to the route's end
    speed: float = 0.0  # m/s at which it means to travel
    disc: float = 0.0  # m: two robots are on a collision course when their discs overlap
    conflicts: tuple[str, ...] = ()  # peers on a collision course, whose routes meet this one
    yields_to: tuple[str, ...] = ()
    step: str = ""  # the plan step being run
    net: tuple[Link, ...] = ()  # that step's semantic net, only in the first Outlook of the step
    facts: Mapping[str, FactValue] = field(default_factory=dict)  # of its body and its load


@dataclass(frozen=True, slots=True)
class RuleText(Message):
    """A rule file that was saved while the fleet runs. It replaces the ruleset of its stem."""

    file: str
    text: str
