"""A LaserScan or a PointCloud2, for the guard and the height map."""

from __future__ import annotations

import math
import time
from contextlib import suppress

import numpy as np
from nav_msgs.msg import Odometry
from rclpy.node import Node
from sensor_msgs.msg import LaserScan, PointCloud2

from quadrille.agent.sensing.scan_filter import ray_ends
from quadrille.body.hardware_settings import hardware_settings
from quadrille.body.model import RobotModel
from quadrille.body.tree import TRUNK
from quadrille.geometry import Array
from quadrille.messages.base import Message
from quadrille.messages.body import Estimate, RangeScan
from quadrille.onboard import checks
from quadrille.onboard.check_result import Check
from quadrille.onboard.clouds import read_cloud
from quadrille.onboard.hardware_config import HardwareConfig
from quadrille.onboard.kinds import SensorKind
from quadrille.onboard.range_reader import RangeReader, Viewpoint
from quadrille.onboard.watchdog import Watchdog
from quadrille.perception.warm_up import warm_up
from quadrille.spatial import roll_pitch_yaw, to_parent
from quadrille.world.frames import ExtrapolationError, FrameError, Transform, lookup_near
from quadrille.world.scenario import Site
from quadrille_ros import standard, topics
from quadrille_ros.convert import MalformedError
from quadrille_ros.hardware.base_frames import BaseFrames
from quadrille_ros.hardware.bodies import age_of

ODOMETRY_DEPTH = 5


class Sensor:
    """A real range sensor's subscription, which reads each message as of its stamp."""

    def __init__(
        self,
        node: Node,
        hardware: HardwareConfig,
        site: Site,
        model: RobotModel,
        frames: BaseFrames,
    ) -> None:
        self._node, self._hardware, self._frames = node, hardware, frames
        self._reader = RangeReader(site, model)
        self.readings = Watchdog(hardware_settings().watchdogs.sensor)
        self.stamp_age = 0.0
        self._latest: tuple[float, LaserScan | PointCloud2] | None = None
        self._problem = ""
        if hardware.sensor is not SensorKind.NONE:
            kind = LaserScan if hardware.sensor is SensorKind.SCAN else PointCloud2
            if kind is PointCloud2:
                warm_up(model)
            node.create_subscription(kind, hardware.sensor.value, self._take, topics.lossy(1))
            node.create_subscription(Odometry, "odom", self._follow, topics.lossy(ODOMETRY_DEPTH))

    def move(self, now: float, estimate: Estimate) -> None:
        self._reader.move(now, estimate)

    def read(self) -> list[Message]:
        """The agent's messages from the newest reading, if it has not had that."""
        if self._latest is None:
            return []
        (arrived, message), self._latest = self._latest, None
        try:
            said = self._digest(arrived, message)
        except MalformedError as error:
            self._problem = f"the {self._hardware.sensor} is unusable: {error}"
            return []
        self._problem = ""
        self.readings.feed(arrived, standard.seconds(message.header.stamp))
        return said

    def checks(self, now: float) -> tuple[Check, ...]:
        stream = checks.sensor(now, self.readings, self._problem, self._hardware)
        return (stream, *self._reader.checks())

    def _take(self, message: LaserScan | PointCloud2) -> None:
        self._latest = (time.monotonic(), message)
        self.stamp_age = age_of(self._node, message.header)

    def _follow(self, message: Odometry) -> None:
        with suppress(MalformedError):  # locomotion reports it
            self._frames.take(message)

    def _digest(self, arrived: float, message: LaserScan | PointCloud2) -> list[Message]:
        frames, stamp = self._frames, standard.seconds(message.header.stamp)
        frame, body = message.header.frame_id.lstrip("/"), frames.odom_from_base(stamp)
        if frame == frames.odom and body is not None:
            base_from_frame = body.inverse().matrix
        else:
            base_from_frame = self._base_from(frame, stamp).matrix
        # A cloud in a frame of the world does not say where its sensor is.
        mount = np.eye(4) if frame in (frames.odom, self._hardware.map_frame) else base_from_frame
        roll, pitch, _ = roll_pitch_yaw((body or Transform()).rotation)
        view = Viewpoint(arrived, self.stamp_age, mount, roll, pitch, frames.base_height)
        if isinstance(message, LaserScan):
            return self._reader.rays(view, scan_rays(message))
        return self._reader.cloud(view, to_parent(base_from_frame, cloud_points(message)))

    def _base_from(self, frame: str, stamp: float) -> Transform:
        """Some drivers name a base frame in their odometry, and hang the sensor from base_link."""
        tree, base = self._frames.tree, self._frames.base
        for parent in (base, TRUNK):
            if frame == parent:
                return Transform()
            try:
                return lookup_near(tree, parent, frame, stamp, self.readings.limit)
            except ExtrapolationError:
                raise MalformedError(f'the transform from {parent} to "{frame}" is stale') from None
            except FrameError:
                continue
        raise MalformedError(f'no transform joins its frame "{frame}" to {base}')


def scan_rays(scan: LaserScan) -> RangeScan:
    """Its rays, with NaN for each that is invalid by REP 117. Raises MalformedError."""
    ranges = np.array(scan.ranges, float)
    if not (math.isfinite(scan.angle_min + scan.angle_increment) and scan.range_max > 0):
        raise MalformedError("it needs finite angles and a range_max above 0")
    if np.isnan(ranges).all():
        raise MalformedError("none of its ranges is valid")
    ranges[ranges == -np.inf] = scan.range_min  # too near to measure
    invalid = ~(ranges >= scan.range_min) | (ranges == 0)
    ranges[invalid] = math.inf if hardware_settings().ranging.invalid_is_clear else math.nan
    return RangeScan(scan.angle_min, scan.angle_increment, ranges, float(scan.range_max))


def scan_points(scan: LaserScan) -> Array:
    """Its returns, (n, 3) in the sensor's frame. Raises MalformedError."""
    rays = scan_rays(scan)
    flat = ray_ends(rays.angle_min, rays.angle_increment, rays.ranges, rays.range_max)
    return np.pad(flat, ((0, 0), (0, 1)))


def cloud_points(cloud: PointCloud2) -> Array:
    """(n, 3) in the cloud's frame. Raises MalformedError."""
    try:
        return read_cloud(cloud)
    except ValueError as error:
        raise MalformedError(str(error)) from None
