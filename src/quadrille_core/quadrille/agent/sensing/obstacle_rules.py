"""Runs the obstacles ruleset on the ground along the trajectory."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.component import RobotContext
from quadrille.geometry import Array, Pose2
from quadrille.messages.base import Decision, FactValue, Message
from quadrille.messages.body import Level
from quadrille.messages.travel import SpeedLimit
from quadrille.navigation.settings import settings
from quadrille.perception.features import Feature, features_along, outline_of
from quadrille.perception.observed_space import NO_POINTS
from quadrille.perception.settings import sensing_settings
from quadrille.perception.surroundings import Surroundings
from quadrille.perception.walls import FOR_GOOD
from quadrille.rules.library import load_ruleset
from quadrille.rules.vocabularies.obstacles import GO_ROUND, STEP_OVER
from quadrille.world.passable import leg_length

SOURCE = "obstacles"
SLOWEST = 0.05  # m/s: a rule cannot halt a robot for ever
WALLED = 0.2  # m from a feature, within which a wall already stands for it
PEERING = 0.5  # m beyond its stopping distance from a drop, at which it slows to look over
LOOKED_OVER = 0.55  # m of a drop, to either side, that it has then seen down
LINGERING = 0.6  # s for which a speed outlasts its cause, since far ground reads unsteadily
TOO_LATE = 0.05  # m: what begins nearer to the robot's front can only be crossed


class ObstacleRules:
    """The runner of rules/obstacles.rules on the ground along the trajectory."""

    def __init__(
        self, context: RobotContext, model: RobotModel, surroundings: Surroundings
    ) -> None:
        self._name, self._footprint, self._surroundings = (
            context.robot.name,
            model.footprint,
            surroundings,
        )
        self._rules = load_ruleset(SOURCE, context.rules_dir)
        self._settings, self._braking = sensing_settings().profile, settings().tracking.braking
        self._leg = leg_length(model)
        self._brinks = sensing_settings().stairs
        self.peering = False  # the robot is nearing a drop, to see whether stairs lead down it
        self._limit, self._binding = math.inf, -math.inf  # and when a rule last asked for it
        self._fired: dict[tuple[str, str], float] = {}  # when each rule last did, for each kind

    def ahead(self, speed: float) -> float:
        return self._settings.ahead + speed * speed / (2 * self._braking)

    def review(
        self, now: float, poses: Array, speed: float, level: Level, map_from_odom: Pose2
    ) -> Iterator[Message]:
        """Runs the rules on each feature along `poses`, which are the rest of the trajectory."""
        ground, heights = self._surroundings.ground, self._surroundings.heights
        flights, self.peering = self._surroundings.climbable, False
        features = features_along(heights, poses, self._footprint, self.ahead(speed), flights)
        if not any(flight.distance(*poses[0, :2]) < 0 for flight in flights):
            self.peering = self._nears_a_descent(features, speed)
        limit, keep_off = self._brinks.creep if self.peering else math.inf, []
        brinks = [feature for feature in features if self._is_a_brink(feature, poses[0])]
        for feature in features:
            if self._is_unproven(feature):
                break
            decisions, actions = self._judge(now, feature, level)
            yield from (d for d in decisions if self._is_news(now, d.rule, feature))
            if GO_ROUND in actions and (feature.distance > TOO_LATE or feature in brinks):
                self._wall_off(feature)
                break
            if STEP_OVER in actions:
                keep_off.append(feature.at)
            limit = min(limit, *actions.values(), math.inf)
        lasting = self._surroundings.walls.lasting
        self._surroundings.observed.brinks = np.vstack([lasting, *(each.at for each in brinks)])
        ground.keep_off = map_from_odom.inverse().apply(np.array(keep_off).reshape(-1, 2))
        if limit <= self._limit or now - self._binding > LINGERING:
            self._binding = now
            yield from self.limit_to(max(limit, SLOWEST))

    def rest(self) -> list[Message]:
        """Lifts all that the last review asked for, since there is no ground to review."""
        self.peering, self._surroundings.observed.brinks = False, NO_POINTS
        return self.limit_to(math.inf)

    def in_force(self, now: float) -> set[str]:
        """The rules that are acting on the ground ahead. Any thread may ask."""
        return {rule for (rule, _), time in self._fired.copy().items() if now - time <= LINGERING}

    def limit_to(self, speed: float) -> list[Message]:
        if speed == self._limit:
            return []
        self._limit = speed
        return [SpeedLimit(SOURCE, speed)]

    def _nears_a_descent(self, features: list[Feature], speed: float) -> bool:
        """Whether the ground is about to fall, in one drop or several, by more than a step."""
        drops = [each for each in features if each.open_ended and each.distance > 0]
        if not drops or drops[0].distance > PEERING + speed * speed / (2 * self._braking):
            return False
        if all(drop.known and not drop.judge(self._surroundings.mobility) for drop in drops):
            return False
        depth = sum(drop.height for drop in drops) / 2  # the lanes of both sides meet each
        return max(depth, drops[0].height) > self._surroundings.mobility.step

    def _is_a_brink(self, feature: Feature, pose: Array) -> bool:
        """Whether it is a drop that is beyond the robot, and not yet under it."""
        if not (feature.open_ended and feature.judge(self._surroundings.mobility)):
            return False
        offset = Pose2(*pose.tolist()).inverse().apply(np.array(feature.at))
        return bool((np.abs(offset) > np.divide(self._footprint, 2)).any())

    def _is_unproven(self, feature: Feature) -> bool:
        """Whether it may yet be stairs down, which look like a cliff until the eye is over them."""
        far = feature.open_ended and feature.distance > self._brinks.brink
        return far and feature.judge(self._surroundings.mobility) is not None

    def _wall_off(self, feature: Feature) -> None:
        walls = self._surroundings.walls
        if not (np.linalg.norm(walls.points - feature.at, axis=1) < WALLED).any():
            outline = outline_of(feature, self._surroundings.heights)
            if feature.open_ended:
                outline = outline[np.linalg.norm(outline - feature.at, axis=1) < LOOKED_OVER]
            for flight in self._surroundings.climbable:
                outline = outline[[flight.distance(x, y) > WALLED / 2 for x, y in outline.tolist()]]
            walls.add(np.c_[outline, np.full(len(outline), FOR_GOOD)])

    def _judge(
        self, now: float, feature: Feature, level: Level
    ) -> tuple[list[Decision], dict[str, float]]:
        """The decisions, and each action that they ask for with its speed."""
        facts: dict[str, FactValue] = {
            "kind": feature.kind.value,
            "height": round(feature.height, 3),
            "length": round(feature.length, 3),
            "steepness": round(math.degrees(feature.steepness), 1),
            "friction": feature.friction,
            "distance": round(feature.distance, 2),
            "known": feature.known,
            "leg": self._leg,
            "level": level.value,
        }
        if why := feature.judge(self._surroundings.mobility):
            facts["limit"] = why.limit
            decision = Decision(now, self._name, "sight", "it is beyond its legs", GO_ROUND, facts)
            return [decision], {GO_ROUND: math.inf}
        firings = self._rules.run(facts)
        decisions = [replace(f.decision(now, self._name), facts=facts) for f in firings]
        actions = (action for firing in firings for action in firing.actions)
        return decisions, {a.name: float(a.arguments.get("speed", math.inf)) for a in actions}

    def _is_news(self, now: float, rule: str, feature: Feature) -> bool:
        last = self._fired.get((rule, feature.kind), -math.inf)
        self._fired[rule, feature.kind] = now
        return now - last > self._settings.forget
