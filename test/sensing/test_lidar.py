"""The simulated lidar against Shapely, and what the guard makes of its returns."""

import math

import numpy as np
import pytest
import shapely

from quadrille.messages.body import Level
from support.runs import box, open_run, rectangles, robot, run_scenario, write_scenario
from support.sites import go

RAMP = {"name": "ramp", "ramp": [2, 1, 1.0], "at": [3, 5.2]}
OBSTACLES = [
    {"name": "crate", "box": [1, 0.6, 1], "at": [5, 1.5, 0.4], "known": False},
    box("pillar", 1, 3, 0.4, 0.4),
    box("sill", 3, 1.5, 1, 0.3, 0.1, known=False),
    {"name": "pit", "hole": [0.6, 0.6, 0.5], "at": [1.6, 1.6]},
    RAMP,
]
ROBOTS = [robot("ada", 3, 3, 0.7), robot("bo", 5, 3.1, 1.2), robot("cy", 6.5, 3.5)]


def test_each_ray_ends_on_the_first_thing_at_its_height(tmp_path):
    path = write_scenario(tmp_path, ROBOTS, floor=[12, 6], obstacles=OBSTACLES)
    with open_run(path, level=Level.KEYFRAME) as run:
        turn, truth = run.stage.sense({"ada"})["ada"].lidar, run.stage.bodies["ada"].truth
    low = 2 + 2 * (truth.z + 0.1)  # where the ramp rises through the plane
    things = [shapely.box(0, 0, 12, 6).exterior, shapely.box(low, 4.7, 4, 5.7)]
    things += [*rectangles(5, 1.5, 0.4, (1, 0.6)), *rectangles(1, 3, 0, (0.4, 0.4))]
    things += [*rectangles(5, 3.1, 1.2), *rectangles(6.5, 3.5, 0)]
    bearings = 0.7 + turn.angle_min + turn.angle_increment * np.arange(len(turn.ranges))
    rays = [
        shapely.LineString([(3, 3), (3 + 8 * math.cos(b), 3 + 8 * math.sin(b))]) for b in bearings
    ]
    met = shapely.intersection(np.c_[rays], things)
    expected = np.nan_to_num(shapely.distance(shapely.Point(3, 3), met), nan=8).min(axis=1)
    errors = turn.ranges - expected
    assert (expected == 8).any() and not errors[expected == 8].any()
    assert abs(errors).max() < 0.05 and errors[expected < 8].std() == pytest.approx(0.01, rel=0.2)


def test_only_robots_reach_the_guard(tmp_path):
    path = write_scenario(tmp_path, ROBOTS, floor=[12, 6], obstacles=OBSTACLES)
    with open_run(path, level=Level.KINEMATIC) as run:
        run.step_to(3)
        returns = run.transport.hosts["ada"].agent.reasoner.traffic.scans.returns
    peers = shapely.union_all([*rectangles(5, 3.1, 1.2), *rectangles(6.5, 3.5, 0)])
    assert len(returns) > 8 and shapely.distance(peers, shapely.points(returns)).max() < 0.15


@pytest.mark.parametrize(("size", "loss"), [((0.4, 0.5), 0), ((3, 1.2), 1)])
def test_what_cannot_be_a_silent_robot_is_passed_at_speed(tmp_path, size, loss):
    def arrival(known):
        path = write_scenario(
            tmp_path, [robot("ada", 1, 3), robot("bo", 19, 5)], [go("ada", 9, 3)], floor=[20, 6],
            obstacles=[box("crate", 5, 3, *size, known=known)], faults=[{"loss": loss}],
        )  # fmt: skip
        records = run_scenario(path, tmp_path / "out", level=Level.KEYFRAME)
        records.assert_success()
        return records.orders[0]["ended"]

    assert arrival(known=False) < arrival(known=True) + 4


def test_a_robot_that_was_never_heard_and_never_moves_is_given_the_gap(tmp_path):
    robots = [robot("ada", 1, 3), robot("bo", 5, 3, 1.0)]
    path = write_scenario(tmp_path, robots, [go("ada", 9, 3)], faults=[{"loss": 1}])
    records = run_scenario(path, tmp_path / "out", level=Level.KEYFRAME)
    records.assert_success()
    assert records.least_gap() > 0.3


def test_a_thing_that_might_be_a_silent_robot_is_named_once(tmp_path):
    path = write_scenario(
        tmp_path, [robot("ada", 1, 3), robot("bo", 19, 5)], [go("ada", 5, 3)], floor=[20, 6],
        obstacles=[box("crate", 5, 3, 0.4, 0.5, known=False)], faults=[{"loss": 1}],
    )  # fmt: skip
    reason = run_scenario(path, tmp_path / "out", level=Level.KEYFRAME).orders[0]["reason"]
    assert "something near (4." in reason and reason.count("not on the map") == 1
