"""Many robots at one door, which take a rolling plan."""

import collections
import itertools
import math

import numpy as np
import pytest

from quadrille.geometry import Footprint, Pose2
from quadrille.messages.body import Level
from quadrille.messages.orders import Stop
from quadrille.navigation.crowd_graph import Walker
from quadrille.navigation.crowd_plans import COARSENESS, plan_crowd
from quadrille.navigation.planning_map import planning_map_of
from quadrille.navigation.shapes import NO_BARRIERS
from quadrille.stage.inputs import read_scenario
from support.door import ask
from support.runs import Records, box, open_run, order, robot, run_scenario, write_scenario
from support.sites import crossing_time, go, wall_with_door

PLACES = [(1.0, 1.0), (1.0, 3.0), (1.0, 5.0), (2.5, 2.0), (2.5, 4.0)]
WEST, EAST = [f"w{i}" for i in range(5)], [f"e{i}" for i in range(5)]
STARTS = {
    **dict(zip(WEST, PLACES, strict=True)),
    **{name: (10 - x, y) for name, (x, y) in zip(EAST, PLACES, strict=True)},
}
GOALS = {name: (10 - x, y) for name, (x, y) in STARTS.items()}


def swap(tmp_path, more=(), rush="", **keys):
    """Five robots on each side of a wall change sides."""
    robots = [
        robot(name, *at, math.pi * (name in EAST), priority="rush" if name == rush else "normal")
        for name, at in STARTS.items()
    ]
    orders = [*(go(name, *goal) for name, goal in GOALS.items()), *more]
    keys = {"obstacles": wall_with_door(width=1.2), "time_limit": 200, **keys}
    return write_scenario(tmp_path, robots, orders, **keys)


def play(scenario):
    return run_scenario(scenario, scenario.parent / "out", level=Level.KEYFRAME)


def test_a_crowd_goes_through_a_door_in_files_and_can_say_why_it_waited(tmp_path):
    records = play(swap(tmp_path, rush="w0"))
    records.assert_success(GOALS)
    passed = sorted((crossing_time(records, name, 5), name) for name in STARTS)
    files = [list(file) for _, file in itertools.groupby(passed, lambda each: each[1][0])]
    assert max(map(len, files)) >= 3
    assert max(entry["ended"] for entry in records.orders) < 60
    assert "w0" in [name for _, name in files[0]]
    assert "to go first" in ask(tmp_path / "out", files[-1][-1][1], "why did you wait?")


@pytest.mark.parametrize("fault", [{"loss": 0.3, "delay": 0.3}, {"search": 1.0}], ids=str)
def test_a_crowd_gets_through_on_a_bad_radio_or_a_slow_computer(tmp_path, fault):
    records = play(swap(tmp_path, faults=[fault]))
    assert any(decision["action"] == "wait its turn" for decision in records.decisions)
    records.assert_success(GOALS)


def test_a_crowd_goes_on_without_a_member_that_is_stopped(tmp_path):
    scenario = swap(tmp_path)
    with open_run(scenario, tmp_path / "out", level=Level.KEYFRAME) as playing:
        while playing.time < 3:
            playing.step()
        playing.send("w0", Stop(latched=True))
        playing.step_to_end()
    records = Records(scenario, tmp_path / "out")
    records.assert_safe()
    assert any(d["action"] == "keep its turn" and d["t"] < 3 for d in records.decisions)
    assert math.dist(records.position("w0", 4.5), records.position("w0", 200)) < 0.02
    assert records.statuses[1:5] + records.statuses[6:] == ["done"] * 8


def test_a_crowd_turns_to_another_door_when_its_own_is_closed(tmp_path):
    walls = [box("south", 5, 1.2, 0.2, 2.4), box("north", 5, 5.2, 0.2, 3.2)]
    zones = {"door": {"size": [1, 1.2], "at": [5, 3]}}
    close = [order("w1", "close door", time=2.5)]
    records = play(swap(tmp_path, close, obstacles=walls, zones=zones, floor=[10, 8]))
    records.assert_success(GOALS)
    for name in STARTS:
        assert records.position(name, crossing_time(records, name, 5))[1] > 6.8


@pytest.mark.parametrize("seed", range(3))
def test_a_plan_s_legs_can_be_walked_in_any_order_that_their_waits_allow(tmp_path, seed):
    site = read_scenario(swap(tmp_path)).site
    walkers = [
        Walker(name, Pose2(*at), GOALS[name], 0.6, False, 1.0, np.array([[0.0, *at]]))
        for name, at in STARTS.items()
    ]
    planning_map = planning_map_of(site, Footprint(0.7, 0.32), COARSENESS)
    legs, cut_off = plan_crowd(planning_map, walkers, [], NO_BARRIERS, 1.09, seed)
    assert not cut_off
    queues = {name: collections.deque(g for g in legs if g.robot == name) for name in STARTS}
    places, walked, random = dict(STARTS), collections.Counter(), np.random.default_rng(seed)
    while ready := [
        name
        for name, queue in queues.items()
        if queue and all(walked[wait.robot] >= wait.legs for wait in queue[0].waits)
    ]:
        name = ready[random.integers(len(ready))]
        start, end = queues[name].popleft().path
        assert math.dist(start, places[name]) < 1e-9
        for point, other in itertools.product(np.linspace(start, end, 5), set(places) - {name}):
            assert math.dist(point, places[other]) > 0.97
        places[name], walked[name] = end, walked[name] + 1
    assert all(math.dist(places[name], GOALS[name]) < 1e-9 for name in STARTS)
