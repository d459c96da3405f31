"""Stops and pauses, with the orders that they meet."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from quadrille.live.client import connect, only
from quadrille.live.local_server import LocalServer
from quadrille.live.registry import fleets
from quadrille.messages.body import Level
from quadrille.messages.orders import Stop
from support.promises import strayed
from support.rig import Base, Rig
from support.runs import Records, open_run, order, robot, run_scenario, write_scenario
from support.sites import go

PAIR = [robot("ada", 1, 1), robot("bo", 6, 4)]


def run(tmp_path, orders, robots=PAIR[:1], **keys):
    scenario = write_scenario(tmp_path, robots, orders, **keys)
    return run_scenario(scenario, tmp_path / "out", level=Level.KEYFRAME)


def test_a_stop_ends_the_orders_to_anyone_that_are_not_yet_awarded(tmp_path):
    orders = [go("anyone", x, y) for x in (3, 8, 9) for y in (1, 5)]
    orders += [order("everyone", "stop", time=1), order("everyone", "resume", time=2)]
    records = run(tmp_path, [*orders, order("ada", "wait 9 s", time=3)], PAIR)
    assert records.statuses[:6] == ["cancelled"] * 6
    assert max(strayed(track, 2) for track in records.tracks.values()) < 0.02


def test_stopping_the_robot_that_placed_an_order_leaves_it_with_the_winner(tmp_path):
    records = run(tmp_path, [go("anyone", 9, 4), order("ada", "stop", time=2)], PAIR)
    assert [(o["robot"], o["status"]) for o in records.orders] == [("bo", "done"), ("ada", "done")]


@pytest.mark.parametrize("text", ["stop for 10 seconds", "Halt ten seconds", "hold on for 10 s"])
def test_a_stop_for_a_time_brakes_at_once_and_then_goes_on(tmp_path, text):
    records = run(tmp_path, [go("ada", 9, 1), order("ada", text, time=3)])
    records.assert_success({"ada": (9, 1)})
    assert strayed(records.tracks["ada"], 3.9, 13) < 0.04
    assert strayed(records.tracks["ada"], 13, 14.5) > 0.3


@pytest.mark.parametrize(
    ("pause", "go_on"),
    [("pause", "carry on"), ("Hold on, there's someone!", "keep going"), ("wait!", "resume")],
)
def test_a_pause_keeps_the_orders_until_it_is_told_to_carry_on(tmp_path, pause, go_on):
    orders = [order("ada", "go to (5, 1), then sit"), order("ada", pause, time=3)]
    records = run(tmp_path, [*orders, order("ada", go_on, time=30), order("ada", "stand up")])
    records.assert_success({"ada": (5, 1)})
    assert records.orders[1]["ended"] < 3.1
    assert strayed(records.tracks["ada"], 3.9, 30) < 0.04


def test_a_later_pause_outlasts_a_timed_one(tmp_path):
    orders = [go("ada", 9, 1), order("ada", "stop for 2 s", time=2), order("ada", "pause", time=3)]
    records = run(tmp_path, orders, time_limit=12)
    assert strayed(records.tracks["ada"], 3) < 0.04


def test_a_pause_within_an_order_holds_the_rest_of_it(tmp_path):
    orders = [
        order("ada", "forward 1 m, pause, then go forward 1 m"),
        order("ada", "carry on", time=15),
    ]
    records = run(tmp_path, orders)
    assert [records.position("ada", time)[0] for time in (15, 99)] == pytest.approx([2, 3], abs=0.1)


@pytest.mark.parametrize(
    "text",
    [
        *("stop at (3, 1)", "stop in 1 second", "halt and sit", "hold on, go to (2, 1)", "freeze"),
        *("stop following", "pause after 1 s", "stop for 30 secnods", "stop immediately", "stay"),
        *("stop for 20 s, then turn left", "hang on a second", "immediately everyone stop"),
    ],
)
def test_no_order_that_begins_with_a_stopping_word_lets_the_robot_walk_on(tmp_path, text):
    with open_run(write_scenario(tmp_path, PAIR[:1], [go("ada", 9, 1)])) as live:
        live.step_to(2)
        live.tell("ada", text)
        live.step_to(15)
        assert live.stage.bodies["ada"].truth.x < 3.1


def test_carrying_on_does_not_lift_a_stop(tmp_path):
    orders = [go("ada", 9, 1), order("ada", "stop", time=2), order("ada", "carry on", time=4)]
    records = run(tmp_path, orders)
    assert records.statuses == ["cancelled", "done", "refused"]
    assert "Release it first" in records.orders[2]["reason"]


def test_a_pause_outlasts_a_restart(tmp_path):
    orders = [
        order("ada", "pause", time=1),
        go("ada", 3, 1, time=5),
        order("ada", "carry on", time=9),
    ]
    records = run(tmp_path, orders, faults=[{"halt": "ada", "time": 2, "duration": 1}])
    records.assert_success({"ada": (3, 1)})
    assert strayed(records.tracks["ada"], 0, 9) < 0.02


def test_a_release_does_not_set_a_robot_off_out_of_a_zone(tmp_path):
    scenario = write_scenario(tmp_path, PAIR[:1], zones={"bay": {"size": [2, 2], "at": [1, 1]}})
    with open_run(scenario, tmp_path / "out", stay_up=True) as live:
        live.announce(Stop(True))
        live.tell("ada", "close bay")
        live.step_to(1)
        live.announce(Stop(False))
        live.step_to(8)
    assert strayed(Records(scenario, tmp_path / "out").tracks["ada"], 0) < 0.02


def test_a_stop_ends_the_orders_of_a_reasoner_that_was_down(tmp_path):
    rig = Rig(tmp_path, Base()).arm()
    given = rig.order("go to (8, 3)")
    rig.reach_speed(0.3)
    rig.silent.add("reasoner")
    for latched in (True, False):
        rig.controller.stop(latched)
        rig.run(1)
    rig.silent.clear()
    rig.restart_reasoner()
    assert max(command.twist.speed for _, command in rig.run(4)) == 0
    assert rig.outcome(given).status == "cancelled"


def test_many_callers_at_once_all_get_through(tmp_path):
    with open_run(write_scenario(tmp_path, PAIR), observers=[LocalServer()], stay_up=True) as live:
        client, together = connect(only(fleets())), threading.Barrier(64)

        def call(_):
            together.wait()
            return client.order("ada", "wait 1 s").id

        with ThreadPoolExecutor(64) as callers:
            given = set(callers.map(call, range(256)))
        live.step()
        assert given == {order.id for order in live.result().orders} and len(given) == 256
