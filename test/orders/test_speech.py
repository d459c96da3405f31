"""Orders as speech is transcribed: what is understood, what is still refused, and the advice."""

import csv
import math

import pytest

from quadrille.geometry import Pose2, wrap
from quadrille.language.address import bare_stop, is_halt, read_address
from quadrille.language.parser import parse_order
from quadrille.language.refusal import RefusalError
from quadrille.tasks.steps import Advance, Rotate
from support.orders import forecast, plan_of, steps_of
from support.runs import SHARED, needs_shared

SAME = {
    "go forward 2 m": [
        "um, robot, go, er, forward two meters",
        "yeah go ahead and move like two meters forward",
        "continue for another two meters or so",
        "keep going two more meters robot",
        "straight two meters",
        "move perhaps two meters in front of you",
        "move forward a little, maybe two meters further",
        "go forward three no two meters",
        "go back, sorry, forward 2 m",
        "go forward 5 m, make that 2",
        "mo- move forward an extra two meters",
    ],
    "turn right 40 degrees": [
        "move forty degrees right",
        "go uh turn to the to the right forty degrees",
        "make a forty degree right turn",
        "forty more degrees towards your right",
        "turn left I mean right around forty degrees",
        "turn left ten degrees no wait turn right forty degrees",
        "face forty degrees to the right",
    ],
    "turn left 180 degrees": ["do a one eighty", "turn around a hundred and uh eighty degrees"],
    "go to A then go to C": ["go to A, then B, sorry, C", "go to A, uh, go to B, no, to C"],
    "turn left then go forward 1 m": ["take a left, then forward another meter"],
    'say "uh, maybe 5, no 6"': ["uh say uh, maybe 5, no 6"],
}


@pytest.mark.parametrize(("plain", "spoken"), SAME.items(), ids=list(SAME))
def test_speech_gives_the_plan_of_what_was_meant(plain, spoken):
    assert {text: plan_of(text) for text in spoken} == dict.fromkeys(spoken, plan_of(plain))


@pytest.mark.parametrize(
    "text",
    [
        "turn left two meters",
        "move forward twenty degrees",
        "move twenty degrees",
        "go two or three meters",
        "go forward 1 m maybe 2 feet",
        "go forward 2 m, maybe 3 m",
        "go forward 2 m, uh, 3 m",
        "turn left twenty uh five degrees",
        "go north uh east 2 m",
        "go to A uh B",
        "maybe go to A",
        "turn left no more than 20 degrees",
        "turn left 20 degrees I mean turn right",
        "turn back 20 degrees",
        "go to A no rush",
        "go to A slowly no faster",
        "go from A to B, no, C",
        "put the ball on the bench, sorry, the wrench",
        "go to A and then no B",
    ],
)
def test_what_could_mean_two_things_is_refused(text):
    with pytest.raises(RefusalError):
        plan_of(text)


@pytest.mark.parametrize("text", ["uh stop", "robot, stop!", "oh um stop stop", "stop, no, go on"])
def test_a_stop_is_heard_through_hesitation(text):
    assert is_halt(read_address(text, ("ada", "bo")).text)


def test_names_are_never_taken_for_hesitation():
    clause = parse_order("patrol ER, well and robot 2", ["ER", "well", "robot_2"])
    assert [noun.names[0] for noun in clause.parts[0].nouns] == ["ER", "well", "robot_2"]


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("veer right twelve degrees", "turn right twelve degrees"),
        ("twelve degrees", "turn left twelve degrees"),
        ("turn right 3 feet", "go right 3 feet"),
        ("mosey back six feet", "back up six feet"),
        ("wiat two minutes", "wait two minutes"),
        ("patrol A, B and C sideways", "patrol A and B and C"),
    ],
)
def test_a_suggestion_keeps_the_users_amounts_and_names(text, offered):
    with pytest.raises(RefusalError, match=f'The closest order is "{offered}"'):
        plan_of(text)
    assert steps_of(offered)


def end_of(step, pose):
    """Where a plan step leaves a robot. test_motion.py checks that the robot does get there."""
    if isinstance(step, Advance):
        way = (step.distance * math.cos(step.bearing), step.distance * math.sin(step.bearing))
        return pose.compose(Pose2(*way))
    if isinstance(step, Rotate):
        return pose.compose(Pose2(0.0, 0.0, step.angle))
    return Pose2(*step.goal, step.yaw)


@needs_shared
def test_spoken_orders_of_the_scout_corpus_end_where_they_should():
    lines = (SHARED / "language" / "scout.tsv").read_text(encoding="utf-8").splitlines()
    rows = list(csv.DictReader((x for x in lines if not x.startswith("#")), delimiter="\t"))
    assert rows
    for row in rows:
        start = end = forecast().pose
        for step in steps_of(row["words"]):
            end = end_of(step, end)
        moved = (end.x - start.x, end.y - start.y)
        assert math.dist(moved, (float(row["dx"]), float(row["dy"]))) < 0.01, row
        if row["turn"]:
            assert abs(wrap(end.yaw - math.radians(float(row["turn"])))) < 0.01, row


@pytest.mark.parametrize("warning", ["avoid the child", "keep away from it", "stay out of there"])
def test_a_warning_does_not_weaken_a_stop(warning):
    assert bare_stop(f"stop, {warning}") == "stop"
