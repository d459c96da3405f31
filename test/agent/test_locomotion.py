"""Locomotion in a closed loop with a posed body."""

import math

import numpy as np
import pytest

from quadrille.messages.body import Level
from quadrille.messages.orders import Stop
from quadrille.motion.keyframe import KeyframeMechanism
from quadrille.motion.mechanism import MechanismType
from quadrille.registry import registry
from support.walking import FRAME, Walker, circuit


@pytest.mark.parametrize("level", [Level.KEYFRAME, Level.KINEMATIC])
def test_it_follows_a_course_and_knows_where_it_is(level):
    walker, course = Walker(level), circuit(30)
    walker.tell(course)
    log = walker.run(33)
    errors = np.array([np.subtract(pose[:2], told.map_from_trunk[:2]) for pose, told in log])
    assert np.sqrt(np.mean(np.sum(errors**2, axis=1))) < 0.013
    assert np.linalg.norm(np.diff(errors, axis=0), axis=1).max() < 0.003
    assert math.dist(walker.pose[:2], course.poses[-1, :2]) < 0.05
    last, node = log[-1][1], walker.locomotion
    assert (last.course, last.progress, last.twist.speed) == (1, pytest.approx(30), 0)
    by_tf = node.map_from_odom.compose(node.odometry.odom_from_trunk)
    assert by_tf == pytest.approx(last.map_from_trunk)


def test_each_sense_gets_one_actuation_and_each_frame_one_estimate(monkeypatch):
    monkeypatch.setattr(KeyframeMechanism, "level", Level.DYNAMIC)
    monkeypatch.setitem(
        registry().mechanisms, "dynamic", MechanismType(Level.DYNAMIC, KeyframeMechanism)
    )
    walker = Walker(Level.KEYFRAME, speed=0.3)
    walker.tell(circuit(10))
    assert max(estimate.twist.speed for _, estimate in walker.run(5)) == pytest.approx(0.3)


def test_a_stop_brakes_and_a_release_alone_moves_nothing():
    walker, course = Walker(Level.KINEMATIC), circuit(30)
    walker.tell(course)
    walker.run(3)
    walker.tell(Stop(True))
    walker.tell(course)
    speeds = [estimate.twist.speed for _, estimate in walker.run(1)]
    assert speeds[:4] == pytest.approx(speeds[0] - np.arange(4) * FRAME, abs=1e-3)
    halted = walker.pose
    walker.tell(Stop(False))
    walker.tell(course)
    assert walker.run(2)[-1][1].course == 0
    assert walker.pose == halted


def test_after_a_restart_it_is_not_ready_until_it_has_a_fix():
    walker = Walker(Level.KEYFRAME)
    walker.tell(circuit(4))
    walker.run(6)
    walker.boot(2)
    log = walker.run(1)
    assert not log[0][1].ready
    assert log[-1][1].ready
    assert all(math.dist(pose[:2], e.map_from_trunk[:2]) < 0.08 for pose, e in log if e.ready)


def test_joint_states_are_those_of_the_odometrys_instant():
    walker = Walker(Level.KINEMATIC)
    walker.tell(circuit(10))
    walker.run(2)
    before = walker.body.angles
    walker.run(FRAME)
    joints = walker.locomotion.joints()
    assert joints.position == pytest.approx(before)
    assert joints.position + joints.velocity * FRAME == pytest.approx(walker.body.angles)


def test_a_restart_in_mid_stride_brakes_within_the_limits():
    walker = Walker(Level.KINEMATIC)
    walker.tell(circuit(10))
    walker.run(3)
    speed = walker.locomotion.command.speed
    walker.boot(2)
    walker.run(FRAME)
    assert walker.locomotion.command.speed == pytest.approx(speed - FRAME, abs=0.01)
