"""The live commands' end of a fleet on ROS 2. It uses only what any ROS program could."""

from __future__ import annotations

import itertools
import math
import os
import time
import uuid
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
import quadrille_msgs.msg as wire
from diagnostic_msgs.msg import DiagnosticArray
from quadrille_msgs.action import Perform
from quadrille_msgs.srv import GetPicture, Plan
from rclpy.action.client import ActionClient
from rclpy.exceptions import InvalidTopicNameException
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.validate_full_topic_name import validate_full_topic_name
from std_msgs.msg import Bool
from std_srvs.srv import SetBool
from unique_identifier_msgs.msg import UUID

from quadrille.errors import InputError
from quadrille.geometry import Pose2
from quadrille.live.registry import POLL, Fleet, UnreachableError
from quadrille.messages.orders import OrderStatus, Priority, RobotStatus, Status
from quadrille.messages.rounds import Finding
from quadrille.onboard.check_result import Check
from quadrille_ros import topics
from quadrille_ros.convert import MalformedError, from_ros
from quadrille_ros.hardware.diagnostics import read_checks
from quadrille_ros.network import read_domain
from quadrille_ros.session import Session

if TYPE_CHECKING:
    from quadrille.explain.inquiry import Answer

STARTING_PATIENCE = 120.0  # s of wall time for a robot to appear while its fleet is starting
RUNNING_PATIENCE = 15.0  # s, once the fleet is known to be running
RESEND_PERIOD = 5.0  # s after which an order that has had no answer is sent again
ATTEMPTS = 5
STATUS_DEPTH = 256  # each robot's last report is waiting for a new listener


class RosClient:
    """The Client of a fleet on ROS 2, simulated or real."""

    def __init__(self, fleet: Fleet) -> None:
        self.fleet = fleet
        self.session = Session(read_domain(fleet.address))
        self.node = self.session.node(f"_quadrille_{os.getpid()}", plain=True)
        self.heard: dict[str, RobotStatus] = {}
        self._links: dict[str, ExecutorLink] = {}
        self._stops: dict[str, Publisher] = {}
        self._findings: list[Finding] = []
        self._finders: set[str] = set()  # the robots whose findings it listens to
        self._checks: dict[str, list[Check]] | None = None
        self.node.create_subscription(
            wire.RobotStatus, topics.FLEET_STATUS, self._hear, topics.latched(STATUS_DEPTH)
        )

    def statuses(self) -> dict[str, RobotStatus]:
        self.session.spin_for(POLL)
        return dict(self.heard)

    def order(
        self, robot: str, text: str, script: str = "", priority: Priority = Priority.NORMAL
    ) -> RosTicket:
        goal = Perform.Goal(text=text, script=script, priority=int(priority))
        return RosTicket(self, _checked(robot), goal)

    def go(
        self, robot: str, text: str, goal: Pose2, priority: Priority = Priority.NORMAL
    ) -> RosTicket:
        pose = wire.Pose2(**{name: float(value) for name, value in goal._asdict().items()})
        request = Perform.Goal(text=text, priority=int(priority), goal=[pose])
        return RosTicket(self, _checked(robot), request)

    def link(self, robot: str) -> ExecutorLink:
        if robot not in self._links:
            self._links[robot] = ExecutorLink(self.node, robot)
        return self._links[robot]

    def plan(self, robot: str, text: str) -> list[str]:
        answer = self._call(Plan, topics.plan(_checked(robot)), Plan.Request(text=text))
        if answer is None:
            raise UnreachableError(f"{robot} does not answer on {self.fleet}.")
        if not answer.accepted:
            raise InputError(answer.reason)
        return list(answer.steps)

    def ask(self, robot: str, question: str) -> Answer:
        from quadrille_ros import explaining  # slow to load, and `stop` must not wait

        return explaining.ask(self.session, self.node, _checked(robot), question)

    def latch(self, robot: str | None, latched: bool) -> None:
        topic = topics.FLEET_STOP if robot is None else topics.stop(_checked(robot))
        if topic not in self._stops:
            self._stops[topic] = self.node.create_publisher(Bool, topic, topics.QUEUE)
        self._stops[topic].publish(Bool(data=latched))

    def findings(self, robots: Sequence[str]) -> list[Finding]:
        for robot in set(robots) - self._finders:
            topic, kept = topics.findings(_checked(robot)), topics.latched(topics.FINDINGS_KEPT)
            self.node.create_subscription(wire.Finding, topic, self._hear_finding, kept)
            self._finders.add(robot)
        self.session.spin_for(POLL)
        return self._findings

    def picture(self, finding: Finding) -> bytes | None:
        request = GetPicture.Request(file=finding.file)
        if (answer := self._call(GetPicture, topics.picture(finding.robot), request)) is None:
            raise UnreachableError(f"{finding.robot} does not answer on {self.fleet}.")
        return None if answer.error else bytes(answer.data)

    def checks(self) -> dict[str, list[Check]]:
        if self._checks is None:
            self._checks = {}
            self.node.create_subscription(
                DiagnosticArray, topics.DIAGNOSTICS, self._hear_checks, topics.QUEUE
            )
        self.session.spin_for(POLL)
        return dict(self._checks)

    def arm(self, robot: str, armed: bool) -> str:
        answer = self._call(SetBool, topics.arm(_checked(robot)), SetBool.Request(data=armed))
        return "it does not answer." if answer is None else str(answer.message)

    def _call(self, kind: Any, name: str, request: Any) -> Any:
        service = self.node.create_client(kind, name)
        try:
            if self.session.spin_until(service.service_is_ready, RUNNING_PATIENCE):
                for _ in range(ATTEMPTS):  # an answer is lost if the robot has yet to discover us
                    call = service.call_async(request)
                    if self.session.spin_until(call.done, RUNNING_PATIENCE / ATTEMPTS):
                        return call.result()
        finally:
            self.node.destroy_client(service)
        return None

    def close(self) -> None:
        self.session.close()

    def _hear(self, message: wire.RobotStatus) -> None:
        with suppress(MalformedError):
            self.heard[message.robot] = from_ros(RobotStatus, message)

    def _hear_finding(self, message: wire.Finding) -> None:
        with suppress(MalformedError):
            self._findings.append(from_ros(Finding, message))

    def _hear_checks(self, message: DiagnosticArray) -> None:
        assert self._checks is not None
        for robot, pairs in itertools.groupby(read_checks(message), lambda pair: pair[0]):
            self._checks[robot] = [check for _, check in pairs]


