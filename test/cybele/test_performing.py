"""Scripts on the stage: alone, together, and taught by example."""

import math
import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from quadrille.errors import InputError
from quadrille.messages.orders import Stop
from support.bags import joint_tracks
from support.runs import (
    ROOT,
    Records,
    open_run,
    order,
    quadrille,
    robot,
    run_scenario,
    write_scenario,
)
from support.scripts import FIGURE_7, begun, onset, perform

QUADRILLE = ROOT / "config" / "shows" / "quadrille.yaml"
PAIR = [robot("ada", 2, 2), robot("bo", 2, 4)]


@pytest.mark.parametrize(
    "level", ["keyframe", "kinematic", pytest.param("dynamic", marks=pytest.mark.gazebo)]
)
def test_figure_7_runs_unchanged(tmp_path, level):
    records = perform(tmp_path, FIGURE_7, [robot("Jack", 3, 3, level=level)])
    records.assert_success({"Jack": (3, 3)}, 0.08)
    track = records.tracks["Jack"]
    assert set(track.level) == {level}
    extremes = (track.x.min(), track.y.min(), track.yaw.min(), track.yaw[-1])
    assert extremes == pytest.approx((2.6, 2.8, -math.pi / 2, 0), abs=0.08)
    assert track.pitch.max() > 0.06
    assert np.ptp([d["t"] - d["facts"]["start"] for d in begun(records)]) < 0.2


def test_every_bundled_motion_shows_in_the_body(tmp_path):
    script = "bow(); wave(); jump(2); sit(); lie(); run(4); [ walk(4); turnleft(); ]"
    records = perform(tmp_path, script, joints=True)
    records.assert_success()
    track, (times, joints) = records.tracks["ada"], joint_tracks(records.folder, "ada")
    starts = {d["action"]: d["t"] for d in begun(records)}

    def during(motion, seconds):
        return track[(track.t >= starts[motion]) & (track.t <= starts[motion] + seconds)]

    assert during("bow", 2.5).pitch.max() == pytest.approx(0.3, abs=0.02)
    assert np.ptp(joints["FR_hip_joint"][abs(times - starts["wave"] - 2) < 0.8]) > 0.3
    assert np.count_nonzero(np.diff(during("jump", 3.6).z > 0.36)) == 4
    assert during("sit", 1.2).pitch[-1] < -0.4
    assert during("lie", 1.2).z[-1] < 0.17
    assert np.diff(during("run", 3).x).max() / 0.04 > 0.9
    assert (track.y[-1] > 3.3, track.yaw[-1]) == (True, pytest.approx(math.pi / 2, abs=0.06))


def test_english_and_readings_steer_a_script(tmp_path):
    script = """
    var there = false;
    [ { ada."go to the dock"; there = true; } while (!there) bo.shake(); ]
    while (bo.x < ada.x - 1.3) bo.walk(3);"""
    records = perform(tmp_path, script, PAIR, places={"dock": [5, 2]})
    records.assert_success({"ada": (5, 2), "bo": (3.8, 4)})
    assert 3 <= [d["action"] for d in begun(records, "bo")].count("shake") <= 6


def test_a_path_is_cut_short_by_what_the_script_learns_on_the_way(tmp_path):
    script = "[ walk(25); { while (self.x < 4) delay(0.2); bow() : weight = 1; } ]"
    records = perform(tmp_path, script)
    records.assert_success()
    assert 4 < records.position("ada")[0] < 4.5
    assert records.tracks["ada"].pitch.max() > 0.25


def test_an_endless_script_runs_until_the_time_limit(tmp_path):
    records = perform(tmp_path, "while (true) { delay(49); nod(); }", time_limit=160)
    assert records.statuses == ["timed_out"]
    assert [d["facts"]["start"] for d in begun(records)] == [49, 99, 149]


def spreads(records):
    """For each instant at which several robots begin a motion: by their decisions, and in truth."""
    together = defaultdict(dict)
    for decision in begun(records):
        together[decision["facts"]["start"]].setdefault(decision["robot"], decision)
    for starts in together.values():
        times = [decision["t"] for decision in starts.values()]
        for motion in {decision["action"] for decision in starts.values()} - {"stand", "wave"}:
            alike = [name for name in starts if starts[name]["action"] == motion]
            yield np.ptp(times), np.ptp([onset(records.tracks[name], min(times)) for name in alike])


def assert_danced(records, in_truth=0.05):
    records.assert_success(
        {"ada": (5.1, 3.5), "bo": (3.5, 5.1), "cy": (1.9, 3.5), "dee": (3.5, 1.9)}
    )
    decided, seen = np.max(list(spreads(records)), axis=0)
    assert decided <= 0.05
    assert seen <= in_truth


def test_the_quadrille(tmp_path):
    assert_danced(run_scenario(QUADRILLE, tmp_path))


