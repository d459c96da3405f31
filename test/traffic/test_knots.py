"""Lanes, doors and dead ends, where giving way is not enough."""

import math

import pytest

from quadrille.messages.body import Level
from quadrille.messages.orders import Stop
from support.runs import (
    SHARED,
    Records,
    box,
    needs_shared,
    open_run,
    order,
    robot,
    run_scenario,
    write_scenario,
)
from support.sites import aisle, go, verdicts, wall_with_door


def run(tmp_path, robots, orders, **keys):
    scenario = write_scenario(tmp_path, robots, orders, **{"time_limit": 150, **keys})
    return run_scenario(scenario, tmp_path / "out", level=Level.KEYFRAME)


def one_against_two():
    robots = [robot("ada", 1, 0.5), robot("bo", 9.5, 0.5, math.pi), robot("cy", 11, 0.5, math.pi)]
    return robots, [go("ada", 11, 0.5), go("bo", 1, 0.5), go("cy", 2.5, 0.5)]


def test_one_against_two_in_a_lane_with_one_bay_all_arrive(tmp_path):
    records = run(tmp_path, *one_against_two(), **aisle())
    records.assert_success({"ada": (11, 0.5), "bo": (1, 0.5), "cy": (2.5, 0.5)})


def test_with_the_bay_sealed_orders_fail_promptly_and_name_the_blockers(tmp_path):
    records = run(tmp_path, *one_against_two(), **aisle(bay=False))
    records.assert_safe()
    assert records.statuses == ["failed"] * 3
    for entry in records.orders:
        assert entry["ended"] <= 30
        assert ("bo" if entry["robot"] == "ada" else "ada") in entry["reason"]


def test_the_right_of_way_passes_to_the_robot_that_cannot_yield(tmp_path):
    robots = [robot("ada", 5, 2, priority="rush"), robot("bo", 7, 2, math.pi, priority="low")]
    racks = [box("north", 6, 3.25, 4, 1.5), box("south", 6, 0.75, 4, 1.5)]
    records = run(
        tmp_path, robots, [go("ada", 7.3, 2), go("bo", 1, 2)], floor=[8, 4], obstacles=racks
    )
    records.assert_success({"ada": (7.3, 2), "bo": (1, 2)})
    first = verdicts(records, "ada")[0]
    assert (first["rule"], first["action"], first["facts"]["passed"]) == (
        "rush goes first",
        "give way",
        True,
    )


def test_an_idle_robot_in_the_door_steps_aside_and_goes_back(tmp_path):
    robots = [robot("ada", 1, 3), robot("bo", 5, 3)]
    records = run(tmp_path, robots, [go("ada", 9, 3)], obstacles=wall_with_door())
    records.assert_success({"ada": (9, 3), "bo": (5, 3)})
    assert abs(records.tracks["bo"].x - 5).max() > 0.5


@pytest.mark.parametrize("other_door", [False, True])
def test_a_stopped_robot_in_the_door_stays_and_is_named_or_gone_round(tmp_path, other_door):
    walls = wall_with_door(floor_width=4.8 if other_door else 6)
    robots = [robot("ada", 1, 3), robot("bo", 5, 3)]
    scenario = write_scenario(tmp_path, robots, [go("ada", 9, 3, time=1)], obstacles=walls)
    with open_run(scenario, tmp_path / "out", level=Level.KEYFRAME) as playing:
        playing.send("bo", Stop(latched=True))
        playing.step_to_end()
    records = Records(scenario, tmp_path / "out")
    records.assert_safe()
    assert records.miss("bo", (5, 3)) < 0.01
    assert records.statuses == ["done" if other_door else "failed"]
    assert other_door or "bo, which cannot move" in records.orders[0]["reason"]


def test_robots_sent_to_one_place_take_it_in_turn(tmp_path):
    robots = [robot("ada", 1, 1), robot("bo", 1, 5), robot("cy", 9, 5)]
    records = run(tmp_path, robots, [go(name, 6, 3) for name in ("ada", "bo", "cy")])
    assert records.statuses == ["done"] * 3
    records.assert_safe()
    for entry in records.orders:
        assert math.dist(records.position(entry["robot"], entry["ended"]), (6, 3)) < 0.1
    assert records.summary["sim_time"] < 40


def test_robots_that_start_and_end_side_by_side_fit_in(tmp_path):
    robots = [robot("ada", 1, 2.7), robot("bo", 1, 3.3)]
    records = run(tmp_path, robots, [go("ada", 8, 3.45), go("bo", 8, 2.55)])
    records.assert_success({"ada": (8, 3.45), "bo": (8, 2.55)})


def test_a_low_robot_is_not_starved_by_a_stream_of_rush_ones(tmp_path):
    lanes = [("r0", 1.2), ("r1", 3.0), ("r2", 4.8)]
    robots = [robot(name, 3, y, priority="rush") for name, y in lanes] + [
        robot("low", 9, 3, priority="low")
    ]
    laps = [order(name, f"patrol (7, {y}) and (3, {y}) 6 times") for name, y in lanes]
    records = run(
        tmp_path, robots, [go("low", 1, 3), *laps], obstacles=wall_with_door(), time_limit=600
    )
    records.assert_safe()
    assert set(records.statuses) == {"done"}
    assert records.orders[0]["ended"] < 90 < min(entry["ended"] for entry in records.orders[1:])


@needs_shared
@pytest.mark.parametrize(
    "name",
    ["aisle_with_bay", "dead_end", "parked_in_doorway", "ring_of_eight", "doorway_bad_radio"],
)
def test_the_shared_scenarios_pass(tmp_path, name):
    run_scenario(SHARED / "scenarios" / f"{name}.yaml", tmp_path).assert_success()
