"""The frames of an SDF world or model, by SDFormat's rules for poses."""

from __future__ import annotations

import math
from xml.etree.ElementTree import Element

import numpy as np

from quadrille.geometry import Array
from quadrille.spatial import join_pose, matrix
from quadrille.world.sdf_files import UnreadableError, numbers

MAX_CHAIN = 100  # of frames that are each relative to the next
OWN_FRAME = ("", "__model__", "world")
FRAMES = ("model", "link", "joint", "frame")


class Scope:
    """A world or a model with its includes written out. Poses are (4, 4), in its own frame."""

    def __init__(self, element: Element) -> None:
        self.element = element
        self._frames = {child.get("name"): child for child in element if child.tag in FRAMES}
        self.models = {child: Scope(child) for child in element.iterfind("model")}

    def pose_of(self, element: Element, parent: str = "", hops: int = 0) -> Array:
        """The pose of one of its parts, which is relative to `parent` unless it names a frame."""
        if hops > MAX_CHAIN:
            raise UnreadableError("poses that are relative to each other")
        parent = element.get("attached_to") or (element.findtext("child") or parent).strip()
        if (stated := element.find("pose")) is not None:
            parent = stated.get("relative_to") or stated.get("frame") or parent
        pose = self._frame(parent, hops + 1) @ stated_pose(element)
        if placement := element in self.models and element.get("placement_frame"):
            return np.asarray(
                pose @ np.linalg.inv(self.models[element]._frame(placement, hops + 1))
            )
        return pose

    def _frame(self, name: str, hops: int) -> Array:
        if name in OWN_FRAME:
            return np.eye(4)
        if name in self._frames:
            return self.pose_of(self._frames[name], hops=hops)
        outer, _, inner = name.partition("::")
        for model, scope in self.models.items():
            merged = model.get("merge") in ("true", "1") and outer in scope._frames
            if merged or model.get("name") == outer:
                return self.pose_of(model, hops=hops) @ scope._frame(
                    name if merged else inner, hops
                )
        raise UnreadableError(f'a pose relative to "{name}", which is no frame')


def stated_pose(element: Element) -> Array:
    """The numbers of its <pose>, whatever they are relative to."""
    if (pose := element.find("pose")) is None:
        return np.eye(4)
    if pose.get("rotation_format") == "quat_xyzw":
        values = numbers(element, "pose", (0.0,) * 6 + (1.0,))
        if not values[3:].any():
            raise UnreadableError("a quaternion of zeros")
        return join_pose(values[:3], values[3:] / math.hypot(*values[3:]))
    values = numbers(element, "pose", (0.0,) * 6)
    degrees = pose.get("degrees") in ("true", "1")
    return matrix(*values[:3], *(np.radians(values[3:]) if degrees else values[3:]))
