"""The estimated state, which the MPC and a policy both act on."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from quadrille.body.model import RobotModel
from quadrille.geometry import STILL, Pose2
from quadrille.messages.body import Odometry, Sense
from quadrille.motion.dynamic.contact import ContactObserver
from quadrille.motion.dynamic.estimator import Estimator
from quadrille.motion.dynamic.settings import dynamics_settings
from quadrille.motion.dynamic.whole_body import WholeBody
from quadrille.motion.mechanism import Handover
from quadrille.spatial import roll_pitch_yaw


class Proprioception:
    """Takes each reading through the body's kinematics, the contact observer and the estimator."""

    def __init__(self, model: RobotModel, start: Pose2, handover: Handover | None) -> None:
        settings, self._handed_over = dynamics_settings(), handover is not None
        self.body = WholeBody(model, settings.servo)
        self.contacts = ContactObserver(self.body, settings.contact)
        self.estimator = Estimator(start, settings.estimator, float(model.legs[0].foot_radius))
        self.odometry = Odometry(start, STILL, model.standing_height)
        if handover is not None:
            self.odometry = replace(handover.odometry, odom_from_trunk=start)
        self.time: float | None = None  # of the last reading
        self._heading = 0.0  # from the IMU's frame to `odom`

    def read(self, now: float, sense: Sense, planned: NDArray[np.bool_] | None = None) -> None:
        """Renews `odometry`. Of the feet `planned` to be down, it believes those that touch.

        With no plan, touch alone decides.
        """
        assert sense.imu is not None
        body, estimator, contacts = self.body, self.estimator, self.contacts
        self._locate(sense)
        if self.time is not None:
            period = now - self.time
            down = contacts.touching if planned is None else planned  # `touching` changes in place
            contacts.update(sense, down, estimator.velocity, period)
            felt = sense.contacts if contacts.numb else tuple(contacts.firm.tolist())
            estimator.update(sense.imu, body.limbs, down, period, felt)
        elif self._handed_over:
            estimator.settle(body.limbs, self.odometry.z)
            pose, twist = self.odometry.odom_from_trunk, self.odometry.twist
            estimator.velocity[:2] = Pose2(0.0, 0.0, pose.yaw).apply(np.array(twist[:2]))
        else:
            lowest = body.limbs.feet[:, 2].min()
            estimator.settle(body.limbs, body.robot.legs[0].foot_radius - lowest)
        self.time, self.odometry = now, estimator.odometry(body.limbs)

    def read_fallen(self, now: float, sense: Sense) -> None:
        """Follows the attitude alone: feet off the ground say nothing of the trunk's motion."""
        self._locate(sense)
        self.estimator.velocity[:] = 0.0
        self.time, self.odometry = now, self.estimator.odometry(self.body.limbs)

    def _locate(self, sense: Sense) -> None:
        imu, joints = sense.imu, sense.joints
        assert imu is not None and joints is not None
        if self.time is None:
            yaw = roll_pitch_yaw(imu.orientation / np.linalg.norm(imu.orientation))[2]
            self._heading = self.odometry.odom_from_trunk.yaw - yaw
        self.body.update(imu, self._heading, joints)
