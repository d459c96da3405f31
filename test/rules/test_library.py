import re

import pytest

from quadrille.rules.library import check_rules_dir, load_ruleset
from support.files import SAVED_AS, refusal, write
from support.runs import ROOT

MEEK = "CONTROL first match\nRULE après vous\n  IF my.waited < 1e3\n  THEN give way\n"


def test_every_bundled_ruleset_is_good():
    assert "priority" in [ruleset.stem for ruleset in check_rules_dir(ROOT / "rules")]


def test_a_user_s_file_replaces_the_bundled_one_and_an_edit_is_seen(tmp_path):
    assert load_ruleset("priority", tmp_path).rules is load_ruleset("priority", None).rules
    for action in ("give way", "ask for the right of way"):
        write(tmp_path / "Priority.rules", MEEK.replace("give way", action))
        [firing] = load_ruleset("priority", tmp_path).run({"my.waited": 0.0})
        assert (firing.ruleset, firing.actions[0].name) == ("priority", action)


@pytest.mark.parametrize("saved", SAVED_AS)
def test_the_editor_makes_no_difference(tmp_path, saved):
    write(tmp_path / "priority.rules", SAVED_AS[saved](MEEK))
    [firing] = load_ruleset("priority", tmp_path).run({"my.waited": 999.0})
    assert (firing.rule, firing.line) == ("après vous", 2)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("priorty.rules", 'Did you mean "priority"?'),
        ("priority.rules.txt", "Rename it priority.rules"),
        ("notes.md", "holds no ruleset"),
    ],
)
def test_a_folder_that_would_change_nothing_is_refused(tmp_path, name, words):
    write(tmp_path / name, MEEK)
    assert words in refusal(check_rules_dir, tmp_path).message


def test_what_is_no_folder_is_refused(tmp_path):
    assert "No such" in refusal(check_rules_dir, tmp_path / "gone").message
    assert "a file" in refusal(check_rules_dir, write(tmp_path / "priority.rules", MEEK)).message


def test_the_manual_s_examples_load(tmp_path):
    page = (ROOT / "docs" / "rules.md").read_text(encoding="utf-8")
    examples = re.findall("```\n(CONTROL.*?)```", page, re.DOTALL)
    assert examples
    for example in examples:
        write(tmp_path / "priority.rules", example)
        assert load_ruleset("priority", tmp_path).rules
