"""A front leg as an arm: its shape, its range and what holds the robot up meanwhile."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from quadrille.body.legs import Leg
from quadrille.body.model import RobotModel, load_model
from quadrille.body.tray import trunk_boxes
from quadrille.geometry import Array
from quadrille.spatial import pose_at
from quadrille.tasks.handling.objectives import Terms
from quadrille.tasks.handling.settings import handling_settings
from quadrille.world.cuboids import Cuboid, Point3

AROUND = (0, 2, 3, 1)  # the legs, anticlockwise
THIGH_RADIUS, CALF_RADIUS, SHOULDER_RADIUS = 0.9, 0.55, 1.6  # times the foot's
SPAN_MARGIN = 0.012  # m short of a supporting leg's limits
GRID = (7, 18, 7)  # angles of each joint from which a first estimate is taken


@dataclass(frozen=True)
class Burden:
    """A thing that hangs from the gripper, with its length along the trunk."""

    size: Point3
    mass: float
    hang: Point3  # from the foot's centre to its own

    def points(self) -> Array:
        """Those of `Terms.held`."""
        shares = np.array(list(itertools.product((-0.5, 0, 0.5), (-0.5, 0.5), (-0.5, 0.3))))
        narrow = min(self.size[1], handling_settings().posture.swings_aside)
        return np.column_stack([shares * self.size + self.hang, shares[:, 1] * narrow])


def packed(boxes: Iterable[tuple[Cuboid, float]]) -> Array:
    """Boxes and their margins, as `Terms` has them."""
    rows = [[*box.pose[:3, :4].T.flat, *np.divide(box.size, 2), margin] for box, margin in boxes]
    return np.array(rows, dtype=float).reshape(-1, 16)


class Arm:
    """A front leg as an arm: its geometry, and the constraints on its postures."""

    def __init__(self, model: RobotModel, leg: int) -> None:
        self.model, self.leg, self.limb = model, leg, model.legs[leg]
        self.joints = slice(3 * leg, 3 * leg + 3)
        self.side = float(np.sign(self.limb.shoulder[1]))
        self.length = sum(self.limb.lengths)
        self.rest = np.r_[np.zeros(5), model.standing_pose[self.joints]]
        settings, chain = handling_settings().posture, self.limb.chain
        self._bare = Terms(
            joints=np.c_[chain.pivots, chain.axes],
            limb=_spheres(self.limb),
            trunk=_trunk_spheres(model),
            legs=np.array([_supporting(model, other) for other in range(4) if other != leg]),
            edges=_edges([model.standing_feet[other, :2] for other in AROUND if other != leg]),
            mass=np.r_[
                model.standing_centre[:2], settings.limb_share, model.standing_feet[leg, :2]
            ],
            own=packed((box, settings.own_clearance) for box in _own_boxes(model, leg)),
            scene=packed(()),
            held=np.zeros((0, 4)),
            lower=np.r_[np.negative(settings.trunk_range), chain.lower + settings.joint_margin],
            upper=np.r_[settings.trunk_range, chain.upper - settings.joint_margin],
            floor=-model.standing_height,
        )

    def terms(
        self,
        scene: Array,
        burden: Burden | None = None,
        seat: Sequence[float] | None = None,
        tray: Sequence[Cuboid] = (),
    ) -> Terms:
        """The constraints in a scene. With a `seat`, the trunk stays there, on the hind legs."""
        terms = self._bare._replace(scene=scene)
        if tray:
            terms = terms._replace(own=np.r_[terms.own, packed((box, 0.0) for box in tray)])
        if burden is not None:
            mass = terms.mass.copy()
            mass[2] += burden.mass / self.model.mass
            terms = terms._replace(held=burden.points(), mass=mass)
        if seat is not None:
            lower, upper = np.r_[seat, terms.lower[5:]], np.r_[seat, terms.upper[5:]]
            terms = terms._replace(lower=lower, upper=upper)
            terms = terms._replace(legs=terms.legs[:0], edges=terms.edges[:0])
        return terms

    @property
    def tucked(self) -> Array:
        """A posture with the foot drawn up under the shoulder."""
        feet = self.model.standing_feet * (1, 1, 0.7)
        return np.concatenate([np.zeros(5), self.model.kinematics.inverse(feet)[self.joints]])

    def whole(self, angles: Array) -> Array:
        """(..., 12), with the other legs standing."""
        whole = np.tile(self.model.standing_pose, (*angles.shape[:-1], 1))
        whole[..., self.joints] = angles
        return whole

    def jacobian(self, angles: Array) -> Array:
        return np.asarray(self.model.kinematics.jacobians(self.whole(angles))[self.leg])

    def estimates(self, foot: Array) -> list[Array]:
        """Natural angles for a foot near that point of the trunk's frame.

        One has the leg hanging from the hip, and one has it swung over the top.
        """
        angles, feet, overhead = self._repertoire
        misses = np.linalg.norm(feet - foot, axis=1)
        best = (int(np.argmin(misses + (overhead != way))) for way in (False, True))
        return [angles[index] for index in sorted(best, key=misses.__getitem__)]

    def is_overhead(self, angles: Array) -> Array:
        """Whether the foot would be above the hip, were the hip not rolled."""
        feet = self.model.kinematics.feet(self.whole(angles * (0, 1, 1)))
        return np.asarray(feet[..., self.leg, 2] > self.limb.shoulder[2])

    @functools.cached_property
    def _repertoire(self) -> tuple[Array, Array, Array]:
        axes = map(np.linspace, self._bare.lower[5:], self._bare.upper[5:], GRID)
        angles = np.array(list(itertools.product(*axes)))
        feet = self.model.kinematics.feet(self.whole(angles))[:, self.leg]
        return angles, feet, self.is_overhead(angles)


@functools.cache
def arm_of(model: str, leg: int) -> Arm:
    return Arm(load_model(model), leg)


def _spheres(leg: Leg) -> Array:
    hip, knee, foot = leg.shoulder, leg.chain.pivots[2], leg.chain.foot
    thigh = [[1, *(hip + s * (knee - hip)), THIGH_RADIUS] for s in np.linspace(0.4, 1, 5)]
    calf = [[2, *(knee + s * (foot - knee)), CALF_RADIUS] for s in np.linspace(0.1, 0.9, 9)]
    return np.asarray(np.array([*thigh, *calf, [2, *foot, 1.0]]) * (1, 1, 1, 1, leg.foot_radius))


def _trunk_spheres(model: RobotModel) -> Array:
    """Its shoulders, and points along the lower edges of its two largest boxes."""
    largest = sorted(trunk_boxes(model), key=lambda box: -float(np.prod(box.size)))[:2]
    points = [
        [*(box.pose[:3, 3] + np.multiply(box.size, (along, side, -0.5))), 0.0]
        for box, count in zip(largest, (5, 2), strict=False)
        for along in np.linspace(-0.5, 0.5, count)
        for side in (-0.5, 0.5)
    ]
    nose = max(trunk_boxes(model), key=lambda box: box.pose[0, 3] + box.size[0] / 2)
    points.append([*(nose.pose[:3, 3] + (nose.size[0] / 2, 0, 0)), 0.0])
    shoulders = [[*leg.shoulder, SHOULDER_RADIUS * leg.foot_radius] for leg in model.legs]
    return np.array(points + shoulders)


def _own_boxes(model: RobotModel, leg: int) -> list[Cuboid]:
    """The trunk, and the other legs as they stand."""
    others = [limb for index, limb in enumerate(model.legs) if index != leg]
    height = model.standing_height
    boxes = list(trunk_boxes(model))
    for limb in others:
        centre = np.add(limb.shoulder, (0, 0, 2 * limb.foot_radius - height / 2))
        boxes.append(Cuboid(pose_at(centre), (4 * limb.foot_radius, 2 * limb.foot_radius, height)))
    return boxes


def _supporting(model: RobotModel, index: int) -> list[float]:
    leg = model.legs[index]
    angles = np.tile(model.standing_pose, (32, 1))
    angles[:, 3 * index + 2] = np.linspace(leg.chain.lower[2], leg.chain.upper[2], len(angles))
    spans = np.linalg.norm(model.kinematics.feet(angles)[:, index] - leg.shoulder, axis=1)
    calf = model.links.moving(model.standing_pose)[3 * index + 2].child
    knee = model.links.poses(model.standing_pose)[calf][0, 3] - leg.shoulder[0]
    limits = (spans.min() + 2 * SPAN_MARGIN, spans.max() - SPAN_MARGIN)
    return [*leg.shoulder, *model.standing_feet[index], *leg.lengths, *limits, np.sign(knee)]


def _edges(corners: Sequence[Array]) -> Array:
    rows = []
    for start, end in itertools.pairwise([*corners, corners[0]]):
        x, y = (end - start) / np.linalg.norm(end - start)
        rows.append([-y, x, x * start[1] - y * start[0] + handling_settings().posture.balance])
    return np.array(rows)
