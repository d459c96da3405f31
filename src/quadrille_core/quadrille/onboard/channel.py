"""Objects between two processes of one robot, over a Unix socket. Only `wait` blocks.

They are pickled, which is safe only because the socket is in a folder that its user alone can open.
"""

from __future__ import annotations

import pickle
import select
import socket
import struct
from contextlib import suppress
from pathlib import Path
from typing import Any

import zstandard

from quadrille.errors import InputError

LENGTH = struct.Struct("=I")
CHUNK = 1 << 18  # bytes
LONGEST_BACKLOG = 1 << 24  # bytes unsent, at which the other end counts as hung


class Channel:
    """One end of a socket between processes. It outlives the other, and joins its successor."""

    def __init__(self, path: Path, *, listen: bool) -> None:
        self._path = path
        self._listener = _listener(path) if listen else None
        self._socket: socket.socket | None = None
        self._in, self._out = bytearray(), bytearray()
        # A height map is over a megabyte as it stands, and would delay the trajectories behind it.
        self._pack = zstandard.ZstdCompressor(level=1).compress
        self._unpack = zstandard.ZstdDecompressor().decompress

    @property
    def connected(self) -> bool:
        return self._socket is not None

    def connect(self) -> bool:
        """Whether a new connection was made just now."""
        if self._socket is not None:
            return False
        with suppress(OSError):
            self._socket = self._listener.accept()[0] if self._listener else _caller(self._path)
            self._socket.setblocking(False)
        return self.connected

    def send(self, *objects: object) -> None:
        """Sends the objects. With nobody at the other end they are dropped, never kept."""
        if self._socket is None:
            return
        for item in objects:
            data = self._pack(pickle.dumps(item, pickle.HIGHEST_PROTOCOL))
            self._out += LENGTH.pack(len(data)) + data
        try:
            while self._out:
                del self._out[: self._socket.send(self._out[:CHUNK], socket.MSG_NOSIGNAL)]
        except BlockingIOError:
            if len(self._out) > LONGEST_BACKLOG:
                self._drop()
        except OSError:
            self._drop()

    def receive(self) -> list[Any]:
        ended = self._fill()
        objects = []
        while len(self._in) >= LENGTH.size:
            end = LENGTH.size + LENGTH.unpack_from(self._in)[0]
            if len(self._in) < end:
                break
            objects.append(pickle.loads(self._unpack(self._in[LENGTH.size : end])))
            del self._in[:end]
        if ended:
            self._drop()
        return objects

    def wait(self, seconds: float) -> None:
        """Blocks until something can be received, or for that long."""
        select.select([self._socket] if self._socket else [], [], [], max(seconds, 0.0))

    def close(self) -> None:
        self._drop()
        if self._listener is not None:
            self._listener.close()
            self._path.unlink(missing_ok=True)

    def _fill(self) -> bool:
        """Whether the other end has gone."""
        try:
            while self._socket is not None and (data := self._socket.recv(CHUNK)):
                self._in += data
        except BlockingIOError:
            return False
        except OSError:
            pass
        return True

    def _drop(self) -> None:
        if self._socket is not None:
            self._socket.close()
        self._socket, self._in, self._out = None, bytearray(), bytearray()


def _listener(path: Path) -> socket.socket:
    listener = socket.socket(socket.AF_UNIX)
    path.unlink(missing_ok=True)
    try:
        listener.bind(str(path))
    except OSError as error:
        listener.close()
        raise InputError(f"{error}. Set XDG_RUNTIME_DIR to a short path.", path) from None
    listener.listen()
    listener.setblocking(False)
    return listener


def _caller(path: Path) -> socket.socket:
    caller = socket.socket(socket.AF_UNIX)
    caller.setblocking(False)
    try:
        caller.connect(str(path))
    except OSError:
        caller.close()
        raise
    return caller
