"""The routines that run other routines: in turn, again, for a time, or side by side."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from quadrille.messages.base import Decision, Message
from quadrille.messages.orders import Plan, PlanRequest, PlanStep, StepStarted
from quadrille.registry import registry
from quadrille.tasks.routine import Routine, RoutineContext
from quadrille.tasks.semantics import handles_objects, net_of
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import (
    Avoiding,
    Limit,
    Navigate,
    Parallel,
    Repeat,
    Steps,
    Task,
    inner_steps,
    is_endless,
    leaves,
)

StepT = TypeVar("StepT", bound=PlanStep)


class Composite(Routine[StepT]):
    """A routine made of others. It passes everything on to those that run, then reviews them."""

    needs = frozenset()

    def __init__(self, step: StepT, context: RoutineContext) -> None:
        super().__init__(step, context)
        self.parts: list[Routine[Any]] = []

    @property
    def doing(self) -> str:
        parts = list(self._running()) or self.parts
        return " while ".join(part.doing for part in reversed(parts)) or str(self.step)

    @property
    def awaits(self) -> str:
        return next((part.awaits for part in self._running() if part.awaits), "")

    @property
    def interruptible(self) -> bool:
        return all(part.interruptible for part in self._running())

    @property
    def in_place(self) -> bool:
        return any(self._running()) and all(part.in_place for part in self._running())

    @property
    def can_skip(self) -> bool:
        """Whether some of it can be passed over, with more left to do."""
        return any(isinstance(part, Composite) and part.can_skip for part in self._running())

    def skip(self, now: float) -> Iterator[Message]:
        """Passes over the smallest piece that stands by itself. Only if it `can_skip`."""
        for part in self._running():
            if isinstance(part, Composite) and part.can_skip:
                yield from part.skip(now)
                return

    def tick(self, now: float) -> Iterator[Message]:
        for part in self.parts:
            if not part.ended:
                yield from part.tick(now)
        yield from self._settle(now)

    def hear(self, now: float, message: Message) -> Iterator[Message]:
        for part in self.parts:
            if not part.ended:
                yield from part.hear(now, message)
        yield from self._settle(now)

    def cancel(self) -> Iterator[Message]:
        for part in self._running():
            yield from part.cancel()

    def interrupt(self) -> Iterator[Message]:
        for part in self._running():
            yield from part.interrupt()

    def resume(self, now: float) -> Iterator[Message]:
        if not self.parts:
            yield from self.start(now)
            return
        for part in self._running():
            yield from part.resume(now)

    def review(self, now: float) -> Iterable[Message]:
        """Sets its own progress and outcome from its parts', after each tick or message."""
        raise NotImplementedError

    def _running(self) -> Iterator[Routine[Any]]:
        return (part for part in self.parts if not part.ended)

    def _run(self, now: float, *parts: Routine[Any]) -> Iterator[Message]:
        self.parts = list(parts)
        for part in parts:
            yield from part.start(now)
        yield from self._settle(now)

    def _settle(self, now: float) -> Iterator[Message]:
        if not self.ended:
            yield from self.review(now)
        self.holds_ground = any(part.holds_ground and not part.ended for part in self.parts)

    def _fail_as(self, part: Routine[Any]) -> None:
        self.failure, self.final = part.failure, part.final


class SequenceRoutine(Composite[PlanStep]):
    """Runs steps in turn, until one fails or the last is done. It records how each one ends."""

    def __init__(self, steps: Steps, context: RoutineContext) -> None:
        super().__init__(Task(context.order.text), context)
        self._steps, self.index, self._began = steps, -1, 0.0
        self._weights = [len(leaves((step,))) or 1 for step in steps]
        self._skipped: Routine[Any] | None = None

    def start(self, now: float) -> Iterator[Message]:
        return self._settle(now)

    def tick(self, now: float) -> Iterator[Message]:
        self._now = now
        return super().tick(now)

    def cancel(self) -> Iterator[Message]:
        yield from super().cancel()
        if self.parts and not self.ended:
            outcome = "done" if self.parts[0].done else "cancelled"
            yield from self._record(self._now, self.parts[0], outcome)

    @property
    def can_skip(self) -> bool:
        """Whether the step at hand stands by itself: a stop among stops, or a task among tasks."""
        steps = self._steps[self.index : self.index + 2]
        stops = sum(isinstance(step, Navigate) and not step.passing for step in self._steps)
        among_stops = stops > 1 and all(isinstance(step, Navigate) for step in steps)
        among_tasks = len(self._steps) > 1 and isinstance(steps[0], Task | Avoiding)
        return bool(self.parts) and (super().can_skip or among_stops or among_tasks)

    def skip(self, now: float) -> Iterator[Message]:
        """The next step starts at the next tick, so a robot that is held stays still."""
        if super().can_skip:
            yield from super().skip(now)
            return
        if (part := self.parts[0]).ended:
            return
        self._skipped = part
        self.context.notes.append(f'skipped "{part.step}"')
        yield from part.cancel()
        part.done = True

    def review(self, now: float) -> Iterator[Message]:
        while not self.parts or self.parts[0].ended:
            failed = any(part.failure for part in self.parts)
            if self.context.paused and not failed and self.index + 1 < len(self._steps):
                return
            for part in self.parts:
                outcome = "failed" if part.failure else "done"
                yield from self._record(
                    now, part, "cancelled" if part is self._skipped else outcome
                )
                self._fail_as(part)
            self.done = not self.failure and self.index + 1 == len(self._steps)
            if self.ended:
                return
            self.index, self._began, self._now = self.index + 1, now, now
            step = self._steps[self.index]
            self.parts = [registry().routines[type(step)](step, self.context)]
            if inner_steps(step) is None:
                yield StepStarted(self.context.order.id, step)
            yield from self.parts[0].start(now)
        current = self._weights[self.index] * self.parts[0].progress
        self.progress = (sum(self._weights[: self.index]) + current) / sum(self._weights)

    def _record(self, now: float, part: Routine[Any], outcome: str) -> Iterator[Message]:
        if inner_steps(part.step) is None:
            name, step = self.context.robot.name, str(part.step)
            facts: dict[str, float | str] = {"order": self.context.order.text, "step": step}
            facts |= {"duration": round(now - self._began, 3), "net": str(net_of(part.step, name))}
            facts |= {"reason": part.failure} if part.failure else {}
            yield Decision(now, name, "plan", f"step_{outcome}", step, facts)


