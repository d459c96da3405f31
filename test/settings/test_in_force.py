"""A user's settings are what robots go by, wherever they run, and no other run's."""

import math
from contextlib import closing

import numpy as np
import pytest
import shapely

from quadrille import api
from support.hardware import arm, connect, outcome, running, track, vendor_domain
from support.runs import Records, open_run, order, quadrille, rectangles, robot, write_scenario

GAP = {"traffic": {"guard": {"gap": 1.0}}}
CRUISE = 0.4
SWAP = {"ada": (8, 3), "bo": (2, 3)}


def swap(folder, model="default", **keys):
    """The gap is the scenario's, and the speed is the folder's."""
    robots = [robot("ada", 2, 3, model=model), robot("bo", 8, 3, math.pi, model=model)]
    orders = [order(name, f"go to {goal}") for name, goal in SWAP.items()]
    (folder / "config").mkdir()
    (folder / "config" / "limits.yaml").write_text(f"motion: {{cruise_speed: {CRUISE}}}")
    return write_scenario(folder, robots, orders, config=GAP, time_limit=120, **keys)


def fastest(t, x, y):
    """Over any two seconds."""
    seconds = np.arange(t[0], t[-1], 2.0)
    return np.hypot(*(np.diff(np.interp(seconds, t, axis)) for axis in (x, y))).max() / 2


@pytest.mark.parametrize("transport", ["local", pytest.param("ros", marks=pytest.mark.ros)])
def test_robots_pass_at_a_user_s_gap_and_speed(tmp_path, transport):
    records = Records(swap(tmp_path), tmp_path / "out")
    flags = ("--transport", transport, "--config", "config", "--out", "out")
    done = quadrille("run", records.scenario, *flags, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    records.assert_success(SWAP)
    assert records.least_gap() >= 1.0
    for path in records.tracks.values():
        assert fastest(path["t"], path["x"], path["y"]) == pytest.approx(CRUISE, abs=0.04)


@pytest.mark.ros
def test_real_robots_on_stand_ins_pass_at_a_user_s_gap_and_speed(tmp_path):
    pytest.importorskip("cyclonedds")
    from support.listening import unused_domain

    scenario, domain, commands = swap(tmp_path, "go2"), unused_domain(), []
    env, config = {"ROS_DOMAIN_ID": str(domain)}, ("--config", tmp_path / "config")
    for index, name in enumerate(SWAP, 1):
        own = (scenario, name, *config, "--vendor-domain", vendor_domain(index))
        flags = ("--interface", "lo", "--sensor", "none", "--fixed-odom")
        commands += [("robot", *own, *flags, "--state", tmp_path / name)]
        commands += [("stand-in", *own, "--floor", tmp_path)]
    with running(*commands, env=env), closing(connect(domain)) as client:
        arm(client, *SWAP)
        tickets = [client.order(name, f"go to {goal}") for name, goal in SWAP.items()]
        assert [outcome(client, ticket).status for ticket in tickets] == ["done", "done"]
    paths = [track(tmp_path, name) for name in SWAP]
    outlines = [
        rectangles(*(np.interp(paths[0].t, p.t, axis) for axis in (p.x, p.y, np.unwrap(p.yaw))))
        for p in paths
    ]
    assert shapely.distance(*outlines).min() >= 1.0
    for path in paths:
        assert fastest(path.t, path.x, path.y) == pytest.approx(CRUISE, abs=0.08)


def test_a_user_s_gap_is_kept_with_no_radio(tmp_path):
    robots = [robot("ada", 3, 6, speed=1.2), robot("bo", 13, 6, math.pi, speed=1.2)]
    orders = [order("ada", "go to (13, 6)"), order("bo", "go to (3, 6)")]
    path = write_scenario(
        tmp_path, robots, orders, floor=[16, 12], faults=[{"loss": 1}], time_limit=20
    )
    assert 1.0 <= api.run(api.load_scenario(path), config=GAP).least_gap() < 2.0


def test_a_robot_is_met_from_beyond_a_user_s_gap(tmp_path):
    path = write_scenario(
        tmp_path, [robot("ada", 2, 3), robot("bo", 7, 3)], [order("ada", "go to bo")]
    )
    ran = api.run(api.load_scenario(path), config=GAP)
    assert ran.ok and ran.least_gap() >= 1.0


def test_one_run_s_settings_do_not_reach_the_next(tmp_path):
    wall = {"name": "rack", "box": [0.4, 2, 1], "at": [4, 3]}
    path = write_scenario(
        tmp_path, [robot("ada", 2, 3)], [order("ada", "go to (6, 3)")], obstacles=[wall]
    )

    def poses(scenario, config=None):
        api.run(scenario, config=config, out=tmp_path / "out")
        return hash((tmp_path / "out" / "poses.csv").read_text())

    scenario = api.load_scenario(path)
    plain = poses(scenario)
    for config in (
        {"traffic": {"routes": {"wall_margin": 0.5, "comfort_margin": 0.6}}},  # in planning maps
        {"body": {"leg_extension": 0.5}},  # in models
    ):
        assert plain != poses(scenario, config) == poses(api.load_scenario(path, config=config))
        assert plain == poses(scenario)


def test_each_run_has_its_own_scenario_s_settings_whichever_was_loaded_last(tmp_path):
    runs = {}
    for speed in (0.3, 0.8):
        config = {"limits": {"motion": {"cruise_speed": speed}}}
        orders = [order("ada", "go to (9, 3)")]
        runs[speed] = open_run(
            write_scenario(tmp_path, [robot("ada", 1, 3)], orders, config=config)
        )
    for speed, run in runs.items():
        with run:
            run.step_to(3)
            before = run.stage.poses()["ada"].x
            run.step_to(5)
            assert (run.stage.poses()["ada"].x - before) / 2 == pytest.approx(speed, abs=0.03)
