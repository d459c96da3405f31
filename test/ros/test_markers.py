"""The rviz markers, and the `explain` service."""

import json
import math
import re
from urllib.request import ProxyHandler, Request, build_opener

import pytest

pytest.importorskip("visualization_msgs")
pytest.importorskip("quadrille_msgs")

from geometry_msgs.msg import Point, PointStamped, Pose, PoseStamped
from ruamel.yaml import YAML
from visualization_msgs.msg import Marker, MarkerArray

from quadrille.live.client import connect
from quadrille.live.registry import fleets
from quadrille.report.fleet_state import FleetState
from quadrille.report.snapshots import take_snapshot
from quadrille.stage.inputs import read_scenario
from quadrille.stage.observer import Observer
from quadrille_ros.markers import Markers
from quadrille_ros.nodes.viewer import MARKERS, SITE
from quadrille_ros.rviz import write_rviz
from support.door import door_scenario
from support.fleets import PATIENCE, Background
from support.runs import open_run

BLOCK = {"name": "block", "kind": "block", "size": [0.1] * 3, "mass": 0.1, "at": [0.5, 0.5]}


class Rviz(Observer):
    """Keeps markers as rviz does: by namespace and id, until they are deleted."""

    def on_start(self, run):
        self.board = FleetState(run.stage)
        self.markers, self.shown, self.history = Markers(run.stage, self.board), {}, []

    def on_message(self, run, robot, message):
        self.board.note(run.time, robot, message)

    def look(self, run, chosen="bo"):
        update = self.markers.update(take_snapshot(run.stage), chosen, run.live).markers
        assert len({(marker.ns, marker.id) for marker in update}) == len(update)
        for marker in update:
            if marker.action == Marker.DELETE:
                del self.shown[marker.ns, marker.id]
            else:
                self.shown[marker.ns, marker.id] = marker
        self.history.append(dict(self.shown))


@pytest.fixture(scope="module")
def rviz(tmp_path_factory):
    rviz = Rviz()
    scenario = door_scenario(tmp_path_factory.mktemp("door"), objects=[BLOCK])
    with open_run(scenario, observers=[rviz]) as run:
        while not run.finished:
            run.step_to(run.time + 0.36)
            rviz.look(run)
        run.step_to(run.time + 2)
        rviz.look(run)
        rviz.site, rviz.ended = rviz.markers.site().markers, run.stage.poses()
    return rviz


def test_every_marker_is_in_the_map_frame_and_fit_to_draw(rviz):
    for marker in [*rviz.site, *(m for shown in rviz.history for m in shown.values())]:
        assert marker.header.frame_id == "map"
        assert (marker.pose.orientation.w, marker.color.a) == (1, 1)
        assert (marker.scale.z if marker.type == Marker.TEXT_VIEW_FACING else marker.scale.x) > 0
        assert all(math.isfinite(p.x + p.y + p.z) for p in (*marker.points, marker.pose.position))
        assert marker.type != Marker.TRIANGLE_LIST or len(marker.points) % 3 == 0
        assert marker.type != Marker.LINE_STRIP or len(marker.points) > 1
    centre = rviz.shown["centre_of_gravity", 0].pose.position
    assert math.dist((centre.x, centre.y), rviz.ended["bo"].position) < 0.1
    assert {marker.ns for marker in rviz.site} == {"obstacles", "places"}


def test_an_id_always_means_the_same_thing(rviz):
    for shown in rviz.history:
        assert [shown["names", index].text for index in (0, 1)] == ["ada", "bo"]
        for index, goal in enumerate([(7, 2), (1, 2)]):
            if route := shown.get(("routes", index)):
                assert (route.points[-1].x, route.points[-1].y) == pytest.approx(goal, abs=0.05)
    assert {key for shown in rviz.history for key in shown if key[0] == "yields_to"} == {
        ("yields_to", 2)  # bo's place times the fleet's size, plus ada's
    }


def test_what_is_over_is_removed(rviz):
    ever = {ns for shown in rviz.history for ns, _ in shown}
    assert ever - {ns for ns, _ in rviz.shown} == {"routes", "yields_to"}
    assert ever >= {"objects", "collision_course", "stability", "predicted_stability"}
    assert ever >= {"reachable_areas", "centre_of_gravity"}
    assert {sum(ns == "support_legs" for ns, _ in shown) for shown in rviz.history} >= {2, 4}


def test_the_configuration_shows_the_topics_that_are_published(tmp_path):
    path = write_rviz(read_scenario(door_scenario(tmp_path)), tmp_path / "a.rviz")
    manager = YAML(typ="safe").load(path)["Visualization Manager"]
    topics = {e["Topic"]["Value"] for e in manager["Displays"] + manager["Tools"] if "Topic" in e}
    assert topics == {"/map", MARKERS, SITE, "/goal_pose", "/clicked_point"}


@pytest.mark.ros
def test_over_dds_a_click_chooses_a_robot_a_goal_orders_it_and_it_answers(tmp_path):
    with Background(
        "up", door_scenario(tmp_path, orders=[]), "--transport", "ros", "--listen", 0
    ) as job:
        job.wait_until(lambda: "Ready" in job.output, "the fleet")
        client = connect(next(fleet for fleet in fleets() if fleet.pid == job.process.pid))
        try:
            node, shown = client.node, {}

            def show(update):
                shown.update({(marker.ns, marker.id): marker for marker in update.markers})

            def repeat(kind, topic, message, done):
                publisher = node.create_publisher(kind, topic, 10)
                assert client.session.spin_until(lambda: shown, PATIENCE)
                while not client.session.spin_until(done, 1.0):
                    assert job.process.poll() is None
                    publisher.publish(message)

            node.create_subscription(MarkerArray, MARKERS, show, 10)
            click = PointStamped(point=Point(x=6.0, y=2.0))
            chosen = lambda: shown["centre_of_gravity", 0].pose.position.x > 6  # noqa: E731
            repeat(PointStamped, "/clicked_point", click, chosen)
            goal = PoseStamped(pose=Pose(position=Point(x=5.0, y=3.0)))
            repeat(PoseStamped, "/goal_pose", goal, lambda: ("routes", 1) in shown)
            assert "(5, 3)" in client.ask("bo", "why did you take this route?").text
            assert not client.ask("ada", "why did you take this route?").known
        finally:
            client.close()
        url = re.search(r"Console: (\S+)", job.output)[1]
        question = json.dumps({"robot": "ada", "text": "where are you?"}).encode()
        call = Request(f"{url}ask", question, {"Content-Type": "application/json"})
        with build_opener(ProxyHandler({})).open(call, timeout=PATIENCE) as reply:
            assert json.load(reply).startswith("I am at (1.")
        job.interrupt()
        job.finish()