class TaskRoutine(Composite[Task]):
    """Plans a task as things now stand and runs it, planning again if handling fails."""

    hears = (Plan,)

    def start(self, now: float) -> Iterator[Message]:
        self._replans_left, self._setback = executor_settings().replans, ""
        yield self._ask()

    def hear(self, now: float, message: Message) -> Iterator[Message]:
        if not (isinstance(message, Plan) and message.id == self._request):
            yield from super().hear(now, message)
        elif message.refusal:
            self.failure = self._setback or message.refusal
        else:
            self._replans_left *= any(map(handles_objects, message.steps))
            yield from self._run(now, SequenceRoutine(message.steps, self.context))

    def review(self, now: float) -> Iterator[Message]:
        for part in self.parts:
            self.done, self.progress = part.done, part.progress
            if part.failure and (part.final or not self._replans_left):
                self._fail_as(part)
            elif part.failure:
                self._replans_left, self._setback = self._replans_left - 1, part.failure
                facts = {"order": self.context.order.text, "task": self.step.text}
                facts |= {"step": part.doing, "reason": part.failure}
                self.parts = []
                yield Decision(now, self.context.robot.name, "plan", "replan", "plan again", facts)
                yield self._ask()

    def _ask(self) -> PlanRequest:
        self._request = f"task {next(self.context.request_ids)} of {self.context.order.id}"
        return PlanRequest(self._request, self.step)


class RepeatRoutine(Composite[Repeat]):
    """Runs steps in laps. A lap starts only on a tick, so instant steps cannot hang the robot."""

    def start(self, now: float) -> Iterator[Message]:
        self._laps = 0
        return self._run(now, self._lap())

    def tick(self, now: float) -> Iterator[Message]:
        if self.parts[0].done:
            self._laps += 1
            return self._run(now, self._lap())
        return super().tick(now)

    def review(self, now: float) -> Iterable[Message]:
        lap, times = self.parts[0], self.step.times
        self._fail_as(lap)
        self.done = lap.done and self._laps + 1 == times
        self.progress = (self._laps + lap.progress) / times if times else 0.0
        return ()

    def _lap(self) -> SequenceRoutine:
        return SequenceRoutine(self.step.steps, self.context)


class TimeLimitRoutine(Composite[Limit]):
    """Runs steps until they are done, or cancels them when the time is up."""

    def start(self, now: float) -> Iterator[Message]:
        self._began = now
        return self._run(now, SequenceRoutine(self.step.steps, self.context))

    def review(self, now: float) -> Iterator[Message]:
        part, spent = self.parts[0], round(now - self._began, 6)
        self._fail_as(part)
        if not part.ended and spent >= self.step.duration:
            yield from self.cancel()
        self.done = not self.failure and (part.done or spent >= self.step.duration)
        self.progress = 1.0 if self.ended else max(part.progress, spent / self.step.duration)


class ParallelRoutine(Composite[Parallel]):
    """Runs branches side by side, until one fails or all that can end are done."""

    def start(self, now: float) -> Iterator[Message]:
        parts = [SequenceRoutine(branch, self.context) for branch in self.step.branches]
        pairs = zip(parts, self.step.branches, strict=True)
        self._awaited = [part for part, branch in pairs if not is_endless(branch)] or parts
        return self._run(now, *parts)

    def review(self, now: float) -> Iterator[Message]:
        failed = next((part for part in self.parts if part.failure), None)
        self.progress = min(1.0 if part.done else part.progress for part in self._awaited)
        if failed or all(part.done for part in self._awaited):
            yield from self.cancel()
            self.done = failed is None
            self._fail_as(failed or self)
