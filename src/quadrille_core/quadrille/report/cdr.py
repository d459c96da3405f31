"""The few ROS 2 messages of run.mcap, as definitions and as little-endian CDR."""

from __future__ import annotations

import functools
import json
import math
from collections.abc import Sequence
from types import SimpleNamespace as Fields

import numpy as np
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from quadrille.geometry import Array
from quadrille.messages.base import Decision

NANO = 10**9

TF = "tf2_msgs/msg/TFMessage"
JOINT_STATE = "sensor_msgs/msg/JointState"
STRING = "std_msgs/msg/String"
DECISION = "quadrille_msgs/msg/Decision"
_DECISION_FIELDS = (
    "float64 t\nstring robot\nstring ruleset\nstring rule\nstring action\n"
    "diagnostic_msgs/KeyValue[] facts\nstring[] peers\nstring file\nint64 line\n"
)
_DECISION_TEXTS = ("robot", "ruleset", "rule", "action", "file")

# What a Template is to fill in. No UTF-8 text holds the bytes of either.
_STAMP, _NUMBER = Fields(sec=-1, nanosec=0), math.inf


@functools.cache
def typestore() -> Typestore:
    """ROS 2 Jazzy's types, and Decision."""
    store = get_typestore(Stores.ROS2_JAZZY)
    store.register(get_types_from_msg(_DECISION_FIELDS, DECISION))
    return store


def schema(kind: str) -> str:
    """A type's definition followed by those that it needs, as rosbag2 writes them."""
    return typestore().generate_msgdef(kind, ros_version=2)[0]


class Template:
    """A message that is sent again and again, with only its stamps and its numbers changed.

    Serialising each afresh with `rosbags` takes 35 times as long: 7.2 ms against 0.2 ms for a
    frame of 100 robots.
    """

    def __init__(self, blank: bytes) -> None:
        self._header, body = blank[:4], blank[4:]  # alignment is counted from after the header
        self._size = len(body)
        self._bytes = np.frombuffer(bytearray(body + bytes(-self._size % 8)), np.uint8)
        self._words, self._doubles = self._bytes.view("<i4"), self._bytes.view("<f8")
        self._seconds = np.flatnonzero(self._words == _STAMP.sec)
        self._numbers = np.flatnonzero(self._doubles == _NUMBER)

    def fill(self, time: int, numbers: Array) -> bytes:
        self._words[self._seconds], self._words[self._seconds + 1] = divmod(time, NANO)
        self._doubles[self._numbers] = numbers.ravel()
        return self._header + self._bytes[: self._size].tobytes()


def transforms(frames: Sequence[tuple[str, str]]) -> Template:
    """For each (parent, child), its numbers are a translation and a quaternion x, y, z, w."""
    blank = Fields(**dict.fromkeys("xyzw", _NUMBER))
    transform = Fields(translation=blank, rotation=blank)
    edges = [
        Fields(header=_header(parent), child_frame_id=_encodable(child), transform=transform)
        for parent, child in frames
    ]
    return Template(_serialise(TF, transforms=edges))


def joint_state(names: Sequence[str]) -> Template:
    """Its numbers are the positions."""
    blank, none = np.full(len(names), _NUMBER), np.zeros(0)
    arrays = {"position": blank, "velocity": none, "effort": none}
    return Template(_serialise(JOINT_STATE, header=_header(""), name=names, **arrays))


def positions(message: bytes, count: int) -> Array:
    """The first `count` of a `joint_state`."""
    return np.asarray(vars(typestore().deserialize_cdr(message, JOINT_STATE))["position"][:count])


def string(text: str) -> bytes:
    return _serialise(STRING, data=_encodable(text))


def decision(made: Decision) -> bytes:
    facts = [
        Fields(key=_encodable(name), value=json.dumps(value, default=lambda scalar: scalar.item()))
        for name, value in made.facts.items()
    ]
    texts = {name: _encodable(getattr(made, name)) for name in _DECISION_TEXTS}
    return _serialise(DECISION, t=made.t, facts=facts, peers=made.peers, line=made.line, **texts)


def _header(frame: str) -> Fields:
    return Fields(stamp=_STAMP, frame_id=frame)


def _encodable(text: str) -> str:
    """A path or an argument may hold bytes that are not UTF-8."""
    return text.encode(errors="replace").decode()


def _serialise(kind: str, **fields: object) -> bytes:
    return bytes(typestore().serialize_cdr(Fields(**fields), kind, little_endian=True))
