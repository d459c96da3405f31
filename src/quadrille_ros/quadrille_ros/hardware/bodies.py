"""The locomotion process's link to each kind of body."""

from __future__ import annotations

import time
from typing import Protocol

from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry
from rclpy.node import Node
from sensor_msgs.msg import BatteryState
from std_msgs.msg import Header

from quadrille.body.readings import Command, Mode, Reading
from quadrille.body.tree import TRUNK
from quadrille.geometry import Twist2
from quadrille.onboard.channel import Channel
from quadrille.onboard.controller import Controller
from quadrille.onboard.hardware_config import HardwareConfig
from quadrille_ros import standard, topics
from quadrille_ros.convert import MalformedError
from quadrille_ros.nodes.refusal import refuse


class BodyLink(Protocol):
    """The locomotion process's connection to a body: readings in, commands out."""

    odom_frame: str

    def read(self, patience: float) -> None:
        """Gives the controller what the body has sent, waiting that long for it at most."""

    def command(self, command: Command) -> None: ...


def age_of(node: Node, header: Header) -> float:
    """A stamp's age [s] by this computer's clock. A message with no stamp counts as fresh."""
    stamp = standard.seconds(header.stamp)
    return float(node.get_clock().now().nanoseconds / 1e9 - stamp) if stamp else 0.0


class VelocityPublisher:
    """The publisher of cmd_vel, as a Twist or a TwistStamped."""

    def __init__(self, node: Node, stamped: bool) -> None:
        self._clock, self._stamped = node.get_clock(), stamped
        self._publisher = node.create_publisher(TwistStamped if stamped else Twist, "cmd_vel", 1)

    def publish(self, velocity: Twist2) -> None:
        message = standard.twist(velocity)
        if self._stamped:
            header = Header(stamp=self._clock.now().to_msg(), frame_id=TRUNK)
            message = TwistStamped(header=header, twist=message)
        self._publisher.publish(message)


class BaseLink:
    """A base whose own driver takes cmd_vel, and publishes odom and its frames."""

    def __init__(self, node: Node, controller: Controller, hardware: HardwareConfig) -> None:
        self._node, self._controller = node, controller
        self._velocity = VelocityPublisher(node, hardware.stamped)
        self._battery: float | None = None
        self.odom_frame = topics.ODOM
        node.create_subscription(Odometry, "odom", self._take_odometry, topics.lossy(1))
        node.create_subscription(BatteryState, "battery_state", self._take_battery, topics.lossy(1))

    def read(self, patience: float) -> None:
        """Readings arrive by themselves."""

    def command(self, command: Command) -> None:
        if command.mode is not Mode.PASSIVE:
            self._velocity.publish(command.twist)

    def _take_odometry(self, message: Odometry) -> None:
        try:
            reading = Reading(standard.read_odometry(message), battery=self._battery)
        except MalformedError as error:
            refuse(self._node, "odometry", error)
            return
        self.odom_frame = message.header.frame_id.lstrip("/") or topics.ODOM
        self._controller.stamp_ages["odom"] = age_of(self._node, message.header)
        self._controller.read(time.monotonic(), reading, standard.seconds(message.header.stamp))

    def _take_battery(self, message: BatteryState) -> None:
        """Some drivers give percent where the message asks for a share."""
        if 0 <= (charge := message.percentage) <= 100:
            self._battery = charge / 100 if charge > 1 else charge


class AdapterLink:
    """A body behind a vendor's adapter, which is a process of its own."""

    odom_frame = topics.ODOM

    def __init__(self, controller: Controller, channel: Channel) -> None:
        self._controller, self._channel = controller, channel

    def read(self, patience: float) -> None:
        self._channel.connect()
        self._channel.wait(patience)
        for reading in self._channel.receive()[-1:]:
            self._controller.read(time.monotonic(), reading)

    def command(self, command: Command) -> None:
        self._channel.send(command)
