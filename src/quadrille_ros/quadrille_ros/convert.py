"""Conversions between the core's messages and the ROS messages with the same names and fields.

They are worked out from the two definitions, so a new field or message needs only its .msg:

    X | None           X[<=1]
    tuple[X, ...]      X[]
    Point              float64[2]
    Array              float64[] or float64[N]; for rows, add the constant FIELD_COLUMNS
    StrEnum, IntEnum   string, int64
    Mapping[str, X]    diagnostic_msgs/KeyValue[], with values in JSON

NaN is always refused, and so is infinity unless the constant FIELD_MAY_BE_INFINITE is there.
"""

from __future__ import annotations

import array
import functools
import importlib
import json
import math
import pkgutil
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from types import NoneType, UnionType
from typing import Any, NamedTuple, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np
import quadrille_msgs.msg as wire
from diagnostic_msgs.msg import KeyValue
from rosidl_parser.definition import Array as FixedArray

import quadrille.messages
from quadrille.geometry import Array
from quadrille.messages.base import Message

T = TypeVar("T")


class MalformedError(ValueError):
    """What arrived on a topic or service is not what its type promises."""


class Codec(NamedTuple):
    """The pair of functions that convert one type to its ROS form and back."""

    encode: Callable[[Any], Any]
    decode: Callable[[Any], Any]


def to_ros(message: object, ros_type: type | None = None) -> Any:
    """Converts to the ROS message of the same name, or to another type that has its fields."""
    kind: type = type(message)
    return _record(kind, ros_type or getattr(wire, kind.__name__)).encode(message)


def from_ros(kind: type[T], message: object) -> T:
    """Converts a ROS message to the core's `kind`. Raises MalformedError."""
    return cast(T, _record(cast(type, kind), cast(type, type(message))).decode(message))


@functools.cache
def shared_types() -> dict[type[Message], Any]:
    """Each of the core's messages that has a ROS message of its name, with that type."""
    for module in pkgutil.iter_modules(quadrille.messages.__path__, "quadrille.messages."):
        importlib.import_module(module.name)
    return {
        kind: getattr(wire, kind.__name__)
        for kind in _current_subclasses(Message)
        if kind.__module__.startswith("quadrille.messages.") and hasattr(wire, kind.__name__)
    }


def peer_types() -> dict[type[Message], Any]:
    """Those that robots send each other on topics."""
    return {kind: ros for kind, ros in shared_types().items() if hasattr(ros, "address")}


def pack(messages: Iterable[Message]) -> wire.Mail:
    mail = wire.Mail()
    for message in messages:
        if type(message) not in _mail_lists():
            raise TypeError(f"quadrille_msgs/Mail has no list of {type(message).__name__}")
        number, name = _mail_lists()[type(message)]
        mail.sequence.append(number)
        getattr(mail, name).append(to_ros(message))
    return mail


def unpack(mail: wire.Mail) -> list[Message]:
    """The messages in a Mail, in the order in which they were packed. Raises MalformedError."""
    lists = {n: (kind, iter(getattr(mail, name))) for kind, (n, name) in _mail_lists().items()}
    try:
        return [from_ros(lists[n][0], next(lists[n][1])) for n in mail.sequence]
    except (KeyError, StopIteration):
        raise MalformedError("sequence: it does not match the lists") from None


@functools.cache
def _mail_lists() -> dict[type[Message], tuple[int, str]]:
    kinds = {kind.__name__: kind for kind in shared_types()}
    lists = list(zip(wire.Mail.get_fields_and_field_types(), wire.Mail.SLOT_TYPES, strict=True))[1:]
    return {kinds[slot.value_type.name]: (n, name) for n, (name, slot) in enumerate(lists)}


def _current_subclasses(base: type[Message]) -> Iterable[type[Message]]:
    """A dataclass with slots leaves behind the class that it was made from."""
    for kind in base.__subclasses__():
        if getattr(importlib.import_module(kind.__module__), kind.__name__, None) is kind:
            yield kind
            yield from _current_subclasses(kind)


