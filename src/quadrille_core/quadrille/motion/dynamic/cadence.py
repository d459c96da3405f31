"""Turns the gait's clock, or a hop, into the time of each foot's next swing."""

from __future__ import annotations

import cmath
import itertools
import math

from quadrille.body.model import RobotModel
from quadrille.motion.dynamic.footsteps import SwingTiming
from quadrille.motion.dynamic.reflexes import Reflexes
from quadrille.motion.dynamic.settings import SteppingSettings
from quadrille.motion.dynamic.vectors import GRAVITY
from quadrille.motion.gait import ROUNDING, Gait, GaitClock
from quadrille.motion.hopping import Leap

SIDES = (1, -1, 1, -1)  # of the legs: left is positive
SWING_PEAK = 3.0  # a swing's greatest vertical speed, over its height per swing time


class Cadence:
    """Times each foot's next swing, from the gait's clock or a hop.

    The clock runs one frame ahead of the body, as at the cheaper levels.
    """

    def __init__(
        self, model: RobotModel, clock: GaitClock, settings: SteppingSettings, reflexes: Reflexes
    ) -> None:
        self._reflexes = reflexes
        self._model, self.clock, self._settings = model, clock, settings
        lever = min(model.legs[0].lengths) * settings.knee_lever
        self._foot_speed = float(model.velocity_limits.min()) * lever
        self._leap: Leap | None = None
        self._leap_age, self._last_hop, self._pending = 0.0, 0.0, 0.0
        self._caution, self._rate, self._phases = 0.0, 0.0, clock.leg_phases()
        self.clearance = 0.0  # m, of the swings

    @property
    def hopping(self) -> bool:
        return self._leap is not None or self._pending > 0

    def rise(self, ahead: float) -> float:
        """What the hop adds to the trunk's height."""
        return 0.0 if self._leap is None else self._leap.rise(self._leap_age + ahead)

    @property
    def sway(self) -> tuple[complex, float]:
        """A phasor that leans away from the side whose legs swing, and its speed."""
        if not (self.clock.running and self.clock.gait.sway):
            return 0j, 0.0
        middle = (1 + self.clock.gait.duty) / 2
        pairs = zip(SIDES, self._phases, strict=True)
        phasor = sum(cmath.rect(side, math.tau * (phase - middle)) for side, phase in pairs)
        size = self.clock.gait.sway / math.sqrt(8)
        return -size * phasor, math.tau * self._rate

    def ask_hop(self, height: float) -> None:
        if height > self._last_hop:
            self._pending = height
        self._last_hop = height

    def advance(
        self,
        period: float,
        stepping: bool,
        gait: Gait,
        speed: float,
        roughness: float,
        stride_time: float | None = None,
        stagger: float = 0.0,
    ) -> list[SwingTiming | None]:
        """Steps the clock, and gives each foot's swing: None for one that stays down.

        A `stride_time` takes the place of the period that the gait would have at that speed.
        `stagger` is the speed that the body has and should not, as after a shove.
        """
        if (hop := self._hop(period)) is not None:
            return [hop if hop.land > 0 else None] * 4
        clock, settings, reflexes = self.clock, self._settings, self._reflexes
        reflexes.suit(clock.gait.duty, speed + stagger)
        self._wait_for(reflexes.late)
        roughness = max(roughness, reflexes.wariness)
        stepping &= not self._pending or speed > settings.hop_speed
        if not (clock.running or stepping):
            clock.advance(period, False, gait)
            return [None] * 4
        self._caution = max(roughness, self._caution - period / settings.caution_time)
        pace = clock.gait.pace(speed / settings.sweep) / (1 + settings.caution * self._caution)
        pace *= 1 + settings.hurry * max(stagger - settings.stagger_speed, 0.0)
        if stride_time is not None:
            pace = clock.gait.period / stride_time
        before, running = clock.leg_phases(), clock.running
        clock.advance(period * pace, stepping, gait)
        self._phases = before if running else clock.leg_phases(-period * pace)
        self._rate = pace / clock.gait.period
        swing_time = (1 - clock.gait.duty) / self._rate
        wanted = max(clock.gait.swing_height, reflexes.clearance)
        self.clearance = min(wanted, self._foot_speed * swing_time / SWING_PEAK)
        stop = math.inf
        if not stepping and clock.gait is clock.target:
            stop = period + clock.running * (1 - clock.phase) / self._rate
        if not clock.running:
            stop = 0.0
        return reflexes.retime([self._timing(phase, stop) for phase in self._phases], period)

    def _wait_for(self, late: list[bool]) -> None:
        """Sets the clock back to the landing of a foot that has not yet found the ground."""
        clock = self.clock
        since = min(itertools.compress(clock.leg_phases(), late), default=1.0)
        if clock.running and since < clock.gait.duty:
            clock.phase = (clock.phase - since + ROUNDING) % 1

    def _timing(self, phase: float, stop: float) -> SwingTiming | None:
        duty, cycle = self.clock.gait.duty, 1 / self._rate
        lift, land = (duty - phase) * cycle, (1 - phase) * cycle
        if lift >= stop:
            return None
        if lift + cycle >= stop:
            return SwingTiming(lift, land, stance=duty * cycle)
        return SwingTiming(lift, land, cycle, duty * cycle)

    def _hop(self, period: float) -> SwingTiming | None:
        self._leap_age += period
        if self._leap is not None and self._leap_age >= self._leap.duration:
            self._leap = None
        if self._leap is None:
            if not self._pending or self.clock.running:
                return None
            self._leap, self._leap_age, self._pending = Leap(self._model, self._pending), 0.0, 0.0
        self.clearance = self._leap.rise(self._leap.duration / 2)
        apex = self._leap.duration / 2 - self._leap_age
        ascent = math.sqrt(2 * self.clearance / GRAVITY)
        return SwingTiming(apex - ascent, apex + ascent, stance=self._leap.duration / 2 - ascent)
