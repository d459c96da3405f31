"""Works out what a robot bids for an order: the facts, and what rules/bid.rules makes of them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from quadrille.agent.order_book import OrderBook
from quadrille.agent.status_reporter import FALLEN, PAUSED
from quadrille.errors import InputError
from quadrille.geometry import Point
from quadrille.language.lexicon import verb_spelt
from quadrille.messages.base import Decision, FactValue
from quadrille.messages.body import Estimate
from quadrille.messages.orders import Bid, RobotStatus, Suspend, Tender
from quadrille.navigation.closed_areas import ClosedZone
from quadrille.rules.library import load_ruleset
from quadrille.rules.vocabularies.bid import COUNT, DECLINE, DEFER
from quadrille.tasks.decomposition import decompose
from quadrille.tasks.endurance import Endurance
from quadrille.tasks.estimates import Effort, effort_of
from quadrille.tasks.handling.steps import AwaitLoad
from quadrille.tasks.loading import AwaitPerson
from quadrille.tasks.planning_state import PlanningState
from quadrille.tasks.routine import Knowledge
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import Steps, is_endless, is_repeatable, leaves, verbs_in
from quadrille.world.power import battery_settings

RULESET = "bid"


class Estimator:
    """The maker of one robot's bids, each with the decision that explains it."""

    def __init__(self, known: Knowledge, book: OrderBook) -> None:
        self._known, self._book, self._name = known, book, known.robot.name
        self._rules = load_ruleset(RULESET, known.rules_dir)
        self._endurance = Endurance(known.robot, known.site)
        self._charge = 1.0

    def observe(self, now: float) -> None:
        """Measures what the battery gives, while it is not being charged."""
        if (estimate := self._known.latest(Estimate)) is not None:
            if estimate.battery > self._charge:
                self._endurance.gauge.interrupt()
            self._charge = estimate.battery
            self._endurance.gauge.observe(now, estimate.map_from_trunk.position, self._charge)

    def bid(self, now: float, tender: Tender) -> tuple[Bid, Decision]:
        try:
            steps, facts = self._facts(now, tender)
        except InputError as error:
            facts = {"order": tender.text, "reason": str(error)}
            decision = Decision(now, self._name, RULESET, "it is not able", DECLINE, facts)
            return Bid(self._name, tender.id, refusal=str(error)), decision
        asked = [(firing, action) for firing in self._rules.run(facts) for action in firing.actions]
        facts |= {"order": tender.text}
        for name in (DECLINE, DEFER):
            if firing := next((firing for firing, action in asked if action.name == name), None):
                refusal = f"{self._name} is not free: {firing.rule}."
                bid = Bid(self._name, tender.id, refusal=refusal, later=name == DEFER)
                decision = firing.decision(now, self._name)
                return bid, replace(decision, facts=facts | {"reason": refusal})
        costs = [(f.rule, float(a.arguments["cost"])) for f, a in asked if a.name == COUNT]
        cost = sum(each for _, each in costs)
        grounds = ", ".join(f"{each:.1f} s for {rule}" for rule, each in costs)
        repeatable = all(map(is_repeatable, leaves(steps)))
        bid = Bid(self._name, tender.id, cost, repeatable=repeatable, grounds=grounds)
        facts |= {"grounds": grounds}
        return bid, Decision(now, self._name, RULESET, "the sum", f"bid {cost:.1f} s", facts)

    def _facts(self, now: float, tender: Tender) -> tuple[Steps, dict[str, FactValue]]:
        """Raises InputError for what no rule can change, such as a stop or a missing gripper."""
        known, status = self._known, self._known.latest(RobotStatus)
        if status is not None and (status.stopped or status.doing in (FALLEN, PAUSED)):
            raise InputError(f"{self._name} is {status.doing}.")
        steps, scene = decompose(tender.text, PlanningState.of(known)), PlanningState.of(known)
        queue = self._book.in_turn(now)
        ahead = [entry for entry in queue if entry.order.priority >= tender.priority]
        work = [Effort(scene.pose.position)]
        for entry in ahead:
            done = entry.routine.progress if entry.routine else 0.0
            work.append(effort_of(entry.steps, work[-1].end, scene, done))
        own = effort_of(steps, work[-1].end, scene)
        concept, estimate = known.concept, known.latest(Estimate)
        charge = estimate.battery if estimate else 1.0
        return steps, {
            "priority": tender.priority.name.lower(),
            "duration": round(own.seconds, 2),
            "distance": round(own.metres, 2),
            "reachable": own.reachable,
            "needs_person": any(isinstance(s, AwaitLoad | AwaitPerson) for s in leaves(steps)),
            "work_in_hand": round(sum(each.seconds for each in work), 2),
            "orders": float(len(ahead)),
            "endless": any(is_endless(entry.steps) for entry in ahead),
            "interrupts": len(ahead) < len(queue),
            "ready": estimate is not None and estimate.ready,
            "charge": round(charge, 3),
            "charging": bool((known.latest(Suspend) or Suspend("")).reason),
            "must_charge": self._must_charge(charge, [*work, own]),
            "has_duties": bool(concept.duties),
            "is_duty": not verbs_in(steps).isdisjoint(map(verb_spelt, concept.duties)),
            "has_area": bool(concept.area),
            "in_area": any(self._is_in(concept.area, stop) for stop in own.stops),
        }

    def _must_charge(self, charge: float, efforts: list[Effort]) -> bool:
        """Raises InputError if charging would not help."""
        metres, seconds = sum(e.metres for e in efforts), sum(e.seconds for e in efforts)
        way_back = min(self._endurance.ways(efforts[-1].end).values(), default=math.inf)
        if lack := self._endurance.why_not(charge, metres, seconds, way_back):
            raise InputError(f"{self._name} cannot: {lack}.")
        use = self._endurance.gauge.per_metre * (metres + battery_settings().idle_speed * seconds)
        return way_back < math.inf and charge - use < self._endurance.needed(way_back)

    def _is_in(self, area: Iterable[str], point: Point) -> bool:
        site, near = self._known.site, executor_settings().vicinity
        zones = (ClosedZone(name, site.zones[name]) for name in area if name in site.zones)
        places = (site.places[name].position for name in area if name in site.places)
        return any(zone.covers(np.array(point)) for zone in zones) or any(
            math.dist(place, point) <= near for place in places
        )