@pytest.mark.ros
def test_the_quadrilles_first_figures_keep_time_over_ros(tmp_path):
    """`quadrille bench choreography` measures all of it."""
    pytest.importorskip("rclpy")
    opening = QUADRILLE.with_suffix(".cyb").read_text().partition("[ sides.advance")[0]
    (tmp_path / "quadrille.cyb").write_text(opening)
    scenario = Path(shutil.copy(QUADRILLE, tmp_path))
    result = quadrille("run", scenario, "--transport", "ros", "--out", tmp_path / "out")
    assert result.returncode == 0, result.stdout + result.stderr
    records = Records(scenario, tmp_path / "out")
    records.assert_success()
    assert np.max(list(spreads(records))) <= 0.05


@pytest.mark.gazebo
def test_the_quadrille_in_gazebo(tmp_path):
    from quadrille.messages.body import Level

    assert_danced(run_scenario(QUADRILLE, tmp_path, level=Level.DYNAMIC), in_truth=0.25)


@pytest.mark.parametrize("seed", range(2))
def test_time_is_kept_with_skewed_clocks_and_a_bad_radio(tmp_path, seed):
    faults = [{"loss": 0.3, "delay": 0.3}, {"skew": "bo", "seconds": -1234.567}]
    records = perform(
        tmp_path, "[ ada.bow(); bo.bow(); ]", PAIR, faults=faults, options={"seed": seed}
    )
    records.assert_success()
    assert np.ptp([onset(track, 0) for track in records.tracks.values()]) < 0.08


def test_a_busy_robot_is_waited_for_and_one_script_given_to_all_runs_once(tmp_path):
    later = [order("bo", "wait 5 seconds"), {"robot": "bo", "script": "show.cyb"}]
    for index, orders in enumerate((later[:1], later[1:])):
        records = perform(tmp_path / str(index), "[ ada.bow(); bo.bow(); ]", PAIR, later=orders)
        records.assert_success()
        ada, bo = begun(records)
        assert ada["t"] == bo["t"] > 5 * (1 - index)


def test_the_guard_stays_on(tmp_path):
    robots = [robot("ada", 2, 3), robot("bo", 5, 3, math.pi)]
    records = perform(tmp_path, "[ ada.walk(12); bo.walk(12); ] ada.sit();", robots)
    records.assert_safe()
    assert records.statuses == ["failed", "failed"]
    assert "blocked" in records.orders[0]["reason"]


def test_the_others_stop_when_one_drops_out(tmp_path):
    faults = [{"halt": "bo", "time": 6}]
    records = perform(tmp_path, "[ ada.walk(30); bo.nod(30); ]", PAIR, faults=faults)
    assert records.orders[0]["reason"] == "bo has not been heard for 6 s"
    assert records.position("ada")[0] < 5


def test_a_stopped_robot_declines(tmp_path):
    with open_run(
        write_scenario(tmp_path, PAIR, [order("ada", "[ nod(); bo.nod(); ]")]), tmp_path / "out"
    ) as run:
        run.send("bo", Stop(latched=True))
        run.step_to_end()
    assert "bo cannot join: bo is stopped" in Records(None, tmp_path / "out").orders[0]["reason"]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("nod();\nboo.nod();", 'Did you mean "bo"'),
        ('nod();\n"go to the dokc";', "dock"),
        ("\nwalk() : speed = 9;", "limit"),
    ],
)
def test_a_scenario_with_a_bad_script_never_starts(tmp_path, script, cause):
    with pytest.raises(InputError, match=rf"show.cyb:2: .*{cause}"):
        perform(tmp_path, script, PAIR, places={"dock": [5, 2]})


def test_a_recorded_stretch_is_taught_as_key_poses(tmp_path):
    shown = perform(tmp_path / "a", '"go to (4.5, 3.8)"; delay(1); bow(); wave(1);', joints=True)
    result = quadrille(
        "teach", shown.folder, "ada", "--name", "visit", "--out", tmp_path / "visit.cyb"
    )
    assert (result.returncode, result.stderr) == (0, "")
    script = (tmp_path / "visit.cyb").read_text()
    assert 8 < script.count("key(") < 50
    copied = perform(tmp_path / "b", script, joints=True)
    copied.assert_success({"ada": (4.5, 3.8)}, 0.1)
    assert copied.tracks["ada"].pitch.max() == pytest.approx(0.3, abs=0.04)
    lowest = [joint_tracks(run.folder, "ada")[1]["FR_thigh_joint"].min() for run in (shown, copied)]
    assert lowest[1] == pytest.approx(lowest[0], abs=0.1)
    again = quadrille("teach", shown.folder, "ada", "--out", tmp_path / "visit.cyb")
    assert (again.returncode, (tmp_path / "visit.cyb").read_text()) == (2, script)


def test_a_robot_that_must_first_stand_up_sets_off_with_the_others(tmp_path):
    script = "[ { ada.sit(); ada.walk(2); ada.nod(); } { delay(2.4); bo.walk(2); bo.nod(); } ]"
    records = perform(tmp_path, script, PAIR)
    records.assert_success()
    ada, bo = (track.t[np.argmax(track.x > 2.2)] for track in records.tracks.values())
    assert ada == pytest.approx(bo, abs=0.09)
