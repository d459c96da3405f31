"""What the report takes for trouble and for lost time, and what it leaves out."""

import numpy as np
import pytest

from quadrille.geometry import Pose2
from quadrille.messages.base import Decision
from quadrille.messages.body import Level
from quadrille.messages.console import Outlook
from quadrille.messages.orders import RobotStatus
from quadrille.report.delays import DelayTracker
from quadrille.report.masks import mask_meshes
from quadrille.report.redaction import without_folders
from quadrille.report.settings import report_settings
from quadrille.report.snapshots import FleetSnapshot
from quadrille.report.trouble import TroubleLog
from quadrille.stage.inputs import read_scenario
from quadrille.world.scenario import Grid, Site
from support.runs import order, robot, run_scenario, write_scenario


class Walk:
    """A robot on its way along x to (10, 0), which it expects to reach at 20 s."""

    def __init__(self):
        self.delays, self.time, self.x = [], 0.0, 0.0
        self.tracker = DelayTracker("ada", report_settings().waits, self.delays.append)
        self.decide("route", "take a new route", goal_x=10.0, goal_y=0.0)
        self.expect(20)

    def decide(self, ruleset, action, *peers, **facts):
        self.tracker.add_decision(Decision(self.time, "ada", ruleset, "", action, facts, peers))

    def expect(self, arrival, end=10.0):
        route = np.array([[self.x, 0], [end, 0]]) if arrival else np.zeros((0, 2))
        self.tracker.add_outlook(self.time, Outlook(route, arrival - self.time))

    def go(self, seconds, speed=0.5):
        for _ in range(round(seconds * 10)):
            self.time, self.x = self.time + 0.1, self.x + speed / 10
            self.tracker.add_pose(self.time, Pose2(self.x, 0, 0))

    def losses(self):
        self.decide("plan", "go")
        return [(d.kind, round(d.seconds), [c.action for c in d.causes]) for d in self.delays]


def test_a_start_and_a_rest_at_the_goal_are_no_waits():
    walk = Walk()
    walk.go(0.7, speed=0)
    walk.go(20)
    walk.expect(0)
    walk.go(5, speed=0)
    assert walk.losses() == []


def test_a_wait_that_delays_the_arrival_is_counted_once():
    walk = Walk()
    walk.go(2)
    walk.decide("priority", "give way", "bo", winner="bo")
    walk.decide("route", "revise the route", "bo")
    walk.expect(27)
    walk.go(4, speed=0)
    walk.go(21)
    causes = ["revise the route", "give way"]
    assert walk.losses() == [("wait", 4, causes), ("detour", 3, causes)]


def test_a_wait_that_ends_in_giving_up_is_no_detour_as_well():
    walk = Walk()
    walk.go(3, speed=0)
    walk.expect(23)
    walk.decide("route", "wait", "bo")
    walk.expect(3, end=0)
    walk.expect(0)
    walk.go(15, speed=0)
    assert walk.losses() == [("wait", 18, ["wait"])]


def test_a_robot_waits_at_the_end_of_a_route_that_stops_short():
    walk = Walk()
    walk.decide("route", "revise the route to wait aside", "bo")
    walk.expect(4, end=2)
    walk.go(4)
    walk.expect(0)
    walk.go(6, speed=0)
    walk.decide("route", "take a new route", goal_x=10.0, goal_y=0.0)
    walk.expect(26)
    walk.go(16)
    assert walk.losses() == [("wait", 6, ["revise the route to wait aside"])]


@pytest.mark.parametrize("doing", ["fallen", "stopped", "paused"])
def test_a_robot_that_cannot_work_is_out_of_action_and_does_not_wait(tmp_path, doing):
    log = TroubleLog(read_scenario(write_scenario(tmp_path, [robot("ada", 1, 1)])))
    log.note(0, "ada", Outlook(np.array([[1, 1], [5, 1]])))
    for time in range(7):
        now = doing if time < 5 else "idle"
        state = (now != "fallen", now == "stopped", False, Level.DYNAMIC, Pose2(1, 1, 0), now)
        log.note(time, "ada", RobotStatus("ada", *state))
        log.add_shot(FleetSnapshot(time, np.ones((1, 6)), *[np.zeros(0)] * 5), (), ())
    assert [(i.kind, i.start, i.end) for i in log.incidents] == [(doing, 0, 5)]
    assert not log.delays


def test_no_revision_has_a_negative_cost(tmp_path):
    """bo's goal is beside ada's, so bo's revised route stops short, and ends the sooner."""
    robots = [robot("ada", 1, 3, priority="rush"), robot("bo", 4, 5)]
    orders = [order("ada", "go to (7, 3)"), order("bo", "go to (7.2, 3.5)")]
    scenario = write_scenario(tmp_path, robots, orders, time_limit=3)
    decisions = run_scenario(scenario, tmp_path / "out", level=Level.KEYFRAME).decisions
    revisions = [d for d in decisions if d["action"].startswith("revise the route")]
    assert "revise the route to wait aside" in [d["action"] for d in revisions]
    assert all(d["facts"].get("delay", 0) >= 0 for d in revisions)


def test_folders_leave_the_text_and_other_slashes_stay(tmp_path):
    folder = tmp_path / "my rules"
    folder.mkdir()
    told = {"why": [f'"a" ({folder}/a.rules:3) and {folder}/b.cyb', 2]}
    assert without_folders(told) == {"why": ['"a" (a.rules:3) and b.cyb', 2]}
    plain = "1 m/s and/or </b> 3 / 4 /no such/folder https://example.org/tmp/a \0/\0/"
    assert without_folders(plain) == plain


def test_a_mask_is_painted_where_its_cells_lie_in_the_map():
    cells = np.zeros((4, 6), np.int8)
    cells[1:3, 2:] = 100
    grid = Grid(cells, 0.5, Pose2(10, 0, np.pi / 2))
    meshes = mask_meshes(Site(floor=(12, 4), keepout_mask=grid, speed_mask=grid))
    assert list(meshes) == ["keep out"]  # 100% of top speed is no limit
    corners = meshes["keep out"].triangles.reshape(-1, 3)[:, :2]
    assert [*corners.min(axis=0), *corners.max(axis=0)] == pytest.approx([8.5, 1, 9.5, 3])
