"""When each foot is down: the gaits, and the phase clock that all three levels keep."""

from __future__ import annotations

import functools
import math
from typing import Annotated, NamedTuple, Self

from pydantic import Field, PositiveFloat, model_validator

from quadrille.data import Settings, load_settings
from quadrille.errors import InputError, unknown_name

TROT = "trot"
ROUNDING = 1e-9  # of a phase

Phase = Annotated[float, Field(ge=0, lt=1)]


class Stride(NamedTuple):
    """Factors on a gait's numbers."""

    period: float = 1.0
    sweep: float = 1.0
    swing_height: float = 1.0


PLAIN = Stride()


class Gait(Settings):
    """See config/gaits.yaml."""

    period: PositiveFloat
    duty: float = Field(gt=0, lt=1)
    offsets: tuple[Phase, Phase, Phase, Phase]
    swing_height: PositiveFloat
    sweep: PositiveFloat
    top_pace: float = Field(ge=1)

    @model_validator(mode="after")
    def _starts_standing(self) -> Self:
        if max(self.offsets) > self.duty:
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
    reference_height: PositiveFloat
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
        }
    )


class GaitClock:
    """The phase of a gait. It starts, stops and takes up a new `gait` at phase 0, all feet down."""

    __slots__ = ("gait", "phase", "running")

    def __init__(self, gait: Gait) -> None:
        self.gait = gait
        self.phase = 0.0
        self.running = False

    def advance(self, period: float, stepping: bool, gait: Gait | None = None) -> None:
        """Lets `period` seconds pass. Unless `stepping`, it stops at the end of this stride."""
        if not self.running:
            self.gait, self.running = gait or self.gait, stepping
            if not stepping:
                return
        self.phase += period / self.gait.period
        if self.phase >= 1 - ROUNDING:
            self.phase = max(self.phase - 1, 0.0) % 1 if stepping else 0.0
            self.gait, self.running = gait or self.gait, stepping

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
