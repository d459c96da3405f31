"""The Python API gives what the records of the same run give."""

import math

import pytest

from quadrille import api
from support.runs import ROOT, Records, write_scenario
from support.sites import meeting_at_a_door


@pytest.fixture
def door(tmp_path):
    return write_scenario(tmp_path, **meeting_at_a_door(ada={"priority": "rush"}))


def test_an_outcome_agrees_with_the_records(door, tmp_path):
    outcome = api.run(api.load_scenario(str(door)), level="keyframe", out=tmp_path / "out")
    records = Records(door, tmp_path / "out")
    assert outcome.ok
    assert [order.status for order in outcome.orders] == records.statuses
    assert outcome.least_gap() == pytest.approx(records.least_gap(), abs=1e-3)
    assert outcome.pose("bo", 4).position == pytest.approx(records.position("bo", 4), abs=1e-3)
    assert [d.rule for d in outcome.decisions] == [d["rule"] for d in records.decisions]
    assert outcome.arrival_time("ada", (8.5, 4)) < outcome.arrival_time("bo", (1.5, 4)) < 60
    assert outcome.arrival_time("ada", (1, 1)) == math.inf
    assert (tmp_path / "out" / "report.html").is_file()


def test_ones_own_rules_are_used(door, tmp_path):
    (tmp_path / "rules").mkdir()
    rule = "CONTROL first match\nRULE mine\nIF my.priority is rush THEN give way\n"
    (tmp_path / "rules" / "priority.rules").write_text(rule)
    outcome = api.run(api.load_scenario(door), level=api.Level.KEYFRAME, rules=tmp_path / "rules")
    verdicts = {(d.robot, d.rule, d.action) for d in outcome.decisions if d.ruleset == "priority"}
    assert ("ada", "mine", "give way") in verdicts


def test_bad_arguments_are_input_errors(door):
    with pytest.raises(api.InputError, match='Did you mean "kinematic"'):
        api.run(api.load_scenario(door), level="kinematc")
    with pytest.raises(api.InputError, match=r"absent\.yaml"):
        api.load_scenario(ROOT / "absent.yaml")
