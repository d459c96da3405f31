"""Whatever is asked, what comes out obeys config/limits.yaml."""

import math

import numpy as np
import pytest

from quadrille.geometry import Pose2, Twist2
from quadrille.limits import limits
from quadrille.motion.trunk import travel
from quadrille.motion.velocity_limiter import VelocityLimiter

FRAME = 0.04
SLACK = 1 + 1e-6


@pytest.mark.parametrize("top_speed", [0.2, 0.6, 1.0, 3.0])
def test_wild_commands_keep_every_limit_and_a_stop_is_prompt(top_speed):
    allowed, limiter, rng = limits().motion, VelocityLimiter(top_speed), np.random.default_rng(0)
    poses, twists = [Pose2(0, 0)], []
    for _ in range(60):
        for _ in range(3):
            wanted = Twist2(*rng.normal((1, 0, 0), (2, 1, 2)).tolist())
            twists += [limiter.limit(wanted, FRAME) for _ in range(rng.integers(1, 80))]
        braking = max(twists[-1].speed / allowed.acceleration, 0.4)
        twists += [limiter.limit(Twist2(), FRAME) for _ in range(math.ceil(braking / FRAME) + 2)]
        assert twists[-1] == Twist2()
    for twist in twists:
        poses.append(travel(poses[-1], twist, FRAME))
    vx, vy, yaw_rate = np.transpose(twists)
    acceleration = np.linalg.norm(np.diff(np.array(poses)[:, :2], 2, axis=0), axis=1) / FRAME**2
    assert acceleration.max() == pytest.approx(allowed.acceleration, rel=0.01)
    assert np.hypot(vx, vy).max() <= top_speed * SLACK
    assert max(np.abs(vy).max(), -vx.min()) <= allowed.crab_speed * SLACK
    assert np.abs(yaw_rate).max() <= allowed.yaw_rate * SLACK
    assert np.abs(np.diff(yaw_rate)).max() / FRAME <= allowed.yaw_acceleration * SLACK


@pytest.mark.parametrize("wanted", [Twist2(1.0, 0, 0.8), Twist2(-0.4, 0.4), Twist2(0.3, -0.2, 1.5)])
def test_a_lawful_command_is_reached(wanted):
    limiter = VelocityLimiter(1.0)
    assert [limiter.limit(wanted, FRAME) for _ in range(200)][-1] == pytest.approx(wanted)


@pytest.mark.parametrize("nonsense", [math.nan, math.inf])
def test_nonsense_brakes(nonsense):
    limiter = VelocityLimiter(1.0)
    limiter.limit(Twist2(1.0), FRAME)
    assert limiter.limit(Twist2(1.0, nonsense), FRAME) == Twist2()
