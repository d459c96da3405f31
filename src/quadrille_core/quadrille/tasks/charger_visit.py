"""One visit to a charger: choosing it, the way there, the queue, and the turn."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto

from quadrille.component import RobotContext
from quadrille.geometry import Point
from quadrille.messages.base import Decision, FactValue, Message
from quadrille.messages.sharing import Charge, Standing
from quadrille.messages.travel import CancelGoto, Goto, GotoResult, Hold
from quadrille.tasks.endurance import Endurance
from quadrille.tasks.reservations import Reservations
from quadrille.world.power import battery_settings

RULESET = "battery"


class Progress(Enum):
    """Where a robot is in its visit."""

    STANDING = auto()  # in the queue, or until it tries again; it makes room like an idle robot
    GOING = auto()
    CHARGING = auto()


class ChargerVisit:
    """A robot's way to a charge. It is `over` when full, or when it can spare its turn.

    The queue goes by who could wait least, and a turn is cut short so that nobody in it runs flat.
    """

    def __init__(
        self,
        context: RobotContext,
        endurance: Endurance,
        turns: Reservations,
        request_ids: Iterator[int],
        asked: Charge | None = None,
    ) -> None:
        self._name, self._places = context.robot.name, context.site.places
        self._endurance, self._turns, self._ids = endurance, turns, request_ids
        self._settings = battery_settings()
        self.asked = asked  # by an order, which only a full battery or a failure ends
        self.charger = self.doing = self.failure = ""
        self.over = False
        self.progress = Progress.STANDING
        self._request = 0
        self._barred: set[str] = set()  # the chargers that it could not reach
        self._left: set[str] = set()  # and those whose queues it has left
        self._queued = False
        self._retry_at = self._began = self._gained = self._best = -math.inf

    def tick(self, now: float, place: Point, charge: float) -> Iterator[Message]:
        ways = self._endurance.ways(place)
        if self.asked and self.asked.charger:
            ways = {name: way for name, way in ways.items() if name == self.asked.charger}
        if charge >= self._settings.full:
            yield self._decision(now, "the battery is charged", "go back to work", charge=charge)
            self.over = True
        elif self.progress is Progress.CHARGING:
            yield from self._charge(now, place, charge)
        elif not ways and self.asked and not self.charger:
            self.over, self.failure = True, "there is no way to a charger"
        elif ways and now >= self._retry_at:
            yield from self._approach(now, charge, ways)

    def hear(self, now: float, result: GotoResult, charge: float) -> Iterator[Message]:
        if result.id != self._request or self.progress is not Progress.GOING:
            return
        if result.arrived:
            self.progress, self.doing = Progress.CHARGING, f"charging at {self.charger}"
            self._began, self._gained, self._best = now, now, charge
            self._barred.clear()
            yield Hold(True)
            return
        self.progress, self._retry_at = Progress.STANDING, now + self._settings.retry
        self.doing = self.failure = f"cannot reach {self.charger} to charge: {result.reason}"
        self._barred.add(self.charger)
        self._turns.release()
        self.charger = ""

    def end(self) -> Iterator[Message]:
        self._turns.release()
        return self._stand()

    def _approach(self, now: float, charge: float, ways: dict[str, float]) -> Iterator[Message]:
        if set(ways) <= self._barred:
            self._barred.clear()
            if self.asked:
                self.over = True
                return
        self.failure = ""
        if (charger := self._choose(now, charge, ways)) != self.charger:
            yield from self._stand()
            yield self._choice(now, charger, charge, ways[charger])
            self._left |= {self.charger}
            self.charger, self._queued = charger, False
        self._queued |= ways[charger] <= self._settings.queue_distance
        self._turns.want(charger, self._endurance.slack(charge, ways[charger]), self._queued)
        if self._queued and (peer := self._turns.ahead(now)):
            if self.doing != (doing := f"waiting to charge at {charger}, after {peer}"):
                self.doing = doing
                yield self._decision(now, "the charger is taken", f"wait for {charger}", peer)
            yield from self._stand()
        elif self.progress is Progress.STANDING:
            self.progress, self.doing = Progress.GOING, f"going to {charger} to charge"
            yield self._set_off()

    def _set_off(self) -> Goto:
        self._request = next(self._ids)
        goal, asked = self._places[self.charger], self.asked or Charge(0)
        goto = Goto(self._request, goal.position, goal.yaw, asked.speed, gait=asked.gait)
        return replace(goto, awaited_by=asked.awaited_by, priority=asked.priority)

    def _choose(self, now: float, charge: float, ways: dict[str, float]) -> str:
        """The nearest of those with the shortest queue. It changes only for one that is free."""
        queues = {n: len(self._turns.queue(now, n)) for n in ways if n not in self._barred}
        within = [name for name in queues if self._endurance.slack(charge, ways[name]) > 0]
        if self.charger in queues:
            free = [name for name in within if not queues[name] and name not in self._left]
            behind = free and self._turns.ahead(now)
            return min(free, key=ways.__getitem__) if behind else self.charger
        best = min(within, key=lambda name: (queues[name], ways[name]), default="")
        return best or min(queues, key=ways.__getitem__)

    def _charge(self, now: float, place: Point, charge: float) -> Iterator[Message]:
        settings, slack = self._settings, self._endurance.slack(charge, 0.0)
        if math.dist(place, self._places[self.charger].position) > settings.charger_reach:
            yield from self._stand()
        elif peer := self._turns.ahead(now) or self._peer_in_need(now, slack):
            rule, action = "another needs the charger", f"leave {self.charger} early"
            yield self._decision(now, rule, action, peer, charge=charge)
            yield from self.end()
            self._turns.want(self.charger, slack)
            self.over = not self.asked and charge > self._endurance.needed(0.0) + settings.spare
        elif charge > self._best:
            self._gained, self._best, self.doing = now, charge, f"charging at {self.charger}"
        elif now - self._gained > settings.patience:
            self.doing = f"at {self.charger} and not charging: plug it in"
            self.over, self.failure = bool(self.asked), f"it is {self.doing}"

    def _peer_in_need(self, now: float, slack: float) -> str:
        """The next in the queue, once some peer could not outlast even the shortest turns."""
        settings, queue = self._settings, self._turns.queue(now, self.charger)
        queue = [peer for peer in queue if peer.standing is Standing.WAITING]
        if now - self._began < settings.shortest_turn:
            return ""
        turn = settings.shortest_turn + settings.delay
        urgent = (peer.rank < min(place * turn, slack) for place, peer in enumerate(queue, 1))
        return queue[0].robot if any(urgent) else ""

    def _stand(self) -> Iterator[Message]:
        was, self.progress = self.progress, Progress.STANDING
        if was is not Progress.STANDING:
            yield CancelGoto(self._request) if was is Progress.GOING else Hold(False)

    def _choice(self, now: float, charger: str, charge: float, way: float) -> Decision:
        rule = "it was told to charge" if self.asked else "the battery is low"
        rule = "another charger is free" if self.charger else rule
        facts = {"charge": charge, "needed": self._endurance.needed(way), "distance": way}
        return Decision(now, self._name, RULESET, rule, f"go to {charger} to charge", facts)

    def _decision(
        self, now: float, rule: str, action: str, *peers: str, **facts: FactValue
    ) -> Decision:
        return Decision(now, self._name, RULESET, rule, action, facts, peers)
