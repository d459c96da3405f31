"""A robot accounts for its decisions, live and from the records."""

import re
from pathlib import Path

import pytest

from quadrille.cli.commands.ask import ask as ask_command
from quadrille.data import data_root
from quadrille.errors import InputError
from quadrille.explain.memory import Memory
from quadrille.explain.questions import EXAMPLES, answer
from quadrille.explain.wording import account
from quadrille.messages.base import Decision
from quadrille.report.archive import Archive
from support.door import LOW_FIRST, ask, door_scenario
from support.runs import (
    SHARED,
    needs_shared,
    open_run,
    order,
    quadrille,
    robot,
    run_scenario,
    write_scenario,
)


@pytest.fixture(scope="module")
def door(tmp_path_factory):
    folder = tmp_path_factory.mktemp("door")
    return run_scenario(door_scenario(folder), folder / "out")


def live(run, name, question):
    return run.transport.hosts[name].agent.reasoner.explainer.answer(question).text


def test_the_one_that_waited_names_the_other_and_the_rule(door):
    said = ask(door.folder, "bo", "Why did you wait?")
    assert "I gave way to ada" in said
    assert "my priority = normal, ada's priority = rush" in said
    file, line = re.search(r'"rush goes first" \((.*):(\d+)\)', said).groups()
    assert Path(file).read_text().splitlines()[int(line) - 1] == "RULE rush goes first"
    assert ask(door.folder, "ada", "why did you give way?").startswith("I don't know")
    assert ask(door.folder, "ada", "who had right of way?").startswith("I had it over bo.")


@pytest.mark.parametrize(
    "question",
    [
        "which rule made you wait?",
        "why did ada go first?",
        "did you have right of way?",
        "why did you slow down?",
    ],
)
def test_other_wordings_lead_to_the_same_verdict(door, question):
    assert '"rush goes first"' in ask(door.folder, "bo", question)


def test_changing_the_rule_changes_the_answer_and_the_records_keep_the_rule(tmp_path):
    rules = tmp_path / "rules"
    rules.mkdir()
    (rules / "priority.rules").write_text(LOW_FIRST)
    with open_run(door_scenario(tmp_path), tmp_path / "out", rules_dir=rules) as run:
        run.step_to(3)
        said = live(run, "ada", "why did you wait?")
    assert "I gave way to bo" in said
    assert f'"the humble go first" ({rules / "priority.rules"}:3)' in said
    (rules / "priority.rules").unlink()
    (tmp_path / "scenario.yaml").unlink()
    assert "IF my.priority < peer.priority" in said
    assert ask(tmp_path / "out", "ada", "why did you wait?") == said


def test_at_a_crossing_of_equals_both_name_the_same_rule_and_winner(tmp_path):
    robots = [robot("ada", 2, 3, level="keyframe"), robot("bo", 4, 1, 1.571, level="keyframe")]
    orders = [order("ada", "go to (6, 3)"), order("bo", "go to (4, 5)")]
    scenario = write_scenario(tmp_path, robots, orders, faults=[{"delay": 0.3}])
    with open_run(scenario) as run:
        run.step_to(3)
        said = {name: live(run, name, "who had right of way?") for name in ("ada", "bo")}
        winner, loser = sorted(said, key=lambda name: not said[name].startswith("I had it"))
        waited = live(run, loser, "why did you wait?")
    assert said[loser].startswith(f"{winner} had it over me.")
    assert f"I gave way to {winner}" in waited
    assert re.search(r"Rule: .*priority\.rules:\d+", said[winner])[0] in waited


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("why didn't you go first?", "needs my.priority is rush, but my priority = normal"),
        ("Why didn’t bo go before ada", "needs my.priority is rush, but my priority = normal"),
        ("why didn't the rule nobody waits for ever fire?", "needs my.waited > peer.waited"),
        ("should you run now?", "needs asked_gait is run, but asked_gait = none"),
        ("should you trot at 1 s?", "Yes."),
        ("why did you change gait?", "locomotion.rules"),
        ("why did you take this route at 0.1 s?", "the cheapest route to (1, 2)"),
        ("at 2 s, why did you take this route?", "to let ada pass"),
        ("why did you stop?", '"go to bench" ended (done)'),
        ("what are you doing at 2 s?", "giving way to ada"),
        ("when will you arrive?", 'I finished "go to bench"'),
        ("why did you fail?", "I don't know"),
        ("why did you sing?", "I don't know"),
        ("why did you wait for cy at 9999 s", "I don't know: my records end at"),
        ("why did ada wait?", "Ask ada."),
    ],
)
def test_each_kind_of_question(door, question, expected):
    assert expected in ask(door.folder, "bo", question)