@functools.cache
def _record(kind: type, ros_type: Any) -> Codec:
    """For a dataclass or a named tuple."""
    slots = dict(zip(ros_type.get_fields_and_field_types(), ros_type.SLOT_TYPES, strict=True))
    hints = get_type_hints(kind)
    if missing := sorted(hints.keys() - slots.keys()):
        raise TypeError(f"add {', '.join(missing)} to {ros_type.__name__} in quadrille_msgs")
    fields = [
        (name, *_codec(hint, _Field(ros_type, name.upper(), slots[name])))
        for name, hint in hints.items()
    ]

    def encode(value: Any) -> Any:
        return ros_type(**{name: write(getattr(value, name)) for name, write, _ in fields})

    def decode(message: Any) -> Any:
        values = {}
        for name, _, read in fields:
            try:
                values[name] = read(getattr(message, name))
            except ValueError as error:
                raise MalformedError(f"{name}: {error}") from None
        return kind(**values)

    return Codec(encode, decode)


class _Field(NamedTuple):
    owner: Any
    prefix: str
    slot: Any

    def constant(self, name: str) -> Any:
        return getattr(self.owner, f"{self.prefix}_{name}", None)


def _codec(hint: Any, field: _Field) -> Codec:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint == Array:
        return _array(field)
    if hint == Callable[[], Array] | None:
        return _lazy(_array(field))
    if origin in (Union, UnionType):
        (present,) = (argument for argument in arguments if argument is not NoneType)
        return _optional(_codec(present, field))
    if origin is tuple:
        return _sequence(_codec(arguments[0], field))
    if origin is Mapping:
        return Codec(_write_mapping, _read_mapping)
    if hint is float:
        return Codec(float, _not_nan if field.constant("MAY_BE_INFINITE") else _finite)
    if hint in (bool, int, str):
        return Codec(hint, hint)
    if issubclass(hint, Enum):
        return Codec(lambda member: member.value, hint)
    return _record(hint, getattr(wire, hint.__name__))


def _optional(item: Codec) -> Codec:
    return Codec(
        lambda value: [] if value is None else [item.encode(value)],
        lambda values: item.decode(values[0]) if len(values) else None,
    )


def _lazy(values: Codec) -> Codec:
    """A function that gives an array travels as its result, and None as an empty array."""
    return Codec(
        lambda function: [] if function is None else values.encode(function()),
        lambda numbers: values.decode(numbers).copy if len(numbers) else None,
    )


def _sequence(item: Codec) -> Codec:
    return Codec(
        lambda values: [item.encode(value) for value in values],
        lambda values: tuple(item.decode(value) for value in values),
    )


def _array(field: _Field) -> Codec:
    columns, fixed = field.constant("COLUMNS"), isinstance(field.slot, FixedArray)
    shape = (-1, columns) if columns else (-1,)

    def encode(values: Array) -> Any:
        flat = np.ascontiguousarray(values, dtype=np.float64).reshape(-1)
        fits = values.shape[1:] == shape[1:] and not (fixed and flat.size != field.slot.size)
        if not fits and (fixed or flat.size):
            raise TypeError(f"{field.owner.__name__}.{field.prefix.lower()} is not {values.shape}")
        return flat if fixed else array.array("d", flat.tobytes())

    def decode(values: Any) -> Array:
        flat = np.array(values, dtype=np.float64)
        if columns and flat.size % columns:
            raise ValueError(f"{flat.size} numbers do not make rows of {columns}")
        if not np.isfinite(flat).all():
            raise ValueError("not every number is finite")
        return flat.reshape(shape)

    return Codec(encode, decode)


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise ValueError(f"{value} is not a finite number")
    return float(value)


def _not_nan(value: float) -> float:
    return value if math.isinf(value) else _finite(value)


def _write_mapping(mapping: Mapping[str, Any]) -> list[KeyValue]:
    return [
        KeyValue(key=key, value=json.dumps(value, default=lambda scalar: scalar.item()))
        for key, value in mapping.items()
    ]


def _read_mapping(pairs: Iterable[KeyValue]) -> dict[str, Any]:
    mapping = {pair.key: json.loads(pair.value) for pair in pairs}
    for key, value in mapping.items():
        if not isinstance(value, (bool, int, float, str)) or value != value:
            raise ValueError(f"{key} is not a number, a truth value or text")
    return mapping
