"""Stairs: what is passable, how depth finds a flight, and whole runs up and down one."""

import math

import numpy as np
import pytest

from quadrille.body.model import load_model
from quadrille.errors import InputError
from quadrille.geometry import Pose2
from quadrille.messages.sensing import Gaze
from quadrille.perception.observed_space import NO_POINTS
from quadrille.perception.surroundings import NO_BODIES, Surroundings
from quadrille.stage.inputs import read_scenario
from quadrille.world.edges import site_for
from quadrille.world.flights import flights_of
from quadrille.world.passable import mobility_of
from quadrille.world.scenario import Obstacle, Shape, Site
from support.depth import Studio
from support.runs import order, quadrille, robot, run_scenario, write_scenario

FOOT, TOP, MIDDLE = 3.0, 4.4, 3.0  # x of the first and the last riser, and y
BELOW, ABOVE = (1, 1.8), (6.5, 3.8)


def flight_and_deck(rise=0.17, known=(True, True)):
    """Six steps of 0.28 m, 1.2 m wide, up to a deck of 3 m by 4 m."""
    return [
        {"name": "north", "stairs": [1.68, 1.2, 6 * rise], "steps": 6, "at": [3.84, 3]}
        | {"known": known[0]},
        {"name": "deck", "platform": [3, 4, 6 * rise], "at": [6.18, 3], "known": known[1]},
    ]


def run(folder, orders, robots=None, obstacles=None, **keys):
    robots = [{"level": "keyframe", **each} for each in robots or [robot("ada", *BELOW)]]
    orders = [order("ada", each) if isinstance(each, str) else each for each in orders]
    keys |= {"obstacles": obstacles or flight_and_deck(), "time_limit": 90}
    return run_scenario(write_scenario(folder, robots, orders, **keys), folder / "out")


def on_the_steps(track):
    return (track.x > FOOT - 0.3) & (track.x < TOP + 0.3) & (np.abs(track.y - MIDDLE) < 0.6)


def assert_straight_and_steady(track):
    on = on_the_steps(track)
    speeds = np.abs(np.gradient(track.x, track.t))[on]
    assert np.abs(np.angle(np.exp(1j * track.yaw[on]))).max() < 0.06
    assert np.abs(track.y[on] - MIDDLE).max() < 0.6 - 0.16 - 0.15  # 0.15 m inside the sides
    assert 0.25 < speeds.min() <= speeds.max() < 0.45


def test_steps_of_platforms_are_a_flight_however_it_is_turned():
    turn = Pose2(3, 2, 0.7)
    steps = [
        Obstacle(
            f"s{k}", Shape.PLATFORM, (0.3, 1.5, 0.15 * (k + 1)), turn.compose(Pose2(0.3 * k, 0))
        )
        for k in range(4)
    ]
    landing = Obstacle("landing", Shape.PLATFORM, (2, 3, 0.75), turn.compose(Pose2(2.05, 0)))
    (flight,) = flights_of(Site(obstacles=(landing, *steps)))
    assert flight.foot == pytest.approx(turn.compose(Pose2(-0.15, 0)), abs=0.015)
    assert (flight.rise, flight.tread, flight.steps) == pytest.approx((0.15, 0.3, 5))
    assert (flight.width, flight.name) == (pytest.approx(1.5, abs=0.03), "s0 to landing")
    assert not flights_of(Site(obstacles=tuple(steps[:2])))


