"""Starts a robot's processes, and starts again any that dies."""

from __future__ import annotations

import logging
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence

from quadrille.body.hardware_settings import hardware_settings
from quadrille.onboard.process import BAD_INPUT

POLL = 0.1  # s
GRACE = 8.0  # s in which a process may bring the robot to rest and end

log = logging.getLogger(__name__)


def supervise(commands: Mapping[str, Sequence[str]]) -> int:
    """Keeps the processes running until SIGINT, SIGTERM or SIGHUP, then ends them in order.

    It gives up if one of them exits with BAD_INPUT.
    """
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda heard, _: signals.append(heard))
    running: dict[str, subprocess.Popen[bytes]] = {}
    due = dict.fromkeys(commands, 0.0)
    try:
        while not signals:
            for name, command in commands.items():
                if name not in running:
                    if time.monotonic() >= due[name]:
                        running[name] = _start(command)
                elif (status := running[name].poll()) is not None:
                    _end(running.pop(name))
                    if status == BAD_INPUT:
                        return BAD_INPUT
                    log.warning("%s ended with status %d. Starting it again.", name, status)
                    due[name] = time.monotonic() + hardware_settings().restart_delay
            time.sleep(POLL)
        return 0
    finally:
        for name in commands:
            if name in running:
                _end(running[name])


def _start(command: Sequence[str]) -> subprocess.Popen[bytes]:
    """Its standard input closes however this process ends, which tells it to end too."""
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)


def _end(process: subprocess.Popen[bytes]) -> None:
    try:
        process.communicate(timeout=GRACE)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
