import json
import math
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from quadrille.errors import InputError
from quadrille.geometry import Footprint, Pose2
from quadrille.messages.body import Level
from quadrille.world import scenario as world
from quadrille.world.loading import load_scenario
from quadrille.world.scenario_format import MAX_ROBOTS
from support.files import SAVED_AS, mistyped, refusal, seeded, write
from support.runs import ROOT, SHARED, needs_shared

PLANT = """\
format: 1
floor: [12, 8]
time_limit: 1000
places: {dock: [10, 2], café: [3, 6, 1.5]}
zones:
  aisle: {size: [4, 1], at: [6, 7], closed: true}
obstacles:
  - {name: rack, box: [1, 2, 2], at: [6, 4, 0.5]}
  - {name: sill, box: [1, 1, 0.1], at: [1, 1], known: false, friction: 0.4}
robots:
  - {name: ada, at: [1, 1, 0], priority: rush, speed: 0.8, level: dynamic}
  - name: bo
    at: [3, 1]
    planner: visibility
orders:
  - {robot: ada, do: "go to (9, 3)", time: 2}
  - {robot: bo, do: "go to dock", after: ada}
faults:
  - {loss: 0.3, delay: 0.2}
  - {push: ada, time: 5, impulse: [0, 12, 0]}
  - {halt: bo, time: 1, duration: 4}
  - {partition: bo, time: 8, duration: 2}
  - {skew: ada, seconds: -30}
"""
CORRIDOR = "type octile\nheight 2\nwidth 3\nmap\n@..\n...\n"


@pytest.fixture
def load(tmp_path):
    return lambda content: load_scenario(write(tmp_path / "plant.yaml", content))


def content_of(scenario):
    return vars(scenario) | {"world": vars(scenario.world), "site": vars(scenario.site)}


def test_every_key_is_read(load):
    plant = load(PLANT)
    assert (plant.world.floor, plant.time_limit) == ((12, 8), 1000)
    assert plant.site.places == {"dock": world.Place((10, 2)), "café": world.Place((3, 6), 1.5)}
    assert plant.site.zones == {"aisle": world.Zone((4, 1), Pose2(6, 7), closed=True)}
    rack = world.Obstacle("rack", world.Shape.BOX, (1, 2, 2), Pose2(6, 4, 0.5))
    sill = world.Obstacle("sill", world.Shape.BOX, (1, 1, 0.1), Pose2(1, 1), False, 0.4)
    assert (plant.world.obstacles, plant.site.obstacles) == ((rack, sill), (rack,))
    assert plant.robots == (
        world.RobotSpec("ada", Pose2(1, 1), "default", world.Priority.RUSH, 0.8, Level.DYNAMIC),
        world.RobotSpec("bo", Pose2(3, 1), planner=world.RoutePlanner.VISIBILITY),
    )
    assert plant.orders == (
        world.OrderSpec("ada", "go to (9, 3)", time=2, line=16),
        world.OrderSpec("bo", "go to dock", after="ada", line=17),
    )
    assert plant.faults == world.Faults(
        loss=0.3,
        delay=0.2,
        pushes=(world.PushFault("ada", 5, (0, 12, 0)),),
        halts=(world.HaltFault("bo", 1, 4),),
        partitions=(world.PartitionFault("bo", 8, 2),),
        skews={"ada": -30},
    )


@pytest.mark.parametrize("shape", world.Shape)
def test_each_shape_is_read(load, shape):
    keys = f"rack, steps: 8, {shape}" if shape is world.Shape.STAIRS else f"rack, {shape}"
    assert load(PLANT.replace("rack, box", keys)).world.obstacles[0].shape is shape


@pytest.mark.parametrize("saved", SAVED_AS)
def test_the_editor_makes_no_difference(load, saved):
    assert content_of(load(SAVED_AS[saved](PLANT))) == content_of(load(PLANT))


@pytest.mark.parametrize(
    ("plain", "typed"),
    [
        ("1000", "1e3"),
        ("1000", '" 1000 "'),
        ("robots:", "Robots:"),
        ("priority: rush", "PRIORITY: Rush"),
        ("closed: true", "closed: Yes"),
        ("robot: ada", "robot: ADA"),
        ("-30", "−30"),
        ('"go to (9, 3)"', "“go to (9, 3)”"),
        ('"go to dock"', "‘go to dock’"),
        ("at: [3, 1]", "<<: {at: [3, 1], planner: grid, level: auto, speed: null}"),
    ],
)
def test_the_way_of_typing_makes_no_difference(load, plain, typed):
    assert content_of(load(PLANT.replace(plain, typed))) == content_of(load(PLANT))


def test_json_escapes_are_read(load):
    assert (
        load(PLANT.replace("rack", json.dumps("étagère 🐕"))).site.obstacles[0].name == "étagère 🐕"
    )


