"""Personality and mood: how they change a robot's posture, stride, timing and clearance."""

from __future__ import annotations

import math
import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from quadrille.component import Component, Handler, RobotContext
from quadrille.messages.base import Decision, Message
from quadrille.messages.body import Estimate
from quadrille.messages.motion import Animate, Style
from quadrille.messages.orders import OrderStatus, PlanStep, Stop
from quadrille.messages.travel import RouteStyle
from quadrille.motion.processes.lean import Lean
from quadrille.motion.processes.turn import Turn
from quadrille.tasks.planning_state import PlanningState
from quadrille.tasks.steps import Announce
from quadrille.world.style_format import StyleEntry, Traits, style_settings

SOURCE = "temperament"
PLAIN, NEUTRAL = StyleEntry(), Traits()
FACTORS = ("height", "stride", "timing", "swing_height", "pace")
HEIGHT_VARIATION = 0.25  # of the others'


@dataclass(frozen=True, slots=True)
class Mood(Message):
    """Tells the robot to take on the mood of that name."""

    name: str


@dataclass(frozen=True, slots=True)
class CurrentStyle(Message):
    """The traits with which the robot now moves."""

    traits: Traits


def traits_of(style: StyleEntry, mood: str, chance: random.Random | None = None) -> Traits:
    """A style's traits in a mood, whose factors multiply them and whose other numbers add."""
    styles = style_settings().styles
    own = style.model_dump(include=style.model_fields_set & Traits.model_fields.keys())
    traits = styles[style.personality].model_dump() | own
    for name, value in styles[mood].model_dump().items():
        traits[name] = traits[name] * value if name in FACTORS else traits[name] + value
    if chance is not None:
        for name in FACTORS:
            spread = traits["variation"] * (HEIGHT_VARIATION if name == "height" else 1.0)
            traits[name] *= math.exp(chance.gauss(0.0, spread))
    return Traits(**{name: _bounded(name, value) for name, value in traits.items()})


def _bounded(name: str, value: float) -> float:
    for bound in Traits.model_fields[name].metadata:
        value = max(value, getattr(bound, "ge", value))
        value = min(value, getattr(bound, "le", value))
    return value


def read_mood(text: str, scene: PlanningState) -> tuple[PlanStep, ...] | None:
    """Reads an order such as "be weary", or gives None."""
    found = re.fullmatch(
        r"(?:please )?(?:be|act|feel|look) (\w+)[.! ]*", " ".join(text.lower().split())
    )
    if found is None or found[1] not in style_settings().styles:
        return None
    return (Announce(Mood(found[1]), f"be {found[1]}"),)


class StyleManager(Component):
    """Draws a new take of the robot's style after each order, from the run's seed."""

    def __init__(self, context: RobotContext) -> None:
        robot = context.robot
        self._name, self._style = robot.name, robot.style or PLAIN
        self._mood, self._traits = self._style.mood, NEUTRAL
        self._chance = random.Random(f"{context.seed} {robot.name} style")
        self._begun = False

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            Mood: self._change_mood,
            OrderStatus: self._follow,
            Stop: self._on_stop,
            Estimate: self._begin,
        }

    def _begin(self, now: float, estimate: Estimate) -> Iterable[Message]:
        begun, self._begun = self._begun, True
        return () if begun else self._take(now)

    def _change_mood(self, now: float, mood: Mood) -> Iterator[Message]:
        self._mood = mood.name
        return self._take(now)

    def _follow(self, now: float, report: OrderStatus) -> Iterator[Message]:
        if report.status.ended:
            yield from self._take(now)

    def _on_stop(self, now: float, stop: Stop) -> Iterator[Message]:
        """A stop drops every motion process."""
        if not stop.latched and self._traits is not NEUTRAL:
            yield self._posture()

    def _take(self, now: float) -> Iterator[Message]:
        if self._style is PLAIN and self._mood == PLAIN.mood and self._traits is NEUTRAL:
            return
        before, traits = self._traits, traits_of(self._style, self._mood, self._chance)
        self._traits = traits
        if traits == before:
            return
        yield CurrentStyle(traits)
        yield Style(SOURCE, traits.height, traits.stride, traits.timing, traits.swing_height)
        yield RouteStyle(traits.pace, traits.clearance)
        yield self._posture()
        facts = {name: round(value, 3) for name, value in traits.model_dump().items()}
        rule = f"its personality is {self._style.personality} and its mood {self._mood}"
        yield Decision(now, self._name, "style", rule, "move in that style", facts)

    def _posture(self) -> Animate:
        processes = [Lean(pitch=self._traits.pitch), Turn(tilt=self._traits.head)]
        return Animate(SOURCE, processes, style_settings().easing)
