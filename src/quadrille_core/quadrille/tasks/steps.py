"""The plan steps that move the robot itself, and those that are made of other steps."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields, is_dataclass

from quadrille.geometry import Point, Pose2
from quadrille.language.syntax import Clause
from quadrille.messages.base import Message
from quadrille.messages.body import Posture
from quadrille.messages.orders import PlanStep

Steps = tuple[PlanStep, ...]


@dataclass(frozen=True, slots=True)
class TravelOptions:
    """How to travel."""

    gait: str = ""
    speed: float | None = None  # m/s
    tolerance: float | None = None  # m and rad


USUAL = TravelOptions()


@dataclass(frozen=True, slots=True)
class Navigate(PlanStep):
    """The step that travels to a point of the map, by a route."""

    goal: Point
    yaw: float | None = None
    place: str = ""
    going: TravelOptions = USUAL
    passing: bool = False  # a waypoint: it is done once near, and another Navigate follows
    relative: bool = False  # its goal was reckoned from where the robot stood

    def __str__(self) -> str:
        where = self.place or "({:g}, {:g})".format(*(round(axis, 3) for axis in self.goal))
        return f"pass {where}" if self.passing else f"{self.going.gait or 'go'} to {where}"


@dataclass(frozen=True, slots=True)
class Advance(PlanStep):
    """The step that moves a distance from wherever the robot then stands, keeping its heading."""

    distance: float
    bearing: float = 0.0  # rad to the left of its heading
    going: TravelOptions = USUAL

    def __str__(self) -> str:
        ways = (f"{self.going.gait or 'walk'} forward", "step left", "back up", "step right")
        return f"{ways[round(self.bearing / (math.pi / 2)) % 4]} {self.distance:g} m"


@dataclass(frozen=True, slots=True)
class Rotate(PlanStep):
    """The step that turns on the spot by an angle."""

    angle: float  # rad to the left
    going: TravelOptions = USUAL

    def __str__(self) -> str:
        return f"turn {'right' if self.angle < 0 else 'left'} {math.degrees(abs(self.angle)):.4g}°"


@dataclass(frozen=True, slots=True)
class Face(PlanStep):
    """The step that turns on the spot to a heading, a point or a robot."""

    repeatable = True

    target: float | Point | str  # a heading, a point or a robot
    name: str
    going: TravelOptions = USUAL

    def __str__(self) -> str:
        return f"face {self.name}"


@dataclass(frozen=True, slots=True)
class Follow(PlanStep):
    """The step that keeps a distance behind another robot, or goes to meet it."""

    repeatable = True

    leader: str
    distance: float
    going: TravelOptions = USUAL
    meet: bool = False  # it is done on catching up, whether or not the leader has stopped

    def __str__(self) -> str:
        return f"{'go to' if self.meet else 'follow'} {self.leader}"


@dataclass(frozen=True, slots=True)
class Pause(PlanStep):
    """The step that waits for a time."""

    repeatable = True

    duration: float

    def __str__(self) -> str:
        return f"wait {self.duration:g} s"


@dataclass(frozen=True, slots=True)
class Countdown(Pause):
    """The wait before a timed task. If it begins an order, the robot goes on with other work."""

    time_of_day: float | None = None  # s since midnight, in place of the duration

    def __str__(self) -> str:
        if self.time_of_day is None:
            return f"wait {self.duration:g} s"
        return "wait until {:02.0f}:{:02.0f}".format(*divmod(self.time_of_day // 60, 60))


@dataclass(frozen=True, slots=True)
class WaitUntil(Countdown):
    """The step that waits for a time of day in its turn, as an order in itself."""


@dataclass(frozen=True, slots=True)
class TimedPause(PlanStep):
    """Pauses the robot for a time, or until it is told to carry on."""

    repeatable = True

    duration: float = math.inf

    def __str__(self) -> str:
        return "pause" if self.duration == math.inf else f"pause for {self.duration:g} s"


@dataclass(frozen=True, slots=True)
class Confirm(PlanStep):
    """Waits until every robot has heard that these zones are closed."""

    repeatable = True

    zones: tuple[str, ...]

    def __str__(self) -> str:
        return f"wait for the fleet to confirm {' and '.join(self.zones)}"


@dataclass(frozen=True, slots=True)
class TakePosture(PlanStep):
    """The step that stands up, sits or lies down."""

    repeatable = True

    posture: Posture
    speed: float = 1.0  # times the usual

    def __str__(self) -> str:
        return {"standing": "stand up", "sitting": "sit", "lying": "lie down"}[self.posture]


@dataclass(frozen=True, slots=True)
class Spring(PlanStep):
    """The step that hops once, to a height in metres."""

    height: float

    def __str__(self) -> str:
        return "hop"


@dataclass(frozen=True, slots=True)
class RaiseLegs(PlanStep):
    """The step that leaves exactly these legs in the air."""

    repeatable = True

    legs: tuple[str, ...]
    speed: float = 1.0

    def __str__(self) -> str:
        return f"raise {' and '.join(self.legs)}" if self.legs else "lower the legs"


@dataclass(frozen=True, slots=True)
class Watch(PlanStep):
    """The step that turns the sensor head to another robot."""

    repeatable = True

    robot: str

    def __str__(self) -> str:
        return f"look at {self.robot}"


@dataclass(frozen=True, slots=True)
class Announce(PlanStep):
    """Gives the other nodes a message."""

    message: Message
    words: str

    def __str__(self) -> str:
        return self.words


@dataclass(frozen=True, slots=True)
class Delegate(PlanStep):
    """A whole order that is for other robots. No routine runs it: the executor passes it on."""

    to: tuple[str, ...]
    text: str
    at_once: bool = False  # it passes their queues
    halts: bool = False  # it only stops or pauses them
    countdown: Countdown | None = None  # with which it begins

    def __str__(self) -> str:
        return f'tell {", ".join(self.to)} "{self.text}"'


@dataclass(frozen=True, slots=True)
class Task(PlanStep):
    """Some English, which is planned when its turn comes, and again if a step of it fails."""

    text: str
    clause: Clause | None = None  # if it has been parsed, and is a single clause
    foreseen: Steps = ()  # what it came to when the whole order was planned
    origin: Pose2 | None = None  # where the robot stood then

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Repeat(PlanStep):
    """The step that runs others a number of times, or without end."""

    steps: Steps
    times: int | None = None  # None is without end

    def __str__(self) -> str:
        return "repeat until cancelled" if self.times is None else f"do {self.times} times"


@dataclass(frozen=True, slots=True)
class Patrol(Repeat):
    """The step that visits stops in laps, and goes on past one that cannot be reached."""


@dataclass(frozen=True, slots=True)
class Limit(PlanStep):
    """The step that runs others until they are done or the time is up."""

    steps: Steps
    duration: float

    def __str__(self) -> str:
        return f"for at most {self.duration:g} s"


@dataclass(frozen=True, slots=True)
class Avoiding(PlanStep):
    """The step that runs others while the robot keeps out of some zones."""

    steps: Steps
    zones: tuple[str, ...]

    def __str__(self) -> str:
        return f"keeping out of {' and '.join(self.zones)}"


@dataclass(frozen=True, slots=True)
class Parallel(PlanStep):
    """The step that runs branches at once until all are done. An endless one ends with the rest."""

    branches: tuple[Steps, ...]

    def __str__(self) -> str:
        return "at the same time"


def inner_steps(step: PlanStep) -> Steps | None:
    """The steps that a step is made of, or None if it is a plain one."""
    match step:
        case Task(foreseen=steps) | Repeat(steps) | Limit(steps) | Avoiding(steps):
            return steps
        case Parallel(branches):
            return tuple(inner for branch in branches for inner in branch)
    return None


def leaves(steps: Steps) -> Steps:
    """The plain steps that those come to, in turn."""
    found: list[PlanStep] = []
    for step in steps:
        inner = inner_steps(step)
        found += [step] if inner is None else leaves(inner)
    return tuple(found)


def without_tasks(steps: Steps) -> Steps:
    """The steps, with each task replaced by those that are foreseen for it."""
    found: list[PlanStep] = []
    for step in steps:
        found += step.foreseen if isinstance(step, Task) and step.foreseen else [step]
    return tuple(found)


def is_repeatable(step: PlanStep) -> bool:
    """Whether it ends in the same way however much of it was done before."""
    if isinstance(step, Repeat) and step.times is not None:
        return False
    if (inner := inner_steps(step)) is not None:
        return bool(inner) and all(map(is_repeatable, inner))
    if isinstance(step, Navigate):
        return not step.relative
    return step.repeatable


def countdown_of(steps: Steps) -> Countdown | None:
    """The wait with which a plan begins, if it is timed."""
    first = next(iter(leaves(steps)), None)
    return first if type(first) is Countdown else None


def is_endless(steps: Steps) -> bool:
    return any(
        (isinstance(step, Repeat) and step.times is None)
        or (isinstance(step, Task | Repeat | Avoiding) and is_endless(inner_steps(step) or ()))
        for step in steps
    )


def verbs_in(steps: Steps) -> set[str]:
    """The meanings of a plan's verbs."""
    own = {step.clause.verb for step in steps if isinstance(step, Task) and step.clause}
    return own.union(*(verbs_in(inner_steps(step) or ()) for step in steps))


def words_in(value: object) -> set[str]:
    """Every name and verb that some steps hold, at any depth."""
    if is_dataclass(value):
        value = tuple(getattr(value, field.name) for field in fields(value))
    if isinstance(value, tuple):
        return set().union(*map(words_in, value))
    return {value} if isinstance(value, str) else set()
