"""The navigator: asks the reasoner to travel, and checks that the robot got there."""

from __future__ import annotations

import math
from collections.abc import Iterator

from quadrille.geometry import Pose2, wrap
from quadrille.messages.base import Message
from quadrille.messages.travel import CancelGoto, Goto, GotoProgress, GotoResult
from quadrille.tasks.routine import Context, Routine
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import Advance, Navigate


class Navigator(Routine[Navigate | Advance]):
    hears = (GotoProgress, GotoResult)

    def __init__(self, step: Navigate | Advance, context: Context) -> None:
        super().__init__(step, context)
        if isinstance(step, Advance):
            ahead = context.estimate.map_from_trunk.compose(Pose2(step.distance, 0.0))
            step = Navigate(ahead.position, ahead.yaw)
        self._target = step
        self._tolerance = executor_settings().navigator.tolerance
        self._corrections_left = executor_settings().navigator.corrections
        self._request = 0
        self._longest_way = self._tolerance

    def start(self, now: float) -> Iterator[Message]:
        self._request = next(self.context.request_ids)
        yield Goto(
            self._request,
            self._target.goal,
            self._target.yaw,
            tolerance=self._tolerance,
            awaited_by=self.context.order.awaited_by,
        )

    def hear(self, now: float, message: Message) -> Iterator[Message]:
        if isinstance(message, GotoProgress) and message.id == self._request:
            if math.isfinite(message.remaining):
                self._longest_way = max(self._longest_way, message.remaining)
                self.progress = 1 - message.remaining / self._longest_way
        elif isinstance(message, GotoResult) and message.id == self._request:
            if message.arrived:
                yield from self._check_arrival(now)
            else:
                self.failure = message.reason or "found no way to the goal"

    def cancel(self) -> Iterator[Message]:
        yield CancelGoto(self._request)

    def _check_arrival(self, now: float) -> Iterator[Message]:
        pose, target = self.context.estimate.map_from_trunk, self._target
        distance = math.dist(pose.position, target.goal)
        turn = 0.0 if target.yaw is None else abs(wrap(pose.yaw - target.yaw))
        if max(distance, turn) <= self._tolerance:
            self.done = True
        elif self._corrections_left > 0:
            self._corrections_left -= 1
            yield from self.start(now)
        else:
            self.failure = f"stopped {distance:.2f} m and {turn:.2f} rad from the goal"
