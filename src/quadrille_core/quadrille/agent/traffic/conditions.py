"""Takes the messages that change how, and where, a robot may travel."""

from __future__ import annotations

import math
from collections.abc import Iterator

from quadrille.agent.traffic.goal_manager import GoalManager
from quadrille.agent.traffic.journey import Route
from quadrille.agent.traffic.state import TrafficState
from quadrille.messages.base import Message
from quadrille.messages.stairs import SeenTerrain
from quadrille.messages.traffic import AvoidedZones, Detour, ObstacleNews, ZoneNews, ZoneState
from quadrille.messages.travel import Obstruction, Pace, RouteStyle, SpeedLimit


class Conditions:
    """The handlers of news about speeds, obstructions and zones."""

    def __init__(self, state: TrafficState, goals: GoalManager) -> None:
        self._state, self._goals = state, goals

    def set_pace(self, now: float, pace: Pace) -> Iterator[Message]:
        state, goto = self._state, self._state.journey.goto
        if 0 < pace.factor < math.inf:
            state.speeds.change_pace(pace.factor, goto)
            self._goals.retime(now)
            speed = state.speeds.planned(goto)
            yield state.decision(now, "route", "it is told its pace", "change speed", speed=speed)

    def set_style(self, now: float, style: RouteStyle) -> tuple[()]:
        self._state.speeds.set_style(style)
        self._goals.retime(now)
        return ()

    def limit_speed(self, now: float, limit: SpeedLimit) -> tuple[()]:
        self._state.speeds.set_limit(limit)
        self._goals.retime(now)
        return ()

    def obstruct(self, now: float, obstruction: Obstruction) -> tuple[()]:
        self._state.obstructions.take(obstruction)
        self._state.shared.find(now, obstruction)
        self._goals.look_ahead()
        return ()

    def find_stairs(self, now: float, seen: SeenTerrain) -> tuple[()]:
        state = self._state
        if state.stairs.take(seen) and state.journey.goto is not None:
            self._goals.replan("it has seen stairs that are not on the map")
        return ()

    def hear_of_obstacles(self, now: float, news: ObstacleNews) -> tuple[()]:
        self._state.shared.hear(now, news)
        return ()

    def share_obstacles(self, now: float) -> Iterator[Message]:
        """Tells the news of unmapped obstacles, and has the route follow what peers have told."""
        state, before = self._state, self._state.shared.hearsay
        yield from state.shared.review(now)
        if (after := state.shared.hearsay) is before or after == before:
            return
        self._goals.look_ahead()
        if gone := {(r.author, r.name) for r in before} - {(r.author, r.name) for r in after}:
            rule = "an obstacle that a peer found has gone"
            yield state.decision(now, "route", rule, "forget it", what=min(gone)[1])
            if not state.path.finished and state.journey.route is Route.OWN:
                self._goals.replan(rule)

    def set_zone(self, now: float, word: ZoneState) -> Iterator[Message]:
        before = self._state.closures.news
        self._state.closures.change(word.zone, word.closed, word.duration)
        return self._heed(now, before)

    def avoid_zones(self, now: float, word: AvoidedZones | Detour) -> Iterator[Message]:
        state, before = self._state, self._state.closures.zones
        state.closures.avoid(word)
        for zone in (zone for zone in state.closures.zones if zone not in before):
            yield state.decision(now, "route", "it is told to avoid a zone", "keep out", zone=zone)
            if isinstance(word, AvoidedZones):  # a detour's own journey leads out of the zone
                self._goals.leave_zones(True)
            self._goals.look_ahead()

    def hear_of_zones(self, now: float, states: tuple[ZoneState, ...]) -> Iterator[Message]:
        before = self._state.closures.news
        self._state.closures.merge(states)
        return self._heed(now, before)

    def recall_zones(self, now: float, news: ZoneNews) -> Iterator[Message]:
        """Takes up the closings that were known before a restart.

        It hears its own news too, which changes nothing.
        """
        if (before := self._state.closures.news) is not news:
            self._state.closures.recall(news)
        return self._heed(now, before)

    def _heed(self, now: float, before: ZoneNews) -> Iterator[Message]:
        state, news = self._state, self._state.closures.news
        if news != before:
            state.closures.note_time(now)
            yield news
        for zone in (zone for zone in news.closed if zone not in before.closed):
            yield state.decision(now, "route", "a zone is closed", "keep out", zone=zone)
            self._goals.leave_zones(True)
            self._goals.look_ahead()
        for zone in (zone for zone in before.closed if zone not in news.closed):
            yield state.decision(now, "route", "a zone is open", "use it", zone=zone)
            if not state.path.finished:
                self._goals.replan(f"the zone {zone} is open again")
