"""An operator's everyday questions, live and from the records."""

import re
from types import SimpleNamespace

import pytest

from quadrille.explain.memory import Memory
from quadrille.explain.questions import answer
from quadrille.messages.orders import OrderStatus, Status
from support.door import ask
from support.runs import box, open_run, order, robot, run_scenario, write_scenario


@pytest.fixture(scope="module")
def shift(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shift")
    battery = {"charge": 0.7, "charge_time": 20}
    robots = [robot("ada", 1, 1, battery=battery), robot("bo", 9, 5)]
    orders = [
        order("ada", "go to the plug"),
        order("ada", "charge"),
        order("bo", "close the yard", time=2),
        order("bo", "stay out of the pit", time=2),
    ]
    keys = {"places": {"plug": [5, 1], "lathe": [8, 4]}, "chargers": ["plug"]}
    keys["zones"] = {name: {"size": [1, 1], "at": [x, 5]} for name, x in (("yard", 2), ("pit", 4))}
    robots = [{**entry, "level": "keyframe"} for entry in robots]
    return run_scenario(write_scenario(folder, robots, orders, **keys), folder / "out")


def live(run, name, question):
    return run.transport.hosts[name].agent.reasoner.explainer.answer(question).text


def figure(text, unit):
    return float(re.search(rf"([\d.]+){unit}", text)[1])


@pytest.mark.parametrize(
    ("name", "question", "said"),
    [
        ("ada", "is the yard open", "yard is closed."),
        ("ada", "is the yard open at 1 s?", "yard is open."),
        ("ada", "is the pit closed?", "pit is open."),
        ("bo", "which zones are closed", "pit is open, but I have been told to keep out of it."),
        ("ada", "is the moon open?", "I don't know"),
        ("ada", "who's nearest to the lathe", "bo is nearest to lathe, at 1.4 m"),
        ("ada", "which robot is closest to the plug", "I am nearest to plug"),
        ("ada", "which robot is closest to bo", "I am nearest to bo"),
        ("ada", "um, are you stuck", "No."),
        ("ada", "is anything in your way?", "Nothing is holding me up."),
        ("ada", "whats next", "I have nothing queued."),
        ("ada", "have you finished charging?", 'Yes. I finished "charge"'),
        ("ada", "did you finish the survey?", "I don't know"),
        ("ada", "how long until you reach the lathe at 2 s", "does not lead to lathe"),
        ("ada", "how long until you reach the plug at 2 s", "to reach (5.0, 1.0)"),
        ("bo", "how is your battery", "I don't know"),
        ("bo", "when did you last charge", "I don't know"),
        ("bo", "could you tell me where you are?", "I am at (9.00, 5.00)"),
    ],
)
def test_the_records_answer(shift, name, question, said):
    assert said in ask(shift.folder, name, question)


def test_the_battery_and_the_distance_are_those_of_the_run(shift):
    assert figure(ask(shift.folder, "ada", "how much charge is left at 1 s"), "%") == 70
    assert figure(ask(shift.folder, "ada", "battery?"), "%") > 85
    assert figure(ask(shift.folder, "ada", "when were you last charged"), " s") > 5
    walked = figure(ask(shift.folder, "ada", "how far did you travel"), " m")
    assert walked == pytest.approx(4, abs=0.2)


def test_a_robot_behind_a_stopped_one_says_who_is_in_its_way(tmp_path):
    robots = [robot("ada", 1.8, 3, level="keyframe"), robot("bo", 5, 3, level="keyframe")]
    walls = [box("upper", 5, 4.8, 0.4, 2.4), box("lower", 5, 1.2, 0.4, 2.4)]
    orders = [order("bo", "stop", time=0.1), order("ada", "go to (8, 3)", time=1)]
    records = run_scenario(
        write_scenario(tmp_path, robots, orders, obstacles=walls), tmp_path / "out"
    )
    for question in ("are you stuck at 4 s", "who is in your way at 4 s", "what is blocking you"):
        assert "bo, which cannot move" in ask(records.folder, "ada", question)


def test_a_live_robot_tells_its_charge_without_an_age(tmp_path):
    ada = robot("ada", 1, 1, level="keyframe", battery={"charge": 0.5})
    with open_run(write_scenario(tmp_path, [ada], [order("ada", "wait 5 s")])) as run:
        run.step_to(1)
        assert live(run, "ada", "what's the battery level") == "My battery is at 50%."


def test_the_queue_is_told_in_its_order():
    memory = Memory("ada")
    for number, text in enumerate(["sit", "hop", "spin"]):
        memory.note(number, OrderStatus("ada", str(number), text, Status.QUEUED))
    memory.note(3, OrderStatus("ada", "0", "sit", Status.RUNNING))
    witness = SimpleNamespace(memory=memory, fleet=("ada",), now=4.0)
    assert answer(witness, "what comes next").text == 'After "sit": "hop", then "spin".'
