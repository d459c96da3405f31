"""Which of this user's fleets are up on this machine."""

from __future__ import annotations

import fcntl
import json
import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from quadrille.errors import InputError

POLL = 0.05  # s of wall time that a client's call may take to listen


class UnreachableError(Exception):
    """A fleet or a robot does not answer."""


@dataclass(frozen=True)
class Fleet:
    """A running fleet, and the address at which to reach it."""

    transport: str
    address: str  # a ROS domain, or the path of a socket
    scenario: str = ""
    robots: tuple[str, ...] = ()  # empty if only listening can tell
    pid: int = field(default_factory=os.getpid)  # of its stage; 0 if that is not known
    real: bool = False  # one robot on hardware, which may have peers on other machines

    def __str__(self) -> str:
        where = f"ROS domain {self.address}" if self.transport == "ros" else self.transport
        return f"{Path(self.scenario).name} ({where}, fleet {self.pid})" if self.pid else where

    @property
    def ended(self) -> bool:
        return bool(self.pid) and self not in fleets()


def runtime_folder() -> Path:
    """Closed to other users, since whoever can reach a socket in it can command robots."""
    base = Path(os.environ.get("XDG_RUNTIME_DIR", ""))
    if not (base.is_absolute() and os.access(base, os.W_OK)):
        base = Path(tempfile.gettempdir())
    folder = base / f"quadrille-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid() or found.st_mode & 0o077:
        raise InputError(
            "this folder is not yours alone. Remove it, or set XDG_RUNTIME_DIR.", folder
        )
    return folder


@contextmanager
def announce(fleet: Fleet) -> Iterator[None]:
    """Lists the fleet for as long as this process holds its entry's lock."""
    descriptor, draft = tempfile.mkstemp(dir=runtime_folder())
    entry = Path(f"{draft}.json")
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        print(json.dumps(asdict(fleet)), file=file, flush=True)
        Path(draft).rename(entry)
        try:
            yield
        finally:
            entry.unlink(missing_ok=True)


def fleets() -> list[Fleet]:
    """Lists the fleets that are up, and clears away the entries of those that were killed."""
    found = (_read(entry) for entry in runtime_folder().glob("*.json"))
    return sorted((fleet for fleet in found if fleet), key=lambda fleet: fleet.pid)


def _read(entry: Path) -> Fleet | None:
    try:
        with entry.open(encoding="utf-8") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                fields = json.load(file)
                return Fleet(**{**fields, "robots": tuple(fields["robots"])})
        entry.unlink()
    except FileNotFoundError:
        pass
    return None
