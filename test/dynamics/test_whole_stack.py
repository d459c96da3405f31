"""Scenarios in Gazebo through the whole stack, judged from their records."""

import numpy as np
import pytest

from quadrille.bench import endurance, gaits, terrain
from quadrille.bench.physical import run_outing
from quadrille.data import data_root
from quadrille.errors import InputError
from quadrille.stage.inputs import read_scenario
from support.runs import SHARED, needs_shared, order, robot, run_scenario, write_scenario

pytestmark = pytest.mark.gazebo

BRICK = """
<xacro:fix child="brick" parent="base_link" xyz="0.1 0.1 0.08"/>
<link name="brick"><xacro:mass kg="1" xyz="0 0 0" ixx="1e-3" iyy="1e-3" izz="1e-3"/></link>
</robot>"""


@needs_shared
@pytest.mark.parametrize("name", ["terrain_course", "shoved"])
def test_the_shared_scenarios_pass_the_referee(tmp_path, name):
    run_scenario(SHARED / "scenarios" / f"{name}.yaml", tmp_path / "out").assert_success()


def test_it_crosses_the_terrain_course_at_an_angle():
    assert run_outing(terrain.course(0.5)).passed(terrain.FINISH)


def test_told_to_run_it_holds_two_and_a_half_metres_a_second():
    assert gaits.run(24.0) >= 2.5


def test_random_orders_bring_no_fall():
    assert all(figure.met for figure in endurance.endure(30.0, seed=1))


def test_a_load_off_centre_does_not_make_it_veer(tmp_path):
    description = (data_root() / "urdf" / "quadrille.urdf.xacro").read_text(encoding="utf-8")
    (tmp_path / "laden.xacro").write_text(description.replace("</robot>", BRICK), encoding="utf-8")
    ada = robot("ada", 1, 3, level="dynamic", model="laden.xacro")
    scenario = write_scenario(tmp_path, [ada], [order("ada", "go forward 10 m")], floor=[13, 6])
    records = run_scenario(scenario, tmp_path / "out")
    records.assert_success({"ada": (11, 3)}, tolerance=0.1)
    assert np.abs(records.tracks["ada"].y - 3).max() <= 0.15


def test_a_start_on_too_steep_a_slope_is_refused(tmp_path):
    chute = {"name": "chute", "ramp": [2, 2, 1.4], "at": [5, 3]}
    with pytest.raises(InputError, match=r"chute.*35°.*too steep"):
        read_scenario(write_scenario(tmp_path, [robot("ada", 5, 3)], obstacles=[chute]))


def test_tipped_over_it_says_so_gets_up_and_carries_on_while_a_peer_keeps_clear(tmp_path):
    scenario = write_scenario(
        tmp_path,
        [robot("ada", 2, 2, level="dynamic"), robot("bo", 9, 3, 3.14, level="kinematic")],
        [order("ada", "go to (7, 1)"), order("bo", "go to (1, 3)")],
        faults=[{"push": "ada", "time": 3, "impulse": [0, 60, 20]}],
    )
    records = run_scenario(scenario, tmp_path / "out")
    track = records.tracks["ada"]
    tipped = track.t[np.abs(track.roll) > 0.9][0]
    said = {entry["rule"]: entry["t"] for entry in records.decisions if entry["robot"] == "ada"}
    assert abs(said["fallen"] - tipped) < 1
    assert said["back on its feet"] > said["fallen"]
    assert records.statuses == ["done", "done"]
    assert records.miss("ada", (7, 1)) < 0.15
    assert records.least_gap() > 0
