"""Whole runs on the local transport."""

import math

import numpy as np
import pytest

from quadrille.messages.base import Message, Transmit
from quadrille.messages.orders import Stop
from quadrille.stage.inputs import read_scenario
from quadrille.stage.options import RunOptions
from quadrille.stage.stage import Stage
from support.runs import Records, box, open_run, order, robot, run_scenario, write_scenario

ADA = robot("ada", 1, 3)


def crossing(folder, **keys):
    robots = [robot("ada", 2, 3), robot("bo", 4, 1, math.pi / 2, level="keyframe")]
    orders = [order("ada", "go to (6, 3)"), order("bo", "go to (4, 5)")]
    return write_scenario(folder, robots, orders, **keys)


def test_the_records_of_a_crossing(tmp_path):
    records = run_scenario(crossing(tmp_path), tmp_path / "out")
    records.assert_success({"ada": (6, 3), "bo": (4, 5)})
    assert (
        (records.folder / "poses.csv").read_text().startswith("t,name,x,y,z,roll,pitch,yaw,level\n")
    )
    for name, level in (("ada", "kinematic"), ("bo", "keyframe")):
        track = records.tracks[name]
        assert (track.t[0], track.t[-1]) == (0, records.summary["sim_time"])
        assert np.diff(track.t) == pytest.approx(0.04)
        assert set(track.level) == {level}
    assert (records.summary["format"], records.summary["transport"]) == (1, "local")
    assert all(0 <= entry["started"] < entry["ended"] for entry in records.orders)
    assert any(line["ruleset"] == "priority" and line["peers"] for line in records.decisions)


def test_a_skewed_clock_does_not_show_in_the_records(tmp_path):
    skews = [{"skew": "ada", "seconds": 500}, {"skew": "bo", "seconds": -500}]
    records = run_scenario(crossing(tmp_path, faults=skews), tmp_path / "out")
    records.assert_success()
    assert records.decisions
    assert all(0 <= line["t"] <= records.summary["sim_time"] for line in records.decisions)


def test_an_order_given_before_the_robot_is_ready_is_held_and_then_done(tmp_path):
    scenario = write_scenario(tmp_path, [ADA])
    with open_run(scenario, tmp_path / "out") as run:
        assert not run.operator.robots
        run.tell("ada", "go to (2, 3)")
        run.step_to_end()
    Records(scenario, tmp_path / "out").assert_success({"ada": (2, 3)})


def test_a_slow_pace_and_a_pause_change_nothing(tmp_path, monkeypatch):
    scenario = write_scenario(tmp_path, [ADA], [order("ada", "Walk forward 3 m")])
    wall = [0.0]
    monkeypatch.setattr("time.monotonic", lambda: wall[0])

    def walk(factor, pause):
        out = tmp_path / f"{factor}-{pause}"
        with open_run(scenario, out, real_time_factor=factor) as run:

            def idle(seconds):
                wall[0] += max(seconds, 1e-9)
                run.pacer.paused &= wall[0] < resume

            run.transport.idle, resume = idle, 0
            run.step_to(2)
            run.pacer.paused, resume = True, wall[0] + pause
            run.step_to_end()
        records = Records(scenario, out)
        records.assert_success({"ada": (4, 3)})
        expected = records.summary["sim_time"] / factor + pause
        assert records.summary["wall_time"] == pytest.approx(expected, abs=0.5)
        return (out / "poses.csv").read_bytes()

    assert walk(1.0, pause=0) == walk(0.2, pause=10)


def test_an_unreachable_goal_fails_with_the_reason_and_the_next_order_runs(tmp_path):
    orders = [order("ada", "go to (8, 3)"), order("ada", "go to (2, 3)")]
    scenario = write_scenario(tmp_path, [ADA], orders, obstacles=[box("wall", 5, 3, 0.2, 6)])
    records = run_scenario(scenario, tmp_path / "out")
    assert records.statuses == ["failed", "done"]
    [failure] = [line for line in records.decisions if line["rule"] == "order_failed"]
    assert failure["facts"]["reason"] == records.orders[0]["reason"] != ""


