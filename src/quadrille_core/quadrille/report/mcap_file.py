"""The MCAP container (mcap.dev/spec), written so that it is a whole file at every moment.

The `mcap` package writes the footer only on closing and keeps the index in memory. Here each chunk
goes out together with a footer, which the next chunk overwrites, and the index waits on disk.
"""

from __future__ import annotations

import shutil
import struct
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from enum import IntEnum
from pathlib import Path

import zstandard

MAGIC = b"\x89MCAP0\r\n"
RECORD = struct.Struct("<BQ")  # opcode and length
MESSAGE = struct.Struct("<BQHIQQ")  # then channel, sequence, log time and publish time
CHUNK = struct.Struct("<QQQI")  # first and last time, size and CRC before compression
CHUNK_BYTES = 1 << 20
COMPRESSION = "zstd"


class Op(IntEnum):
    HEADER = 0x01
    FOOTER = 0x02
    SCHEMA = 0x03
    CHANNEL = 0x04
    MESSAGE = 0x05
    CHUNK = 0x06
    MESSAGE_INDEX = 0x07
    CHUNK_INDEX = 0x08
    STATISTICS = 0x0B
    DATA_END = 0x0F


class McapWriter:
    """Messages come in the order of their times, which are in nanoseconds."""

    def __init__(self, path: Path) -> None:
        self._file = path.open("wb", buffering=0)
        self._index = tempfile.TemporaryFile(dir=path.parent)  # noqa: SIM115 - until `close`
        self._compressor = zstandard.ZstdCompressor(level=1)
        self._schemas: dict[str, int] = {}
        self._schema_records: list[bytes] = []
        self._channel_records: list[bytes] = []
        self._unwritten = MAGIC + _record(Op.HEADER, _text("ros2") + _text("quadrille"))
        self._chunk = bytearray()
        self._offsets: dict[int, list[int]] = defaultdict(list)  # pairs of time and offset
        self._counts: Counter[int] = Counter()
        self._chunks = self._end = self._first = self._last = 0
        self.flush()

    def channel(self, topic: str, kind: str, schema: str, metadata: Mapping[str, str]) -> int:
        if kind not in self._schemas:
            self._schemas[kind] = number = len(self._schemas) + 1
            body = struct.pack("<H", number) + _text(kind) + _text("ros2msg") + _text(schema)
            self._schema_records.append(_record(Op.SCHEMA, body))
            self._chunk += self._schema_records[-1]
        number = len(self._channel_records) + 1
        body = struct.pack("<HH", number, self._schemas[kind]) + _text(topic) + _text("cdr")
        body += _sized(b"".join(_text(key) + _text(value) for key, value in metadata.items()))
        self._channel_records.append(_record(Op.CHANNEL, body))
        self._chunk += self._channel_records[-1]
        return number

    def write(self, channel: int, time: int, data: bytes) -> None:
        if not self._offsets:
            self._first = time
        self._last = time
        self._offsets[channel] += (time, len(self._chunk))
        length = MESSAGE.size - RECORD.size + len(data)
        self._chunk += MESSAGE.pack(Op.MESSAGE, length, channel, 0, time, time)
        self._chunk += data
        if len(self._chunk) >= CHUNK_BYTES:
            self.flush()

    def flush(self) -> None:
        data, self._unwritten = self._unwritten, b""
        if self._chunk:
            data += self._seal_chunk(self._end + len(data))
        self._put(self._end, data + _DATA_END + _footer(0))
        self._end += len(data)

    def close(self) -> None:
        """Adds the summary, by which readers seek."""
        with self._file, self._index:
            self.flush()
            start = self._end + len(_DATA_END)
            self._put(start, b"".join([*self._schema_records, *self._channel_records]))
            self._index.seek(0)
            shutil.copyfileobj(self._index, self._file)
            self._put(self._file.tell(), self._statistics() + _footer(start))

    def _put(self, position: int, data: bytes) -> None:
        self._file.seek(position)
        while data:
            data = data[self._file.write(data) :]

    def _seal_chunk(self, position: int) -> bytes:
        plain, packed = self._chunk, self._compressor.compress(self._chunk)
        head = CHUNK.pack(self._first, self._last, len(plain), zlib.crc32(plain))
        data = _record(Op.CHUNK, head + _text(COMPRESSION) + _long(len(packed)) + packed)
        indexes, places = bytearray(), b""
        for channel, pairs in self._offsets.items():
            self._counts[channel] += len(pairs) // 2
            places += struct.pack("<HQ", channel, position + len(data) + len(indexes))
            indexes += _record(Op.MESSAGE_INDEX, struct.pack("<H", channel) + _sized(_long(*pairs)))
        entry = _long(self._first, self._last, position, len(data)) + _sized(places)
        entry += _long(len(indexes)) + _text(COMPRESSION) + _long(len(packed), len(plain))
        self._index.write(_record(Op.CHUNK_INDEX, entry))
        self._chunk, self._chunks = bytearray(), self._chunks + 1
        self._offsets.clear()
        return data + indexes

    def _statistics(self) -> bytes:
        counts = (self._counts.total(), len(self._schemas), len(self._channel_records))
        body = struct.pack("<QHIIIIQQ", *counts, 0, 0, self._chunks, 0, self._last)
        each = b"".join(struct.pack("<HQ", *pair) for pair in self._counts.items())
        return _record(Op.STATISTICS, body + _sized(each))


