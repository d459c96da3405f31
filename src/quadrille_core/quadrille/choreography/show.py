"""What a script and a group share: gathering the cast, and ending together."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import ClassVar

import numpy as np

from quadrille.choreography.ensemble import Ensemble
from quadrille.errors import InputError
from quadrille.geometry import Array
from quadrille.messages.base import Decision, FactValue, Message
from quadrille.messages.body import Posture
from quadrille.messages.ensemble import Invitation, Pulse
from quadrille.messages.motion import Assume, Teamwork
from quadrille.messages.travel import CancelGoto, FollowPath, GotoResult, TrajectoryCommand
from quadrille.tasks.routine import Routine, RoutineContext, StepT
from quadrille.tasks.settings import executor_settings

TEAM = "show"


class Show(Routine[StepT]):
    """The base of routines that several robots perform in time.

    The robot that got the order conducts. The others run the same routine, by invitation.
    """

    hears: ClassVar[tuple[type[Message], ...]] = (Invitation, Pulse, TrajectoryCommand, GotoResult)
    needs = frozenset({"legs", "trunk"})
    holds_ground = True

    def __init__(self, step: StepT, context: RoutineContext, invitation: Invitation) -> None:
        super().__init__(step, context)
        self.name, self.invitation = context.robot.name, invitation
        self._ensemble: Ensemble | None = None
        self._now = 0.0

    def play(self, now: float, ensemble: Ensemble) -> Iterable[Message]:
        """Advances the performance by a frame. Raises InputError, or sets `failure`."""
        raise NotImplementedError

    def account(self, pulse: Pulse) -> Pulse:
        """Adds what only this kind of show knows."""
        raise NotImplementedError

    def take(self, now: float, message: Message) -> Iterable[Message]:
        """Handles a message that the routine has heard."""
        return ()

    def withdraw(self) -> Iterable[Message]:
        """Takes back what it has asked of the robot, as the show ends or is cancelled."""
        return ()

    def start(self, now: float) -> Iterator[Message]:
        self._now = now
        yield Teamwork(TEAM, len(self.invitation.cast) > 1)
        if self.context.estimate.posture is not Posture.STANDING:
            yield Assume(Posture.STANDING)

    def tick(self, now: float) -> Iterator[Message]:
        self._now, estimate = now, self.context.estimate
        if self._ensemble is None:
            moving = estimate.twist.speed > executor_settings().still_speed
            if moving or estimate.posture is not Posture.STANDING:
                return
            self._ensemble = Ensemble(now, self.name, self.invitation)
        ensemble = self._ensemble
        try:
            yield from self.play(now, ensemble)
        except InputError as error:
            self.failure = str(error)
        if self.failure and ensemble.others and not self.failure.startswith(self.name):
            self.failure = f"{self.name}: {self.failure}"
        self.failure = self.failure or ensemble.trouble(now)
        self.done = not self.failure and ensemble.is_over(now)
        yield from ensemble.speak(now, self._pulse(ensemble), last=self.ended)
        if self.ended:
            self.final = True
            yield from (*self.withdraw(), Teamwork(TEAM, False))

    def hear(self, now: float, message: Message) -> Iterator[Message]:
        if isinstance(message, Pulse) and self._ensemble is not None:
            self._ensemble.hear(now, message)
        elif isinstance(message, Invitation):
            self._merge(message)
        yield from self.take(now, message)

    def cancel(self) -> Iterator[Message]:
        if self._ensemble is not None:
            pulse = replace(self._pulse(self._ensemble), failure=f"{self.name} was called away")
            yield from self._ensemble.speak(self._now, pulse, last=True)
        yield from (*self.withdraw(), Teamwork(TEAM, False))

    def decision(self, ruleset: str, rule: str, action: str, **facts: FactValue) -> Decision:
        peers = tuple(name for name in self.invitation.cast if name != self.name)
        return Decision(self._now, self.name, ruleset, rule, action, facts, peers)

    def _merge(self, theirs: Invitation) -> None:
        """When several of the cast get one order, the first by name conducts it, once."""
        ours, begun = self.invitation, self._ensemble is not None and self._ensemble.rulings
        same_order = (theirs.script or theirs.text) == (ours.script or ours.text)
        same = same_order and {*theirs.cast} == {*ours.cast}
        if same and not begun and theirs.cast[0] < ours.cast[0]:
            self.invitation, self._ensemble = theirs, None

    def _pulse(self, ensemble: Ensemble) -> Pulse:
        estimate = self.context.estimate
        about = (self.invitation.show, self.name, self._now, len(ensemble.rulings))
        pulse = Pulse(*about, estimate.map_from_trunk, estimate.twist.speed, failure=self.failure)
        return self.account(pulse)


def invite(context: RoutineContext, cast: Iterable[str], script: str = "") -> Invitation:
    name, order = context.robot.name, context.order
    show = f"{name}-{next(context.request_ids)}-{order.id}"
    return Invitation(show, tuple(dict.fromkeys((name, *cast))), order.text, script)


class PathProgress:
    """A path that the guard is letting the robot walk, and how far along it the robot is."""

    def __init__(self, context: RoutineContext, poses: Array, start: float) -> None:
        self.glide, self._context = FollowPath(next(context.request_ids), poses), context
        self._start, self._course = start, -1
        self.result: GotoResult | None = None

    @property
    def time(self) -> float:
        """The time, on the show's clock, of the point that the robot has reached."""
        estimate = self._context.estimate
        return self._start + (estimate.progress if estimate.course == self._course else 0.0)

    def hear(self, message: Message) -> None:
        if isinstance(message, GotoResult) and message.id == self.glide.id:
            self.result = message
        elif isinstance(message, TrajectoryCommand) and len(message.poses) >= len(self.glide.poses):
            ours = np.allclose(message.poses[-1, :2], self.glide.poses[-1, :2])
            self._course = message.id if ours else self._course

    def cancel(self) -> list[Message]:
        return [CancelGoto(self.glide.id)] if self.result is None else []
