"""The mechanism of each level."""

from __future__ import annotations

from quadrille.body.model import RobotModel
from quadrille.geometry import Pose2
from quadrille.messages.body import Level
from quadrille.motion.keyframe import KeyframeMechanism
from quadrille.motion.kinematic import KinematicMechanism
from quadrille.motion.mechanism import Mechanism


def make_mechanism(level: Level, model: RobotModel, start: Pose2) -> Mechanism:
    if level is Level.KEYFRAME:
        return KeyframeMechanism(model, start)
    if level is Level.KINEMATIC:
        return KinematicMechanism(model, start)
    from quadrille.motion.dynamic.mechanism import DynamicMechanism  # its solvers load slowly

    return DynamicMechanism(model, start)
