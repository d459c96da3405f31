"""The body at one instant, with its frames worked out on demand."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import Array, Pose2
from quadrille.messages.body import BodyState, Extras, Load, Odometry, Offset
from quadrille.motion.process import Frame
from quadrille.motion.trunk import odom_from_trunk, with_offset
from quadrille.spatial import matrix, to_child, to_parent


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The body at one instant: the Figure that motion processes are given."""

    model: RobotModel
    stance: Odometry  # the trunk's pose without its offset
    offset: Offset
    map_from_odom: Pose2
    read_angles: Callable[[], Array]
    spots: Array | None = None  # (4, 3) in `odom`, from which freed feet were lifted

    @functools.cached_property
    def angles(self) -> Array:
        return self.read_angles()

    @functools.cached_property
    def odom_from_trunk(self) -> Array:
        return odom_from_trunk(with_offset(self.stance, self.offset))

    @functools.cached_property
    def map_from_trunk(self) -> Array:
        x, y, yaw = self.map_from_odom
        return np.asarray(matrix(x, y, 0.0, 0.0, 0.0, yaw) @ self.odom_from_trunk)

    def trunk_from(self, frame: Frame) -> Array:
        frame = Frame(frame)
        if frame is Frame.TRUNK:
            return np.eye(4)
        if frame is Frame.STANCE:
            return np.asarray(np.linalg.solve(self.odom_from_trunk, odom_from_trunk(self.stance)))
        outward = self.map_from_trunk if frame is Frame.MAP else self.odom_from_trunk
        return np.asarray(np.linalg.inv(outward))

    def feet_in(self, frame_from_trunk: Array) -> Array:
        return to_parent(frame_from_trunk, self._limbs[0])

    def foot(self, leg: int) -> Array:
        return np.asarray(self._limbs[0][leg])

    def jacobian(self, leg: int) -> Array:
        return np.asarray(self._limbs[1][leg])

    def planted(self, leg: int) -> Array:
        return np.asarray(self._planted[3 * leg : 3 * leg + 3])

    @functools.cached_property
    def _limbs(self) -> tuple[Array, Array]:
        return self.model.kinematics.feet_and_jacobians(self.angles)

    @functools.cached_property
    def _planted(self) -> Array:
        if self.spots is None:
            return self.angles
        return self.model.kinematics.inverse(to_child(self.odom_from_trunk, self.spots))


class Sample(NamedTuple):
    """The BodySample of a frame. Posing limbs is costly, so it waits until they are wanted."""

    model: RobotModel
    stance: Odometry
    offset: Offset
    map_from_odom: Pose2
    angles: Callable[[], Array]  # it gives the same answer whenever it is called
    free: tuple[bool, ...]
    extras: Extras
    load: Load

    def state(self) -> BodyState:
        figure = Snapshot(*self[:5])
        pose, support = figure.map_from_trunk, tuple(not free for free in self.free)
        feet = figure.feet_in(pose)
        return BodyState(pose, self.offset, figure.angles, feet, support, self.extras, self.load)
