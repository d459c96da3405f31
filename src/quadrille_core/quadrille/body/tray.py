"""Where a robot carries things."""

from __future__ import annotations

import functools

import numpy as np

from quadrille.body.model import TRAY, RobotModel
from quadrille.body.tree import TRUNK
from quadrille.geometry import Array
from quadrille.spatial import pose_at, to_parent
from quadrille.world.cuboids import Cuboid, point3


def rigid_boxes(model: RobotModel, links: list[str]) -> list[Cuboid]:
    """A box around each collision shape of those links, along the trunk's axes."""
    poses = model.links.poses(model.standing_pose)
    outlines = (
        to_parent(poses[solid.link], solid.outline())
        for solid in model.collisions
        if solid.link in links
    )
    return [
        Cuboid(pose_at((points.min(axis=0) + points.max(axis=0)) / 2), point3(np.ptp(points, 0)))
        for points in outlines
    ]


@functools.cache
def trunk_boxes(model: RobotModel) -> tuple[Cuboid, ...]:
    """The trunk and all that is fixed to it. A trunk with no shape is the span of the hips."""
    hips = np.array([leg.hip for leg in model.legs])
    span = Cuboid(pose_at(hips.mean(axis=0)), point3(np.ptp(hips, 0) + model.legs[0].foot_radius))
    return tuple(rigid_boxes(model, model.links.rigid_with(TRUNK)) or [span])


@functools.cache
def tray_of(model: RobotModel) -> Cuboid:
    """The top of its `tray` link, or else of its trunk: a rectangle in the trunk's frame."""
    boxes = rigid_boxes(model, [TRAY]) or trunk_boxes(model)
    box = max(boxes, key=lambda box: box.size[0] * box.size[1])
    return Cuboid(pose_at((box.pose[0, 3], box.pose[1, 3], box.top)), (*box.size[:2], 0.0))


def leg_box(model: RobotModel, index: int, angles: Array) -> Cuboid:
    """A box around one leg at those twelve angles, along the trunk's axes."""
    leg, poses = model.legs[index], model.links.poses(angles)
    calf = model.links.moving(angles)[3 * index + 2].child
    points = np.array([leg.shoulder, poses[calf][:3, 3], model.kinematics.feet(angles)[index]])
    radii = leg.foot_radius * np.array([(2, 1, 2), (1, 1, 1), (1, 1, 1)])
    low, high = (points - radii).min(axis=0), (points + radii).max(axis=0)
    return Cuboid(pose_at((low + high) / 2), point3(high - low))
