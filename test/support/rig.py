"""A real robot's two processes in this one, on a clock that the test turns."""

import itertools
import pickle

from quadrille.agent.agent import Agent
from quadrille.body.hardware_settings import hardware_settings
from quadrille.body.readings import Mode, Reading
from quadrille.geometry import Pose2
from quadrille.messages.base import Job
from quadrille.messages.body import Odometry
from quadrille.messages.orders import Order, OrderStatus, Stop
from quadrille.onboard.controller import Controller
from quadrille.onboard.hardware_config import HardwareConfig
from quadrille.onboard.journal import Journal
from quadrille.onboard.latch import StopLatch
from quadrille.onboard.link_messages import Heartbeat
from quadrille.onboard.locomotion_proxy import LocomotionProxy
from quadrille.onboard.robot_context import context_for
from quadrille.runtime.host import Host
from quadrille.runtime.storage import Storage
from quadrille.stage.jobs import JobQueue
from quadrille.stage.sliding import SlidingBase
from support.runs import robot, write_scenario

START = Pose2(2.0, 3.0)


def across(items):
    return pickle.loads(pickle.dumps(list(items)))


class Base:
    """It keeps to its last command for ever."""

    def __init__(self):
        self.sliding = SlidingBase()

    @property
    def truth(self):
        return START.compose(self.sliding.pose)

    def read(self, now):
        self.sliding.advance(now)
        return Reading(Odometry(self.sliding.pose, self.sliding.twist))

    def obey(self, now, command):
        if command.mode is not Mode.PASSIVE:
            self.sliding.command(now, command.twist)


class Rig:
    def __init__(self, folder, body, kind="base", **keys):
        model = "default" if kind == "base" else "go2"
        objects = [{"name": "cube", "kind": "block", "size": [0.05] * 3, "mass": 0.1, "at": [5, 1]}]
        ada = robot("ada", *START, model=model, **keys)
        self.hardware = HardwareConfig(
            scenario=write_scenario(folder, [ada], objects=objects),
            name="ada",
            body=kind,
            state=folder,
            least_speed=hardware_settings().least_speeds[kind],
        )
        self.body, self.now = body, 1000.0
        self.silent = set()  # of "body", "localisation", "sensor", "reasoner" and "locomotion"
        self.commands, self.reports = [], {}
        self._ids, self._sensed = itertools.count(), -1.0
        self.restart_locomotion()
        self.restart_reasoner()

    def restart_locomotion(self):
        self.controller = Controller(context_for(self.hardware), self.hardware)
        self.controller.greet()

    def restart_reasoner(self):
        context, state = context_for(self.hardware), self.hardware.state
        self._proxy = LocomotionProxy(context, StopLatch(state))
        self._host = Host(
            Agent(context, self._proxy), JobQueue(context.site), Storage(state / "site.json")
        )
        self.journal = Journal(state, "ada")
        resumed, ended = self.journal.recover()
        self.reports |= {report.id: report for report in ended}
        self.inbox = [Stop(StopLatch(state).read()), *resumed]
        self.controller.greet()

    def step(self):
        controller = self.controller
        self.now = now = self.now + controller.period
        if (reading := self.body.read(now)) and "body" not in self.silent:
            controller.read(now, reading)
        if "localisation" not in self.silent:
            odometry = controller.drive.odometry
            drifted = odometry and self.body.truth.compose(odometry.odom_from_trunk.inverse())
            by_joints = self.hardware.body == "go2-joints"
            controller.localise(now, drifted if drifted and by_joints else START, now)
        if "locomotion" not in self.silent:
            self.commands.append((now, controller.step(now)))
            self.body.obey(*self.commands[-1])
        if controller.outbox and "reasoner" not in self.silent:
            self._reason(now)

    def run(self, seconds):
        """Returns the commands of that time, each with how long after its start it was sent."""
        began, first = self.now, len(self.commands)
        while self.now < began + seconds:
            self.step()
        return [(time - began, command) for time, command in self.commands[first:]]

    def until(self, condition, patience=60):
        deadline = self.now + patience
        while not condition():
            assert self.now < deadline, (self.controller.state(), self.reports)
            self.step()

    def arm(self):
        self.until(lambda: not self.controller.arm(self.now))
        self.until(lambda: self.controller.status().ready)
        return self

    def order(self, text):
        order = Order(f"order-{next(self._ids)}", text)
        self.journal.accept(order)
        self.inbox.append(order)
        return order.id

    def outcome(self, order):
        self.until(lambda: order in self.reports and self.reports[order].status.ended)
        return self.reports[order]

    def reach_speed(self, speed):
        self.until(lambda: self.commands[-1][1].twist.speed >= speed)

    def _reason(self, now):
        given = self._proxy.inward(across(self.controller.outbox))
        self.controller.outbox.clear()
        posted, self.inbox = self.inbox, []
        said = self._host.step(now, [*given, *posted])
        for message in said:
            self.journal.note(message)
            if isinstance(message, Job):
                across([message])  # as a worker's process would get it
            elif isinstance(message, OrderStatus):
                self.reports[message.id] = message
        self._sensed = self._sensed if "sensor" in self.silent else now
        pulse = Heartbeat(self._proxy.seen_until, self._sensed)
        for item in across([*self._proxy.outward(now, said), pulse]):
            self.controller.hear(now, item)
