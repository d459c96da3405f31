"""Laws of the gait clock and of the two cheaper mechanisms."""

import numpy as np
import pytest
from pydantic import ValidationError

from quadrille.errors import InputError
from quadrille.geometry import Pose2, Twist2
from quadrille.messages.body import Level
from quadrille.motion.gait import Gait, GaitClock, load_gait
from quadrille.motion.keyframe import GaitScript
from quadrille.spatial import to_parent
from quadrille.world.scenario import Obstacle, Shape
from support.walking import FRAME, Legs

LEVELS = [Level.KEYFRAME, Level.KINEMATIC]
STILL = Twist2()
TOUR = [Twist2(1.0), Twist2(0.6, 0, 1.2), Twist2(0, 0.4), Twist2(-0.4), Twist2(0, 0, -1.5), STILL]
STROLL = [Twist2(*(0.3 * np.array(twist) * (1, 2, 2)).tolist()) for twist in TOUR]


@pytest.mark.parametrize(("name", "fewest"), [("trot", 2), ("walk", 3)])
def test_feet_are_down_for_the_duty_and_all_down_at_rest(name, fewest):
    clock, contacts = GaitClock(load_gait(name, 0.31)), []
    for _ in range(4437):
        clock.advance(0.001, stepping=True)
        contacts.append(clock.contacts())
        assert [swing is None for swing in clock.swings()] == contacts[-1]
    assert np.mean(contacts[:4400], axis=0) == pytest.approx(clock.gait.duty, abs=0.005)
    assert np.sum(contacts, axis=1).min() == fewest
    for _ in range(1100):
        clock.advance(0.001, stepping=False)
    assert not clock.running
    assert all(clock.contacts(ahead=0.1))


def test_bad_gaits_and_scripts_are_refused():
    with pytest.raises(InputError, match='Did you mean "trot"'):
        load_gait("trott", 0.31)
    with pytest.raises(ValidationError, match="every foot must be down"):
        Gait.model_validate(load_gait("trot", 0.31).model_dump() | {"offsets": [0, 0.9, 0, 0]})
    with pytest.raises(ValidationError, match="each next one later"):
        GaitScript(stance=[(0, 0, 0), (0.5, 0, 0), (0.2, 0, 0)], swing=[(0, 0, 0)])


def worst_slip(legs, tour, gait):
    """The farthest that a foot strays from where it touched down, in the map frame."""
    landed, worst = [None] * 4, 0.0
    for twist in tour:
        for _ in legs.frames(twist, 2.0, gait):
            feet = legs.feet
            for leg, down in enumerate(legs.mechanism.clock.contacts()):
                if not down:
                    landed[leg] = None
                elif landed[leg] is None:
                    landed[leg] = feet[leg]
                else:
                    worst = max(worst, np.linalg.norm(feet[leg] - landed[leg]))
    return worst


@pytest.mark.parametrize("gait", ["trot", "walk"])
@pytest.mark.parametrize("model", ["default", "go2", "anymal_c"])
def test_a_planted_foot_does_not_slide_at_the_kinematic_level(model, gait):
    tour = STROLL if gait == "walk" else TOUR
    if (model, gait) == ("anymal_c", "walk"):  # its motors turn it no faster than this in a walk
        tour = [twist._replace(yaw_rate=twist.yaw_rate / 2) for twist in tour]
    assert worst_slip(Legs(Level.KINEMATIC, model), tour, gait) < 0.001


def test_key_frames_match_the_speed_but_do_not_pin_the_feet():
    legs = Legs(Level.KEYFRAME)
    assert worst_slip(legs, TOUR, "trot") > 0.005
    legs.run(Twist2(0.6), 1.0)
    assert worst_slip(legs, [Twist2(0.6)], "trot") < 0.005


def test_feet_hold_on_a_ramp_met_at_an_angle():
    ramp = Obstacle("ramp", Shape.RAMP, (6, 6, 1.6), Pose2(7, 3, 0.4))
    legs = Legs(Level.KINEMATIC, obstacles=[ramp])
    assert worst_slip(legs, [Twist2(0.6)] * 3, "trot") < 0.005
    assert legs.body.truth.z > 0.7


def test_a_push_makes_it_step_and_then_stand():
    legs = Legs(Level.KINEMATIC)
    legs.body.push((0.0, 12.0, 0.0))
    assert not all(all(legs.mechanism.clock.contacts()) for _ in legs.frames(STILL, 0.5))
    legs.run(STILL, 2.0)
    assert not legs.mechanism.clock.running


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("model", ["default", "a1", "go2"])
def test_limbs_keep_to_the_motors_limits_and_end_standing(level, model):
    legs, angles, soles = Legs(level, model), [], []
    for twist, gait in [(twist, "trot") for twist in TOUR] + [(twist, "walk") for twist in STROLL]:
        for _ in legs.frames(twist, 2.0, gait):
            angles.append(legs.body.angles)
            soles.append(legs.feet[:, 2] - legs.model.legs[0].foot_radius)
    angles.append(legs.run(STILL, 2.0, gait)[-1].limbs())
    assert np.all(np.abs(np.diff(angles, axis=0)) / FRAME < legs.model.velocity_limits)
    assert np.min(soles) > -1e-6
    assert np.max(soles, axis=0).min() > 0.04
    assert np.sort(soles, axis=1)[:, 1].max() < 1e-6, "two feet are always down"
    assert angles[-1] == pytest.approx(legs.model.standing_pose)


@pytest.mark.parametrize("level", LEVELS)
def test_limbs_read_late_are_those_read_at_once(level):
    prompt = [actuation.limbs() for actuation in Legs(level).frames(Twist2(0.5, 0.1, 0.4), 1.0)]
    late = [actuation.limbs() for actuation in Legs(level).run(Twist2(0.5, 0.1, 0.4), 1.0)]
    assert np.array_equal(prompt, late)


def reach(solid, trunk_from_link):
    """The greatest |x| and |y| of a primitive shape."""
    pose, half = trunk_from_link @ solid.link_from_solid, solid.size / 2
    if solid.kind == "box":
        return np.abs(to_parent(trunk_from_link, solid.outline())).max(axis=0)[:2]
    along = np.abs(pose[:2, 2]) * (solid.kind == "cylinder")
    return np.abs(pose[:2, 3]) + along * half[2] + np.sqrt(1 - np.minimum(along**2, 1)) * half[0]


@pytest.mark.parametrize("level", LEVELS)
def test_our_robot_trots_inside_its_footprint(level):
    legs = Legs(level)
    for twist in (Twist2(1.2), STILL):
        for _ in legs.frames(twist, 2.0):
            poses = legs.model.links.poses(legs.body.angles)
            farthest = np.max([reach(s, poses[s.link]) for s in legs.model.visuals], axis=0)
            assert np.all(2 * farthest <= np.add((0.70, 0.32), 1e-9))


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("twist", [Twist2(0, 0.4), Twist2(0, 0, 1.5), Twist2(0.6, 0, 1.2)])
def test_its_feet_stay_near_the_footprint_when_it_turns_or_side_steps(level, twist):
    legs = Legs(level)
    for _ in legs.frames(twist, 3.0):
        feet = legs.model.kinematics.feet(legs.body.angles)
        assert np.abs(feet[:, 1]).max() + legs.model.legs[0].foot_radius < 0.16 + 0.03
