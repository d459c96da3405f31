"""What each verb, relation and adverb does to the robot's own motion, by the simulator's truth."""

import math

import numpy as np
import pytest

from quadrille.body.model import load_model
from quadrille.stage.observer import Observer
from support.runs import box, open_run, order, robot, run_scenario, write_scenario

PLACES = {"A": [2.5, 3], "B": [3.5, 3], "C": [3, 4], "dock": [4, 3, 1.0]}


@pytest.fixture
def play(tmp_path_factory):
    def play(*texts, start=(2, 3, 0), others=(), more=(), **keys):
        folder = tmp_path_factory.mktemp("run")
        orders = [order("ada", text) if isinstance(text, str) else text for text in texts]
        robots = [robot("ada", *start), *others]
        scenario = write_scenario(folder, robots, [*orders, *more], **{"places": PLACES, **keys})
        records = run_scenario(scenario, folder / "out")
        assert set(records.statuses) == {"done"}, records.orders
        records.ada = records.tracks["ada"]
        return records

    return play


def end_of(track):
    return track.x[-1], track.y[-1], np.unwrap(track.yaw)[-1]


def top_speed(track):
    return np.hypot(track.x[10:] - track.x[:-10], track.y[10:] - track.y[:-10]).max() / 0.4


@pytest.mark.parametrize(
    ("text", "end"),
    [
        ("go to the dock", (4, 3, 1.0)),
        ("go to (3, 3.5) facing north", (3, 3.5, math.pi / 2)),
        ("walk forward three feet", (2.914, 3, 0)),
        ("back up 50 cm", (1.5, 3, 0)),
        ("step left half a metre", (2, 3.5, 0)),
        ("take two steps to the right", (2, 2.6, 0)),
        ("go south 1 m", (2, 2, -math.pi / 2)),
        ("move 1 m towards the dock", (3, 3, 0)),
        ("turn left", (2, 3, math.pi / 2)),
        ("turn right 270 degrees", (2, 3, -1.5 * math.pi)),
        ("turn around", (2, 3, math.pi)),
        ("face C", (2, 3, math.pi / 4)),
        ("turn left 30, then walk 1 m", (2.866, 3.5, math.pi / 6)),
        ("walk forward 40 cm twice", (2.8, 3, 0)),
        ("face the dock and go to it", (4, 3, 1.0)),
        ("go to the nearest place", (2.5, 3, 0)),
        ("Forward 1 m", (3, 3, 0)),
        ("go to B and come back", (2, 3, None)),
        ("before you turn right, walk 1 m", (3, 3, -math.pi / 2)),
    ],
)
def test_it_ends_where_the_order_says(play, text, end):
    x, y, yaw = end_of(play(text).ada)
    assert (x, y, yaw) == pytest.approx((*end[:2], yaw if end[2] is None else end[2]), abs=0.13)


@pytest.mark.parametrize("text", ["back up 60 cm", "side-step right 60 cm"])
def test_backing_and_stepping_keep_the_heading_all_the_way(play, text):
    assert abs(play(text).ada.yaw).max() < 0.1


def test_manner_and_gait_set_the_speed(play):
    def speed(text):
        return top_speed(play(text, start=(1, 3, 0)).ada)

    usual = speed("go forward 2 m")
    assert speed("slowly go forward 1 m") < 0.6 * usual
    assert speed("go forward 1 m gently") < 0.6 * usual
    assert speed("go forward 3 m quickly") > 1.3 * usual
    assert speed("go forward 1 m at 20 cm/s") == pytest.approx(0.2, abs=0.04)
    assert speed("walk to (3, 3)") < speed("trot to (5, 3)") < speed("run to (9, 3)")


def test_exactly_ends_nearer(play):
    goals = [(2.08, 3), (2, 3.07)]
    misses = {
        word: np.mean([play(f"go {word} to {goal}").miss("ada", goal) for goal in goals])
        for word in ("", "exactly")
    }
    assert misses["exactly"] < 0.035
    assert misses["exactly"] <= misses[""]


