"""Whatever is written, the answer is a schedule or one clear error."""

import itertools
import re

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from quadrille.errors import InputError
from support.runs import quadrille
from support.scripts import FIGURE_7, rehearse


def refusal(text):
    with pytest.raises(InputError) as caught:
        rehearse(text).check()
    return str(caught.value)


@pytest.mark.parametrize(
    ("text", "start", "expected"),
    [
        ("nod();\nwalk(2)\nbow();", "test.cyb:3: column 1", 'expected ";" or ":", not "bow"'),
        ("[ walk(2); }", "test.cyb:1: column 12", 'expected a statement or "]"'),
        ("{\n  walk(2);", "test.cyb:2: column 11", "not the end of the file"),
        ("walk(2,);", "test.cyb:1: column 8", "expected a value"),
        ("walk(2) : speed 2;", "test.cyb:1: column 17", 'expected "="'),
        ('say("hi);', "test.cyb:1: column 5", "another quote"),
        ("fucntion f() {}", "test.cyb:1: column 10", 'Did you mean "function"'),
        ("if (false)\n  wlak(2);", "test.cyb:2: column 3", 'Did you mean "walk"'),
        ("nod() : sped = 2;", "test.cyb:1: column 1", 'Did you mean "speed"'),
        ("nod() : weight = 2;", "test.cyb:1: column 1", "from 0 to 1"),
        ("nod() : speed = 0;", "test.cyb:1: column 1", "speed must be"),
        ("walk(-1);", "test.cyb:1: column 1", "number of steps"),
        ("\nnod(true);", "test.cyb:2: column 1", "must be a number"),
        ("x = 1 / 0;", "test.cyb:1: column 5", "division by zero"),
        ("state s { trunk.pich = 1; } s();", "test.cyb:1: column 11", 'Did you mean "pitch"'),
        ("motion m { walk(); } m();", "test.cyb:1: column 12", "write a function"),
        ("while (true) [ break; ]", "test.cyb:1: column 16", "cannot leave a parallel block"),
    ],
)
def test_an_error_gives_the_line_the_column_and_the_cause(text, start, expected):
    message = refusal(text)
    assert message.startswith(start)
    assert expected in message


RUNAWAYS = {
    "an empty loop": "while (true) {}",
    "a loop of motions": "while (true) walk(1);",
    "a loop of delays": "for (;;) delay(1);",
    "a loop of readings": "while (self.x < 1) delay(0.1);",
    "recursion": "function f(n) { return f(n + 1); } f(0);",
    "parallel recursion": "function f() { [ f(); f(); ] } f();",
    "blocks": "{[" * 5000 + "]}" * 5000,
    "operators": "x = " + "-(" * 5000 + "1" + ")" * 5000 + ";",
    "a text that doubles": 's = "ab"; while (true) s = s + s;',
    "a long range": "for (i in range(1e12)) nod();",
}


@pytest.mark.parametrize("text", RUNAWAYS.values(), ids=RUNAWAYS)
def test_a_runaway_meets_a_limit(text):
    assert re.search(r"the limit of \d+", refusal(text))


