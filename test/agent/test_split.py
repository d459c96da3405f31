"""The same scenario ends the same way with locomotion in the robot's process and behind a link."""

import numpy as np
import pytest

from quadrille.body.model import load_model
from quadrille.messages.motion import GroundMap
from quadrille.stage.inputs import read_scenario
from quadrille.stage.local import LocalTransport
from quadrille.stage.objects.handler import Handler
from quadrille.stage.options import RunOptions
from quadrille.stage.run import Run
from support.handling import block
from support.runs import Records, box, order, robot, write_scenario
from support.split import SplitTransport


def outcome(scenario, transport):
    """The records, the four feet at each frame, and the run as it ended."""
    out, feet = scenario.parent / transport.__name__, []
    options = RunOptions(transport="local", out=out)
    with Run(read_scenario(scenario), options, transport=transport) as run:
        model = load_model(run.stage.robots["ada"].model)
        while not run.finished:
            run.step_to(run.time + 0.04)
            feet.append(Handler("ada", model, run.stage.bodies["ada"]).feet)
    return Records(scenario, out), np.array(feet), run


def assert_agree(joined, split):
    assert split.statuses == joined.statuses
    assert split.miss("ada", joined.position("ada")) < 0.05
    assert split.tracks["ada"].t[-1] == pytest.approx(joined.tracks["ada"].t[-1], rel=0.1)


@pytest.mark.parametrize("level", ["kinematic", pytest.param("dynamic", marks=pytest.mark.gazebo)])
def test_it_steps_over_ground_that_only_its_height_map_knows(tmp_path, level):
    step = box("step", 4, 3, 1.2, 6, 0.06, known=False)
    ada, orders = robot("ada", 1.5, 3, level=level), [order("ada", "go to (6, 3)")]
    scenario = write_scenario(tmp_path, [ada], orders, obstacles=[step])
    joined, _, _ = outcome(scenario, LocalTransport)
    split, feet, run = outcome(scenario, SplitTransport)
    split.assert_success({"ada": (6, 3)})
    assert_agree(joined, split)
    assert GroundMap in run.transport.hosts["ada"].agent.crossed
    on_the_step = feet[abs(feet[..., 0] - 4) < 0.5]
    assert on_the_step[:, 2].min() > 0.05, "a foot went through the step"


def test_it_reaches_for_a_block_and_picks_it_up(tmp_path):
    orders = [order("ada", "reach for the block"), order("ada", "pick up the block")]
    scenario = write_scenario(
        tmp_path, [robot("ada", 1.8, 3, level="kinematic")], orders, objects=[block(at=[3.5, 3.4])]
    )
    joined, _, _ = outcome(scenario, LocalTransport)
    split, _, run = outcome(scenario, SplitTransport)
    assert split.statuses == ["done", "done"], split.orders
    assert_agree(joined, split)
    assert run.stage.objects.things["block"].carrier == "ada"
