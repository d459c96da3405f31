"""The verb "sniff", as in "sniff at the valve for 4 s": the robot holds its nose to the ground."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from quadrille.plugins import (
    Animate,
    Contribution,
    Decision,
    Figure,
    Message,
    MotionProcess,
    Offset,
    PlanningState,
    PlanStep,
    Plugin,
    Routine,
    Slots,
    go_there_first,
)

USUAL_TIME = 3.0  # s
EASING = 0.5  # s


@dataclass(frozen=True)
class NoseDown(MotionProcess):
    """The motion process: it pitches the trunk and tilts the head."""

    def contribute(self, figure: Figure, age: float) -> Contribution:
        return Contribution(trunk=Offset(pitch=0.2), tilt=0.3)


@dataclass(frozen=True)
class Sniff(PlanStep):
    """The plan step."""

    seconds: float

    def __str__(self) -> str:
        return f"sniff for {self.seconds:g} s"


def plan_sniff(slots: Slots, state: PlanningState) -> Iterator[PlanStep]:
    """Turns a clause into plan steps. Any word that it does not take is refused."""
    seconds = slots.amount("time") or USUAL_TIME
    yield from go_there_first(slots, state)
    yield Sniff(seconds)


class SniffRoutine(Routine[Sniff]):
    """Runs the step. Whatever `start` asks for, `cancel` withdraws."""

    holds_ground = True

    def start(self, now: float) -> Iterator[Message]:
        self._began = now
        x, y, _ = self.context.estimate.map_from_trunk
        robot = self.context.robot.name
        yield Decision(now, robot, "sniff", "as ordered", "sniff the ground", {"x": x, "y": y})
        yield Animate("sniff", (NoseDown(),), EASING)

    def tick(self, now: float) -> Iterator[Message]:
        self.progress = min((now - self._began) / self.step.seconds, 1.0)
        if self.progress == 1.0:
            self.done = True
            yield from self.cancel()

    def cancel(self) -> Iterator[Message]:
        yield Animate("sniff", (), EASING)


PLUGIN = Plugin(
    verbs={"sniff": plan_sniff},
    words={"sniff": ["sniff", "smell"]},
    routines={Sniff: SniffRoutine},
    processes=(NoseDown,),
)
