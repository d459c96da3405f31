"""Whole runs, among obstacles that only the depth sensor tells of."""

import math

import numpy as np
import pytest

from quadrille.body.model import load_model
from quadrille.messages.sensing import Cloud, Gaze
from quadrille.perception.optics import optics_of
from support.runs import Records, box, open_run, order, robot, run_scenario, write_scenario


def unknown(shape, size, x, y, yaw=0.0, **more):
    return {"name": f"{shape} {x}", shape: size, "at": [x, y, yaw], "known": False, **more}


def cross(folder, obstacles, text="go to (8, 3)", start=(1.5, 3, 0), rules_dir=None, **spec):
    ada = robot("ada", *start, **{"level": "kinematic", **spec})
    scenario = write_scenario(folder, [ada], [order("ada", text)], obstacles=obstacles)
    return run_scenario(scenario, folder / "out", rules_dir=rules_dir)


def firings(records):
    return [d for d in records.decisions if d["ruleset"] == "obstacles"]


@pytest.mark.parametrize(
    ("level", "speed", "size"),
    [
        ("keyframe", 0.6, [0.05, 0.05, 1]),
        ("keyframe", 2.5, [0.05, 1.5, 0.26]),
        ("kinematic", 2.5, [1, 2, 1]),
    ],
)
def test_it_goes_round_a_wall(tmp_path, level, speed, size):
    records = cross(tmp_path, [unknown("box", size, 5.5, 3, 0.3)], level=level, speed=speed)
    records.assert_success({"ada": (8, 3)})


@pytest.mark.gazebo
def test_it_goes_round_a_wall_under_physics(tmp_path):
    wall = unknown("box", [0.2, 0.8, 0.3], 2.6, 3)
    cross(tmp_path, [wall], "go to (3.7, 3)", level="dynamic").assert_success({"ada": (3.7, 3)})


@pytest.mark.parametrize(("text", "at"), [("step left 2 m", (3, 3.9)), ("back up 2 m", (1.9, 3))])
def test_it_touches_nothing_beside_or_behind_it(tmp_path, text, at):
    records = cross(tmp_path, [unknown("box", [0.3, 0.3, 0.5], *at)], text, (3, 3, 0))
    records.assert_safe()
    assert records.statuses != ["timed_out"]


def test_it_backs_away_from_what_leaves_no_room_to_turn(tmp_path):
    records = cross(tmp_path, [unknown("box", [0.6, 0.1, 0.5], 1.5, 3.33)], "go to (1.5, 1)")
    records.assert_success({"ada": (1.5, 1)})


def test_a_wall_from_side_to_side_fails_the_order_with_the_reason(tmp_path):
    scenario = write_scenario(
        tmp_path, [robot("ada", 1, 1, level="keyframe")], [order("ada", "go to (6, 1)")],
        floor=[7, 2], obstacles=[box("screen", 4, 1, 0.1, 2, known=False)],
    )  # fmt: skip
    records = run_scenario(scenario, tmp_path / "out")
    records.assert_safe()
    assert records.statuses == ["failed"] and "not on the map" in records.orders[0]["reason"]


def test_it_goes_round_a_wide_hole(tmp_path):
    records = cross(tmp_path, [unknown("hole", [1, 1.4, 0.5], 4.5, 3)])
    records.assert_success({"ada": (8, 3)})
    track = records.tracks["ada"]
    assert np.abs(track.y[np.abs(track.x - 4.5) < 0.5] - 3).min() > 0.7 + 0.16


def test_the_rules_choose_by_size(tmp_path):
    obstacles = [
        unknown("box", [0.6, 6, 0.08], 3, 3, 0.2),
        unknown("hole", [0.12, 6, 0.3], 5.5, 3, -0.3),
        unknown("rough", [1, 6, 0.04], 7.5, 3),
    ]
    records = cross(tmp_path, obstacles, "go to (9, 3)", speed=1.5)
    records.assert_success({"ada": (9, 3)})
    chosen = {(d["facts"]["kind"], d["action"].partition(" with")[0]) for d in firings(records)}
    assert chosen >= {("step", "step on"), ("gap", "step over"), ("rough", "slow down")}
    track = records.tracks["ada"]
    speeds = np.diff(track.x) / np.diff(track.t)
    assert speeds[np.abs(track.x[1:] - 3) < 0.3].max() < 0.6 < speeds.max()


