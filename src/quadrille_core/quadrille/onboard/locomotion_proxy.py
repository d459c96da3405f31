"""Locomotion's process, as the reasoner's sees it. ReasonerProxy is the link's other end."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from quadrille.agent.locomotion import TAKES
from quadrille.component import Component, RobotContext
from quadrille.geometry import STILL
from quadrille.messages.base import Message
from quadrille.messages.body import Estimate
from quadrille.messages.motion import GroundMap, Style
from quadrille.messages.orders import RobotStatus, Stop
from quadrille.messages.travel import TrajectoryCommand
from quadrille.onboard.latch import StopLatch
from quadrille.onboard.link_messages import LocomotionFrame, NumberedCommand, Slot, slot_of

REPEAT_PERIOD = 1.0  # s between repeats of what lasts, for a Locomotion that is new
COURSES = 1 << 32  # ids for each boot


class LocomotionProxy(Component):
    """Stands for locomotion in the reasoner's process, and translates both ways over their link."""

    def __init__(self, context: RobotContext, latch: StopLatch) -> None:
        self._latch = latch
        self._takes = TAKES if context.robot.joint_control else TAKES - {GroundMap}
        self._first_course = context.boot * COURSES  # locomotion remembers the last boot's ids
        self._numbers = itertools.count(1)
        self._commands: dict[Slot, NumberedCommand] = {}
        self._repeat_due = -math.inf
        self._estimate: Estimate | None = None
        self.seen_until = -math.inf  # the time of the last frame

    def inward(self, items: Iterable[object]) -> list[Message]:
        """The agent's messages among `items`. Of estimates that have piled up, it gets the last."""
        messages, frame = [], None
        for item in items:
            if isinstance(item, LocomotionFrame):
                frame = item
            elif isinstance(item, Message):
                messages.append(item)
                if isinstance(item, Stop):
                    self._latch.flush()
        if frame is not None:
            self.seen_until, self._estimate = frame.time, self._whole(frame)
            messages.insert(0, self._estimate)
        return messages

    def lost(self) -> list[Message]:
        """The agent's Estimate while locomotion is gone, so peers still hear where it stands."""
        if self._estimate is None:
            return []
        return [replace(self._estimate, ready=False, twist=STILL, course=0)]

    def outward(self, now: float, said: Iterable[Message]) -> Iterator[object]:
        for message in said:
            if isinstance(message, Stop):
                self._latch.write(message.latched)  # locomotion may be restarting
            if isinstance(message, (Stop, RobotStatus)):
                yield message
            elif type(message) in self._takes:
                if isinstance(message, TrajectoryCommand):
                    message = replace(message, id=message.id + self._first_course)
                self._commands[slot_of(message)] = NumberedCommand(next(self._numbers), message)
                yield self._commands[slot_of(message)]
        if now >= self._repeat_due:
            self._repeat_due = now + REPEAT_PERIOD
            yield from (c for c in self._commands.values() if type(c.message) in (Style, GroundMap))

    def _whole(self, frame: LocomotionFrame) -> Estimate:
        course = frame.estimate.course - self._first_course
        return replace(
            frame.estimate,
            course=course if 0 < course < COURSES else 0,
            reached=tuple(c.message for c in self._commands.values() if c.number in frame.reached),
        )