def test_the_expected_arrival_is_near_the_real_one(door):
    due = re.search(r", at (\d+) s", ask(door.folder, "ada", "when will you arrive at 2 s?"))
    assert float(due[1]) == pytest.approx(door.orders[0]["ended"], abs=1.5)


def test_every_example_is_understood(door):
    archive = Archive(door.folder, "bo")
    assert all(answer(archive, question).understood for question in EXAMPLES)


def assert_every_line_can_be_asked_about(records):
    archives = {
        name: Archive(records.folder, name) for name in {d["robot"] for d in records.decisions}
    }
    assert records.decisions
    for line in records.decisions:
        where = f" ({line['file']}:{line['line']})" if line["file"] else ""
        for question in (f"why did you {line['action']}", "what did you decide"):
            said = answer(archives[line["robot"]], f"{question} at {line['t']} s?").text
            assert f"At {round(line['t'], 2):g} s " in said, (line, said)
            assert f'Rule: "{line["rule"]}"{where}' in said, (line, said)
            assert all(peer in said for peer in line["peers"]), (line, said)


def test_every_decision_of_the_demo_can_be_asked_about(tmp_path):
    scenario = tmp_path / "demo.yaml"
    text = (data_root() / "config" / "demo.yaml").read_text()
    scenario.write_text(text.replace("level: dynamic", "level: kinematic"))
    assert_every_line_can_be_asked_about(run_scenario(scenario, tmp_path / "out"))


@needs_shared
@pytest.mark.parametrize("name", ["aisle_with_bay", "halted_in_doorway"])
def test_every_decision_of_a_hard_scenario_can_be_asked_about(tmp_path, name):
    from quadrille.messages.body import Level

    scenario = SHARED / "scenarios" / f"{name}.yaml"
    assert_every_line_can_be_asked_about(run_scenario(scenario, tmp_path, level=Level.KEYFRAME))


def test_an_order_that_ran_out_of_time_is_explained(tmp_path):
    run_scenario(door_scenario(tmp_path, time_limit=1), tmp_path / "out")
    assert "time_limit of 1 s ran out" in ask(tmp_path / "out", "bo", "why did you fail?")


def test_a_kind_of_decision_that_has_no_wording_still_tells_all():
    said = account(
        Decision(2.0, "ada", "drill", "a bell rang", "line_up", {"loud": True}, ("bo",)), None
    )
    assert said.startswith("At 2 s I decided to line up, with regard to bo.")
    assert '"a bell rang"' in said
    assert "loud = true" in said


def test_a_live_memory_is_bounded_and_a_busy_ruleset_crowds_out_no_other():
    memory = Memory("ada")
    memory.note(0.0, Decision(0.0, "ada", "priority", "rare", "give way"))
    for count in range(5000):
        memory.note(count, Decision(count, "ada", "route", "common", "wait"))
    kept = memory.decisions(1e9)
    assert len(kept) < 1000
    assert (kept[0].rule, kept[-1].t, memory.forgot) == ("rare", 4999, True)


def test_the_command_answers_or_says_what_is_wrong(door, tmp_path):
    asked = quadrille("ask", "bo", "why did you wait?", "--run", door.folder)
    assert (asked.returncode, "gave way to ada" in asked.stdout) == (0, True)
    for name, question, folder, advice in [
        ("bob", "why?", door.folder, 'Did you mean "bo"'),
        ("bo", "fish", door.folder, "why did you wait"),
        ("bo", "why?", tmp_path, "holds no run"),
    ]:
        with pytest.raises(InputError, match=advice):
            ask_command(name, [question], folder)
