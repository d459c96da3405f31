"""How the cheaper levels carry the trunk: postures, hops and shifts of weight.

A planar vector is the complex number x + iy, in the frame of the trunk without its offset.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence

from quadrille.body.model import RobotModel
from quadrille.messages.body import NO_OFFSET, Offset, Posture
from quadrille.motion.gait import GaitClock
from quadrille.motion.hopping import Leap
from quadrille.motion.mechanism import ALL_SUPPORT, NONE_FREE, Intent, LimbCommand
from quadrille.motion.postures import between, posture_offset
from quadrille.motion.settings import skill_settings
from quadrille.motion.trunk import added, ease, toward

FL, FR, RL, RR = range(4)
AROUND = (FL, RL, RR, FR)  # anticlockwise
SPARE_LEGS = {Posture.SITTING: (FL, FR), Posture.LYING: AROUND}


class Carriage:
    """Turns each Intent into the trunk's whole offset. `limbs` are the commands that now apply."""

    def __init__(self, model: RobotModel, offset: Offset) -> None:
        self._model, self._settings = model, skill_settings()
        self.posture = self._heading_for = Posture.STANDING
        self.free: tuple[bool, ...] = NONE_FREE
        self.limbs: tuple[LimbCommand | None, ...] = ALL_SUPPORT
        self.lift = 0.0  # m of the feet over the ground, in a hop
        self.busy = offset is not NO_OFFSET  # whether the same Intent will move it further
        self._offset = offset
        self._from = self._posed = NO_OFFSET  # the posture's offset: as its change began, and now
        self._change = 1.0  # the share of that change that is made
        self._spared, self._shift = FL, 0.0  # the leg that the weight leaves, and how far it has
        self._leap: Leap | None = None
        self._leap_age, self._hop_asked = 0.0, 0.0

    def step(self, intent: Intent, period: float, sway: complex = 0j) -> Offset:
        plain = (
            intent.limbs is ALL_SUPPORT and intent.trunk is NO_OFFSET and not (sway or intent.hop)
        )
        if plain and not self.busy and self._offset is NO_OFFSET and intent.posture is self.posture:
            return NO_OFFSET
        settings = self._settings
        wanted = added(self._take_posture(intent, period), intent.trunk)
        if shift := sway + self._shift_weight(intent, wanted, period):
            wanted = added(wanted, Offset(shift.real, shift.imag))
        limits = (2 * settings.trunk_speed * period, 2 * settings.trunk_turning * period)
        self._offset = toward(self._offset, wanted if any(wanted) else NO_OFFSET, *limits)
        rise = self._hop(intent.hop, period)
        self.lift = max(rise, 0.0)
        changing = (
            self.posture is not intent.posture
            or self._change < 1
            or 0 < self._shift < 1
            or self._leap is not None
        )
        self.busy = changing or self._offset != wanted or bool(intent.hop)
        return added(self._offset, Offset(z=rise)) if rise else self._offset

    def _take_posture(self, intent: Intent, period: float) -> Offset:
        if intent.posture is not self._heading_for:
            self._heading_for, self._from, self._change = intent.posture, self._posed, 0.0
        if self._change < 1:
            sitting = Posture.SITTING in (self.posture, intent.posture)
            usual = (self._settings.sitting if sitting else self._settings.lying).time
            self._change += period / max(intent.posture_time or usual, period)
            goal = posture_offset(self._model, intent.posture)
            self._posed = (
                between(self._from, goal, ease(self._change)) if self._change < 1 else goal
            )
        elif self._offset == added(self._posed, intent.trunk):
            self.posture = intent.posture
        return self._posed

    def _shift_weight(self, intent: Intent, offset: Offset, period: float) -> complex:
        """Standing, it can spare one leg. The trunk moves until the other three are under it."""
        asked = [leg for leg, limb in enumerate(intent.limbs) if limb is not None]
        step = period / self._settings.shift_time
        standing = self.posture is Posture.STANDING
        if standing and asked and not self._shift:
            self._spared = asked[0]
        shifting = standing and self._spared in asked
        spare = SPARE_LEGS.get(self.posture, (self._spared,) * (shifting and self._shift == 1))
        self._shift = min(max(self._shift + (step if shifting else -step), 0.0), 1.0)
        self.free = tuple(leg in asked and leg in spare for leg in range(4))
        self.limbs = tuple(
            c if free else None for c, free in zip(intent.limbs, self.free, strict=True)
        )
        if not self._shift:
            return 0j
        model = self._model
        feet = [complex(*model.standing_feet[leg, :2]) for leg in AROUND if leg != self._spared]
        centre = complex(*model.standing_centre[:2]) + complex(offset.x, offset.y)
        margin = self._settings.shift_margin * model.standing_height
        return ease(self._shift) * (_inside(centre, feet, margin) - centre)

    def _hop(self, height: float, period: float) -> float:
        if height > self._hop_asked and self._leap is None:
            self._leap, self._leap_age = Leap(self._model, height), 0.0
        self._hop_asked = height
        if self._leap is None:
            return 0.0
        self._leap_age += period
        if self._leap_age >= self._leap.duration:
            self._leap = None
            return 0.0
        return self._leap.rise(self._leap_age)


def walking_sway(
    clock: GaitClock, feet: Sequence[complex], centre: complex, forward: float
) -> complex:
    """The shift that keeps the centre of gravity inside the feet that are down, in a walk.

    The weight has to cross a diagonal between a front foot's landing and the far rear foot's lift.
    So it is led through that diagonal's middle then, and swings out to the standing side between.
    `forward` is the speed over the pace: the crossing needs no pause in a forward walk.
    """
    gait, phases = clock.gait, clock.leg_phases()
    gap = (gait.offsets[FR] - gait.offsets[RL] + gait.duty) % 1
    angle = math.tau * (phases[RL] - gait.duty + gap / 2)
    first = math.cos(angle / 2) ** 2
    middle = (first * (feet[FL] + feet[RR]) + (1 - first) * (feet[FR] + feet[RL])) / 2
    surge = max(forward, 0.0) * gait.period / (2 * math.tau) * math.sin(2 * angle)
    share = gait.sway / max(gait.sway, clock.target.sway, clock.earlier.sway)
    return share * (middle - centre + surge) - 1j * gait.sway * math.sin(angle)


def _inside(point: complex, corners: Sequence[complex], margin: float) -> complex:
    """A point near this one that is `margin` inside a triangle, whose corners run anticlockwise."""
    edges = list(zip(corners, [*corners[1:], corners[0]], strict=True))
    for start, end in edges * 3:
        inward = cmath.rect(1.0, cmath.phase(end - start)) * 1j
        point += inward * max(margin - ((point - start) / inward).real, 0.0)
    return point
