"""`test`: the linter, the type checker, the import contracts and the tests of a checkout."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from quadrille.cli.output import NOT_DONE, say
from quadrille.errors import InputError

PYTHON = (sys.executable, "-m")

Check = tuple[str, list[str]]  # its name and its command


def register(app: typer.Typer) -> None:
    passed_on = {"allow_extra_args": True, "ignore_unknown_options": True}
    app.command("test", context_settings=passed_on, options_metavar="[PYTEST ARGUMENTS]")(run_tests)


def run_tests(
    context: typer.Context,
    quick: Annotated[
        bool, typer.Option("--quick", help="Only the tests in test/quick.txt.")
    ] = False,
) -> None:
    """Run the linter, the type checker and every test.

    Further arguments go to pytest. Every check runs, even after one has failed.
    """
    from quadrille.data import data_root

    root = data_root()
    if not ((root / "test").is_dir() and (root / "pyproject.toml").is_file()):
        raise InputError("the tests are not installed. Run ./quadrille test in a checkout.")
    checks = _static_checks(root) + _tests([_from_here(each) for each in context.args], quick)
    failed = [name for name, command in checks if not _passes(name, command, root)]
    say(f"Failed: {', '.join(failed)}." if failed else "All checks passed.")
    raise typer.Exit(NOT_DONE if failed else 0)


def _static_checks(root: Path) -> list[Check]:
    packages = [path.parent for path in sorted(root.glob("src/*/*/__init__.py"))]
    scripts = [*sorted(root.glob("toolchain/*.py")), *sorted(root.glob("launch/*.py"))]
    mypy = [*PYTHON, "mypy", *map(str, packages + scripts)]
    return [
        ("ruff check", [*PYTHON, "ruff", "check", "."]),
        ("ruff format", [*PYTHON, "ruff", "format", "--check", "."]),
        ("mypy", mypy),
        ("lint-imports", ["lint-imports"]),
        ("biome", ["biome", "ci", "--error-on-warnings", "."]),
        ("tsc", ["tsc"]),
    ]


def _tests(arguments: list[str], quick: bool) -> list[Check]:
    """Those over ROS start processes that keep real time, so they get the machine to themselves."""
    pytest, spread = [*PYTHON, "pytest"], ["-n", "auto", "--dist", "loadfile", "-m"]
    if quick:
        return [
            ("pytest", [*pytest, *spread, "not ros and not gazebo", "@test/quick.txt", *arguments])
        ]
    if arguments:
        return [("pytest", [*pytest, *arguments])]
    return [("pytest", [*pytest, *spread, "not ros"]), ("pytest over ROS", [*pytest, "-m", "ros"])]


def _from_here(argument: str) -> str:
    """pytest runs in the checkout's root, but a path to a test means what the user meant."""
    path, mark, name = argument.partition("::")
    is_path = "/" in path or path.endswith(".py") or path == "."
    return f"{Path(path).resolve()}{mark}{name}" if is_path and Path(path).exists() else argument


def _passes(name: str, command: list[str], root: Path) -> bool:
    say(f"== {name}")
    if shutil.which(command[0]) is None:
        say(f"{command[0]} is not installed. ./quadrille test sets it up.")
        return False
    return subprocess.run(command, cwd=root, check=False).returncode == 0
