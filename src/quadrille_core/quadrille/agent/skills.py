"""Runs the locomotion rules, which choose the skill to travel with and its range of speeds."""

from __future__ import annotations

import math

from quadrille.component import RobotContext
from quadrille.messages.base import Message
from quadrille.messages.travel import Goto, SpeedLimit
from quadrille.motion.gait import TROT
from quadrille.motion.ground_preview import GroundAhead
from quadrille.rules.expressions import Facts
from quadrille.rules.lasting import Lasting
from quadrille.rules.library import load_ruleset
from quadrille.rules.vocabularies.locomotion import ACTIVATE, GAITS

SOURCE = "locomotion"
UNRULED: Facts = {"skill": TROT, "least": 0.0, "most": math.inf}


class SkillChooser:
    """The runner of the locomotion rules, which choose a skill and its range of speeds."""

    def __init__(self, context: RobotContext) -> None:
        ruleset = load_ruleset("locomotion", context.rules_dir)
        self._rules = Lasting(ruleset, ACTIVATE, context.robot.name)
        self._urgency = context.robot.priority.name.lower()
        self._limit = SpeedLimit(SOURCE, math.inf)
        self.goto: Goto | None = None
        self.gait = TROT
        self._bands: object = None  # the facts, coarsely: the rules run again when these change
        self.haste = 1.0  # the product of the changes of pace on this journey
        self.energy, self.load = 1.0, 0.0

    def begin(self, goto: Goto) -> None:
        self.goto, self.haste = goto, 1.0
        self._bands = None
        self._rules.restart()

    def choose(
        self, now: float, going: GroundAhead, distance: float, speed: float, styled_gait: str
    ) -> list[Message]:
        goto = self.goto
        asked = (goto and goto.gait) or styled_gait
        bands = (going, asked, goto, self.haste, self.load, int(self.energy * 100), int(speed * 10))
        if (bands, int(distance * 2)) == self._bands and not self._rules.revised:
            return []
        self._bands = (bands, int(distance * 2))
        said: list[Message] = [
            *self._rules.run(
                now,
                {
                    "terrain": going.terrain,
                    "step_height": going.step_height,
                    "slope": going.slope,
                    "distance": distance,
                    "speed": speed,
                    "asked_gait": asked if asked in GAITS else "none",
                    "asked_speed": (goto and goto.speed) or 0.0,
                    "hurried": self.haste > 1 + 1e-6,
                    "urgency": self._urgency,
                    "energy": self.energy,
                    "load": self.load,
                },
            )
        ]
        action = self._rules.actions.get(ACTIVATE)
        chosen = action.arguments if action else UNRULED
        self.gait, most, least = str(chosen["skill"]), float(chosen["most"]), float(chosen["least"])
        if (most, least) != (self._limit.speed, self._limit.least):
            self._limit = SpeedLimit(SOURCE, most, least)
            said.append(self._limit)
        return said
