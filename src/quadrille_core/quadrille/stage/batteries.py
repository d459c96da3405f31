"""The simulated batteries of the robots that have one."""

from __future__ import annotations

import math
from collections.abc import Mapping

from quadrille.geometry import Point
from quadrille.stage.body import Body
from quadrille.world.power import battery_settings
from quadrille.world.scenario import RobotSpec, Site

STILL_SPEED = 0.05  # m/s


class Batteries:
    """The charge of each simulated battery, which drains with use and refills at a charger."""

    def __init__(self, world: Site, robots: Mapping[str, RobotSpec]) -> None:
        self._settings = battery_settings()
        self._chargers = [world.places[name].position for name in world.chargers]
        self._kinds = {name: spec.battery for name, spec in robots.items() if spec.battery}
        self._places: dict[str, Point] = {name: robots[name].at.position for name in self._kinds}
        self.charges = {name: kind.charge for name, kind in self._kinds.items()}

    def is_flat(self, robot: str) -> bool:
        return self.charges.get(robot, 1.0) <= 0

    def step(self, bodies: Mapping[str, Body], period: float) -> None:
        settings = self._settings
        for name, kind in self._kinds.items():
            place = (bodies[name].truth.x, bodies[name].truth.y)
            walked, self._places[name] = math.dist(place, self._places[name]), place
            docked = any(math.dist(place, at) < settings.charger_reach for at in self._chargers)
            if docked and walked < STILL_SPEED * period:
                change = period / (kind.charge_time or settings.charge_time)
            else:
                work = walked + settings.idle_speed * period
                change = -kind.drain * work / (kind.range or settings.range)
            self.charges[name] = min(max(self.charges[name] + change, 0.0), 1.0)
