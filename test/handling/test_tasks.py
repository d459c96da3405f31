"""Whole tasks, judged by where the stage has the objects afterwards."""

import numpy as np
import pytest

from quadrille.bench.reaching import try_layout
from quadrille.messages.body import Level
from quadrille.messages.orders import CancelOrder
from support.handling import BENCH, TOOLBOX, WRENCH, Story, block, story, thing
from support.runs import SHARED, needs_shared, order, robot

FOOT_AND_GRIP = 0.022 + 0.018  # m from a foot's centre, within which its gripper takes hold
PAIR = [robot("ada", 1.8, 3), robot("bo", 4.5, 2.2, 3.14)]


def assert_conveyed(told):
    told.assert_done()
    wrench = told.last("wrench")
    assert (wrench.support, wrench.carrier) == ("bench", "")
    assert wrench.centre[2] == pytest.approx(0.215, abs=0.003)
    assert told.carriers("wrench") == ["ada", "bo"]
    taken = next(i for i, found in enumerate(told.things["wrench"]) if found.carrier)
    assert told.things["wrench"][taken - 1].centre == pytest.approx((3, 4.5, 0.025), abs=0.01)
    assert told.foot_gap("ada", "wrench", taken) <= FOOT_AND_GRIP
    assert all(np.abs(np.array(trunk)[:, 3:5]).max() < 0.4 for trunk in told.trunks.values())


@needs_shared
def test_the_wrench_is_conveyed_to_the_bench():
    assert_conveyed(Story(SHARED / "scenarios" / "convey_tool.yaml"))


@pytest.mark.parametrize("seed", range(2))
def test_a_block_goes_from_a_box_to_a_table_untouched(seed):
    trial = try_layout(seed, Level.KINEMATIC)
    assert trial.succeeded, trial


@pytest.mark.gazebo
def test_a_block_goes_from_a_box_to_a_table_in_gazebo():
    trial = try_layout(1, Level.DYNAMIC)
    assert trial.succeeded, trial


def test_a_tool_stays_when_a_robot_walks_away(tmp_path):
    tool = thing("tool", "tool", [0.14, 0.03, 0.03], mass=0.2, at=[4.8, 3])
    told = story(tmp_path, [tool], "go to (1, 1)")
    told.assert_done()
    assert {(found.centre, found.carrier) for found in told.things["tool"]} == {
        ((4.8, 3, 0.015), "")
    }


def test_an_adverb_sets_the_pace_of_the_walk_to_an_object(tmp_path):
    told = story(tmp_path, [block(at=[4.8, 3])], "slowly pick up the block")
    told.assert_done()
    each_second = np.array(told.trunks["ada"])[::25, :2]
    assert 0.25 < np.linalg.norm(np.diff(each_second, axis=0), axis=1).max() < 0.4


def test_a_hand_over_survives_a_bad_radio(tmp_path):
    faults = [{"loss": 0.3, "delay": 0.4}]
    told = story(tmp_path, [TOOLBOX, WRENCH], "give the wrench to bo", robots=PAIR, faults=faults)
    told.assert_done()
    assert told.carriers("wrench") == ["ada", "bo"]
    assert (told.last("wrench").carrier, told.last("wrench").limb) == ("bo", "")


def test_a_giver_keeps_what_a_dead_robot_cannot_take(tmp_path):
    faults = [{"halt": "bo", "time": 1}]
    told = story(tmp_path, [block(at=[2.6, 3])], "give the block to bo", robots=PAIR, faults=faults)
    status, reason = told.outcomes[0]
    assert status == "failed" and "bo" in reason
    assert (told.last("block").carrier, told.last("block").limb) == ("ada", "")


def test_what_is_not_there_fails_on_arrival_and_the_next_order_runs(tmp_path):
    told = story(tmp_path, [TOOLBOX, WRENCH | {"present": False}], "get the wrench", "go to (2, 2)")
    assert [status for status, _ in told.outcomes] == ["failed", "done"]
    assert "wrench" in told.outcomes[0][1] and "toolbox" in told.outcomes[0][1]


def test_a_table_that_is_too_high_is_given_as_the_reason(tmp_path):
    tall = BENCH | {"size": [0.6, 0.4, 0.9]}
    told = story(tmp_path, [tall, block(at=[2.6, 3])], "put the block on the bench")
    status, reason = told.outcomes[0]
    assert status in ("failed", "refused") and "reach" in reason


