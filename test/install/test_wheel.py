"""A wheel of the checkout, installed elsewhere, with no ROS package of ours and no Gazebo."""

import os
import subprocess
import sys

import pytest

from support.runs import ROOT, Records, order, robot, write_scenario

pytest.importorskip("hatchling")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Runs the installed command, with no network where a namespace can be made."""
    folder = tmp_path_factory.mktemp("wheel")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps"]
    subprocess.run([*pip, "--no-build-isolation", "--target", folder, ROOT], check=True)
    kept = ("HOME", "LD_LIBRARY_PATH", "XDG_RUNTIME_DIR", "_ROS_WHEELS_BOOTSTRAP_COMPLETE")
    env = {name: os.environ[name] for name in kept if name in os.environ}
    env |= {"PATH": "/usr/bin:/bin", "PYTHONPATH": str(folder)}
    offline = ["unshare", "-Urn"]
    if subprocess.run([*offline, "true"], check=False).returncode:
        offline = []

    def command(*words, cwd):
        hidden = ["env", "PATH=/nowhere"]  # a system's own Gazebo too
        line = [*offline, *hidden, folder / "bin" / "quadrille", *map(str, words)]
        return subprocess.run(line, cwd=cwd, env=env, capture_output=True, text=True, check=False)

    return command


def test_the_demo_runs_offline_at_the_cheaper_levels(installed, tmp_path):
    done = installed("demo", "--out", "out", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "keeps to the cheaper levels" in done.stdout
    records = Records(ROOT / "config" / "demo.yaml", tmp_path / "out")
    assert records.summary["transport"] == "local"
    assert len(records.tracks) >= 3
    assert (tmp_path / "out" / "report.html").is_file()


def test_asking_for_dynamics_names_the_package_and_keeps_the_last_run(installed, tmp_path):
    scenario = write_scenario(tmp_path, [robot("ada", 1, 3)], [order("ada", "go to (3, 3)")])
    assert installed("run", scenario, "--out", "out", cwd=tmp_path).returncode == 0
    poses = (tmp_path / "out" / "poses.csv").read_bytes()
    refused = installed("run", scenario, "--out", "out", "--level", "dynamic", cwd=tmp_path)
    assert refused.returncode == 2
    assert "ros-jazzy-ros-gz" in refused.stderr
    assert "Traceback" not in refused.stderr
    assert (tmp_path / "out" / "poses.csv").read_bytes() == poses