def test_timeline_exits_2_with_one_line(tmp_path):
    (tmp_path / "loop.cyb").write_text("nod();\nwhile (true) walk(1);")
    result = quadrille("timeline", "loop.cyb", "--json", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert re.fullmatch(r"loop.cyb:2: column 14: .*endless loop\?\n", result.stderr)


@pytest.mark.parametrize(
    "text",
    [
        '__import__("os");',
        'x = open("{file}", "w");',
        'os.system("touch {file}");',
        'x = eval("1");',
        "x = self.__class__;",
        "x = nod.__globals__;",
        'include("{file}");',
    ],
)
def test_a_script_has_no_names_but_its_own(tmp_path, text):
    assert re.search(
        "no (motion|function|reading) called", refusal(text.format(file=tmp_path / "x"))
    )
    assert not list(tmp_path.iterdir())


WORDS = [
    *re.findall(r"\w+|\S", FIGURE_7),
    *[
        "if",
        "else",
        "while",
        "for",
        "forall",
        "in",
        "var",
        "function",
        "return",
        "break",
        "motion",
        "state",
        "partial",
        "key",
        "constraint",
        "transition",
        "->",
        "robots",
        "true",
        "self",
        "x",
        "weight",
        "starttime",
        "trunk",
        "z",
        "FL",
        "from",
        "to",
        "sit",
        ",",
        "+",
        "/",
        "<",
        "and",
        "0",
        "1e999",
        "delay",
        "range",
        '"go"',
    ],
]
SOURCES = [
    FIGURE_7,
    "state s { trunk.z = - 0.1 ; } motion m ( n = 1 ) : from = s , to = sit { key ( n ) s ; } "
    "transition stand -> s ; constraint trunk.z < 1 ; for ( x in range ( 2 ) ) m ( x + 1 ) ;",
]


@st.composite
def damaged(draw):
    words = re.findall(r"->|[\d.]+|\w+|\S", draw(st.sampled_from(SOURCES)))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(words)))
        words[at : at + draw(st.integers(0, 1))] = draw(
            st.lists(st.sampled_from(WORDS), max_size=1)
        )
    return " ".join(words)


@seed(6)
@settings(max_examples=200, deadline=None, database=None)
@given(st.one_of(damaged(), damaged(), st.text(max_size=30)))
def test_no_text_gives_a_traceback(text):
    try:
        rehearse(text).check()
    except InputError as error:
        assert str(error).startswith("test.cyb:")


attributes = st.dictionaries(
    st.sampled_from(["speed", "starttime", "weight"]), st.sampled_from([0.5, 1, 0.0, 1]), max_size=2
).map(lambda given: ", ".join(f"{k} = {v + (k == 'speed')}" for k, v in given.items()))
motions = st.builds(
    "{}{}".format,
    st.sampled_from(["", "bo."]),
    st.sampled_from(
        [
            "walk(1)",
            "turnleft()",
            "nod()",
            "shake()",
            "sit()",
            "lie()",
            "wave(0)",
            "jump()",
            "delay(1)",
            '"go"',
        ]
    ),
)
trees = st.recursive(
    st.tuples(motions, attributes),
    lambda inner: st.tuples(
        st.tuples(st.sampled_from(["{}", "[]"]), st.lists(inner, max_size=4)), attributes
    ),
    max_leaves=14,
)


def write(tree, lines, sequences):
    """One motion a line. Returns its lines, and notes the parts of each sequence."""
    (core, given), first = tree, len(lines) + 1
    ending = f" : {given};" if given else ";"
    if isinstance(core, str):
        lines.append(core + ending)
    else:
        lines.append(core[0][0])
        parts = [write(part, lines, sequences) for part in core[1]]
        sequences += [parts] * (core[0] == "{}")
        lines.append(core[0][1] + ending)
    return range(first, len(lines) + 1)


@seed(6)
@settings(max_examples=100, deadline=None, database=None)
@given(st.lists(trees, min_size=1, max_size=3))
def test_nothing_overlaps_within_a_sequence_or_against_table_1(parts):
    lines, sequences = [], []
    write((("{}", parts), ""), lines, sequences)
    cues = rehearse("\n".join(lines)).cues
    played = sorted(cue.placing.where.line for cue in cues if not cue.inserted)
    assert played == [n for n, line in enumerate(lines, 1) if re.match(r'(?!.*delay)[\w"]', line)]
    for sequence in sequences:
        groups = [[cue for cue in cues if cue.placing.where.line in part] for part in sequence]
        for before, after in itertools.combinations(filter(None, groups), 2):
            assert max(cue.end for cue in before) <= min(cue.start for cue in after) + 1e-6
    for a, b in itertools.combinations(cues, 2):
        overlap = min(a.end, b.end) - max(a.start, b.start)
        if a.robot == b.robot and a.motion.scope & b.motion.scope and overlap > 1e-6:
            assert 0 < a.weight_against(b) < 1
            assert 0 < b.weight_against(a) < 1
