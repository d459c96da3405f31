"""When each foot is down: the gaits, and the phase clock that all three levels keep."""

from __future__ import annotations

import cmath
import functools
import math
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from quadrille.data import Settings, load_settings
from quadrille.errors import InputError, unknown_name
from quadrille.world.schema import NonNegative, Positive

TROT, RUN = "trot", "run"
ROUNDING = 1e-9  # of a phase
CHANGE_RATE = 0.3  # the most that a leg's timing slips in a stride, so that none runs backwards
BLENDED = ("period", "duty", "swing_height", "sweep", "top_pace", "sway")

Phase = Annotated[float, Field(ge=0, lt=1)]


class Stride(NamedTuple):
    """Factors on a gait's numbers."""

    period: float = 1.0
    sweep: float = 1.0
    swing_height: float = 1.0


PLAIN = Stride()


class Gait(Settings):
    """One entry of `gaits` in config/gaits.yaml."""

    period: Positive
    duty: float = Field(gt=0, lt=1)
    offsets: tuple[Phase, Phase, Phase, Phase]
    swing_height: Positive
    sweep: Positive
    top_pace: float = Field(ge=1)
    speeds: tuple[NonNegative, NonNegative] = (0.0, 100.0)
    sway: NonNegative = 0.0

    @property
    def stands(self) -> bool:
        """Whether every foot is down at phase 0."""
        return max(self.offsets) <= self.duty

    @model_validator(mode="after")
    def _starts_standing(self) -> Self:
        if not self.stands and self.speeds[0] <= 0:
            raise ValueError("every foot must be down at phase 0, so no offset may exceed duty")
        return self

    @property
    def stance_time(self) -> float:
        return self.period * self.duty

    @property
    def swing_time(self) -> float:
        return self.period * (1 - self.duty)

    def pace(self, speed: float) -> float:
        """How much faster than time to run the clock at that speed, to keep within `sweep`."""
        return min(max(speed * self.period * self.duty / self.sweep, 1.0), self.top_pace)


class Gaits(Settings):
    """The typed view of config/gaits.yaml."""

    reference_height: Positive
    gaits: dict[str, Gait]


@functools.lru_cache(maxsize=256)
def load_gait(name: str, standing_height: float, stride: Stride = PLAIN) -> Gait:
    """A gait of config/gaits.yaml, scaled to a robot's size as a pendulum would be."""
    settings = load_settings("gaits", Gaits)
    if name not in settings.gaits:
        raise InputError(unknown_name("gait", name, settings.gaits))
    gait, scale = settings.gaits[name], standing_height / settings.reference_height
    return gait.model_copy(
        update={
            "period": gait.period * math.sqrt(scale) * stride.period,
            "swing_height": gait.swing_height * scale * stride.swing_height,
            "sweep": gait.sweep * scale * stride.sweep,
            "speeds": tuple(speed * math.sqrt(scale) for speed in gait.speeds),
            "sway": gait.sway * scale,
        }
    )


class GaitClock:
    """The phase of a gait. It starts and stops at phase 0, with all feet down.

    A new gait is taken up from the legs' present phases: `gait` is then a blend of the two, whose
    numbers slide over a stride or so. A gait with no such phase is stopped by way of the
    one that the clock was made with.
    """

    __slots__ = ("_share", "_standing", "_strides", "earlier", "gait", "phase", "running", "target")

    def __init__(self, gait: Gait) -> None:
        self.gait = self.target = self.earlier = self._standing = gait
        self.phase = 0.0
        self.running = False
        self._share = self._strides = 1.0  # of the change that is made, and of its length

    def advance(self, period: float, stepping: bool, gait: Gait | None = None) -> None:
        """Lets `period` seconds pass. Unless `stepping`, it stops at the end of this stride."""
        gait = gait or self.target
        if not self.running:
            if gait.stands:
                self.gait = self.target = gait
            self.running = stepping
            if not stepping:
                return
        if not stepping:
            gait = self.target if self.target.stands else self._standing
        if gait is not self.target:
            self._head_for(gait)
        step = period / self.gait.period
        self.phase += step
        if self._share < 1:
            self._blend(step)
        if self.phase >= 1 - ROUNDING:
            self.running = stepping or self._share < 1
            self.phase = max(self.phase - 1, 0.0) % 1 if self.running else 0.0

    def _head_for(self, gait: Gait) -> None:
        """Counts the phase afresh, so that the legs have the least to slip."""
        legs = self.leg_phases()
        pairs = list(zip(legs, gait.offsets, strict=True))
        mean = sum(cmath.rect(1.0, math.tau * (leg - offset)) for leg, offset in pairs)
        self.phase = cmath.phase(mean) / math.tau % 1
        slips = [(leg - self.phase - offset + 0.5) % 1 - 0.5 for leg, offset in pairs]
        offsets = tuple(offset + slip for offset, slip in zip(gait.offsets, slips, strict=True))
        change = max(map(abs, slips)) + abs(gait.duty - self.gait.duty)
        self.earlier = self.gait.model_copy(update={"offsets": offsets})
        self.target, self._share, self._strides = gait, 0.0, max(change / CHANGE_RATE, 0.5)

    def _blend(self, step: float) -> None:
        self._share = share = min(self._share + step / self._strides, 1.0)
        old, new = self.earlier, self.target
        numbers: dict[str, object] = {
            name: getattr(old, name) * (1 - share) + getattr(new, name) * share for name in BLENDED
        }
        pairs = zip(old.offsets, new.offsets, strict=True)
        numbers["offsets"] = tuple((a + share * (b - a)) % 1 for a, b in pairs)
        self.gait = new.model_copy(update=numbers) if share < 1 else new

    def leg_phases(self, ahead: float = 0.0) -> list[float]:
        """Each leg's own phase, now or `ahead` seconds on."""
        phase = self.phase + (ahead / self.gait.period if self.running else 0.0)
        return [(phase + offset) % 1 for offset in self.gait.offsets]

    def contacts(self, ahead: float = 0.0) -> list[bool]:
        """Which feet are down, now or `ahead` seconds on."""
        return [phase <= self.gait.duty + ROUNDING for phase in self.leg_phases(ahead)]

    def swings(self) -> list[float | None]:
        """How far each foot is through its swing, from 0 to 1; None for one that is down."""
        duty = self.gait.duty
        return [
            (phase - duty) / (1 - duty) if phase > duty + ROUNDING else None
            for phase in self.leg_phases()
        ]
