"""Who gets an order to anyone, and what becomes of it when robots die, charge or are cut off."""

import math
import random
from collections import Counter

import pytest

from quadrille.errors import InputError
from quadrille.messages.base import Decision
from quadrille.messages.body import Level
from quadrille.messages.orders import CancelOrder, Stop
from quadrille.stage.observer import Observer
from quadrille.stage.orders_to_anyone import OrderToAnyone
from support.promises import strayed
from support.runs import Records, box, open_run, order, robot, run_scenario, write_scenario

PLACES = {"p1": [3, 1], "p2": [6, 1], "p3": [8.5, 3], "p4": [6, 5], "dock": [1, 5, 3.14]}
PAIR = [robot("ada", 5, 3), robot("bo", 1, 3)]


def run(tmp_path, orders, robots=PAIR, options=None, **keys):
    scenario = write_scenario(tmp_path, robots, orders, **{"places": PLACES} | keys)
    return run_scenario(scenario, tmp_path / "out", level=Level.KEYFRAME, **options or {})


def outcomes(records):
    return [(entry["robot"], entry["status"]) for entry in records.orders]


def did(records, step):
    return [
        d["robot"] for d in records.decisions if (d["rule"], d["action"]) == ("step_done", step)
    ]


def winner(tmp_path, text, robots, orders=(), options=None, **keys):
    """Of an order that is given after those, with no need to see it through."""
    orders = [*orders, order("anyone", text, time=1)]
    records = run(tmp_path, orders, robots, options, time_limit=2.5, **keys)
    return records.orders[-1]["robot"]


def test_a_robot_that_is_charging_leaves_it_to_one_that_is_far_off(tmp_path):
    ada = robot("ada", 1, 5, 3.14, battery={"range": 200, "charge": 0.05})
    assert winner(tmp_path, "go to (2, 3)", [ada, robot("bo", 9, 1)], chargers=["dock"]) == "bo"


def test_a_robot_that_will_never_be_free_leaves_it_to_one_that_is_far_off(tmp_path):
    robots, patrol = [robot("ada", 1, 1), robot("bo", 24, 5)], order("ada", "patrol p1 and p2")
    assert winner(tmp_path, "go to (1, 1)", robots, [patrol], floor=[25, 6]) == "bo"


def test_the_near_robot_wins_though_the_caller_s_radio_does_not_reach_it(tmp_path):
    robots = [robot("ada", 1, 2), robot("bo", 55, 2)]
    records = run(tmp_path, [order("anyone", "go to (57, 2)")], robots, floor=[60, 6])
    assert outcomes(records) == [("bo", "done")]


@pytest.mark.parametrize(
    "barrier",
    [
        {"obstacles": [box("wall", 5, 2.2, 0.4, 4.4)]},
        {"zones": {"spill": {"size": [0.4, 4.4], "at": [5, 2.2], "closed": True}}},
    ],
)
def test_a_bid_counts_the_route_and_not_the_straight_line(tmp_path, barrier):
    robots = [robot("ada", 4, 1), robot("bo", 9, 4)]
    assert winner(tmp_path / "open", "go to p2", robots) == "ada"
    assert winner(tmp_path / "barred", "go to p2", robots, **barrier) == "bo"


@pytest.mark.parametrize(("work", "expected"), [("wait 3 s", "ada"), ("wait 20 s", "bo")])
def test_a_bid_counts_how_long_the_work_in_hand_will_take(tmp_path, work, expected):
    assert winner(tmp_path, "go to p3", PAIR, [order("ada", work)]) == expected


def test_a_robot_that_would_have_to_charge_on_the_way_loses(tmp_path):
    ada = robot("ada", 5, 3, battery={"range": 100, "charge": 0.33})
    assert winner(tmp_path, "go to p3", [ada, PAIR[1]], chargers=["dock"]) == "bo"


@pytest.mark.parametrize("role", [{"area": ["east"]}, {"area": ["p3"]}, {"duties": ["head"]}])
def test_a_duty_or_an_area_of_responsibility_outweighs_a_few_metres(tmp_path, role):
    robots, zones = [PAIR[0], PAIR[1] | {"role": role}], {"east": {"size": [3, 6], "at": [8.5, 3]}}
    assert winner(tmp_path, "go to p3", robots, zones=zones) == "bo"


@pytest.mark.parametrize(
    ("role", "advice"), [({"area": ["dokc"]}, '"dock"'), ({"duties": ["patrl"]}, '"patrol"')]
)
def test_a_misspelt_area_or_duty_is_an_error(tmp_path, role, advice):
    with pytest.raises(InputError, match=f"Did you mean {advice}"):
        run(tmp_path, [], [PAIR[0] | {"role": role}])


def test_the_weights_are_a_ruleset(tmp_path):
    (tmp_path / "bid.rules").write_text(
        "CONTROL all matches\nRULE exercise\n IF true THEN count WITH cost = -1 * duration\n"
    )
    assert winner(tmp_path, "go to p3", PAIR, options={"rules_dir": tmp_path}) == "bo"


