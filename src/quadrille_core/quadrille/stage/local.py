"""The local transport: every robot's software in this process, on a seeded bus."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np
from scipy.spatial import KDTree

from quadrille.agent.agent import Agent
from quadrille.component import RobotContext
from quadrille.messages.base import Decision, Message, Transmit
from quadrille.messages.body import Actuation, Sense
from quadrille.messages.console import Outlook
from quadrille.messages.orders import OrderStatus, RobotStatus
from quadrille.messages.rounds import Finding, TakePicture
from quadrille.runtime.host import Host
from quadrille.runtime.storage import Storage
from quadrille.stage.jobs import JobQueue
from quadrille.stage.radio import Receiver
from quadrille.stage.settings import stage_clock, stage_settings
from quadrille.stage.stage import Stage
from quadrille.stage.transport import Transport
from quadrille.world.scenario import Faults

REPORTED = frozenset({Actuation, Decision, Finding, OrderStatus, Outlook, RobotStatus, TakePicture})


def simulated_host(context: RobotContext, faults: Faults, storage: Storage) -> Host:
    """One boot of a robot's software, with a scenario's faults, on either transport."""
    name = context.robot.name
    radio = Receiver(name, faults, context.seed, context.boot)
    jobs = JobQueue(context.site, faults.search)
    skew = faults.skews.get(name, 0.0)
    return Host(Agent(context), jobs, storage, radio, skew, replace(stage_clock(), offset=-skew))


class LocalTransport(Transport):
    """The Transport that runs every robot in this process.

    What a robot transmits reaches those in range at the start of the next frame.
    """

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.hosts: dict[str, Host] = {}
        self._storages: dict[str, Storage] = defaultdict(Storage)
        self._range = stage_settings().radio.range
        self._in_the_air: dict[str, list[Transmit]] = defaultdict(list)

    def start(self, context: RobotContext) -> None:
        name, faults = context.robot.name, self.stage.scenario.faults
        self.hosts[name] = simulated_host(context, faults, self._storages[name])

    def halt(self, robot: str) -> None:
        del self.hosts[robot]

    def exchange(
        self, senses: Mapping[str, Sense], mail: Sequence[tuple[str, Message]]
    ) -> list[tuple[str, Message]]:
        time = self.stage.time
        if self._in_the_air and self.stage.at_frame:
            self._propagate(time)
        for name, message in mail:
            self.hosts[name].post(message)
        said: dict[str, list[Message]] = {name: [] for name in senses}
        _in_turns(self.hosts[name].sensing(time, (senses[name],), said[name]) for name in senses)
        _in_turns(self.hosts[name].thinking(said[name]) for name in senses)
        reported: list[tuple[str, Message]] = []
        for name, messages in said.items():
            for message in messages:
                if type(message) in REPORTED:
                    reported.append((name, message))
                elif isinstance(message, Transmit):
                    self._in_the_air[name].append(message)
        return reported

    def _propagate(self, time: float) -> None:
        sent, self._in_the_air = self._in_the_air, defaultdict(list)
        if not self.hosts:
            return
        bodies, names = self.stage.bodies, list(self.hosts)
        listeners = KDTree(np.array([bodies[name].truth[:2] for name in names]))
        origins = np.array([bodies[sender].truth[:2] for sender in sent])
        in_range = listeners.query_ball_point(origins, self._range)
        accepts = [host.radio.accept for host in self.hosts.values()]
        numbers = {name: number for number, name in enumerate(names)}
        for (sender, transmits), near in zip(sent.items(), in_range, strict=True):
            own = numbers.get(sender)
            for transmit in transmits:
                hearers, payload = range(len(names)) if transmit.relayed else near, transmit.payload
                if transmit.to is not None:
                    number = numbers.get(transmit.to, -1)
                    hearers = [number] if number in hearers else []
                for number in hearers:
                    if number != own:
                        accepts[number](time, sender, payload)


def _in_turns(steps: Iterable[Iterator[None]]) -> None:
    """Runs each robot to its next pause in turn, which keeps the code in the CPU's cache."""
    for _ in zip_longest(*steps):
        pass
