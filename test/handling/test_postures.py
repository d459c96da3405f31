"""The posture solver, against the model's own kinematics."""

import numpy as np
import pinocchio
import pytest

from quadrille.spatial import pose_at, to_child, to_parent
from quadrille.tasks.handling.arm import Burden, arm_of, packed
from quadrille.tasks.handling.limb_trajectories import (
    LimbGoal,
    LimbTrajectoryGenerator,
    OutOfReachError,
    Workspace,
    densely,
    overlapped,
)
from quadrille.tasks.handling.postures import solve_posture
from quadrille.world.objects import Kind, Thing

ARM = arm_of("default", 0)
GROUND = -ARM.model.standing_height


def stance_from_trunk(posture):
    return pose_at(posture[:3], 0, posture[4], posture[3])


def foot_at(arm, posture):
    foot = arm.model.kinematics.feet(arm.whole(posture[5:]))[arm.leg]
    return to_parent(stance_from_trunk(posture), foot)


@pytest.mark.parametrize("model", ["default", "go2"])
@pytest.mark.parametrize("goal", [(0.4, 0.1, -0.2), (0.25, 0.38, -0.25), (0.3, 0.3, -0.05)])
def test_a_posture_meets_its_goal_and_balances(model, goal):
    arm = arm_of(model, 0)
    found = solve_posture(arm, arm.terms(packed(())), np.array(goal))
    assert found.met
    assert foot_at(arm, found.posture) == pytest.approx(goal, abs=0.003)
    feet = to_child(stance_from_trunk(found.posture), arm.model.standing_feet)
    angles = arm.model.kinematics.inverse(feet)
    assert arm.model.kinematics.feet(angles)[1:] == pytest.approx(feet[1:], abs=0.001)
    angles[:3] = found.posture[5:]
    dynamics = arm.model.pinocchio
    centre = pinocchio.centerOfMass(
        dynamics, dynamics.createData(), arm.model.configuration(angles)
    )
    x, y, _ = to_parent(stance_from_trunk(found.posture), centre)
    shares = np.linalg.solve(np.c_[arm.model.standing_feet[1:, :2], np.ones(3)].T, (x, y, 1))
    assert shares.min() > 0.05


def test_the_trunk_moves_when_the_limb_alone_cannot_reach():
    low = solve_posture(ARM, ARM.terms(packed(())), np.array([0.25, 0.38, GROUND + 0.03]))
    assert low.met and low.posture[2] < -0.02


def test_a_goal_out_of_reach_is_projected_and_the_constraints_hold():
    found = solve_posture(ARM, ARM.terms(packed(())), np.array([1.5, 0.13, -0.1]))
    assert found.allowed and not found.met
    assert found.foot[0] > 0.55


def test_a_foot_goes_over_a_rim_with_its_knee_clear():
    box = Thing("box", Kind.BOX, (0.4, 0.3, 0.14), 1.0, (0.25, 0.37, GROUND + 0.07))
    generator = LimbTrajectoryGenerator(
        ARM, np.eye(4), Workspace(tuple(("box", solid) for solid in box.solids))
    )
    line = np.array([(0.25, 0.36, GROUND + 0.2), (0.25, 0.36, GROUND + 0.07)])
    (move,) = generator.solve([LimbGoal(line)])
    for posture in densely(np.r_[overlapped(move.transit), move.stroke]):
        knee = ARM.model.links.poses(ARM.whole(posture[5:]))["FL_calf"][:3, 3]
        calf = np.linspace(to_parent(stance_from_trunk(posture), knee), foot_at(ARM, posture), 20)
        assert min(solid.distance(calf).min() for solid in box.solids) > 0.02


def test_a_load_beyond_the_limbs_strength_is_refused():
    generator = LimbTrajectoryGenerator(ARM, np.eye(4), Workspace(()))
    point = np.array([[0.2, 0.37, -0.12]])
    assert generator.solve([LimbGoal(point, burden=Burden((0.05,) * 3, 0.5, (0, 0, -0.05)))])
    with pytest.raises(OutOfReachError, match="too heavy"):
        generator.solve([LimbGoal(point, burden=Burden((0.05,) * 3, 6.0, (0, 0, -0.05)))])


def test_speed_follows_a_bell_curve():
    speeds = np.diff(overlapped(np.array([np.zeros(8), np.ones(8)]), 42)[:, 5])
    assert np.argmax(speeds) == 20
    assert speeds == pytest.approx(speeds[::-1]) and speeds[0] < speeds[20] / 50
