"""How a robot comes to take part in a script or a group for which another got the order."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from quadrille.choreography.group_orders import Flock
from quadrille.choreography.groups import Flocking
from quadrille.choreography.scripts import ActiveCast, Perform, Performing
from quadrille.choreography.settings import settings
from quadrille.choreography.show import Show
from quadrille.component import Component, Handler, RobotContext
from quadrille.errors import InputError
from quadrille.geometry import Pose2
from quadrille.messages.base import Message, Transmit
from quadrille.messages.ensemble import Invitation, Pulse
from quadrille.messages.orders import Order, OrderStatus, PlanStep, Status
from quadrille.tasks.composites import Composite
from quadrille.tasks.planning_state import PlanningState

REMEMBERED = 64  # shows that have ended


@dataclass(frozen=True, slots=True)
class Join(PlanStep):
    """The plan step of taking part in a script or a group that another robot leads."""

    leader: str

    def __str__(self) -> str:
        return f"join {self.leader}"


def read_joining(text: str, scene: PlanningState) -> tuple[PlanStep, ...] | None:
    found = re.match(r"join (\w+) in: ", text)
    return (Join(found[1]),) if found and found[1] in scene.fleet else None


class Joining(Composite[Join]):
    """The routine of a Join. It waits for the invitation again, to know that it still stands."""

    hears, needs = Show.hears, Show.needs

    def start(self, now: float) -> tuple[()]:
        self._began = now
        return ()

    def hear(self, now: float, message: Message) -> Iterator[Message]:
        if self.parts or not isinstance(message, Invitation):
            yield from super().hear(now, message)
        elif message.show == self.context.order.id:
            try:
                yield from self._run(now, self._part_in(message))
            except InputError as error:
                self.failure = str(error)

    def review(self, now: float) -> tuple[()]:
        for part in self.parts:
            self.done, self.progress = part.done, part.progress
            self._fail_as(part)
        if not self.parts and now - self._began > settings().ensemble.silence:
            self.failure = f"{self.step.leader} is no longer waiting for it"
        return ()

    def _part_in(self, invitation: Invitation) -> Show[Any]:
        if invitation.script:
            return Performing(Perform(invitation.text, invitation.script), self.context, invitation)
        return Flocking(Flock(invitation.cast), self.context, invitation)


class InvitationHandler(Component):
    """Puts an invitation in the robot's queue, like any order, and tells of a refusal."""

    def __init__(self, context: RobotContext) -> None:
        self._name = context.robot.name
        self._active_cast = ActiveCast()
        self._open: dict[str, str] = {}  # for each order, its script or else its text
        self._shows: dict[str, str] = {}  # for each that it was invited to, why it dropped out

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            Invitation: self._consider,
            Order: self._note,
            OrderStatus: self._follow,
            ActiveCast: self._note_cast,
        }

    def _note_cast(self, now: float, active_cast: ActiveCast) -> tuple[()]:
        self._active_cast = active_cast
        return ()

    def _note(self, now: float, order: Order) -> tuple[()]:
        self._open[order.id] = order.script or order.text
        return ()

    def _follow(self, now: float, report: OrderStatus) -> tuple[()]:
        if report.status.ended:
            self._open.pop(report.id, None)
            if report.id in self._shows and report.status is not Status.DONE:
                self._shows[report.id] = f"{self._name} cannot join: {report.reason}"
        return ()

    def _consider(self, now: float, invitation: Invitation) -> Iterator[Message]:
        show, cast = invitation.show, invitation.cast
        ordered = (invitation.script or invitation.text) in self._open.values()
        if self._name not in cast[1:] or ordered or self._active_cast.covers(invitation):
            return
        if show not in self._shows:
            self._shows = dict([*self._shows.items(), (show, "")][-REMEMBERED:])
            yield Order(show, f"join {cast[0]} in: {invitation.text}", awaited_by=cast[:1])
        elif excuse := self._shows[show]:
            yield Transmit(Pulse(show, self._name, now, 0, Pose2(0.0, 0.0), 0.0, failure=excuse))
