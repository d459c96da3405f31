"""Attitudes, against Pinocchio's."""

import math

import numpy as np
import pinocchio
import pytest

from quadrille.spatial import quaternion, roll_pitch_yaw


def test_roll_pitch_and_yaw_are_pinocchios():
    for xyzw in np.random.default_rng(0).normal(size=(200, 4)):
        xyzw /= np.linalg.norm(xyzw)
        expected = pinocchio.rpy.matrixToRpy(pinocchio.Quaternion(xyzw).matrix())
        assert roll_pitch_yaw(xyzw) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("pitch", [math.pi / 2, -math.pi / 2])
def test_the_angles_of_a_vertical_trunk_give_its_attitude_back(pitch):
    angles = roll_pitch_yaw(quaternion(0.4, pitch, -1.1))
    expected = pinocchio.rpy.rpyToMatrix(0.4, pitch, -1.1)
    assert pinocchio.rpy.rpyToMatrix(*angles) == pytest.approx(expected, abs=1e-9)
