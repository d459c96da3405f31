"""The waits to be loaded and unloaded, which end when a person says that it is done."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from quadrille.geometry import Point
from quadrille.language.refusal import UnableError
from quadrille.language.wording import listed
from quadrille.messages.base import Decision, FactValue, Message
from quadrille.messages.body import Load
from quadrille.messages.orders import LOADED, LOADING, UNLOADED, Confirmed, PlanStep
from quadrille.tasks.handling.plugin import SkillRoutine
from quadrille.tasks.handling.scene import SetDown
from quadrille.tasks.handling.settings import handling_settings
from quadrille.tasks.handling.steps import AwaitLoad
from quadrille.tasks.items import believed_scene
from quadrille.tasks.planning_state import PlanningState
from quadrille.tasks.routine import Knowledge, Routine
from quadrille.tasks.spaces import spot_aside
from quadrille.world.objects import Thing

SENSING = 0.5  # s after a person's word, in which a tray that has a sensor bears it out


@dataclass(frozen=True, slots=True)
class AwaitPerson(PlanStep):
    """The step that holds still until a person has unloaded objects, or loaded what has no name."""

    word: str  # LOADED or UNLOADED
    objects: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"wait to be {self.word}" + f" of {listed(self.objects)}" * bool(self.objects)


class PersonRoutine(Routine[AwaitPerson]):
    """Waits for a person's word. What is unloaded is taken to stand on free floor nearby."""

    hears = (Confirmed,)
    holds_ground = True

    @property
    def awaits(self) -> str:
        return self.step.word if self._told_at == math.inf else ""

    def start(self, now: float) -> Iterable[Message]:
        self._started, self._told_at = now, math.inf
        return ()

    def hear(self, now: float, message: Message) -> Iterator[Message]:
        if isinstance(message, Confirmed) and message.word == self.awaits:
            self._told_at, names = now, self.step.objects
            yield from [_record(now, self.context, self.step.word, {})] * (not names)
            for name, (x, y) in zip(names, _spots(self.context, names), strict=True):
                yield SetDown(name, (x, y))
                yield _record(now, self.context, UNLOADED, {"object": name, "x": x, "y": y})

    def tick(self, now: float) -> Iterator[Message]:
        aboard, patience = _aboard(self.context), handling_settings().teamwork.loading
        kept = [thing for thing in aboard if thing.name not in self.step.objects]
        self.done = now >= self._told_at and len(kept) == len(aboard)
        if self.awaits and now - self._started > patience:
            self.failure = f'nobody said "{self.step.word}" in {patience:g} s'
            self.final = True
        elif not self.done and now > self._told_at + SENSING:
            yield _load_of(kept)


class LoadRoutine(SkillRoutine):
    """Waits until an object is on the tray, whether a peer or a person puts it there."""

    hears = (*SkillRoutine.hears, Confirmed)
    _told_at = math.inf

    @property
    def awaits(self) -> str:
        return LOADED if self._told_at == math.inf else ""

    @property
    def in_place(self) -> bool:
        return True

    def hear(self, now: float, message: Message) -> Iterable[Message]:
        if not (isinstance(message, Confirmed) and message.word == self.awaits):
            return super().hear(now, message)
        thing, self._told_at = self._thing, now
        if thing.carrier not in ("", self.context.robot.name):
            self.failure, self.final = f"{thing.carrier} has {thing.name}", True
            return self.cancel()
        return (_record(now, self.context, LOADED, {"object": thing.name}),)

    def tick(self, now: float) -> Iterator[Message]:
        if now > self._told_at + SENSING and not self._thing.carrier:
            yield _load_of([*_aboard(self.context), self._thing])

    @property
    def _thing(self) -> Thing:
        assert isinstance(self.step, AwaitLoad)
        return believed_scene(self.context).things[self.step.object]


def _aboard(known: Knowledge) -> list[Thing]:
    things = believed_scene(known).things.values()
    return [thing for thing in things if thing.carrier == known.robot.name and not thing.limb]


def _load_of(things: list[Thing]) -> Load:
    """What a tray with no sensor holds, on a person's word."""
    return Load(tray=tuple(t.name for t in things), mass=sum((t.mass for t in things), 0.0))


def _spots(known: Knowledge, names: tuple[str, ...]) -> Iterator[Point]:
    """A row along the robot's heading: off its way if there is room, and otherwise behind it."""
    scene = PlanningState.of(known)
    ahead = (math.cos(scene.pose.yaw), math.sin(scene.pose.yaw))
    try:
        x, y = spot_aside(scene)
    except UnableError:
        x, y = scene.pose.x - ahead[0], scene.pose.y - ahead[1]
    for name in names:
        yield x, y
        pitch = math.hypot(*scene.items[name].size[:2])
        x, y = x - pitch * ahead[0], y - pitch * ahead[1]


def _record(now: float, known: Knowledge, word: str, facts: dict[str, FactValue]) -> Decision:
    return Decision(now, known.robot.name, LOADING, "a person has said so", word, facts)