@pytest.mark.parametrize(("word", "factor"), [("faster", 1.5), ("go slower", 1 / 1.5)])
def test_pace_changes_in_the_middle_of_an_order(play, word, factor):
    records = play("go to (7, 3)", order("ada", word, time=3))
    before, after = (
        records.position("ada", start + 0.8)[0] - records.position("ada", start)[0]
        for start in (2.0, 4.6)
    )
    assert after / before == pytest.approx(factor, rel=0.15)


def test_a_patrol_visits_its_places_in_turn(play):
    track = play("patrol A, B and C twice").ada
    visits = []
    for x, y in zip(track.x, track.y, strict=True):
        near = [name for name in "ABC" if math.dist((x, y), PLACES[name]) < 0.12]
        visits += [name for name in near if name not in visits[-1:]]
    assert visits == list("ABCABC")


def test_a_patrol_without_a_count_goes_on_until_cancelled(tmp_path):
    scenario = write_scenario(tmp_path, [robot("ada", 2, 3)], places=PLACES)
    with open_run(scenario) as live:
        patrol = live.tell("ada", "patrol (2, 3) and A")
        live.step_to(25)
        assert live.operator.orders["ada", patrol].status == "running"
        live.tell("ada", "stop patrolling")
        live.step_to(26)
        assert live.operator.orders["ada", patrol].status == "cancelled"
        assert not live.operator.robots["ada"].stopped


def test_a_follower_keeps_behind_and_ends_once_the_leader_rests(play):
    leading = [order("bo", "go to (8.5, 1)"), order("bo", "go to (8.5, 5)")]
    records = play("follow bo", start=(1, 1, 0), others=[robot("bo", 2.6, 1)], more=leading)
    ada, bo = records.ada, records.tracks["bo"]
    gaps = np.hypot(ada.x - bo.x, ada.y - bo.y)
    assert gaps.min() > 1.0
    assert np.median(gaps) == pytest.approx(1.5, abs=0.4)
    assert gaps.max() < 2.6
    assert gaps[-1] == pytest.approx(1.5, abs=0.35)
    assert records.orders[0]["ended"] > records.orders[2]["ended"] + 3


def test_it_goes_to_another_robot_and_faces_it(play):
    records = play("go to bo and face bo", others=[robot("bo", 5, 4)])
    x, y, yaw = end_of(records.ada)
    assert 0.9 < math.dist((x, y), (5, 4)) < 1.55
    assert yaw == pytest.approx(math.atan2(4 - y, 5 - x), abs=0.12)


def test_waiting_delays_what_follows(play):
    records = play("wait 2 s then walk 50 cm")
    assert records.position("ada", 1.9) == pytest.approx((2, 3), abs=0.01)
    assert records.position("ada")[0] == pytest.approx(2.5, abs=0.1)


@pytest.mark.parametrize(
    ("relation", "end"),
    [
        ("to", (3.85, 3)),
        ("beside", (3.85, 3)),
        ("to the left of", (5, 3.95)),
        ("right of", (5, 2.05)),
        ("behind", (6.15, 3)),
    ],
)
def test_relations_say_where_to_stand(play, relation, end):
    records = play(f"go {relation} the pillar", obstacles=[box("pillar", 5, 3, 0.8, 0.4)])
    assert records.miss("ada", end) < 0.2


def test_around_is_a_whole_lap_and_along_keeps_to_the_side(play):
    keys = {"obstacles": [box("pillar", 5, 3, 0.8, 0.4)], "start": (3.8, 3, 1.5)}
    lap = play("go around the pillar clockwise", **keys).ada
    swept = np.unwrap(np.arctan2(lap.y - 3, lap.x - 5))
    assert swept[-1] - swept[0] == pytest.approx(-math.tau, abs=0.3)
    side = play("walk along the fence", obstacles=[box("fence", 3.5, 4, 2, 0.1)]).ada
    assert side.x[-1] == pytest.approx(4.5, abs=0.1)
    assert abs(side.y[side.x > 2.7] - 3.2).max() < 0.15


