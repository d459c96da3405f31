"""Casts a frame's rays. Each solid meets only the pixels that its outline covers."""

from __future__ import annotations

import math

import numpy as np

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.perception.optics import chained, pixel_tangent, pose_matrix

BOX, WEDGE, BALL = 0.0, 1.0, 2.0  # a wedge rises along its own x
HALF, FORM, RADIUS, SOLID_COLUMNS = 12, 15, 16, 17  # after the top three rows of its pose
CLIP = 1e-3  # m in front of the sensor at which outlines are cut


def solid(frame_from_solid: Array, size: Array | tuple[float, ...], form: float = BOX) -> Array:
    """One row of an array of solids."""
    half = np.divide(size, 2)
    return np.concatenate([frame_from_solid[:3].ravel(), half, (form, math.hypot(*half))])


@compiled
def draw_floor(depths: Array, eye: Array, width: float, height: float, pits: Array) -> None:
    """Fills `depths` (rows, columns) with the plane z = 0, less the boxes `pits`."""
    rows, columns = depths.shape
    for row in range(rows):
        up = pixel_tangent(row, rows, height)
        for column in range(columns):
            left = pixel_tangent(column, columns, width)
            rise = eye[2, 0] + eye[2, 1] * left + eye[2, 2] * up
            depths[row, column] = -eye[2, 3] / min(rise, -1e-9)
    for _ in range(min(len(pits), 2)):  # a ray may leave one pit into another
        draw(depths, eye, width, height, pits, math.inf, True)


@compiled
def draw(
    depths: Array, eye: Array, width: float, height: float, solids: Array, reach: float, cut: bool
) -> None:
    """Shortens the rays that meet a solid, or with `cut` lengthens those that end inside one."""
    rows, columns = depths.shape
    local = np.empty((3, 4))  # solid_from_sensor
    corners = np.empty((8, 3))
    for index in range(len(solids)):
        body = solids[index]
        if not _in_view(body, eye, width, reach):
            continue
        _relate(body, eye, local, corners)
        left_least, left_most, up_least, up_most = _outline(corners)
        first_row, end_row = _span(up_least, up_most, rows, height)
        first_column, end_column = _span(left_least, left_most, columns, width)
        origin, form = (local[0, 3], local[1, 3], local[2, 3]), body[FORM]
        half = (body[HALF], body[HALF + 1], body[HALF + 2])
        nearest = -math.inf if cut else corners[:, 0].min()
        for row in range(first_row, end_row):
            up = pixel_tangent(row, rows, height)
            for column in range(first_column, end_column):
                depth = depths[row, column]
                if depth < nearest:
                    continue
                left = pixel_tangent(column, columns, width)
                ray = (
                    local[0, 0] + local[0, 1] * left + local[0, 2] * up,
                    local[1, 0] + local[1, 1] * left + local[1, 2] * up,
                    local[2, 0] + local[2, 1] * left + local[2, 2] * up,
                )
                enter, leave = _crossing(origin, ray, half, form)
                if cut:
                    if enter - 1e-6 <= depth < leave:
                        depths[row, column] = leave
                elif enter <= leave and leave > 0 and enter < depth:
                    depths[row, column] = max(enter, 0.0)


