"""An order is done only if it was, all its words count, and a failure names its cause."""

import json
import math
import os
import subprocess

import pytest

from quadrille.errors import InputError
from quadrille.language.lexicon import lexicon
from quadrille.messages.body import Level
from quadrille.report.records import full_records
from quadrille.tasks.decomposition import decompose
from quadrille.tasks.steps import Task, inner_steps
from support.browser import needs_chromium, open_page
from support.orders import forecast, plan_of
from support.rig import Base, Rig
from support.runs import COMMAND, box, open_run, order, robot, run_scenario, write_scenario
from support.sites import go

PLACES = {"shelves": [8, 5], "dock": [8, 1]}


def run(tmp_path, orders, robots=None, level=Level.KEYFRAME, **keys):
    robots = robots or [robot("ada", 1, 1)]
    scenario = write_scenario(tmp_path, robots, orders, places=PLACES, **keys)
    return run_scenario(scenario, tmp_path / "out", level=level)


@pytest.mark.parametrize("text", ["sit", "lie down", "hop", "bow();", "walk(1); jump();"])
def test_a_body_that_takes_only_a_velocity_refuses_what_it_cannot_be_sent(tmp_path, text):
    rig = Rig(tmp_path, Base()).arm()
    report = rig.outcome(rig.order(text))
    assert (report.status, "takes only a velocity" in report.reason) == ("refused", True)
    assert rig.outcome(rig.order("stand up")).status == "done"
    assert rig.outcome(rig.order("walk(1);")).status == "done"


def test_inspecting_goes_there_and_looks(tmp_path):
    orders = [order("ada", "inspect the shelves"), order("ada", "inspect the boiler")]
    records = run(tmp_path, orders, obstacles=[box("boiler", 3, 5, 1, 1)])
    assert records.statuses == ["done", "done"]
    assert records.position("ada", records.orders[0]["ended"]) == pytest.approx((8, 5), abs=0.1)
    assert records.miss("ada", (3, 5)) < 1.5
    steps = [found["action"] for found in records.decisions if found["rule"] == "step_done"]
    assert steps == [
        *("go to shelves", "scan all round", "take a picture at shelves"),
        *("go to boiler", "look at boiler", "take a picture at boiler"),
    ]


def test_cancelling_by_a_name_cancels_only_an_order_that_has_it(tmp_path):
    orders = [order("ada", "go to dock"), order("ada", "cancel the shelves", time=1)]
    orders += [order("ada", "cancel the dock", time=2)]
    records = run(tmp_path, orders)
    assert records.statuses == ["cancelled", "refused", "done"]
    assert records.orders[0]["ended"] == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cancel bo", 'say "bo, cancel"'),
        ("go to dock after bo", '"after bo" leaves open'),
        ("before bo, go to dock", "bo"),
        ("go to A, then go to B first", '"first" would put it ahead'),
        ("back up to the dock", "backs up by a distance"),
        ("walk backwards to the dock", '"backwards" does not go with'),
        ("keep the door open", '"keep" does not go with'),
        ("look for the wrench", "does not"),
        ("ada and bo, go to dock together in 5 seconds", "a group goes to one place"),
    ],
)
def test_a_word_that_would_be_dropped_or_turned_round_refuses_the_order(text, cause):
    with pytest.raises(InputError) as refusal:
        plan_of(text)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "closest"),
    [
        ("never close aisle 3", None),
        ("flee from the dock", None),
        ("go from A", None),
        ("guard the dock", None),
        ("bar aisle 3", "close aisle_3"),
        ("turn right 30 smidges", "turn right 30 degrees"),
        ("walk backwards 3", "walk backward 3 m"),
    ],
)
def test_a_suggestion_never_says_the_opposite(text, closest):
    with pytest.raises(InputError) as refusal:
        plan_of(text)
    offered = str(refusal.value).partition("The closest order is ")[2]
    assert offered == (f'"{closest}".' if closest else "")


def meaning(steps):
    """The steps without the words that they came from."""
    found = []
    for step in steps:
        if (inner := inner_steps(step)) is None:
            found.append(step)
        else:
            found += meaning(inner) if isinstance(step, Task) else [(str(step), meaning(inner))]
    return found


# For each order, the words that may follow it with no effect, since they say what it does anyway.
IDLE_WORDS = {
    "go to dock": "up down out",
    "walk 2 m": "forward up walking slightly",
    "back up": "backward up",
    "step left": "left sideways up slightly",
    "turn left": "left in-place",
    "face the dock": "in-place",
    "patrol A and B": "forever back-and-forth",
    "follow bo": "",
    "wait 5 s": "exactly in-place",
    "close aisle 3": "up down",
    "open the door": "up down",
    "sit": "down exactly",
    "hop": "up exactly in-place",
    "scan": "",
    "look at the chair": "",
    "inspect the chair": "",
    "get the wrench": "up out",
    "put the wrench on the bench": "down",
    "give the wrench to bo": "down",
    "push the ball 1 m": "forward out",
    "pull the ball": "backward out",
    "knock on the door": "",
    "wave": "greeting",
    "reach for the chair": "out in-the-world",
    "move the left foot 10 cm up": "up slightly",
}


