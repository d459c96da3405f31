"""A real robot's planner, executor and reasoner: one process, with workers for its searches."""

from __future__ import annotations

import gc
import math
import time
from contextlib import closing

from quadrille.agent.agent import Agent
from quadrille.body.model import load_model
from quadrille.catalogue import KINDS
from quadrille.geometry import STILL
from quadrille.limits import limits
from quadrille.messages.base import Message
from quadrille.messages.body import Estimate
from quadrille.messages.clock import Clock
from quadrille.messages.orders import CancelOrder, Order, OrderStatus, Status, Stop
from quadrille.onboard.channel import Channel
from quadrille.onboard.check_result import Check, Severity
from quadrille.onboard.hardware_config import HardwareConfig
from quadrille.onboard.journal import Journal
from quadrille.onboard.latch import StopLatch
from quadrille.onboard.link_messages import Heartbeat
from quadrille.onboard.locomotion_proxy import LocomotionProxy
from quadrille.onboard.process import ShutdownSignal, import_ahead, run_process
from quadrille.onboard.robot_context import context_for
from quadrille.onboard.warm_up import read_ahead, warm_up_reasoner
from quadrille.onboard.workers import Workers
from quadrille.runtime.host import Host
from quadrille.runtime.storage import Storage
from quadrille_ros import topics
from quadrille_ros.frame_listener import FrameListener
from quadrille_ros.hardware import diagnostics
from quadrille_ros.hardware.base_frames import BaseFrames
from quadrille_ros.hardware.bodies import NEARLY_STILL, VelocityPublisher
from quadrille_ros.hardware.inspection import FindingStore
from quadrille_ros.hardware.managed import ManagedNode
from quadrille_ros.hardware.sensor import Sensor
from quadrille_ros.nodes.assembly import NODES, assemble
from quadrille_ros.nodes.robot_frames import RobotFrames
from quadrille_ros.session import Session

RADIO_DEPTH = 50
CHECK_PERIOD = 0.25  # s
GLANCE = 0.01  # s between looks for a frame from locomotion
FAREWELL = 0.3  # s for the last reports to leave


class ReasoningProcess:
    """The loop that steps a real robot's agent, and sends locomotion its heartbeat."""

    def __init__(self, session: Session, host: Host, hardware: HardwareConfig) -> None:
        self._session, self._host, name = session, host, host.name
        context, proxy = host.agent.context, host.agent.locomotion
        self._nodes = {node: ManagedNode(session, node, name) for node in NODES}
        self._diagnostics = {n: diagnostics.Diagnostics(self._nodes[n], name) for n in NODES}
        reasoner = self._nodes["reasoner"]
        findings = FindingStore(self._nodes["executor"], host, hardware.state)
        listener = FrameListener(reasoner)
        self._frames = named = BaseFrames(hardware, listener.frames)
        tf = RobotFrames(reasoner, host, listener, None, hardware.map_frame, lambda: named.base)
        assemble(self._nodes, host, self._give, topics.lossy(RADIO_DEPTH), tf)
        model = load_model(context.robot.model)
        self._sensor = Sensor(reasoner, hardware, context.site, model, self._frames)
        assert isinstance(proxy, LocomotionProxy)
        self._proxy, latch = proxy, StopLatch(hardware.state)
        self._channel = Channel(hardware.socket("reasoner"), listen=False)
        on_topic = hardware.body_type.adapter is None
        self._brake = VelocityPublisher(reasoner, hardware.stamped) if on_topic else None
        self._was_connected = False
        self._journal = Journal(hardware.state, name)
        self._checks_due = self._diagnostics_due = self._step_due = -math.inf
        for node in self._nodes.values():
            node.activate()
        host.post(Stop(latch.read()))
        findings.recall()
        resumed, ended = self._journal.recover()
        for report in ended:
            host.notify(report)
        for order in resumed:
            host.post(order)

    def run(self, shutdown: ShutdownSignal) -> None:
        self._nodes["reasoner"].log_start()
        gc.freeze()  # a full collection of all that was loaded takes longer than a watchdog allows
        while not shutdown.asked:
            self._session.spin_for(GLANCE)
            self._channel.connect()
            given, now = self._proxy.inward(self._channel.receive()), time.monotonic()
            if given or now >= self._step_due:
                self._step(now, given)
        for order in self._journal.open_orders:
            self._host.post(CancelOrder(order))
        self._step(time.monotonic(), [])
        self._session.spin_for(FAREWELL)

    def _step(self, now: float, given: list[Message]) -> None:
        self._step_due = now + 2 * limits().rates.frame
        if not self._channel.connected:
            given += self._proxy.lost()
            if self._brake is not None:  # a base may keep to its last command for ever
                for twist in (NEARLY_STILL, STILL) if self._was_connected else (STILL,):
                    self._brake.publish(twist, self._frames.base)
        self._was_connected = self._channel.connected
        for message in given:
            if isinstance(message, Estimate):
                self._sensor.move(self._proxy.seen_until, message)
        said = self._host.step(now, [*given, *self._sensor.read()])
        for message in (*given, *said):
            self._journal.note(message)
        self._channel.send(*self._proxy.outward(now, said), self._pulse(now))
        if now >= self._diagnostics_due:
            self._diagnostics_due = now + diagnostics.PERIOD
            for name, node in self._nodes.items():
                state = (Severity.OK, "active") if node.active else (Severity.WARNING, "not active")
                self._diagnostics[name].publish([Check("state", *state)])

    def _pulse(self, now: float) -> Heartbeat:
        sensor = self._sensor
        checks: tuple[Check, ...] = ()
        if now >= self._checks_due:
            self._checks_due, checks = now + CHECK_PERIOD, sensor.checks(now)
        seen_until = self._proxy.seen_until
        return Heartbeat(
            seen_until, sensor.readings.fed, self._inactive(), checks, sensor.stamp_age
        )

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


def main(hardware: HardwareConfig, shutdown: ShutdownSignal) -> None:
    import_ahead(hardware)
    context = context_for(hardware)
    read_ahead(context, KINDS)
    agent = Agent(context, LocomotionProxy(context, StopLatch(hardware.state)))
    warm_up_reasoner(agent)
    with (
        closing(Workers(context.site)) as workers,
        Session(ros_arguments=hardware.ros_arguments) as session,
    ):
        storage = Storage(hardware.state / "site.json")
        host = Host(agent, workers, storage, clock=Clock(simulated=False))
        ReasoningProcess(session, host, hardware).run(shutdown)


if __name__ == "__main__":
    run_process(main)
