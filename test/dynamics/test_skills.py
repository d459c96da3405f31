"""Postures, free legs, gaits and falls under physics, judged by Gazebo's truth."""

import numpy as np
import pinocchio
import pytest
import shapely

from quadrille.messages.body import Offset, Posture
from quadrille.motion.mechanism import LimbCommand
from support.trotting import FRAME, Trotter, tilt

pytestmark = pytest.mark.gazebo

RAISED = LimbCommand(np.array([0.0, -0.5, -1.2]), np.zeros(3), np.zeros(3))


def feet(robot):
    state = robot.body.report.state
    rotation = pinocchio.Quaternion(state.orientation).matrix()
    return state.position + robot.model.kinematics.feet(state.joint_position) @ rotation.T


def hold(robot, seconds, **wishes):
    robot.wishes = wishes
    return robot.go(seconds)


def test_it_leans_and_then_holds_out_a_leg(arena):
    ada, lean = Trotter(arena), np.array([0.04, 0.04, -0.04, 0.2, 0.2, 0.2])
    standing = np.array(ada.body.truth)
    for share in (*np.linspace(0, 1, 13), *[1] * 12):
        hold(ada, FRAME, trunk=Offset(*share * lean))
    assert ada.body.truth - standing == pytest.approx(lean, abs=0.015)
    for share in np.linspace(1, 0, 13):
        hold(ada, FRAME, trunk=Offset(*share * lean))
    places = feet(ada)
    hold(ada, 1.6, limbs=(RAISED, None, None, None))
    assert ada.mechanism.free == (True, False, False, False)
    assert ada.body.report.state.joint_position[:3] == pytest.approx(RAISED.angles, abs=0.01)
    hold(ada, 1.6)
    assert feet(ada) == pytest.approx(places, abs=0.02)


@pytest.mark.parametrize("model", ["default", "go2"])
def test_it_sits_frees_both_front_feet_lies_down_and_stands_up(arena, model):
    ada = Trotter(arena, model=model)
    hold(ada, 1.6, posture=Posture.SITTING)
    assert ada.mechanism.posture is Posture.SITTING
    assert ada.body.truth.pitch < -0.5
    reared = hold(ada, 3.2, posture=Posture.SITTING, limbs=(RAISED, RAISED, None, None))
    assert feet(ada)[:2, 2].min() > 0.3
    assert tilt(reared) < 0.8
    hold(ada, 2.4, posture=Posture.SITTING)
    assert hold(ada, 1.6, posture=Posture.LYING).z[-1] < 0.15
    assert hold(ada, 1.6).z[-1] == pytest.approx(ada.model.standing_height, abs=0.015)


def test_a_hop_takes_every_foot_off_the_ground(arena):
    ada, lowest = Trotter(arena), []
    for _ in range(40):
        hold(ada, FRAME, hop=0.08)
        lowest.append(feet(ada)[:, 2].min() - ada.model.legs[0].foot_radius)
    assert max(lowest) > 0.05
    assert ada.body.truth.z == pytest.approx(ada.model.standing_height, abs=0.015)


def test_a_walk_keeps_the_centre_of_gravity_over_the_feet_that_are_down(arena):
    ada = Trotter(arena)
    ada.wishes, model = {"gait": "walk"}, ada.model
    ada.go(2.0, vx=0.3)
    for _ in range(30):
        ada.go(FRAME, vx=0.3)
        state, places = ada.body.report.state, feet(ada)
        pose = model.configuration(state.joint_position)
        pose[:3], pose[3:7] = state.position, state.orientation
        centre = pinocchio.centerOfMass(model.pinocchio, model.pinocchio.createData(), pose)
        down = places[places[:, 2] < model.legs[0].foot_radius + 0.003, :2]
        assert shapely.MultiPoint(down).convex_hull.contains(shapely.Point(centre[:2]))


def test_it_changes_gait_in_mid_stride_and_turns_while_running(arena):
    ada = Trotter(arena, at=(2, 6, 0))
    for gait, seconds, speed, turn in [
        ("walk", 1.0, 0.3, 0),
        ("trot", 1.32, 1.3, 0),
        ("run", 1.4, 2.5, 0),
        ("run", 1.4, 2.5, 0.38),
        ("trot", 1.4, 1.2, 0),
        ("climb", 2.4, 0, 0),
    ]:
        ada.wishes = {"gait": gait}
        record = ada.go(seconds, speed, 0, turn)
        assert tilt(record) < 0.2
        assert np.abs(record.vx - record.want_vx).max() < 0.4
    assert ada.body.truth.yaw == pytest.approx(0.53, abs=0.1)
