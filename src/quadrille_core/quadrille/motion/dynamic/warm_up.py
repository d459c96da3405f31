"""Runs each compiled kernel once, so that a robot never stops to compile while it stands."""

from __future__ import annotations

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import Pose2
from quadrille.limits import limits
from quadrille.messages.body import Imu, Joints, Sense
from quadrille.motion.dynamic.mechanism import DynamicMechanism
from quadrille.motion.dynamic.vectors import GRAVITY, UP
from quadrille.motion.mechanism import Intent


def warm_up(model: RobotModel) -> None:
    """The first time on a machine this takes about ten seconds; afterwards it loads from disk."""
    mechanism, period = DynamicMechanism(model, Pose2(0.0, 0.0)), limits().rates.control
    imu = Imu(np.array([0.0, 0.0, 0.0, 1.0]), np.zeros(3), GRAVITY * UP)
    sense = Sense(imu, Joints(model.standing_pose.copy(), np.zeros(12), np.ones(12)))
    for step in range(round(limits().rates.frame / period) + 2):  # the second plan learns the load
        mechanism.observe(step * period, sense)
        mechanism.act(Intent(), period)
