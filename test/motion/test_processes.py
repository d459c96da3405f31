"""Postures and motion processes, judged by the true pose of a posed body."""

import math

import numpy as np
import pytest
import shapely

from quadrille.messages.body import Level, Posture, Skill
from quadrille.messages.motion import Animate, Assume, Style
from quadrille.messages.orders import Stop
from quadrille.motion import processes
from quadrille.motion.hopping import hop_time
from quadrille.motion.mixer import Mixer
from quadrille.motion.process import Frame, Limb
from quadrille.motion.processes.bend import Bend
from quadrille.motion.processes.fall import Fall
from quadrille.motion.processes.flex import Flex
from quadrille.motion.processes.grasp import Grasp
from quadrille.motion.processes.hop import Hop
from quadrille.motion.processes.jump import Jump
from quadrille.motion.processes.lean import Lean
from quadrille.motion.processes.pivot import Pivot
from quadrille.motion.processes.pull import Pull
from quadrille.motion.processes.push import Push
from quadrille.motion.processes.release import Release
from quadrille.motion.processes.rise import Rise
from quadrille.motion.processes.shine import Shine
from quadrille.motion.processes.swing import Swing
from quadrille.motion.processes.turn import Turn
from support.walking import FRAME, START, Walker, straight

RAISED = (0.0, -0.3, -1.5)


@pytest.fixture(params=[Level.KEYFRAME, Level.KINEMATIC])
def walker(request):
    walker = Walker(request.param)
    walker.run(0.2)
    return walker


@pytest.mark.parametrize("model", ["default", "a1", "anymal_c"])
@pytest.mark.parametrize("level", [Level.KEYFRAME, Level.KINEMATIC])
def test_it_sits_lies_and_stands_without_moving_a_foot(level, model):
    walker = Walker(level, model=model)
    feet, standing = walker.feet, walker.body.truth
    truths = {}
    for posture in (Posture.SITTING, Posture.LYING, Posture.STANDING):
        assert 1.2 <= walker.obey(Assume(posture)) < 1.5
        assert walker.estimate.posture is posture
        assert walker.feet == pytest.approx(feet, abs=0.002)
        assert math.dist(walker.estimate.map_from_trunk[:2], START[:2]) < 0.01
        truths[posture] = walker.body.truth
    assert truths[Posture.SITTING].pitch < -0.3
    assert truths[Posture.LYING].z < 0.6 * standing.z
    assert truths[Posture.STANDING] == pytest.approx(standing)


def test_it_stands_up_for_a_course_and_sits_only_after_it(walker):
    walker.obey(Assume(Posture.LYING))
    walker.tell(straight(3, 0.5))
    log = [estimate for _, estimate in walker.run(2)]
    assert log[0].skill is Skill.STAND_UP
    assert all(e.posture is Posture.STANDING for e in log if e.twist.speed)
    assert walker.obey(Assume(Posture.SITTING), 6) > 3
    assert walker.estimate.progress == pytest.approx(3)


def test_contributions_to_the_trunk_add_and_go_when_they_end(walker):
    feet, standing = walker.feet, walker.body.truth
    walker.tell(Animate("a", [Lean(y=0.02, pitch=0.1), Rise(0.03)]))
    walker.obey(Animate("b", [Fall(0.08), Lean(pitch=0.1), Pivot(0.2)], 0.5))
    change = np.subtract(walker.body.truth, standing)
    assert change == pytest.approx([0, 0.02, -0.05, 0, 0.2, 0.2], abs=1e-6)
    assert walker.feet == pytest.approx(feet, abs=1e-4)
    walker.tell(Animate("a"))
    walker.obey(Animate("b"))
    assert walker.body.truth == pytest.approx(standing)


@pytest.mark.parametrize("lean", [Lean(z=5.0), Lean(x=-1.0, roll=3.0), Lean(z=math.nan)])
def test_an_impossible_lean_goes_as_far_as_the_legs_do(walker, lean):
    feet = walker.feet
    assert walker.obey(Animate("a", [lean])) < 2
    assert walker.feet == pytest.approx(feet, abs=0.003)


