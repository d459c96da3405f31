"""Takes the messages that change how, and where, a robot may travel."""

from __future__ import annotations

import math
from collections.abc import Iterator

from quadrille.agent.traffic.mind import Mind
from quadrille.agent.traffic.pilot import Pilot
from quadrille.messages.base import Message
from quadrille.messages.traffic import ZoneNews, ZoneState
from quadrille.messages.travel import Bearing, Obstruction, Pace, SpeedLimit

PACES = (0.05, 20.0)  # the least and the most


class Conditions:
    def __init__(self, mind: Mind, pilot: Pilot) -> None:
        self._mind, self._pilot = mind, pilot

    def set_pace(self, now: float, pace: Pace) -> Iterator[Message]:
        mind, goto = self._mind, self._mind.journey.goto
        if 0 < pace.factor < math.inf:
            old_pace, old_speed = mind.pace, mind.speed_for(goto)
            mind.pace = min(max(mind.pace * pace.factor, PACES[0]), PACES[1])
            speed = mind.speed_for(goto)
            if speed == old_speed and speed < mind.speed_limit:
                mind.pace = old_pace  # at a bound already, so nothing is stored up
            self._pilot.retime()
            yield mind.decision(now, "route", "it is told its pace", "change speed", speed=speed)

    def set_bearing(self, now: float, bearing: Bearing) -> tuple[()]:
        self._mind.bearing = bearing
        self._pilot.retime()
        return ()

    def limit_speed(self, now: float, limit: SpeedLimit) -> tuple[()]:
        mind = self._mind
        mind.speed_limits.pop(limit.source, None)
        if limit.speed < math.inf:
            mind.speed_limits[limit.source] = max(limit.speed, 0.0)
        mind.least_speeds[limit.source] = limit.least
        self._pilot.retime()
        return ()

    def obstruct(self, now: float, obstruction: Obstruction) -> tuple[()]:
        self._mind.obstructions.take(obstruction)
        self._pilot.look_ahead()
        return ()

    def set_zone(self, now: float, word: ZoneState) -> Iterator[Message]:
        before = self._mind.closures.news
        self._mind.closures.change(word.zone, word.closed)
        return self._heed(now, before)

    def hear_of_zones(self, now: float, states: tuple[ZoneState, ...]) -> Iterator[Message]:
        before = self._mind.closures.news
        self._mind.closures.merge(states)
        return self._heed(now, before)

    def recall_zones(self, now: float, news: ZoneNews) -> Iterator[Message]:
        """It hears its own news too, which changes nothing."""
        if (before := self._mind.closures.news) is not news:
            self._mind.closures.recall(news)
        return self._heed(now, before)

    def _heed(self, now: float, before: ZoneNews) -> Iterator[Message]:
        mind, news = self._mind, self._mind.closures.news
        if news != before:
            yield news
        for zone in (zone for zone in news.closed if zone not in before.closed):
            yield mind.decision(now, "route", "a zone is closed", "keep out", zone=zone)
            self._pilot.leaves_zones = True
            self._pilot.look_ahead()
        for zone in (zone for zone in before.closed if zone not in news.closed):
            yield mind.decision(now, "route", "a zone is open", "use it", zone=zone)
            if not mind.driver.finished:
                self._pilot.replan(f"the zone {zone} is open again")
