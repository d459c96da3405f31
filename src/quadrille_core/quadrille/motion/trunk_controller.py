"""How the cheaper levels carry the trunk: postures, hops and shifts of weight.

A planar vector is the complex number x + iy, in the frame of the trunk without its offset.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence

from quadrille.body.model import RobotModel
from quadrille.geometry import ease
from quadrille.messages.body import NO_OFFSET, Offset, Posture
from quadrille.motion.dynamic.kneeling import kneel_offset
from quadrille.motion.gait import GaitClock
from quadrille.motion.hopping import Leap
from quadrille.motion.mechanism import ALL_SUPPORT, NONE_FREE, Intent, LimbCommands
from quadrille.motion.postures import between, posture_offset
from quadrille.motion.settings import skill_settings
from quadrille.motion.trunk import added, toward

FL, FR, RL, RR = range(4)
AROUND = (FL, RL, RR, FR)  # anticlockwise


class TrunkController:
    """Turns each Intent into the trunk's whole offset. `limbs` are the commands that now apply."""

    def __init__(self, model: RobotModel, offset: Offset) -> None:
        self._model, self._settings = model, skill_settings()
        self.posture = self._heading_for = Posture.STANDING
        self.free: tuple[bool, ...] = NONE_FREE
        self.limbs: LimbCommands = ALL_SUPPORT
        self.lift = 0.0  # m of the feet over the ground, in a hop
        self.busy = offset is not NO_OFFSET  # whether the same Intent will move it further
        self._offset = offset
        self._from = self._posed = NO_OFFSET  # the posture's offset: as its change began, and now
        self._change = 1.0  # the share of that change that is made
        self._spared, self._shift = FL, 0.0  # the leg that the weight leaves, and how far it has
        self._crouch = self._kneeling = 0.0  # how far it has done each
        self._leap: Leap | None = None
        self._leap_age, self._hop_asked = 0.0, 0.0

    def step(self, intent: Intent, period: float, sway: complex | None = None) -> Offset:
        """The next offset. With a `sway` it also crouches, to give a walk's long stance reach."""
        if self._is_plain(intent) and sway is None:
            return NO_OFFSET
        settings, step = self._settings, period / self._settings.style_time
        self._crouch = min(max(self._crouch + (-step if sway is None else step), 0.0), 1.0)
        wanted = added(self._take_posture(intent, period), intent.trunk)
        wanted = added(wanted, self._kneel(intent, period))
        shift = (sway or 0j) + self._shift_weight(intent, wanted, period)
        if shift or self._crouch:
            drop = ease(self._crouch) * settings.walk_crouch * self._model.standing_height
            wanted = added(wanted, Offset(shift.real, shift.imag, -drop))
        limits = (2 * settings.trunk_speed * period, 2 * settings.trunk_turning * period)
        self._offset = toward(self._offset, wanted if any(wanted) else NO_OFFSET, *limits)
        if self._change >= 1 and self._offset == wanted:
            self.posture = intent.posture
        self._free_legs(intent)
        rise = self._hop(intent.hop, period)
        self.lift = max(rise, 0.0)
        changing = any(0 < share < 1 for share in (self._shift, self._crouch, self._kneeling))
        unfinished = (
            self.posture is not intent.posture or self._offset != wanted or self._change < 1
        )
        self.busy = changing or unfinished or self._leap is not None or bool(intent.hop)
        return added(self._offset, Offset(z=rise)) if rise else self._offset

    def _is_plain(self, intent: Intent) -> bool:
        asks = intent.limbs is not ALL_SUPPORT or intent.trunk is not NO_OFFSET or intent.hop
        resting = not self.busy and self._offset is NO_OFFSET and self.free == NONE_FREE
        return resting and not asks and intent.posture is self.posture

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
        return self._posed

    def _kneel(self, intent: Intent, period: float) -> Offset:
        """To spare both front legs, a sitting robot rocks back onto its rear shins."""
        front = [limb is not None for limb in intent.limbs[:2]]
        wanted = intent.posture is self.posture is Posture.SITTING and (
            any(front) if self._kneeling else all(front)
        )
        if not (wanted or self._kneeling) or (reared := kneel_offset(self._model)) is None:
            return NO_OFFSET
        step = period / self._settings.sitting.time
        self._kneeling = min(max(self._kneeling + (step if wanted else -step), 0.0), 1.0)
        sitting = posture_offset(self._model, Posture.SITTING)
        return between(NO_OFFSET, added(reared, sitting, -1.0), ease(self._kneeling))

    def _free_legs(self, intent: Intent) -> None:
        asked = [leg for leg, limb in enumerate(intent.limbs) if limb is not None]
        if self.posture is Posture.STANDING:
            spare = [self._spared] if self._shift == 1 else []
        elif self.posture is Posture.LYING:
            spare = asked
        elif self._kneeling:
            spare = [leg for leg in (FL, FR) if self._kneeling == 1 or self.free[leg]]
        else:
            spare = [leg for leg in asked if leg in (FL, FR)][:1]
        self.free = tuple(leg in asked and leg in spare for leg in range(4))
        pairs = zip(intent.limbs, self.free, strict=True)
        self.limbs = tuple(limb if free else None for limb, free in pairs)

    def _shift_weight(self, intent: Intent, offset: Offset, period: float) -> complex:
        """Standing, it can spare one leg. The trunk moves until the other three are under it."""
        asked = [leg for leg, limb in enumerate(intent.limbs) if limb is not None]
        step = period / self._settings.shift_time
        standing = self.posture is Posture.STANDING
        if standing and asked and not self._shift:
            self._spared = asked[0]
        shifting = standing and self._spared in asked
        self._shift = min(max(self._shift + (step if shifting else -step), 0.0), 1.0)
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
    clock: GaitClock, feet: Sequence[complex], centre: complex, forward: float, margin: float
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
    if gait is not clock.target:  # it is changing to or from a walk
        share = gait.sway / max(clock.target.sway, clock.earlier.sway)
        return share * (middle - centre + surge) - 1j * gait.sway * math.sin(angle)
    place = middle + surge - 1j * gait.sway * math.sin(angle)
    down = [feet[leg] for leg in AROUND if phases[leg] <= gait.duty]
    return (_inside(place, down, margin) if len(down) == 3 else place) - centre


def _inside(point: complex, corners: Sequence[complex], margin: float) -> complex:
    """A point near this one that is `margin` inside a triangle, whose corners run anticlockwise."""
    edges = list(zip(corners, [*corners[1:], corners[0]], strict=True))
    for start, end in edges * 3:
        inward = cmath.rect(1.0, cmath.phase(end - start)) * 1j
        point += inward * max(margin - ((point - start) / inward).real, 0.0)
    return point
