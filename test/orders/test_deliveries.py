"""A robot with no gripper, which people load and unload."""

import math

import pytest

from quadrille.language.refusal import RefusalError
from quadrille.messages.body import Level
from quadrille.stage.objects.objects import Objects
from support.orders import forecast, plan_of, steps_of, thing
from support.runs import Records, open_run, order, robot, run_scenario, write_scenario

SITE = {
    "places": {"store": [2, 1], "lab": [2, 3]},
    "objects": [thing("sample", "block", [0.1, 0.1, 0.05], mass=0.3, at=[3, 1])],
}
GO2 = [robot("ada", 1, 1, model="go2")]


def confirm_when_awaited(run, word):
    while not any(record.awaits == word for record in run.result().orders):
        assert run.time < 50, run.result().orders
        run.step()
    place = run.stage.bodies["ada"].truth[:2]
    run.step_to(run.time + 2)
    assert math.dist(place, run.stage.bodies["ada"].truth[:2]) < 0.03
    run.tell("ada", word)


@pytest.mark.parametrize(
    "texts",
    [
        [
            "go to the store, wait to be loaded with the sample, then go to lab",
            "put down the sample",
        ],
        ["deliver the sample to the lab"],
    ],
)
def test_it_waits_for_a_person_at_both_ends_and_the_object_travels(tmp_path, texts):
    orders = [order("ada", text) for text in (*texts, "go to the store")]
    scenario = write_scenario(tmp_path, GO2, orders, **SITE)
    with open_run(scenario, tmp_path / "out", level=Level.KEYFRAME) as run:
        confirm_when_awaited(run, "loaded")
        confirm_when_awaited(run, "unloaded")
        assert run.stage.objects.things["sample"].carrier == "ada"
        run.step_to_end()
    records = Records(scenario, tmp_path / "out")
    assert set(records.statuses) == {"done"}, records.orders
    assert (
        records.miss("sample", SITE["places"]["lab"]) < 1.6
        and records.tracks["sample"].z[-1] < 0.03
    )


def test_a_tray_with_no_sensor_is_taken_on_a_person_s_word(tmp_path, monkeypatch):
    monkeypatch.setattr(Objects, "load", lambda self, robot: None)
    scenario = write_scenario(tmp_path, GO2, [order("ada", "bring me the sample")], **SITE)
    with open_run(scenario, level=Level.KEYFRAME) as run:
        confirm_when_awaited(run, "loaded")
        confirm_when_awaited(run, "unloaded")
        run.step_to_end()
        assert run.result().ok


def test_a_load_needs_no_name_and_only_the_right_word_ends_the_wait(tmp_path):
    words = [order("ada", "it's unloaded", time=1), order("ada", "you're loaded", time=2)]
    scenario = write_scenario(tmp_path, GO2, [order("ada", "wait to be loaded"), *words])
    records = run_scenario(scenario, tmp_path / "out")
    assert records.statuses == ["done", "refused", "done"] and 2 <= records.orders[0]["ended"] < 2.2


def test_a_word_about_another_object_does_not_end_the_wait(tmp_path):
    objects = [*SITE["objects"], thing("cup", "block", [0.1] * 3, mass=0.1, at=[4, 1])]
    words = [order("ada", f"the {n} is loaded", time=t) for t, n in ((1, "cup"), (2, "sample"))]
    orders = [order("ada", "wait to be loaded with the sample"), *words]
    records = run_scenario(write_scenario(tmp_path, GO2, orders, objects=objects), tmp_path / "out")
    assert records.statuses == ["done", "refused", "done"]


def test_it_fails_if_nobody_comes(tmp_path):
    config = {"handling": {"teamwork": {"loading": 2}}}
    scenario = write_scenario(tmp_path, GO2, [order("ada", "wait to be unloaded")], config=config)
    [record] = run_scenario(scenario, tmp_path / "out").orders
    assert record["status"] == "failed" and 'nobody said "unloaded"' in record["reason"]


def test_a_delivery_s_plan():
    assert plan_of("take the wrench to the dock", forecast("cy")).split(" | ") == [
        *("go to toolbox", "wait to be loaded with wrench"),
        *("go to dock", "wait to be unloaded of wrench"),
    ]


@pytest.mark.parametrize(
    ("name", "text", "walks"),
    [
        ("cy", "carry the ball to the dock", 2),
        ("cy", "bring me the ball", 2),
        ("ada", "fetch the red block", 1),
    ],
)
def test_a_delivery_keeps_to_the_pace_that_was_asked(name, text, walks):
    slowly = steps_of("go to the dock slowly", forecast(name))[0].going
    steps = steps_of(f"{text} slowly", forecast(name))
    assert [step.going for step in steps if hasattr(step, "going")] == [slowly] * walks


def test_a_delivery_to_a_wall_with_no_name_is_refused():
    with pytest.raises(RefusalError, match='"wall"'):
        plan_of("take the ball to the wall", forecast("cy"))
