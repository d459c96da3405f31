"""Keeps several robots in time, and agreed, over a radio that loses, delays and repeats.

Each member estimates the conductor's clock from the quickest pulse in each direction. The conductor
repeats each ruling until every member reports that it has it.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from quadrille.choreography.settings import settings
from quadrille.geometry import Array
from quadrille.messages.base import Message, Transmit
from quadrille.messages.ensemble import Invitation, Pulse, Ruling

FAREWELLS = 4  # copies of a last pulse, since no other will follow it
RULINGS_A_PULSE = 16
ROUNDING = 1e-6  # s


class Ensemble:
    """One member's view of a performance: the shared clock, the pulses and the rulings."""

    def __init__(self, now: float, me: str, invitation: Invitation) -> None:
        self.me, self.invitation, self.cast = me, invitation, invitation.cast
        self.conductor, self.leads = self.cast[0], self.cast[0] == me
        self.others = tuple(name for name in self.cast if name != me)
        self.pulses: dict[str, Pulse] = {}  # the newest from each, this robot's too
        self.rulings: list[Ruling] = []
        self._rules, self._began = settings().ensemble, now
        self._heard = {} if self.leads else {self.conductor: now}
        self._lags: dict[str, float] = {}
        self._counts: Counter[str] = Counter()
        self._offset = 0.0  # the conductor's clock less this robot's
        self._spoken = self._invited = -math.inf

    @property
    def gathered(self) -> bool:
        enough = (self._counts[name] >= self._rules.samples for name in self.others)
        return self.me in self.pulses and all(enough)

    def time(self, now: float) -> float:
        """Seconds since the start, which is the time of the first ruling."""
        return now + self._offset - self.rulings[0].time if self.rulings else -math.inf

    def hold(self, seconds: float) -> None:
        """Takes that much off the clock of a lone performer. Others' clocks would go on."""
        self._offset -= 0.0 if self.others else seconds

    def rule(self, time: float, question: int = 0, values: Sequence[float] | Array = ()) -> None:
        self.rulings.append(Ruling(len(self.rulings), time, question, np.array(values, float)))

    def hear(self, now: float, pulse: Pulse) -> None:
        name = pulse.robot
        if pulse.show != self.invitation.show or name not in self.others:
            return
        self._heard[name] = now
        self._counts[name] += 1
        self._lags[name] = min(self._lags.get(name, math.inf), now - pulse.stamp)
        known = self.pulses.get(name)
        if known is None or pulse.failure or (pulse.stamp >= known.stamp and not known.failure):
            self.pulses[name] = pulse
        if name == self.conductor and len(pulse.lags) == len(self.cast):
            if self.time(now) < -self._rules.lead_in - self._rules.quick_period:
                there = self.pulses[name].lags or pulse.lags
                self._offset = (there[self.cast.index(self.me)] - self._lags[name]) / 2
            for ruling in pulse.rulings:
                self.rulings += [ruling] * (ruling.number == len(self.rulings))

    def trouble(self, now: float) -> str:
        """Why the performance cannot go on, if it cannot."""
        for name in self.others:
            pulse = self.pulses.get(name)
            if pulse is not None and pulse.failure:
                return pulse.failure
            watched = (self.leads or name == self.conductor) and not (pulse and pulse.finished)
            if watched and now - self._heard.get(name, now) > self._rules.silence:
                return f"{name} has not been heard for {self._rules.silence:g} s"
        absent = [name for name in self.others if name not in self.pulses]
        if self.leads and absent and now - self._began > self._rules.gathering:
            return f"{' and '.join(absent)} did not join within {self._rules.gathering:g} s"
        return ""

    def is_over(self, now: float) -> bool:
        """Whether all have finished. A member that misses the conductor's last word infers it."""
        finished = [name in self.pulses and self.pulses[name].finished for name in self.cast]
        if not finished[self.cast.index(self.me)]:
            return False
        unfinished = (name for name, done in zip(self.cast, finished, strict=True) if not done)
        patience = math.inf if self.leads else self._rules.linger
        return all(now - self._heard.get(name, -math.inf) > patience for name in unfinished)

    def speak(self, now: float, own: Pulse, last: bool = False) -> Iterator[Message]:
        before, self.pulses[self.me] = self.pulses.get(self.me), own
        if not self.others:
            return
        if self.leads and not last and now - self._invited >= self._rules.inviting_period:
            self._invited = now
            absent = (name for name in self.others if name not in self.pulses)
            yield from (Transmit(self.invitation, name) for name in absent)
        period = self._rules.quick_period if self.time(now) < 0 else self._rules.period
        news = before is None or (before.answers, before.finished) != (own.answers, own.finished)
        if last or news or now - self._spoken >= period - ROUNDING:
            self._spoken = now
            pulse = self._conducting(own) if self.leads else own
            yield from [Transmit(pulse)] * (FAREWELLS if last else 1)

    def _conducting(self, own: Pulse) -> Pulse:
        heard = (self.pulses[name].rulings_heard for name in self.others if name in self.pulses)
        first = max(min(heard, default=0), 0)
        lags = tuple(self._lags.get(name, 0.0) for name in self.cast)
        return replace(own, lags=lags, rulings=tuple(self.rulings[first : first + RULINGS_A_PULSE]))
