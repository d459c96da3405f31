from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quadrille.errors import InputError
from quadrille.messages.base import Decision
from quadrille.rules.compiler import compile_ruleset
from quadrille.rules.ruleset import MAX_FIRINGS, Action
from quadrille.rules.vocabulary import (
    ActionType,
    Boolean,
    Choice,
    Fact,
    Parameter,
    Quantity,
    Vocabulary,
)
from support.files import mistyped, refusal, seeded

GAIT = Choice(("walk", "trot"))
VOCABULARY = Vocabulary(
    facts=(
        Fact("road", Choice(("flat", "rough")), ""),
        Fact("my.priority", Choice(("low", "normal", "high", "rush"), ordered=True), ""),
        Fact("distance", Quantity("m"), ""),
        Fact("waited", Quantity("s"), ""),
        Fact("charge", Quantity(), ""),
        Fact("laden", Boolean(), ""),
        Fact("last_gait", GAIT, "", initial="walk"),
    ),
    actions=(
        ActionType("do not move", ""),
        ActionType(
            "activate",
            "",
            (Parameter("gait", GAIT, ""), Parameter("speed", Quantity("m/s"), "", default=0.5)),
        ),
    ),
    takes_until=True,
)
FACTS = {
    "road": "flat",
    "my.priority": "high",
    "distance": 8.0,
    "waited": 3.0,
    "charge": 0.4,
    "laden": False,
}
GAITS = """\
CONTROL first match  # a comment
RULE long and flat
  IF road is flat AND distance > 5 m  # another
     AND (NOT laden OR my.priority is rush)
  THEN activate trot WITH speed = 0.1 * distance AND ADD last_gait = trot
  UNTIL distance <= 1
RULE otherwise
  IF true
  THEN activate walk
"""


def compiled(text):
    return compile_ruleset(text, Path("gaits.rules"), VOCABULARY)


def holds(condition):
    return bool(
        compiled(f"CONTROL first match\nRULE r\nIF {condition} THEN do not move").run(FACTS)
    )


def fired(text, memory=None):
    return [firing.rule for firing in compiled(text).run(FACTS, memory)]


def test_a_firing_records_its_rule_and_the_facts_that_it_used():
    [firing] = compiled(GAITS).run(FACTS)
    assert firing.index == 0
    assert firing.actions == (Action("activate", {"gait": "trot", "speed": 0.8}),)
    assert firing.decision(1.5, "ada", ["bo"]) == Decision(
        t=1.5,
        robot="ada",
        ruleset="gaits",
        rule="long and flat",
        action="activate with gait = trot, speed = 0.8 "
        "and add last_gait = trot until distance <= 1",
        facts={"road": "flat", "distance": 8.0, "laden": False, "my.priority": "high"},
        peers=("bo",),
        file="gaits.rules",
        line=2,
    )


def test_until_can_be_asked_again():
    [firing] = compiled(GAITS).run(FACTS)
    assert [firing.until.holds({"distance": left}) for left in (3.0, 0.9)] == [False, True]


def test_an_argument_left_out_has_its_default():
    [firing] = compiled(GAITS).run(FACTS | {"road": "rough"})
    assert firing.actions == (Action("activate", {"gait": "walk", "speed": 0.5}),)


def test_why_not_gives_only_the_conditions_that_fail():
    ruleset = compiled(GAITS)
    assert ruleset.why_not("long and flat", FACTS) == []
    assert list(
        map(str, ruleset.why_not("Long and flat", FACTS | {"distance": 2.0, "laden": True}))
    ) == [
        "distance > 5 m (distance = 2)",
        "NOT laden OR my.priority is rush (laden = true, my.priority = high)",
    ]
    with pytest.raises(InputError, match='Did you mean "otherwise"'):
        ruleset.why_not("otherwize", FACTS)


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("my.priority > normal", True),
        ("rush <= my.priority", False),
        ("MY.PRIORITY=HIGH and Road Is Not Rough", True),
        ("laden is no AND laden != true", True),
        ("NOT road is rough", True),
        ("true OR true AND false", True),
        ("(true OR true) AND false", False),
        ("NOT laden AND laden", False),
        ("2 + 2 * waited = distance * 1", True),
        ("distance - 2 - 1 == 5", True),
        ("-(distance - 10) * 2 ≥ 4", True),
        ("charge < 50% AND charge > 30 %", True),
        ("distance < 1e3m", True),
    ],
)
def test_conditions(condition, expected):
    assert holds(condition) is expected


def test_all_matches_fires_in_order_and_sees_what_was_added():
    text = """CONTROL all matches
    RULE too early\n IF tired THEN do not move
    RULE tire\n IF charge < 0.5 THEN ADD tired
    RULE rest\n IF tired THEN do not move AND DELETE tired
    RULE too late\n IF tired THEN do not move"""
    assert fired(text) == ["tire", "rest"]
    assert fired(text.replace("all matches", "first match")) == ["tire"]


def test_working_memory_lasts_only_if_the_caller_keeps_it():
    text = "CONTROL first match\nRULE count\nIF tries < 2 THEN ADD tries = tries + 1"
    memory = {}
    assert [fired(text, memory) for _ in range(3)] == [["count"], ["count"], []]
    assert memory == {"tries": 2}
    assert fired(text) == ["count"]


