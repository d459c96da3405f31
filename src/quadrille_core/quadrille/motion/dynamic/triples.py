"""Vectors as tuples, which compiled code keeps in registers. A quaternion is (vector, scalar)."""

from __future__ import annotations

import math

from quadrille.geometry import Array
from quadrille.jit import compiled

Triple = tuple[float, float, float]
Quaternion = tuple[Triple, float]

ZERO = (0.0, 0.0, 0.0)


@compiled
def triple(row: Array) -> Triple:
    return row[0], row[1], row[2]


@compiled
def put(row: Array, a: Triple) -> None:
    row[0], row[1], row[2] = a


@compiled
def add(a: Triple, b: Triple, factor: float) -> Triple:
    """a + factor b"""
    return a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]


@compiled
def dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def cross(a: Triple, b: Triple) -> Triple:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@compiled
def quaternion(xyzw: Array) -> Quaternion:
    vector = triple(xyzw)
    scale = 1 / math.sqrt(dot(vector, vector) + xyzw[3] ** 2)
    return add(ZERO, vector, scale), scale * xyzw[3]


@compiled
def rotate(turn: Quaternion, a: Triple) -> Triple:
    across = cross(turn[0], a)
    return add(add(a, across, 2 * turn[1]), cross(turn[0], across), 2.0)


@compiled
def unrotate(turn: Quaternion, a: Triple) -> Triple:
    return rotate((turn[0], -turn[1]), a)


@compiled
def turned(turn: Quaternion, axis: Triple, angle: float) -> Quaternion:
    """`turn`, and then `angle` about a fixed unit axis."""
    (vector, scalar), sin, cos = turn, math.sin(angle / 2), math.cos(angle / 2)
    product = add(add(ZERO, vector, cos), add(cross(axis, vector), axis, scalar), sin)
    return product, cos * scalar - sin * dot(axis, vector)
