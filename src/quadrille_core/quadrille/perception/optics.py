"""Where the depth sensor's rays go. Its frame has x along the optical axis, y left and z up."""

from __future__ import annotations

import functools
import math

import numpy as np

from quadrille.body.model import DEPTH_SENSOR, RobotModel
from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.messages.sensing import Depth, Gaze
from quadrille.perception.settings import sensing_settings

Attitude = tuple[float, float, float, float, float, float]  # x, y, z, roll, pitch and yaw


class Optics:
    """A pinhole camera on a head that pans about the trunk's vertical, then tilts."""

    def __init__(self, model: RobotModel) -> None:
        self.settings = sensor = sensing_settings().sensor
        self.trunk_from_mount = model.links.poses(model.standing_pose)[DEPTH_SENSOR]
        axis = self.trunk_from_mount[:3, 0]
        self._mount_pan, self._mount_tilt = math.atan2(axis[1], axis[0]), -math.asin(axis[2])
        self._half_width = math.tan(sensor.horizontal_fov / 2)
        self._half_height = math.tan(sensor.vertical_fov / 2)

    def spread(self, gaze: Gaze) -> tuple[float, float]:
        """The tangents of half the frame's width and height."""
        return self._half_width / gaze.zoom, self._half_height / gaze.zoom

    def pose(self, trunk: Attitude, gaze: Gaze) -> Array:
        """The (4, 4) pose of the sensor, in the frame that the trunk's attitude is given in."""
        return _sensor_pose(*trunk, self.trunk_from_mount, gaze.pan, gaze.tilt)

    def points(self, depth: Depth, pose: Array) -> Array:
        """(rows * columns, 3). A ray with no return ends at the sensor's range."""
        columns, reach = depth.gaze.columns, self.settings.range
        return _back_project(depth.depths, columns, *self.spread(depth.gaze), pose, reach)

    def aim(self, target: Array) -> tuple[float, float]:
        """The pan and tilt, perhaps out of reach, that centre a point of the trunk's frame."""
        x, y, z = (target - self.trunk_from_mount[:3, 3]).tolist()
        pan = math.remainder(math.atan2(y, x) - self._mount_pan, math.tau)
        return pan, math.atan2(-z, math.hypot(x, y)) - self._mount_tilt

    def feasible(self, gaze: Gaze) -> Gaze:
        """The nearest that the head and the sensor can do."""
        sensor = self.settings
        pan = min(max(gaze.pan, -sensor.pan), sensor.pan)
        tilt = min(max(gaze.tilt, -sensor.tilt), sensor.tilt)
        columns = min(max(gaze.columns, 1), sensor.most_pixels)
        rows = min(max(gaze.rows, 1), sensor.most_pixels // columns)
        return Gaze(pan, tilt, columns, rows, max(gaze.zoom, 1.0))


@functools.cache
def optics_of(model: RobotModel) -> Optics:
    return Optics(model)


@compiled
def pose_matrix(x: float, y: float, z: float, roll: float, pitch: float, yaw: float) -> Array:
    cr, sr, cp, sp = math.cos(roll), math.sin(roll), math.cos(pitch), math.sin(pitch)
    cy, sy = math.cos(yaw), math.sin(yaw)
    return np.array(
        (
            (cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr, x),
            (sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr, y),
            (-sp, cp * sr, cp * cr, z),
            (0.0, 0.0, 0.0, 1.0),
        )
    )


@compiled
def chained(a_from_b: Array, b_from_c: Array) -> Array:
    a_from_c = np.zeros((4, 4))
    for i in range(4):
        for j in range(4):
            for k in range(4):
                a_from_c[i, j] += a_from_b[i, k] * b_from_c[k, j]
    return a_from_c


@compiled
def pixel_tangent(index: int, count: int, spread: float) -> float:
    """How far left a column looks, or how far up a row, for each metre of depth."""
    return spread * (1.0 - (2 * index + 1) / count)


@compiled
def _sensor_pose(
    x: float, y: float, z: float, roll: float, pitch: float, yaw: float,
    mount: Array, pan: float, tilt: float,
) -> Array:  # fmt: skip
    head = chained(pose_matrix(0.0, 0.0, 0.0, 0.0, 0.0, pan), mount)
    for axis in range(3):
        head[axis, 3] = mount[axis, 3]
    head = chained(head, pose_matrix(0.0, 0.0, 0.0, 0.0, tilt, 0.0))
    return chained(pose_matrix(x, y, z, roll, pitch, yaw), head)


@compiled
def _back_project(
    depths: Array, columns: int, width: float, height: float, pose: Array, reach: float
) -> Array:
    points = np.empty((len(depths), 3))
    rows = len(depths) // columns
    for row in range(rows):
        up = pixel_tangent(row, rows, height)
        for column in range(columns):
            left, pixel = pixel_tangent(column, columns, width), row * columns + column
            depth = depths[pixel] if depths[pixel] > 0 else reach
            for axis in range(3):
                ray = pose[axis, 0] + pose[axis, 1] * left + pose[axis, 2] * up
                points[pixel, axis] = pose[axis, 3] + depth * ray
    return points
