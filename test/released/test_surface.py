"""surface.txt is what support/surface.py printed in the release's tree. All of it must remain."""

import warnings
from pathlib import Path

from support.runs import ROOT
from support.surface import surface

RELEASED = set(Path(__file__).with_name("surface.txt").read_text(encoding="utf-8").splitlines())
IMPORTS = {line for line in RELEASED if line.startswith("from ")}


def test_commands_launch_arguments_ros_interfaces_settings_and_the_api_remain():
    assert sorted(RELEASED - IMPORTS - surface(ROOT)) == []


def test_what_its_manual_imports_needs_no_new_name():
    assert IMPORTS
    for line in IMPORTS:
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "quadrille.* is now")
            exec(line, {})
