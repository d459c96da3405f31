"""What a running script asks of its scheduler, and what the two share."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from quadrille.body.model import RobotModel, load_model
from quadrille.errors import unknown_name
from quadrille.language.cybele.motions import STAND, Motion
from quadrille.language.cybele.score import Constraint, Cue
from quadrille.language.cybele.settings import cybele_settings
from quadrille.language.cybele.values import ScriptError

T = TypeVar("T")
Process = Generator[object, Any, T]  # it yields the effects below


@dataclass(frozen=True)
class Sleep:
    """Suspends a branch until a time on the script's clock."""

    until: float


@dataclass(frozen=True)
class Fork:
    """Runs the branches side by side, until the last has ended."""

    branches: list[Process[Any]]


@dataclass(frozen=True)
class Call:
    """Runs a process and gives its result, without deepening Python's own stack."""

    process: Process[Any]


@dataclass(frozen=True)
class Read:
    """Asks for a robot's RobotReading, and resumes with it."""

    robot: str


@dataclass(frozen=True)
class Claim:
    """Asks for a cue's scope. It resumes once Table 1 grants that, with the time to start."""

    cue: Cue


@dataclass(frozen=True)
class Play:
    """Puts the cue in the schedule, and resumes when it ends."""

    cues: list[Cue]


@dataclass(frozen=True)
class Cast:
    """The robots that a script can name. Without a fleet, any name is a robot's."""

    default: str
    fleet: tuple[str, ...] = ()
    model_of: Callable[[str], RobotModel] = lambda robot: load_model("default")

    def find(self, name: str) -> str | None:
        if name in self.fleet:
            return name
        return next((robot for robot in self.fleet if robot.casefold() == name.casefold()), None)

    def robot(self, name: str) -> str:
        if self.fleet and self.find(name) is None:
            raise ScriptError(unknown_name("robot", name, self.fleet))
        return self.find(name) or name


@dataclass
class ScheduledPosture:
    """The whole state that a robot is in once its scheduled motions have ended."""

    state: str = STAND
    altered: frozenset[str] = frozenset()  # parts that a partial state has moved since

    def follow(self, motions: Iterable[Motion]) -> None:
        for motion in motions:
            if motion.reaches:
                self.state, self.altered = motion.reaches, frozenset()
            elif motion.holds:
                self.altered |= motion.scope


@dataclass
class Progress:
    """A running script's clock, count of steps, postures and constraints."""

    now: float = 0.0
    steps: int = 0
    postures: dict[str, ScheduledPosture] = field(default_factory=dict)
    constraints: list[Constraint] = field(default_factory=list)
    most_steps: int = field(default_factory=lambda: cybele_settings().limits.steps)

    def posture(self, robot: str) -> ScheduledPosture:
        return self.postures.setdefault(robot, ScheduledPosture())

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > self.most_steps:
            raise ScriptError(
                f"the script is still running at the limit of {self.most_steps} steps. "
                "Is this an endless loop?"
            )
