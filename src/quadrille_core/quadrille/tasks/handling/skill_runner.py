"""The component of the executor that handles objects, one script at a time."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from typing import Any

from quadrille.component import Component, Handler, RobotContext
from quadrille.messages.base import CancelJob, Decision, Message
from quadrille.messages.body import Estimate, Fix, Load
from quadrille.messages.handling import Deal, Phase, Tidings
from quadrille.messages.motion import Animate
from quadrille.messages.orders import PlanStep, Priority, Standstill, Stop
from quadrille.messages.sensing import Depth, Looked, Sighting, Watch
from quadrille.messages.sharing import Reservation
from quadrille.messages.travel import CancelGoto, Drive, FollowPath, Goto, GotoResult, Hold, Located
from quadrille.tasks.handling import handover, limbs, pushing
from quadrille.tasks.handling.context import (
    FIRST_ID,
    SOURCE,
    HandlingError,
    ManipulationContext,
    Script,
    Worked,
)
from quadrille.tasks.handling.scene import SetDown
from quadrille.tasks.handling.scripts import SCRIPTS
from quadrille.tasks.handling.turns import check_turn, take_turn
from quadrille.tasks.handling.working import leave, rest

LINGER = 1.0  # s between two steps, after which no more is coming


@dataclass(frozen=True, slots=True)
class RunSkill(Message):
    """Asks for a step to be run, or with no step, withdraws the request of that id."""

    id: int
    step: PlanStep | None = None
    priority: Priority = Priority.NORMAL  # of its order


@dataclass(frozen=True, slots=True)
class SkillResult(Message):
    """The outcome of a RunSkill: done, or the reason why not."""

    id: int
    failure: str = ""
    final: bool = False


@dataclass
class _Task:
    script: Script[None]
    id: int | None = None  # None for what it does unasked
    priority: Priority = Priority.NORMAL
    for_peer: bool = False
    has_turn: bool = False  # at its step's object


class SkillRunner(Component):
    """The component that runs handling's scripts, a frame at each Estimate.

    It outlives orders: a robot goes on holding things, and takes what peers bring it.
    """

    def __init__(self, context: RobotContext) -> None:
        self.context = ManipulationContext(context.robot, context.site, context.boot)
        self._tasks: deque[_Task] = deque()
        self._journeys: set[int] = set()  # that other routines have asked for
        self._stopped = False
        self._untidy_since: float | None = None
        self._paused_at, self._paused_for = math.inf, 0.0

    def handlers(self) -> dict[type[Message], Handler]:
        replies = (Worked, Sighting, Looked, GotoResult, Located)
        return {
            Estimate: self._frame,
            RunSkill: self._undertake,
            Stop: self._stop,
            Reservation: lambda now, theirs: self.context.turns.hear(self._clock(now), theirs),
            Standstill: self._pause,
            **dict.fromkeys((Goto, FollowPath, Drive), self._be_sent),
            **dict.fromkeys((*replies, Fix, Load, Depth, Tidings, CancelGoto, SetDown), self._note),
        }

    def _note(self, now: float, message: Any) -> Iterator[Message]:
        context = self.context
        if isinstance(message, Fix):
            if self._tasks:
                context.bearings.add_fix(message.map_from_trunk)
        elif isinstance(message, Load):
            context.beliefs.feel(message)
        elif isinstance(message, SetDown):
            thing = context.scene.things[message.name]
            context.beliefs.let_go(replace(thing, centre=(*message.at, thing.size[2] / 2)))
        elif isinstance(message, Depth):
            context.beliefs.look(message)
        elif isinstance(message, Tidings):
            context.peers.hear(self._clock(now), message)
        elif isinstance(message, Located):
            context.deliver(message.robot, message)
        elif message.id >= FIRST_ID and not isinstance(message, CancelGoto):
            context.deliver(message.id, message)
        elif isinstance(message, GotoResult | CancelGoto):
            self._journeys.discard(message.id)
        return iter(())

    def _undertake(self, now: float, request: RunSkill) -> Iterator[Message]:
        if request.step is not None:
            self._tasks.append(_Task(self._perform(request.step), request.id, request.priority))
        elif self._tasks and self._tasks[0].id == request.id:
            yield from self._break_off()
        else:
            self._tasks = deque(task for task in self._tasks if task.id != request.id)

    def _perform(self, step: PlanStep) -> Script[None]:
        yield from take_turn(self.context, step)
        self._tasks[0].has_turn = True
        yield from SCRIPTS[type(step)](self.context, step)

    def _be_sent(self, now: float, message: Goto | FollowPath | Drive) -> Iterator[Message]:
        """Frees every foot, since another routine wants to walk."""
        if not isinstance(message, Drive):
            if message.id >= FIRST_ID:
                return
            self._journeys = {message.id}
        self.context.bearings.set_off()
        if self._tasks and self._tasks[0].for_peer:
            yield from self._break_off()
        elif self.context.raised and not self._tasks:
            self._tasks.append(_Task(self._tidy()))

    def _stop(self, now: float, stop: Stop) -> Iterator[Message]:
        """Locomotion puts the feet down by itself. The grippers open when the stop is lifted."""
        context, self._stopped = self.context, stop.latched
        if stop.latched:
            yield from self._forget()
        elif not context.raised:
            for leg in (leg for leg, name in enumerate(context.beliefs.load.held) if name):
                self._tasks.append(_Task(limbs.grip(context, leg, False)))

    def _pause(self, now: float, standstill: Standstill) -> tuple[()]:
        self._paused_for += max(now - self._paused_at, 0.0)
        self._paused_at = now if standstill.active else math.inf
        return ()

    def _clock(self, now: float) -> float:
        """The time less all pauses, so that a limb goes on from where it froze."""
        return min(now, self._paused_at) - self._paused_for

    def _frame(self, now: float, estimate: Estimate) -> Iterator[Message]:
        context, paused, now = self.context, self._paused_at < math.inf, self._clock(now)
        if paused or not (context.scene.things or self._tasks or context.raised):
            context.advance(context.now, estimate)
            return
        context.advance(now, estimate)
        context.beliefs.reconcile(estimate.map_from_trunk)
        if estimate.fallen and (self._tasks or context.raised):
            for task in self._tasks:
                if task.id is not None:
                    yield SkillResult(task.id, "the robot has fallen")
            yield from self._forget()
        self._answer_peers(now)
        outcome = yield from self._run()
        self._tidy_if_idle(now)
        yield from context.beliefs.announcements()
        yield from context.peers.speak(now)
        yield from context.turns.tick(now)
        yield from outcome

    def _run(self) -> Generator[Message, None, list[SkillResult]]:
        if not self._tasks:
            return []
        task = self._tasks[0]
        self.context.walk.rank(task.priority)
        try:
            self.context.receivers.check()
            if task.has_turn:
                check_turn(self.context)
            for said in task.script:
                if said is None:
                    return []
                if isinstance(said, Decision):  # a script's clock leaves out the pauses
                    yield replace(said, t=said.t + self._paused_for)
                else:
                    yield said
        except HandlingError as error:
            if task.id is None and not task.for_peer:
                yield from self._forget(keep_waiting=True)
            else:
                yield from self._break_off(error)
            return []
        self._tasks.popleft()
        self._untidy_since = self.context.now
        return [] if task.id is None else [SkillResult(task.id)]

    def _break_off(self, error: HandlingError | None = None) -> Iterator[Message]:
        """Ends the task. It fails once the robot is on its feet, so a new plan starts clean."""
        task, context = self._tasks.popleft(), self.context
        task.script.close()
        context.receivers.stop_watching()
        yield CancelJob(SOURCE)
        if context.walk.id:
            yield CancelGoto(context.walk.id)
        failed = (
            SkillResult(task.id, str(error), error.final) if error and task.id is not None else None
        )
        if not self._stopped:
            self._tasks.appendleft(_Task(self._tidy(failed)))

    def _tidy(self, failed: SkillResult | None = None) -> Script[None]:
        context = self.context
        try:
            if context.walk.id:
                context.walk.end()
                yield from context.until(lambda: context.estimate.twist.speed == 0, LINGER)
            yield from rest(context)
            if self._journeys:
                context.peers.end(*context.peers.mine)
                yield Hold(False)
            else:
                yield from leave(context)
        except HandlingError:
            context.raised.lower()
            yield Hold(False)
        yield Animate(SOURCE, (), context.settings.reach.lift_time)
        context.receivers.clear()
        context.prepared.clear()
        if failed is not None:
            yield failed

    def _tidy_if_idle(self, now: float) -> None:
        """Tidies after a plan that ended between two steps. A foot that has a use stays up."""
        context = self.context
        if self._tasks or self._untidy_since is None or now < self._untidy_since + LINGER:
            return
        self._untidy_since = None
        context.turns.release()
        untidy = context.raised or context.bearings.seen
        if context.peers.leads or (untidy and not context.raised.in_use):
            self._tasks.append(_Task(self._tidy()))

    def _forget(self, keep_waiting: bool = False) -> Iterator[Message]:
        context = self.context
        self._tasks = deque(list(self._tasks)[1:] if keep_waiting else ())
        self._untidy_since = None
        context.raised.lower()
        context.turns.release()
        context.receivers.clear()
        context.prepared.clear()
        context.peers.end(*context.peers.mine)
        yield from (CancelJob(SOURCE), Animate(SOURCE), Watch(None), Hold(False))
        if context.walk.id:
            yield CancelGoto(context.walk.id)

    def _answer_peers(self, now: float) -> None:
        context, mine = self.context, self.context.peers.mine
        requests = dict(context.peers.requests(now))
        for peer in [p for p, deal in mine.items() if deal.phase in (Phase.BUSY, Phase.REFUSED)]:
            if peer not in requests or requests[peer].number != mine[peer].number:
                context.peers.end(peer)
        for peer, deal in requests.items():
            if peer in mine and mine[peer].phase is not Phase.BUSY:
                continue
            reason = "it is stopped" if self._stopped else handover.refusal(context, deal)
            moving = context.estimate.twist.speed > 0.05
            busy = self._tasks or self._journeys or context.raised or moving
            phase = Phase.REFUSED if reason else Phase.BUSY if busy else Phase.COMING
            context.peers.say(Deal(peer, deal.number, phase, deal.object, reason=reason))
            if phase is Phase.COMING:
                script = handover.receive if deal.phase is Phase.OFFER else pushing.help_push
                self._tasks.append(_Task(script(context, peer, deal), for_peer=True))