@pytest.mark.parametrize(
    ("shape", "within", "beyond", "words"),
    [
        (Shape.PLATFORM, (1, 1, 0.2), (1, 1, 0.21), 'the edge of "it" is 0.21 m high'),
        (Shape.HOLE, (0.25, 2, 0.5), (0.3, 2, 0.5), 'the hole "it" is 0.3 m wide'),
        (Shape.ROUGH, (1, 1, 0.1), (1, 1, 0.15), '"it" has bumps of 0.15 m'),
        (Shape.RAMP, (0.3, 1, 0.175), (0.3, 1, 0.21), 'the ramp "it" rises at 35°'),
    ],
)
def test_ground_beyond_a_robot_has_edges_that_say_why(shape, within, beyond, words):
    def whys(size, model):
        site = Site(floor=(4, 4), obstacles=(Obstacle("it", shape, size, Pose2(2, 2, 0.3)),))
        return {edge.why.ground for edge in site_for(site, mobility_of(load_model(model))).edges}

    assert not whys(within, "default")
    assert words in whys(beyond, "default")


@pytest.mark.parametrize(("rise", "tread"), [(0.17, 0.28), (0.2, 0.25), (0.1, 0.35)])
@pytest.mark.parametrize("from_above", [False, True])
def test_depth_measures_a_flight_from_either_end(rise, tread, from_above):
    top = 3 + 5 * tread
    flight = Obstacle(
        "", Shape.STAIRS, (6 * tread, 1.2, 6 * rise), Pose2(3 + 3 * tread, 3), steps=6
    )
    deck = Obstacle("", Shape.PLATFORM, (2, 4, 6 * rise), Pose2(top + tread + 1, 3))
    if from_above:
        poses = [(top + x, 3.1, 3.0) for x in (0.75, 0.7, 0.65, 0.6)]
    else:
        poses = [(x, 2.6, 0.25) for x in (1.0, 1.4, 1.8, 2.2)]
    (seen,) = look_from(poses, [flight, deck], Gaze(0.0, 0.3 * from_above, 112, 128))
    assert (seen.rise, seen.tread) == pytest.approx((rise, tread), abs=0.005)
    nose = seen.foot.compose(Pose2(seen.run, 0)) if from_above else seen.foot
    assert (nose.x, nose.yaw) == pytest.approx((top if from_above else 3, 0), abs=0.025)
    assert seen.steps >= 3 and 0.7 < seen.width < 1.25


@pytest.mark.parametrize("shape", [Shape.RAMP, Shape.ROUGH, Shape.BOX])
def test_other_ground_is_no_flight(shape):
    height = {Shape.RAMP: 1.15, Shape.ROUGH: 0.2, Shape.BOX: 0.2}[shape]
    poses = [(x, 2.8, 0.15) for x in np.arange(0.5, 2.6, 0.15)]
    assert not look_from(poses, [Obstacle("", shape, (2, 1.5, height), Pose2(4, 3))])


def test_depth_corrects_the_place_of_a_mapped_flight():
    mapped, true = (
        Obstacle("north", Shape.STAIRS, (1.68, 1.2, 1.02), Pose2(x, 3), steps=6)
        for x in (3.84, 3.9)
    )
    (seen,) = look_from([(1.8, 3, 0), (2, 3, 0)], [true], known=[mapped])
    assert (seen.name, seen.steps, seen.foot.x) == ("north", 6, pytest.approx(3.06, abs=0.01))


def look_from(poses, obstacles, gaze=Gaze(0.0, 0.0, 112, 64), known=()):  # noqa: B008
    studio = Studio(poses[0], obstacles, climbs=True)
    site = site_for(Site(studio.site.floor, None, tuple(known)), mobility_of(studio.model))
    surroundings = Surroundings(site, studio.model, lambda: NO_BODIES)
    for pose in poses:
        studio.move(pose)
        depth, eye = studio.frame(gaze)
        points, origin = studio.optics.points(depth, eye), eye[:3, 3].copy()
        surroundings.find_stairs(surroundings.sift(points, origin, NO_POINTS, 5.0))
    return surroundings.ground.flights


