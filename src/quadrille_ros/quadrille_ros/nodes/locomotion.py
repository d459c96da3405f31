"""/NAME/locomotion: the robot's state on the standard topics, worked out only for listeners."""

from __future__ import annotations

from typing import cast

from geometry_msgs.msg import Twist
from nav_msgs.msg import Odometry
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import Float32, Header, String
from tf2_msgs.msg import TFMessage

from quadrille.agent.locomotion import Locomotion
from quadrille.messages.body import Estimate
from quadrille_ros import standard, topics
from quadrille_ros.host import Host

DEPTH = 10


class LocomotionNode:
    def __init__(self, node: Node, host: Host) -> None:
        self._host, self._locomotion = host, cast("Locomotion", host.agent.locomotion)
        self._model = model = self._locomotion.model
        self._streams = [
            (node.create_publisher(Twist, "cmd_vel", DEPTH), self._command),
            (node.create_publisher(Odometry, "odom", DEPTH), self._odometry),
            (node.create_publisher(JointState, "joint_states", DEPTH), self._joint_state),
            (node.create_publisher(TFMessage, "tf", DEPTH), self._frames),
            (node.create_publisher(Float32, "light", DEPTH), self._light),
            (node.create_publisher(JointState, "head", DEPTH), self._head),
        ]
        fixed = [standard.transform(standard.stamp(0), *link) for link in model.links.fixed]
        static = node.create_publisher(TFMessage, "tf_static", topics.latched())
        static.publish(TFMessage(transforms=fixed))
        description = node.create_publisher(String, "robot_description", topics.latched())
        description.publish(String(data=model.urdf))
        host.watch(Estimate, self._publish)

    def _publish(self, _: Estimate) -> None:
        for publisher, make in self._streams:
            if publisher.get_subscription_count():
                publisher.publish(make())

    def _command(self) -> Twist:
        return standard.twist(self._locomotion.command)

    def _odometry(self) -> Odometry:
        return standard.odometry(standard.stamp(self._host.time), self._locomotion.odometry)

    def _joint_state(self) -> JointState:
        time = standard.stamp(self._host.time)
        return standard.joint_state(time, self._model.joint_names, self._locomotion.joints())

    def _light(self) -> Float32:
        return Float32(data=float(self._locomotion.body().extras.light))

    def _head(self) -> JointState:
        extras = self._locomotion.body().extras
        header = Header(stamp=standard.stamp(self._host.time))
        angles = [float(extras.pan), float(extras.tilt)]
        return JointState(header=header, name=["pan", "tilt"], position=angles)

    def _frames(self) -> TFMessage:
        time, locomotion = standard.stamp(self._host.time), self._locomotion
        links = self._model.links.moving(locomotion.joints().position)
        return TFMessage(
            transforms=[
                standard.planar_transform(time, topics.MAP, topics.ODOM, locomotion.map_from_odom),
                standard.trunk_transform(time, locomotion.odometry),
                *(standard.transform(time, *link) for link in links),
            ]
        )
