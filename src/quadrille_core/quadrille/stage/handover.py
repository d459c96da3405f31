"""Moves a robot between a kinematic body and Gazebo, with its position and velocity."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pinocchio

from quadrille.body.model import RobotModel
from quadrille.geometry import Array
from quadrille.spatial import matrix
from quadrille.stage.body import Truth
from quadrille.stage.gazebo.wire import State
from quadrille.world.terrain import Terrain


@dataclass(frozen=True, eq=False)
class Posed:
    """A kinematic body at one instant."""

    truth: Truth
    angles: Array

    def feet(self, model: RobotModel) -> Array:
        """(4, 3), map frame."""
        pose = matrix(*self.truth)
        return np.asarray(model.kinematics.feet(self.angles) @ pose[:3, :3].T + pose[:3, 3])


def physical_state(
    model: RobotModel, before: Posed, now: Posed, period: float, terrain: Terrain
) -> State:
    """The state in which a kinematic body enters Gazebo.

    Each foot keeps its velocity over the ground, and is put on top of whatever it was in.
    """
    earlier, pose = matrix(*before.truth), matrix(*now.truth)
    rotation, position = pose[:3, :3], pose[:3, 3]
    velocity = (position - earlier[:3, 3]) / period
    spin = pinocchio.log3(rotation @ earlier[:3, :3].T) / period
    feet = now.feet(model)
    foot_velocities = (feet - before.feet(model)) / period
    feet[:, 2] = np.maximum(feet[:, 2], terrain.height(feet[:, :2]) + model.legs[0].foot_radius)
    angles = model.kinematics.inverse((feet - position) @ rotation)
    relative = (foot_velocities - velocity - np.cross(spin, feet - position)) @ rotation
    speeds = (np.linalg.pinv(model.kinematics.jacobians(angles)) @ relative[..., None]).ravel()
    return State(
        position=position.copy(),
        orientation=np.array(pinocchio.Quaternion(rotation.copy()).coeffs()),
        velocity=velocity,
        angular_velocity=spin,
        joint_position=angles,
        joint_velocity=np.clip(speeds, -model.velocity_limits, model.velocity_limits),
    )
