"""People and vehicles: on the stage, in the tracker, under the rules and under the guard."""

import math

import numpy as np
import pytest

from quadrille.errors import InputError
from quadrille.explain.questions import answer
from quadrille.geometry import Twist2
from quadrille.messages.body import Level
from quadrille.messages.travel import Drive
from quadrille.report.archive import Archive
from quadrille.report.scenery import scenery
from quadrille.report.snapshots import take_snapshot
from quadrille.stage.inputs import read_scenario
from support.people import closing_speed, gaps, halted_time, person
from support.runs import Records, box, open_run, order, robot, run_scenario, write_scenario
from support.sites import go, wall_with_door

ADA, ACROSS = [robot("ada", 1, 3)], [go("ada", 9, 3)]
FORKLIFT = {"size": [2.2, 1.1], "speed": 1.0}
HEAD_ON = person("pat", (9.5, 3), (0.5, 3), speed=1.4)


def run(tmp_path, people, robots=ADA, orders=ACROSS, rules=None, **keys):
    scenario = write_scenario(tmp_path, robots, orders, people=people, **keys)
    if rules is not None:
        (tmp_path / "people.rules").write_text(rules)
    rules_dir = None if rules is None else tmp_path
    return run_scenario(scenario, tmp_path / "out", level=Level.KEYFRAME, rules_dir=rules_dir)


def ask(records, question):
    return answer(Archive(records.folder, "ada"), question).text


def tracked(playing):
    return playing.transport.hosts["ada"].agent.reasoner.traffic.scans.tracker.people


def test_a_person_keeps_to_the_path_and_its_times_and_a_loop_goes_round(tmp_path):
    pat = person("pat", (2, 1, 1), (4, 1, 2), (4, 2), speed=1.0, time=0.5)
    cart = person("cart", (7, 1), (9, 1), speed=2.0, loop=True, size=[1, 0.5])
    records = run(tmp_path, [pat, cart], [robot("ada", 1, 5.4)], [order("ada", "wait 8 seconds")])
    for time, place in {1.5: (2, 1), 2.5: (3, 1), 5.5: (4, 1), 6: (4, 1.5), 8: (4, 2)}.items():
        assert records.position("pat", time) == pytest.approx(place, abs=0.03)
    assert records.position("cart", 5.5) == pytest.approx((8, 1), abs=0.03)
    assert set(records.tracks["pat"].level) == {""}


def test_a_person_halts_short_of_a_robot_that_cannot_move(tmp_path):
    robots, orders = [robot("ada", 5, 3), robot("bo", 1, 5.4)], [order("bo", "wait 6 seconds")]
    records = run(tmp_path, [HEAD_ON], robots, orders, faults=[{"halt": "ada", "time": 0}])
    assert gaps(records, "ada", HEAD_ON)[-1] == pytest.approx(0.13, abs=0.05)


def test_the_scan_alone_tells_a_person_a_vehicle_and_crates_apart(tmp_path):
    people = [
        person("pat", (2, 1), (8, 2.5), speed=1.2),
        person("sam", (3, 5)),
        person("lift", (8.5, 4.8), (5, 4.8), **FORKLIFT),
    ]
    crates = [
        box(f"crate{side}", 2.5, y, side, side, known=False)
        for side, y in ((0.35, 2.2), (0.5, 3.6))
    ]
    scenario = write_scenario(tmp_path, [robot("ada", 5, 3)], people=people, obstacles=crates)
    with open_run(scenario, level=Level.KEYFRAME) as playing:
        playing.step_to(2.6)
        sam, pat, lift = sorted(tracked(playing), key=lambda body: body.centre.real)
    assert (sam.kind, pat.kind, lift.kind) == ("person", "person", "vehicle")
    assert (sam.centre, sam.velocity) == pytest.approx((3 + 5j, 0), abs=0.06)
    assert pat.velocity == pytest.approx(1.2 * (4 + 1j) / abs(4 + 1j), abs=0.15)
    assert lift.velocity == pytest.approx(-1.0, abs=0.2)


