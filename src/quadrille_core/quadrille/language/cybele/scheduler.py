"""Runs a script's branches in the order of time, and settles who has each scope by Table 1.

The schedule is a function of the script and of the calls to `resume`, so robots that make the same
calls agree on it. It runs ahead of the robots, except while a Question is open.
"""

from __future__ import annotations

import heapq
import itertools
import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from quadrille.errors import InputError
from quadrille.language.cybele.effects import (
    Call,
    Cast,
    Claim,
    Fork,
    Play,
    Process,
    Progress,
    Read,
    Sleep,
)
from quadrille.language.cybele.interpreter import Interpreter
from quadrille.language.cybele.poses import PATH
from quadrille.language.cybele.program import Program
from quadrille.language.cybele.score import Cue, Question, RobotReading
from quadrille.language.cybele.settings import cybele_settings
from quadrille.language.cybele.values import ScriptError

INSTANT = 1e-9  # s
READING_STEPS = 20  # what a reading counts for
FRESH = 1e-3  # s for which a reading serves the rest of a condition


@dataclass(eq=False)
class _Branch:
    stack: list[Process[Any]]
    parent: _Branch | None = None
    children: int = 0
    reply: object = None
    claim: Cue | None = None
    alarm: int = 0  # only the latest of its alarms counts


@dataclass
class _Scopes:
    """One robot's cues that may not have ended, each with the branches that wait for that."""

    waiting: dict[Cue, list[_Branch]] = field(default_factory=dict)
    reading: tuple[float, RobotReading] | None = None


