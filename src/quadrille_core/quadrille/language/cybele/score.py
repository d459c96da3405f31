"""What running a script produces: motions with their time, scope, level and weight."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from quadrille.language.cybele.motions import Motion
from quadrille.language.cybele.syntax import Where


@dataclass(frozen=True, eq=False)
class Block:
    """One run of a block. Its motions combine with each other before any outside it."""

    weight: float | None = None  # against what is outside it; None leaves that to its motions


@dataclass(frozen=True)
class Placing:
    """Where a statement stands among the blocks of its script."""

    where: Where
    blocks: tuple[Block, ...]  # from the outermost
    rank: tuple[int, ...]  # the earlier of two parallel statements has the lower
    speed: float
    weight: float | None


@dataclass(eq=False)
class Cue:
    """One robot's motion in the schedule. `end` comes forward if the motion has to give way."""

    robot: str
    motion: Motion
    placing: Placing
    start: float = math.nan
    end: float = math.nan  # infinite for an English order that is under way
    wind_down: float = 0.0  # s before `end` from which it gives way
    inserted: bool = False  # a transition that the script did not spell out

    @property
    def weight(self) -> float:
        return self.motion.weight if self.placing.weight is None else self.placing.weight

    @property
    def level(self) -> int:
        return len(self.placing.blocks)

    def weight_against(self, other: Cue | None) -> float:
        """The weight of its outermost weighted block that `other` is not in, or else its own."""
        shared = () if other is None else other.placing.blocks
        outer = (block.weight for block in self.placing.blocks if block not in shared)
        return next((weight for weight in outer if weight is not None), self.weight)


@dataclass(frozen=True)
class Constraint:
    """A condition of the user's on every pose from `start` on."""

    where: Where
    start: float
    holds: Callable[[Mapping[str, float]], bool]


class RobotReading(NamedTuple):
    """What a condition can learn of a robot."""

    x: float
    y: float
    yaw: float
    speed: float


@dataclass(frozen=True)
class Question:
    """A request for what only the robot can tell: a RobotReading, or when its order ends."""

    number: int
    robot: str
    time: float
    order: Cue | None = None