def test_a_cancelled_reach_puts_the_thing_back_and_the_next_order_runs(tmp_path):
    def cancel_once_lifted(run):
        if run.stage.objects.things["wrench"].centre[2] > 0.06:
            run.send("ada", CancelOrder(next(iter(run.operator.orders.values())).id))

    texts = ("put the wrench on the bench", order("ada", "go to (2, 2)"))
    told = story(tmp_path, [TOOLBOX, WRENCH, BENCH], *texts, each_frame=cancel_once_lifted)
    assert [status for status, _ in told.outcomes] == ["cancelled", "done"]
    assert told.last("wrench").support == "toolbox"
    assert told.last("wrench").centre == pytest.approx((3, 3.5, 0.025), abs=0.01)


def test_a_block_is_pushed_against_a_chair(tmp_path):
    chair = thing("chair", "chair", [0.4, 0.4, 0.8], at=[3.3, 3.3])
    told = story(tmp_path, [block(at=[2.7, 3]), chair], "push the block against the chair")
    told.assert_done()
    assert abs(min(told.last("block").bounds.gap(leg) for leg in told.last("chair").solids)) < 0.015
    assert told.carriers("block") == []


def test_a_door_is_closed(tmp_path):
    door = thing("door", "door", [0.8, 0.04, 1.0], at=[3.2, 3], open=True)
    told = story(tmp_path, [door], "close the door")
    told.assert_done()
    assert told.things["door"][0].swing > 1.5 and told.last("door").swing < 0.06


def test_a_lid_is_opened_before_a_fetch(tmp_path):
    lid = thing("lid", "lid", [0.4, 0.3, 0.01], atop="toolbox")
    told = story(tmp_path, [TOOLBOX, WRENCH, lid], "get the wrench")
    told.assert_done()
    taken = next(i for i, found in enumerate(told.things["wrench"]) if found.carrier)
    assert told.things["lid"][taken].swing > 1.5


def test_three_blocks_are_stacked(tmp_path):
    blocks = [block("red", at=[3, 3]), block("green", at=[3.2, 3.6]), block("blue", at=[2.4, 3.8])]
    told = story(tmp_path, blocks, "put green on red, then put blue on green")
    told.assert_done()
    centres = np.array([told.last(name).centre for name in ("red", "green", "blue")])
    assert centres[:, 2] == pytest.approx([0.025, 0.075, 0.125], abs=0.002)
    assert np.abs(centres[:, :2] - 3).max() < 0.015


def test_a_screw_is_driven_into_the_wall(tmp_path):
    screw = thing("screw", "screw", [0.05, 0.012, 0.012], mass=0.02, inside="toolbox")
    driver = thing("screwdriver", "tool", [0.15, 0.025, 0.025], mass=0.1, inside="toolbox")
    text = "screw the screw into the wall with the screwdriver"
    told = story(tmp_path, [TOOLBOX, screw, driver], text, floor=[10, 4.8])
    told.assert_done()
    assert told.last("screw").bounds.corners[:, 1].max() > 4.8 + 0.025


def test_two_robots_push_a_beam_and_keep_it_square(tmp_path):
    beam = thing("beam", "beam", [1.2, 0.08, 0.08], mass=6, at=[3, 3, np.pi / 2])
    robots = [robot("ada", 1.6, 3.6), robot("bo", 1.6, 2.4)]
    told = story(tmp_path, [beam], "push the beam to (3.3, 3) with bo", robots=robots)
    told.assert_done()
    assert told.last("beam").centre[:2] == pytest.approx((3.3, 3), abs=0.05)
    assert max(abs(found.yaw - np.pi / 2) for found in told.things["beam"]) < 0.1
    frames = range(len(told.things["beam"]))
    assert min(told.foot_gap("bo", "beam", frame) for frame in frames) < 0.025


def test_both_feet_lift_one_object_while_sitting(tmp_path):
    pot = thing("pot", "block", [0.12, 0.12, 0.15], mass=1.5, at=[3, 3])
    told = story(tmp_path, [pot], "lift the pot with both feet")
    told.assert_done()
    top = int(np.argmax([found.centre[2] for found in told.things["pot"]]))
    assert told.things["pot"][top].centre[2] > 0.075 + 0.06
    assert told.trunks["ada"][top].pitch < -0.3
    assert told.feet["ada"][top][:2, 2].min() > 0.15
    assert told.last("pot").centre == pytest.approx((3, 3, 0.075), abs=0.01)
