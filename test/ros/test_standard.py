"""Standard messages, the rviz configuration and the choice of a domain."""

import math
import socket

import numpy as np
import pytest
from ruamel.yaml import YAML
from scipy.spatial.transform import Rotation

pytest.importorskip("quadrille_msgs")

from geometry_msgs.msg import PoseStamped

from quadrille.errors import InputError
from quadrille.stage.inputs import read_scenario
from quadrille_ros import network, standard
from quadrille_ros.convert import MalformedError
from quadrille_ros.rviz import write_rviz
from support.runs import box, robot, write_scenario


def test_a_quaternion_agrees_with_scipy():
    for angles in np.random.default_rng(0).uniform(-3, 3, (20, 3)):
        ours = Rotation.from_quat(standard.quaternion(*angles))
        assert (ours.inv() * Rotation.from_euler("xyz", angles)).magnitude() < 1e-9


@pytest.mark.parametrize(
    ("frame", "x", "w"), [("odom", 1.0, 1.0), ("map", math.nan, 1.0), ("map", 1.0, 0.0)]
)
def test_a_bad_goal_pose_is_refused(frame, x, w):
    goal = PoseStamped()
    goal.header.frame_id, goal.pose.position.x, goal.pose.orientation.w = frame, x, w
    with pytest.raises(MalformedError):
        standard.planar_pose(goal)


def test_the_map_shows_walls_and_known_obstacles(tmp_path):
    obstacles = [box("crate", 7, 2, 2, 1), box("surprise", 3, 5, 1, 1, known=False)]
    site = read_scenario(write_scenario(tmp_path, [robot("ada", 1, 1)], obstacles=obstacles)).site
    grid = standard.occupancy_grid(standard.stamp(0), site)
    cells = np.reshape(grid.data, (grid.info.height, grid.info.width))
    origin, size = grid.info.origin.position, grid.info.resolution
    points = [(7.9, 2.4), (10.01, 3), (7, 2.6), (3, 5), (9.9, 5.9)]
    found = [cells[int((y - origin.y) / size), int((x - origin.x) / size)] for x, y in points]
    assert found == [100, 100, 0, 0, 0]


def test_rviz_gets_a_model_for_each_robot(tmp_path):
    scenario = read_scenario(write_scenario(tmp_path, [robot("no", 1, 1), robot("bo", 5, 3)]))
    manager = YAML(typ="safe").load(write_rviz(scenario, tmp_path / "a.rviz"))
    displays = manager["Visualization Manager"]["Displays"]
    models = {d["TF Prefix"]: d["Description Topic"]["Value"] for d in displays if "TF Prefix" in d}
    assert models == {"no": "/no/robot_description", "bo": "/bo/robot_description"}


def test_a_domain_is_held_until_it_is_released(monkeypatch):
    first, second = network.private_domain(), network.private_domain()
    assert first.id != second.id
    monkeypatch.setenv("ROS_DOMAIN_ID", str(first.id))
    with pytest.raises(InputError, match="another fleet"):
        network.public_domain()
    first.release()
    second.release()


def test_a_run_keeps_off_a_domain_that_other_software_uses():
    domain = network.private_domain()
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as participant:
        participant.bind(("127.0.0.1", 7410 + 250 * domain.id))
        domain.release()
        other = network.private_domain()
        other.release()
    assert other.id != domain.id


@pytest.mark.parametrize("text", ["233", "-1", "five"])
def test_a_bad_domain_is_bad_input(monkeypatch, text):
    monkeypatch.setenv("ROS_DOMAIN_ID", text)
    with pytest.raises(InputError, match="ROS_DOMAIN_ID"):
        network.public_domain()