def test_one_who_stands_is_passed_slowly_and_wider_than_a_peer(tmp_path):
    pat = person("pat", (5, 3))
    records = run(tmp_path, [pat])
    records.assert_success({"ada": (9, 3)})
    track, apart = records.tracks["ada"], gaps(records, "ada", pat)
    assert apart.min() > 0.85
    assert (np.hypot(np.diff(track.x), np.diff(track.y)) / 0.04)[apart[1:] < 1.5].max() < 0.52
    assert "a person near (5.0, 3.0)" in ask(records, "why did you slow down?")


@pytest.mark.parametrize(
    "someone",
    [
        HEAD_ON,
        person("lift", (8.8, 3), (1.2, 3), time=1, **FORKLIFT),
        person("pat", (5, 0.4), (5, 5.6), speed=1.0, time=4),
    ],
    ids=["head on", "a vehicle", "crossing"],
)
def test_they_have_the_way(tmp_path, someone):
    records = run(tmp_path, [someone])
    records.assert_success({"ada": (9, 3)})
    assert halted_time(records, someone) == 0
    assert gaps(records, "ada", someone).min() > 0.3
    kind = "a vehicle near" if "size" in someone else "a person near"
    assert kind in ask(records, "why did you stop?")
    assert "people.rules:" in ask(records, "why did you give way?")


def test_an_idle_robot_steps_aside_and_goes_back(tmp_path):
    robots, orders = [robot("ada", 5, 3, 0.7), robot("bo", 9, 5.4)], [order("bo", "wait 9 seconds")]
    records = run(tmp_path, [HEAD_ON], robots, orders)
    records.assert_success({"ada": (5, 3)})
    assert halted_time(records, HEAD_ON) == 0


@pytest.mark.parametrize("width", [1.2, 2.0])
def test_in_a_corridor_it_keeps_to_the_wall_or_backs_into_a_bay(tmp_path, width):
    pat = person("pat", (11.5, width / 2), (0.5, width / 2), speed=1.0, time=4)
    racks = [box("west", 2, width + 0.6, 4, 1.2), box("east", 8.6, width + 0.6, 6.8, 1.2)]
    robots, orders = [robot("ada", 3, width / 2)], [go("ada", 11, width / 2)]
    records = run(tmp_path, [pat], robots, orders, floor=[12, width + 1.2], obstacles=racks)
    records.assert_success({"ada": (11, width / 2)})
    assert (records.tracks["ada"].y.max() > width) == (width < 2)
    assert closing_speed(records, "ada", pat) < 0.1


@pytest.mark.parametrize("stay", [110, 500])
def test_it_waits_two_minutes_for_a_blocked_door(tmp_path, stay):
    pat = person("pat", (5, 3, stay), (6, 3), (6, 5.5))
    records = run(tmp_path, [pat], obstacles=wall_with_door(), time_limit=200)
    assert "a person near (5.0, 3.0)" in ask(records, "why did you stop at 60 s?")
    if stay < 120:
        records.assert_success({"ada": (9, 3)})
    else:
        assert records.orders[0]["reason"] == "the way is blocked by a person near (5.0, 3.0)"
        assert 120 < records.orders[0]["ended"] < 126


def test_one_who_stands_half_hidden_is_waited_for_and_leaves_no_wall_behind(tmp_path):
    pat = person("pat", (3, 1.8, 14), (3, 3.2), (5.4, 3.2))
    walls = [box("west", 1.2, 1.8, 2.4, 1.2), box("east", 4.8, 1.2, 2.4, 2.4)]
    robots, orders = [robot("ada", 0.6, 0.6)], [go("ada", 1, 3.2)]
    records = run(tmp_path, [pat], robots, orders, floor=[6, 4], obstacles=walls)
    records.assert_success({"ada": (1, 3.2)})
    assert "a person near (3.0, 1.8)" in ask(records, "why did you stop at 12 s?")


