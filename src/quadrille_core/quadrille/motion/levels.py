"""The mechanism of each level, and the handover from one to the next."""

from __future__ import annotations

from dataclasses import replace

from quadrille.body.model import RobotModel
from quadrille.geometry import Pose2
from quadrille.messages.body import Level, Odometry, Sense
from quadrille.motion.keyframe import KeyframeMechanism
from quadrille.motion.kinematic import KinematicMechanism
from quadrille.motion.mechanism import Handover, Mechanism, MechanismType


def _dynamic(model: RobotModel, start: Pose2, handover: Handover | None) -> Mechanism:
    from quadrille.motion.dynamic.mechanism import DynamicMechanism  # its solvers load slowly

    return DynamicMechanism(model, start, handover)


MECHANISMS = {
    Level.KEYFRAME.value: MechanismType(Level.KEYFRAME, KeyframeMechanism),
    Level.KINEMATIC.value: MechanismType(Level.KINEMATIC, KinematicMechanism),
    Level.DYNAMIC.value: MechanismType(Level.DYNAMIC, _dynamic),
}


def make_mechanism(
    level: Level, model: RobotModel, start: Pose2, handover: Handover | None = None
) -> Mechanism:
    """Builds the built-in mechanism of that level."""
    return MECHANISMS[level].make(model, start, handover)


def level_of_body(sense: Sense, level: Level) -> Level:
    """The level that suits the body that gave these readings, which is `level` if that does."""
    if sense.odometry is not None:
        return Level.KINEMATIC if level is Level.DYNAMIC else level
    return level if sense.imu is None else Level.DYNAMIC


class Splice:
    """Joins a new body's odometry to the old one's, so that `odom` does not jump."""

    def __init__(self, old: Odometry, new: Odometry) -> None:
        self._old_from_new = old.odom_from_trunk.compose(new.odom_from_trunk.inverse())
        self._rise = old.z - new.z
        self._given: Odometry | None = None
        self._joined = old

    def join(self, sense: Sense) -> Sense:
        if sense.odometry is not None and sense.odometry is not self._given:
            self._given = given = sense.odometry
            pose = self._old_from_new.compose(given.odom_from_trunk)
            self._joined = replace(given, odom_from_trunk=pose, z=given.z + self._rise)
        return Sense(sense.imu, sense.joints, self._joined)
