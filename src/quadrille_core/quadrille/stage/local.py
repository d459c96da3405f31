"""The local transport: every robot's software in this process, on a seeded bus."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from quadrille.agent.agent import Agent
from quadrille.component import RobotContext
from quadrille.messages.base import CancelJob, Decision, Job, Message, Transmit
from quadrille.messages.body import Actuation, Sense
from quadrille.messages.console import Outlook
from quadrille.messages.orders import OrderStatus, RobotStatus
from quadrille.runtime.storage import KEPT, Storage
from quadrille.stage.jobs import JobQueue
from quadrille.stage.radio import Receiver
from quadrille.stage.settings import stage_settings
from quadrille.stage.stage import Stage
from quadrille.stage.transport import Transport

REPORTED = frozenset({Actuation, Decision, OrderStatus, Outlook, RobotStatus})


@dataclass(frozen=True, slots=True)
class Host:
    """One robot's computer."""

    agent: Agent
    jobs: JobQueue
    receiver: Receiver
    skew: float


class LocalTransport(Transport):
    """What a robot transmits reaches those in range at the start of the next frame."""

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.hosts: dict[str, Host] = {}
        self._storages: dict[str, Storage] = defaultdict(Storage)
        self._range = stage_settings().radio.range
        self._recalled: list[tuple[str, Message]] = []
        self._in_the_air: dict[str, list[Transmit]] = defaultdict(list)

    def start(self, context: RobotContext) -> None:
        name = context.robot.name
        receiver = Receiver(name, self.stage.scenario.faults, context.seed, context.boot)
        self.hosts[name] = Host(
            Agent(context), JobQueue(context.site), receiver, self.stage.skew(name)
        )
        self._recalled += [(name, message) for message in self._storages[name].recall()]

    def halt(self, robot: str) -> None:
        del self.hosts[robot]

    def exchange(
        self, senses: Mapping[str, Sense], mail: Sequence[tuple[str, Message]]
    ) -> list[tuple[str, Message]]:
        time = self.stage.time
        if self._in_the_air and self.stage.at_frame:
            self._propagate(time)
        letters: dict[str, list[Message]] = defaultdict(list)
        mail, self._recalled = [*self._recalled, *mail], []
        for name, message in mail:
            letters[name].append(message)
        reported: list[tuple[str, Message]] = []
        # Phase by phase rather than robot by robot, so that the same code stays in the CPU's cache.
        hosts = [(name, self.hosts[name], time + self.hosts[name].skew) for name in senses]
        spoken = [host.agent.deliver(now, senses[name]) for name, host, now in hosts]
        for (name, host, now), said in zip(hosts, spoken, strict=True):
            if inbox := (*letters.get(name, ()), *host.receiver.due(time), *host.jobs.results(now)):
                said += host.agent.deliver(now, *inbox)
        for (name, host, now), said in zip(hosts, spoken, strict=True):
            for message in said + host.agent.tick(now):
                if type(message) in REPORTED:
                    reported.append((name, message))
                elif isinstance(message, Transmit):
                    self._in_the_air[name].append(message)
                elif isinstance(message, (Job, CancelJob)):
                    host.jobs.take(now, message)
                elif type(message) in KEPT:
                    self._storages[name].keep([message])
        return reported

    def _propagate(self, time: float) -> None:
        sent, self._in_the_air = self._in_the_air, defaultdict(list)
        if not self.hosts:
            return
        bodies, names = self.stage.bodies, list(self.hosts)
        listeners = KDTree(np.array([bodies[name].truth[:2] for name in names]))
        origins = np.array([bodies[sender].truth[:2] for sender in sent])
        in_range = listeners.query_ball_point(origins, self._range, return_sorted=True)
        accepts = [host.receiver.accept for host in self.hosts.values()]
        for (sender, transmits), indices in zip(sent.items(), in_range, strict=True):
            for transmit in transmits:
                to, payload = transmit.to, transmit.payload
                for index in indices:
                    if names[index] != sender and (to is None or to == names[index]):
                        accepts[index](time, sender, payload)
