"""`run` over ROS 2: negotiation, faults, pacing, and every way in which it can end."""

import math
import time

import pytest

from support.fleets import Background, is_alive
from support.runs import Records, order, quadrille, robot, write_scenario

pytestmark = pytest.mark.ros

PAUSE = 10  # s of wall time


def start(folder, robots, orders, *flags, **keys):
    records = Records(write_scenario(folder, robots, orders, **keys), folder / "out")
    command = ("run", records.scenario, "--transport", "ros", "--out", records.folder, *flags)
    return Background(*command), records


def domains(job):
    """By the ports that its first robot's DDS has bound."""
    ports = [c.laddr.port for c in job.member("robot:").net_connections("udp")]
    return {(port - 7400) // 250 for port in ports if 7400 <= port < 32768}


def test_two_robots_negotiate_through_a_bad_radio(tmp_path):
    robots = [robot("ada", 2, 3, priority="rush"), robot("bo", 8, 3, math.pi)]
    orders = [order("ada", "go to (8, 3)"), order("bo", "go to (2, 3)")]
    faults = [{"loss": 0.3, "delay": 0.2}, {"skew": "bo", "seconds": -5}]
    records = Records(write_scenario(tmp_path, robots, orders, faults=faults), tmp_path / "out")
    done = quadrille("run", records.scenario, "--out", records.folder)
    assert (done.returncode, records.summary["transport"]) == (0, "ros"), done.stdout + done.stderr
    assert "refused" not in done.stderr
    assert "dropped" not in done.stderr
    records.assert_success({"ada": (8, 3), "bo": (2, 3)})
    ruled = {(d["robot"], *d["peers"]) for d in records.decisions if d["ruleset"] == "priority"}
    assert ruled == {("ada", "bo"), ("bo", "ada")}


def test_a_halted_or_killed_robot_fails_its_order_and_the_others_go_on(tmp_path):
    robots = [robot("ada", 1, 1), robot("bo", 1, 3), robot("cy", 1, 5)]
    orders = [order("ada", "go to (9, 1)"), order("bo", "go to (9, 3)")]
    orders += [order("cy", "go to (9, 5)"), order("cy", "go to (3, 5)", time=5)]
    faults = [{"halt": "cy", "time": 2, "duration": 2}]
    job, records = start(tmp_path, robots, orders, "--real-time-factor", 2, faults=faults)
    with job:
        job.wait_for_time(records.folder, 1)
        job.member("robot:bo").kill()
        assert job.finish() == 1
    assert records.statuses == ["done", "failed", "failed", "done"]
    assert "bo halted" in records.orders[1]["reason"]
    assert records.miss("cy", (3, 5)) < 0.15
    records.assert_safe()


def test_a_halted_robot_s_process_ends_and_a_killed_run_leaves_none(tmp_path):
    robots, orders = [robot("ada", 1, 1), robot("bo", 1, 3)], [order("ada", "go to (9, 1)")]
    faults = [{"halt": "bo", "time": 0.5}]
    job, records = start(tmp_path, robots, orders, "--real-time-factor", 1, faults=faults)
    with job:
        job.wait_for_time(records.folder, 1)
        job.wait_until(lambda: sum(map(is_alive, job.family())) == 2, "bo's process ended")
        assert job.member("robot:").name() == "robot:ada"  # the other is their parent
        job.process.kill()
        job.finish()
    assert records.tracks["ada"].t[-1] >= 1
    assert len(records.orders) == 1


@pytest.mark.gazebo
def test_a_killed_gazebo_ends_the_run_with_records(tmp_path):
    job, records = start(
        tmp_path, [robot("ada", 1, 1, level="dynamic")], [order("ada", "go to (9, 5)")]
    )
    with job:
        job.wait_for_time(records.folder, 1)
        job.member("gz sim").kill()
        assert job.finish() == 1
    assert records.statuses == ["failed"]
    assert "Gazebo" in records.orders[0]["reason"]


@pytest.mark.gazebo
def test_neither_a_slow_gazebo_nor_a_pause_nor_another_run_changes_a_walk(tmp_path):
    walk = [robot("ada", 2, 3, level="dynamic")], [order("ada", "walk forward 3 m")]
    slow_job, slow = start(tmp_path / "slow", *walk, "--real-time-factor", 0.2)
    paused_job, paused = start(tmp_path / "paused", *walk, "--real-time-factor", 1)
    with slow_job, paused_job:
        paused_job.wait_for_time(paused.folder, 2)
        gazebo = paused_job.member("gz sim")
        gazebo.suspend()
        slow_job.wait_until(lambda: len(slow_job.family()) > 2 and domains(slow_job), "it spoke")
        assert domains(slow_job).isdisjoint(domains(paused_job))
        time.sleep(PAUSE)
        gazebo.resume()
        assert (slow_job.finish(), paused_job.finish()) == (0, 0)
    for records in (slow, paused):
        records.assert_success({"ada": (5, 3)})
    assert slow.miss("ada", paused.position("ada")) < 0.1
