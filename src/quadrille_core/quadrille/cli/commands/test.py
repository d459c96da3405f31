"""`test`: the linter, the type checker, the import contracts and the tests of a checkout."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from quadrille.cli.output import NOT_DONE, say
from quadrille.errors import InputError

Check = tuple[str, list[str]]  # its name and its command

PYTHON = (sys.executable, "-m")
PYTEST = (*PYTHON, "pytest")
# Whole files go to each core in their own order, which ends with quick ones. xdist's would end with
# those that have the fewest tests, however long they take, and so leave cores idle.
SPREAD = ("-n", "auto", "--dist", "loadfile", "--no-loadscope-reorder")
# These start processes that keep real time, so they run one at a time. They also wait a lot.
OVER_ROS: Check = ("pytest over ROS", [*PYTEST, "-m", "ros"])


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
    arguments = [_from_here(each) for each in context.args]
    checks = [*_static_checks(root), ("pytest", _pytest(arguments, quick))]
    if quick or arguments:
        failed = _failures(checks, root)
    else:
        failed = _failures_beside(OVER_ROS, checks, root)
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


def _pytest(arguments: list[str], quick: bool) -> list[str]:
    if quick:
        return [*PYTEST, *SPREAD, "-m", "not ros and not gazebo", "@test/quick.txt", *arguments]
    return [*PYTEST, *arguments] if arguments else [*PYTEST, *SPREAD, "-m", "not ros"]


def _from_here(argument: str) -> str:
    """pytest runs in the checkout's root, but a path to a test means what the user meant."""
    path, mark, name = argument.partition("::")
    is_path = "/" in path or path.endswith(".py") or path == "."
    return f"{Path(path).resolve()}{mark}{name}" if is_path and Path(path).exists() else argument


def _failures(checks: list[Check], root: Path) -> list[str]:
    """Runs them in turn, and gives the names of those that failed."""
    return [name for name, command in checks if not _passes(name, command, root)]


def _failures_beside(other: Check, checks: list[Check], root: Path) -> list[str]:
    """The same, with another check that runs all the while. Its output is shown after theirs."""
    name, command = other
    with tempfile.TemporaryFile() as log:
        with subprocess.Popen(command, cwd=root, stdout=log, stderr=log) as process:
            failed = _failures(checks, root)
            say(f"== {name}")
        log.seek(0)
        print(log.read().decode(errors="replace"), end="")
    return [*failed, name] if process.returncode else failed


def _passes(name: str, command: list[str], root: Path) -> bool:
    say(f"== {name}")
    if shutil.which(command[0]) is None:
        say(f"{command[0]} is not installed. ./quadrille test sets it up.")
        return False
    return subprocess.run(command, cwd=root, check=False).returncode == 0
