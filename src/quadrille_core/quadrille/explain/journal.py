"""The lines of journal.jsonl: what answers need of a run, beyond its poses and decisions."""

from __future__ import annotations

import functools
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from pydantic import TypeAdapter

from quadrille.messages.base import Message
from quadrille.messages.console import Link, Outlook, RuleText
from quadrille.messages.orders import OrderStatus, RobotStatus
from quadrille.world.objects import Thing
from quadrille.world.scenario import Obstacle, Place, Scenario, Site, Zone

JOURNAL = "journal.jsonl"


@dataclass(frozen=True)
class Layout:
    """The journal's first line: the site and the models, so that answers need no scenario."""

    models: Mapping[str, str]  # by robot
    places: Mapping[str, Place]
    zones: Mapping[str, Zone]
    obstacles: tuple[Obstacle, ...]
    objects: tuple[Thing, ...]
    seed: int

    @classmethod
    def of(cls, scenario: Scenario, seed: int) -> Layout:
        world, models = scenario.world, {robot.name: robot.model for robot in scenario.robots}
        return cls(models, world.places, world.zones, world.obstacles, world.objects, seed)

    @property
    def site(self) -> Site:
        return Site(obstacles=self.obstacles, places=self.places, zones=self.zones)


_KINDS: dict[str, type] = {
    "layout": Layout,
    "order": OrderStatus,
    "outlook": Outlook,
    "rules": RuleText,
    "state": RobotStatus,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}
_adapter = functools.cache(TypeAdapter)


def journal_line(time: float, robot: str, entry: Message | Layout) -> str:
    """One entry as a line of JSON. `robot` is empty for what concerns them all."""
    content: Any = entry
    if isinstance(entry, Outlook):
        content = replace(entry, route=entry.route.round(2).tolist(), facts=dict(entry.facts))
    line = {"t": round(time, 3), "robot": robot, _NAMES[type(entry)]: asdict(content)}
    return json.dumps(line, default=lambda scalar: scalar.item()) + "\n"


def journal_entry(line: Mapping[str, Any]) -> Message | Layout | None:
    """The entry on a line; None for an unknown kind. Raises KeyError, TypeError or ValueError."""
    if "outlook" in line:
        fields = dict(line["outlook"])
        fields["route"] = np.array(fields["route"], dtype=float).reshape(-1, 2)
        fields["net"] = tuple(Link(**link) for link in fields["net"])
        return Outlook(**fields)
    for name in line.keys() & _KINDS.keys():
        entry: Message | Layout = _adapter(_KINDS[name]).validate_python(line[name])
        return entry
    return None