def test_from_and_via_are_passed_on_the_way(play):
    track = play("go from A to the dock via C").ada
    assert np.hypot(track.x - 3, track.y - 4).min() < 0.45
    assert end_of(track)[:2] == pytest.approx((4, 3), abs=0.1)


def test_a_closed_zone_is_avoided_until_it_is_reopened(play):
    zones = {"aisle_3": {"size": [0.6, 1.0], "at": [3.5, 3]}}
    records = play("close aisle 3", "go to (5, 3)", "reopen aisle three", "go to A", zones=zones)
    track, turned = records.ada, records.orders[2]["ended"]
    crossing = abs(track.x - 3.5) < 0.2
    assert abs(track.y[crossing & (track.t < turned)] - 3).min() > 0.6
    assert abs(track.y[crossing & (track.t > turned)] - 3).max() < 0.3


def test_postures_lower_the_trunk_and_it_stands_before_it_walks(play):
    records = play("sit down", "lie down", "stand up", "sit", "walk 50 cm")
    track = records.ada
    sitting, lying, standing = (track[track.t <= o["ended"]][-1] for o in records.orders[:3])
    assert lying.z + 0.03 < sitting.z < standing.z - 0.03
    assert sitting.pitch < -0.2
    assert "stand before walking" in [found["rule"] for found in records.decisions]


def test_each_hop_leaves_the_ground(play):
    heights = play("hop three times").ada.z
    assert np.count_nonzero(np.diff((heights > heights[0] + 0.04).astype(int)) == 1) == 3


def test_climbing_ends_on_top(play):
    platform = {"name": "stage", "platform": [1.6, 1.6, 0.1], "at": [4, 3]}
    track = play("climb onto the stage", obstacles=[platform]).ada
    assert track.z[-1] - track.z[0] == pytest.approx(0.1, abs=0.02)


def test_raising_a_leg_moves_that_leg_and_it_is_lowered_to_walk(tmp_path):
    scenario = write_scenario(tmp_path, [robot("ada", 2, 3)])
    with open_run(scenario) as live:
        live.tell("ada", "raise the left front leg")
        live.step_to(3)
        feet = load_model("default").kinematics.feet(np.array(live.stage.bodies["ada"].angles))
        assert feet[0, 2] > feet[1:, 2].max() + 0.06
        live.tell("ada", "walk forward 50 cm")
        live.step_to(9)
        assert [record.status for record in live.operator.orders.values()] == ["done", "done"]


def head_pans(tmp_path, text):
    """The head's pan at each frame that it takes, and how far the trunk had got."""
    seen = []

    class Watcher(Observer):
        def on_start(self, run):
            act = run.stage.act

            def watch(actuations):
                if gaze := actuations["ada"].gaze:
                    seen.append((gaze.pan, run.stage.bodies["ada"].truth.x))
                act(actuations)

            run.stage.act = watch

    robots, orders = [robot("ada", 2, 3), robot("bo", 2, 1)], [order("ada", text)]
    scenario = write_scenario(tmp_path, robots, orders, places=PLACES)
    with open_run(scenario, observers=[Watcher()]) as live:
        live.step_to_end()
        assert [record.status for record in live.result().orders] == ["done"]
    return np.array(seen).T


@pytest.mark.parametrize(
    ("text", "pan"), [("look at C", math.pi / 4), ("look at bo", -math.pi / 2), ("look left", 1.57)]
)
def test_looking_turns_the_head(tmp_path, text, pan):
    pans, _ = head_pans(tmp_path, text)
    assert abs(pans - pan).min() < 0.35  # the head is ahead of the trunk's centre


def test_while_does_both_at_once(tmp_path):
    pans, xs = head_pans(tmp_path, "scan while walking to (4, 3)")
    sideways = xs[abs(pans) > 1.2]
    assert len(sideways) >= 3
    assert sideways.max() > 2.1 and sideways.min() < 3.5
