"""The latest that each robot has reported, for the displays of a live fleet."""

from __future__ import annotations

from collections import deque

import numpy as np
import shapely
from shapely.ops import substring

from quadrille.explain.stance import Stance, reachable_areas, stance_of
from quadrille.geometry import Array
from quadrille.messages.base import Decision, Message
from quadrille.messages.console import Outlook
from quadrille.report.snapshots import FleetSnapshot, models_of
from quadrille.spatial import matrix
from quadrille.stage.stage import Stage
from quadrille.world.terrain import Terrain

KEPT_DECISIONS = 12  # of each ruleset of each robot


class FleetState:
    """Each robot's latest outlook and decisions. One thread notes them, and any may read."""

    def __init__(self, stage: Stage) -> None:
        self.models = models_of(stage)
        self.names = list(self.models)
        self.outlooks: dict[str, tuple[float, Outlook]] = {}
        self._decisions: dict[tuple[str, str], deque[Decision]] = {}
        self._ground = Terrain.walkable(stage.scenario.world, stage.options.seed)

    def note(self, now: float, robot: str, message: Message) -> None:
        if isinstance(message, Outlook):
            self.outlooks[robot] = (now, message)
        elif isinstance(message, Decision):
            key = (robot, message.ruleset)
            self._decisions.setdefault(key, deque(maxlen=KEPT_DECISIONS)).append(message)

    def decisions(self, robot: str, ruleset: str) -> list[Decision]:
        return list(self._decisions.get((robot, ruleset), ()))

    def speech(self, robot: str, now: float) -> str:
        """What it is saying aloud."""
        for decision in self.decisions(robot, "speech")[-1:]:
            text, end = spoken(decision)
            return text if now < end else ""
        return ""

    def stance(self, shot: FleetSnapshot, robot: str) -> tuple[Stance, list[Array]]:
        """With each leg's reachable area."""
        index, model = self.names.index(robot), self.models[robot]
        map_from_trunk = matrix(*shot.trunks[index])
        stance = stance_of(model, map_from_trunk, shot.angles[index], self._ground)
        return stance, reachable_areas(model, map_from_trunk, stance)


def route_ahead(route: Array, trunk: Array) -> Array:
    """The part of an outlook's route that a robot there has yet to walk."""
    if len(route) < 2:
        return route
    line = shapely.LineString(route)
    walked = line.project(shapely.Point(trunk[:2]))
    return np.asarray(shapely.get_coordinates(substring(line, walked, line.length)))


def spoken(decision: Decision) -> tuple[str, float]:
    """The words of a `speech` decision, and when they end."""
    facts = decision.facts
    return str(facts.get("text", "")), decision.t + float(facts.get("duration", 0))
