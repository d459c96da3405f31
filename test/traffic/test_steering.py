"""Motion that is given rather than planned stays under the guard."""

import math

import numpy as np
import pytest

from quadrille.geometry import Pose2, Twist2
from quadrille.messages.body import Level
from quadrille.messages.travel import Drive, FollowPath, Hold, Obstruction, Pace, SpeedLimit
from quadrille.motion.settings import locomotion_settings
from support.runs import Records, box, open_run, robot, write_scenario
from support.sites import go


def play(tmp_path, robots, script, orders=(), **keys):
    """`script` gets the run, and steps it."""
    scenario = write_scenario(tmp_path, robots, orders, **keys)
    with open_run(scenario, tmp_path / "out", level=Level.KEYFRAME, stay_up=True) as run:
        run.step_to(0.6)
        script(run)
    return Records(scenario, tmp_path / "out")


def drive(run, name, twist, until):
    while run.stage.time < until:
        run.send(name, Drive(twist))
        run.step_to(run.stage.time + 0.1)


def line(start, end, duration):
    share = np.linspace(0, 1, round(duration * 10) + 1)[:, None]
    return np.array(start) + (np.array(end) - start) * (3 - 2 * share) * share**2


def speed_at(records, name, time):
    return math.dist(records.position(name, time), records.position(name, time + 1))


def test_a_drive_is_followed_and_lapses(tmp_path):
    def script(run):
        drive(run, "ada", Twist2(0.5), 8)
        drive(run, "ada", Twist2(0.3, 0, 0.5), 12)
        run.step_to(15)

    records = play(tmp_path, [robot("ada", 1, 2)], script)
    assert speed_at(records, "ada", 3) == pytest.approx(0.5, abs=0.02)
    assert speed_at(records, "ada", 6) == pytest.approx(0.5, abs=0.02)
    assert records.tracks["ada"].yaw[-1] == pytest.approx(2.1, abs=0.4)
    assert speed_at(records, "ada", 13.5) < 0.01


def test_a_drive_beyond_the_top_speed_is_held_to_it_and_peers_are_told_no_more(tmp_path):
    def script(run):
        drive(run, "ada", Twist2(50.0), 8)
        heard = run.transport.hosts["bo"].agent.reasoner.traffic.state.neighbours.peers["ada"]
        assert heard.beacon.speed == pytest.approx(top)

    top = locomotion_settings().top_speed
    records = play(tmp_path, [robot("ada", 1, 2), robot("bo", 18, 7)], script, floor=[40, 8])
    assert speed_at(records, "ada", 6.5) == pytest.approx(top, abs=0.02)


def test_a_drive_stops_short_of_a_wall_and_can_back_away(tmp_path):
    def script(run):
        drive(run, "ada", Twist2(0.8), 8)
        drive(run, "ada", Twist2(-0.3), 11)

    records = play(tmp_path, [robot("ada", 1, 3)], script, obstacles=[box("wall", 4, 3, 0.2, 6)])
    records.assert_safe()
    assert records.position("ada", 7.9)[0] > 3.3
    assert records.position("ada")[0] < 3.0


def test_two_robots_driven_at_each_other_keep_their_gap(tmp_path):
    def script(run):
        while run.stage.time < 10:
            run.send("bo", Drive(Twist2(0.9)))
            drive(run, "ada", Twist2(0.9), run.stage.time + 0.1)

    records = play(tmp_path, [robot("ada", 1, 3), robot("bo", 9, 3, math.pi)], script)
    assert 0.15 <= records.least_gap() < 0.5


def test_a_drive_outranks_an_order_which_then_resumes(tmp_path):
    def script(run):
        run.step_to(3)
        drive(run, "ada", Twist2(0, 0.3), 8)
        run.step_to(25)

    records = play(tmp_path, [robot("ada", 1, 2)], script, [go("ada", 8, 2)])
    assert records.position("ada", 8)[1] > 3
    records.assert_success({"ada": (8, 2)})


def test_glides_follow_on_and_an_idle_peer_makes_room(tmp_path):
    def script(run):
        path = line((1, 3, 0), (6, 3, 0), 14)
        run.send("ada", FollowPath(1, path[:60]))
        run.send("ada", FollowPath(2, path[59:]))
        run.step_to(25)

    records = play(tmp_path, [robot("ada", 1, 3), robot("bo", 4, 3)], script)
    records.assert_safe()
    assert records.position("ada", 0.6 + 7) == pytest.approx((3.5, 3), abs=0.15)
    assert records.miss("ada", (6, 3)) < 0.06
    assert records.miss("bo", (4, 3)) < 0.1


@pytest.mark.parametrize(("consent", "low", "high"), [("ada", 0.04, 0.12), ("", 0.15, 0.3)])
def test_docking_needs_the_consent_of_both(tmp_path, consent, low, high):
    def script(run):
        run.send("bo", Hold(True, docking=consent))
        run.send("ada", FollowPath(1, line((3, 3, 0), (4.22, 3, 0), 4), docking="bo"))
        run.step_to(12)

    records = play(tmp_path, [robot("ada", 3, 3), robot("bo", 5, 3)], script)
    assert low < records.least_gap() < high
    track = records.tracks["ada"]
    close = track.x[1:] > 5 - 0.7 - 0.15
    assert (np.diff(track.x) / np.diff(track.t))[close].max(initial=0) < 0.1


def test_pace_and_limits_change_the_speed_of_a_journey(tmp_path):
    def script(run):
        for time, message in [
            (3, Pace(1.5)),
            (7, SpeedLimit("test", 0.3)),
            (11, SpeedLimit("test", math.inf)),
        ]:
            run.step_to(time)
            run.send("ada", message)
        run.step_to(16)

    records = play(tmp_path, [robot("ada", 1, 3)], script, [go("ada", 19, 3)], floor=[20, 6])
    speeds = [speed_at(records, "ada", time) for time in (1.8, 5.5, 9.5, 14)]
    assert speeds == pytest.approx([0.6, 0.9, 0.3, 0.9], abs=0.04)


def test_a_route_goes_round_an_obstruction_found_on_the_way(tmp_path):
    def script(run):
        run.step_to(3)
        run.send("ada", Obstruction("crate", Pose2(5, 3), (1, 2)))
        run.step_to(25)

    records = play(tmp_path, [robot("ada", 1, 3)], script, [go("ada", 9, 3)])
    records.assert_success()
    track = records.tracks["ada"]
    assert abs(track.y[abs(track.x - 5) < 0.5] - 3).min() > 1.3
