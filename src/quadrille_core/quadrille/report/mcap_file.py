"""MCAP files that are whole at every moment, so that a killed run can be read."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, cast

from mcap.exceptions import McapError
from mcap.opcode import Opcode
from mcap.records import Channel, Chunk, Message
from mcap.stream_reader import StreamReader, breakup_chunk
from mcap.writer import MCAP0_MAGIC, Writer
from zstandard import ZstdError

# The records that end a file with no summary: each is an opcode, a length and that many zeros.
ENDING = struct.pack("<BQ4xBQ20x", Opcode.DATA_END, 4, Opcode.FOOTER, 20) + MCAP0_MAGIC


class McapWriter:
    """A writer of ROS 2 messages, whose times are in nanoseconds."""

    def __init__(self, path: Path) -> None:
        self._file = _EndedFile(path)
        self._writer = Writer(cast(BinaryIO, self._file))
        self._writer.start("ros2", "quadrille")
        self._schemas: dict[str, int] = {}

    def channel(self, topic: str, kind: str, schema: str, metadata: Mapping[str, str]) -> int:
        if kind not in self._schemas:
            self._schemas[kind] = self._writer.register_schema(kind, "ros2msg", schema.encode())
        return self._writer.register_channel(topic, "cdr", self._schemas[kind], dict(metadata))

    def write(self, channel: int, time: int, data: bytes) -> None:
        self._writer.add_message(channel, time, data, time)

    def flush(self) -> None:
        self._writer.flush()

    def close(self) -> None:
        """Adds the summary, by which readers seek."""
        with self._file.raw:
            self._writer.finish()
            self._file.raw.truncate()


class _EndedFile:
    """Follows each write with an ending, which the next overwrites.

    `mcap` ends a file only on finishing, and neither it nor `rosbags` opens one that has no end.
    """

    def __init__(self, path: Path) -> None:
        self.raw = path.open("wb", buffering=0)
        self.tell, self.flush = self.raw.tell, self.raw.flush

    def write(self, data: bytes) -> None:
        end, left = self.tell() + len(data), data + ENDING
        while left:
            left = left[self.raw.write(left) :]
        self.raw.seek(end)


def read_topics(path: Path, start: int, end: int) -> Iterator[tuple[str, int, bytes]]:
    """The topic, time and data of the messages between two times, in a file from McapWriter.

    It needs no index, and stops quietly where the file is cut short or damaged.
    """
    topics: dict[int, str] = {}  # all are in the first chunk
    with path.open("rb") as file, suppress(McapError, ZstdError, struct.error, ValueError):
        for chunk in StreamReader(file, emit_chunks=True).records:
            if not isinstance(chunk, Chunk):
                continue
            if not topics or (chunk.message_start_time <= end and chunk.message_end_time >= start):
                for record in breakup_chunk(chunk):
                    if isinstance(record, Channel):
                        topics[record.id] = record.topic
                    elif isinstance(record, Message) and start <= record.log_time <= end:
                        yield topics.get(record.channel_id, ""), record.log_time, record.data
