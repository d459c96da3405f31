"""Priorities, timed orders, skipping, and patrols that go on past a blocked point."""

import pytest

from quadrille.language.address import bare_stop
from quadrille.messages.body import Level
from support.orders import plan_of, thing
from support.runs import box, open_run, order, robot, run_scenario, write_scenario

PLACES = {"p1": [2, 1], "p2": [4, 1], "p3": [4, 3], "dock": [1, 3]}


def play(folder, *orders, **keys):
    orders = [order("ada", text) if isinstance(text, str) else text for text in orders]
    scenario = write_scenario(folder, [robot("ada", 1, 1)], orders, places=PLACES, **keys)
    return run_scenario(scenario, folder / "out", level=Level.KEYFRAME)


def at(time, text, **keys):
    return order("ada", text, time=time, **keys)


def steps(records):
    """The journeys and waits that were done, in turn."""
    done = (d["action"] for d in records.decisions if d["rule"] == "step_done")
    return [step.removeprefix("go to ") for step in done if step.startswith(("go to", "wait"))]


@pytest.mark.parametrize(
    "urgent", [at(4, "go to the dock immediately"), at(4, "go to the dock", priority="high")]
)
def test_an_urgent_order_pre_empts_and_the_patrol_then_resumes(tmp_path, urgent):
    records = play(tmp_path, "patrol p1, p2 and p3 once", urgent)
    records.assert_success({"ada": PLACES["p3"]})
    assert records.orders[1]["started"] < 4.2
    assert steps(records) == ["p1", "dock", "p2", "p3"]


def test_orders_resume_by_priority_and_an_equal_one_waits(tmp_path):
    ranks = {1: "normal", 2: "rush", 3: "rush"}
    later = [at(time / 2, f"wait {time + 0.5} s", priority=rank) for time, rank in ranks.items()]
    records = play(tmp_path, at(0, "wait 4 s", priority="low"), *later)
    assert steps(records) == ["wait 2.5 s", "wait 3.5 s", "wait 1.5 s", "wait 4 s"]
    assert records.orders[0]["ended"] == pytest.approx(11.5, abs=0.4)  # no second is waited twice


def test_work_that_was_interrupted_where_it_stood_is_resumed_there(tmp_path):
    records = play(tmp_path, "wait at p1 for 6 s", at(5, "urgent: go to (3, 1)"))
    records.assert_success({"ada": PLACES["p1"]})
    assert steps(records) == ["p1", "(3, 1)", "wait 6 s"]


@pytest.mark.parametrize("hurried", ["ada", "bo"])
def test_an_urgent_order_has_the_right_of_way(tmp_path, hurried):
    goals = {"ada": "(8, 3)", "bo": "(2, 3)"}
    orders = [order(n, f"go to {goal}{' asap' * (n == hurried)}") for n, goal in goals.items()]
    robots = [robot("ada", 2, 3), robot("bo", 8, 3, 3.14)]
    scenario = write_scenario(tmp_path, robots, orders, time_limit=4)
    records = run_scenario(scenario, tmp_path / "out", level=Level.KEYFRAME)
    verdicts = [d for d in records.decisions if d["ruleset"] == "priority"]
    assert {(d["rule"], d["facts"]["winner"]) for d in verdicts} == {("rush goes first", hurried)}


@pytest.mark.parametrize("text", ["go to cy", "get the block"])
def test_urgency_counts_in_traffic_on_the_way_to_a_robot_or_an_object(tmp_path, text):
    orders = [at(1.5, "go to (9, 3)"), order("bo", f"{text} asap", time=1)]
    robots = [robot("ada", 3, 3), robot("bo", 8, 3, 3.14), robot("cy", 0.8, 3)]
    block = thing("block", "block", [0.05] * 3, mass=0.1, at=[1.8, 3])
    scenario = write_scenario(tmp_path, robots, orders, objects=[block], time_limit=6)
    records = run_scenario(scenario, tmp_path / "out", level=Level.KEYFRAME)
    verdicts = [d for d in records.decisions if d["ruleset"] == "priority" and d["robot"] == "bo"]
    assert {(d["rule"], d["facts"]["my.priority"]) for d in verdicts} == {
        ("rush goes first", "rush")
    }