class Scheduler:
    """Schedules a script's cues, up to `horizon` [s] ahead. Raises InputError, as `resume` does."""

    def __init__(
        self, program: Program, cast: Cast, horizon: float = math.inf, tempo: float = 1.0
    ) -> None:
        self.progress = Progress()
        self.cues: list[Cue] = []  # in the order in which they were scheduled
        self.questions: dict[int, Question] = {}  # the open ones
        self.finished = False
        self._horizon, self._played = horizon, 0
        self._numbers = itertools.count(1)
        self._askers: dict[int, _Branch] = {}
        self._alarms: list[tuple[float, int, _Branch]] = []
        self._robots: dict[str, _Scopes] = defaultdict(_Scopes)
        self._claims: list[_Branch] = []
        self._ready = [_Branch([Interpreter(program, cast, self.progress).main(tempo)])]
        self._advance(0.0)

    @property
    def next_time(self) -> float:
        """When the script next has something to do, short of an answer."""
        while self._alarms and self._alarms[0][1] != self._alarms[0][2].alarm:
            heapq.heappop(self._alarms)
        return self._alarms[0][0] if self._alarms else math.inf

    def resume(self, time: float, question: int = 0, reading: RobotReading | None = None) -> None:
        """Lets the script run on to `time`, at which that question is answered, if one is named."""
        if self._horizon < math.inf:
            self.progress.steps = self._played = 0
        if question in self.questions:
            self._run_until(time)
            self.progress.now = now = max(time, self.progress.now)
            asked = self.questions.pop(question)
            if asked.order is not None:
                self._end(asked.order, max(now, asked.order.start))
            elif reading is not None:
                self._robots[asked.robot].reading = (now, reading)
                self._askers[question].reply = reading
                self._ready.append(self._askers.pop(question))
        self._advance(time)

    def _advance(self, time: float) -> None:
        self._run_until(time)
        while not self.questions and self.next_time < time + self._horizon:
            self._run_until(self.next_time)

    def _run_until(self, time: float) -> None:
        while True:
            while self._ready:
                self._run(self._ready.pop())
            if self.next_time <= self.progress.now + INSTANT:
                self._wake()
            elif self._claims:
                self._settle_claims()
            elif self.next_time <= time:
                self.progress.now = self.next_time
            else:
                return

    def _wake(self) -> None:
        branch = heapq.heappop(self._alarms)[2]
        (self._ready if branch.claim is None else self._claims).append(branch)

    def _set_alarm(self, branch: _Branch, time: float) -> None:
        branch.alarm = next(self._numbers)
        if time < math.inf:
            heapq.heappush(self._alarms, (time, branch.alarm, branch))

    def _run(self, branch: _Branch) -> None:
        while branch.stack:
            reply, branch.reply = branch.reply, None
            try:
                effect = branch.stack[-1].send(reply)
            except StopIteration as stop:
                branch.stack.pop()
                branch.reply = stop.value
                continue
            except InputError as error:
                raise _through_callers(error, branch.stack[:-1]) from None
            if not self._take(branch, effect):
                return
        if branch.parent is None:
            self.finished = True
        else:
            branch.parent.children -= 1
            self._ready += [branch.parent] * (branch.parent.children == 0)

    def _take(self, branch: _Branch, effect: object) -> bool:
        """Returns whether the branch can go straight on."""
        match effect:
            case Call(process):
                branch.stack.append(process)
                return True
            case Fork(processes):
                branch.children = len(processes)
                self._ready += [_Branch([process], branch) for process in reversed(processes)]
                return not processes
            case Read(robot):
                return self._read(branch, robot)
            case Sleep(until):
                self._set_alarm(branch, until)
            case Claim(cue):
                branch.claim = cue
                self._claims.append(branch)
            case Play(cues):
                self._schedule(cues)
                self._wait_for(cues[-1], branch)
        return False

    def _read(self, branch: _Branch, robot: str) -> bool:
        known = self._robots[robot].reading
        if known is not None and self.progress.now - known[0] < FRESH:
            branch.reply = known[1]
            return True
        self.progress.steps += READING_STEPS
        self._askers[self._ask(robot, self.progress.now)] = branch
        return False

    def _ask(self, robot: str, time: float, order: Cue | None = None) -> int:
        number = next(self._numbers)
        self.questions[number] = Question(number, robot, time, order)
        return number

    def _schedule(self, cues: list[Cue]) -> None:
        self._played += len(cues)
        if self._played > (most := cybele_settings().limits.motions):
            message = (
                f"the script has reached the limit of {most} motions. Is this an endless loop?"
            )
            raise cues[-1].placing.where.error(message)
        self.cues += cues
        for cue in cues:
            self._robots[cue.robot].waiting[cue] = []
            if cue.motion.order:
                self._ask(cue.robot, cue.start, cue)

    def _wait_for(self, cue: Cue, branch: _Branch) -> None:
        self._robots[cue.robot].waiting[cue].append(branch)
        self._set_alarm(branch, cue.end)

    def _end(self, cue: Cue, time: float) -> None:
        cue.end = time
        for branch in self._robots[cue.robot].waiting[cue]:
            self._set_alarm(branch, time)

    def _settle_claims(self) -> None:
        """Of the claims made at one instant, the heaviest is heard first, then the earliest."""
        claims = [(branch.claim, branch) for branch in self._claims if branch.claim is not None]
        self._claims = []
        claims.sort(key=lambda pair: (-pair[0].weight_against(None), pair[0].placing.rank))
        for cue, branch in claims:
            rivals = self._rivals(cue)
            blockers = [rival for rival in rivals if self._must_wait(cue, rival)]
            if blockers:
                self._wait_for(max(blockers, key=lambda rival: rival.end), branch)
                continue
            ends = [self._wind_down(rival) for rival in rivals if cue.weight_against(rival) == 1]
            branch.claim, branch.reply = None, max([self.progress.now, *ends])
            self._run(branch)

    def _rivals(self, cue: Cue) -> list[Cue]:
        scopes, now = self._robots[cue.robot], self.progress.now + INSTANT
        scopes.waiting = {other: held for other, held in scopes.waiting.items() if other.end > now}
        try:
            self.progress.spend(1 + len(scopes.waiting))
        except ScriptError as error:
            raise cue.placing.where.error(str(error)) from None
        scope = cue.motion.scope
        return [other for other in scopes.waiting if other.motion.scope & scope]

    def _must_wait(self, cue: Cue, rival: Cue) -> bool:
        mine, theirs = cue.weight_against(rival), rival.weight_against(cue)
        if rival.start > self.progress.now + INSTANT or rival.inserted or _is_whole(rival):
            return True
        if mine == 1:
            # A change of state cannot stop half way, for no transition leads on from there.
            tie = theirs == 1 and rival.placing.rank <= cue.placing.rank
            return tie or bool(rival.motion.reaches) or rival.start >= self.progress.now - INSTANT
        return mine == 0 or theirs in (0, 1) or cue.inserted or _is_whole(cue)

    def _wind_down(self, cue: Cue) -> float:
        """Returns when it will have."""
        timing, now, speed = cybele_settings().timing, self.progress.now, cue.placing.speed
        taken = timing.wind_down
        if cue.motion.travels:
            rows = cue.motion.curve(np.linspace(0, cue.motion.duration, 20))[:, PATH] * speed
            rates = (timing.acceleration, timing.acceleration, timing.yaw_acceleration)
            taken = max(taken, 2 * float((np.abs(rows) / rates).max()))
        if now + taken < cue.end:
            cue.wind_down = taken
            self._end(cue, now + taken)
        return cue.end


def _through_callers(error: InputError, callers: list[Process[Any]]) -> InputError:
    """Each caller may reword it, as if the calls had been Python's own."""
    for caller in reversed(callers):
        try:
            caller.throw(error)
        except InputError as reworded:
            error = reworded
    return error


def _is_whole(cue: Cue) -> bool:
    """Whether it can neither be blended nor cut short, whatever its weight."""
    return bool(cue.motion.order or cue.motion.jumps)
