"""Keeps the figures that an operator asks a robot for: its charge, its mileage and its way."""

from __future__ import annotations

import math

from quadrille.agent.sensing.obstacle_rules import ObstacleRules
from quadrille.agent.traffic.state import TrafficState
from quadrille.component import RobotContext
from quadrille.explain import condition
from quadrille.geometry import Point
from quadrille.messages.base import FactValue

STRIDE = 0.1  # m that a robot must move before it counts, so that noise does not add up
RISE = 0.02  # of a full charge, which counts as charging and not as noise
REPORTED_CHANGE = 0.05  # of a full charge, which is worth a new outlook
HELD_UP = 1.0  # s for which the guard must hold a robot before it counts as blocked


class Vitals:
    """The source of an outlook's facts about battery, distance, hold-ups and zones."""

    def __init__(
        self, context: RobotContext, state: TrafficState, obstacles: ObstacleRules | None = None
    ) -> None:
        self._obstacles = obstacles
        self._state, self._zones = state, tuple(context.site.zones)
        self._has_battery = context.robot.battery is not None
        self._place: Point | None = None
        self._walked = 0.0
        self._lowest = self._reported = math.inf
        self._charged: float | None = None

    def observe(self, now: float) -> None:
        """Takes in the newest estimate."""
        estimate = self._state.path.estimate
        if not estimate.ready:
            return
        place, charge = estimate.map_from_trunk.position, estimate.battery
        if (moved := math.dist(self._place or place, place)) >= STRIDE or self._place is None:
            self._place, self._walked = place, self._walked + moved
        self._has_battery |= charge < 1
        if charge >= self._lowest + RISE:
            self._charged, self._lowest = now, charge
        self._lowest = min(self._lowest, charge)
        if self._has_battery and abs(charge - self._reported) >= REPORTED_CHANGE:
            self._reported = charge

    def gist(self, now: float) -> tuple[object, ...]:
        """What, if it changes, is worth a new outlook."""
        closures = self._state.closures
        return (self._reported, self._hold_up(now), closures.news.closed, tuple(closures.zones))

    def facts(self, now: float) -> dict[str, FactValue]:
        """As `quadrille.explain.condition` names them."""
        facts: dict[str, FactValue] = {condition.WALKED: round(self._walked, 1)}
        if self._has_battery:
            facts[condition.BATTERY] = round(self._state.path.estimate.battery, 2)
        if self._charged is not None:
            facts[condition.CHARGED] = round(self._charged, 1)
        zones = {f"{condition.ZONE}{zone}": self._zone_state(zone) for zone in self._zones}
        return {**facts, **self._hold_up(now), **zones}

    def _zone_state(self, zone: str) -> str:
        closures = self._state.closures
        if zone in closures.news.closed:
            return condition.CLOSED
        return condition.AVOIDED if zone in closures.zones else condition.OPEN

    def _hold_up(self, now: float) -> dict[str, FactValue]:
        path, journey = self._state.path, self._state.journey
        barred = journey.goto is not None and journey.barred_since < math.inf
        rules = [condition.rule_fact("people", r) for r in self._state.people.in_force(now, barred)]
        for rule in self._obstacles.in_force(now) if self._obstacles else ():
            rules.append(condition.rule_fact("obstacles", rule))
        facts: dict[str, FactValue] = dict.fromkeys(sorted(rules), True)
        if barred:
            return facts | {condition.BARRED: True}
        blocked = path.blocker and now - path.blocked_since > HELD_UP
        return facts | {condition.BLOCKER: path.blocker} if blocked else facts
