"""`Frames` on a tf2_ros buffer, which a TransformListener may fill as well."""

from __future__ import annotations

import tf2_ros
from rclpy.time import Time
from ruamel.yaml import YAML

from quadrille.world.frames import (
    DisconnectedFramesError,
    InvalidTransformError,
    Transform,
    UnknownFrameError,
    checked_transform,
)
from quadrille_ros import standard

LATEST = Time()


class Tf2Frames:
    """The tree of coordinate frames, kept in a tf2_ros buffer."""

    def __init__(self, buffer: tf2_ros.Buffer | None = None) -> None:
        self.buffer = tf2_ros.Buffer() if buffer is None else buffer

    def set(self, parent: str, child: str, parent_from_child: Transform) -> None:
        transform = checked_transform(parent, child, parent_from_child)
        if self._hangs_from(parent, child):
            raise InvalidTransformError(f'"{parent}" hangs from "{child}": that would be a loop.')
        message = standard.transform(LATEST.to_msg(), parent, child, *transform)
        self.buffer.set_transform_static(message, "quadrille")  # static: it holds until replaced

    def lookup(self, target: str, source: str) -> Transform:
        for frame in () if self.can_lookup(target, source) else (target, source):
            if not self._knows(frame):
                raise UnknownFrameError(f'no frame called "{frame}".')
        try:
            found = self.buffer.lookup_transform(target, source, LATEST).transform
        except (tf2_ros.ConnectivityException, tf2_ros.ExtrapolationException) as error:
            raise DisconnectedFramesError(str(error)) from None
        at, q = found.translation, found.rotation
        return Transform((at.x, at.y, at.z), (q.x, q.y, q.z, q.w))

    def can_lookup(self, target: str, source: str) -> bool:
        if target == source:  # which tf2 allows of any name
            return self._knows(target)
        return bool(self.buffer.can_transform(target, source, LATEST))

    def _knows(self, frame: str) -> bool:
        return any(frame in edge for edge in self._parents().items())

    def _hangs_from(self, frame: str, ancestor: str) -> bool:
        """tf2 accepts a loop, and fails only when it is looked up."""
        if not self.can_lookup(frame, ancestor):
            return False
        parents = self._parents()
        while frame in parents and frame != ancestor:
            frame = parents.pop(frame)
        return frame == ancestor

    def _parents(self) -> dict[str, str]:
        described = YAML(typ="base").load(self.buffer.all_frames_as_yaml()) or {}
        return {name: entry["parent"] for name, entry in described.items()}
