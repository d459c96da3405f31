"""What each verb and relation does to an object, by the simulator's truth."""

import math

import numpy as np
import pytest

from support.orders import CUBE, thing
from support.runs import order, robot, run_scenario, write_scenario

BLOCK = thing("block", "block", CUBE, mass=0.1, at=[2.2, 2])
TABLE = thing("table", "table", [0.5, 0.4, 0.15], at=[3.5, 2])
BOX = thing("box", "box", [0.3, 0.3, 0.08], at=[3.5, 2])
WRENCH = thing("wrench", "tool", [0.14, 0.03, 0.03], mass=0.2, at=[2.2, 2])


@pytest.fixture
def play(tmp_path_factory):
    def play(texts, *objects, robots=(), statuses=None, **keys):
        folder = tmp_path_factory.mktemp("run")
        orders = [order("ada", t) if isinstance(t, str) else t for t in np.atleast_1d(texts)]
        keys = {"floor": [6, 4], "time_limit": 150, "objects": list(objects), **keys}
        scenario = write_scenario(folder, robots or [robot("ada", 1.2, 2)], orders, **keys)
        records = run_scenario(scenario, folder / "out")
        assert records.statuses == (statuses or ["done"] * len(orders)), records.orders
        return records

    return play


def rest(records, name="block"):
    track = records.tracks[name]
    return track.x[-1], track.y[-1], track.z[-1]


def test_pick_up_lifts_it_and_put_down_lowers_it(play):
    records = play(["pick up the block", "put it down"], BLOCK)
    track = records.tracks["block"]
    assert np.interp(records.orders[0]["ended"], track.t, track.z) > 0.045
    assert rest(records)[2] == pytest.approx(0.025, abs=0.005)


def test_fetch_brings_it_back_on_the_tray(play):
    records = play("fetch the block", BLOCK)
    assert records.miss("ada", (1.2, 2)) < 0.12
    assert math.dist(rest(records)[:2], records.position("ada")) < 0.3
    assert rest(records)[2] > records.tracks["ada"].z[-1]


def test_on_is_on_top_and_gently_is_slower(play):
    runs = [play(f"{word} put the block on the table", BLOCK, TABLE) for word in ("", "gently")]
    for x, y, z in map(rest, runs):
        assert abs(x - 3.5) < 0.25 and abs(y - 2) < 0.2 and z == pytest.approx(0.175, abs=0.005)
    usual, gentle = (abs(np.diff(run.tracks["block"].z)).max() for run in runs)
    assert gentle < 0.8 * usual


@pytest.mark.parametrize("text", ["fill the box with blocks", "the block should be in the box"])
def test_in_is_inside(play, text):
    x, y, z = rest(play(text, BLOCK, BOX))
    assert max(abs(x - 3.5), abs(y - 2)) < 0.12 and z < 0.05


def test_empty_takes_it_out(play):
    inside = thing("block", "block", CUBE, mass=0.1, inside="box")
    x, y, _ = rest(play("empty the box", inside, {**BOX, "at": [2.3, 2]}))
    assert max(abs(x - 2.3), abs(y - 2)) > 0.17


@pytest.mark.parametrize(("relation", "side"), [("left of", 1), ("right of", -1)])
def test_sides_are_as_the_robot_sees_them(play, relation, side):
    x, y, z = rest(play(f"put the block {relation} the table", BLOCK, TABLE))
    assert z < 0.03 and 0.2 < math.hypot(x - 3.5, y - 2) < 0.7
    assert side * (y - 2) > 0.2


def test_move_carries_it_exactly(play):
    x, y, _ = rest(play("move the block exactly to (3, 2.5)", BLOCK))
    assert math.dist((x, y), (3, 2.5)) < 0.07


@pytest.mark.parametrize(
    ("text", "kind", "end"),
    [("pull the thing 30 cm", "block", (1.9, 2)), ("roll the thing to (2.8, 2)", "ball", (2.8, 2))],
)
def test_pulling_and_rolling_keep_it_on_the_floor(play, text, kind, end):
    records = play(text, thing("thing", kind, [0.1, 0.1, 0.1], mass=0.3, at=[2.2, 2]))
    assert records.miss("thing", end) < 0.15
    assert records.tracks["thing"].z.max() < 0.07


def test_along_keeps_to_the_side(play):
    block = {**BLOCK, "size": [0.1, 0.1, 0.1], "at": [2.2, 0.5]}
    records = play("push the block along the wall for 50 cm", block)
    x, y, _ = rest(records)
    assert abs(x - 2.2) == pytest.approx(0.5, abs=0.15) and y < 0.6


def test_a_fetch_from_where_nothing_is_does_not_hold_up_the_next_order(play):
    """Field report 7: once where the robot knows better, and once where it has to look."""
    texts, places = ["Fetch the wrench from bay 2", "go to (1.2, 3)"], {"bay_2": [5, 3]}
    known = play(texts, WRENCH, places=places, statuses=["refused", "done"])
    assert "no wrench at bay_2" in known.orders[0]["reason"]
    assert known.position("ada", known.orders[0]["ended"]) == pytest.approx((1.2, 2), abs=0.01)
    absent = {**WRENCH, "present": False}
    unknown = play(texts, absent, places={"bay_2": [2.2, 2]}, statuses=["failed", "done"])
    assert "wrench" in unknown.orders[0]["reason"]
    assert unknown.orders[0]["ended"] < 40


def test_a_robot_that_cannot_grasp_refuses_before_it_walks_and_another_takes_the_order(play):
    """Field report 17."""
    robots = [robot("ada", 1.2, 2, model="go2"), robot("bo", 4, 2, 3.14)]
    texts = ["go to the block and pick it up", order("anyone", "pick up the block")]
    records = play(texts, BLOCK, robots=robots, statuses=["refused", "done"])
    assert "no gripper" in records.orders[0]["reason"]
    assert records.position("ada", 3) == pytest.approx((1.2, 2), abs=0.01)
    assert records.orders[1]["robot"] == "bo"