@pytest.mark.parametrize(
    ("level", "known"),
    [
        ("keyframe", (True, True)),
        ("kinematic", (False, False)),
        ("keyframe", (False, True)),
        ("keyframe", (True, False)),
    ],
)
def test_it_goes_up_and_backs_down(tmp_path, level, known):
    ada, obstacles = robot("ada", *BELOW, level=level), flight_and_deck(known=known)
    records = run(tmp_path, [f"go to {ABOVE}", "go to (1, 4)"], [ada], obstacles)
    records.assert_success({"ada": (1, 4)})
    track = records.tracks["ada"]
    assert np.ptp(track.z) == pytest.approx(1.02, abs=0.02)
    assert np.abs(np.diff(track.z)).max() < 0.03
    assert_straight_and_steady(track)


def test_from_above_it_finds_unmapped_stairs_and_steps_off_no_edge(tmp_path):
    ada = robot("ada", 6, 3.9, math.pi)
    records = run(tmp_path, ["go to (1, 3.3)"], [ada], flight_and_deck(known=(False, False)))
    records.assert_success({"ada": (1, 3.3)})
    track = records.tracks["ada"]
    assert np.abs(np.diff(track.z)).max() < 0.03
    assert_straight_and_steady(track)


@pytest.mark.parametrize("text", ["go forward 2 m", "step left 2 m", "back up 2 m", "walk(12);"])
def test_no_motion_takes_it_over_an_unmapped_edge(tmp_path, text):
    plinth = {"name": "plinth", "platform": [2, 2, 0.6], "at": [5, 3], "known": False}
    orders = [text, order("ada", "stop", time=12)]
    track = run(tmp_path, orders, [robot("ada", 5, 3, 0.3)], [plinth]).tracks["ada"]
    assert 0.2 < np.abs(np.c_[track.x - 5, track.y - 3]).max() < 0.8
    assert np.ptp(track.z) < 0.01


@pytest.mark.parametrize("known", [True, False])
def test_it_crosses_a_ramp_of_30_degrees(tmp_path, known):
    _, deck = flight_and_deck(known=(known, known))
    ramp = {"name": "bank", "ramp": [1.77, 1.5, 1.02], "at": [3.795, 3], "known": known}
    records = run(tmp_path, ["go to (6.5, 3)"], [robot("ada", 1, 3)], [ramp, deck])
    records.assert_success({"ada": (6.5, 3)})


def test_a_wide_steep_ramp_is_taken_straight_and_head_first(tmp_path):
    ramp = {"name": "bank", "ramp": [1.77, 6, 1.02], "at": [3.795, 3]}
    deck = {"name": "deck", "platform": [5.32, 6, 1.02], "at": [7.34, 3]}
    records = run(
        tmp_path, ["go to (6, 5)", "go to (1.5, 1)"], [robot("ada", 1.5, 1)], [ramp, deck]
    )
    records.assert_success({"ada": (1.5, 1)})
    track = records.tracks["ada"]
    on, onward = np.abs(track.x - 3.795) < 1.1, np.sign(np.gradient(track.x))
    assert (np.cos(track.yaw) * onward)[on].min() > math.cos(0.1)


def test_orders_name_the_stairs_and_none_ends_on_them(tmp_path):
    texts = ["go to the stairs", "go up the stairs", "go to (3.8, 3)", "descend"]
    records = run(tmp_path, texts)
    assert records.statuses == ["done", "done", "failed", "done"]
    assert records.orders[2]["reason"] == 'it is on the stairs "north", where no robot stops'
    xs = [records.position("ada", each["ended"])[0] for each in records.orders]
    assert max(xs[0], xs[3]) < FOOT - 0.35 and xs[1] > TOP + 0.35


def test_stairs_beyond_a_robot_are_refused_by_name_and_a_larger_one_takes_them(tmp_path):
    robots = [robot("ada", *BELOW), robot("bo", 1, 4, model="anymal_c")]
    orders = ["climb onto the deck", order("bo", "climb onto the deck")]
    records = run(tmp_path, orders, robots, flight_and_deck(rise=0.24))
    reason = 'the stairs "north" rise 0.24 m a step, and ada climbs 0.2 m.'
    assert records.statuses == ["refused", "done"]
    assert (records.orders[0]["reason"], records.orders[0]["ended"]) == (reason, 0)
    asked = quadrille("ask", "ada", "why did you fail?", "--run", tmp_path / "out")
    assert reason[:-1] in " ".join(asked.stdout.split())


