"""The robot's rigid-body dynamics, and the joint commands that give wanted forces and motions."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
import pinocchio
from numpy.typing import NDArray

from quadrille.body.model import RobotModel
from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.limits import limits
from quadrille.messages.body import Imu, JointCommand, Joints
from quadrille.motion.dynamic.limbs import Limbs, Skeleton, locate, resolve
from quadrille.motion.dynamic.settings import ServoSettings
from quadrille.motion.dynamic.triples import add, cross, put, quaternion, rotate, triple, unrotate
from quadrille.motion.dynamic.vectors import GRAVITY, skew

STABLE_DAMPING = 0.6  # of inertia per physics step; a leg chatters when its three add up to 2
STABLE_STIFFNESS = 0.2  # of inertia per physics step squared
STEADY: Array = np.zeros(12)
POSES_TRIED = 40  # in search of each joint's least inertia


Legs = tuple[Any, ...]  # the fields of a Skeleton, then those of its Limbs
Indices = NDArray[np.intp]  # of the twelve joints, in one of Pinocchio's vectors


@dataclass(frozen=True, slots=True, eq=False)
class Inertia:
    """The standing robot's momentum per unit mass, about its centre and in the trunk's frame.

    Legs do not move with the trunk as a statue's would: in roll, that is a factor of three.
    """

    of_trunk: Array  # (6, 6), by the trunk's velocity with the feet held still
    response: Array  # its inverse
    of_feet: Array  # (6, 12), by the feet's velocities with the trunk held still


class WholeBody:
    """The robot's rigid-body dynamics, at the readings last given to `update`.

    The `centre` is the point of the trunk where the standing robot has its centre of mass.
    """

    def __init__(self, robot: RobotModel, settings: ServoSettings) -> None:
        self.robot, self._model, self._data = robot, robot.pinocchio, robot.pinocchio.createData()
        skeleton, self.limbs = Skeleton.of(robot), Limbs.unmeasured()
        self.regulariser = skeleton.regulariser
        self._legs = (*skeleton, *self.limbs)  # a kernel takes twice as long to read named tuples
        self._q = robot.configuration(robot.standing_pose)
        self._v, self._a = np.zeros((2, self._model.nv))
        self._index, self._q_index, self._mass = robot.v_index, robot.q_index, robot.mass
        self.centre = np.array(pinocchio.centerOfMass(self._model, self._data, self._q))
        zeros, level = np.zeros(12), np.array([0.0, 0.0, 0.0, 1.0])
        standing = Joints(robot.standing_pose.copy(), zeros, zeros)
        self.update(Imu(level, zeros[:3], zeros[:3]), 0.0, standing)
        self.inertia = self._standing_inertia()
        self._set_gains(settings)
        levers = np.abs(self.limbs.columns[..., 2]).ravel()
        self.strongest_push = 1 / float((levers / robot.effort_limits).max() * robot.mass)  # m/s^2

    def update(self, imu: Imu, heading: float, joints: Joints) -> None:
        self.joints = joints
        self.accelerations = STEADY  # of the joints, that a `command` since then has asked for
        _measure(
            self._legs, imu.orientation, heading, imu.angular_velocity, joints.position,
            joints.velocity, self._q, self._v, self._q_index, self._index,
        )  # fmt: skip

    @property
    def odom_from_trunk(self) -> Array:
        """A rotation."""
        return _rotation(self.limbs.orientation)

    def centre_of_mass(self) -> Array:
        """From the trunk's origin, with the odometry frame's axes."""
        return np.array(pinocchio.centerOfMass(self._model, self._data, self._q))

    def command(
        self, contact: NDArray[np.bool_], forces: Array, acceleration: Array, motion: Array
    ) -> JointCommand:
        """Inverse dynamics as feed-forward, with a servo about it for the legs in swing.

        `forces` are per unit mass, `acceleration` is the centre's, and `resolve` takes `motion`.
        """
        index, angles = self._index, self.joints.position
        rows = _prepare(
            self._legs, self.centre, contact, forces, acceleration, motion, self._a, index
        )
        self.accelerations = rows[2]
        inverse = pinocchio.rnea(self._model, self._data, self._q, self._v, self._a)
        servo = _servo(rows, inverse, index, angles, contact, self._gains, self._mass)
        return JointCommand(servo[0], servo[1], servo[2], servo[3], servo[4])

    def external_torques(self, accelerometer: Array, accelerations: Array) -> Array:
        """What the world must be adding to the motors' torques, for the legs to move as they do.

        `accelerations` (15,) are the gyroscope's, and then the joints'.
        """
        index, joints = self._index, self.joints
        _accelerate(self.limbs.orientation, accelerometer, accelerations, self._a, index)
        needed = pinocchio.rnea(self._model, self._data, self._q, self._v, self._a)
        return _unexplained(needed, index, joints.velocity, joints.effort, self._gains)

    def weight_torques(self) -> Array:
        """What holds each leg up against its own weight."""
        gravity = pinocchio.computeGeneralizedGravity(self._model, self._data, self._q)
        return np.asarray(gravity[self._index])

    def bearing_torques(self) -> Array:
        """What carries the standing robot, with an equal share of its weight on each foot."""
        robot = self.robot
        lifts = robot.kinematics.jacobians(robot.standing_pose)[:, 2].ravel()
        return np.asarray(-robot.mass * GRAVITY / 4 * lifts)

    def hold(self, angles: Array, velocity: Array, torque: Array) -> JointCommand:
        """Servos firm enough to bear the robot."""
        return JointCommand(angles, velocity, torque, self.firm_stiffness, self.firm_damping)

    def limp(self) -> JointCommand:
        zeros = np.zeros(12)
        return JointCommand(self.joints.position, zeros, zeros, zeros, self.firm_damping)

    def _set_gains(self, settings: ServoSettings) -> None:
        robot, step = self.robot, limits().rates.physics
        inertia = pinocchio.crba(self._model, self._data, self._q).diagonal()
        inertia, apparent = inertia[self._index], _least_inertia(robot)
        damping = 2 * settings.damping_ratio * settings.frequency * inertia
        self._gains = np.array(
            [
                inertia * settings.frequency**2,
                damping,
                damping * settings.stance_damping,
                np.array(self._model.damping)[self._index],
                robot.effort_limits,
            ]
        )
        firm = settings.firmness * robot.mass * GRAVITY * robot.standing_height
        self.firm_stiffness = np.minimum(firm, STABLE_STIFFNESS * apparent / step**2)
        most_damping = STABLE_DAMPING * apparent / step
        self.firm_damping = np.minimum(settings.firm_time * self.firm_stiffness, most_damping)

    def _standing_inertia(self) -> Inertia:
        limbs = self.limbs
        momentum = pinocchio.computeCentroidalMap(self._model, self._data, self._q)
        momentum = momentum / self.robot.mass
        by_leg = momentum[:, self._index].reshape(6, 4, 3).swapaxes(0, 1)
        of_feet = np.hstack(list(by_leg @ np.linalg.inv(limbs.columns.swapaxes(1, 2))))
        carried = np.hstack((np.tile(np.eye(3), (4, 1)), -skew(limbs.feet).reshape(12, 3)))
        origin_from_centre = np.eye(6)
        origin_from_centre[:3, 3:] = skew(self.centre)
        of_trunk = (momentum[:, :6] - of_feet @ carried) @ origin_from_centre
        return Inertia(of_trunk, np.linalg.inv(of_trunk), of_feet)


@functools.cache
def _least_inertia(robot: RobotModel) -> Array:
    """What each joint feels with the others loose, in the pose where that is least."""
    model, data = robot.pinocchio, robot.pinocchio.createData()
    ranges = robot.lower_limits.clip(min=-np.pi), robot.upper_limits.clip(max=np.pi)
    poses = np.random.default_rng(0).uniform(*ranges, (POSES_TRIED, 12))
    yielding = [
        pinocchio.computeMinverse(model, data, robot.configuration(pose)).diagonal()[robot.v_index]
        for pose in poses
    ]
    return np.asarray(1 / np.max(yielding, axis=0))


@compiled
def _measure(
    legs: Legs, imu: Array, heading: float, gyroscope: Array, angles: Array, speeds: Array,
    q: Array, v: Array, q_index: Indices, v_index: Indices,
) -> None:  # fmt: skip
    """Renews the limbs, and Pinocchio's configuration and velocity."""
    limbs = Limbs(*legs[4:])
    locate(Skeleton(*legs[:4]), imu, heading, gyroscope, angles, speeds, limbs)
    for part in range(4):
        q[3 + part] = limbs.orientation[part]
    put(v[3:], triple(gyroscope))
    for joint in range(12):
        q[q_index[joint]], v[v_index[joint]] = angles[joint], speeds[joint]