def test_curly_quotes_inside_an_order_stay(load):
    assert load(PLANT.replace("go to dock", "say: “hi”, go")).orders[1].text == "say: “hi”, go"


@pytest.mark.parametrize("name", ["no", "on", "y", "True", "nan", "e3"])
def test_a_robot_keeps_a_name_that_yaml_could_take_for_a_value(load, name):
    plant = load(PLANT.replace("ada", name))
    assert plant.robots[0].name == plant.orders[0].robot == name


@pytest.mark.parametrize(
    ("good", "bad", "line", "words"),
    [
        ("time_limit", "time_limt", 3, 'Did you mean "time_limit"?'),
        ("planner", "planer", 14, 'robot "bo": no key called "planer". Did you mean "planner"?'),
        ("planner: visibility", "at: [4, 1]", 14, '"at" is given twice, first on line 13'),
        ("planner: visibility", "AT: [4, 1]", 14, '"AT" is given twice'),
        ("rush", "rsuh", 11, 'Did you mean "rush"?'),
        ("speed: 0.8", "speed:0.8", 11, "space after the colon"),
        ("speed: 0.8", "speed: 0.8 m/s", 11, "expected a number"),
        ("speed: 0.8", "speed: 0", 11, "more than 0"),
        ("speed: 0.8", "speed: nan", 11, "finite"),
        ("speed: 0.8", "speed: .inf", 11, "number"),
        ("speed: 0.8", "speed: 1e999", 11, "finite"),
        ("at: [3, 1]", "at: [3]", 13, "expected [x, y] or [x, y, yaw]"),
        ("at: [3, 1]", "level: auto", 12, '"at" is missing'),
        ("at: [3, 1]", "at: [3, 1", 13, "brackets"),
        ("    at: [3, 1]", "\tat: [3, 1]", 13, "tabs"),
        ("at: [3, 1]", "at: [6, 4.5]", 13, 'inside the obstacle "rack"'),
        ("at: [3, 1]", "at: [0.3, 5]", 13, "wall of the floor"),
        ("at: [3, 1]", "at: [1.6, 1.2]", 13, 'on top of the robot "ada"'),
        ("name: bo", "name: Ada", 12, 'two robots are called "Ada"; the first is on line 11'),
        ("name: bo", "name: go-2", 12, 'Try "go_2"'),
        ("name: bo", "name: 7", 12, 'Try "robot_7"'),
        ("name: bo", "name: Fleet", 12, "reserved"),
        ("name: sill", r'name: "sill\0"', 9, "control character"),
        ("floor: [12, 8]", r'map: "maps\site.yaml"', 2, "write paths with /"),
        ("zones:", "// zones\nzones:", 5, "in place of //"),
        ("name: sill", "name: rack", 9, "two obstacles"),
        ("café", "Dock", 4, "two places"),
        ("rack, box: [1, 2, 2]", "rack", 8, "needs one of these keys: box, platform"),
        ("rack, box", "rack, hole: [1, 1, 1], box", 8, "cannot go together"),
        ("planner: visibility", "model: gone.urdf", 14, "no such file"),
        ("robot: bo", "robot: bob", 17, 'Did you mean "bo"?'),
        ("time: 2}", "after: bo}", 16, "no order listed above it"),
        ("time: 2}", "after: ada}", 16, "no order listed above it"),
        ('"go to (9, 3)"', "go to (9, 3)", 16, "comma in quotes"),
        ("push: ada", "push: adda", 20, 'Did you mean "ada"?'),
        ("time: 8, duration: 2", "time: 8", 22, 'needs the key "duration"'),
        ("seconds: -30", "seconds: 1, time: 2", 23, 'takes no "time"'),
        ("skew: ada, seconds: -30", "delay: 1", 23, '"delay" is given twice'),
        ("loss: 0.3", "loss: 30", 19, "at most 1"),
        ("format: 1", "format: 2", 1, "format"),
        ("format: 1", "cell: 2", 1, "MovingAI"),
        ("format: 1", "map: site.yaml", 1, "cannot go together"),
        ("floor: [12, 8]", "map: gone.yaml", 2, 'map "gone.yaml": no such file'),
        ("floor: [12, 8]", "floor: [12000, 8000]", 2, "Sizes are in metres"),
        ("faults:", "---\nfaults:", 19, "second document"),
    ],
)
def test_a_mistake_is_named_with_its_line(load, good, bad, line, words):
    error = refusal(load, PLANT.replace(good, bad))
    assert (error.path.name, error.line) == ("plant.yaml", line)
    assert words in error.message


