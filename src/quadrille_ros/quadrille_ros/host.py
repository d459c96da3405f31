"""What a robot's four nodes share."""

from __future__ import annotations

import traceback
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from rclpy.logging import get_logger

from quadrille.agent.agent import Agent
from quadrille.messages.base import CancelJob, Job, Message
from quadrille.onboard.workers import Workers
from quadrille.runtime.storage import Storage
from quadrille.stage.jobs import JobQueue
from quadrille.stage.radio import Receiver
from quadrille.world.scenario import Faults

MessageT = TypeVar("MessageT", bound=Message)


class Host:
    """Steps the agent. Nodes `post` what reaches them, and `watch` for what they publish."""

    def __init__(
        self, agent: Agent, faults: Faults, jobs: JobQueue | Workers, storage: Storage | None = None
    ) -> None:
        context = agent.context
        self.name = context.robot.name
        self.agent = agent
        self.faults = faults
        self.time = 0.0  # s on /clock, or on a real robot's steady clock, at the latest step
        self._skew = faults.skews.get(self.name, 0.0)
        self._jobs = jobs
        self._receiver = Receiver(self.name, faults, context.seed, context.boot)
        self._storage = storage or Storage()
        self._inbox: list[Message] = []
        self._recalled = self._storage.recall()
        self._watchers: dict[type[Message], list[Callable[[Any], None]]] = defaultdict(list)
        for kind in (Job, CancelJob):
            self._watchers[kind].append(lambda job: self._jobs.take(self.time + self._skew, job))

    def watch(self, kind: type[MessageT], callback: Callable[[MessageT], None]) -> None:
        """Calls back with each such message that the agent says, or that a step is given."""
        self._watchers[kind].append(callback)

    def post(self, message: Message) -> None:
        """From an operator, for the next step."""
        self._inbox.append(message)

    def receive(self, sender: str, payload: Message) -> None:
        """From a peer, through the scenario's radio faults."""
        self._receiver.accept(self.time, sender, payload)

    def step(self, time: float, given: Iterable[Message]) -> list[Message]:
        """Delivers `given` and all else that is due, then ticks. Returns what the agent said."""
        self.time, now = time, time + self._skew
        posted, self._inbox = self._inbox, []
        said: list[Message] = []
        given, self._recalled = [*self._recalled, *given], []
        for message in given:
            self.notify(message)
            said += self.agent.deliver(now, message)
        for message in (*posted, *self._receiver.due(time)):
            said += self._deliver_foreign(now, message)
        said += self.agent.deliver(now, *self._jobs.results(now))
        said += self.agent.tick(now)
        self._storage.keep(said)
        for message in said:
            self.notify(message)
        return said

    def notify(self, message: Message) -> None:
        for callback in self._watchers.get(type(message), ()):
            callback(message)

    def _deliver_foreign(self, now: float, message: Message) -> list[Message]:
        """Anyone on the network can write a message, so none may bring the robot down."""
        try:
            return self.agent.deliver(now, message)
        except Exception:
            trace = traceback.format_exc()
            get_logger(self.name).error(f"dropped a {type(message).__name__}:\n{trace}")
            return []