def test_the_bids_are_explained(tmp_path):
    robots, faults = [*PAIR, robot("cy", 7, 3)], [{"halt": "di", "time": 0}]
    orders = [order("bo", "patrol p1 and dock"), order("anyone", "go to p3", time=1)]
    scenario = write_scenario(
        tmp_path, [*robots, robot("di", 9, 5)], orders, places=PLACES, faults=faults
    )
    with open_run(scenario, level=Level.KEYFRAME) as live:
        live.step_to(5)

        def ask(name, question):
            return live.transport.hosts[name].agent.reasoner.explainer.answer(question).text

        taken = ask("cy", "why did you take it?")
        assert '"go to p3" went to me' in taken and taken.index("I bid 2.") < taken.index(
            "ada bid 5."
        )
        assert "its work has no end" in ask("cy", "why not bo?")
        assert "di did not answer" in ask("ada", "why didn't di get the order?")
        assert "its work has no end" in ask("bo", "why didn't you take it?")
        assert "went to cy" in ask("ada", "why didn't you take that job?")
        assert "cheapest route" in ask("cy", "why did you take this route?")
        assert "go to p3" not in ask("ada", "what are you doing?")


def test_the_order_outlives_its_caller(tmp_path):
    faults = [{"halt": "ada", "time": 0.1, "duration": 2}]
    records = run(
        tmp_path,
        [order("anyone", "go to p3")],
        [robot("ada", 1, 1), robot("bo", 7, 4)],
        faults=faults,
    )
    assert outcomes(records) == [("bo", "done")] and did(records, "go to p3") == ["bo"]


@pytest.mark.parametrize("names", [("ada", "bo"), ("bo", "ada")], ids=["the caller", "another"])
def test_another_robot_takes_over_from_a_winner_that_dies(tmp_path, names):
    robots = [robot(names[0], 5, 3), robot(names[1], 1, 1)]
    faults = [{"halt": names[0], "time": 3}]
    records = run(tmp_path, [order("anyone", "go to p3 then p4")], robots, faults=faults)
    assert outcomes(records) == [(names[1], "done")] and did(records, "go to p4") == [names[1]]


def test_an_order_that_is_not_safe_to_repeat_fails_and_says_who_had_it(tmp_path):
    orders = [order("anyone", "walk forward 3 m")]
    records = run(tmp_path, orders, faults=[{"halt": "ada", "time": 3}])
    assert outcomes(records) == [("ada", "failed")] and "ada halted" in records.orders[0]["reason"]
    assert strayed(records.tracks["bo"], 0) < 0.02


@pytest.mark.parametrize("down_for", [1, 99], ids=["restart", "silence"])
@pytest.mark.parametrize(("then", "status"), [("wait 1 s", "done"), ("forward 1 m", "failed")])
def test_the_caller_finds_out_with_no_word_from_the_operator(
    tmp_path, monkeypatch, down_for, then, status
):
    """As on real robots, where only an order that is wholly safe to repeat is put up again."""
    monkeypatch.setattr(OrderToAnyone, "lose", lambda self, *_: setattr(self, "taken", None) or ())
    keys = {"faults": [{"halt": "bo", "time": 1, "duration": down_for}]}
    keys["config"] = {"executor": {"tender": {"silence": 2, "bidding_time": 0.5}}}
    records = run(tmp_path, [order("anyone", f"go to (2.5, 4), then {then}")], **keys)
    assert records.statuses == [status]
    assert status == "done" or "bo" in records.orders[0]["reason"]


def test_a_winner_that_is_only_cut_off_keeps_the_order(tmp_path):
    keys = {"faults": [{"partition": "bo", "time": 1, "duration": 60}]}
    keys["config"] = {"executor": {"tender": {"silence": 3}}}
    records = run(tmp_path, [order("anyone", "go to (1, 4), wait 9 s")], **keys)
    assert outcomes(records) == [("bo", "done")] and strayed(records.tracks["ada"], 0) < 0.02


def test_a_winner_that_must_charge_hands_the_order_back(tmp_path):
    ada = robot("ada", 2, 5, battery={"range": 100, "charge": 0.6, "drain": 12})
    orders = [order("anyone", "go to (3, 5), wait 15 s")]
    records = run(tmp_path, orders, [ada, robot("bo", 9, 3)], chargers=["dock"], time_limit=50)
    [returned] = [d for d in records.decisions if d["rule"] == "order_returned"]
    assert returned["robot"] == "ada" and "charg" in returned["facts"]["reason"]
    assert outcomes(records) == [("bo", "done")]


def test_an_order_waits_for_a_robot_to_charge(tmp_path):
    ada = robot("ada", 1, 5, 3.14, battery={"charge": 0.05, "charge_time": 8})
    records = run(tmp_path, [order("anyone", "go to (2, 4)", time=1)], [ada], chargers=["dock"])
    assert outcomes(records) == [("ada", "done")] and records.orders[0]["started"] > 7


