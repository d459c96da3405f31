"""The live commands' end of a fleet on ROS 2. It uses only what any ROS program could."""

from __future__ import annotations

import os
import time
from contextlib import suppress

import quadrille_msgs.msg as wire
from quadrille_msgs.action import Perform
from rclpy.action.client import ActionClient, ClientGoalHandle
from rclpy.exceptions import InvalidTopicNameException
from rclpy.publisher import Publisher
from rclpy.task import Future
from rclpy.validate_full_topic_name import validate_full_topic_name
from std_msgs.msg import Bool

from quadrille.errors import InputError
from quadrille.live.client import POLL, UnreachableError
from quadrille.live.registry import Fleet
from quadrille.messages.orders import OrderStatus, RobotStatus, Status
from quadrille_ros import topics
from quadrille_ros.convert import MalformedError, from_ros
from quadrille_ros.network import read_domain
from quadrille_ros.session import Session

STARTING_PATIENCE = 120.0  # s of wall time for a robot to appear while its fleet is starting
RUNNING_PATIENCE = 15.0  # s, once the fleet is known to be running
STATUS_DEPTH = 256  # each robot's last report is waiting for a new listener


class RosClient:
    def __init__(self, fleet: Fleet) -> None:
        self.fleet = fleet
        self.session = Session(read_domain(fleet.address))
        self.node = self.session.node(f"_quadrille_{os.getpid()}", plain=True)
        self.heard: dict[str, RobotStatus] = {}
        self._stops: dict[str, Publisher] = {}
        self.node.create_subscription(
            wire.RobotStatus, topics.FLEET_STATUS, self._hear, topics.latched(STATUS_DEPTH)
        )

    def statuses(self) -> dict[str, RobotStatus]:
        self.session.spin_for(POLL)
        return dict(self.heard)

    def order(self, robot: str, text: str) -> RosTicket:
        return RosTicket(self, _checked(robot), text)

    def latch(self, robot: str | None, latched: bool) -> None:
        topic = topics.FLEET_STOP if robot is None else topics.stop(_checked(robot))
        if topic not in self._stops:
            self._stops[topic] = self.node.create_publisher(Bool, topic, topics.QUEUE)
        self._stops[topic].publish(Bool(data=latched))

    def close(self) -> None:
        self.session.close()

    def _hear(self, message: wire.RobotStatus) -> None:
        with suppress(MalformedError):
            self.heard[message.robot] = from_ros(RobotStatus, message)


class RosTicket:
    """Holds the order until the robot's `perform` action is there."""

    def __init__(self, client: RosClient, robot: str, text: str) -> None:
        self._client, self._robot, self._text = client, robot, text
        self._action = ActionClient(client.node, Perform, topics.perform(robot))
        self._began = time.monotonic()
        self._sent = self._cancelled = False
        self._goal: ClientGoalHandle | None = None
        self._latest: OrderStatus | None = None

    def report(self) -> OrderStatus | None:
        self._client.session.spin_for(POLL)
        if self._latest is not None and self._latest.status.ended:
            return self._latest
        if self._action.server_is_ready():
            if not self._sent:
                self._sent = True
                sent = self._action.send_goal_async(
                    Perform.Goal(text=self._text), lambda update: self._hear(update.feedback.report)
                )
                sent.add_done_callback(self._be_accepted)
        elif self._sent:
            raise UnreachableError(f"{self._robot}'s software stopped before the order ended.")
        elif time.monotonic() - self._began > self._patience:
            raise UnreachableError(f"{self._robot} does not answer on {self._client.fleet}.")
        return self._latest

    def cancel(self) -> None:
        self._cancelled = True
        if self._goal is not None:
            self._goal.cancel_goal_async()
        elif not self._sent:
            reason = "it was never sent"
            self._latest = OrderStatus(self._robot, "", self._text, Status.CANCELLED, reason)

    @property
    def _patience(self) -> float:
        starting = self._client.fleet.pid and not self._client.heard
        return STARTING_PATIENCE if starting else RUNNING_PATIENCE

    def _be_accepted(self, sent: Future) -> None:
        self._goal = goal = sent.result()
        goal.get_result_async().add_done_callback(
            lambda ended: self._hear(ended.result().result.report)
        )
        if self._cancelled:
            self.cancel()

    def _hear(self, report: wire.OrderStatus) -> None:
        if self._latest is None or not self._latest.status.ended:
            self._latest = from_ros(OrderStatus, report)


def _checked(robot: str) -> str:
    try:
        validate_full_topic_name(topics.stop(robot))
    except (InvalidTopicNameException, TypeError):
        raise InputError(f'"{robot}" cannot be the name of a robot.') from None
    return robot
