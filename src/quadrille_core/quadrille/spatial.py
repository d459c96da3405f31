"""Poses in space. Apart from `geometry`, so that what is only planar need not load Pinocchio.

A pose is a (4, 4) matrix, and a quaternion is x, y, z, w. Roll, pitch and yaw are turns about the
fixed axes x, y and z, in that order.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

import numpy as np
import pinocchio
from pinocchio.rpy import matrixToRpy, rpyToMatrix

from quadrille.geometry import Array

Numbers = Sequence[float] | Array
Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]

CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))  # of a unit cube


def pose_at(position: Numbers, yaw: float = 0.0, pitch: float = 0.0, roll: float = 0.0) -> Array:
    rotation = rpyToMatrix(float(roll), float(pitch), float(yaw))
    return np.array(pinocchio.SE3(rotation, np.array(position, float)).homogeneous, order="C")


def matrix(x: float, y: float, z: float, roll: float, pitch: float, yaw: float) -> Array:
    """`pose_at`, in the order in which the records and the messages hold a pose."""
    return pose_at((x, y, z), yaw, pitch, roll)


def angles_of(pose: Array) -> Vector:
    """Roll, pitch and yaw, of a pose or of a (3, 3) rotation."""
    return tuple(matrixToRpy(pose[:3, :3]).tolist())


def to_parent(parent_from_child: Array, points: Numbers) -> Array:
    """Points (..., 3) of the child frame, in the parent frame."""
    return np.asarray(points @ parent_from_child[:3, :3].T + parent_from_child[:3, 3])


def to_child(parent_from_child: Array, points: Numbers) -> Array:
    return np.asarray((points - parent_from_child[:3, 3]) @ parent_from_child[:3, :3])


def join_pose(position: Numbers, rotation: Numbers) -> Array:
    """The pose of a position and a unit quaternion."""
    return np.array(pinocchio.XYZQUATToSE3(np.r_[position, rotation]).homogeneous, order="C")


def split_pose(pose: Array) -> tuple[Vector, Quaternion]:
    x, y, z, i, j, k, w = pinocchio.SE3ToXYZQUAT(pinocchio.SE3(pose)).tolist()
    return (x, y, z), (i, j, k, w)


def quaternion(roll: float, pitch: float, yaw: float) -> Quaternion:
    rotation = rpyToMatrix(float(roll), float(pitch), float(yaw))
    return tuple(pinocchio.Quaternion(rotation).coeffs().tolist())


def roll_pitch_yaw(rotation: Numbers) -> Vector:
    """The roll, pitch and yaw of a quaternion, by half angles, which hold at a vertical too."""
    x, y, z, w = np.asarray(rotation).tolist()
    mean, half_gap = math.atan2(z + x, w - y), math.atan2(z - x, w + y)
    pitch = 2 * math.atan2(math.hypot(z - x, w + y), math.hypot(z + x, w - y)) - math.pi / 2
    roll, yaw = math.remainder(mean - half_gap, math.tau), math.remainder(mean + half_gap, math.tau)
    return roll, pitch, yaw
