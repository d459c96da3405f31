"""How well a shape explains a frame's returns. A pose is x, y, z and yaw, of the shape's centre."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.spatial import pose_at, to_child

HALO = 0.015  # m: the shell round a shape in which there should be nothing, but for its support
CROWDING_COST = 0.4  # of a return in that shell, against 1 for a ray that passes through the shape
FINEST = 0.0005  # m: the last step of a refinement


class Pattern(NamedTuple):
    """The shape of a sought object, in the form that compiled code takes."""

    parts: Array  # boxes: rows of centre and half size
    ball: bool
    half: tuple[float, float, float]  # of its length, width and height
    radius: float
    period: float  # rad of yaw after which it looks the same
    tolerance: float  # m


@compiled
def _distance(parts: Array, ball: bool, x: float, y: float, z: float) -> float:
    """From a point of the shape's frame to its surface; negative inside."""
    if ball:
        return math.sqrt(x * x + y * y + z * z) - float(parts[0, 3])
    least = math.inf
    for part in range(len(parts)):
        a = abs(x - parts[part, 0]) - parts[part, 3]
        b = abs(y - parts[part, 1]) - parts[part, 4]
        c = abs(z - parts[part, 2]) - parts[part, 5]
        outside = math.sqrt(max(a, 0.0) ** 2 + max(b, 0.0) ** 2 + max(c, 0.0) ** 2)
        least = min(least, outside + min(max(a, b, c), 0.0))
    return least


Triple = tuple[float, float, float]


@compiled
def _entry(parts: Array, ball: bool, eye: Triple, end: Triple) -> float:
    """The share of the way to a return at which its ray meets the shape, or infinity."""
    ray = (end[0] - eye[0], end[1] - eye[1], end[2] - eye[2])
    if ball:
        a = ray[0] ** 2 + ray[1] ** 2 + ray[2] ** 2
        b = eye[0] * ray[0] + eye[1] * ray[1] + eye[2] * ray[2]
        square = b * b - a * (eye[0] ** 2 + eye[1] ** 2 + eye[2] ** 2 - parts[0, 3] ** 2)
        return (-b - math.sqrt(square)) / a if square > 0 else math.inf
    first = math.inf
    for part in range(len(parts)):
        enter, leave = 0.0, math.inf
        for axis in range(3):
            middle, inverse = parts[part, axis] - eye[axis], 1.0 / (ray[axis] + 1e-15)
            low = (middle - parts[part, 3 + axis]) * inverse
            high = (middle + parts[part, 3 + axis]) * inverse
            enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
        if enter <= leave:
            first = min(first, enter)
    return first


@compiled
def assess(
    pattern: Pattern, points: Array, origin: Array, pose: Array
) -> tuple[float, int, int, int, int]:
    """A score, and how many rays end on the shape, pass through, stop short, and end beside it."""
    cos, sin, tolerance = math.cos(pose[3]), math.sin(pose[3]), pattern.tolerance
    parts, ball = pattern.parts, pattern.ball
    dx, dy = origin[0] - pose[0], origin[1] - pose[1]
    eye = (cos * dx + sin * dy, cos * dy - sin * dx, origin[2] - pose[2])
    score, on, through, short, beside = 0.0, 0, 0, 0, 0
    for index in range(len(points)):
        dx, dy = points[index, 0] - pose[0], points[index, 1] - pose[1]
        end = (cos * dx + sin * dy, cos * dy - sin * dx, points[index, 2] - pose[2])
        gap, entry = abs(_distance(parts, ball, *end)), _entry(parts, ball, eye, end)
        raised = end[2] > tolerance - pattern.half[2]
        if gap < tolerance and entry < 1:  # a return on its far side has come through it
            back = (1 - entry) / 2
            x, y = end[0] + back * (eye[0] - end[0]), end[1] + back * (eye[1] - end[1])
            gap = max(gap, -_distance(parts, ball, x, y, end[2] + back * (eye[2] - end[2])))
        if gap < tolerance:
            if raised:
                on += entry < math.inf
                score += (1.0 if entry < math.inf else 0.5) * (1 - (gap / tolerance) ** 2)
        elif entry < 1:
            through += 1
        else:
            short += entry < math.inf
            beside += raised and gap < tolerance + HALO
    return score - through - CROWDING_COST * beside, on, through, short, beside