@compiled
def draw_robots(
    depths: Array, eye: Array, width: float, height: float, reach: float,
    trunks: Array, shapes: Array, viewer: int,
) -> None:  # fmt: skip
    """Draws the robots into a depth frame.

    `trunks` are rows of x, y, z, roll, pitch and yaw; `shapes` their solids, trunk frame.
    """
    placed = np.empty_like(shapes[0])
    own = np.eye(4)
    for robot in range(len(trunks)):
        x, y, z, roll, pitch, yaw = trunks[robot]
        dx, dy = x - eye[0, 3], y - eye[1, 3]
        ahead = dx * eye[0, 0] + dy * eye[1, 0]
        if robot == viewer or dx * dx + dy * dy > reach * reach or ahead < -1.0:
            continue
        map_from_trunk = pose_matrix(x, y, z, roll, pitch, yaw)
        for part in range(len(placed)):
            for k in range(SOLID_COLUMNS):
                placed[part, k] = shapes[robot, part, k]
            for k in range(HALF):
                own[k // 4, k % 4] = placed[part, k]
            pose = chained(map_from_trunk, own)
            for k in range(HALF):
                placed[part, k] = pose[k // 4, k % 4]
        draw(depths, eye, width, height, placed, reach, False)


@compiled
def measured(
    depths: Array, normals: Array, noise: float, growth: float, near: float, reach: float
) -> Array:
    """The depths as the sensor reports them: flat, noisy, and 0 beyond its range."""
    flat = depths.reshape(-1)
    for pixel in range(len(flat)):
        depth = min(flat[pixel], reach)
        noisy = max(depth + normals[pixel] * (noise + growth * depth * depth), near)
        flat[pixel] = noisy if max(depth, noisy) < reach else 0.0
    return flat


@compiled
def _in_view(body: Array, eye: Array, width: float, reach: float) -> bool:
    dx, dy, dz = body[3] - eye[0, 3], body[7] - eye[1, 3], body[11] - eye[2, 3]
    ahead = dx * eye[0, 0] + dy * eye[1, 0] + dz * eye[2, 0]
    aside = abs(dx * eye[0, 1] + dy * eye[1, 1] + dz * eye[2, 1])
    radius = body[RADIUS]
    return bool(-radius < ahead < reach + radius and aside - radius < (ahead + radius) * width)


@compiled
def _relate(body: Array, eye: Array, local: Array, corners: Array) -> None:
    """Fills in the sensor's pose in the solid's frame, and the solid's corners in the sensor's."""
    for i in range(3):
        for j in range(4):
            local[i, j] = 0.0
            for k in range(3):
                local[i, j] += body[4 * k + i] * (eye[k, j] - (body[4 * k + 3] if j == 3 else 0.0))
    for corner in range(8):
        for j in range(3):
            corners[corner, j] = 0.0
            for i in range(3):
                side = body[HALF + i] if corner >> i & 1 else -body[HALF + i]
                corners[corner, j] += local[i, j] * (side - local[i, 3])


@compiled
def _outline(corners: Array) -> tuple[float, float, float, float]:
    """The least and greatest tangents, leftward and upward, of what is in front of the sensor."""
    left_least = up_least = math.inf
    left_most = up_most = -math.inf
    for a in range(8):
        if corners[a, 0] < CLIP:
            continue
        for edge in range(4):
            b = a ^ (1 << edge) if edge < 3 else a
            if b != a and corners[b, 0] >= CLIP:
                continue
            share = 0.0 if b == a else (corners[a, 0] - CLIP) / (corners[a, 0] - corners[b, 0])
            depth = corners[a, 0] if b == a else CLIP
            left = (corners[a, 1] + share * (corners[b, 1] - corners[a, 1])) / depth
            up = (corners[a, 2] + share * (corners[b, 2] - corners[a, 2])) / depth
            left_least, left_most = min(left_least, left), max(left_most, left)
            up_least, up_most = min(up_least, up), max(up_most, up)
    return left_least, left_most, up_least, up_most


@compiled
def _span(least: float, most: float, count: int, spread: float) -> tuple[int, int]:
    """The first pixel whose tangent is between those, and the one after the last."""
    first = (1 - min(max(most / spread, -1.0), 1.0)) * count / 2
    last = (1 - min(max(least / spread, -1.0), 1.0)) * count / 2
    return int(first + 0.499), min(int(last + 0.501), count)


Triple = tuple[float, float, float]


@compiled
def _crossing(origin: Triple, ray: Triple, half: Triple, form: float) -> tuple[float, float]:
    """The depths at which a ray enters and leaves a solid. It misses if they are out of order."""
    if form == BALL:
        a = ray[0] ** 2 + ray[1] ** 2 + ray[2] ** 2
        b = origin[0] * ray[0] + origin[1] * ray[1] + origin[2] * ray[2]
        square = b * b - a * (origin[0] ** 2 + origin[1] ** 2 + origin[2] ** 2 - half[0] ** 2)
        if square < 0:
            return math.inf, -math.inf
        return (-b - math.sqrt(square)) / a, (-b + math.sqrt(square)) / a
    enter, leave = -math.inf, math.inf
    for axis in range(3):
        inverse = 1.0 / (ray[axis] + 1e-15)
        low, high = (-half[axis] - origin[axis]) * inverse, (half[axis] - origin[axis]) * inverse
        enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
    if form == WEDGE:
        slope = half[2] / half[0]
        closing = ray[2] - slope * ray[0] + 1e-15
        at = (slope * origin[0] - origin[2]) / closing
        return (max(enter, at), leave) if closing < 0 else (enter, min(leave, at))
    return enter, leave
