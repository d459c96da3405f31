"""A stand-in for a legged base and its drivers: odometry, localisation and a laser scanner."""

from __future__ import annotations

import math
import time

import numpy as np
from geometry_msgs.msg import Twist, TwistStamped
from nav_msgs.msg import Odometry as RosOdometry
from sensor_msgs.msg import LaserScan
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from quadrille.body.model import load_model
from quadrille.body.tree import TRUNK
from quadrille.geometry import Array, Pose2
from quadrille.messages.body import Odometry
from quadrille.onboard.process import ShutdownSignal, ask_for_priority
from quadrille.stage.ray_caster import RayCaster
from quadrille.stage.sliding import Floor, SlidingBase
from quadrille.world.scenario import RobotSpec, Scenario
from quadrille_ros import standard, topics
from quadrille_ros.network import drop_own_settings
from quadrille_ros.session import Session

PERIOD = 0.04  # s between odometry messages
SCAN_EVERY = 3  # of those
COMMAND_LIFE = 0.5  # s after which it halts by itself, as most bases do
RAYS, RANGE, NOISE = 180, 8.0, 0.01  # of the scanner; m
LASER, MOUNT = "laser", Pose2(0.1, 0.0)


class StandInBase:
    """A sliding base that obeys cmd_vel, and publishes what a real one's drivers would."""

    def __init__(
        self, session: Session, scenario: Scenario, robot: RobotSpec, floor: Floor, stamped: bool
    ) -> None:
        self._robot, self._floor = robot, floor
        self._caster, self._rng = RayCaster(scenario, floor), np.random.default_rng(0)
        self._height = load_model(robot.model).standing_height
        self._node = node = session.node("stand_in", f"/{robot.name}", plain=True)
        self.base = SlidingBase(command_life=COMMAND_LIFE)
        self.silenced: set[str] = set()  # topics that have failed
        self.commands: list[tuple[float, Twist]] | None = None  # kept if this is a list
        kinds = {"odom": RosOdometry, "tf": TFMessage, "scan": LaserScan}
        self._publishers = {t: node.create_publisher(kind, t, 10) for t, kind in kinds.items()}
        mount = standard.planar_transform(standard.stamp(0), TRUNK, LASER, MOUNT)
        static = node.create_publisher(TFMessage, "tf_static", topics.latched())
        static.publish(TFMessage(transforms=[mount]))
        node.create_subscription(TwistStamped if stamped else Twist, "cmd_vel", self._obey, 10)
        self._steps = 0
        node.create_timer(PERIOD, self._step)

    @property
    def truth(self) -> Pose2:
        return self._robot.at.compose(self.base.pose)

    def _step(self) -> None:
        self.base.advance(time.monotonic())
        x, y, yaw = self.truth
        self._floor.record((x, y, self._height, 0.0, 0.0, yaw))
        stamp = self._node.get_clock().now().to_msg()
        reading = Odometry(self.base.pose, self.base.twist, self._height)
        messages = {"odom": standard.odometry(stamp, reading)}
        self._steps += 1
        if self._steps % SCAN_EVERY == 0:
            origin = standard.planar_transform(stamp, topics.MAP, topics.ODOM, self._robot.at)
            messages["tf"] = TFMessage(
                transforms=[origin, standard.trunk_transform(stamp, reading)]
            )
            messages["scan"] = LaserScan(
                header=Header(stamp=stamp, frame_id=LASER),
                angle_max=math.tau * (1 - 1 / RAYS),
                angle_increment=math.tau / RAYS,
                range_max=RANGE,
                ranges=self._ranges(self.truth.compose(MOUNT)).tolist(),
            )
        for topic, message in messages.items():
            if topic not in self.silenced:
                self._publishers[topic].publish(message)

    def _obey(self, message: Twist | TwistStamped) -> None:
        twist, now = getattr(message, "twist", message), time.monotonic()
        self.base.command(now, standard.planar_twist(twist))
        if self.commands is not None:
            self.commands.append((now, twist))

    def _ranges(self, eye: Pose2) -> Array:
        return self._caster.ranges(eye, RAYS) + self._rng.normal(0.0, NOISE, RAYS)


def stand_in(scenario: Scenario, robot: RobotSpec, floor: Floor, stamped: bool) -> None:
    """Plays a base in real time until interrupted, on loopback whatever the DDS settings are."""
    drop_own_settings()
    shutdown = ShutdownSignal()  # rclpy takes a KeyboardInterrupt in a callback for a fatal error
    with Session() as session:
        StandInBase(session, scenario, robot, floor, stamped)
        ask_for_priority()
        session.spin_until(lambda: shutdown.asked)