def overrun(pattern: Pattern, points: Array, origin: Array, pose: Array) -> int:
    """How many returns carry one of the visible faces on, sideways, beyond its edge.

    Those of a wall that merely crosses a face's plane do not count, nor does what is stacked.
    """
    tolerance, half = pattern.tolerance, np.array(pattern.half)
    turn = pose_at(pose[:3], pose[3])
    eye, local = to_child(turn, origin), to_child(turn, points)
    count = 0
    for axis in () if pattern.ball else np.flatnonzero(np.abs(eye) > half):
        out = local[:, axis] * np.sign(eye[axis]) - half[axis]
        beyond = np.max([np.abs(local[:, k]) - half[k] for k in (0, 1) if k != axis], axis=0)
        level = (axis == 2) | (np.abs(local[:, 2] - tolerance / 2) < half[2] - tolerance / 2)
        flush = (
            level
            & (np.abs(beyond - tolerance - HALO) < HALO)
            & (np.abs(out + tolerance / 2) < 1.5 * tolerance)
        )
        across = np.delete(local, axis, axis=1)
        walls = KDTree(across[np.abs(out - tolerance - HALO) < HALO])
        count += int((walls.query(across[flush])[0] > 2 * tolerance).sum())
    return count


@compiled
def refine(pattern: Pattern, points: Array, origin: Array, start: Array, step: float) -> Array:
    """A compass search, along the shape's own axes."""
    pose, trial = start.copy(), start.copy()
    best = assess(pattern, points, origin, pose)[0]
    for _ in range(60):
        improved = False
        for move in range(8):
            amount, axis = step / 2 if move % 2 else -step / 2, move // 2
            heading = pose[3] + axis * math.pi / 2
            trial[0] = pose[0] + (amount * math.cos(heading) if axis < 2 else 0.0)
            trial[1] = pose[1] + (amount * math.sin(heading) if axis < 2 else 0.0)
            trial[2] = pose[2] + (amount if axis == 2 else 0.0)
            trial[3] = pose[3] + (amount / pattern.radius if axis == 3 else 0.0)
            score = assess(pattern, points, origin, trial)[0]
            if score > best:
                best, improved, pose, trial = score, True, trial, pose
        if not improved:
            step /= 2
            if step < 2 * FINEST:
                break
    return pose


@compiled
def vote(
    pattern: Pattern, points: Array, x: float, y: float, z: float, radius: float, step: float
) -> Array:
    """For each place on a grid, the pose at its best yaw, and a rough score."""
    count, slack = int(radius / step) + 1, pattern.tolerance + step / 2
    yaws = 1 if pattern.ball else int(pattern.period * pattern.radius / step / 1.5) + 4
    votes = np.zeros(((2 * count + 1) ** 2, 5))
    near, parts = np.empty_like(points), pattern.parts
    for place in range(len(votes)):
        dx, dy = (place // (2 * count + 1) - count) * step, (place % (2 * count + 1) - count) * step
        votes[place, 0], votes[place, 1], votes[place, 2] = x + dx, y + dy, z
        nearby = 0
        for index in range(len(points) if math.hypot(dx, dy) <= radius + step else 0):
            a, b = points[index, 0] - x - dx, points[index, 1] - y - dy
            if a * a + b * b < (pattern.radius + slack + HALO) ** 2:
                near[nearby, 0], near[nearby, 1], near[nearby, 2] = a, b, points[index, 2] - z
                nearby += 1
        stride = nearby // 150 + 1
        for turn in range(yaws):
            yaw = pattern.period * turn / yaws
            cos, sin, score = math.cos(yaw), math.sin(yaw), 0.0
            for index in range(0, nearby, stride):
                a, b = near[index, 0], near[index, 1]
                gap = _distance(
                    parts, pattern.ball, cos * a + sin * b, cos * b - sin * a, near[index, 2]
                )
                if gap < slack + HALO:
                    score += stride * max(1 - (gap / slack) ** 2, -1.5)
            if score > votes[place, 4]:
                votes[place, 3], votes[place, 4] = yaw, score
    return votes


@compiled
def _miss(points: Array, index: int, origin: Array, spot: Array) -> tuple[float, float]:
    """How far a ray's line passes from a spot, and how far past the spot its return is."""
    length = along = square = 0.0
    for axis in range(3):
        ray, offset = points[index, axis] - origin[axis], spot[axis] - origin[axis]
        length, along, square = length + ray * ray, along + ray * offset, square + offset * offset
    length = math.sqrt(length) + 1e-12
    along = max(along / length, 0.0)
    return math.sqrt(max(square - along * along, 0.0)), length - along


@compiled
def rays_near(points: Array, origin: Array, spot: Array, radius: float) -> Array:
    """The returns whose rays, were nothing in the way, would pass through a ball."""
    kept = np.empty(len(points), np.bool_)
    for index in range(len(points)):
        kept[index] = _miss(points, index, origin, spot)[0] < radius
    return points[kept]


@compiled
def hidden_share(points: Array, origin: Array, spots: Array, radius: float) -> float:
    """Of the spots, that no ray comes within `radius` of."""
    hidden = len(spots)
    for spot in spots:
        for index in range(len(points)):
            miss, past = _miss(points, index, origin, spot)
            if miss < radius and past > -radius:
                hidden -= 1
                break
    return hidden / len(spots)
