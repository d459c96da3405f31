"""The localiser under odometry as poor as a trotting robot's."""

import math

import numpy as np
import pytest

from quadrille.geometry import Pose2, Twist2
from quadrille.motion.localiser import Localiser
from quadrille.motion.settings import locomotion_settings
from quadrille.motion.trunk import travel
from support.walking import FIX_NOISE, FRAME


def errors_under_drift(seed):
    """At 1 m/s with strides 6% short, a 3% sideways creep and a gyroscope 0.2 degree/s off."""
    rng, truth = np.random.default_rng(seed), Pose2(80.0, -40.0, 3.0)
    odom, localiser = truth, Localiser(truth, locomotion_settings().localiser.dynamic)
    for frame in range(1500):
        speed, yaw_rate = min(frame * FRAME, 1.0), 0.5 * math.sin(frame / 80)
        truth = travel(truth, Twist2(speed, 0, yaw_rate), FRAME)
        odom = travel(odom, Twist2(0.94 * speed, 0.03 * speed, yaw_rate + 0.0035), FRAME)
        localiser.advance(odom, FRAME)
        if frame % 13 == 0:
            localiser.correct(Pose2(*rng.normal(truth, FIX_NOISE).tolist()))
        yield np.subtract(localiser.map_from_trunk[:2], truth[:2])
    assert localiser.map_from_odom.compose(odom) == pytest.approx(localiser.map_from_trunk)


@pytest.mark.parametrize("seed", range(3))
def test_it_keeps_up_with_drift_and_beats_the_fixes(seed):
    errors = np.array(list(errors_under_drift(seed)))
    distances = np.linalg.norm(errors, axis=1)
    assert np.sqrt(np.mean(distances**2)) < math.hypot(*FIX_NOISE[:2])
    assert distances.max() < 0.08
    assert np.linalg.norm(np.diff(errors, axis=0), axis=1).max() < 0.012


def test_a_robot_that_was_carried_away_believes_the_fix():
    localiser = Localiser(Pose2(1, 1), locomotion_settings().localiser.posed)
    localiser.correct(Pose2(5, 2, math.pi / 2))
    localiser.advance(Pose2(2, 1), FRAME)
    assert localiser.map_from_trunk == pytest.approx((5, 3, math.pi / 2))
