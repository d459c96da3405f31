"""The base of every component, and what a robot is told when its software starts."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quadrille.body.model import load_model
from quadrille.errors import InputError, unknown_name
from quadrille.messages.base import Message
from quadrille.world.edges import site_for
from quadrille.world.passable import mobility_of
from quadrille.world.scenario import RobotSpec, Scenario, Site

Handler = Callable[[float, Any], Iterable[Message]]


@dataclass(frozen=True)
class RobotContext:
    """All that a robot is told when its software starts."""

    robot: RobotSpec
    site: Site
    fleet: tuple[str, ...] = ()  # the names that orders may mention, its own included
    rules_dir: Path | None = None  # a file there replaces the bundled one of the same name
    seed: int = 0
    boot: int = 1  # differs each time that its software starts

    @classmethod
    def of(
        cls,
        scenario: Scenario,
        robot: RobotSpec,
        rules_dir: Path | None,
        seed: int = 0,
        boot: int = 1,
    ) -> RobotContext:
        """The context of a scenario's robot. It gets the site as mapped, and not the true world."""
        fleet = tuple(peer.name for peer in scenario.robots)
        site = site_for(scenario.site, mobility_of(load_model(robot.model)))
        return cls(robot, site, fleet, rules_dir, seed, boot)


def robot_named(scenario: Scenario, name: str) -> RobotSpec:
    """The scenario's robot of that name. Raises InputError."""
    robots = {robot.name: robot for robot in scenario.robots}
    if name not in robots:
        raise InputError(unknown_name("robot", name, robots), scenario.path)
    return robots[name]


class Component:
    """A node, or one piece of a node: it takes messages and ticks, and returns messages.

    A component never blocks, sleeps, reads a wall clock or sees another robot's state. `now` is its
    own robot's clock, in seconds. Its `children` are put on the same message bus.
    """

    period: float = math.inf  # s between ticks
    children: Sequence[Component] = ()

    def handlers(self) -> dict[type[Message], Handler]:
        """The method to call with `(now, message)` for each type of message that it takes."""
        return {}

    def tick(self, now: float) -> Iterable[Message]:
        """Does its periodic work, every `period` seconds, and returns the messages to send."""
        return ()