def test_open_orders_time_out_at_the_limit(tmp_path):
    orders = [order("ada", "go to (9, 3)"), order("ada", "go to (1, 3)")]
    records = run_scenario(write_scenario(tmp_path, [ADA], orders, time_limit=2), tmp_path / "out")
    assert (records.statuses, records.summary["sim_time"]) == (["timed_out"] * 2, 2)
    assert records.orders[1]["started"] is None


def test_a_halted_robot_brakes_and_restarts_with_a_new_boot_id(tmp_path):
    orders = [order("ada", "go to (9, 3)"), order("ada", "go to (1, 3)")]
    orders.append(order("ada", "go to (4, 3)", time=7))
    faults = [{"halt": "ada", "time": 3, "duration": 3}]
    scenario = write_scenario(tmp_path, [ADA], orders, faults=faults)
    with open_run(scenario, tmp_path / "out") as run:
        first_boot = run.transport.hosts["ada"].agent.context.boot
        run.step_to_end()
        assert run.transport.hosts["ada"].agent.context.boot != first_boot
    records = Records(scenario, tmp_path / "out")
    assert records.statuses == ["failed", "failed", "done"]
    assert "halted" in records.orders[1]["reason"]
    moving, braked, later = (records.position("ada", time) for time in (3, 4.5, 6))
    assert 0.05 < math.dist(moving, braked) < 0.4
    assert math.dist(braked, later) < 0.01
    assert records.miss("ada", (4, 3)) < 0.15


def test_a_stop_outlasts_a_restart(tmp_path):
    faults = [{"halt": "ada", "time": 1, "duration": 1}]
    scenario = write_scenario(
        tmp_path, [ADA], [order("ada", "go to (4, 3)", time=2)], faults=faults
    )
    with open_run(scenario) as run:
        run.send("ada", Stop(latched=True))
        run.step_to_end()
    assert [record.status for record in run.result().orders] == ["refused"]


def test_a_push_moves_the_body_when_it_is_due(tmp_path):
    faults = [{"push": "ada", "time": 1, "impulse": [0, 12, 0]}]
    scenario = write_scenario(tmp_path, [ADA], [order("ada", "wait 2 s")], faults=faults)
    track = run_scenario(scenario, tmp_path / "out").tracks["ada"]
    assert abs(track.y[track.t <= 1] - 3).max() < 0.01
    assert track.y.max() > 3.02


def test_the_radio_reaches_those_in_range_one_frame_later(tmp_path):
    class Hello(Message):
        pass

    places = {"ada": 1, "bo": 5, "cy": 25, "di": 27}
    robots = [robot(name, x, 3, level="keyframe") for name, x in places.items()]
    to_all, to_bo, heard = Hello(), Hello(), []
    with open_run(write_scenario(tmp_path, robots, floor=[30, 6])) as run:
        for name, host in run.transport.hosts.items():

            def deliver(now, *messages, name=name):
                heard.extend((now, name, m) for m in messages if isinstance(m, Hello))
                return []

            def ticking(now, said, name=name):
                said += [Transmit(to_all), Transmit(to_bo, "bo")] * (name == "ada" and now == 0)
                yield

            host.agent.deliver, host.agent.ticking = deliver, ticking
        run.step_to(0.2)
    assert heard == [(0.04, "bo", to_all), (0.04, "bo", to_bo), (0.04, "cy", to_all)]


def test_the_fix_is_slow_and_noisy_and_the_scan_keeps_the_reasoners_period(tmp_path):
    scenario = read_scenario(write_scenario(tmp_path, [robot("ada", 1, 3, level="keyframe")]))
    senses = []
    with Stage(scenario, RunOptions()) as stage:
        while stage.time < 60:
            senses.append(stage.sense({"ada"})["ada"])
            stage.act({})
    fixes = np.array([sense.fix for sense in senses if sense.fix is not None])
    assert (len(fixes), sum(sense.lidar is not None for sense in senses)) == (120, 500)
    assert fixes.mean(axis=0) == pytest.approx([1, 3, 0], abs=0.01)
    assert fixes.std(axis=0) == pytest.approx([0.02, 0.02, math.radians(1)], rel=0.25)
