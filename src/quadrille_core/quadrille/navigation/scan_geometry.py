"""Compiled questions about a scan's returns, which are (n, 2) in the map frame."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array, Point
from quadrille.jit import compiled
from quadrille.navigation.clearance import Clearance, in_sight
from quadrille.navigation.shapes import point_gap

SHADOW = 0.1  # m to either side of a return that it hides


@compiled
def within(points: Array, poses: Array, radius: float) -> NDArray[np.bool_]:
    """Which points are within `radius` of one of the poses."""
    near = np.zeros(len(points), np.bool_)
    for i in range(len(points)):
        for k in range(len(poses)):
            if (points[i, 0] - poses[k, 0]) ** 2 + (points[i, 1] - poses[k, 1]) ** 2 < radius**2:
                near[i] = True
                break
    return near


@compiled
def placed(points: Array, x: float, y: float, yaw: float, radius: float) -> tuple[Array, Array]:
    """The points of a frame at that pose on the map, and those of them within `radius` of it."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    moved, near, count = np.empty((len(points), 2)), np.empty((len(points), 2)), 0
    for i in range(len(points)):
        ahead, left = points[i, 0], points[i, 1]
        moved[i, 0], moved[i, 1] = x + cos * ahead - sin * left, y + sin * ahead + cos * left
        if ahead * ahead + left * left < radius * radius:
            near[count, 0], near[count, 1], count = moved[i, 0], moved[i, 1], count + 1
    return moved, near[:count]


@compiled
def matches(
    points: Array, eye: Point, poses: Array, length: float, width: float, margin: float
) -> NDArray[np.bool_]:
    """For each pose, which points lie on the side of a footprint there that faces the eye."""
    found = np.zeros((len(poses), len(points)), np.bool_)
    for i in range(len(points)):
        x, y = points[i, 0], points[i, 1]
        back = 2 * margin / (math.hypot(x - eye[0], y - eye[1]) + 1e-9)
        before = (x + (eye[0] - x) * back, y + (eye[1] - y) * back)
        for k in range(len(poses)):
            body = (poses[k, 0], poses[k, 1], poses[k, 2], length / 2, width / 2)
            found[k, i] = point_gap(x, y, *body) < margin and point_gap(*before, *body) > 0
    return found


@compiled
def visible(
    field: Clearance,
    eye: Point,
    reach: float,
    places: Array,
    returns: Array,
    depth: float = 1.0,
) -> NDArray[np.bool_]:
    """Places in range, with no wall before them and no return more than `depth` before them."""
    seen = np.zeros(len(places), np.bool_)
    for k in range(len(places)):
        dx, dy = places[k, 0] - eye[0], places[k, 1] - eye[1]
        distance = math.hypot(dx, dy) + 1e-9
        seen[k] = distance < reach and in_sight(field, eye[0], eye[1], places[k, 0], places[k, 1])
        for i in range(len(returns)):
            px, py = returns[i, 0] - eye[0], returns[i, 1] - eye[1]
            along, across = (px * dx + py * dy) / distance, (px * dy - py * dx) / distance
            if 0 < along < distance - depth and abs(across) < SHADOW:
                seen[k] = False
                break
    return seen


@compiled
def extents(points: Array, eye: Point, link: float, growth: float) -> Array:
    """For each point, the span of the chain that it is in. Links are longer farther off."""
    spots, spans = points[:, 0] + 1j * points[:, 1], np.full(len(points), -1.0)
    for first in range(len(spots)):
        if spans[first] < 0:
            chain, done, spans[first] = [first], 0, 0.0
            while done < len(chain):
                spot, done = spots[chain[done]], done + 1
                longest = (link + growth * abs(spot - complex(*eye))) ** 2
                for other in range(first, len(spots)):
                    step = spots[other] - spot
                    if spans[other] < 0 and step.real**2 + step.imag**2 < longest:
                        spans[other] = 0.0
                        chain.append(other)
            members = np.array(chain)
            end = spots[members[np.abs(spots[members] - spots[first]).argmax()]]
            spans[members] = np.abs(spots[members] - end).max()
    return spans
