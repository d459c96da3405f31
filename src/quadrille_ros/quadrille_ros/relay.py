"""Merges the robots' own frame forests onto /tf, where ada's base_link is ada/base_link."""

from __future__ import annotations

import argparse
import functools
import signal
from collections.abc import Sequence

from geometry_msgs.msg import TransformStamped
from rclpy.node import Node
from rclpy.subscription import Subscription
from tf2_msgs.msg import TFMessage

from quadrille_ros import topics
from quadrille_ros.processes import end_with_parent
from quadrille_ros.session import Session

LOOK_FOR_LISTENERS = 0.2  # s of wall time


class Relay:
    """The forwarder of each robot's transforms to /tf, with its name before each frame."""

    def __init__(self, node: Node, robots: Sequence[str]) -> None:
        self._node, self._robots = node, robots
        self._moving = node.create_publisher(TFMessage, "/tf", topics.QUEUE)
        self._static = node.create_publisher(TFMessage, "/tf_static", topics.latched())
        self._fixed: dict[str, TransformStamped] = {}  # by child frame
        self._subscriptions: list[Subscription] = []
        for robot in robots:
            keep = functools.partial(self._keep, robot)
            node.create_subscription(TFMessage, f"/{robot}/tf_static", keep, topics.latched(10))

    def follow_demand(self) -> None:
        """Subscribes only while /tf has a listener, since robots work out tf only on demand."""
        if not self._moving.get_subscription_count():
            while self._subscriptions:
                self._node.destroy_subscription(self._subscriptions.pop())
        elif not self._subscriptions:
            self._subscriptions = [
                self._node.create_subscription(
                    TFMessage, f"/{robot}/tf", functools.partial(self._forward, robot), 10
                )
                for robot in self._robots
            ]

    def _forward(self, robot: str, message: TFMessage) -> None:
        self._moving.publish(_prefixed(robot, message))

    def _keep(self, robot: str, message: TFMessage) -> None:
        """A late listener gets only the last message, so each holds every robot's transforms."""
        for transform in _prefixed(robot, message).transforms:
            self._fixed[transform.child_frame_id] = transform
        self._static.publish(TFMessage(transforms=list(self._fixed.values())))


def _prefixed(robot: str, message: TFMessage) -> TFMessage:
    for transform in message.transforms:
        transform.child_frame_id = f"{robot}/{transform.child_frame_id}"
        if transform.header.frame_id != topics.MAP:
            transform.header.frame_id = f"{robot}/{transform.header.frame_id}"
    return message


def main() -> None:
    end_with_parent(signal.SIGKILL)
    interrupts: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("robots", nargs="+")
    arguments, ros_arguments = parser.parse_known_args()
    with Session(ros_arguments=ros_arguments) as session:
        relay = Relay(session.node("tf_relay"), arguments.robots)
        while not session.spin_until(lambda: interrupts, LOOK_FOR_LISTENERS):
            relay.follow_demand()


if __name__ == "__main__":
    main()
