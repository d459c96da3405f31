"""Blocks, control flow and transitions give the right time slots."""

import json

import pytest

from quadrille.errors import InputError
from support.runs import quadrille
from support.scripts import FIGURE_7, rehearse, slots


def names(text):
    return [name for name, _, _ in slots(text)]


def test_figure_3_a_parallel_block_starts_together_unless_told():
    found = slots("var t1 = 0.75; [ a.nod(); b.bow(); c.wave() : starttime = t1; ]")
    assert found == [("nod", 0, 1), ("bow", 0, 2.5), ("wave", 0.75, 4.75)]


def test_figure_4_a_sequence_adds_its_durations():
    assert slots("delay(2); { nod(); bow(); }") == [("nod", 2, 3), ("bow", 3, 5.5)]


def test_figure_5_gives_the_slots_of_figure_6():
    script = """
    [
    { a.nod(2); a.bow(); }
    // a sequence begin from time 0
    b.wave();
    [ { c.sit(); c.stand(); }
    d.nod(3);
    ] : starttime = 1
    ]
    a.lie();"""
    assert slots(script) == [
        *[("nod", 0, 2), ("wave", 0, 4), ("sit", 1, 2.2), ("nod", 1, 4)],
        *[("bow", 2, 4.5), ("stand", 2.2, 3.4), ("lie", 4.5, 5.7)],
    ]


def test_figure_7_as_json_and_as_a_chart(tmp_path):
    (tmp_path / "jack.cyb").write_text(FIGURE_7)
    result = quadrille("timeline", "jack.cyb", "--json", "--chart", "jack.svg", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    back, nod, walk, *rest = entries = json.loads(result.stdout)
    assert [entry["motion"] for entry in entries] == [
        *("backwalk", "nod", "walk", "turnright", "turnleft", "sidewalkright", "sidewalkleft")
    ]
    assert {entry["robot"] for entry in entries} == {"Jack"}
    assert back["end"] == nod["start"] == walk["start"]
    assert [entry["start"] for entry in rest] == [entry["end"] for entry in (walk, *rest[:-1])]
    assert (walk["scope"], nod["scope"], walk["weight"]) == (["legs"], ["trunk", "head"], 0.5)
    assert "sidewalkleft" in (tmp_path / "jack.svg").read_text()


@pytest.mark.parametrize(
    "motion",
    [
        "walk(3)",
        "backwalk(2)",
        "turnleft()",
        "turnright(0.5)",
        "sidewalkleft(4)",
        "sidewalkright()",
        "nod()",
        "bow()",
        "wave()",
        "shake()",
        "sit()",
        "lie()",
    ],
)
def test_speed_2_halves_a_duration_and_stays_within_the_limits(motion):
    assert slots(f"{motion} : speed = 2;")[0][2] == pytest.approx(
        slots(f"{motion};")[0][2] / 2, abs=1e-5
    )
    rehearse(f"{motion} : speed = 2;").check()


def test_a_blocks_speed_reaches_its_delays_and_multiplies():
    found = slots("{ delay(2); nod(2) : speed = 2; nod() : starttime = 6; } : speed = 2")
    assert found == [("nod", 1, 1.5), ("nod", 3, 3.5)]


def test_a_starttime_never_makes_a_sequence_overlap():
    assert slots("{ nod(3); bow() : starttime = 1; }") == [("nod", 0, 3), ("bow", 3, 5.5)]


def test_variables_functions_and_loops():
    script = """
    function factorial(n) { if (n <= 1) return 1; else return n * factorial(n - 1); }
    function greet(times = 1) { nod(times); }
    var total = 0;
    for (i = 0; i < 10; i++) { if (i % 2 == 0) continue; if (i > 5) break; total += i; }
    while (total > 7 and not false) { greet(); total--; }   /* from 9 */
    greet(factorial(3));
    for (n in [2, 3]) greet(max(n, len(range(1))));  # the end
    """
    assert [end - start for _, start, end in slots(script)] == [1, 1, 6, 2, 3]


def test_a_list_of_robots_moves_together_and_a_function_runs_for_its_robot():
    script = "robots a, b; function f() { nod(); c.nod(); } both = [a, b]; both.bow(); b.f();"
    cues = rehearse(script).cues
    assert [(c.robot, c.start) for c in cues] == [("a", 0), ("b", 0), ("b", 2.5), ("c", 3.5)]


def test_a_condition_reads_where_the_robot_would_be():
    assert names("while (self.x < 1.5) walk(2); if (self.posture == stand) sit();") == [
        *["walk"] * 4, "sit",
    ]  # fmt: skip


def test_a_branch_sees_a_variable_change_when_an_order_ends():
    found = names('var there = false; [ { "go home"; there = true; } while (!there) shake(); ]')
    assert found == ["go home", *["shake"] * 4]


def test_missing_transitions_are_inserted():
    cues = rehearse("lie(); sit(); nod(); walk(1); stand();").cues
    assert [c.motion.name + "*" * c.inserted for c in cues] == [
        *("lie", "stand*", "sit", "nod", "stand*", "walk", "stand")
    ]
    assert cues[-1].start == cues[-1].end


STATES = """
state crouch { trunk.z = -0.08; }
state low { trunk.z = -0.14; }
transition stand <-> crouch : duration = 0.5;
motion sink : from = crouch, to = low { key(1) { trunk.z = -0.1; trunk.roll = 0.1; } key(1) low; }
partial state paw { FL.z = 0.1; }
"""


def test_users_states_join_the_graph():
    assert slots(STATES + "low();") == [("crouch", 0, 0.5), ("low", 0.5, 2.5)]
    assert names(STATES + "paw(); nod(); walk();") == ["paw", "nod", "stand", "walk"]
    with pytest.raises(InputError, match="no transitions lead from low to stand"):
        slots(STATES + "low(); walk();")
