"""The stop, arming, the watchdogs and the journal, on a base that never stops by itself."""

import math
import os

import pytest

from quadrille.body.readings import Mode, Reading
from quadrille.geometry import Pose2, Twist2
from quadrille.messages.body import Odometry
from quadrille.messages.orders import Order
from quadrille.messages.travel import Drive
from quadrille.onboard.check_result import Severity
from quadrille.onboard.journal import Journal
from support.rig import START, Base, Rig


@pytest.fixture
def rig(tmp_path):
    return Rig(tmp_path, Base())


def moving(commands):
    return [time for time, command in commands if command.twist != Twist2()]


def errors(rig):
    return {c.name for c in rig.controller.checks(rig.now) if c.severity is Severity.ERROR}


def teleoperate(rig, twist, seconds):
    commands = []
    for _ in range(round(seconds / 0.08)):
        rig.inbox.append(Drive(twist))
        rig.controller.teleoperate(rig.now, twist)
        commands += rig.run(0.079)
    return commands


def test_nothing_moves_before_arming_and_a_held_order_runs_after(rig):
    order = rig.order("go to (3, 3)")
    commands = rig.run(3) + teleoperate(rig, Twist2(0.5), 1) + rig.run(1)
    assert not moving(commands)
    assert commands[-1][1].mode is Mode.PASSIVE
    assert rig.controller.status().doing == "not armed"
    assert rig.arm().outcome(order).status == "done"
    assert math.dist(rig.body.truth.position, (3, 3)) < 0.1


@pytest.mark.parametrize(("missing", "check"), [("body", "link"), ("localisation", "frames")])
def test_arming_is_refused_with_the_remedy(rig, missing, check):
    rig.silent.add(missing)
    rig.run(1)
    assert errors(rig) == {check}
    assert "--remap" in rig.controller.arm(rig.now)
    assert not rig.controller.interlock.armed


def test_a_namesake_or_a_wrong_clock_prevents_arming(rig):
    rig.run(1)
    rig.controller.namesake.feed(rig.now)
    rig.controller.stamp_ages["odom"] = 4.0
    assert errors(rig) == {"name", "clock"}


@pytest.mark.parametrize(
    ("silent", "within"),
    [("body", 0.5), ("sensor", 0.5), ("reasoner", 0.5), ("localisation", 2.1)],
)
def test_silence_brings_zero_and_no_old_command_is_replayed(rig, silent, within):
    order = rig.arm().order("go to (8, 3)")
    rig.reach_speed(0.55)
    rig.silent.add(silent)
    commands = rig.run(3)
    assert max(moving(commands)) < within
    assert commands[-1][1].mode is Mode.HALT
    assert "paused" in rig.controller.status().doing
    assert silent == "sensor" or errors(rig)
    rig.silent.clear()
    speeds = [command.twist.speed for _, command in rig.run(4) if command.twist.speed]
    assert speeds[0] < 0.1, "it must set off from rest, on a new course"
    assert rig.outcome(order).status == "done"


def test_odometry_that_is_frozen_or_not_finite_counts_as_silence(rig):
    rig.arm().silent.add("body")
    for _ in range(12):
        rig.controller.read(rig.now, Reading(Odometry(Pose2(0, 0), Twist2())), stamp=7.0)
        rig.controller.read(rig.now, Reading(Odometry(Pose2(math.nan, 0), Twist2())))
        rig.step()
    assert errors(rig) == {"link"}


def test_teleoperation_outranks_an_order_which_then_resumes(rig):
    order = rig.arm().order("go to (6, 3)")
    rig.reach_speed(0.5)
    teleoperate(rig, Twist2(0.0, 0.3), 4)
    assert rig.body.truth.y > 3.5
    assert max(moving(rig.run(0.7))) < 0.5
    assert rig.outcome(order).status == "done"


def test_the_stop_outranks_teleoperation_outlasts_a_restart_and_release_moves_nothing(rig):
    order = rig.arm().order("go to (8, 3)")
    assert teleoperate(rig, Twist2(0.5), 3)[-1][1].twist.vx == pytest.approx(0.5, abs=0.1)
    rig.controller.stop(True)
    commands = teleoperate(rig, Twist2(0.5), 2)
    assert all(command.mode is Mode.HALT for _, command in commands)
    assert not moving(commands)
    assert rig.reports[order].status == "cancelled"
    rig.controller.stop(False)
    assert not moving(rig.run(3))
    rig.controller.stop(True)
    rig.restart_locomotion()
    rig.restart_reasoner()
    assert rig.run(3)[-1][1].mode is Mode.HALT
    assert "stopped" in rig.controller.arm(rig.now)
    rig.controller.stop(False)
    assert not moving(rig.arm().run(3))


@pytest.mark.parametrize("words", ["stop", "Stop!", "everyone halt"])
def test_the_word_passes_the_queue(rig, words):
    orders = [rig.arm().order("go to (8, 3)"), rig.order("go to (2, 2)")]
    rig.reach_speed(0.5)
    rig.order(words)
    assert max(moving(rig.run(1)), default=0) < 0.1
    assert rig.controller.interlock.stopped
    assert {rig.reports[order].status for order in orders} == {"cancelled"}


def test_a_sentence_that_only_mentions_stopping_does_not_latch(rig):
    rig.outcome(rig.arm().order("Don't stop at the door"))
    assert not rig.controller.interlock.stopped


def test_after_a_crash_each_order_is_resumed_or_reported_and_none_is_done_twice(rig):
    done = rig.arm().order("step left 0.5 m")
    resumed, relative = rig.order("walk forward 1 m, then go to (6, 3)"), rig.order("back up 2 m")
    last = rig.order("step left 0.5 m")
    rig.until(lambda: rig.body.truth.x > 4.5)
    rig.restart_reasoner()
    assert rig.journal.recover()[0][0].resume_at == 1
    assert rig.outcome(resumed).status == "done"
    rig.until(lambda: rig.body.truth.x < 5.5)
    rig.restart_reasoner()
    assert "partly done" in rig.outcome(relative).reason
    assert rig.outcome(last).status == "done"
    assert math.dist(rig.body.truth.position, (5.4, 3.5)) < 0.3
    assert rig.journal.accept(Order(done, "step left 0.5 m")).status == "done"
    assert not rig.journal.open_orders


def test_old_orders_are_reported_and_a_damaged_journal_is_kept(tmp_path):
    Journal(tmp_path, "ada").accept(Order("a", "go to (1, 1)"))
    os.utime(tmp_path / "orders.json", (0, 0))
    resumed, (report,) = Journal(tmp_path, "ada").recover()
    assert (resumed, report.status) == ([], "failed")
    (tmp_path / "orders.json").write_bytes(b'{"open": \xff')
    assert Journal(tmp_path, "ada").recover() == ([], [])
    assert (tmp_path / "orders.damaged").exists()


def test_a_base_refuses_to_pick_up_before_it_walks(rig):
    report = rig.outcome(rig.arm().order("pick up the cube"))
    assert report.status == "refused"
    assert "joint" in report.reason
    assert rig.body.truth == START
    assert all(command.joints is None for _, command in rig.commands)
