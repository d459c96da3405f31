"""`quadrille test`, on a checkout of two tests."""

import pytest
import typer
from typer.testing import CliRunner

from quadrille.cli.commands import test as command

TESTS = """
import pathlib, time, pytest

def meet(own, other):
    pathlib.Path(own).touch()
    for _ in range(2400):
        if pathlib.Path(other).exists():
            return
        time.sleep(0.05)
    pytest.fail("it ran alone")

def test_plain():
    meet("plain", "ros")

@pytest.mark.ros
def test_over_ros():
    meet("ros", "plain")
    pytest.fail("they met")
"""


def test_those_over_ros_run_beside_the_rest_and_their_failure_is_shown(tmp_path, monkeypatch):
    pytest.importorskip("xdist")
    (tmp_path / "pyproject.toml").write_text("[tool.pytest.ini_options]")
    (tmp_path / "test").mkdir()
    (tmp_path / "test" / "test_both.py").write_text(TESTS)
    monkeypatch.setenv("PYTEST_XDIST_AUTO_NUM_WORKERS", "1")
    monkeypatch.setattr("quadrille.data.data_root", lambda: tmp_path)
    monkeypatch.setattr(command, "_static_checks", lambda _: [])
    command.register(app := typer.Typer())
    ran = CliRunner().invoke(app)
    assert "Failed: they met" in ran.output
    assert (ran.exit_code, ran.output.splitlines()[-1]) == (1, "Failed: pytest over ROS.")
