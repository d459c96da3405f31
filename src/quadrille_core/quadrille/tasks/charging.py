"""The executor's component that takes the robot to a charger in time, and back to work."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

import numpy as np

from quadrille.body.model import load_model
from quadrille.component import Component, Handler, RobotContext
from quadrille.geometry import Point
from quadrille.messages.base import Decision, FactValue, Message
from quadrille.messages.body import Estimate
from quadrille.messages.orders import Order, Stop, Suspend
from quadrille.messages.travel import CancelGoto, Goto, GotoResult, Hold
from quadrille.navigation.astar import costs_from
from quadrille.navigation.planning_map import planning_map_of
from quadrille.world.power import battery_settings

PERIOD = 0.48  # s
FIRST_REQUEST = 10**9  # above the executor's own ids


class ChargeGauge:
    """Estimates the charge that a metre takes: by the model at first, then as measured."""

    def __init__(self, modelled: float) -> None:
        self._settings, self._modelled = battery_settings(), modelled
        self._used = self._work = 0.0  # charge, and metres or their equivalent in standing
        self._last: tuple[float, Point, float] | None = None

    @property
    def per_metre(self) -> float:
        trust = self._settings.trust
        return max((self._used + trust) / (self._work + trust / self._modelled), self._modelled / 2)

    def observe(self, now: float, place: Point, charge: float) -> None:
        if self._last is not None and (used := self._last[2] - charge) > -self._settings.trust * 2:
            then, there, _ = self._last
            work = math.dist(place, there) + self._settings.idle_speed * (now - then)
            kept = 1 - min(max(used, 0.0) / self._settings.memory, 1.0)
            self._used, self._work = self._used * kept + used, self._work * kept + work
        self._last = (now, place, charge)

    def interrupt(self) -> None:
        self._last = None


class Charging(Component):
    """Takes the robot to a charger in time. It is dormant between a stop and the next order."""

    def __init__(self, context: RobotContext) -> None:
        self._name, self._site = context.robot.name, context.site
        self._settings = battery_settings()
        if not context.site.chargers:
            return
        self.period, battery = PERIOD, context.robot.battery
        self._gauge = ChargeGauge(1 / ((battery and battery.range) or self._settings.range))
        footprint = load_model(context.robot.model).footprint
        self._planning_map = planning_map = planning_map_of(context.site, footprint)
        weights, self._fields = np.where(planning_map.kept_out, math.inf, 1.0), {}
        for name in context.site.chargers:
            at, roadmap = context.site.places[name].position, planning_map.roadmap
            self._fields[name] = costs_from(
                roadmap.points, roadmap.links, weights, at, planning_map.links(at)
            )
        self._requests = itertools.count(FIRST_REQUEST)
        self._estimate: Estimate | None = None
        self._stopped = self._dormant = False
        self._doing = ""  # empty while the robot is free to work
        self._charger, self._request = "", 0  # the id is 0 unless it is on its way
        self._tried: list[str] = []
        self._retry_at = -math.inf
        self._gained: tuple[float, float] | None = None  # at a charger: when, and to what charge

    def handlers(self) -> dict[type[Message], Handler]:
        if not self._site.chargers:
            return {}
        return {
            Estimate: self._on_estimate,
            GotoResult: self._on_result,
            Stop: self._on_stop,
            Order: self._on_order,
        }

    def tick(self, now: float) -> Iterator[Message]:
        if (estimate := self._estimate) is None or self._dormant:
            return
        place, charge, settings = estimate.map_from_trunk.position, estimate.battery, self._settings
        if self._gained is None and self._is_off_chargers(place):
            self._gauge.observe(now, place, charge)
        else:
            self._gauge.interrupt()
        if self._doing and charge >= settings.full:
            yield self._decision(now, "the battery is charged", "go back to work", charge=charge)
            yield from self._finish()
        elif self._gained is not None:
            yield from self._wait(now, place, charge, *self._gained)
        elif estimate.ready and not self._request and now >= self._retry_at:
            yield from self._consider(now, place, charge)

    def _consider(self, now: float, place: Point, charge: float) -> Iterator[Message]:
        settings, nodes = self._settings, self._planning_map.links(place)
        ways = {n: float(field[nodes].min(initial=math.inf)) for n, field in self._fields.items()}
        ways = {name: way for name, way in ways.items() if way < math.inf}
        if not ways:
            return
        if set(ways) <= set(self._tried):
            self._tried.clear()
        charger = min((name for name in ways if name not in self._tried), key=ways.__getitem__)
        work = ways[charger] + settings.idle_speed * settings.delay
        needed = settings.reserve + settings.caution * self._gauge.per_metre * work
        if not self._doing and charge > min(needed, (settings.full + settings.reserve) / 2):
            return
        facts = {"charge": charge, "needed": needed, "distance": ways[charger]}
        yield self._decision(now, "the battery is low", f"go to {charger} to charge", **facts)
        yield from self._say(f"going to {charger} to charge")
        self._charger, self._request = charger, next(self._requests)
        goal = self._site.places[charger]
        yield Goto(self._request, goal.position, goal.yaw)

    def _wait(
        self, now: float, place: Point, charge: float, since: float, best: float
    ) -> Iterator[Message]:
        if self._is_off_chargers(place):
            self._gained = None
            yield Hold(False)
        elif charge > best:
            self._gained = (now, charge)
            yield from self._say(f"charging at {self._charger}")
        elif now - since > self._settings.patience:
            yield from self._say(f"at {self._charger} and not charging: plug it in")

    def _on_result(self, now: float, result: GotoResult) -> Iterator[Message]:
        if result.id != self._request or self._estimate is None:
            return
        self._request = 0
        if result.arrived:
            self._gained, self._tried = (now, self._estimate.battery), []
            yield from self._say(f"charging at {self._charger}")
            yield Hold(True)
        else:
            self._tried.append(self._charger)
            self._retry_at = now + self._settings.retry
            yield from self._say(f"cannot reach {self._charger} to charge: {result.reason}")

    def _on_estimate(self, now: float, estimate: Estimate) -> tuple[()]:
        self._estimate = estimate
        return ()

    def _on_stop(self, now: float, stop: Stop) -> Iterator[Message]:
        self._stopped = stop.latched
        if stop.latched:
            self._dormant = True
            self._gauge.interrupt()
            yield from self._finish()

    def _on_order(self, now: float, order: Order) -> tuple[()]:
        self._dormant &= self._stopped
        return ()

    def _finish(self) -> Iterator[Message]:
        if self._request:
            yield CancelGoto(self._request)
        if self._gained is not None:
            yield Hold(False)
        self._request, self._gained, self._tried = 0, None, []
        yield from self._say("")

    def _say(self, doing: str) -> Iterator[Message]:
        if doing != self._doing:
            self._doing = doing
            yield Suspend(doing)

    def _is_off_chargers(self, place: Point) -> bool:
        reach, places = self._settings.charger_reach, self._site.places
        return all(math.dist(place, places[name].position) > reach for name in self._fields)

    def _decision(self, now: float, rule: str, action: str, **facts: FactValue) -> Decision:
        return Decision(now, self._name, "battery", rule, action, facts)
