"""How the closing of a zone spreads, and what it outlasts."""

import itertools

import pytest

from quadrille.agent.traffic.closures import Closures
from quadrille.component import RobotContext
from quadrille.geometry import Pose2
from quadrille.messages.body import Level
from quadrille.runtime.storage import Storage
from quadrille.world.scenario import RobotSpec, Site, Zone
from support.promises import overlap
from support.runs import order, robot, run_scenario, write_scenario
from support.sites import go

AISLE, AREA = {"aisle": {"size": [2, 3], "at": [5, 1.5]}}, (4, 0, 6, 3)
FLEET = ("ada", "bo", "cy")


def run(tmp_path, robots, orders, transport="local", **keys):
    scenario = write_scenario(tmp_path, robots, orders, **{"zones": AISLE, **keys})
    return run_scenario(scenario, tmp_path / "out", level=Level.KEYFRAME, transport=transport)


def copy_of(name, closed=False, boot=1):
    site = Site(floor=(9, 9), zones={"aisle": Zone((1, 1), Pose2(5, 5), closed)})
    return Closures(RobotContext(RobotSpec(name, Pose2(1, 1)), site, FLEET, boot=boot))


@pytest.mark.parametrize("from_the_start", [False, True])
def test_closing_wins_over_changes_that_did_not_know_of_it_in_any_order(from_the_start):
    bo, cy, news = copy_of("bo", from_the_start), copy_of("cy", from_the_start), []
    for robot_, closed in ((bo, True), (bo, False), (bo, True), (bo, False), (cy, True)):
        robot_.change("aisle", closed)
        news.append(robot_.news.states)
    for heard in itertools.permutations(news):
        ada = copy_of("ada", from_the_start)
        for states in heard:
            ada.merge(states)
        assert ada.news.closed == ("aisle",)
        ada.change("aisle", closed=False)
        for states in heard:
            ada.merge(states)
        assert ada.news.closed == ()


def test_a_robot_that_has_lost_its_storage_can_still_close_a_zone():
    ada, bo = copy_of("ada"), copy_of("bo")
    for closed in (True, False):
        ada.change("aisle", closed)
    bo.merge(ada.news.states)
    ada = copy_of("ada", boot=2)
    ada.change("aisle", closed=True)
    bo.merge(ada.news.states)
    assert bo.news.closed == ("aisle",)


def test_closings_are_kept_on_disk_and_a_damaged_file_is_set_aside(tmp_path):
    ada, file = copy_of("ada"), tmp_path / "site.json"
    ada.change("aisle", closed=True)
    Storage(file).keep(ada.news)
    assert Storage(file).recall() == [ada.news]
    file.write_text("{")
    assert Storage(file).recall() == []
    assert file.with_suffix(".damaged").read_text() == "{"


@pytest.mark.parametrize("transport", ["local", pytest.param("ros", marks=pytest.mark.ros)])
def test_a_closing_outlasts_a_restart_and_a_gap_in_the_radio(tmp_path, transport):
    faults = [
        {"partition": "ada", "time": 0, "duration": 2},
        {"partition": "ada", "time": 4, "duration": 60},
    ]
    faults += [{"halt": "ada", "time": 4, "duration": 1}]
    orders = [order("bo", "close aisle", time=1), go("ada", 8, 1, time=6)]
    records = run(
        tmp_path, [robot("ada", 2, 1), robot("bo", 1, 5)], orders, transport, faults=faults
    )
    records.assert_success({"ada": (8, 1)})
    assert 2 < records.orders[0]["ended"] < 4
    assert overlap(records.tracks["ada"], AREA) == 0


def test_closing_says_who_has_not_confirmed_and_the_news_reaches_them_later(tmp_path):
    robots = [robot("ada", 1, 5), robot("bo", 21, 5), robot("cy", 41, 5), robot("di", 70, 1)]
    orders = [order("ada", "close aisle", time=1), go("di", 1, 1, time=12)]
    records = run(tmp_path, robots, orders, floor=[72, 6], time_limit=200)
    assert records.statuses == ["failed", "done"]
    assert records.orders[0]["reason"].startswith("di has not confirmed the closing of aisle")
    assert overlap(records.tracks["di"], AREA) == 0


def test_a_zone_that_closes_ahead_of_a_script_or_round_it_ends_it(tmp_path):
    robots = [robot("ada", 1, 0.7), robot("bo", 4.5, 2)]
    orders = [
        order("ada", "walk(30);"),
        order("bo", "walk(5);"),
        order("ada", "close aisle", time=1.5),
    ]
    records = run(tmp_path, robots, orders)
    assert [entry["reason"] for entry in records.orders[:2]] == [
        "the way is blocked by the closed zone aisle",
        "it is in the closed zone aisle",
    ]
    assert overlap(records.tracks["ada"], AREA) == 0
    assert overlap(records.tracks["bo"][-2:], AREA) == 0


def test_a_group_with_no_way_round_names_the_zone(tmp_path):
    zones = {"aisle": {"size": [1, 6], "at": [5, 3], "closed": True}}
    orders = [order("ada", "ada and bo, go to (8, 3) together")]
    records = run(tmp_path, [robot("ada", 1, 2), robot("bo", 1, 4)], orders, zones=zones)
    assert "the closed zone aisle" in records.orders[0]["reason"]
