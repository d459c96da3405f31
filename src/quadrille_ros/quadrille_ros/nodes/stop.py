"""The stop comes in, and the status that confirms it goes out."""

from __future__ import annotations

from collections.abc import Callable

import quadrille_msgs.msg as wire
from rclpy.node import Node
from std_msgs.msg import Bool

from quadrille.messages.orders import RobotStatus
from quadrille_ros import topics
from quadrille_ros.convert import to_ros


def serve_stop(
    node: Node, robot: str, latch: Callable[[bool], None]
) -> Callable[[RobotStatus], None]:
    """Passes each stop or release to `latch`, and returns the function that publishes a status."""

    def hear(message: Bool) -> None:
        latch(message.data)

    for topic in (topics.stop(robot), topics.FLEET_STOP):
        node.create_subscription(Bool, topic, hear, topics.QUEUE)
    publisher = node.create_publisher(wire.RobotStatus, topics.FLEET_STATUS, topics.latched())
    return lambda status: publisher.publish(to_ros(status))
