"""A real robot's planner, executor and reasoner: one process, with workers for its searches."""

from __future__ import annotations

import math
import time
from contextlib import closing

from quadrille.agent.agent import Agent
from quadrille.limits import limits
from quadrille.messages.base import Message
from quadrille.messages.body import Estimate
from quadrille.messages.motion import Survey
from quadrille.messages.orders import CancelOrder, Order, OrderStatus, Status, Stop
from quadrille.motion.trunk import STILL
from quadrille.navigation.chart import chart_of
from quadrille.onboard.briefing import brief_for
from quadrille.onboard.channel import Channel
from quadrille.onboard.checks import Check, Severity
from quadrille.onboard.installation import Installation
from quadrille.onboard.journal import Journal
from quadrille.onboard.kinds import BodyKind
from quadrille.onboard.latch import StopLatch
from quadrille.onboard.liaison import Liaison
from quadrille.onboard.mirror import Mirror
from quadrille.onboard.process import Ending, run_process
from quadrille.onboard.pulse import Pulse
from quadrille.onboard.workers import Workers
from quadrille.runtime.storage import Storage
from quadrille.world.scenario import Faults
from quadrille_ros import topics
from quadrille_ros.hardware import diagnostics
from quadrille_ros.hardware.bodies import VelocityPublisher
from quadrille_ros.hardware.managed import ManagedNode
from quadrille_ros.hardware.sensor import Sensor
from quadrille_ros.host import Host
from quadrille_ros.nodes.executor import ExecutorNode
from quadrille_ros.nodes.planner import PlannerNode
from quadrille_ros.nodes.reasoner import ReasonerNode
from quadrille_ros.session import Session

NODES = ("planner", "executor", "reasoner")
RADIO_DEPTH = 50
CHECK_PERIOD = 0.25  # s
GLANCE = 0.01  # s between looks for a frame from locomotion
FAREWELL = 0.3  # s for the last reports to leave


class ReasoningProcess:
    def __init__(self, session: Session, host: Host, installation: Installation) -> None:
        self._session, self._host, name = session, host, host.name
        brief, locomotion = host.agent.brief, host.agent.locomotion
        self._nodes = {node: ManagedNode(session, node, name) for node in NODES}
        self._diagnostics = {n: diagnostics.Diagnostics(self._nodes[n], name) for n in NODES}
        reasoner = self._nodes["reasoner"]
        PlannerNode(self._nodes["planner"], host)
        ExecutorNode(self._nodes["executor"], host, self._give)
        ReasonerNode(reasoner, host, topics.lossy(RADIO_DEPTH))
        self._sensor = Sensor(reasoner, installation, brief.site, locomotion.model)
        assert isinstance(locomotion, Mirror)
        if installation.body is not BodyKind.GO2_JOINTS:
            locomotion.takes.discard(Survey)  # its own gait places its feet
        latch = StopLatch(installation.state)
        self._liaison = Liaison(locomotion, latch, brief.boot)
        self._channel = Channel(installation.socket("reasoner"), listen=False)
        on_topic = installation.body is BodyKind.BASE
        self._brake = VelocityPublisher(reasoner, installation.stamped) if on_topic else None
        self._journal = Journal(installation.state, name)
        self._checks_due = self._diagnostics_due = self._step_due = -math.inf
        for node in self._nodes.values():
            node.activate()
        host.post(Stop(latch.read()))
        resumed, ended = self._journal.recover()
        for report in ended:
            host.notify(report)
        for order in resumed:
            host.post(order)

    def run(self, ending: Ending) -> None:
        while not ending.asked:
            self._session.spin_for(GLANCE)
            self._channel.connect()
            given, now = self._liaison.inward(self._channel.receive()), time.monotonic()
            if given or now >= self._step_due:
                self._step(now, given)
        for order in self._journal.open_orders:
            self._host.post(CancelOrder(order))
        self._step(time.monotonic(), [])
        self._session.spin_for(FAREWELL)

    def _step(self, now: float, given: list[Message]) -> None:
        self._step_due = now + 2 * limits().rates.frame
        if not self._channel.connected:
            given += self._liaison.lost()
            if self._brake is not None:  # a base may keep to its last command for ever
                self._brake.publish(STILL)
        for message in given:
            if isinstance(message, Estimate):
                self._sensor.move(self._liaison.seen_until, message)
        said = self._host.step(now, [*given, *self._sensor.read()])
        for message in (*given, *said):
            self._journal.note(message)
        self._channel.send(*self._liaison.outward(now, said), self._pulse(now))
        if now >= self._diagnostics_due:
            self._diagnostics_due = now + diagnostics.PERIOD
            for name, node in self._nodes.items():
                state = (Severity.OK, "active") if node.active else (Severity.WARNING, "not active")
                self._diagnostics[name].publish([Check("state", *state)])

    def _pulse(self, now: float) -> Pulse:
        sensor = self._sensor
        checks: tuple[Check, ...] = ()
        if now >= self._checks_due:
            self._checks_due, checks = now + CHECK_PERIOD, sensor.checks(now)
        seen_until = self._liaison.seen_until
        return Pulse(seen_until, sensor.readings.fed, self._inactive(), checks, sensor.stamp_age)

    def _inactive(self) -> str:
        return next((f"the {n} is not active" for n in NODES if not self._nodes[n].active), "")

    def _give(self, order: Order) -> None:
        if why := self._inactive():
            self._host.notify(
                OrderStatus(self._host.name, order.id, order.text, Status.REFUSED, why)
            )
        elif (earlier := self._journal.accept(order)) is not None:
            self._host.notify(earlier)
        else:
            self._host.post(order)


def main(installation: Installation, ending: Ending) -> None:
    brief = brief_for(installation)
    agent = Agent(brief, Mirror(brief))
    chart_of(brief.site, agent.locomotion.model.footprint)  # once, for the workers to share
    with (
        closing(Workers(brief.site)) as workers,
        Session(ros_arguments=installation.ros_arguments) as session,
    ):
        host = Host(agent, Faults(), workers, Storage(installation.state / "site.json"))
        ReasoningProcess(session, host, installation).run(ending)


if __name__ == "__main__":
    run_process(main)
