"""The stop, kept as a file so that it outlasts the software and a loss of power."""

from __future__ import annotations

import logging
import os
from pathlib import Path


class StopLatch:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "stopped"

    def read(self) -> bool:
        return self._file.exists()

    def write(self, latched: bool) -> None:
        """A disk that is full or read-only must not keep the robot from stopping."""
        try:
            if latched:
                self._file.touch()
            else:
                self._file.unlink(missing_ok=True)
        except OSError as error:
            logging.getLogger(__name__).error("the stop will not outlast a restart: %s", error)

    def flush(self) -> None:
        """May take tens of milliseconds, so it is for a process that moves nothing."""
        sync_folder(self._file.parent)


def sync_folder(folder: Path) -> None:
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
