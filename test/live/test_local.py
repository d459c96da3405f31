"""The live commands with `up --transport local`."""

import json
import socket

import pytest

from quadrille.errors import InputError
from quadrille.live.client import find_fleets, only
from quadrille.live.registry import Fleet, UnreachableError, announce, fleets, runtime_folder
from support.commands_contract import ROBOTS, CommandsContract
from support.fleets import Background
from support.runs import Records, quadrille, write_scenario


class TestLocalFleet(CommandsContract):
    @pytest.fixture(scope="class")
    def up(self, tmp_path_factory):
        folder = tmp_path_factory.mktemp("up")
        scenario, out = write_scenario(folder, ROBOTS), folder / "out"
        others = set(runtime_folder().iterdir())
        with Background("up", scenario, "--transport", "local", "--out", out) as job:
            job.wait_until(lambda: "Ready" in job.output, "it was ready")
            yield job
            job.interrupt()
            job.finish()
        assert Records(scenario, out).summary["transport"] == "local"
        assert set(runtime_folder().iterdir()) <= others

    @pytest.mark.parametrize(
        "line", [b"\xff", b"[1]", b'{"method": "end"}', b'{"method": "order", "robot": 1}']
    )
    def test_a_bad_request_gets_an_error(self, up, line):
        with socket.socket(socket.AF_UNIX) as link, link.makefile() as answers:
            link.connect(only(fleets()).address)
            link.sendall(line + b"\n")
            assert "error" in json.loads(answers.readline())


def test_without_a_fleet_status_says_how_to_start_one():
    listing = quadrille("status", "--wait", 0)
    assert listing.returncode == 1
    assert "quadrille up" in listing.stderr


def test_a_fleet_is_chosen_by_robot_number_or_domain(monkeypatch):
    first = Fleet("ros", "3", "a.yaml", ("ada", "bo"), pid=1)
    second = Fleet("ros", "4", "b.yaml", ("ada",), pid=2)
    with announce(first), announce(second):
        with pytest.raises(InputError, match="--fleet 1"):
            only(find_fleets("ada", None, 0))
        assert find_fleets("bo", None, 0) == [first]
        assert find_fleets("ada", 2, 0) == [second]
        monkeypatch.setenv("ROS_DOMAIN_ID", "4")
        assert find_fleets("ada", None, 0) == [second]


def test_the_entry_of_a_killed_fleet_is_cleared():
    entry = runtime_folder() / "killed.json"
    entry.write_text("{}")
    with pytest.raises(UnreachableError):
        find_fleets(None, None, 0)
    assert not entry.exists()


def test_a_runtime_folder_open_to_others_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    runtime_folder().chmod(0o777)
    with pytest.raises(InputError, match="not yours alone"):
        fleets()
