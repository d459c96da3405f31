"""A LaserScan or a PointCloud2, for the guard and the height map."""

from __future__ import annotations

import math
import time
from contextlib import suppress

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import LaserScan, PointCloud2, PointField
from tf2_msgs.msg import TFMessage

from quadrille.agent.sensing.scan_filter import ScanFilter, ray_ends
from quadrille.body.hardware_settings import hardware_settings
from quadrille.body.model import RobotModel
from quadrille.body.tree import TRUNK
from quadrille.geometry import Array
from quadrille.messages.base import Message
from quadrille.messages.body import Estimate
from quadrille.messages.sensing import Cloud
from quadrille.onboard import checks
from quadrille.onboard.hardware_config import HardwareConfig
from quadrille.onboard.kinds import SensorKind
from quadrille.onboard.watchdog import Watchdog
from quadrille.perception.warm_up import warm_up
from quadrille.world.frames import FrameError, FrameForest, Transform
from quadrille.world.scenario import Site
from quadrille_ros import standard, topics
from quadrille_ros.convert import MalformedError
from quadrille_ros.hardware.bodies import age_of

FLOATS = {PointField.FLOAT32: "f4", PointField.FLOAT64: "f8"}
MOST_POINTS = 20_000  # of a cloud; the rest are skipped evenly


class Sensor:
    """A real range sensor's subscription, which filters each reading as of its stamp."""

    def __init__(self, node: Node, hardware: HardwareConfig, site: Site, model: RobotModel) -> None:
        self._node, self._hardware = node, hardware
        self._scan_filter, self._frames = ScanFilter(site, model), FrameForest()
        self.readings = Watchdog(hardware_settings().watchdogs.sensor)
        self.stamp_age = 0.0
        self._latest: tuple[float, LaserScan | PointCloud2] | None = None
        self._problem = ""
        if hardware.sensor is not SensorKind.NONE:
            kind = LaserScan if hardware.sensor is SensorKind.SCAN else PointCloud2
            if kind is PointCloud2:
                warm_up(model)
            node.create_subscription(kind, hardware.sensor.value, self._take, topics.lossy(1))
            node.create_subscription(TFMessage, "tf_static", self._mount, topics.latched(100))

    def move(self, now: float, estimate: Estimate) -> None:
        self._scan_filter.move(now, estimate.map_from_trunk)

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

    def checks(self, now: float) -> tuple[checks.Check, ...]:
        scan_filter = self._scan_filter
        return (
            checks.sensor(now, self.readings, self._problem, self._hardware),
            checks.place(scan_filter.pose, scan_filter.in_a_wall, scan_filter.explained),
        )

    def _take(self, message: LaserScan | PointCloud2) -> None:
        self._latest = (time.monotonic(), message)
        self.stamp_age = age_of(self._node, message.header)

    def _digest(self, arrived: float, message: LaserScan | PointCloud2) -> list[Message]:
        mount = self._trunk_from(message.header.frame_id.lstrip("/"))
        is_scan = isinstance(message, LaserScan)
        points = scan_points(message) if is_scan else cloud_points(message)
        points = points @ mount[:3, :3].T + mount[:3, 3]
        outline = points[:, :2] if is_scan else self._scan_filter.upright(points)
        reach = float(message.range_max) if is_scan else math.inf
        scan = self._scan_filter.scan(arrived, self.stamp_age, outline, reach)
        if scan is None:
            return []
        return [scan] if is_scan else [scan, Cloud(points, tuple(mount[:3, 3].tolist()))]

    def _trunk_from(self, frame: str) -> Array:
        if frame == TRUNK:
            return np.eye(4)
        if not self._frames.can_lookup(TRUNK, frame):
            raise MalformedError(f'no static transform joins its frame "{frame}" to {TRUNK}')
        return self._frames.lookup(TRUNK, frame).matrix

    def _mount(self, message: TFMessage) -> None:
        for edge in message.transforms:
            at, q = edge.transform.translation, edge.transform.rotation
            parent, child = edge.header.frame_id.lstrip("/"), edge.child_frame_id.lstrip("/")
            with suppress(FrameError):
                self._frames.set(parent, child, Transform((at.x, at.y, at.z), (q.x, q.y, q.z, q.w)))


def scan_points(scan: LaserScan) -> Array:
    """(n, 3) in the sensor's frame. Raises MalformedError."""
    ranges = np.array(scan.ranges, float)
    if not (math.isfinite(scan.angle_min + scan.angle_increment) and scan.range_max > 0):
        raise MalformedError("it needs finite angles and a range_max above 0")
    if np.isnan(ranges).all():
        raise MalformedError("none of its ranges is valid")
    ranges[ranges == -np.inf] = scan.range_min  # too near to measure, by REP 117
    ranges[ranges < scan.range_min] = 0.0
    flat = ray_ends(scan.angle_min, scan.angle_increment, ranges, float(scan.range_max))
    return np.pad(flat, ((0, 0), (0, 1)))


def cloud_points(cloud: PointCloud2) -> Array:
    """(n, 3) in the sensor's frame. Raises MalformedError.

    It is read by hand because sensor_msgs_py is not in every installation.
    """
    fields, order = {field.name: field for field in cloud.fields}, "<>"[cloud.is_bigendian]
    if not all(axis in fields and fields[axis].datatype in FLOATS for axis in "xyz"):
        raise MalformedError("it needs the fields x, y and z, as floats")
    shape, strides = (cloud.height, cloud.width), (cloud.row_step, cloud.point_step)
    if not cloud.height * cloud.width:
        return np.empty((0, 3))
    if not 0 < cloud.height * cloud.width * cloud.point_step <= len(cloud.data):
        raise MalformedError("its data is shorter than its width and height say")
    skip = math.ceil(cloud.height * cloud.width / MOST_POINTS)
    try:
        columns = [
            np.ndarray(shape, order + FLOATS[field.datatype], cloud.data, field.offset, strides)
            for field in (fields[axis] for axis in "xyz")
        ]
    except (TypeError, ValueError):
        raise MalformedError("its offsets and steps do not fit its data") from None
    points = np.column_stack([column.ravel()[::skip] for column in columns]).astype(float)
    return np.asarray(points[np.isfinite(points).all(axis=1)])
