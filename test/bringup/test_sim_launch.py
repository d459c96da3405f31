"""sim.launch.py under launch_testing, with three robots in Gazebo."""

# ruff: noqa: E402
import unittest

import pytest

launch_testing = pytest.importorskip("launch_testing")
tf2_ros = pytest.importorskip("tf2_ros")

from ament_index_python import get_packages_with_prefixes
from rosgraph_msgs.msg import Clock

from quadrille.live.registry import fleets
from quadrille_ros.frames import Tf2Frames
from support.commands_contract import ROBOTS
from support.fleets import PATIENCE, wait_until
from support.launching import launch_sim
from support.listening import FEET, Listener
from support.runs import quadrille


@pytest.mark.ros
@pytest.mark.launch_test
@pytest.mark.skipif("ros_gz_sim" not in get_packages_with_prefixes(), reason="needs ros_gz_sim")
def generate_test_description():
    return launch_sim(ROBOTS, {"level": "dynamic"})


class TestFleet(unittest.TestCase):
    def setUp(self):
        wait_until(fleets, "the stage")  # an order is held only for a fleet that is known

    def test_every_robot_stands_and_reports_ready(self):
        listing = quadrille("status", "--wait", PATIENCE)
        assert listing.returncode == 0, listing.stdout + listing.stderr
        assert listing.stdout.count("ready  dynamic") == len(ROBOTS)

    def test_an_order_is_done(self):
        told = quadrille("tell", "bo", "go to (2, 3)")
        assert told.returncode == 0, told.stdout + told.stderr

    def test_gazebo_adds_no_second_clock(self, domain):
        with Listener(domain) as listener:
            listener.first(Clock, "/clock")
            assert listener.own.count_publishers("/clock") == 1

    def test_tf2_ros_finds_every_foot_on_the_floor(self, domain):
        feet = {f"{robot['name']}/{foot}": robot["at"][1] for robot in ROBOTS for foot in FEET}
        frames = Tf2Frames()
        with Listener(domain) as listener:
            tf2_ros.TransformListener(frames.buffer, listener.own)
            listener.until(lambda: all(frames.can_lookup("map", foot) for foot in feet))
            for foot, lane in feet.items():
                _, y, z = frames.lookup("map", foot).translation
                assert abs(y - lane) < 0.4
                assert abs(z) < 0.12


@launch_testing.post_shutdown_test()
class TestAfterShutdown(unittest.TestCase):
    def test_our_processes_ended_cleanly(self, proc_info):
        codes = {end.process_name.rpartition("-")[0]: end.returncode for end in proc_info}
        del codes["gazebo"]  # it ends by the signal
        assert codes == dict.fromkeys(("stage", "tf-relay", "ada", "bo", "cy"), 0)

    def test_the_records_are_complete(self, records):
        records.assert_success({"bo": (2, 3)})
