"""The forest of coordinate frames that geometric reasoning asks."""

from __future__ import annotations

import math
from typing import NamedTuple, Protocol

from quadrille.geometry import Array, Pose2
from quadrille.spatial import Quaternion, Vector, join_pose, quaternion, split_pose

_UNIT_TOLERANCE = 0.01  # of a quaternion's squared length, as in tf2


class FrameError(Exception):
    """Base of what `Frames` raises."""


class UnknownFrameError(FrameError):
    """No transform has named this frame."""


class DisconnectedFramesError(FrameError):
    """Both frames are known, but they are in different trees."""


class InvalidTransformError(FrameError):
    """A transform that is not rigid and finite, has a bad name or would close a loop."""


class Transform(NamedTuple):
    """Where a child frame stands in its parent, named as in `map_from_foot`."""

    translation: Vector = (0.0, 0.0, 0.0)
    rotation: Quaternion = (0.0, 0.0, 0.0, 1.0)

    @classmethod
    def from_pose2(cls, pose: Pose2, z: float = 0.0) -> Transform:
        return cls((pose.x, pose.y, z), quaternion(0.0, 0.0, pose.yaw))

    @classmethod
    def from_matrix(cls, pose: Array) -> Transform:
        return cls(*split_pose(pose))

    def compose(self, other: Transform) -> Transform:
        """`a_from_b.compose(b_from_c)` is `a_from_c`."""
        (ax, ay, az, aw), (bx, by, bz, bw) = self.rotation, other.rotation
        rotation = (
            aw * bx + ax * bw + ay * bz - az * by,
            aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw,
            aw * bw - ax * bx - ay * by - az * bz,
        )
        return Transform(self.apply(other.translation), rotation)

    def inverse(self) -> Transform:
        (x, y, z), (qx, qy, qz, qw) = self
        turn_back = Transform(rotation=(-qx, -qy, -qz, qw))
        return Transform(turn_back.apply((-x, -y, -z)), turn_back.rotation)

    def apply(self, point: Vector) -> Vector:
        """A point of the child frame, in the parent frame."""
        (x, y, z), (qx, qy, qz, qw), (px, py, pz) = self.translation, self.rotation, point
        cx, cy, cz = 2 * (qy * pz - qz * py), 2 * (qz * px - qx * pz), 2 * (qx * py - qy * px)
        return (
            x + px + qw * cx + qy * cz - qz * cy,
            y + py + qw * cy + qz * cx - qx * cz,
            z + pz + qw * cz + qx * cy - qy * cx,
        )

    @property
    def matrix(self) -> Array:
        """Homogeneous, 4 by 4."""
        return join_pose(*self)


class Frames(Protocol):
    """Named frames, each with at most one parent, at their latest known transforms."""

    def set(self, parent: str, child: str, parent_from_child: Transform) -> None:
        """Hangs `child`, with all below it, from `parent`. Raises InvalidTransformError."""

    def lookup(self, target: str, source: str) -> Transform:
        """`target_from_source`. Raises UnknownFrameError or DisconnectedFramesError."""

    def can_lookup(self, target: str, source: str) -> bool:
        """Whether `lookup` would answer."""


def checked_transform(parent: str, child: str, parent_from_child: Transform) -> Transform:
    """The transform with its rotation normalised, unless no `Frames` may accept it."""
    if parent == child or not all(name and name[0] != "/" for name in (parent, child)):
        raise InvalidTransformError(
            f'"{parent}" and "{child}" must be two different names, with no leading slash.'
        )
    translation, (x, y, z, w) = parent_from_child
    length = math.hypot(x, y, z, w)
    if not (abs(length * length - 1) < _UNIT_TOLERANCE and all(map(math.isfinite, translation))):
        raise InvalidTransformError(f'"{child}" needs a finite position and a unit quaternion.')
    return Transform(translation, (x / length, y / length, z / length, w / length))


class FrameForest:
    """`Frames` without ROS."""

    def __init__(self) -> None:
        self._parents: dict[str, str | None] = {}
        self._parent_from: dict[str, Transform] = {}

    def set(self, parent: str, child: str, parent_from_child: Transform) -> None:
        transform = checked_transform(parent, child, parent_from_child)
        if self._parents.get(child) != parent and child in self._lineage(parent):
            raise InvalidTransformError(
                f'"{parent}" hangs from "{child}", so cannot be its parent.'
            )
        self._parents.setdefault(parent, None)
        self._parents[child], self._parent_from[child] = parent, transform

    def lookup(self, target: str, source: str) -> Transform:
        for frame in (target, source):
            if frame not in self._parents:
                raise UnknownFrameError(f'no frame called "{frame}".')
        above_target, above_source = self._lineage(target), self._lineage(source)
        if above_target[-1] != above_source[-1]:
            raise DisconnectedFramesError(f'"{target}" and "{source}" are in different trees.')
        # Going no higher than the frame that they share keeps a far origin from costing precision.
        while above_target and above_source and above_target[-1] == above_source[-1]:
            del above_target[-1], above_source[-1]
        return self._chain(above_target).inverse().compose(self._chain(above_source))

    def can_lookup(self, target: str, source: str) -> bool:
        return target in self._parents and self._lineage(target)[-1] == self._lineage(source)[-1]

    def _lineage(self, frame: str) -> list[str]:
        """The frame, its parent and so on up to its root."""
        lineage = [frame]
        while (parent := self._parents.get(lineage[-1])) is not None:
            lineage.append(parent)
        return lineage

    def _chain(self, lineage: list[str]) -> Transform:
        top_from_frame = Transform()
        for frame in reversed(lineage):
            top_from_frame = top_from_frame.compose(self._parent_from[frame])
        return top_from_frame
