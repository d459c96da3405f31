"""`sensor:=gazebo` under launch_testing: the bridged images are a robot's only sight of a crate."""

# ruff: noqa: E402
import re
import unittest

import pytest

launch_testing = pytest.importorskip("launch_testing")

from ament_index_python import get_packages_with_prefixes
from sensor_msgs.msg import CameraInfo, Image

from quadrille.live.registry import fleets
from support.fleets import wait_until
from support.launching import launch_sim
from support.listening import Listener
from support.runs import box, quadrille, robot

CRATE = box("crate", 4, 3, 0.6, 1.2, 0.7, known=False)
REACH = (0.65, 0.95)  # m from the crate's middle, to that of any cell that it touches


@pytest.mark.ros
@pytest.mark.launch_test
@pytest.mark.skipif(
    "ros_gz_bridge" not in get_packages_with_prefixes(), reason="needs ros_gz_bridge"
)
def generate_test_description():
    return launch_sim([robot("ada", 1.5, 3)], {"sensor": "gazebo"}, obstacles=[CRATE])


class TestSight(unittest.TestCase):
    def setUp(self):
        wait_until(fleets, "the stage")

    def test_the_bridge_alone_publishes_the_images(self, domain):
        with Listener(domain) as listener:
            image = listener.first(Image, "/ada/depth/image")
            info = listener.first(CameraInfo, "/ada/depth/camera_info")
            assert listener.own.count_publishers("/ada/depth/image") == 1
        assert image.header.frame_id == info.header.frame_id == "ada/depth_optical"
        assert (image.width, image.height) == (info.width, info.height) == (448, 196)

    def test_an_order_past_the_crate_is_done(self):
        told = quadrille("tell", "ada", "go to (6.5, 3)")
        assert told.returncode == 0, told.stdout + told.stderr


@launch_testing.post_shutdown_test()
class TestAfterShutdown(unittest.TestCase):
    def test_it_went_round(self, records):
        records.assert_success({"ada": (6.5, 3)})

    def test_it_saw_the_crate_and_nothing_else(self, records):
        avoided = " ".join(entry["facts"].get("avoiding", "") for entry in records.decisions)
        places = re.findall(r"near \((\S+), (\S+)\)", avoided)
        assert places
        for place in places:
            for value, middle, reach in zip(place, CRATE["at"], REACH, strict=True):
                assert abs(float(value) - middle) <= reach, place
