"""The routines that keep one robot out of zones, reopen zones, and wait for that."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from quadrille.language.wording import listed
from quadrille.messages.base import Message
from quadrille.messages.orders import PlanStep
from quadrille.messages.traffic import AvoidedZones, Detour, ZoneNews, ZoneState
from quadrille.tasks.composites import Composite, SequenceRoutine
from quadrille.tasks.routine import Routine
from quadrille.tasks.steps import Avoiding


@dataclass(frozen=True, slots=True)
class Reopen(PlanStep):
    """The step that waits, and then lifts the closing of some zones."""

    zones: tuple[str, ...]
    delay: float  # s

    def __str__(self) -> str:
        return f"open {listed(self.zones)} after {self.delay:g} s"


@dataclass(frozen=True, slots=True)
class AwaitOpening(PlanStep):
    """The step that lasts until none of some zones is closed."""

    repeatable = True

    zones: tuple[str, ...]

    def __str__(self) -> str:
        return f"wait until {listed(self.zones)} {'is' if len(self.zones) == 1 else 'are'} open"


class AwaitOpeningRoutine(Routine[AwaitOpening]):
    """Waits, for as long as it takes, while the robot knows one of the zones to be closed."""

    needs = frozenset()

    def start(self, now: float) -> Iterable[Message]:
        return self.tick(now)

    def tick(self, now: float) -> Iterable[Message]:
        self.done = not set(self.step.zones) & set(self.context.closed_zones)
        return ()


@dataclass(frozen=True, slots=True)
class StayOut(PlanStep):
    """The step that keeps this robot out of some zones from now on, or lets it in again."""

    zones: tuple[str, ...]
    active: bool = True

    def __str__(self) -> str:
        return f"{'stay out of' if self.active else 'stop avoiding'} {listed(self.zones)}"


class StayOutRoutine(Routine[StayOut]):
    """Changes the zones that the robot avoids, and is done at once."""

    needs = frozenset()
    at_once = True

    def start(self, now: float) -> Iterable[Message]:
        before = set(self.context.avoided_zones)
        named = set(self.step.zones)
        word = AvoidedZones(tuple(sorted(before | named if self.step.active else before - named)))
        self.context.note(now, word)  # another order may start before the bus brings it back
        self.done = True
        return (word,)


class AvoidingRoutine(Composite[Avoiding]):
    """Runs steps with some zones closed to this robot, and lifts that however they end."""

    def start(self, now: float) -> Iterator[Message]:
        yield Detour(self.step.zones)
        yield from self._run(now, SequenceRoutine(self.step.steps, self.context))

    def cancel(self) -> Iterator[Message]:
        yield Detour()
        yield from super().cancel()

    def interrupt(self) -> Iterator[Message]:
        yield Detour()
        yield from super().interrupt()

    def resume(self, now: float) -> Iterator[Message]:
        yield Detour(self.step.zones)
        yield from super().resume(now)

    def review(self, now: float) -> Iterator[Message]:
        part = self.parts[0]
        self._fail_as(part)
        self.done, self.progress = part.done, part.progress
        if self.ended:
            yield Detour()


class ReopenRoutine(Routine[Reopen]):
    """Reopens zones when the time is up. It never lifts a closing that was made meanwhile."""

    needs = frozenset()
    at_once = True

    def start(self, now: float) -> Iterable[Message]:
        self._started, self._known = now, self._closings()
        return ()

    def tick(self, now: float) -> Iterable[Message]:
        waited = round(now - self._started, 6)
        if waited < self.step.delay:
            self.progress = waited / self.step.delay
            return ()
        again = sorted({zone for zone, _, _ in self._closings() - self._known})
        self.failure = f"{listed(again)} was closed again, and stays closed" if again else ""
        self.done = not again
        return [ZoneState(zone, False) for zone in self.step.zones if zone not in again]

    def _closings(self) -> set[tuple[str, str, int]]:
        states = (self.context.latest(ZoneNews) or ZoneNews("")).states
        ours = (state for state in states if state.closed and state.zone in self.step.zones)
        return {(state.zone, state.author, state.version) for state in ours}
