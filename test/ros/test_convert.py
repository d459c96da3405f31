"""The core's messages and quadrille_msgs say the same things."""

# ruff: noqa: E402
import dataclasses
import itertools
import math
from collections.abc import Callable, Mapping
from enum import Enum
from types import NoneType
from typing import get_args, get_origin, get_type_hints

import numpy as np
import pytest

wire = pytest.importorskip("quadrille_msgs.msg")

from quadrille_msgs import srv
from rclpy.serialization import deserialize_message, serialize_message

from quadrille.geometry import Array
from quadrille.messages.body import Sense
from quadrille.messages.orders import CancelOrder, Order, Stop
from quadrille.messages.traffic import Beacon, JointPlan, Negotiate, Situation
from quadrille.stage.local import REPORTED
from quadrille_ros.convert import (
    MalformedError,
    from_ros,
    pack,
    peer_types,
    shared_types,
    to_ros,
    unpack,
)

PAIRS = {**shared_types(), Negotiate: srv.Negotiate.Request}
numbers = itertools.count(1)


def example(kind, ros_type=None, full=True):
    """Every field differs from every other. Unless `full`, whatever may be empty is."""
    ros_type = ros_type or getattr(wire, kind.__name__)
    hints = get_type_hints(kind).items()
    return kind(**{name: value(hint, ros_type, name, full) for name, hint in hints})


def value(hint, owner, name, full):
    origin, arguments = get_origin(hint), get_args(hint)
    if hint == Array:
        slots = dict(zip(owner.get_fields_and_field_types(), owner.SLOT_TYPES, strict=True))
        columns = getattr(owner, f"{name.upper()}_COLUMNS", None)
        shape = (4 * full, columns) if columns else getattr(slots[name], "size", 12)
        return np.random.default_rng(next(numbers)).normal(size=shape)
    if NoneType in arguments:
        return value(arguments[0], owner, name, full) if full else None
    if origin is Callable:
        return value(arguments[1], owner, name, full).copy
    if origin is tuple:
        count = 2 * full if arguments[-1] is ... else len(arguments)
        return tuple(value(arguments[0], owner, name, full) for _ in range(count))
    if origin is Mapping:
        return {"a": True, "b": 0.1, "c": "true", "d": math.inf} if full else {}
    if hint in (bool, int, float, str):
        n = next(numbers)
        return {bool: full, int: n << 32, float: n / 7, str: f'é"{n}'}[hint]
    return list(hint)[-full] if issubclass(hint, Enum) else example(hint, full=full)


def plain(thing):
    """Comparable with ==, types included."""
    if dataclasses.is_dataclass(thing):
        return type(thing), [plain(getattr(thing, f.name)) for f in dataclasses.fields(thing)]
    if isinstance(thing, np.ndarray):
        return thing.shape, thing.tolist()
    if isinstance(thing, (tuple, list)):
        return type(thing), [plain(item) for item in thing]
    return plain(thing()) if callable(thing) else (type(thing), thing)


def over_the_wire(message):
    return deserialize_message(serialize_message(message), type(message))


@pytest.mark.parametrize("full", [True, False])
@pytest.mark.parametrize("kind", PAIRS, ids=lambda kind: kind.__name__)
def test_a_message_comes_back_the_same(kind, full):
    sent = example(kind, PAIRS[kind], full)
    assert plain(from_ros(kind, over_the_wire(to_ros(sent, PAIRS[kind])))) == plain(sent)


@pytest.mark.parametrize("kind", PAIRS, ids=lambda kind: kind.__name__)
def test_both_sides_have_the_same_fields(kind):
    assert set(PAIRS[kind].get_fields_and_field_types()) - {"address"} == set(get_type_hints(kind))


def test_peer_messages_are_found_by_their_address():
    assert {Beacon, JointPlan} <= set(peer_types())
    assert Order not in peer_types()


def test_mail_keeps_its_order_across_types():
    sent = [Stop(False), Order("a", "go"), example(Sense), CancelOrder("a"), Stop(True)]
    sent += map(example, REPORTED)
    assert plain(unpack(over_the_wire(pack(sent)))) == plain(sent)


@pytest.mark.parametrize("sequence", [[0], [200]])
def test_mail_that_lists_what_it_lacks_is_refused(sequence):
    with pytest.raises(MalformedError):
        unpack(wire.Mail(sequence=sequence))


@pytest.mark.parametrize(
    ("field", "bad"),
    [
        ("speed", math.nan),
        ("speed", math.inf),
        ("pose", wire.Pose2(x=math.nan)),
        ("goal", np.array([0.0, math.inf])),
        ("claim", [1.0, 2.0]),
        ("route", [0.0, 1.0, math.nan]),
        ("activity", "dancing"),
    ],
)
def test_a_malformed_field_is_named(field, bad):
    message = to_ros(example(Beacon))
    setattr(message, field, bad)
    with pytest.raises(MalformedError, match=f"^{field}: "):
        from_ros(Beacon, message)


def test_a_detour_may_be_endless_but_must_be_a_number():
    message = to_ros(example(Situation))
    message.detour = math.inf
    assert from_ros(Situation, message).detour == math.inf
    message.detour = math.nan
    with pytest.raises(MalformedError):
        from_ros(Situation, message)