@pytest.mark.parametrize(
    ("text", "waits", "rule"),
    [("charge asap", False, "rush goes first"), ("charge", True, "the awaited task goes first")],
)
def test_a_charge_that_is_urgent_or_awaited_has_the_right_of_way(tmp_path, text, waits, rule):
    orders = [order("ada", "go to (9, 3)"), order("bo", text)]
    orders += [order("ada", "sit", after="bo")] * waits
    robots = [robot("ada", 3, 3), robot("bo", 8, 3, 3.14, battery={"charge": 0.7})]
    site = {"places": {"dock": [1, 3]}, "chargers": ["dock"]}
    scenario = write_scenario(tmp_path, robots, orders, time_limit=4, **site)
    records = run_scenario(scenario, tmp_path / "out", level=Level.KEYFRAME)
    verdicts = [d for d in records.decisions if d["ruleset"] == "priority"]
    assert {(d["rule"], d["facts"]["winner"]) for d in verdicts} == {(rule, "bo")}


def test_an_interrupted_walk_to_a_robot_sets_off_again(tmp_path):
    orders = [order("ada", "go to bo"), at(2, "wait 1 s", priority="rush")]
    robots = [robot("ada", 1, 1), robot("bo", 7, 1)]
    scenario = write_scenario(tmp_path, robots, orders, time_limit=30)
    assert run_scenario(scenario, tmp_path / "out", level=Level.KEYFRAME).statuses == ["done"] * 2


def test_an_urgent_order_pre_empts_a_wait_for_a_zone(tmp_path):
    zones = {"aisle": {"size": [1, 1], "at": [5, 3], "closed": True}}
    later = at(1, "turn left asap"), at(5, "open the aisle")
    records = play(tmp_path, "wait until the aisle is open", *later, zones=zones)
    assert records.statuses == ["done"] * 3
    assert records.orders[1]["ended"] < 5 <= records.orders[0]["ended"]


def test_an_interrupted_move_ends_where_it_would_have(tmp_path):
    records = play(tmp_path, "forward 2 m", at(1.5, "step left 50 cm right now"))
    records.assert_success({"ada": (3, 1)})


def test_an_urgent_order_waits_for_a_safe_point(tmp_path):
    records = play(tmp_path, "hop, then wait 2 s", at(0.2, "wait 1 s", priority="rush"))
    [hop] = [d for d in records.decisions if d["action"] == "hop" and d["ruleset"] == "plan"]
    assert hop["rule"] == "step_done" and 0.3 < hop["t"] <= records.orders[1]["started"]
    assert steps(records) == ["wait 1 s", "wait 2 s"]


def test_an_interrupted_order_can_be_cancelled_without_harm_to_the_running_one(tmp_path):
    urgent = at(1, "go to the dock at once")
    records = play(tmp_path, "go to p2", urgent, at(2, "don't go to p2"))
    assert records.statuses == ["cancelled", "done", "done"]
    assert records.miss("ada", PLACES["dock"]) < 0.15


def test_orders_that_withdraw_others_do_not_withdraw_themselves(tmp_path):
    words = [f"don't go to {place}, wait 1 s" for place in ("p2", "p3")]
    with open_run(
        write_scenario(tmp_path, [robot("ada", 1, 1)], places=PLACES), stay_up=True
    ) as run:
        for text in ("wait 1 s", "go to p2", "go to p3", *words):
            run.tell("ada", text)
        run.step_to(4)
        assert [o.status for o in run.result().orders] == [
            "done",
            *["cancelled"] * 2,
            *["done"] * 2,
        ]


