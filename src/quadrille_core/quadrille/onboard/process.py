"""What each of a real robot's processes does at its start and its end."""

from __future__ import annotations

import fcntl
import gc
import importlib
import logging
import math
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from quadrille.body.hardware_settings import hardware_settings
from quadrille.errors import InputError
from quadrille.onboard.hardware_config import HardwareConfig
from quadrille.world.config import use_parameters, use_scenario_settings
from quadrille.world.document import Document
from quadrille.world.parameters import robot_layers

BAD_INPUT = 2  # an exit status that a restart would only repeat
GRACE = 4.0  # s in which to bring the robot to rest; launch sends SIGTERM after 5


class ShutdownSignal:
    """Whether this process has been asked to end: by a signal, or by the death of its parent."""

    def __init__(self) -> None:
        self._since = math.inf
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: self._ask())

    @property
    def asked(self) -> bool:
        return self._since < math.inf

    def is_overdue(self, busy: bool) -> bool:
        return self.asked and (not busy or time.monotonic() - self._since > GRACE)

    def watch_parent(self) -> None:
        """Standard input closes however the parent dies."""

        def watch() -> None:
            while os.read(0, 4096):
                pass
            self._ask()

        threading.Thread(target=watch, name="parent watch", daemon=True).start()

    def _ask(self) -> None:
        self._since = min(self._since, time.monotonic())


def run_process(main: Callable[[HardwareConfig, ShutdownSignal], None]) -> None:
    """The first argument is the HardwareConfig, in JSON. Any others are ROS's."""
    # Whoever started it read the same files, and has already given their warnings.
    logging.disable(logging.WARNING)
    shutdown = ShutdownSignal()
    shutdown.watch_parent()
    try:
        hardware = HardwareConfig.model_validate_json(sys.argv[1])
        hardware = hardware.model_copy(update={"launched_with": tuple(sys.argv[2:])})
        use_parameters(robot_layers(hardware.launched_with, hardware.name))
        use_scenario_settings(Document(hardware.scenario))
        main(hardware, shutdown)
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(BAD_INPUT)


@contextmanager
def sole_use(state: Path) -> Iterator[None]:
    """Makes a robot's folder, and keeps a second copy of that robot from using it."""
    try:
        state.mkdir(parents=True, exist_ok=True)
        lock = (state / "lock").open("w")
    except OSError as error:
        raise InputError(f"{error.strerror}. Choose another folder with --state.", state) from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError("a robot that is already running uses this folder.", state) from None
        yield


def import_ahead(hardware: HardwareConfig) -> None:
    """Imports what is otherwise imported at its first use, when the robot may be in mid-stride."""
    solvers = ["proxsuite"] * hardware.body_type.joint_control
    for module in ("scipy.interpolate", "scipy.optimize", *solvers):
        try:
            importlib.import_module(module)
        except ImportError as error:
            raise InputError(
                f"{module} cannot be imported: {error}. See docs/install.md."
            ) from None


def ask_for_priority() -> None:
    """Raises this process's priority, if the user may: most may not.

    It is for a process that the body waits on, once that has started up.
    """
    gc.freeze()  # a full collection of all that was imported would take several control steps
    with suppress(PermissionError):
        os.setpriority(os.PRIO_PROCESS, 0, hardware_settings().niceness)
