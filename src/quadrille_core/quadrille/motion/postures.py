"""Sitting and lying, as offsets of the trunk over feet that stay where they stood."""

from __future__ import annotations

import functools
import math

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import Array
from quadrille.messages.body import NO_OFFSET, Offset, Posture
from quadrille.motion.settings import skill_settings
from quadrille.motion.trunk import added
from quadrille.spatial import matrix, to_child

REACH_TOLERANCE = 1e-3  # m
HALVINGS = 7


@functools.cache
def posture_offset(model: RobotModel, posture: Posture) -> Offset:
    """As in config/skills.yaml, or as far toward that as this robot's joints allow."""
    if posture is Posture.STANDING:
        return NO_OFFSET
    settings, height = skill_settings(), model.standing_height
    wanted = settings.sitting if posture is Posture.SITTING else settings.lying
    front, rear = (float(model.legs[leg].shoulder[0]) for leg in (0, 2))
    slope = min((wanted.front - wanted.rear) * height / (front - rear), math.sin(math.pi / 4))
    z = (wanted.rear - 1) * height - slope * rear
    return within_reach(model, Offset(-wanted.back * height, 0.0, z, 0.0, -math.asin(slope)))


def feet_under(model: RobotModel, offset: Offset, feet: Array | None = None) -> Array:
    """Those feet (4, 3), or else the standing ones, seen from a trunk that has this offset."""
    return to_child(matrix(*offset), model.standing_feet if feet is None else feet)


def planted_angles(model: RobotModel, offset: Offset) -> Array:
    """The twelve joint angles of a robot that stands with this offset."""
    return model.kinematics.inverse(feet_under(model, offset))


def within_reach(model: RobotModel, offset: Offset, start: Offset = NO_OFFSET) -> Offset:
    """The offset, or the last on the way from `start` that leaves every foot on the ground."""
    if _reachable(model, offset):
        return offset
    share, step = 0.0, 1.0
    for _ in range(HALVINGS):
        step /= 2
        share += step * _reachable(model, between(start, offset, share + step))
    return between(start, offset, share)


def between(start: Offset, end: Offset, share: float) -> Offset:
    return added(start, added(end, start, -1.0), share)


def _reachable(model: RobotModel, offset: Offset) -> bool:
    feet, kinematics = feet_under(model, offset), model.kinematics
    return bool(np.abs(kinematics.feet(kinematics.inverse(feet)) - feet).max() < REACH_TOLERANCE)