@compiled
def _rotation(orientation: Array) -> Array:
    trunk, rotation = quaternion(orientation), np.empty((3, 3))
    for row, axis in enumerate(((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))):
        put(rotation[row], unrotate(trunk, axis))
    return rotation


@compiled
def _accelerate(
    orientation: Array, accelerometer: Array, accelerations: Array, a: Array, index: Indices
) -> None:
    """Fills Pinocchio's acceleration with what was measured."""
    up = unrotate(quaternion(orientation), (0.0, 0.0, 1.0))
    put(a, add(triple(accelerometer), up, -GRAVITY))
    put(a[3:], triple(accelerations))
    for joint in range(12):
        a[index[joint]] = accelerations[3 + joint]


@compiled
def _unexplained(
    needed: Array, index: Indices, speeds: Array, efforts: Array, gains: Array
) -> Array:
    torques, friction = np.empty(12), gains[3]
    for joint in range(12):
        torques[joint] = needed[index[joint]] + friction[joint] * speeds[joint] - efforts[joint]
    return torques


@compiled
def _prepare(
    legs: Legs, centre: Array, contact: NDArray[np.bool_], forces: Array, acceleration: Array,
    motion: Array, a: Array, index: Indices,
) -> Array:  # fmt: skip
    """The rows of `resolve`. It also fills Pinocchio's acceleration with what is wanted."""
    limbs = Limbs(*legs[4:])
    trunk, spin_up = quaternion(limbs.orientation), triple(acceleration[3:])
    linear = add(triple(acceleration), cross(spin_up, rotate(trunk, triple(centre))), -1.0)
    at_origin = np.empty((2, 3))
    put(at_origin[0], linear)
    put(at_origin[1], spin_up)
    rows = resolve(Skeleton(*legs[:4]), limbs, contact, motion, at_origin, forces)
    put(a, unrotate(trunk, linear))
    put(a[3:], unrotate(trunk, spin_up))
    for joint in range(12):
        a[index[joint]] = rows[2, joint]
    return rows


@compiled
def _servo(
    rows: Array,
    inverse: Array,
    index: Indices,
    angles: Array,
    contact: NDArray[np.bool_],
    gains: Array,
    mass: float,
) -> Array:
    """A JointCommand's five rows.

    A leg past an effort limit has its torques scaled together, so that its force keeps its line.
    """
    stiffness, damping, stance_damping = gains[0], gains[1], gains[2]
    friction, effort_limits = gains[3], gains[4]
    servo = np.empty((5, 12))
    for leg in range(4):
        load = 1.0
        for joint in range(3 * leg, 3 * leg + 3):
            servo[0, joint], servo[1, joint] = angles[joint] + rows[0, joint], rows[1, joint]
            torque = inverse[index[joint]] + friction[joint] * rows[1, joint]
            torque += mass * rows[3, joint]
            servo[2, joint], load = torque, max(load, abs(torque) / effort_limits[joint])
            servo[3, joint] = 0.0 if contact[leg] else stiffness[joint]
            servo[4, joint] = stance_damping[joint] if contact[leg] else damping[joint]
        if contact[leg]:
            for joint in range(3 * leg, 3 * leg + 3):
                servo[2, joint] /= load
    return servo
