"""Runs a script with nobody on the floor, for its timeline and its checks."""

from __future__ import annotations

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from quadrille.choreography.mixing import CueMixer, path, velocities
from quadrille.choreography.motion_checks import MotionChecker
from quadrille.geometry import Pose2, wrap
from quadrille.language.cybele.effects import Cast
from quadrille.language.cybele.program import Program
from quadrille.language.cybele.scheduler import Scheduler
from quadrille.language.cybele.score import Cue, Question, RobotReading
from quadrille.language.cybele.settings import cybele_settings
from quadrille.language.cybele.syntax import Source

MOST_POSES = 200  # by which a robot is followed from one reading to the next
MOST_TURNS = 5000  # of a rehearsal that need not reach the end
ORIGIN = Pose2(0.0, 0.0)


class Rehearsal:
    """A script scheduled with no robots, for its timeline and its checks.

    Robots read what their own motions would make them, and an English order takes a set time. It
    runs to the script's end, or to about `until`. Raises InputError.
    """

    def __init__(
        self,
        program: Program,
        cast: Cast,
        until: float = math.inf,
        tempo: float = 1.0,
        starts: Mapping[str, Pose2] | None = None,
    ) -> None:
        self._cast = cast
        self._poses = {robot: (0.0, pose) for robot, pose in (starts or {}).items()}
        self._travel: dict[str, list[Cue]] = defaultdict(list)
        self._sorted = 0  # cues
        self.read: set[str] = set()  # the robots whose state a condition has read
        horizon = cybele_settings().timing.horizon if until < math.inf else math.inf
        self.scheduler = scheduler = Scheduler(program, cast, horizon, tempo)
        for turn in itertools.count():
            first = min(scheduler.questions.values(), key=_due, default=None)
            time = min(scheduler.next_time, math.inf if first is None else _due(first))
            if scheduler.finished or time >= until or (until < math.inf and turn > MOST_TURNS):
                break
            if first is None or _due(first) > time:
                scheduler.resume(time)
            else:
                scheduler.resume(time, first.number, None if first.order else self._reading(first))

    @property
    def cues(self) -> list[Cue]:
        return sorted(self.scheduler.cues, key=lambda cue: (round(cue.start, 9), cue.placing.rank))

    def check(self, top_speeds: Mapping[str, float | None] | None = None) -> None:
        """Checks each robot's scheduled motions. Raises ViolationError."""
        mixers: dict[str, CueMixer] = defaultdict(CueMixer)
        for cue in self.scheduler.cues:
            mixers[cue.robot].add(cue)
        for robot, mixer in mixers.items():
            top_speed = (top_speeds or {}).get(robot)
            checker = MotionChecker(robot, self._cast.model_of(robot), top_speed)
            checker.inspect(mixer, self.scheduler.progress.constraints)

    def _reading(self, question: Question) -> RobotReading:
        for cue in self.scheduler.cues[self._sorted :]:
            self._travel[cue.robot] += [cue] * cue.motion.travels
        self._sorted, robot = len(self.scheduler.cues), question.robot
        self.read.add(robot)
        since, pose = self._poses.get(robot, (0.0, ORIGIN))
        cues = self._travel[robot] = [cue for cue in self._travel[robot] if cue.end > since]
        speed = 0.0
        if cues and question.time > since:
            count = min(math.ceil((question.time - since) * 10) + 1, MOST_POSES)
            x, y, yaw = path(cues, pose, np.linspace(since, question.time, count))[-1].tolist()
            pose = Pose2(x, y, wrap(yaw))
            speed = math.hypot(*velocities(cues, np.array([question.time]))[0, :2])
            self.scheduler.progress.steps += count * len(cues) + 150  # this is slow, in a loop
        self._poses[robot] = (question.time, pose)
        return RobotReading(*pose, speed)


def _due(question: Question) -> float:
    return question.time + (cybele_settings().timing.order if question.order else 0.0)


def check_script(file: Path) -> Rehearsal:
    """Rehearses and checks a script file, for the default robot.

    An endless script passes if its beginning does. Raises InputError.
    """
    program = Program(Source.read(file))
    rehearsal = Rehearsal(program, Cast("robot"), cybele_settings().checks.rehearsed)
    rehearsal.check()
    return rehearsal
