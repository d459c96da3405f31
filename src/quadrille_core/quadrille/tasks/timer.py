"""The routines that need nothing of the body: waiting, pausing and passing on a message."""

from __future__ import annotations

from collections.abc import Iterable

from quadrille.language.wording import listed
from quadrille.messages.base import Message
from quadrille.messages.clock import DAY, Clock
from quadrille.messages.orders import Standstill
from quadrille.messages.traffic import ZoneNews
from quadrille.tasks.routine import Knowledge, Routine, StepT
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import Announce, Confirm, Countdown, Pause, TimedPause


class _Timed(Routine[StepT]):
    """A routine that is done once some time has passed since it started."""

    _started: float

    def _time(self, now: float, duration: float) -> None:
        waited = round(now - self._started, 6)
        self.done = waited >= duration
        self.progress = 1.0 if self.done else waited / duration


class Timer(_Timed[Pause]):
    """Waits out a Pause. The robot counts as idle, so it still makes room for others."""

    needs = frozenset()

    def start(self, now: float) -> Iterable[Message]:
        self._started = now
        return ()

    def tick(self, now: float) -> Iterable[Message]:
        self._time(now, self.step.duration)
        return ()

    def resume(self, now: float) -> Iterable[Message]:
        self._started = now - self.progress * self.step.duration
        return ()


class CountdownTimer(_Timed[Countdown]):
    """Waits for a timed task's moment. It passes the queue if that task does."""

    needs = frozenset()
    at_once = True

    def start(self, now: float) -> Iterable[Message]:
        self.done, self.context.held = self.context.held, False
        self._started, self._wait = now, time_to_wait(self.step, self.context, now)
        return ()

    def tick(self, now: float) -> Iterable[Message]:
        self._time(now, self._wait)
        return ()

    def resume(self, now: float) -> Iterable[Message]:
        return ()


class ClockTimer(CountdownTimer):
    """A CountdownTimer that takes its turn in the queue."""

    at_once = False


def time_to_wait(step: Countdown, known: Knowledge, now: float) -> float:
    """Seconds until its moment. A time of day that has only just passed is now, not tomorrow."""
    if step.time_of_day is None:
        return step.duration
    wait = (step.time_of_day - (known.latest(Clock) or Clock()).time_of_day(now)) % DAY
    return 0.0 if wait > DAY - executor_settings().grace else wait


class PauseRoutine(_Timed[TimedPause]):
    """Pauses the robot until time is up, "carry on" or a new pause. Cancelled, it stays paused."""

    hears = (Standstill,)
    at_once = True

    def start(self, now: float) -> Iterable[Message]:
        self._started, self._own = now, Standstill(True)
        return (self._own,)

    def hear(self, now: float, message: Message) -> Iterable[Message]:
        self.done |= isinstance(message, Standstill) and message is not self._own
        return ()

    def tick(self, now: float) -> Iterable[Message]:
        self._time(now, self.step.duration)
        return (Standstill(False),) if self.done else ()


class ConfirmRoutine(Routine[Confirm]):
    """Waits for the fleet to confirm closed zones. They stay closed even if it fails."""

    needs = frozenset()
    at_once = True

    def start(self, now: float) -> Iterable[Message]:
        self._deadline = now + executor_settings().confirmation
        return ()

    def tick(self, now: float) -> Iterable[Message]:
        news = self.context.latest(ZoneNews) or ZoneNews("")
        own = [s for s in news.states if s.author == news.author and s.zone in self.step.zones]
        silent = sorted({robot for state in own for robot in state.awaited})
        self.done = len(own) == len(self.step.zones) and not silent
        if not self.done and now >= self._deadline:
            self.failure = (
                f"{listed(silent)} {'has' if len(silent) == 1 else 'have'} not confirmed the "
                f"closing of {listed(self.step.zones)}. It stands, and the news is repeated "
                "until all have"
            )
        return ()


class Announcer(Routine[Announce]):
    """Says its step's message, and is done at once."""

    needs = frozenset()
    at_once = True

    def start(self, now: float) -> Iterable[Message]:
        self.done = True
        return (self.step.message,)
