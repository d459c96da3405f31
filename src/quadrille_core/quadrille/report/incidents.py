"""What befell the robots in a run: halts, falls, flat batteries, stops and injected faults."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from quadrille.world.scenario import Faults


class IncidentKind(StrEnum):
    """The kind of an incident, in the words that label the robot."""

    HALTED = "halted"
    FALLEN = "fallen"
    FLAT = "battery flat"
    STOPPED = "stopped"
    PAUSED = "paused"
    CUT_OFF = "no radio"
    PUSHED = "pushed"


@dataclass
class Incident:
    """A span of time in which something was amiss with one robot."""

    robot: str
    kind: IncidentKind
    start: float
    end: float | None = None  # None if it lasts to the end of the run

    @property
    def disables(self) -> bool:
        """Whether the robot can do no work meanwhile."""
        return self.kind not in (IncidentKind.CUT_OFF, IncidentKind.PUSHED)


class IncidentLog:
    """The latest incidents that were seen to disable a robot."""

    def __init__(self, most: int) -> None:
        self.incidents: deque[Incident] = deque(maxlen=most)
        self._open: dict[str, Incident] = {}

    def update(self, now: float, robot: str, kind: IncidentKind | None) -> None:
        """Notes what disables the robot now, if anything."""
        if (current := self._open.get(robot)) is not None:
            if current.kind is kind:
                return
            self._open.pop(robot).end = now
        if kind is not None:
            self._open[robot] = Incident(robot, kind, now)
            self.incidents.append(self._open[robot])


def injected_incidents(faults: Faults, end: float) -> Iterator[Incident]:
    """The scenario's pushes and partitions that came before the run's end."""
    for push in faults.pushes:
        if push.time < end:
            yield Incident(push.robot, IncidentKind.PUSHED, push.time, push.time)
    for cut in faults.partitions:
        if cut.time < end:
            healed = cut.time + cut.duration
            yield Incident(
                cut.robot, IncidentKind.CUT_OFF, cut.time, healed if healed < end else None
            )


def standing_faults(faults: Faults) -> Iterator[str]:
    """The scenario's faults that hold for the whole run, each as a sentence."""
    if faults.loss:
        yield f"The radio lost {faults.loss * 100:g}% of messages."
    if faults.delay:
        yield f"The radio delayed messages by up to {faults.delay:g} s."
    if faults.search:
        yield f"Each search took {faults.search:g} s."
    for robot, skew in faults.skews.items():
        if skew:
            yield f"{robot}'s clock was {abs(skew):g} s {'ahead' if skew > 0 else 'behind'}."
