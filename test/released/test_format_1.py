"""What the first release stored still opens.

All of format_1/ but the scenario was written by that release, and only its folders' names have been
changed. outputs.json has what its commands printed for those records.
"""

import json
import shutil
from pathlib import Path

import pytest

from quadrille.messages.orders import Order, Status
from quadrille.onboard.journal import Journal
from support.runs import quadrille, run_scenario

STORED = Path(__file__).with_name("format_1")
OUTPUTS = json.loads((STORED / "outputs.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", OUTPUTS, ids=lambda case: " ".join(case["command"]))
def test_its_records_give_what_they_gave_then(case):
    assert quadrille(*case["command"], cwd=STORED).stdout.splitlines() == case["output"]


def test_its_scenario_ends_as_it_did(tmp_path):
    then = json.loads((STORED / "run" / "summary.json").read_text(encoding="utf-8"))
    now = run_scenario(STORED / "scenario.yaml", tmp_path)
    now.assert_success({"ada": (5, 2.5), "bo": (2.5, 2.5)})
    assert now.summary.keys() >= then.keys()
    assert all(a.keys() >= b.keys() for a, b in zip(now.orders, then["orders"], strict=True))


def test_its_robot_s_journal_is_resumed(tmp_path):
    shutil.copy(STORED / "orders.json", tmp_path)
    resumed, ended = Journal(tmp_path, "ada").recover()
    assert resumed == [Order("b", "go to the dock then sit down", ("bo",), resume_at=1)]
    assert [(each.id, each.status) for each in ended] == [("a", Status.DONE), ("c", Status.FAILED)]
    assert "may be partly done" in ended[1].reason