def test_it_backs_round_a_bend_from_someone_who_turns_there_too(tmp_path):
    pat = person("pat", (0.6, 0.6), (3, 0.6), (3, 5.4), speed=0.8, time=1)
    walls = [box("west", 1.2, 2.1, 2.4, 1.8), box("east", 4.8, 1.5, 2.4, 3)]
    robots, orders = [robot("ada", 1.8, 0.6, 2.5)], [go("ada", 0.6, 0.6)]
    records = run(tmp_path, [pat], robots, orders, floor=[6, 6], obstacles=walls)
    records.assert_success({"ada": (0.6, 0.6)})
    assert closing_speed(records, "ada", pat) < 0.1


def test_a_fast_robot_slows_for_a_blind_corner(tmp_path):
    pat = person("pat", (6.9, 7), (6.9, 1), (0.4, 1), speed=1.3, time=1.5)
    robots, block = [robot("ada", 1, 0.75, speed=1.2)], [box("block", 3.1, 5.1, 6.2, 5.8)]
    keys = {"floor": [8.3, 8], "obstacles": block}
    alone = run(tmp_path / "alone", [], robots, [go("ada", 7.25, 7)], **keys).tracks["ada"]
    speeds = np.hypot(np.diff(alone.x), np.diff(alone.y)) / 0.04
    assert speeds[abs(alone.x[1:] - 5.7) < 0.2].max() < 0.65 < 1.15 < speeds.max()
    records = run(tmp_path, [pat], robots, [go("ada", 7.25, 7)], **keys)
    records.assert_success()
    assert closing_speed(records, "ada", pat) < 0.1


@pytest.mark.parametrize(
    "someone",
    [HEAD_ON, person("pat", (5, 3.9, 7.5), (5, 3.2, 4), (5, 5.5), speed=1.5)],
    ids=["head on", "stepping out"],
)
def test_no_ruleset_makes_it_close_on_someone(tmp_path, someone):
    rules = "CONTROL first match\nRULE hurry\nIF not idle THEN slow down WITH speed = 9 m/s\n"
    records = run(tmp_path, [someone], [robot("ada", 1, 3, speed=1.0)], rules=rules, time_limit=20)
    assert closing_speed(records, "ada", someone) < 0.1
    assert 0 < gaps(records, "ada", someone).min() < 0.8  # they may brush past it


def test_teleoperation_stops_short_of_someone(tmp_path):
    pat = person("pat", (3, 3))
    scenario = write_scenario(tmp_path, ADA, [order("ada", "wait 14 seconds")], people=[pat])
    with open_run(scenario, tmp_path / "out", level=Level.KEYFRAME) as playing:
        for step in range(1, 60):
            playing.step_to(step * 0.2)
            playing.send("ada", Drive(Twist2(0.8)))
    assert gaps(Records(scenario, tmp_path / "out"), "ada", pat).min() == pytest.approx(
        0.31, abs=0.04
    )


def test_the_displays_move_people_as_they_do_objects(tmp_path):
    scenario = write_scenario(tmp_path, ADA, ACROSS, people=[HEAD_ON])
    with open_run(scenario, level=Level.KEYFRAME) as playing:
        playing.step_to(1.0)
        (row,) = take_snapshot(playing.stage).objects
        assert [entry["name"] for entry in scenery(playing.scenario, 0)["objects"]] == ["pat"]
    assert row == pytest.approx([8.1, 3, 0.85, 0, 0, math.pi], abs=0.01)


@pytest.mark.parametrize(
    ("someone", "words"),
    [
        (person("ADA", (3, 3)), "two people, objects or robots are called"),
        (person("pat", (3, 3, -1)), "seconds spent there"),
        (person("pat", (3,)), r"expected \[x, y\] or \[x, y, seconds\]"),
        (person("pat"), "must not be empty"),
        (person("pat", (3, 3), speed=50), "at most 5"),
    ],
)
def test_a_bad_person_is_refused(tmp_path, someone, words):
    with pytest.raises(InputError, match=words):
        read_scenario(write_scenario(tmp_path, ADA, people=[someone]))
