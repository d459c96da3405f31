"""The body of the two cheaper levels."""

import math

import numpy as np
import pinocchio
import pytest

from quadrille.geometry import Pose2, Twist2
from quadrille.messages.body import Actuation, Level
from quadrille.world.scenario import Obstacle, Shape
from support.walking import FRAME, START, Legs


@pytest.mark.parametrize("steps", [1, 7, 100])
def test_a_twist_is_integrated_exactly_whatever_the_step(steps):
    body = Legs(Level.KEYFRAME).body
    for _ in range(steps):
        body.act(Actuation(Level.KEYFRAME, Twist2(1.0, 0.0, 0.5)), math.pi / steps)
    truth = body.truth
    assert (truth.x, truth.y, truth.yaw) == pytest.approx((START.x + 2, START.y + 2, math.pi / 2))


def test_odometry_drifts_slightly():
    legs = Legs(Level.KEYFRAME)
    legs.run(Twist2(1.0), 20)
    assert (
        0.001 < math.dist(legs.body.sense().odometry.odom_from_trunk[:2], legs.body.truth[:2]) < 0.3
    )


@pytest.mark.parametrize("yaw", [0.0, 0.7, 2.0, math.pi])
def test_on_a_slope_it_stands_square_on_its_feet(yaw):
    ramp = Obstacle("ramp", Shape.RAMP, (4, 4, 1), START)
    legs = Legs(Level.KINEMATIC, obstacles=[ramp], start=Pose2(START.x, START.y, yaw))
    normal = np.array([-1, 0, 4]) / math.hypot(1, 4)
    assert pinocchio.rpy.rpyToMatrix(*legs.body.truth[3:])[:, 2] == pytest.approx(normal)
    clearance = (legs.feet - (START.x, START.y, 0.5)) @ normal
    assert clearance == pytest.approx(legs.model.legs[0].foot_radius)


@pytest.mark.parametrize("speed", [0.6, 1.5])
def test_it_rides_over_a_step_without_dragging_or_jumping(speed):
    step = Obstacle("step", Shape.BOX, (1, 2, 0.25), Pose2(START.x + 3, START.y))
    legs = Legs(Level.KEYFRAME, obstacles=[step])
    x, _, z, *_ = np.transpose([legs.body.truth for _ in legs.frames(Twist2(speed), 10)])
    assert (z - 0.25 * (np.abs(x - step.at.x) < 0.5)).min() > 0.15
    assert np.abs(np.diff(z)).max() / FRAME < 2.01
    assert z[-1] == legs.model.standing_height


def test_without_software_it_brakes_and_stays():
    legs = Legs(Level.KINEMATIC)
    legs.run(Twist2(1.0), 2)
    before = legs.body.truth.x
    for _ in range(60):
        legs.body.brake(FRAME)
    assert legs.body.truth.x - before == pytest.approx(0.5, abs=0.03)
    assert legs.body.angles == pytest.approx(legs.model.standing_pose)


def test_a_push_moves_it_the_way_it_was_pushed():
    legs = Legs(Level.KEYFRAME, start=Pose2(0, 0, 1.0))
    legs.body.push((0.0, -12.0, 0.0))
    legs.run(Twist2(), 2)
    assert legs.body.truth.x == pytest.approx(0, abs=1e-9)
    assert -0.2 < legs.body.truth.y < -0.03
