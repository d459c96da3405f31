"""Searches that take seconds, as on a loaded computer."""

import numpy as np
import pytest

from quadrille.messages.body import Level
from support.runs import order, robot, run_scenario, write_scenario
from support.sites import aisle, go, meeting_at_a_door

pytestmark = pytest.mark.parametrize("delay", [0.5, 2.0, 5.0])


def run_slowly(folder, delay, **scenario):
    path = write_scenario(folder, time_limit=200, faults=[{"search": delay}], **scenario)
    return run_scenario(path, folder / "out", level=Level.KEYFRAME)


def later(orders):
    return [{**entry, "time": 0.2} for entry in orders]


def test_a_lone_robot_waits_for_one_search(tmp_path, delay):
    records = run_slowly(
        tmp_path, delay, robots=[robot("ada", 1, 3)], orders=later([go("ada", 7, 3)])
    )
    records.assert_success({"ada": (7, 3)})
    assert delay + 10 < records.orders[0]["ended"] < delay + 13


def test_a_walking_robot_takes_a_late_detour_without_stepping_back(tmp_path, delay):
    records = run_slowly(
        tmp_path,
        delay,
        floor=[16, 6],
        robots=[robot("ada", 1, 3), robot("bo", 1, 0.6)],
        orders=[go("ada", 15, 3, time=0.2), order("bo", "close spill", time=delay + 3)],
        zones={"spill": {"size": [1, 2], "at": [12, 3]}},
    )
    records.assert_success({"ada": (15, 3)})
    routes = [d for d in records.decisions if d["action"] == "take a new route"]
    assert len(routes) == 2 and routes[1]["t"] < 2 * delay + 4.5
    track = records.tracks["ada"]
    assert (np.maximum.accumulate(track.x) - track.x).max() < 0.05
    assert np.abs(track.y[np.abs(track.x - 12) < 0.5] - 3).min() > 1


def test_two_robots_pass_a_door(tmp_path, delay):
    scenario = meeting_at_a_door()
    run_slowly(tmp_path, delay, **scenario | {"orders": later(scenario["orders"])}).assert_success()


def test_two_robots_pass_in_an_aisle_with_a_bay(tmp_path, delay):
    robots = [robot("ada", 1, 0.5), robot("bo", 11, 0.5, np.pi)]
    orders = later([go("ada", 11, 0.5), go("bo", 1, 0.5)])
    run_slowly(tmp_path, delay, robots=robots, orders=orders, **aisle()).assert_success()
