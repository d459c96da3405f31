"""Robots that pass abreast, where their turning circles could not."""

import numpy as np
import pytest

from support.runs import box, order, robot, run_scenario, write_scenario

WEST = 3.14


def run(tmp_path, trips, floor, level="keyframe", transport="local", **keys):
    """`trips` has each robot's start, its goal or None, and any more of its keys."""
    robots = [robot(n, *trip[0], level=level, **dict(*trip[2:])) for n, trip in trips.items()]
    goals = {name: trip[1] for name, trip in trips.items() if trip[1]}
    orders = [order(name, f"go to ({x}, {y})") for name, (x, y) in goals.items()]
    scenario = write_scenario(tmp_path, robots, orders, floor=floor, time_limit=70, **keys)
    records = run_scenario(scenario, tmp_path / "out", transport=transport)
    records.assert_success({name: trip[1] or trip[0][:2] for name, trip in trips.items()})
    return records


def head_on(width, ada=2, bo=12):
    y = width / 2
    return {"ada": ((ada, y), (13, y)), "bo": ((bo, y, WEST), (1, y))}


def abreast(records):
    """The rows of ada's and bo's tracks at which they pass."""
    ada, bo = records.tracks["ada"], records.tracks["bo"]
    row = np.abs(ada.x - bo.x).argmin()
    return ada[row], bo[row]


def actions(records, name):
    return [d["action"] for d in records.decisions if d["robot"] == name and d["peers"]]


@pytest.mark.parametrize(
    ("width", "keys"),
    [
        (1.2, {}),
        (1.2, {"faults": [{"loss": 0.3, "delay": 0.3}]}),
        (2.0, {}),
        pytest.param(1.2, {"transport": "ros"}, marks=pytest.mark.ros),
        pytest.param(1.4, {"level": "dynamic"}, marks=pytest.mark.gazebo),
    ],
)
def test_two_that_meet_keep_right_and_hardly_slow(tmp_path, width, keys):
    records = run(tmp_path, head_on(width), [14, width], **keys)
    ada, bo = abreast(records)
    assert ada.y < width / 2 < bo.y
    assert max(entry["ended"] for entry in records.orders) < 28  # 19 s alone
    assert "keep right" in actions(records, "ada")


def test_two_that_start_nose_to_nose_step_sideways(tmp_path):
    records = run(tmp_path, head_on(1.2, 6.4, 7.5), [14, 1.2])
    assert np.abs(records.tracks["ada"].yaw).max() < 0.3


def test_an_idle_robot_stands_against_the_wall_and_goes_back(tmp_path):
    trips = {"ada": ((2, 0.6), (13, 0.6)), "bo": ((7, 0.6, 1.5), None)}
    records = run(tmp_path, trips, [14, 1.2])
    assert actions(records, "bo") == ["step aside"]
    assert np.abs(records.tracks["bo"].x - 7).max() < 0.1


def test_a_faster_robot_overtakes_on_the_left(tmp_path):
    trips = {"ada": ((1, 0.6), (15, 0.6)), "bo": ((3, 0.6), (12, 0.6), {"speed": 0.3})}
    ada, bo = abreast(run(tmp_path, trips, [16, 1.2]))
    assert bo.y < 0.6 < ada.y


def test_two_files_pass_each_other(tmp_path):
    east = {name: ((x, 0.6), (x + 11.5, 0.6)) for name, x in (("a", 1), ("b", 2.5))}
    west = {name: ((x, 0.6, WEST), (x - 11.5, 0.6)) for name, x in (("c", 12.5), ("d", 14))}
    run(tmp_path, east | west, [15, 1.2])


def test_one_waits_in_its_lane_where_they_would_meet_at_a_bend(tmp_path):
    trips = {"ada": ((1, 0.6), (8.4, 8)), "bo": ((8.4, 8, -1.57), (1, 0.6))}
    records = run(tmp_path, trips, [9, 9], obstacles=[box("block", 3.9, 5.1, 7.8, 7.8)])
    assert "revise the route" in actions(records, "ada") + actions(records, "bo")


def test_two_files_pass_at_a_bend(tmp_path):
    east = {"a": ((1, 0.8), (7.2, 5.6)), "b": ((2.4, 0.8), (7.2, 7))}
    south = {"c": ((7.2, 7, -1.57), (2.4, 0.8)), "d": ((7.2, 5.6, -1.57), (1, 0.8))}
    run(tmp_path, east | south, [8, 8], obstacles=[box("block", 3.2, 4.8, 6.4, 6.4)])


def test_two_change_ends_in_a_short_dead_end(tmp_path):
    run(tmp_path, {"ada": ((1, 0.6), (5, 0.6)), "bo": ((5, 0.6, WEST), (1, 0.6))}, [6, 1.2])


def test_lanes_go_on_past_open_doors(tmp_path):
    piers = [box(f"p{x}", x, 1.3, length, 0.2) for x, length in ((2.5, 5), (7, 2.2), (11.5, 5))]
    records = run(tmp_path, head_on(1.2), [14, 3], obstacles=piers)
    assert max(track.y.max() for track in records.tracks.values()) < 1.2


def test_lanes_run_between_unmapped_walls(tmp_path):
    walls = [box(f"w{y}", 7, y, 14, 0.4, known=False) for y in (0.2, 2.0)]
    ada, bo = abreast(run(tmp_path, head_on(2.2), [14, 2.2], obstacles=walls))
    assert ada.y < 1.1 < bo.y


def test_a_wide_robot_and_a_narrow_one_pass_where_two_wide_ones_could_not(tmp_path):
    trips = head_on(1.6)
    trips["ada"] += ({"model": "anymal_c"},)
    ada, bo = abreast(run(tmp_path, trips, [14, 1.6]))
    assert bo.y - ada.y > (0.67 + 0.32) / 2 + 0.15


def test_two_against_one_use_a_bay_too_shallow_for_their_turning_circles(tmp_path):
    trips = head_on(1.0, 2.4) | {"cy": ((1, 0.5), (11.6, 0.5))}
    racks = [box(f"rack{x}", x, 1.5, 6.5, 1) for x in (3.25, 10.75)]
    run(tmp_path, trips, [14, 2], obstacles=racks)