def test_a_deck_with_no_way_up_is_named_after_one_look_round(tmp_path):
    records = run(tmp_path, [f"go to {ABOVE}"], obstacles=flight_and_deck()[1:])
    assert records.orders[0]["reason"].startswith('the edge of "deck" is 1.02 m high')
    assert records.orders[0]["ended"] < 6


@pytest.mark.parametrize("loss", [0, 0.3])
def test_robots_take_a_flight_in_turn(tmp_path, loss):
    robots = [robot("ada", *BELOW), robot("bo", 6.6, 2, math.pi), robot("cy", 1, 4.2)]
    goals = {"ada": (6.8, 4.2), "bo": (0.8, 3), "cy": (7, 1.8)}
    orders = [order(name, f"go to {goal}") for name, goal in goals.items()]
    records = run(tmp_path, orders, robots, faults=[{"loss": loss}])
    records.assert_success(goals)
    assert sum(on_the_steps(track).astype(int) for track in records.tracks.values()).max() == 1
    for track in records.tracks.values():
        assert_straight_and_steady(track)


def test_stopped_on_a_flight_it_stays_and_does_not_turn_there(tmp_path):
    orders = [
        f"go to {ABOVE}",
        order("ada", "stop", time=8),
        order("ada", "resume", time=11),
        order("ada", "turnleft();", time=12),
        order("ada", f"go to {BELOW}", time=13),
    ]
    records = run(tmp_path, orders)
    track = records.tracks["ada"]
    stopped = (track.t > 9) & (track.t < 12)
    assert on_the_steps(track)[stopped].all() and np.ptp(track.x[stopped]) < 0.01
    assert records.statuses[3:] == ["failed", "done"]
    assert 'the stairs "north"' in records.orders[3]["reason"]
    assert np.abs(track.yaw[on_the_steps(track)]).max() < 0.35


@pytest.mark.parametrize("known", [True, False])
def test_restarted_on_a_flight_it_goes_on_straight(tmp_path, known):
    orders = [f"go to {ABOVE}", order("ada", f"go to {ABOVE}", time=12)]
    ada, halt = robot("ada", 1, 3), {"halt": "ada", "time": 7.5, "duration": 2}
    records = run(tmp_path, orders, [ada], flight_and_deck(known=(known, known)), faults=[halt])
    track = records.tracks["ada"]
    assert on_the_steps(track)[np.searchsorted(track.t, 9)]
    assert records.statuses[1] == "done" and records.miss("ada", ABOVE) < 0.15
    assert np.abs(track.yaw[on_the_steps(track)]).max() < 0.15


def test_a_closed_zone_on_the_only_flight_is_named(tmp_path):
    zones = {"stairwell": {"size": [1.7, 1.2], "at": [3.84, 3], "closed": True}}
    records = run(tmp_path, [f"go to {ABOVE}"], zones=zones)
    assert records.orders[0]["reason"] == "the way is blocked by the closed zone stairwell"


@pytest.mark.parametrize(
    ("change", "start", "words"),
    [
        ({"steps": None}, BELOW, 'need the key "steps"'),
        ({"steps": 101}, BELOW, "at most 100"),
        ({"stairs": None, "ramp": [1, 1, 0.1]}, BELOW, 'goes only with "stairs"'),
        ({}, (3.8, 3), 'on the stairs "north"'),
    ],
)
def test_bad_stairs_are_explained(tmp_path, change, start, words):
    obstacles = [flight_and_deck()[0] | change]
    with pytest.raises(InputError, match=words):
        read_scenario(write_scenario(tmp_path, [robot("ada", *start)], obstacles=obstacles))
