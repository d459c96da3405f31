"""Flags, addresses and sensors' messages, good and bad."""

import math

import numpy as np
import pytest

pytest.importorskip("rclpy")

from sensor_msgs.msg import LaserScan, PointCloud2, PointField

from quadrille.agent.sensing.scan_filter import ScanFilter
from quadrille.body.model import load_model
from quadrille.errors import InputError
from quadrille.geometry import Pose2
from quadrille.onboard.dds import wifi_profile
from quadrille.onboard.launch_plan import install
from quadrille.world.scenario import Site
from quadrille_ros.convert import MalformedError
from quadrille_ros.hardware.sensor import cloud_points, scan_points
from support.runs import robot, write_scenario


@pytest.mark.parametrize(
    ("name", "flags", "advice"),
    [
        ("adda", {}, 'Did you mean "ada"'),
        ("dog", {}, "needs --interface"),
        ("dog", {"interface": "l0"}, "network interface"),
        ("dog", {"interface": "lo", "vendor_domain": 9}, "ROS_DOMAIN_ID"),
        ("ada", {"body": "go2-joints"}, "model: go2"),
        ("ada", {"remaps": ["odom=/odom"]}, "odom:=/odom"),
        ("ada", {"least_speed": math.nan}, "--least-speed"),
    ],
)
def test_bad_flags_are_refused_before_anything_starts(tmp_path, monkeypatch, name, flags, advice):
    monkeypatch.setenv("ROS_DOMAIN_ID", "9")
    scenario = write_scenario(tmp_path, [robot("ada", 2, 2), robot("dog", 4, 2, model="go2")])
    with pytest.raises(InputError, match=advice):
        install(scenario, name, state=tmp_path, **flags)


@pytest.mark.parametrize("address", ["robot.local", "0.0.0.0", "<x>", "192.0.2.1/24"])
def test_a_profile_needs_plain_addresses(address):
    with pytest.raises(InputError):
        wifi_profile("192.0.2.1", [address])


def test_the_guard_gets_what_the_map_does_not_explain_from_where_the_robot_now_is():
    ranging = ScanFilter(Site(floor=(6.0, 4.0)), load_model("default"))
    ranging.move(10.0, Pose2(2.0, 2.0))
    ranging.move(10.2, Pose2(2.0, 2.0, math.pi / 2))
    ranges = [1.5, 2.0, 0.1, math.inf, math.nan]  # a person, a wall, its own leg, and nothing
    scan = LaserScan(angle_increment=math.pi / 2, range_max=8.0, ranges=ranges)
    seen = ranging.scan(10.2, 0.2, scan_points(scan)[:, :2], 8.0)
    assert seen.points == pytest.approx(np.array([[0.0, -1.5]]), abs=1e-5)
    with pytest.raises(MalformedError):
        scan_points(LaserScan(range_max=8.0, ranges=[math.nan] * 4))


def test_a_cloud_is_read_by_its_fields_and_the_floor_is_no_obstacle():
    rows = np.array([[9, 0.2, 0, 1], [9, -0.3, 0, 2], [9, np.nan, 0, 3]], "<f4")
    fields = [
        PointField(name=name, offset=4 * index, datatype=PointField.FLOAT32, count=1)
        for index, name in enumerate(("intensity", "z", "y", "x"))
    ]
    cloud = PointCloud2(height=1, width=3, fields=fields, point_step=16, data=rows.tobytes())
    ranging = ScanFilter(Site(floor=(6.0, 4.0)), load_model("default"))
    assert ranging.upright(cloud_points(cloud)).tolist() == [[1.0, 0.0]]
    cloud.width = 4
    with pytest.raises(MalformedError):
        cloud_points(cloud)
