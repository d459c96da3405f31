"""A robot's body in one frame, as objects meet it."""

from __future__ import annotations

import functools
from dataclasses import dataclass

from quadrille.body.model import RobotModel
from quadrille.body.tray import tray_of
from quadrille.geometry import Array
from quadrille.messages.body import Level
from quadrille.spatial import matrix, pose_at, to_parent
from quadrille.stage.body import Body
from quadrille.world.cuboids import Cuboid


@dataclass(eq=False)
class Handler:
    """A robot as objects meet it: the poses of its trunk, feet and tray."""

    name: str
    model: RobotModel
    body: Body

    @property
    def dynamic(self) -> bool:
        return self.body.level is Level.DYNAMIC

    @functools.cached_property
    def map_from_trunk(self) -> Array:
        return matrix(*self.body.truth)

    @functools.cached_property
    def feet(self) -> Array:
        """(4, 3): the centres of their balls, map frame."""
        return to_parent(self.map_from_trunk, self.model.kinematics.feet(self.angles))

    @property
    def angles(self) -> Array:
        return self.body.angles

    @property
    def tray(self) -> Cuboid:
        return tray_of(self.model).seen_from(self.map_from_trunk)

    def map_from_swivel(self, leg: int) -> Array:
        """A gripper's swivel stays level, and faces the way that the trunk does."""
        return pose_at(self.feet[leg], self.body.truth.yaw)