def test_files_are_found_beside_the_scenario(tmp_path):
    write(tmp_path / "mes cartes" / "dépôt.map", CORRIDOR)
    model = write(tmp_path / "Dog.urdf", "")
    text = "map: ..\\mes cartes\\dépôt.map\ncell: 2\nkeepout_mask: ../mes cartes/dépôt.map\n"
    text += "robots: [{name: a, at: [1, 1], model: ../Dog.urdf}]"
    plant = load_scenario(write(tmp_path / "runs" / "plant.yaml", text))
    assert plant.site.grid.resolution == 2
    assert plant.site.keepout_mask.cells.shape == (2, 3)
    assert plant.robots[0].model == str(model.resolve())


@pytest.mark.parametrize(
    ("at", "words"),
    [([0.6, 1.8], "inside a wall"), ([1.5, 1.8], "inside a wall"), ([3.5, 1], "off the map")],
)
def test_a_start_must_be_clear_of_the_map_s_walls(load, tmp_path, at, words):
    write(tmp_path / "site.map", CORRIDOR)
    text = "map: site.map\nrobots:\n  - {name: a, at: %s}"
    assert words in refusal(load, text % at).message
    assert load(text % [1.5, 1.8, math.pi / 2]).robots


def test_a_map_scaled_past_the_limit_is_refused(load, tmp_path):
    write(tmp_path / "site.map", CORRIDOR)
    error = refusal(load, "cell: 1200\nmap: site.map\nrobots: [{name: a, at: [1, 1]}]")
    assert error.line == 2
    assert "3600 by 2400 m, past the limit" in error.message


def test_starts_are_checked_with_each_robot_s_own_footprint(tmp_path):
    def footprint_of(robot):
        if robot.model == "cat":
            raise InputError("it has no legs.", Path("cat.urdf"), 4)
        return Footprint(1.9, 0.5) if robot.name == "ada" else Footprint(2.2, 0.5)

    def load(text):
        return load_scenario(write(tmp_path / "plant.yaml", text), footprint_of)

    assert "on top of" in refusal(load, PLANT).message
    error = refusal(load, PLANT.replace("planner: visibility", "model: cat"))
    assert (error.line, error.message) == (14, 'robot "bo": cat.urdf:4: it has no legs.')


ALIAS_BOMB = "a0: &a0 [x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)
ALIAS_TOWER = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(2000))
PAST_A_LIMIT = {
    "alias bomb": ALIAS_BOMB,
    "alias tower": ALIAS_TOWER,
    "nesting": "a: " + "[" * 100_000,
    "size": "# " + "x" * 4_000_000,
    "robots": "floor: [9, 9]\nrobots: [&a {name: a, at: [1, 1]}" + ", *a" * MAX_ROBOTS + "]",
}


@pytest.mark.parametrize("excess", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(load, excess):
    assert "the limit of" in refusal(load, PAST_A_LIMIT[excess]).message


@pytest.mark.parametrize("content", ["", "# nothing", "[1]", "a: &a [*a]", b"\x89PNG\x1a\n\0\0"])
def test_what_is_no_scenario_is_refused(load, content):
    assert refusal(load, content).line == 1


def test_two_thousand_robots_load(load):
    robots = [{"name": f"r{n}", "at": [1 + n % 50, 1 + n // 50]} for n in range(2000)]
    text = json.dumps({"floor": [52, 42], "robots": robots}, indent="\t")
    assert len(load(text).robots) == 2000


SCRAPS = [*"[]{}:,-&*!|>%@`'\"\\\n\t\0? ", "", "<<: ", "&a ", "*a", "!!set ", "-1", "nan", "~", "“"]


@seeded
@given(mistyped(PLANT, SCRAPS))
def test_a_mistyped_scenario_loads_or_is_refused_at_a_line(load, text):
    try:
        assert load(text).robots
    except InputError as error:
        assert 1 <= error.line <= text.count("\n") + 1
        assert "\n" not in error.message


@seeded
@given(
    st.from_regex(r"[a-d](_?[A-Za-z0-9]){0,8}", fullmatch=True),
    st.tuples(st.floats(1, 9), st.floats(1, 9), st.floats(-7, 7)),
)
def test_a_robot_written_as_json_comes_back_the_same(load, name, at):
    text = json.dumps({"floor": [10, 10], "robots": [{"name": name, "at": at}]})
    assert load(text).robots == (world.RobotSpec(name, Pose2(*at)),)


def test_the_manual_s_example_loads(load):
    page = (ROOT / "docs" / "scenarios.md").read_text(encoding="utf-8")
    assert load(re.search("```yaml\n(.*?)```", page, re.DOTALL)[1]).orders


@needs_shared
def test_the_shared_scenarios_load():
    paths = [p for p in (SHARED / "scenarios").glob("*.yaml") if "objects:" not in p.read_text()]
    assert paths
    assert all(load_scenario(path).orders for path in paths)
