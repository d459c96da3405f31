"""Who goes first follows from the rules, and both robots agree on it."""

import math

import pytest

from quadrille.messages.body import Level
from support.runs import ROOT, robot, run_scenario, write_scenario
from support.sites import crossing_time, go, meeting_at_a_door, verdicts

BUNDLED = (ROOT / "rules" / "priority.rules").read_text()


def run(tmp_path, scenario, rules=None, seed=0):
    options = {"seed": seed, "level": Level.KEYFRAME}
    if rules is not None:
        options["rules_dir"] = tmp_path / "rules"
        options["rules_dir"].mkdir(exist_ok=True)
        (options["rules_dir"] / "priority.rules").write_text(rules)
    return run_scenario(write_scenario(tmp_path, **scenario), tmp_path / "out", **options)


def first_through(records):
    return min(("ada", "bo"), key=lambda name: crossing_time(records, name, 5.0))


@pytest.mark.parametrize(("rush", "other"), [("ada", "bo"), ("bo", "ada")])
def test_the_rush_robot_goes_first_through_a_door(tmp_path, rush, other):
    records = run(tmp_path, meeting_at_a_door(**{rush: {"priority": "rush"}}))
    records.assert_success({"ada": (8.5, 4), "bo": (1.5, 4)})
    assert first_through(records) == rush
    lost = verdicts(records, other)[0]
    assert (lost["rule"], lost["action"], lost["peers"]) == ("rush goes first", "give way", [rush])
    assert lost["facts"]["peer.priority"] == "rush"
    assert BUNDLED.splitlines()[lost["line"] - 1] == "RULE rush goes first"


def test_editing_the_rule_swaps_who_goes_first(tmp_path):
    rule = "peer.priority is not rush\n  THEN "
    edited = BUNDLED.replace(rule + "ask for the right of way", rule + "give way", 1)
    records = run(tmp_path, meeting_at_a_door(ada={"priority": "rush"}), edited)
    records.assert_success()
    assert first_through(records) == "bo"


def test_the_robot_whose_task_is_awaited_goes_first(tmp_path):
    scenario = meeting_at_a_door(ada={"priority": "high"})
    scenario["orders"].append(go("ada", 8.5, 5, after="bo"))
    records = run(tmp_path, scenario)
    records.assert_success()
    assert first_through(records) == "bo"
    assert verdicts(records, "ada")[0]["rule"] == "the awaited task goes first"


@pytest.mark.parametrize(
    "rule",
    [
        "IF my.remaining >= 0 m THEN ask for the right of way",
        "IF my.remaining >= 0 m THEN give way",
        "IF my.remaining < 0 m THEN give way",
    ],
)
def test_a_ruleset_that_decides_nothing_costs_no_safety(tmp_path, rule):
    records = run(tmp_path, meeting_at_a_door(), f"CONTROL first match\nRULE wrong\n{rule}\n")
    records.assert_success()
    assert "no rule decides" in verdicts(records, "bo")[0]["rule"]


def crossing():
    return {
        "floor": [6, 6],
        "robots": [robot("ada", 1, 3), robot("bo", 3, 1, math.pi / 2)],
        "orders": [go("ada", 5, 3), go("bo", 3, 5)],
        "faults": [{"delay": 0.3}],
    }


def test_equals_at_a_crossing_agree_within_two_seconds_on_a_late_radio(tmp_path):
    for seed in range(100):
        records = run(tmp_path, crossing(), seed=seed)
        ada, bo = verdicts(records, "ada")[0], verdicts(records, "bo")[0]
        assert (ada["facts"]["winner"], ada["rule"]) == (bo["facts"]["winner"], bo["rule"]), seed
        assert max(ada["t"], bo["t"]) <= 2.0, seed
        assert (ada["peers"], bo["peers"]) == (["bo"], ["ada"])
        assert records.statuses == ["done", "done"], seed
        records.assert_safe()


@pytest.mark.parametrize(
    ("action", "winner"), [("ask for the right of way", "ada"), ("give way", "bo")]
)
def test_editing_the_tie_break_flips_the_winner_at_a_crossing(tmp_path, action, winner):
    rules = f"CONTROL first match\nRULE by name\nIF my.first_by_name THEN {action}\n"
    records = run(tmp_path, crossing(), rules)
    records.assert_success()
    at_centre = {n: t.t[(abs(t.x - 3) + abs(t.y - 3)).argmin()] for n, t in records.tracks.items()}
    assert verdicts(records, "ada")[0]["facts"]["winner"] == winner
    assert min(at_centre, key=at_centre.get) == winner