def test_a_lean_holds_while_it_walks_and_does_not_take_it_off_course(walker):
    course = straight(5, 0.6)
    walker.tell(Animate("a", [Lean(y=0.04, z=-0.04, pitch=0.15)]))
    walker.tell(course)
    walker.run(7)
    x, y, _, _, pitch, _ = walker.body.truth
    assert (x, y - 0.04) == pytest.approx(course.poses[-1, :2], abs=0.025)
    assert pitch == pytest.approx(0.15)


@pytest.mark.parametrize("leg", range(4))
def test_the_weight_leaves_a_leg_before_it_lifts(walker, leg):
    model, feet = walker.locomotion.model, walker.feet
    others = np.delete(feet, leg, axis=0)
    walker.tell(Animate("a", [Flex(leg, (0.0, 0.4, -0.8))]))
    lifted = 0
    for frame in range(60):
        if frame == 30:
            walker.tell(Animate("a"))
        walker.run(FRAME)
        assert np.delete(walker.feet, leg, axis=0) == pytest.approx(others, abs=1e-4)
        if walker.feet[leg, 2] > feet[leg, 2] + 1e-4:
            centre = model.centre_of_gravity(walker.body.angles) + walker.body.truth[:3]
            assert shapely.Polygon(others[:, :2]).contains(shapely.Point(centre[:2]))
            lifted += 1
    assert lifted > 15
    assert walker.feet == pytest.approx(feet, abs=1e-4)
    assert all(walker.estimate.body().support)


def test_a_foot_stays_at_a_point_of_the_map_while_the_trunk_moves(walker):
    point = (START.x + 0.4, START.y + 0.1, 0.2)
    walker.obey(Animate("arm", [Swing(0, point, Frame.MAP)], 0.5))
    walker.tell(Animate("trunk", [Fall(0.06)], 0.5))
    for _ in range(20):
        walker.run(FRAME)
        assert walker.feet[0] == pytest.approx(point, abs=0.005)
    state = walker.estimate.body()
    assert state.feet == pytest.approx(walker.feet, abs=0.005)
    assert state.support == (False, True, True, True)


def test_angles_add_within_the_motors_limits(walker):
    model = walker.locomotion.model
    walker.obey(Animate("a", [Bend(1, RAISED), Flex(1, (0.2, 0.0, 0.1))]))
    walker.run(FRAME)
    before = walker.body.angles
    assert before[3:6] == pytest.approx((0.2, -0.3, -1.4))
    walker.tell(Animate("b", [Flex(1, (0.0, 9.0, -9.0))]))
    walker.run(FRAME)
    assert np.all(np.abs(walker.body.angles - before) <= model.velocity_limits * FRAME + 1e-9)
    walker.run(1)
    assert walker.body.angles[4:6] == pytest.approx([model.upper_limits[4], model.lower_limits[5]])


def test_torques_add_and_do_the_work_of_their_force(walker):
    model = walker.locomotion.model
    walker.obey(Animate("a", [Bend(0, RAISED), Push(0, (10.0, 0.0, 0.0)), Pull(0, 5.0)]))
    walker.run(0.1)
    angles, nudge = walker.body.angles, np.r_[1e-6 * np.array([1, -2, 3]), np.zeros(9)]
    foot, moved = model.kinematics.feet(np.array([angles, angles + nudge]))[:, 0]
    inward = model.legs[0].hip - foot
    force = np.array([10.0, 0, 0]) + 5 * inward / np.linalg.norm(inward)
    torque = walker.locomotion.intent.limbs[0].torque
    assert torque @ nudge[:3] == pytest.approx(force @ (moved - foot), rel=1e-3)


def test_two_front_legs_are_freed_only_when_sitting(walker):
    both = Animate("a", [Bend(0, RAISED), Bend(1, RAISED)])
    assert walker.obey(both, 2) == math.inf
    assert sum(walker.estimate.body().support) == 3
    walker.tell(Assume(Posture.SITTING))
    assert walker.obey(both, 6) < 6
    assert walker.estimate.body().support == (False, False, True, True)
    walker.tell(Animate("a"))
    assert walker.obey(Assume(Posture.STANDING), 6) < 6
    walker.run(0.5)
    assert walker.body.angles == pytest.approx(walker.locomotion.model.standing_pose, abs=1e-3)


