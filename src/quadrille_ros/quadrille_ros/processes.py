"""The processes of a simulated fleet, for `run`, `up` and the launch files."""

from __future__ import annotations

import os
import signal
import sys
import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # the launch files import this module, without Quadrille's dependencies
    from quadrille.stage.options import RunOptions

RELAY = "tf-relay"  # no robot can have this name
LINGER = 2  # s; launch sends SIGTERM after 5

# A robot's matrices are small, and threads that spin would take the cores from the other robots.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Process:
    """The name and command line of one process, and how a launch file is to start it."""

    name: str  # a robot's, or RELAY
    command: tuple[str, ...]
    package: str | None = None  # the ROS package that has the command's program
    is_node: bool = True
    namespace: str | None = None
    parameter_files: Sequence[str] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    essential: bool = False  # all else ends when it does
    respawn_delay: float | None = None  # s after which it is started again, if it is


def fleet_processes(scenario: Path, robots: Iterable[str], options: RunOptions) -> list[Process]:
    """All but the stage, as a launch file starts them."""
    names = list(robots)
    return [*(robot_process(scenario, name, options) for name in names), relay_process(names)]


def relay_process(robots: Iterable[str]) -> Process:
    return Process(RELAY, (*_python("relay"), *robots))


def forking_process(scenario: Path, options: RunOptions, lifelines: Iterable[int]) -> Process:
    """The one that forks every robot. Each holds its pipe open for as long as it lives."""
    flags = (*_arguments(scenario, options), "--lifelines", *map(str, lifelines))
    return Process("robots", (*_python("forked_robots"), *flags))


def robot_process(scenario: Path, robot: str, options: RunOptions) -> Process:
    command = (*_python("robot"), *_arguments(scenario, options), f"--robot={robot}")
    return Process(robot, command, namespace=robot)


def stage_process(scenario: Path, options: RunOptions) -> Process:
    """The stage of a fleet whose other processes are started for it."""
    more = _flags(out=options.out, gazebo=options.external_gazebo, depth=options.depth_gazebo)
    command = (*_python("launched_stage"), *_arguments(scenario, options), *more)
    return Process("stage", command, essential=True)


def end_with_parent(how: signal.Signals) -> None:
    """Signals this process when its standard input closes, as it does however the parent dies."""

    def watch() -> None:
        while os.read(0, 4096):
            pass
        os.kill(os.getpid(), how)

    threading.Thread(target=watch, name="parent watch", daemon=True).start()


def linger_on_interrupt() -> None:
    """Delays the exit on SIGINT: launch interrupts all at once, and the stage awaits answers."""
    signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
    signal.signal(signal.SIGINT, lambda *_: signal.alarm(LINGER))


def _python(module: str) -> tuple[str, ...]:
    """-P: the user's working folder must not shadow a module."""
    return (sys.executable, "-P", "-m", f"quadrille_ros.{module}")


def _arguments(scenario: Path, options: RunOptions) -> list[str]:
    flags = _flags(seed=options.seed, level=options.level, rules=options.rules_dir)
    return [str(scenario.absolute()), *flags]


def _flags(**values: object) -> list[str]:
    return [f"--{name}={value}" for name, value in values.items() if value is not None]