def read_topics(path: Path, start: int, end: int) -> Iterator[tuple[str, int, bytes]]:
    """The topic, time and data of the messages between two times, in a file from McapWriter.

    It stops quietly where the file is cut short or damaged.
    """
    topics: dict[int, str] = {}
    with path.open("rb") as file:
        file.seek(len(MAGIC))
        while len(head := file.read(RECORD.size)) == RECORD.size:
            opcode, length = RECORD.unpack(head)
            following = file.tell() + length
            if opcode == Op.DATA_END or following > path.stat().st_size:
                return
            try:
                if opcode == Op.CHUNK:
                    first, last, _, _ = CHUNK.unpack(file.read(CHUNK.size))
                    if not topics or (first <= end and last >= start):
                        file.seek(len(_text(COMPRESSION) + _long(0)), 1)
                        plain = zstandard.decompress(file.read(following - file.tell()))
                        yield from (m for m in _messages(plain, topics) if start <= m[1] <= end)
            except (zstandard.ZstdError, struct.error, ValueError):
                return
            file.seek(following)


def _messages(chunk: bytes, topics: dict[int, str]) -> Iterator[tuple[str, int, bytes]]:
    offset = 0
    while offset < len(chunk):
        opcode, length = RECORD.unpack_from(chunk, offset)
        body, following = offset + RECORD.size, offset + RECORD.size + length
        if opcode == Op.CHANNEL:
            number, _, size = struct.unpack_from("<HHI", chunk, body)
            topics[number] = chunk[body + 8 : body + 8 + size].decode()
        elif opcode == Op.MESSAGE:
            _, _, channel, _, time, _ = MESSAGE.unpack_from(chunk, offset)
            yield topics.get(channel, ""), time, chunk[offset + MESSAGE.size : following]
        offset = following


def _record(opcode: Op, body: bytes) -> bytes:
    return RECORD.pack(opcode, len(body)) + body


def _sized(data: bytes) -> bytes:
    return struct.pack("<I", len(data)) + data


def _text(text: str) -> bytes:
    return _sized(text.encode())


def _long(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}Q", *numbers)


def _footer(summary_start: int) -> bytes:
    return _record(Op.FOOTER, struct.pack("<QQI", summary_start, 0, 0)) + MAGIC


_DATA_END = _record(Op.DATA_END, struct.pack("<I", 0))