def test_an_order_is_refused_if_no_robot_will_ever_be_free(tmp_path):
    orders = [order("ada", "patrol p1 and p2"), order("anyone", "go to p3", time=1)]
    records = run(tmp_path, orders, PAIR[:1], time_limit=3)
    assert records.statuses[1] == "refused" and "no end" in records.orders[1]["reason"]


def test_a_cancellation_reaches_the_winner_after_the_caller_has_died(tmp_path):
    keys = {"faults": [{"halt": "ada", "time": 1.5}]}
    scenario = write_scenario(tmp_path, PAIR, [order("anyone", "go to (1, 1), wait 30 s")], **keys)
    with open_run(scenario) as live:
        live.step_to(2)
        live.send("ada", CancelOrder("scenario-1"))
        live.step_to(2.5)
        assert [(o.robot, o.status) for o in live.result().orders] == [("bo", "cancelled")]


def test_a_stop_ends_an_order_that_is_between_two_winners(tmp_path):
    faults = [{"halt": "bo", "time": 2}]
    scenario = write_scenario(tmp_path, PAIR, [order("anyone", "go to (1, 1)")], faults=faults)
    with open_run(scenario, tmp_path / "out", stay_up=True) as live:
        for time, latched in ((2, True), (2.2, False)):
            live.step_to(time)
            live.announce(Stop(latched))
        live.step_to(9)
    records = Records(scenario, tmp_path / "out")
    assert records.statuses == ["cancelled"] and strayed(records.tracks["ada"], 0) < 0.02


def test_an_order_ends_if_a_stop_reaches_its_winner_before_the_award(tmp_path):
    class StopAtAward(Observer):
        def on_message(self, run, robot, message):
            if isinstance(message, Decision) and message.action == "give the order to bo":
                run.announce(Stop(True))

    robots = [robot("ada", 9, 5), robot("bo", 2, 1)]
    scenario = write_scenario(tmp_path, robots, [order("anyone", "go to (1, 1)")])
    with open_run(scenario, None, [StopAtAward()], stay_up=True) as live:
        live.step_to(5)
        (record,) = live.result().orders
        assert (record.status, record.reason) == ("cancelled", "bo was stopped")


def test_a_peer_s_pause_is_not_obeyed_again_after_a_restart(tmp_path):
    """The caller never hears that its word has arrived, and so goes on repeating it."""
    orders = [order("ada", "bo, pause", time=1), order("bo", "carry on", time=2)]
    faults = [
        {"partition": "bo", "time": 1.06, "duration": 4},
        {"halt": "bo", "time": 3, "duration": 1},
    ]
    records = run(
        tmp_path, [*orders, order("bo", "go to (2, 3)", time=7)], faults=faults, time_limit=20
    )
    assert did(records, "pause") == ["bo"] and records.miss("bo", (2, 3)) < 0.15


def test_an_order_that_is_cancelled_before_it_is_due_never_starts(tmp_path):
    orders = [order(name, "go to p3", time=2) for name in ("ada", "anyone")]
    scenario = write_scenario(tmp_path, PAIR, orders, places=PLACES)
    with open_run(scenario, stay_up=True) as live:
        live.send("ada", CancelOrder("scenario-1"))
        live.send("bo", CancelOrder("scenario-2"))
        live.step_to(5)
        assert [(o.status, o.started) for o in live.result().orders] == [("cancelled", None)] * 2
        assert math.dist(live.stage.bodies["ada"].truth[:2], (5, 3)) < 0.02


def play_a_rough_shift(folder, seed):
    """Each order is a wait of its own length, so the robots' records show who finished which."""
    chance, names = random.Random(seed), ["ada", "bo", "cy", "di"]
    lengths = [2 + number / 10 for number in range(16)]
    orders = [
        order("anyone", f"wait {length:g} s", time=time, priority=chance.choice(["normal", "high"]))
        for length, time in zip(
            lengths, sorted(chance.uniform(0, 30) for _ in lengths), strict=True
        )
    ]
    faults = [{"loss": chance.choice([0.2, 0.5]), "delay": 0.5}]
    for start in range(0, 36, 6):
        span = {"time": start + chance.uniform(0, 6), "duration": chance.uniform(0.1, 5)}
        faults.append({"halt": chance.choice(names), **span})
        span = {"time": start + chance.uniform(0, 6), "duration": chance.uniform(1, 12)}
        faults.append({"partition": chance.choice(names), **span})
    robots = [robot(name, 1 + 2.5 * index, 3) for index, name in enumerate(names)]
    config = {"executor": {"tender": {"silence": 4, "bidding_time": 1, "awards": 20}}}
    records = run(
        folder, orders, robots, {"seed": seed}, faults=faults, config=config, time_limit=150
    )
    done = Counter(d["action"] for d in records.decisions if d["rule"] == "step_done")
    assert records.statuses == ["done"] * len(orders), records.orders
    assert done == Counter(entry["do"] for entry in orders)


@pytest.mark.parametrize("seed", range(2))
def test_no_order_is_lost_or_done_twice_under_loss_partitions_deaths_and_restarts(tmp_path, seed):
    play_a_rough_shift(tmp_path, seed)
