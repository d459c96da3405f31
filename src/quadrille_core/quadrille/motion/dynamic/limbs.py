"""The legs' kinematics, forward and differential, compiled since they run at every control step.

Vectors have the odometry frame's axes, and are relative to the trunk's origin and its velocity.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quadrille.body.model import RobotModel
from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.motion.dynamic.triples import (
    ZERO,
    Triple,
    add,
    cross,
    dot,
    put,
    quaternion,
    rotate,
    triple,
    turned,
)

SINGULARITY_DAMPING = 1e-4  # heights^2: bounds joint speeds as a knee straightens


class Skeleton(NamedTuple):
    """The legs' geometry with every joint at zero, in the trunk's frame."""

    points: Array  # (4, 4, 3): each leg's three pivots, then the centre of its ball
    axes: Array  # (4, 3, 3)
    foot_radius: float
    regulariser: float  # m^2

    @staticmethod
    def of(robot: RobotModel) -> Skeleton:
        return Skeleton(
            np.array([[*leg.chain.pivots, leg.chain.foot] for leg in robot.legs]),
            np.array([leg.chain.axes for leg in robot.legs]),
            float(robot.legs[0].foot_radius),
            SINGULARITY_DAMPING * robot.standing_height**2,
        )


class Limbs(NamedTuple):
    """The legs' kinematic state as last measured. `locate` renews the arrays in place."""

    orientation: Array  # the trunk's quaternion x, y, z, w
    angular_velocity: Array
    feet: Array  # (4, 3): the centres of their balls
    sole_velocities: Array  # (4, 3) of the balls' lowest points, which are still as a foot rolls
    rolling: Array  # (4, 3): the velocity of each ball's centre about its lowest point
    drifts: Array  # (4, 3): the feet's accelerations if no joint changed its speed
    axes: Array  # (4, 3, 3)
    columns: Array  # (4, 3, 3): a ball's velocity for a unit speed of each joint

    @staticmethod
    def unmeasured() -> Limbs:
        return Limbs(np.zeros(4), np.zeros(3), *np.zeros((4, 4, 3)), *np.zeros((2, 4, 3, 3)))


@compiled
def locate(
    skeleton: Skeleton,
    imu: Array,
    heading: float,
    gyroscope: Array,
    angles: Array,
    speeds: Array,
    limbs: Limbs,
) -> None:
    """`heading` turns the IMU's quaternion into the odometry frame."""
    trunk = turned(quaternion(imu), (0.0, 0.0, 1.0), heading)
    trunk_spin = rotate(trunk, triple(gyroscope))
    put(limbs.orientation, trunk[0])
    limbs.orientation[3] = trunk[1]
    put(limbs.angular_velocity, trunk_spin)
    for leg in range(4):
        turn, spin, spin_up = trunk, trunk_spin, ZERO
        before, point, velocity, drift = ZERO, ZERO, ZERO, ZERO
        for joint in range(4):
            after = triple(skeleton.points[leg, joint])
            link, before = rotate(turn, add(after, before, -1.0)), after
            point, velocity = add(point, link, 1.0), add(velocity, cross(spin, link), 1.0)
            drift = add(add(drift, cross(spin_up, link), 1.0), cross(spin, cross(spin, link)), 1.0)
            if joint < 3:
                axis = rotate(turn, triple(skeleton.axes[leg, joint]))
                put(limbs.axes[leg, joint], axis)
                put(limbs.columns[leg, joint], point)
                spin_up = add(spin_up, cross(spin, axis), speeds[3 * leg + joint])
                spin = add(spin, axis, speeds[3 * leg + joint])
                turn = turned(turn, axis, angles[3 * leg + joint])
        for joint in range(3):
            arm = add(point, triple(limbs.columns[leg, joint]), -1.0)
            put(limbs.columns[leg, joint], cross(triple(limbs.axes[leg, joint]), arm))
        put(limbs.feet[leg], point)
        put(limbs.drifts[leg], drift)
        rolling = cross(spin, (0.0, 0.0, skeleton.foot_radius))
        put(limbs.rolling[leg], rolling)
        put(limbs.sole_velocities[leg], add(velocity, rolling, -1.0))


@compiled
def resolve(
    skeleton: Skeleton,
    limbs: Limbs,
    contact: NDArray[np.bool_],
    motion: Array,
    acceleration: Array,
    forces: Array,
) -> Array:
    """Rows (4, 12) of the joints' turns, speeds, accelerations, and torques that give `forces`.

    `motion` (3, 4, 3) has each foot's error, velocity and acceleration. For one that is down, that
    is its sole. `acceleration` (2, 3) is the trunk's, at its origin.
    """
    rows = np.empty((4, 12))
    spin, spin_up = triple(limbs.angular_velocity), triple(acceleration[1])
    for leg in range(4):
        sole = (0.0, 0.0, -skeleton.foot_radius if contact[leg] else 0.0)
        point = add(triple(limbs.feet[leg]), sole, 1.0)
        a = add(triple(limbs.columns[leg, 0]), cross(triple(limbs.axes[leg, 0]), sole), 1.0)
        b = add(triple(limbs.columns[leg, 1]), cross(triple(limbs.axes[leg, 1]), sole), 1.0)
        c = add(triple(limbs.columns[leg, 2]), cross(triple(limbs.axes[leg, 2]), sole), 1.0)
        carried = add(triple(acceleration[0]), cross(spin_up, point), 1.0)
        carried = add(carried, triple(limbs.drifts[leg]), 1.0)
        for order, given in enumerate((ZERO, cross(spin, point), carried)):
            wanted = add(triple(motion[order, leg]), given, -1.0)
            put(rows[order, 3 * leg :], least_squares(a, b, c, wanted, skeleton.regulariser))
        force = triple(forces[leg])
        put(rows[3, 3 * leg :], (-dot(a, force), -dot(b, force), -dot(c, force)))
    return rows


@compiled
def least_squares(a: Triple, b: Triple, c: Triple, wanted: Triple, damping: float) -> Triple:
    """The damped mixture of three columns that comes nearest to `wanted`, by Cramer's rule."""
    first = (dot(a, a) + damping, dot(a, b), dot(a, c))
    second = (first[1], dot(b, b) + damping, dot(b, c))
    third = (first[2], second[2], dot(c, c) + damping)
    known = (dot(a, wanted), dot(b, wanted), dot(c, wanted))
    scale = 1 / dot(first, cross(second, third))
    return (
        scale * dot(known, cross(second, third)),
        scale * dot(known, cross(third, first)),
        scale * dot(known, cross(first, second)),
    )