@pytest.mark.parametrize("text", IDLE_WORDS)
def test_every_direction_and_manner_changes_the_plan_or_refuses_it(text):
    idle, plain = set(), meaning(decompose(text, forecast()))
    for section in ("directions", "manners", "adjectives"):
        firsts = {sense: word for word, sense in reversed(lexicon().spellings(section).items())}
        for sense, word in firsts.items():
            try:
                if meaning(decompose(f"{text} {word}", forecast())) == plain:
                    idle.add(sense.replace(" ", "-"))
            except InputError:
                continue
    idle -= {"urgently", "first", "when-free"}  # they set its priority: see test_urgency.py
    assert idle - {"again", "keep"} == set(IDLE_WORDS[text].split())


def test_keep_makes_a_motion_endless():
    assert plan_of("keep hopping") == plan_of("hop forever")
    assert plan_of("keep going to the dock") == plan_of("go to the dock")


def test_an_unmapped_thing_is_named_once(tmp_path):
    records = run(
        tmp_path, [go("ada", 6, 1)], obstacles=[box("pallet", 6, 1, 1.2, 0.8, known=False)]
    )
    assert records.orders[0]["reason"].count("not on the map") == 1


def test_a_path_that_meets_an_unmapped_thing_names_it(tmp_path):
    crate = box("crate", 4, 1, 0.6, 1, known=False)
    records = run(tmp_path, [order("ada", "walk(25);")], obstacles=[crate])
    assert records.orders[0]["reason"].startswith("the way is blocked by something near (3.")


def test_mapped_ground_that_is_too_steep_is_named(tmp_path):
    ramp = {"name": "bank", "ramp": [1, 6, 1.2], "at": [4, 3]}
    top = {"name": "terrace", "platform": [5.5, 6, 1.2], "at": [7.25, 3]}
    records = run(
        tmp_path, [go("ada", 8, 1)], level=Level.KINEMATIC, obstacles=[ramp, top], time_limit=200
    )
    assert "bank" in records.orders[0]["reason"]
    assert "not on the map" not in records.orders[0]["reason"]


@pytest.mark.parametrize("size", ["300k", "700k"])
def test_a_full_disk_is_in_the_summary_and_ends_the_orders(tmp_path, size):
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True, check=False).returncode:
        pytest.skip("a small file system cannot be mounted here")
    scenario = write_scenario(
        tmp_path, [robot("ada", 1, 1)], [order("ada", "patrol (1, 1) and (9, 5)")], time_limit=900
    )
    (tmp_path / "disk").mkdir()
    script = f'mount -t tmpfs -o size={size} none disk; "$@"; echo $?; cp disk/out/summary.json .'
    command = [*COMMAND, "run", scenario, "--transport", "local", "--out", "disk/out"]
    ran = subprocess.run(
        ["unshare", "-rm", "sh", "-c", script, "sh", *map(os.fspath, command)],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (ran.stdout.split()[-1], "Traceback" in ran.stderr) == ("1", False)
    assert summary["complete"] and "No space left" in summary["error"]
    assert [entry["status"] for entry in summary["orders"]] == ["failed"]


@needs_chromium
def test_the_report_opens_for_each_way_that_an_order_can_end(tmp_path):
    orders = [order("ada", "turn left"), go("ada", 9.99, 1), order("ada", "fetch the wrench")]
    orders += [go("ada", 9, 5), order("ada", "cancel", time=6), order("ada", "wait 100 s")]
    orders += [order("anyone", "fetch the wrench"), order("anyone", "turn left", time=9.5)]
    orders += [order("anyone", "sit", time=100), order("bo", "sit", time=14)]
    faults = [{"partition": "bo", "time": 8, "duration": 9}, {"halt": "bo", "time": 12}]
    orders += [order("ada", "cancel everything", time=10), order("ada", "wait 100 s")]
    robots, out = [robot("ada", 1, 1), robot("bo", 1, 4)], tmp_path / "out"
    scenario = write_scenario(tmp_path, robots, orders, faults=faults, time_limit=20)
    records = run_scenario(scenario, out, observers=full_records(out))
    ends = {(entry["robot"] == "anyone", entry["status"]) for entry in records.orders}
    assert {status for _, status in ends} == {"done", "failed", "refused", "cancelled", "timed_out"}
    assert {(True, "refused"), (True, "cancelled"), (True, "timed_out")} <= ends
    with open_page((records.folder / "report.html").as_uri()) as page:
        rows = page.locator("#rows tr").all()
        for row, entry in zip(rows, records.orders, strict=True):
            assert entry["status"].replace("_", " ") in row.inner_text()
            assert " ".join(entry["reason"].split()) in " ".join(row.inner_text().split())
            row.click()


def test_a_slant_is_not_taken_for_a_side_step():
    with pytest.raises(InputError, match="slightly"):
        decompose("walk 2 m slightly left", forecast())


def test_a_robot_that_waits_aside_does_not_say_that_it_is_nearly_there(tmp_path):
    robots = [robot("ada", 1, 3, priority="rush"), robot("bo", 4, 4.5)]
    orders = [order(name, "go to (9, 3)") for name in ("ada", "bo")]
    with open_run(write_scenario(tmp_path, robots, orders), level=Level.KEYFRAME) as run:
        for time in range(1, 16):
            run.step_to(time)
            left = math.dist(run.stage.poses()["bo"].position, (9, 3)) / math.dist((4, 4.5), (9, 3))
            assert run.result().orders[1].progress < 1 - left + 0.1
