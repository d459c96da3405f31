"""Every module, class, function and constant of the first release still imports."""

import importlib
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

from support.manual import PAGES

ROWS = [
    line.split()
    for line in Path(__file__).with_name("names.txt").read_text().splitlines()
    if not line.startswith("#")
]
# What this machine may lack. A module that needs none of these must import.
OPTIONAL = ("launch", "moveit", "tf2_ros", "rclpy", "quadrille_ros", "quadrille_go2", "mujoco")


@pytest.mark.filterwarnings("ignore:quadrille.* is now:DeprecationWarning")
@pytest.mark.parametrize("package", ["quadrille", "quadrille_ros", "quadrille_go2"])
def test_released_names_import(package):
    pytest.importorskip(package)
    missing = []
    for module, *names in (row for row in ROWS if row[0].split(".")[0] == package):
        try:
            loaded = importlib.import_module(module)
            missing += [
                (module, name) for name in names if name[0] != "-" and not hasattr(loaded, name)
            ]
        except ImportError as error:
            if not error.name.startswith(OPTIONAL) or error.name.startswith(f"{package}."):
                raise
    assert not missing


def test_no_name_that_was_deleted_is_in_the_manual():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    deleted = [name[1:] for row in ROWS for name in row if name[0] == "-"]
    assert not [name for name in deleted if f"`{name}`" in manual or f"`{name}(" in manual]


def test_an_old_name_is_the_new_thing_and_warns_at_the_caller_s_line():
    from quadrille.messages.travel import FollowPath

    with pytest.warns(DeprecationWarning, match="Glide is now .*FollowPath") as caught:
        from quadrille.messages.travel import Glide
    assert Glide is FollowPath
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"), pytest.raises(ImportError):
        from quadrille.messages.travel import Glid  # noqa: F401


def test_an_old_module_warns_a_program_that_imports_it():
    program = "from quadrille.agent.sight.sight import Sight; print(Sight.__name__)"
    ran = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    assert ran.stdout == "Perception\n"
    assert "DeprecationWarning: quadrille.agent.sight.sight.Sight is now" in ran.stderr
