"""The plan step that is a Cybele script, and the routine that performs it."""

from __future__ import annotations

import copy
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from quadrille.body.model import load_model
from quadrille.choreography.ensemble import Ensemble
from quadrille.choreography.motion_checks import MotionChecker
from quadrille.choreography.performer import Performer
from quadrille.choreography.rehearsal import Rehearsal
from quadrille.choreography.settings import settings
from quadrille.choreography.show import Show, invite
from quadrille.choreography.style import CurrentStyle
from quadrille.errors import InputError
from quadrille.language.cybele.effects import Cast
from quadrille.language.cybele.motions import STAND
from quadrille.language.cybele.poses import PATH
from quadrille.language.cybele.program import Program
from quadrille.language.cybele.scheduler import Scheduler
from quadrille.language.cybele.score import Cue, RobotReading
from quadrille.language.cybele.settings import cybele_settings
from quadrille.language.cybele.syntax import Source
from quadrille.language.refusal import UnableError
from quadrille.limits import limits
from quadrille.messages.base import FactValue, Message
from quadrille.messages.ensemble import Invitation, Pulse
from quadrille.messages.orders import PlanStep
from quadrille.motion.motor_limits import top_speed
from quadrille.tasks.decomposition import decompose
from quadrille.tasks.planning_state import IncapableError, PlanningState
from quadrille.tasks.routine import Knowledge, RoutineContext


@dataclass(frozen=True, slots=True)
class Perform(PlanStep):
    """The plan step of performing a Cybele script."""

    name: str
    script: str
    cast: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"perform {self.name}"


@dataclass(frozen=True, slots=True)
class ActiveCast(Message):
    """The cast of the script that the robot is performing, if any."""

    cast: tuple[str, ...] = ()

    def covers(self, invitation: Invitation) -> bool:
        """Whether that is to a group which the script itself has ordered."""
        return not invitation.script and not set(self.cast).isdisjoint(invitation.cast[:1])


def _cast(known: Knowledge, default: str) -> Cast:
    """A robot knows no model but its own, so each checks its own part again before it starts."""
    fleet = known.fleet or (known.robot.name,)
    return Cast(default, fleet, lambda _: load_model(known.robot.model))


def _rehearse(program: Program, known: Knowledge, tempo: float = 1.0) -> Rehearsal:
    name, starts = known.robot.name, {known.robot.name: PlanningState.of(known).pose}
    until = cybele_settings().checks.rehearsed
    rehearsal = Rehearsal(program, _cast(known, name), until, tempo, starts)
    rehearsal.check({name: top_speed(known.robot)})
    return rehearsal


def _check_body(cues: Iterable[Cue], known: Knowledge) -> None:
    """A body that takes only a velocity can travel, stand and speak. Raises IncapableError."""
    for motion in () if known.robot.joint_control else (cue.motion for cue in cues):
        own = motion.reaches == STAND or (motion.reaches and known.robot.postures)
        if not own and (motion.jumps or np.delete(motion.mask, PATH).any()):
            lack = known.concept.lack("hop")
            raise IncapableError(f'{known.robot.name} cannot "{motion.name}": {lack}.')


def plan_script(script: str, name: str, scene: PlanningState) -> tuple[PlanStep, ...]:
    """Rehearses a script and gives its step. Raises InputError if it is wrong or impossible."""
    program = Program(Source(Path(name), script))
    rehearsal = _rehearse(program, scene)
    _check_body([cue for cue in rehearsal.cues if cue.robot == scene.robot.name], scene)
    for text, cue in {cue.motion.order: cue for cue in reversed(rehearsal.cues)}.items():
        try:
            if text:
                decompose(text, PlanningState.of(scene))
        except UnableError:
            continue  # things may stand otherwise by then
        except InputError as refusal:
            raise cue.placing.where.error(str(refusal)) from None
    named = filter(None, map(_cast(scene, "").find, program.subjects))
    cast = {*named, *rehearsal.read, *(cue.robot for cue in rehearsal.cues)}
    return (Perform(name, script, tuple(sorted(cast))),)


def read_script(text: str, scene: PlanningState) -> tuple[PlanStep, ...] | None:
    """An order that is a script itself, such as "walk(2); bow();"."""
    is_script = re.search(r"\w\(", text) and text.rstrip().endswith((";", "}", "]"))
    return (
        plan_script(text, "the order", scene) if is_script and text[:4].lower() != "say " else None
    )