def test_a_freed_leg_holds_it_where_it_is(walker):
    walker.obey(Animate("a", [Bend(0, RAISED)]))
    walker.tell(straight(3, 0.5))
    assert walker.run(1)[-1][1].progress == 0
    walker.tell(Animate("a"))
    assert walker.run(5)[-1][1].progress == pytest.approx(3)


@pytest.mark.parametrize(("process", "flights"), [(Jump(0.08), 1), (Hop(0.08, 0.1), 3)])
def test_a_hop_flies_under_gravity(walker, process, flights):
    model, heights = walker.locomotion.model, []
    walker.tell(Animate("a", [process]))
    for _ in range(round(3 * (hop_time(model, 0.08) + 0.1) / FRAME)):
        walker.run(FRAME)
        heights.append((walker.body.truth.z, walker.feet[:, 2].min() - model.legs[0].foot_radius))
    trunk, soles = np.transpose(heights)
    flying = soles > 1e-6
    assert np.sum(flying[1:] & ~flying[:-1]) == flights
    assert (soles.min(), soles.max()) == pytest.approx((0, 0.08), abs=0.003)
    inside = flying[:-2] & flying[2:]
    assert np.diff(trunk, 2)[inside] / FRAME**2 == pytest.approx(-9.81)


def test_a_stop_ends_every_process_but_drops_nothing(walker):
    standing = walker.body.truth
    walker.obey(Animate("a", [Bend(0, RAISED), Grasp(0), Turn(9.0, 0.3), Shine(0.5), Fall(0.05)]))
    extras = walker.actuation.extras
    assert (extras.pan, extras.tilt, extras.light) == pytest.approx((math.pi, 0.3, 0.5), abs=1e-3)
    walker.tell(Stop(True))
    walker.tell(Animate("b", [Fall(0.05)]))
    walker.run(1.5)
    assert walker.body.truth == pytest.approx(standing)
    assert walker.actuation.extras.grips == (True, False, False, False)
    walker.tell(Stop(False))
    walker.obey(Animate("a", [Release(0)]))
    assert not any(walker.actuation.extras.grips)


def test_styles_multiply(walker):
    standing = walker.body.truth.z
    walker.tell(Style("mood", height=0.9, timing=1.25, swing_height=0.5))
    walker.tell(Style("ground", timing=1.2))
    walker.tell(straight(9, 0.3))
    walker.run(2)
    lifts = []
    for _ in range(150):
        walker.run(FRAME)
        lifts.append(walker.feet[0, 2] - walker.locomotion.model.legs[0].foot_radius)
    up = np.array(lifts) > 0.005
    assert np.sum(up[1:] & ~up[:-1]) == pytest.approx(6 / (0.4 * 1.5), abs=1)
    assert max(lifts) == pytest.approx(0.03, abs=0.004)
    assert walker.body.truth.z == pytest.approx(0.9 * standing)


def test_each_of_the_papers_processes_has_a_bit_in_its_limbs_vector():
    paper = "rise fall jump swing hop lean pivot flex bend turn push pull grasp release"
    assert set(paper.split()) <= {kind.__name__.lower() for kind in processes.PROCESSES}
    mixer = Mixer(Walker(Level.KEYFRAME).locomotion.model)
    mixer.take(Animate("a", [Rise(0.01), Bend(2, RAISED)]))
    mixer.take(Animate("b", [Flex(2, RAISED)]))
    vectors = mixer.bit_vectors()
    assert {limb: bits.bit_count() for limb, bits in vectors.items()} == {Limb.TRUNK: 1, Limb.RL: 2}


def test_software_that_restarts_stands_a_sitting_body_up_gradually(walker):
    standing = walker.body.truth
    walker.obey(Assume(Posture.SITTING))
    walker.boot(2)
    pitches = [walker.body.truth.pitch]
    for _ in range(30):
        walker.run(FRAME)
        pitches.append(walker.body.truth.pitch)
    assert np.diff(pitches).max() < 0.25
    assert walker.body.truth == pytest.approx(standing)
