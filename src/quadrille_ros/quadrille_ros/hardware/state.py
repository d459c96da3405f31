"""What a Go2 has no driver to publish: its odometry, joints, frames and description."""

from __future__ import annotations

from nav_msgs.msg import Odometry
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from quadrille.onboard.controller import Controller
from quadrille_ros import standard, topics

DEPTH = 10


class StatePublisher:
    def __init__(self, node: Node, controller: Controller, fixed: bool) -> None:
        """With `map` to `odom` too, if that is `fixed`."""
        self._controller, self._clock, model = controller, node.get_clock(), controller.model
        self._odometry = node.create_publisher(Odometry, "odom", DEPTH)
        self._joints = node.create_publisher(JointState, "joint_states", DEPTH)
        self._frames = node.create_publisher(TFMessage, "tf", DEPTH)
        time = standard.stamp(0)
        static = [standard.transform(time, *link) for link in model.links.fixed]
        if fixed and (origin := controller.map_from_odom) is not None:
            static.append(standard.planar_transform(time, topics.MAP, topics.ODOM, origin))
        latched = topics.latched()
        node.create_publisher(TFMessage, "tf_static", latched).publish(TFMessage(transforms=static))
        node.create_publisher(String, "robot_description", latched).publish(String(data=model.urdf))
        self._listening = 0 if fixed else 1  # this process's own subscriptions to tf

    def publish(self) -> None:
        controller, time = self._controller, self._clock.now().to_msg()
        odometry, joints = controller.drive.odometry, controller.reading.joints
        model = controller.model
        if odometry is None:
            return
        if self._odometry.get_subscription_count():
            self._odometry.publish(standard.odometry(time, odometry))
        if joints is not None and self._joints.get_subscription_count():
            self._joints.publish(standard.joint_state(time, model.joint_names, joints))
        if self._frames.get_subscription_count() > self._listening:
            links = [] if joints is None else model.links.moving(joints.position)
            transforms = [standard.transform(time, *link) for link in links]
            trunk = standard.trunk_transform(time, odometry)
            self._frames.publish(TFMessage(transforms=[trunk, *transforms]))
