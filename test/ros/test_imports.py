"""What the live commands load before they can speak to a fleet on ROS 2."""

import subprocess
import sys

import pytest

pytest.importorskip("rclpy")


def test_the_stop_waits_for_no_large_library():
    program = "import sys, quadrille.cli.commanding, quadrille_ros.client; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "rclpy" in loaded
    assert not loaded & {"numba", "pinocchio", "scipy", "shapely"}