class Performing(Show[Perform]):
    """The routine of a Perform. Every member runs the whole script, and plays its own cues."""

    def __init__(
        self, step: Perform, context: RoutineContext, invitation: Invitation | None = None
    ) -> None:
        super().__init__(step, context, invitation or invite(context, step.cast, step.script))
        robot = context.robot
        self._program = Program(Source(Path(step.name), step.script))
        self._performer = Performer(context)
        self._checker = MotionChecker(robot.name, load_model(robot.model), top_speed(robot))
        self._scheduler: Scheduler | None = None
        self._applied, self._length = 1, 0.0

    @property
    def doing(self) -> str:
        motions = " and ".join(cue.motion.name for cue in self._performer.mixer.active)
        waiting = self._scheduler is None and len(self.invitation.cast) > 1
        return "wait for the others" if waiting else motions or str(self.step)

    def start(self, now: float) -> Iterator[Message]:
        yield ActiveCast(self.invitation.cast)
        yield from super().start(now)

    def play(self, now: float, ensemble: Ensemble) -> Iterator[Message]:
        rules, performer = settings().ensemble, self._performer
        ready = ensemble.gathered and not self.context.paused
        if ensemble.leads and ready and not ensemble.rulings:
            delay = rules.count_in if ensemble.others else rules.lead_in
            ensemble.rule(now + delay, 0, [self._tempo()])
        if not ensemble.rulings:
            return
        if self._scheduler is None:
            cast = _cast(self.context, ensemble.conductor)
            horizon = cybele_settings().timing.horizon
            tempo = float(ensemble.rulings[0].values.sum()) or 1.0
            self._scheduler = Scheduler(self._program, cast, horizon, tempo)
        if self.context.paused:
            ensemble.hold(limits().rates.frame)
        time = ensemble.time(now)
        if ensemble.leads:
            self._conduct(time, ensemble, self._scheduler)
        self._follow(ensemble, self._scheduler)
        yield from performer.tick(now, performer.time if self.context.paused else time)
        yield from (self._record(cue) for cue in performer.begun)
        self.failure, self.holds_ground = performer.failure, True
        self.progress = min(max(performer.time / (self._length or 1.0), 0.0), 1.0)

    def account(self, pulse: Pulse) -> Pulse:
        scheduler, performer = self._scheduler, self._performer
        if scheduler is None or performer.time < 0:
            return pulse
        answers = tuple(
            question.number
            for question in scheduler.questions.values()
            if question.robot == self.name and self._has_answer(question.order, question.time)
        )
        finished = (
            scheduler.finished and performer.idle and performer.time >= scheduler.progress.now
        )
        return replace(pulse, progress=performer.time, answers=answers, finished=finished)

    def take(self, now: float, message: Message) -> Iterator[Message]:
        if isinstance(message, Invitation) and ActiveCast(self.invitation.cast).covers(message):
            yield from self._performer.accompany(now, message)
        yield from self._performer.hear(now, message)

    def withdraw(self) -> Iterator[Message]:
        yield from self._performer.cancel()
        yield ActiveCast()

    def _has_answer(self, order: Cue | None, time: float) -> bool:
        performer = self._performer
        if order is None:
            return performer.time >= time
        return order in performer.orders and performer.orders[order].done

    def _tempo(self) -> float:
        """The conductor's style sets it, unless the script could not be done so fast."""
        current = self.context.latest(CurrentStyle)
        tempo = 1.0 if current is None else current.traits.pace
        try:
            if tempo > 1:
                _rehearse(self._program, self.context, tempo)
        except InputError:
            return 1.0
        return tempo

    def _conduct(self, time: float, ensemble: Ensemble, scheduler: Scheduler) -> None:
        """One ruling a frame: an answer, or else leave to schedule some more."""
        soon = time + (settings().ensemble.notice if ensemble.others else 0.0)
        for question in scheduler.questions.values():
            pulse = ensemble.pulses.get(question.robot)
            if pulse is not None and question.number in pulse.answers:
                ensemble.rule(soon, question.number, [*pulse.pose, pulse.speed])
                return
        horizon = cybele_settings().timing.horizon
        if not scheduler.questions and scheduler.next_time < soon + horizon / 2:
            ensemble.rule(scheduler.next_time)
        elif scheduler.next_time <= soon:
            ensemble.rule(soon)

    def _follow(self, ensemble: Ensemble, scheduler: Scheduler) -> None:
        for ruling in ensemble.rulings[self._applied :]:
            whole = len(ruling.values) == len(RobotReading._fields)
            reading = RobotReading(*ruling.values) if whole else None
            scheduler.resume(ruling.time, ruling.question, reading)
        self._applied, cues, scheduler.cues = len(ensemble.rulings), scheduler.cues, []
        for robot in {cue.robot for cue in cues} | {q.robot for q in scheduler.questions.values()}:
            if robot not in ensemble.cast:
                raise InputError(
                    f"{robot} was not called to this script. Add: robots {robot};",
                    Path(self.step.name),
                )
        self._length = max([self._length, *(cue.end for cue in cues if cue.end < math.inf)])
        own = [cue for cue in cues if cue.robot == self.name]
        _check_body(own, self.context)
        for cue in own:
            self._performer.add(cue)
        if own:
            mixer, start = copy.copy(self._performer.mixer), max(self._performer.time, 0.0)
            self._checker.inspect(mixer, scheduler.progress.constraints, start)

    def _record(self, cue: Cue) -> Message:
        where = cue.placing.where
        rule = (
            "a transition is missing" if cue.inserted else f"line {where.line} of {self.step.name}"
        )
        facts: dict[str, FactValue] = {"start": round(cue.start, 3), "weight": cue.weight}
        return self.decision("script", rule, cue.motion.name, **facts, statement=str(where))
