"""The stop, kept as a file so that it outlasts the software and a loss of power."""

from __future__ import annotations

import logging
import secrets
from contextlib import suppress
from pathlib import Path

from quadrille.runtime.storage import sync_folder


class StopLatch:
    """The file whose presence means that the robot is stopped."""

    def __init__(self, folder: Path) -> None:
        self._file, self._last = folder / "stopped", folder / "last-stop"

    def read(self) -> bool:
        return self._file.exists()

    def last_stop(self) -> str:
        """A word that is new with each stop, and stays after its release."""
        with suppress(OSError):
            return self._last.read_text(encoding="latin-1")
        return ""

    def write(self, latched: bool) -> None:
        """Sets or clears it, and never raises: a full disk must not keep a robot from stopping."""
        try:
            if latched:
                self._file.touch()
                self._last.write_text(secrets.token_hex(8), encoding="latin-1")
            else:
                self._file.unlink(missing_ok=True)
        except OSError as error:
            logging.getLogger(__name__).error("the stop will not outlast a restart: %s", error)

    def flush(self) -> None:
        """Syncs it to disk. That may take tens of milliseconds, so locomotion must not call it."""
        sync_folder(self._file.parent)
