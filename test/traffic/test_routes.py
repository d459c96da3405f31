"""One robot's routes: their length, their limits, tight places and places that it cannot reach."""

import itertools
import math

import numpy as np
import pytest

from quadrille.messages.body import Level
from support.runs import box, order, robot, run_scenario, write_scenario
from support.sites import go, wall_with_door


def run(tmp_path, robots, orders, **keys):
    scenario = write_scenario(tmp_path, robots, orders, **keys)
    return run_scenario(scenario, tmp_path / "out", level=Level.KEYFRAME)


def length(track):
    return np.hypot(np.diff(track.x), np.diff(track.y)).sum()


def test_a_route_takes_any_angle(tmp_path):
    records = run(tmp_path, [robot("ada", 1, 1, 0.4)], [go("ada", 9, 4.3)])
    records.assert_success({"ada": (9, 4.3)}, tolerance=0.1)
    assert length(records.tracks["ada"]) < 1.01 * math.dist((1, 1), (9, 4.3))


@pytest.mark.parametrize("speed", [0.3, 0.6, 2.0])
def test_a_winding_route_keeps_to_the_limits(tmp_path, speed):
    walls = [box("a", 3, 2, 0.2, 4), box("b", 6, 4, 0.2, 4)]
    records = run(
        tmp_path,
        [robot("ada", 1, 1, 3, speed=speed)],
        [go("ada", 9, 5)],
        obstacles=walls,
        time_limit=90,
    )
    records.assert_success({"ada": (9, 5)}, tolerance=0.1)
    track = records.tracks["ada"][::5]
    period = track.t[1] - track.t[0]
    velocity = np.diff(track.x + 1j * track.y) / period
    assert abs(velocity).max() <= speed * 1.02
    assert abs(np.diff(velocity)).max() / period <= 1.05
    assert abs(np.diff(np.unwrap(track.yaw))).max() / period <= 1.52
    assert records.least_wall_gap() > 0.03


@pytest.mark.parametrize(("width", "y"), itertools.product([0.6, 0.8], [3.0, 3.13]))
def test_a_door_too_narrow_to_turn_in_is_passed_lengthways(tmp_path, width, y):
    walls = wall_with_door(y=y, width=width)
    records = run(tmp_path, [robot("ada", 4, 1, 2)], [go("ada", 6, 5)], obstacles=walls)
    records.assert_success({"ada": (6, 5)})


def test_a_robot_leaves_and_reaches_a_place_beside_a_wall(tmp_path):
    records = run(
        tmp_path,
        [robot("ada", 2, 0.22)],
        [order("ada", "go to dock")],
        places={"dock": [7, 5.72, 0]},
    )
    records.assert_success({"ada": (7, 5.72)})
    assert abs(records.tracks["ada"].yaw[-1]) < 0.1


@pytest.mark.parametrize(
    ("goal", "reason"),
    [
        ((8, 3), "no route leads there"),
        ((5, 3), "in a wall"),
        ((40, 3), "off the map"),
        ((2, 0.1), "too close to a wall"),
    ],
)
def test_an_unreachable_goal_fails_with_the_reason(tmp_path, goal, reason):
    orders = [go("ada", *goal), go("ada", 2, 4)]
    records = run(tmp_path, [robot("ada", 1, 3)], orders, obstacles=[box("wall", 5, 3, 0.4, 6)])
    assert records.statuses == ["failed", "done"]
    assert reason in records.orders[0]["reason"]
    assert records.orders[0]["ended"] < 1


def test_a_route_goes_round_rough_ground_when_that_costs_less(tmp_path):
    rough = {"name": "gravel", "rough": [4, 1.5, 0.03], "at": [5, 3]}
    records = run(tmp_path, [robot("ada", 1, 3)], [go("ada", 9, 3)], obstacles=[rough])
    records.assert_success()
    track = records.tracks["ada"]
    assert abs(track.y[abs(track.x - 5) < 1.5] - 3).min() > 0.75


@pytest.mark.parametrize("side", [1, -1])
def test_of_two_equal_ways_a_robot_takes_the_one_that_it_knows(tmp_path, side):
    tour = [go("ada", 5, 3 + side * 1.6), go("ada", 9, 3), go("ada", 1, 3)]
    records = run(tmp_path, [robot("ada", 1, 3)], tour, obstacles=[box("pillar", 5, 3, 2, 2)])
    records.assert_success()
    track = records.tracks["ada"]
    assert (np.sign(track.y[abs(track.x - 5) < 0.5] - 3) == side).all()


@pytest.mark.parametrize("x", [5.0, 5.1, 5.2])
@pytest.mark.parametrize("width", [0.86, 0.92])
def test_a_gap_in_a_thin_fence_is_found_wherever_it_falls_on_the_lattice(tmp_path, x, width):
    fence = [part | {"box": [0.02, *part["box"][1:]]} for part in wall_with_door(x, 3.07, width)]
    records = run(tmp_path, [robot("ada", 3.5, 3)], [go("ada", 6.5, 3)], obstacles=fence)
    records.assert_success()
