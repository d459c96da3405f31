"""What the processes over ROS load, since that costs a stop its time and a fleet its memory."""

import subprocess
import sys

import pytest

pytest.importorskip("rclpy")


def loaded_by(program):
    listing = f"{program}; import sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", listing], text=True).split())


def test_the_stop_waits_for_no_large_library():
    loaded = loaded_by("import quadrille.cli.commanding, quadrille_ros.client")
    assert "rclpy" in loaded
    assert not loaded & {"numba", "pinocchio", "scipy", "shapely"}


def test_a_simulated_robot_starts_without_the_solvers():
    loaded = loaded_by("from quadrille_ros.forked_robots import kinds; kinds()")
    assert "quadrille.built_in" in loaded
    assert not loaded & {"ompl", "onnxruntime", "proxsuite", "scipy.optimize", "trimesh"}