def test_a_timed_closing_can_be_cancelled(tmp_path):
    zones = {"yard": {"size": [1, 1], "at": [8, 5]}}
    records = play(tmp_path, at(1, "close the yard in 9 s"), at(2, "cancel the yard"), zones=zones)
    assert records.statuses == ["cancelled", "done"]


@pytest.mark.parametrize("whom", ["ada", "anyone"])
@pytest.mark.parametrize("when", ["in 6 seconds", "at 2:30 pm"])
def test_a_timed_order_starts_on_time_and_holds_up_no_other(tmp_path, whom, when):
    config = {"stage": {"start_time": "14:29"}}
    scenario = write_scenario(tmp_path, [robot("ada", 1, 1)], config=config, time_limit=99)
    due = 6 if "seconds" in when else 60
    with open_run(scenario, stay_up=True, level=Level.KEYFRAME) as run:
        run.tell("ada", f"{whom}, wait 1 s {when}")
        run.tell("ada", "wait 2 s")
        run.step_to(due + 2)
        timed, other = run.result().orders
    assert (timed.status, other.status) == ("done", "done") and other.ended < 2.5
    assert due <= timed.started < due + 0.6


@pytest.mark.parametrize(
    ("words", "time"),
    [("at 14:30", "14:30"), ("at 9 a.m.", "09:00"), ("at 12:05 am", "00:05"), ("at noon", "12:00")],
)
def test_times_of_day(words, time):
    for text in (f"go to the dock {words}", f"{words}, go to the dock"):
        assert plan_of(text) == f"wait until {time} | go to dock"


@pytest.mark.parametrize(
    "text", ["patrol p1, p2 and p3 once", "visit p1, p2 and p3", "go to p1, then p2, then p3"]
)
def test_skipping_passes_over_one_stop(tmp_path, text):
    records = play(tmp_path, text, at(4, "skip this one"))
    records.assert_success({"ada": PLACES["p3"]})
    assert steps(records) == ["p1", "p3"]
    assert "skipped" in records.orders[0]["reason"] and "p2" in records.orders[0]["reason"]


def test_an_order_of_one_part_is_skipped_whole(tmp_path):
    records = play(tmp_path, "go to p3", at(1, "skip it"), at(2, "skip it"))
    assert records.statuses == ["cancelled", "done", "refused"]
    assert "skipped" in records.orders[0]["reason"]


def test_a_patrol_goes_on_past_a_blocked_point_and_names_it(tmp_path):
    pallet = box("pallet", 4, 1, 1.2, 0.8, known=False)
    records = play(tmp_path, "patrol p1, p2 and p3 twice", obstacles=[pallet], time_limit=150)
    assert records.statuses == ["failed"] and steps(records) == ["p1", "p3"] * 2
    assert records.orders[0]["reason"].count("go to p2") == 1


def test_a_patrol_that_reaches_nothing_ends(tmp_path):
    zones = {"east": {"size": [2, 4], "at": [4, 2], "closed": True}}
    records = play(tmp_path, "patrol p2 and p3", zones=zones, time_limit=150)
    assert records.statuses == ["failed"]


@pytest.mark.parametrize(
    "rest",
    [
        ", avoid the child",
        " block the door",
        "! Look out",
        ", go back",
        ", behind the door",
        ", 2 people ahead",
    ],
)
def test_what_follows_a_stop_without_and_or_then_leaves_it_latched(rest):
    assert bare_stop(f"stop{rest}") == "stop"


@pytest.mark.parametrize("text", ["stop and keep away from the child", "stop and close the yard"])
def test_a_stop_is_latched_unless_other_work_takes_its_place(tmp_path, text):
    zones = {"yard": {"size": [1, 1], "at": [8, 5]}}
    scenario = write_scenario(tmp_path, [robot("ada", 1, 1)], [at(0, "go to (9, 1)")], zones=zones)
    with open_run(scenario, level=Level.KEYFRAME) as run:
        run.step_to(1)
        run.tell("ada", text)
        run.step_to(1.2)
        assert run.operator.robots["ada"].stopped
