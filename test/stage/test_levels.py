"""Robots on `auto`: the sophistication rules, the camera and handovers."""

import itertools
import logging

import numpy as np
import pytest

from quadrille.bench import levels
from quadrille.errors import InputError
from quadrille.messages.body import Camera, Level
from quadrille.stage.gazebo import server
from quadrille.stage.inputs import read_scenario
from support.runs import open_run, order, robot, run_scenario, write_scenario
from support.walking import FRAME, Walker, straight

ASIDE = {"at": [5, 0.5, 1], "toward": [5, 3, 0], "field_of_view": 2.5}


def spells(track):
    return [level for level, _ in itertools.groupby(track.level)]


def camera_at(x, toward):
    return Camera((x, 2.0, 1.0), (toward, 2.0, 0.0))


@pytest.fixture
def no_gazebo(monkeypatch):
    monkeypatch.setattr(server.shutil, "which", lambda _: None)


def test_out_of_sight_it_travels_without_limbs():
    walker = Walker(None)
    walker.tell(straight(10, 0.6))
    walker.run(3, camera=camera_at(-5, -9))
    assert (walker.actuation.level, walker.actuation.limbs) == (Level.KEYFRAME, None)
    assert walker.estimate.twist.speed == pytest.approx(0.6, abs=0.05)
    walker.run(0.5, camera=camera_at(-5, 0))
    assert walker.actuation.level is Level.KINEMATIC
    assert walker.actuation.limbs is not None


def test_a_camera_that_hovers_at_a_threshold_makes_one_change():
    walker = Walker(None)
    log = [walker.run(1.5, camera=camera_at(-12 + 0.5 * (-1) ** n, 0))[-1][1] for n in range(8)]
    assert [e.level for e in log] == [Level.KINEMATIC] + [Level.KEYFRAME] * 7


def test_between_the_cheap_levels_the_stride_goes_on():
    walker, feet, seen = Walker(None), [], set()
    walker.tell(straight(20, 0.6))
    for frame in range(400):
        walker.run(FRAME, camera=camera_at(-20 if frame // 43 % 2 else -3, 9))
        feet.append(walker.feet)
        seen.add(walker.actuation.level)
    assert seen == {Level.KEYFRAME, Level.KINEMATIC}
    assert np.linalg.norm(np.diff(feet, axis=0), axis=2).max() < 0.11  # a swing's own top speed


def test_unwatched_on_flat_ground_nothing_asks_for_gazebo(tmp_path, no_gazebo, caplog):
    scenario = write_scenario(tmp_path, [robot("ada", 1, 2)], [order("ada", "go to (3, 2)")])
    assert spells(run_scenario(scenario, tmp_path / "out").tracks["ada"]) == ["kinematic"]
    assert not caplog.records


def test_without_gazebo_it_says_so_once_and_a_named_level_holds(tmp_path, no_gazebo, caplog):
    robots = [robot("ada", 4, 2), robot("bo", 4, 3), robot("cy", 6, 1, level="keyframe")]
    scenario = write_scenario(tmp_path, robots, [order("ada", "go to (6, 2)")], camera=ASIDE)
    with caplog.at_level(logging.WARNING):
        records = run_scenario(scenario, tmp_path / "out")
    records.assert_success()
    assert [spells(records.tracks[name]) for name in ("ada", "cy")] == [["kinematic"], ["keyframe"]]
    assert ["no `gz` on PATH" in record.message for record in caplog.records] == [True]


def test_a_camera_that_follows_moves_toward_the_action(tmp_path):
    camera = {"at": [2, -6, 3], "toward": [2, 3], "follows": True}
    robots, orders = [robot("ada", 2, 3), robot("bo", 8, 4)], [order("bo", "sit")]
    with open_run(write_scenario(tmp_path, robots, orders, camera=camera)) as run:
        run.step_to(5)
        moved = run.stage.switcher.camera
    assert moved.target[:2] == pytest.approx((8, 4), abs=0.1)
    assert np.subtract(moved.position, moved.target) == pytest.approx((0, -9, 3))


@pytest.mark.parametrize(
    ("camera", "complaint"),
    [
        ({"at": [1, 2, 0], "toward": [1, 2]}, "its own place"),
        ({**ASIDE, "field_of_view": 70}, "radians"),
        ({"at": [1, 2]}, "toward"),
    ],
)
def test_a_bad_camera_is_refused(tmp_path, camera, complaint):
    with pytest.raises(InputError, match=complaint):
        read_scenario(write_scenario(tmp_path, [robot("ada", 1, 2)], camera=camera))


@pytest.mark.gazebo
def test_it_is_dynamic_only_while_it_passes_the_camera(tmp_path):
    ada, orders = robot("ada", 1, 2.5, speed=1.0), [order("ada", "go to (11, 2.5)")]
    scenario = write_scenario(tmp_path, [ada], orders, camera=ASIDE, floor=[12, 5])
    records = run_scenario(scenario, tmp_path / "out")
    records.assert_success({"ada": (11, 2.5)})
    track = records.tracks["ada"]
    assert spells(track).count("dynamic") == 1
    near = track.x[track.level == "dynamic"]
    assert (near[0], near[-1]) == pytest.approx((3.0, 8.5), abs=0.4)


@pytest.mark.gazebo
def test_a_push_is_met_under_physics(tmp_path):
    push = {"push": "ada", "time": 2, "impulse": [0, 12, 0]}
    orders = [order("ada", "go to (6, 2)")]
    scenario = write_scenario(tmp_path, [robot("ada", 1, 2)], orders, faults=[push])
    records = run_scenario(scenario, tmp_path / "out")
    records.assert_success({"ada": (6, 2)})
    assert spells(records.tracks["ada"]) == ["kinematic", "dynamic", "kinematic"]


@pytest.mark.gazebo
def test_position_and_velocity_carry_across_handovers():
    seen = levels.hand_over(6)
    assert (seen.count, seen.falls) == (6, 0)
    assert seen.position_jump < 0.02
    assert seen.velocity_jump < 0.15
