"""The host: what steps one robot's agent, on either transport and on hardware."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from time import sleep
from typing import Any, Protocol, TypeVar

from quadrille.agent.agent import Agent
from quadrille.messages.base import CancelJob, ComponentFault, Job, Message
from quadrille.messages.clock import Clock
from quadrille.messages.rounds import Measure, TakePicture
from quadrille.runtime.actions import ActionRunner
from quadrille.runtime.calendar import wall_clock
from quadrille.runtime.storage import KEPT, Storage

MessageT = TypeVar("MessageT", bound=Message)

log = logging.getLogger(__name__)


class Jobs(Protocol):
    """What runs a robot's searches."""

    def take(self, now: float, request: Job | CancelJob) -> None: ...

    def results(self, now: float) -> list[Message]: ...


class Radio:
    """Holds what peers have sent until the next step. A simulated one adds faults."""

    delay = 0.0  # s: the most that it adds

    def __init__(self) -> None:
        self._arrived: list[Message] = []

    def accept(self, now: float, sender: str, payload: Message) -> None:
        self._arrived.append(payload)

    def due(self, now: float) -> list[Message]:
        heard, self._arrived = self._arrived, []
        return heard


class Host:
    """The runner of one robot's agent, with its jobs, actions, storage and radio.

    Whoever carries a robot's messages `post`s what arrives, and `watch`es for what is said.
    """

    def __init__(
        self,
        agent: Agent,
        jobs: Jobs,
        storage: Storage,
        radio: Radio | None = None,
        skew: float = 0.0,
        clock: Clock | None = None,
    ) -> None:
        """A `clock` that is not simulated follows the computer's."""
        self.name, self.agent, self.radio = agent.context.robot.name, agent, radio or Radio()
        self.time = 0.0  # s on the stage's clock or a real robot's steady one, at the latest step
        self._jobs, self._skew = jobs, skew
        self._clock = clock or Clock(-skew)
        self.actions = ActionRunner(sleep if self._clock.simulated else None)
        self._recalled = [self._clock, *storage.recall()]
        self._inbox: list[Message] = []
        self._logged = ""
        self._watchers: dict[type[Message], list[Callable[[Any], None]]] = defaultdict(list)
        self.watch(ComponentFault, self._log)
        for kind in (Job, CancelJob):
            self._watchers[kind].append(lambda job: jobs.take(self.time + skew, job))
        for action in (Measure, TakePicture):
            self._watchers[action].append(self.actions.take)
        for kept in KEPT:
            self._watchers[kept].append(storage.keep)

    def watch(self, kind: type[MessageT], callback: Callable[[MessageT], None]) -> None:
        """Calls back with each such message that the agent says, or that a step is given."""
        self._watchers[kind].append(callback)

    def post(self, message: Message) -> None:
        """Queues an operator's message for the next step."""
        self._inbox.append(message)

    def step(self, time: float, given: Iterable[Message]) -> list[Message]:
        """Delivers `given` and all else that is due, then ticks. Returns what the agent said."""
        said: list[Message] = []
        for _ in chain(self.sensing(time, given, said), self.thinking(said)):
            pass
        return said

    def sensing(self, time: float, given: Iterable[Message], said: list[Message]) -> Iterator[None]:
        """The first half of a step, with pauses in which other robots of the process may run."""
        if not self._clock.simulated and (clock := wall_clock(self._clock)) is not self._clock:
            self._clock, self._recalled = clock, [*self._recalled, clock]
        self.time, given, self._recalled = time, [*self._recalled, *given], []
        self._show(given)
        return self.agent.delivering(time + self._skew, given, said)

    def thinking(self, said: list[Message]) -> Iterator[None]:
        """The second half of a step, likewise."""
        now, agent = self.time + self._skew, self.agent
        posted, self._inbox = self._inbox, []
        if posted := posted + self.radio.due(self.time):
            said += agent.deliver(now, *posted)
        yield
        if results := [*self._jobs.results(now), *self.actions.results()]:
            self._show(results)
            said += agent.deliver(now, *results)
        yield from agent.ticking(now, said)
        self._show(said)

    def notify(self, message: Message) -> None:
        for callback in self._watchers.get(type(message), ()):
            callback(message)

    def _show(self, messages: list[Message]) -> None:
        for message in messages:
            if type(message) in self._watchers:
                self.notify(message)

    def _log(self, fault: ComponentFault) -> None:
        """One that comes at every step is logged once."""
        if fault.trace != self._logged:
            self._logged = fault.trace
            log.error("%s: %s raised an exception.\n%s", self.name, fault.source, fault.trace)
