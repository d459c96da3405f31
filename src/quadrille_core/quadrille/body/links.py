"""The pose of every link, for tf and for drawing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
import pinocchio

from quadrille.body.solids import origin_of
from quadrille.body.tree import TRUNK, link_of, name_of, numbers
from quadrille.geometry import Array
from quadrille.spatial import split_pose


class LinkTransform(NamedTuple):
    """A link's pose in its parent, `parent_from_child`, as tf carries it."""

    parent: str
    child: str
    translation: tuple[float, ...]  # x, y, z
    rotation: tuple[float, ...]  # quaternion x, y, z, w


class _Edge(NamedTuple):
    parent: str
    child: str
    origin: Array
    axis: Array
    slot: int | None  # of its angle; None if it is fixed


class LinkTree:
    """A URDF's links, of which `joint_names` move. Angles come in the order of those names."""

    def __init__(self, robot: Element, joint_names: Sequence[str]) -> None:
        self._edges: list[_Edge] = []
        self.names = [TRUNK]  # parents before their children
        joints = robot.findall("joint")
        for parent in self.names:
            for joint in (joint for joint in joints if link_of(joint, "parent") == parent):
                slot = joint_names.index(name_of(joint)) if name_of(joint) in joint_names else None
                child = link_of(joint, "child")
                axis = np.zeros(3) if slot is None else axis_of(joint)
                self._edges.append(_Edge(parent, child, origin_of(joint), axis, slot))
                self.names.append(child)
        self.fixed = tuple(
            LinkTransform(edge.parent, edge.child, *split_pose(edge.origin))
            for edge in self._edges
            if edge.slot is None
        )
        moving = sorted((edge.slot, edge) for edge in self._edges if edge.slot is not None)
        self._moving = [(edge.parent, edge.child, split_pose(edge.origin)[0]) for _, edge in moving]
        self._unturned = np.array([split_pose(edge.origin)[1] for _, edge in moving])
        self._half_turned = np.array([_half_turn(edge) for _, edge in moving])

    def moving(self, angles: Array) -> list[LinkTransform]:
        """One transform for each joint that moves. With `fixed`, they make the whole tree."""
        pairs = zip(self._moving, self.rotations(angles).tolist(), strict=True)
        return [LinkTransform(*joint, tuple(rotation)) for joint, rotation in pairs]

    def rotations(self, angles: Array) -> Array:
        """The quaternions of `moving`, (..., 12, 4), for angles (..., 12)."""
        half = angles[..., None] / 2
        return np.asarray(np.cos(half) * self._unturned + np.sin(half) * self._half_turned)

    def poses(self, angles: Array) -> dict[str, Array]:
        """The (4, 4) `trunk_from_link` of every link."""
        poses = {TRUNK: np.eye(4)}
        for edge in self._edges:
            pose = poses[edge.child] = poses[edge.parent] @ edge.origin
            if edge.slot is not None:
                pose[:3, :3] = pose[:3, :3] @ pinocchio.exp3(edge.axis * angles[edge.slot])
        return poses

    def rigid_with(self, link: str) -> list[str]:
        """A link, and all that are fixed under it."""
        group = [link]
        for edge in self._edges:
            if edge.slot is None and edge.parent in group:
                group.append(edge.child)
        return group


def axis_of(joint: Element) -> Array:
    axis = np.array(numbers(joint.find("axis"), "xyz", (1.0, 0.0, 0.0)))
    return np.asarray(axis / np.linalg.norm(axis))


def _half_turn(edge: _Edge) -> Array:
    """The quaternion of the joint at an angle of pi."""
    *vector, scalar = split_pose(edge.origin)[1]
    return np.array([*(scalar * edge.axis + np.cross(vector, edge.axis)), -edge.axis @ vector])