class ExecutorLink:
    """The action and topics of one robot's executor, which all of a client's tickets share."""

    def __init__(self, node: Node, robot: str) -> None:
        self.action = ActionClient(node, Perform, topics.perform(robot))
        self.cancels = node.create_publisher(wire.CancelOrder, topics.cancel(robot), topics.QUEUE)
        self.followers: dict[str, Callable[[wire.OrderStatus], None]] = {}  # by order id
        node.create_subscription(
            wire.OrderStatus, topics.orders(robot), self._hear, topics.latched(topics.QUEUE)
        )

    def _hear(self, report: wire.OrderStatus) -> None:
        if follower := self.followers.get(report.id):
            follower(report)


class RosTicket:
    """Holds the order until the robot's `perform` action is there.

    A goal does not outlast a restart of the robot's software, and a real robot's order does. So
    the order is followed and cancelled by its id, on topics.
    """

    def __init__(self, client: RosClient, robot: str, goal: Perform.Goal) -> None:
        self._client, self._robot, self._goal = client, robot, goal
        self._uuid = uuid.uuid4().bytes
        self._id = topics.order_id(self._uuid)
        self._link = client.link(robot)
        self._link.followers[self._id] = self._hear
        self._seen = time.monotonic()  # when the robot was last there, or the waiting began
        self._sent = self._cancelled = False
        self._send_due = -math.inf
        self._latest: OrderStatus | None = None

    def report(self) -> OrderStatus | None:
        self._client.session.spin_for(POLL)
        if self._latest is not None and self._latest.status.ended:
            self._link.followers.pop(self._id, None)
            return self._latest
        now, fleet = time.monotonic(), self._client.fleet
        if self._link.action.server_is_ready():
            self._seen = now
            if self._latest is None and now >= self._send_due:  # one id is never run twice
                self._sent, self._send_due = True, now + RESEND_PERIOD
                goal_id = UUID(uuid=np.frombuffer(self._uuid, np.uint8))
                self._link.action.send_goal_async(self._goal, goal_uuid=goal_id)
            if self._cancelled:
                self._link.cancels.publish(wire.CancelOrder(id=self._id))
        elif self._sent and (fleet.pid or now - self._seen > STARTING_PATIENCE):
            raise UnreachableError(f"{self._robot}'s software stopped before the order ended.")
        elif not self._sent and now - self._seen > self._patience:
            raise UnreachableError(f"{self._robot} does not answer on {fleet}.")
        return self._latest

    def cancel(self) -> None:
        self._cancelled = True
        if not self._sent:
            reason = "it was never sent"
            self._latest = OrderStatus(self._robot, "", self._goal.text, Status.CANCELLED, reason)

    @property
    def _patience(self) -> float:
        starting = self._client.fleet.pid and not self._client.heard
        return STARTING_PATIENCE if starting else RUNNING_PATIENCE

    def _hear(self, report: wire.OrderStatus) -> None:
        if self._latest is None or not self._latest.status.ended:
            with suppress(MalformedError):
                self._latest = from_ros(OrderStatus, report)


def _checked(robot: str) -> str:
    try:
        validate_full_topic_name(topics.stop(robot))
    except (InvalidTopicNameException, TypeError):
        raise InputError(f'"{robot}" cannot be the name of a robot.') from None
    return robot
