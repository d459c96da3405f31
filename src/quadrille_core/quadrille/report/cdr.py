"""The few ROS 2 messages of run.mcap, as definitions and as little-endian CDR."""

from __future__ import annotations

import json
import struct
from collections.abc import Sequence

import numpy as np

from quadrille.geometry import Array
from quadrille.messages.base import Decision

ENCAPSULATION = b"\x00\x01\x00\x00"
NANO = 10**9

TF = "tf2_msgs/msg/TFMessage"
JOINT_STATE = "sensor_msgs/msg/JointState"
STRING = "std_msgs/msg/String"
DECISION = "quadrille_msgs/msg/Decision"

_FIELDS = {
    TF: "geometry_msgs/TransformStamped[] transforms",
    JOINT_STATE: "std_msgs/Header header; string[] name; float64[] position; float64[] velocity; "
    "float64[] effort",
    STRING: "string data",
    DECISION: "float64 t; string robot; string ruleset; string rule; string action; "
    "diagnostic_msgs/KeyValue[] facts; string[] peers; string file; int64 line",
    "builtin_interfaces/Time": "int32 sec; uint32 nanosec",
    "diagnostic_msgs/KeyValue": "string key; string value",
    "geometry_msgs/Quaternion": "float64 x 0; float64 y 0; float64 z 0; float64 w 1",
    "geometry_msgs/Transform": "geometry_msgs/Vector3 translation; "
    "geometry_msgs/Quaternion rotation",
    "geometry_msgs/TransformStamped": "std_msgs/Header header; string child_frame_id; "
    "geometry_msgs/Transform transform",
    "geometry_msgs/Vector3": "float64 x; float64 y; float64 z",
    "std_msgs/Header": "builtin_interfaces/Time stamp; string frame_id",
}


def schema(kind: str) -> str:
    """A type's definition followed by those that it needs, as rosbag2 writes them."""
    needed = [kind]
    for name in needed:
        used = (field.split()[0].removesuffix("[]") for field in _FIELDS[name].split("; "))
        needed += [other for other in dict.fromkeys(used) if "/" in other and other not in needed]
    parts = [_FIELDS[kind], *(f"{'=' * 80}\nMSG: {name}\n{_FIELDS[name]}" for name in needed[1:])]
    return "\n".join(parts).replace("; ", "\n") + "\n"


class _Writer:
    def __init__(self) -> None:
        self.data = bytearray()

    def put(self, code: str, *values: float) -> int:
        """Returns where they start, counted in values of that size."""
        size = struct.calcsize(code)
        self.data += bytes(-len(self.data) % size) + struct.pack(f"<{len(values)}{code}", *values)
        return len(self.data) // size - len(values)

    def text(self, *texts: str) -> None:
        for text in texts:
            encoded = text.encode(errors="replace") + b"\0"
            self.put("I", len(encoded))
            self.data += encoded


class Template:
    """A message that is sent again and again, with only its stamps and its numbers changed."""

    def __init__(self, writer: _Writer, stamps: Sequence[int], numbers: Sequence[int]) -> None:
        self._size = len(writer.data)
        self._bytes = np.frombuffer(writer.data + bytes(-self._size % 8), np.uint8)
        self._words, self._doubles = self._bytes.view("<u4"), self._bytes.view("<f8")
        self._seconds, self._numbers = np.array(stamps, np.intp), np.array(numbers, np.intp)
        self._nanoseconds = self._seconds + 1

    def fill(self, time: int, numbers: Array) -> bytes:
        self._words[self._seconds], self._words[self._nanoseconds] = divmod(time, NANO)
        self._doubles[self._numbers] = numbers.ravel()
        return ENCAPSULATION + self._bytes[: self._size].tobytes()


def transforms(frames: Sequence[tuple[str, str]]) -> Template:
    """For each (parent, child), its numbers are a translation and a quaternion x, y, z, w."""
    writer, stamps, numbers = _Writer(), [], list[int]()
    writer.put("I", len(frames))
    for parent, child in frames:
        stamps.append(writer.put("I", 0, 0))
        writer.text(parent, child)
        start = writer.put("d", *[0.0] * 7)
        numbers += range(start, start + 7)
    return Template(writer, stamps, numbers)


def joint_state(names: Sequence[str]) -> Template:
    """Its numbers are the positions."""
    writer = _Writer()
    stamp = writer.put("I", 0, 0)
    writer.text("")
    writer.put("I", len(names))
    writer.text(*names)
    writer.put("I", len(names))
    start = writer.put("d", *[0.0] * len(names))
    writer.put("I", 0, 0)
    return Template(writer, [stamp], range(start, start + len(names)))


def positions(message: bytes, count: int) -> Array:
    """Those of a `joint_state`."""
    return np.frombuffer(message[-8 * count - 8 : -8], "<f8")


def string(text: str) -> bytes:
    writer = _Writer()
    writer.text(text)
    return ENCAPSULATION + writer.data


def decision(made: Decision) -> bytes:
    writer = _Writer()
    writer.put("d", made.t)
    writer.text(made.robot, made.ruleset, made.rule, made.action)
    writer.put("I", len(made.facts))
    for name, value in made.facts.items():
        writer.text(name, json.dumps(value, default=lambda scalar: scalar.item()))
    writer.put("I", len(made.peers))
    writer.text(*made.peers, made.file)
    writer.put("q", made.line)
    return ENCAPSULATION + writer.data