def test_friction_decides_whether_a_mapped_slope_is_climbed(tmp_path):
    for friction, climbs in ((0.8, True), (0.2, False)):
        hill = [
            {"name": name, "ramp": [0.7, 3.6, 0.14], "at": [x, 3, yaw], "friction": friction}
            for name, x, yaw in (("up", 3.65, 0), ("down", 4.35, math.pi))
        ]
        records = cross(tmp_path, hill, "go to (6.5, 3)")
        records.assert_success({"ada": (6.5, 3)})
        assert (np.ptp(records.tracks["ada"].z) > 0.05) == climbs


def test_a_users_rules_steer_it_but_cannot_make_it_hit_a_wall(tmp_path):
    rules = tmp_path / "rules"
    rules.mkdir()
    (rules / "obstacles.rules").write_text(
        "CONTROL first match\nRULE shy\n IF kind is step AND height < 0.2 m THEN go round\n"
        "RULE bold\n IF height > 0.2 m THEN step on\n"
    )
    obstacles = [unknown("box", [0.4, 0.8, 0.1], 3.5, 3), unknown("box", [0.3, 1.6, 0.4], 6, 3)]
    records = cross(tmp_path, obstacles, rules_dir=rules)
    records.assert_success({"ada": (8, 3)})
    assert "shy" in {d["rule"] for d in firings(records)}
    assert np.ptp(records.tracks["ada"].z) < 0.03


def test_a_peer_is_no_obstacle_of_the_ground_even_unheard(tmp_path):
    robots = [robot("ada", 2, 3), robot("bo", 6, 3.9, math.pi)]
    orders = [order("ada", "go to (6, 3)"), order("bo", "go to (2, 3.9)")]
    faults = [{"partition": "bo", "time": 0, "duration": 60}]
    with open_run(write_scenario(tmp_path, robots, orders, faults=faults)) as run:
        for time in range(1, 12):
            run.step_to(time)
            for host in run.transport.hosts.values():
                assert not host.agent.perception.surroundings.ground.surprising
        assert run.stage.poses()["ada"].x > 3


def test_a_scan_looks_all_round(tmp_path, monkeypatch):
    scenario = write_scenario(tmp_path, [robot("ada", 3, 3)], [order("ada", "scan", time=1.5)])
    with open_run(scenario, tmp_path / "out") as run:
        run.step_to(1.4)
        pans, turn = [], run.stage.depth.turn
        monkeypatch.setattr(run.stage.depth, "turn", lambda *a: (pans.append(a[1].pan), turn(*a)))
        run.step_to_end()
    assert Records(scenario, tmp_path / "out").statuses == ["done"]
    assert min(pans) < -1.5 and max(pans) > 1.5 and np.abs(pans).max() > 2.3


def test_a_fixed_sensors_cloud_shows_a_wall(tmp_path, monkeypatch):
    scenario = write_scenario(
        tmp_path, [robot("ada", 1.5, 3)], [order("ada", "go to (6, 3)")],
        obstacles=[box("crate", 4, 3, 0.4, 1, known=False)],
    )  # fmt: skip
    with open_run(scenario, tmp_path / "out") as run:
        sensors, gaze = run.stage.depth, Gaze(0.0, 0.0, 64, 48)
        take, optics = sensors.frames, optics_of(load_model("default"))
        monkeypatch.setattr(sensors, "frames", lambda *_: {})
        eye = optics.pose((0.0,) * 6, gaze)
        while not run.finished:
            sensors.turn("ada", gaze, 0.0)
            depth = take(math.inf, run.stage.bodies)["ada"]
            points = np.where(depth.depths[:, None] > 0, optics.points(depth, eye), np.nan)
            run.send("ada", Cloud(points, tuple(eye[:3, 3])))
            run.step_to(run.time + 0.2)
    Records(scenario, tmp_path / "out").assert_success({"ada": (6, 3)})