def test_repeat_until_none_goes_back_to_the_top_and_fires_again_only_on_a_change():
    text = """CONTROL repeat until none
    RULE done\n IF steps = 3 THEN do not move
    RULE step\n IF steps < 3 THEN ADD steps = steps + 1
    RULE always\n IF true THEN activate walk"""
    assert fired(text) == ["step", "step", "step", "done", "always"]


def test_an_endless_ruleset_is_stopped_with_one_warning(caplog):
    ruleset = compiled("CONTROL repeat until none\nRULE up\nIF true THEN ADD n = n + 1")
    assert [len(ruleset.run(FACTS)) for _ in range(2)] == [MAX_FIRINGS] * 2
    [warning] = caplog.messages
    assert warning.startswith('gaits.rules:2: warning: rule "up"')


@pytest.mark.parametrize(
    ("good", "bad", "line", "words"),
    [
        ("CONTROL first match", "", 2, "stating its control structure"),
        ("first match", "frist match", 1, 'Did you mean "first match"?'),
        ("RULE otherwise", "RULE Long and flat", 7, "the first is on line 2"),
        ("RULE otherwise", "RULE", 7, "no name"),
        ("RULE otherwise", "", 8, "no name"),
        ("distance > 5", "distanse > 5", 3, 'Did you mean "distance"?'),
        ("is flat", "is falt", 3, 'Did you mean "flat"?'),
        ("is flat", "< rough", 3, "no order"),
        ("is flat", 'is "flat"', 3, "without quotes"),
        ("is flat", "is 3", 3, "needs one of flat, rough"),
        ("> 5 m", "> waited", 3, '"waited" is a number in s, but this place needs a number in m'),
        ("> 5 m", "> 5 km", 3, 'no unit called "km"'),
        ("> 5 m", "> 5,5", 3, "decimals with a point"),
        ("> 5 m", "> 1e999", 3, "too large"),
        ("> 5 m", "", 3, "needs a condition"),
        ("> 5 m", "> laden + 1", 3, "needs a number"),
        ("flat AND", "flat &", 3, "Write AND"),
        ("rush)", "rush", 5, '")"'),
        ("IF true\n  THEN", "IF true\n  THNE", 9, "Did you mean THEN?"),
        ("THEN activate walk", "", 8, "end of the file"),
        ("activate walk", "activate wlak", 9, 'Did you mean "activate walk"?'),
        ("activate walk", "activate walk\ndo not move", 9, "Join two actions with AND"),
        ("activate walk", "activate", 9, "needs WITH gait"),
        ("activate walk", "activate walk WITH gait = trot", 9, "given twice"),
        ("speed =", "sped =", 5, 'Did you mean "speed"?'),
        ("0.1 * distance", "distance", 5, "needs a number in m/s"),
        ("activate walk", "ADD laden", 9, "given by the robot"),
        ("activate walk", "ADD my.prority = 1", 9, "has no dot"),
        ("activate walk", "ADD last_gait", 9, "ADD last_gait = VALUE"),
        ("activate walk", "DELETE tired", 9, 'no added fact called "tired"'),
        ("IF true", "IF " + "NOT " * 5000 + "true", 8, "the limit of"),
        ("IF true", "IF len(road) > 1", 8, 'not "("'),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_mistake_is_named_with_its_line(good, bad, line, words):
    error = refusal(compiled, GAITS.replace(good, bad))
    assert (error.path.name, error.line) == ("gaits.rules", line)
    assert words in error.message


def test_until_is_refused_where_nothing_would_watch_it():
    plain = Vocabulary(VOCABULARY.facts, VOCABULARY.actions)
    assert refusal(lambda path: compile_ruleset(GAITS, path, plain), Path("a.rules")).line == 6


def combined(operands, operations):
    """Pairs of text and the value that Python's own operators give."""

    def join(left, name, right):
        return f"({left[0]} {name} {right[0]})", operations[name](left[1], right[1])

    return st.builds(join, operands, st.sampled_from(list(operations)), operands)


ARITHMETIC = {"+": float.__add__, "-": float.__sub__, "*": float.__mul__}
RELATIONS = {"<": float.__lt__, ">=": float.__ge__, "is": float.__eq__, "is not": float.__ne__}
SUMS = st.recursive(
    st.just(("distance", 8.0)) | st.integers(-9, 9).map(lambda n: (str(n), float(n))),
    lambda inner: combined(inner, ARITHMETIC),
    max_leaves=4,
)
CONDITIONS = st.recursive(
    combined(SUMS, RELATIONS),
    lambda inner: (
        combined(inner, {"AND": bool.__and__, "OR": bool.__or__})
        | inner.map(lambda pair: (f"NOT {pair[0]}", not pair[1]))
    ),
    max_leaves=5,
)


@seeded
@given(CONDITIONS)
def test_any_condition_agrees_with_python(condition):
    text, expected = condition
    assert holds(text) is expected


SCRAPS = [*"()<=-*,#%\n. ", "", " AND ", " NOT ", " IF ", " THEN ", " ADD ", " UNTIL ", "RULE", "3"]


@seeded
@given(mistyped(GAITS, SCRAPS))
def test_a_mistyped_ruleset_runs_or_is_refused_at_a_line(text):
    try:
        ruleset = compiled(text)
    except InputError as error:
        assert 1 <= error.line <= text.count("\n") + 1
    else:
        assert all(firing.decision(0.0, "ada").action for firing in ruleset.run(FACTS))
