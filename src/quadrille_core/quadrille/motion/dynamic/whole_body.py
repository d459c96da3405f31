"""The robot's rigid-body dynamics, and the joint commands that give wanted forces and motions.

Vectors have the odometry frame's axes, and are relative to the trunk's origin and its velocity.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pinocchio
from numpy.typing import NDArray

from quadrille.body.model import RobotModel
from quadrille.geometry import Array
from quadrille.messages.body import JointCommand, Joints
from quadrille.motion.dynamic.mpc import ForcePlan
from quadrille.motion.dynamic.settings import ServoSettings
from quadrille.motion.dynamic.vectors import UP, skew

ALIGNED = pinocchio.LOCAL_WORLD_ALIGNED
SINGULARITY_DAMPING = 1e-4  # heights^2: bounds joint speeds as a knee straightens


@dataclass(frozen=True, slots=True, eq=False)
class Posture:
    odom_from_trunk: Array  # (3, 3)
    angular_velocity: Array
    feet: Array  # (4, 3): the centres of their balls
    sole_velocities: Array  # (4, 3) of the balls' lowest points, which are still as a foot rolls
    centre: Array  # the point of the trunk where the standing robot has its centre of mass
    centre_velocity: Array


@dataclass(frozen=True, slots=True, eq=False)
class FootMotion:
    """What each foot should do, (4, 3). For one that is down, that is its sole."""

    error: Array  # m from where it is to where it should be
    velocity: Array  # relative to the trunk's origin
    acceleration: Array  # relative to the ground


@dataclass(frozen=True, slots=True, eq=False)
class Inertia:
    """The standing robot's momentum per unit mass, about its centre and in the trunk's frame.

    Legs do not move with the trunk as a statue's would: in roll, that is a factor of three.
    """

    of_trunk: Array  # (6, 6), by the trunk's velocity with the feet held still
    response: Array  # its inverse
    of_feet: Array  # (6, 12), by the feet's velocities with the trunk held still


class WholeBody:
    """`command` refers to the readings last given to `update`."""

    def __init__(self, robot: RobotModel, settings: ServoSettings) -> None:
        self._robot, self._model = robot, robot.pinocchio.copy()
        self._balls = [self._add_ball(leg.foot, leg.foot_centre) for leg in robot.legs]
        self._data = self._model.createData()
        self._q, self._v = robot.configuration(robot.standing_pose), np.zeros(self._model.nv)
        self._rolling = np.array([leg.foot_radius * skew(UP) for leg in robot.legs])
        self._own_columns = (
            np.arange(4)[:, None, None],
            np.arange(3)[:, None],
            robot.v_index.reshape(4, 1, 3),
        )
        self._regulariser = SINGULARITY_DAMPING * robot.standing_height**2 * np.eye(3)
        self._joint_damping = np.array(self._model.damping)[robot.v_index]
        inertia = pinocchio.crba(self._model, self._data, self._q).diagonal()[robot.v_index]
        self._stiffness = inertia * settings.frequency**2
        self._damping = inertia * 2 * settings.damping_ratio * settings.frequency
        self._stance_damping = self._damping * settings.stance_damping
        self.standing_centre = np.array(pinocchio.centerOfMass(self._model, self._data, self._q))
        self._origin_from_centre = np.eye(6)  # for the trunk's velocity or acceleration
        self._origin_from_centre[:3, 3:] = skew(self.standing_centre)
        self._no_acceleration = np.zeros(self._model.nv)
        self.inertia = self._standing_inertia()

    def update(self, odom_from_trunk: Array, gyroscope: Array, joints: Joints) -> Posture:
        model, data, q, v = self._model, self._data, self._q, self._v
        q[3:7] = pinocchio.Quaternion(odom_from_trunk).coeffs()
        q[self._robot.q_index] = joints.position
        v[3:6] = gyroscope
        v[self._robot.v_index] = joints.velocity
        pinocchio.forwardKinematics(model, data, q, v, self._no_acceleration)
        pinocchio.computeJointJacobians(model, data)
        jacobians = np.array(
            [pinocchio.getFrameJacobian(model, data, ball, ALIGNED) for ball in self._balls]
        )
        feet = [pinocchio.updateFramePlacement(model, data, b).translation for b in self._balls]
        self._odom_from_trunk = odom_from_trunk
        self._ball_jacobians = jacobians[:, :3]
        self._sole_jacobians = jacobians[:, :3] + self._rolling @ jacobians[:, 3:]
        return Posture(
            odom_from_trunk,
            odom_from_trunk @ gyroscope,
            np.array(feet),
            self._sole_jacobians @ v,
            odom_from_trunk @ self.standing_centre,
            -odom_from_trunk @ (self._origin_from_centre[:3, 3:] @ gyroscope),
        )

    def command(
        self, contact: NDArray[np.bool_], plan: ForcePlan, motion: FootMotion
    ) -> JointCommand:
        """Inverse dynamics as feed-forward, with a servo about it for the legs in swing."""
        model, data, robot = self._model, self._data, self._robot
        jacobians = np.where(contact[:, None, None], self._sole_jacobians, self._ball_jacobians)
        legs = jacobians[self._own_columns]
        transposed = legs.swapaxes(1, 2)
        drift = [
            pinocchio.getFrameClassicalAcceleration(model, data, ball, ALIGNED).linear
            for ball in self._balls
        ]
        acceleration = np.zeros(model.nv)
        of_centre = plan.acceleration.reshape(2, 3) @ self._odom_from_trunk
        acceleration[:6] = self._origin_from_centre @ of_centre.ravel()
        wanted = np.empty((4, 3, 3))
        wanted[..., 0] = motion.error
        wanted[..., 1] = motion.velocity - jacobians[..., 3:6] @ self._v[3:6]
        wanted[..., 2] = motion.acceleration - drift - jacobians @ acceleration
        solved = np.linalg.solve(transposed @ legs + self._regulariser, transposed @ wanted)
        turn, velocity, acceleration[robot.v_index] = solved.reshape(12, 3).T
        torque = pinocchio.rnea(model, data, self._q, self._v, acceleration)[robot.v_index]
        torque += self._joint_damping * velocity
        support = -robot.mass * (transposed @ plan.forces[..., None]).ravel()
        down = contact.repeat(3)
        return JointCommand(
            position=self._q[robot.q_index] + turn,
            velocity=velocity,
            torque=self._within_limits(torque + support),
            stiffness=np.where(down, 0.0, self._stiffness),
            damping=np.where(down, self._stance_damping, self._damping),
        )

    def limp(self) -> JointCommand:
        zeros = np.zeros(12)
        return JointCommand(self._q[self._robot.q_index], zeros, zeros, zeros, self._damping)

    def _within_limits(self, torque: Array) -> Array:
        """Scales a leg's three torques together, so that its force stays in the friction cone."""
        load = np.abs(torque) / self._robot.effort_limits
        if load.max() <= 1:
            return torque
        return np.asarray(torque / np.maximum(load.reshape(4, 3).max(axis=1), 1.0).repeat(3))

    def _standing_inertia(self) -> Inertia:
        model, data, joints = self._model, self._data, self._robot.v_index
        momentum = pinocchio.computeCentroidalMap(model, data, self._q) / self._robot.mass
        jacobians = [
            pinocchio.computeFrameJacobian(model, data, self._q, ball, ALIGNED)[:3]
            for ball in self._balls
        ]
        feet = np.vstack(jacobians)
        of_feet = momentum[:, joints] @ np.linalg.inv(feet[:, joints])
        of_trunk = (momentum[:, :6] - of_feet @ feet[:, :6]) @ self._origin_from_centre
        return Inertia(of_trunk, np.linalg.inv(of_trunk), of_feet)

    def _add_ball(self, link: str, centre: Array) -> int:
        foot = self._model.frames[self._model.getFrameId(link, pinocchio.BODY)]
        placement = foot.placement * pinocchio.SE3(np.eye(3), centre)
        ball = pinocchio.Frame(f"{link} ball", foot.parentJoint, placement, pinocchio.OP_FRAME)
        return int(self._model.addFrame(ball))
