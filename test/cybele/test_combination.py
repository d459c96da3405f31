"""Table 1, on the joint angles that a robot's own joint_states report; and the checks."""

import numpy as np
import pytest

from quadrille.choreography.motion_checks import ViolationError
from support.bags import joint_tracks
from support.scripts import begun, perform, rehearse, slots

A, B, C, STANDING = -0.6, 0.2, -1.0, 0.947  # rad, of the thigh
MOTIONS = """
motion lift(thigh, held = 3) {
  for (taken in [1, held]) key(taken) { FL = [0, thigh, -2.2]; }
  key(1) {}
}
"""


def thigh(tmp_path, script):
    """Its angle, as a function of the script's time."""
    records = perform(tmp_path, MOTIONS + "delay(1);" + script + "delay(1);", joints=True)
    assert records.statuses == ["done"], records.orders
    times, joints = joint_tracks(records.folder, "ada")
    start = begun(records)[0]["t"]
    return lambda time: pytest.approx(
        np.interp(start + time, times, joints["FL_thigh_joint"]), abs=0.03
    )


def test_weight_1_takes_over_once_the_others_have_wound_down(tmp_path):
    script = f"[ lift({A}, 20); lift({B}) : weight = 1, starttime = 3; ]"
    assert slots(MOTIONS + script) == [("lift", 0, 3.4), ("lift", 3.4, 8.4)]
    at = thigh(tmp_path, script)
    assert (at(2.5), at(6), at(9.2)) == (A, B, STANDING)


def test_weights_between_0_and_1_blend(tmp_path):
    at = thigh(tmp_path, f"[ lift({A}) : weight = 0.6; lift({B}) : weight = minor; ]")
    assert at(2.5) == 0.75 * A + 0.25 * B


def test_weight_0_waits(tmp_path):
    at = thigh(tmp_path, f"[ lift({A}); lift({B}) : weight = 0, starttime = 1; ]")
    assert (at(2), at(3.8), at(7.5)) == (A, A, B)


@pytest.mark.parametrize("weight", ["urgent", "solo"])
def test_the_earlier_statement_wins_a_tie(tmp_path, weight):
    at = thigh(tmp_path, f"[ lift({A}) : weight = {weight}; lift({B}) : weight = {weight}; ]")
    assert (at(2.5), at(7.5)) == (A, B)


def test_inner_blocks_combine_first(tmp_path):
    at = thigh(tmp_path, f"[ [ lift({A}); lift({B}); ] lift({C}); ]")
    assert at(2.5) == (A + B) / 4 + C / 2


def test_a_blocks_weight_stands_for_all_that_is_in_it():
    found = slots("[ nod(4); { shake(); shake(); } : weight = 1, starttime = 1 ]")
    assert found == [("nod", 0, 1.4), ("shake", 1.4, 3), ("shake", 3, 4.6)]


def test_weight_1_goes_first_among_motions_that_start_together():
    assert slots("[ nod(); shake() : weight = 1; ]") == [("shake", 0, 1.6), ("nod", 1.6, 2.6)]


def test_motions_in_different_scopes_never_meet():
    assert slots("[ nod(2) : weight = 0; walk(1) : weight = 1; ]") == [
        ("nod", 0, 2),
        ("walk", 0, 2),
    ]


def pair(first, second):
    return f"""
    motion one {{ key(1) {{ {first} }} key(1) {{ {first} }} }}
    motion two {{ key(1) {{ {second} }} key(1) {{ {second} }} }}
    [ one();
      two(); ]"""


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ("trunk.z = 0.07;", "trunk.pitch = 0.35;", "joint limits"),
        ("FL.z = 0.1;", "RR.z = 0.1;", "support"),
        ("FL.z = 0.1;", "path.x = 0.1;", "support"),
        ("trunk.pitch = 0.3;", "path.x = 0.1;", "support"),
    ],
)
def test_a_violation_names_both_statements(first, second, cause):
    for alone in (pair(first, ""), pair("", second)):
        rehearse(alone).check()
    with pytest.raises(
        ViolationError, match=rf"`one\(\)` \(line 4\) with `two\(\)` \(line 5\).*{cause}"
    ):
        rehearse(pair(first, second)).check()


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("wave() : speed = 20;", "joint speed of FR"),
        ("nod() : speed = 5;", "joint speed of the head"),
        ("walk(2) : speed = 4;", "acceleration"),
        ("jump() : speed = 3;", "gravity"),
        ("partial state s { FL.calf = -3; } s();", "FL.calf .* joint limits"),
        ("partial state s { FL.calf = -1; } s();", "through the floor"),
        ("state s { trunk.x = 0.21; trunk.z = -0.08; } s();", "centre of mass"),
    ],
)
def test_one_motion_is_checked_too(script, cause):
    with pytest.raises(ViolationError, match=cause):
        rehearse(script).check()


def test_a_users_constraint_binds_from_where_it_stands():
    rule = "constraint trunk.pitch < 0.2 and FL.calf < 0;\n"
    rehearse(f"bow();\n{rule}nod();").check()
    with pytest.raises(ViolationError, match=r"`bow\(\)` \(line 2\).*`constraint .*` \(line 1\)"):
        rehearse(f"{rule}bow();").check()


def test_a_violation_in_a_branch_that_only_the_run_takes_stops_it_first(tmp_path):
    script = '"walk forward 1 m"; if (self.x > 3.5) wave() : speed = 20;'
    records = perform(tmp_path, script)
    assert records.statuses == ["failed"]
    assert "joint speed" in records.orders[0]["reason"]
    assert [d["action"] for d in begun(records)] == ["walk forward 1 m"]
