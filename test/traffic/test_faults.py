"""Peers that die, restart or cannot be heard."""

import math
from dataclasses import replace

import pytest

from quadrille.bench.central import solvable
from quadrille.bench.random_traffic import judge, make_case, play
from quadrille.messages.body import Level
from support.runs import robot, run_scenario, write_scenario
from support.sites import go, meeting_at_a_door, verdicts, wall_with_door


def run(tmp_path, **scenario):
    path = write_scenario(tmp_path, **{"time_limit": 120, **scenario})
    return run_scenario(path, tmp_path / "out", level=Level.KEYFRAME)


def noted(records, name, rule):
    return [d for d in records.decisions if (d["robot"], d["rule"]) == (name, rule)]


def test_a_dead_robot_in_the_only_door_fails_the_order_by_name(tmp_path):
    records = run(
        tmp_path,
        robots=[robot("ada", 1, 3), robot("bo", 5, 3)],
        orders=[go("ada", 9, 3, time=2)],
        obstacles=wall_with_door(),
        faults=[{"halt": "bo", "time": 1}],
    )
    records.assert_safe()
    assert records.statuses == ["failed"]
    assert "bo, which does not answer" in records.orders[0]["reason"]
    assert records.orders[0]["ended"] < 30


def test_a_robot_that_dies_with_the_right_of_way_is_avoided_and_rejoins(tmp_path):
    scenario = meeting_at_a_door(bo={"priority": "rush"})
    scenario["orders"] += [go("bo", 2, 1), go("bo", 1.5, 5, time=14)]
    records = run(tmp_path, **scenario, faults=[{"halt": "bo", "time": 6.2, "duration": 7}])
    records.assert_safe()
    assert verdicts(records, "bo")[0]["facts"]["winner"] == "bo"
    assert 6.2 < noted(records, "ada", "a peer is lost")[0]["t"] <= 9.2
    assert noted(records, "ada", "a lost peer is heard")[0]["peers"] == ["bo"]
    assert records.statuses == ["done", "failed", "failed", "done"]
    assert all("halted" in entry["reason"] for entry in records.orders[1:3])
    assert records.miss("bo", (1.5, 5)) < 0.15


@pytest.mark.parametrize("speed", [0.6, 2.0])
@pytest.mark.parametrize("bo", [(15, 4, 1, 4), (8, 7.5, 8, 0.6)])
def test_robots_that_never_hear_each_other_do_not_touch(tmp_path, speed, bo):
    x, y, to_x, to_y = bo
    start = 8 - math.dist((x, y), (8, 4))
    records = run(
        tmp_path,
        floor=[16, 8],
        robots=[
            robot("ada", start, 4, speed=speed),
            robot("bo", x, y, math.atan2(to_y - y, to_x - x), speed=speed),
        ],
        orders=[go("ada", 15, 4), go("bo", to_x, to_y)],
        faults=[{"loss": 1}],
    )
    records.assert_success()


def test_a_right_of_way_that_is_not_used_expires(tmp_path):
    scenario = meeting_at_a_door(bo={"priority": "rush"})
    records = run(tmp_path, **scenario, faults=[{"halt": "bo", "time": 1.5}])
    records.assert_safe()
    assert verdicts(records, "ada")[0]["action"] == "give way"
    assert records.statuses == ["done", "failed"]


def test_the_central_solver_knows_a_lane_from_a_lane_with_a_bay():
    lane = {(0, 0): [(1, 0)], (1, 0): [(0, 0), (2, 0)], (2, 0): [(1, 0)]}
    with_bay = lane | {(1, 0): [(0, 0), (2, 0), (1, 1)], (1, 1): [(1, 0)]}
    swap = ([(0, 0), (2, 0)], [(2, 0), (0, 0)])
    assert (solvable(lane, *swap), solvable(with_bay, *swap)) == (False, True)


def test_the_central_solver_lets_a_robot_with_no_goal_end_anywhere():
    lane = {(0, 0): [(1, 0)], (1, 0): [(0, 0), (2, 0)], (2, 0): [(1, 0)]}
    assert solvable(lane, [(0, 0), (1, 0)], [(1, 0), None])
    assert not solvable(lane, [(0, 0), (1, 0)], [(2, 0), None])


def test_the_judge_faults_an_order_that_is_not_done_but_had_a_way():
    case = make_case(3)
    trial = play(replace(case, content=case.content | {"time_limit": 2}))
    assert case.content["people"]
    assert "a way was missed" in judge(case, trial).faults


@pytest.mark.parametrize("seed", [*range(12), 636, 813])  # in the last two it squeezes past a body
def test_random_maps_fleets_and_faults(seed):
    case = make_case(seed, mixed=False)
    assert judge(case, play(case)).faults == ()


@pytest.mark.parametrize("seed", [*range(12, 40), 43, 56, 82, 125, 134, 254, 282, 288, 296, 626])
def test_random_cases_with_people_wider_corridors_and_other_robots(seed):
    case = make_case(seed)
    assert judge(case, play(case)).faults == ()
