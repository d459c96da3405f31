"""Saying something: the light follows the sound, and the head dips on each stressed vowel."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from quadrille.choreography.settings import settings
from quadrille.choreography.voice import WINDOW, Utterance, play, utter
from quadrille.language.slots import Slots
from quadrille.limits import limits
from quadrille.messages.base import CancelJob, Decision, FactValue, Job, Message
from quadrille.messages.motion import Animate
from quadrille.messages.orders import PlanStep
from quadrille.motion.processes.shine import Shine
from quadrille.motion.processes.turn import Turn
from quadrille.tasks.planning_state import PlanningState
from quadrille.tasks.routine import Routine

SOURCE = "speech"
NOD_TIME = 0.18  # s from the start of a dip to its depth


@dataclass(frozen=True, slots=True)
class Say(PlanStep):
    """The plan step of speaking a text."""

    text: str

    def __str__(self) -> str:
        return f'say "{self.text}"'


@dataclass(frozen=True, slots=True, eq=False)
class Uttered(Message):
    """The result of the job that turns a text into an utterance."""

    request: int
    utterance: Utterance


def say(slots: Slots, scene: PlanningState) -> tuple[PlanStep, ...]:
    text, longest = slots.text.strip(), settings().speech.longest
    if not text:
        slots.refuse("there is nothing to say")
    if len(text) > longest:
        slots.refuse(f"a robot says up to {longest} characters at a time")
    return (Say(text),)


def _prepare(request: int, text: str, site: object) -> Uttered:
    utterance = utter(text)
    if settings().speech.play:
        play(text)
    return Uttered(request, replace(utterance, sound=None))


class Speaking(Routine[Say]):
    """The routine of a Say: it moves the lamp and the head in time with the speech."""

    hears = (Uttered,)
    needs = frozenset({"voice"})

    def start(self, now: float) -> Iterator[Message]:
        self._request = next(self.context.request_ids)
        self._utterance: Utterance | None = None
        yield Job(SOURCE, functools.partial(_prepare, self._request, self.step.text))

    def hear(self, now: float, message: Message) -> Iterator[Message]:
        if isinstance(message, Uttered) and message.request == self._request:
            self._utterance, self._began = message.utterance, now
            phonemes = " ".join(f"{p.symbol}@{p.start:.2f}" for p in message.utterance.phonemes)
            facts: dict[str, FactValue] = {"text": self.step.text, "phonemes": phonemes}
            facts["duration"] = round(message.utterance.duration, 2)
            facts |= {"problem": message.utterance.problem} if message.utterance.problem else {}
            yield Decision(now, self.context.robot.name, SOURCE, "it was told to", "say", facts)

    def tick(self, now: float) -> Iterator[Message]:
        if (utterance := self._utterance) is None:
            return
        time = now - self._began
        self.progress, self.done = min(time / utterance.duration, 1.0), time >= utterance.duration
        if self.done:
            yield Animate(SOURCE, (), NOD_TIME)
            return
        first = min(round(time / WINDOW), len(utterance.loudness) - 1)
        light = utterance.loudness[first : first + round(limits().rates.frame / WINDOW)].mean()
        stresses = ((p.start + p.end) / 2 for p in utterance.phonemes if p.is_stressed)
        away = min([NOD_TIME, *(abs(time - stress) for stress in stresses)])
        tilt = settings().speech.nod * (1 + math.cos(math.pi * away / NOD_TIME)) / 2
        yield Animate(SOURCE, [Shine(float(light)), Turn(tilt=tilt)])

    def cancel(self) -> list[Message]:
        return [CancelJob(SOURCE), Animate(SOURCE, (), NOD_TIME)]
