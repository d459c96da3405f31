"""How fast a robot can travel with no joint faster than its URDF allows."""

from __future__ import annotations

import functools
import math
from typing import NamedTuple

import numpy as np

from quadrille.body.model import RobotModel, load_model
from quadrille.geometry import Twist2
from quadrille.limits import limits
from quadrille.motion.gait import RUN, TROT, Gait, load_gait
from quadrille.motion.settings import locomotion_settings
from quadrille.world.scenario import RobotSpec

EASED_PEAK = 1.5  # a swing's greatest speed over its mean


class MotorLimits(NamedTuple):
    """What the joints' speeds allow a robot."""

    speed: float = math.inf  # m/s
    yaw_rate: float = math.inf  # rad/s
    shortfall: str = ""  # why it cannot side-step and turn as routes assume, if it cannot
    foot_speed: float = math.inf  # m/s past its hip
    foot_turning: float = math.inf  # rad/s about the trunk's middle

    def in_a_walk(self, gait: Gait, twist: Twist2, lever: float) -> float:
        """How fast a walk's short swings let it go that way, with a radian as `lever` metres."""
        if not gait.sway:
            return math.inf
        load = twist.speed / self.foot_speed + abs(twist.yaw_rate) / self.foot_turning
        speed = math.hypot(twist.speed, lever * twist.yaw_rate)
        return speed / (load * _swing_ratio(gait)) if load else math.inf


def motor_limits(robot: RobotSpec) -> MotorLimits:
    """The limits of that robot's motors. A body with a gait of its own is not held to them."""
    return _limits_of(load_model(robot.model)) if robot.joint_control else MotorLimits()


def top_speed(robot: RobotSpec) -> float:
    """The robot's `speed` or the usual one, or what its motors allow if that is less."""
    return min(robot.speed or locomotion_settings().top_speed, motor_limits(robot).speed)


@functools.cache
def _limits_of(model: RobotModel) -> MotorLimits:
    inverses = np.linalg.pinv(model.kinematics.jacobians(model.standing_pose))
    x, y, _ = model.standing_feet.T
    twists = np.array([[(1, 0, 0), (0, 1, 0), (-b, a, 0)] for a, b in zip(x, y, strict=True)])
    # Each joint's share of its limit (12, 3), for a unit speed ahead, aside and in turning.
    loads = np.abs(inverses @ twists.swapaxes(1, 2)).reshape(12, 3) / model.velocity_limits[:, None]
    loads /= locomotion_settings().motor_share
    trot, run = (load_gait(name, model.standing_height) for name in (TROT, RUN))
    foot_speed, _, foot_turning = (1 / loads.max(axis=0)).tolist()
    speed, yaw_rate = foot_speed / _swing_ratio(trot), foot_turning / _swing_ratio(trot)
    if speed >= run.speeds[0]:
        speed = foot_speed / _swing_ratio(run)
    motion = limits().motion
    needs = (loads * (motion.crab_speed, motion.crab_speed, motion.yaw_rate)).max(axis=1)
    joint, excess = int(needs.argmax()), float(needs.max()) * _swing_ratio(trot)
    most, shortfall = model.velocity_limits[joint], ""
    if excess > 1:
        shortfall = (
            f"its URDF limits {model.joint_names[joint]} to {most:g} rad/s, and stepping needs "
            f"{most * excess:.1f}. Correct the URDF, if its motors are faster"
        )
    return MotorLimits(speed, yaw_rate, shortfall, foot_speed, foot_turning)


def _swing_ratio(gait: Gait) -> float:
    """A swinging foot's greatest speed past its hip, over the trunk's speed."""
    return max(EASED_PEAK / (1 - gait.duty) - 1, 1.0)
