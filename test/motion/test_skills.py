"""Gait changes, the locomotion rules, and the ground under the kinematic level."""

import itertools
import math

import numpy as np
import pytest

from quadrille.bench import footing
from quadrille.geometry import Pose2
from quadrille.messages.base import Decision
from quadrille.messages.body import Level, Skill
from quadrille.messages.motion import Fell
from quadrille.messages.travel import Goto, Pace, SpeedLimit
from quadrille.motion.gait import GaitClock, load_gait
from quadrille.world.scenario import Obstacle, Shape, Site
from quadrille.world.terrain import Terrain
from support.runs import order, robot, run_scenario, write_scenario
from support.walking import FRAME, Walker, straight

GAITS = ("walk", "trot", "run", "climb")


@pytest.mark.parametrize(("old", "new"), itertools.permutations(GAITS, 2))
def test_a_gait_changes_from_any_phase_with_no_leg_skipping_or_going_back(old, new):
    step, old, new = 0.004, load_gait(old, 0.31), load_gait(new, 0.31)
    for delay in range(0, 250, 37):
        clock = GaitClock(load_gait("trot", 0.31))
        for _ in range(600 + delay):
            clock.advance(step, True, old)
        swings = []
        for _ in range(700):
            swings.append([swing or 0.0 for swing in clock.swings()])
            clock.advance(step, True, new)
        assert clock.gait is new
        assert (np.diff(swings, axis=0) % 1).max() < 0.05
        for _ in range(600):
            clock.advance(step, False, new)
        assert not clock.running
        assert all(clock.contacts())


def test_feet_stay_put_and_a_walk_is_statically_stable():
    slip, margin, _ = footing.measure(quick=True)
    assert 0 < slip.value < 5
    assert 0 < margin.value < 50


@pytest.mark.parametrize(
    ("verb", "far", "rule", "speed"),
    [
        ("go", 4, "trot", 0.6),
        ("walk", 3, "walk when told to", 0.3),
        ("trot", 4, "trot when told to", 0.6),
        ("run", 15, "run when told to", 2.6),
    ],
)
def test_an_order_names_the_gait_and_the_rules_give_its_speed(tmp_path, verb, far, rule, speed):
    orders = [order("ada", f"{verb} to ({far}, 2)")]
    scenario = write_scenario(tmp_path, [robot("ada", 1, 2)], orders, floor=[17, 4])
    records = run_scenario(scenario, tmp_path / "out")
    records.assert_success({"ada": (far, 2)})
    x = records.tracks["ada"].x
    assert max(x[75:] - x[:-75]) / 3 == pytest.approx(speed, rel=0.07)
    assert next(d["rule"] for d in records.decisions if d["ruleset"] == "locomotion") == rule


def limits_of(said):
    return [message.speed for message in said if isinstance(message, SpeedLimit)]


def test_a_low_battery_adds_a_fact_that_a_charge_deletes():
    walker = Walker(Level.KEYFRAME)
    walker.tell(straight(20, 0.5))
    for charge in (0.5, 0.1, 0.2, 0.3):
        walker.run(1, battery=charge)
    assert limits_of(walker.said) == [0.6, math.inf]
    actions = [message.action for message in walker.said if isinstance(message, Decision)]
    assert [a.split()[0] for a in actions if "saving_energy" in a] == ["add", "delete"]


def test_faster_lifts_the_limit_of_a_walk():
    walker = Walker(Level.KEYFRAME)
    assert limits_of(walker.tell(Goto(1, (9.0, 2.0), gait="walk"))) == [0.3]
    walker.tell(straight(20, 0.3))
    assert walker.run(1)[-1][1].skill is Skill.WALK
    walker.tell(Pace(1.5))
    assert walker.run(1)[-1][1].skill is Skill.TROT
    assert limits_of(walker.said) == [math.inf]


def test_it_breaks_into_a_run_with_a_flight_and_ends_standing():
    walker, skills, flights = Walker(Level.KINEMATIC), [], 0
    walker.tell(straight(9, 2.5))
    for _ in range(260):
        skills.append(walker.run(FRAME)[0][1].skill)
        flights += not any(walker.locomotion.mechanism.clock.contacts())
    skills = [skill for skill in skills if skill in (Skill.TROT, Skill.RUN, Skill.REST)]
    seen = [skill for skill, _ in itertools.groupby(skills)]
    assert seen[-4:] == [Skill.TROT, Skill.RUN, Skill.TROT, Skill.REST]
    assert flights > 3


def test_it_climbs_a_step_and_keeps_out_of_a_gutter():
    obstacles = [
        Obstacle("gutter", Shape.HOLE, (0.12, 3, 0.2), Pose2(4.2, 2, 0.2)),
        Obstacle("step", Shape.PLATFORM, (1.2, 3, 0.12), Pose2(5.6, 2, 0)),
    ]
    terrain = Terrain(Site((50, 50), None, tuple(obstacles)))
    walker, skills = Walker(Level.KINEMATIC, obstacles=obstacles), set()
    walker.tell(straight(11, 0.4))
    for _ in range(290):
        skills.add(walker.run(FRAME)[0][1].skill)
        feet = walker.feet
        soles = feet[:, 2] - walker.locomotion.model.legs[0].foot_radius
        over = soles - terrain.height(feet[:, :2])
        assert over.min() > -0.01
        assert np.abs(over[walker.locomotion.mechanism.clock.contacts()]).max() < 0.01
    assert Skill.CLIMB in skills
    assert walker.pose.x > 6.8


def test_a_fall_is_said_once_and_stops_the_gait():
    walker = Walker(Level.KEYFRAME)
    walker.tell(straight(20, 0.5))
    walker.run(2)
    mechanism = walker.locomotion.mechanism
    mechanism.fallen, mechanism.ready = True, False
    log = walker.run(1)
    assert all(estimate.fallen and not estimate.ready for _, estimate in log)
    assert log[1][0] == log[-1][0]
    assert sum(isinstance(message, Fell) for message in walker.said) == 1
    assert [m.rule for m in walker.said if getattr(m, "ruleset", "") == "balance"] == ["fallen"]
