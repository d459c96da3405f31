"""A scenario's objects, and how the stage moves them."""

import numpy as np
import pytest

from quadrille.errors import InputError
from quadrille.messages.motion import Animate
from quadrille.motion.processes.grasp import Grasp
from quadrille.stage.objects.object_world import ObjectWorld
from quadrille.world.loading import load_scenario
from support.handling import BENCH, TOOLBOX, WRENCH, block, thing
from support.runs import open_run, robot, write_scenario


def load(folder, *objects):
    return load_scenario(write_scenario(folder, [robot("ada", 1, 1)], objects=list(objects)))


def test_robots_are_told_only_roughly_where_a_loose_thing_is(tmp_path):
    scenario = load(tmp_path, block(inside="toolbox", offset=[0.07, -0.04, 0.3]), TOOLBOX)
    truth, told = scenario.world.objects[0], scenario.site.objects[0]
    assert truth.centre == pytest.approx((3.07, 3.46, 0.035))
    assert told.rough and 0.02 < np.linalg.norm(told.position - truth.position) < 0.08
    assert [wall.name for wall in scenario.site.obstacles if wall.is_wall] == ["toolbox"]


@pytest.mark.parametrize(
    ("objects", "words"),
    [
        ([TOOLBOX, block(inside="tolbox")], 'Did you mean "toolbox"'),
        ([BENCH, block(inside="bench")], "Only a box or a shelf"),
        ([block("a", atop="b"), block("b", atop="a")], "rests on itself"),
        ([block("a", at=[3, 3]), block("b", at=[3.01, 3])], 'overlaps "a"'),
        ([block(at=[30, 3])], "off the floor"),
        ([block()], "needs one of these keys"),
        ([block("Ada", at=[3, 3])], "Rename one"),
        ([thing("x", "tabel", [1, 1, 1], at=[3, 3])], 'Did you mean "table"'),
        ([TOOLBOX, WRENCH | {"size": [0.5, 0.03, 0.03]}], "no room"),
        ([BENCH | {"at": [1, 1]}], "bench"),
    ],
)
def test_a_bad_object_gets_one_clear_error(tmp_path, objects, words):
    with pytest.raises(InputError, match=words) as error:
        load(tmp_path, *objects)
    assert error.value.line


@pytest.mark.parametrize(("x", "support", "z"), [(4.6, "bench", 0.225), (4.91, "", 0.025)])
def test_a_thing_that_is_let_go_comes_to_rest_on_what_bears_its_centre(tmp_path, x, support, z):
    object_world = ObjectWorld(load(tmp_path, BENCH, block(at=[2, 2])).world, 0)
    object_world.put(object_world.things["block"].shifted(np.array([x - 2, 1.5, 0.4])))
    object_world.let_fall("block")
    for _ in range(50):
        if object_world.moving:
            object_world.settle("block", (), 0.04)
    assert not object_world.moving
    assert (object_world.things["block"].support, object_world.things["block"].centre[2]) == (
        support,
        pytest.approx(z),
    )


def test_a_gripper_that_closes_out_of_reach_takes_nothing(tmp_path):
    objects = [block(at=[1.45, 1.13])]
    with open_run(write_scenario(tmp_path, [robot("ada", 1, 1)], objects=objects)) as run:
        run.send("ada", Animate("test", [Grasp(0)]))
        run.step_to(1.0)
        assert run.stage.objects.things["block"].carrier == ""
        assert run.stage.objects.load("ada").held == ("",) * 4
