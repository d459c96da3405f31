"""Draws triangles into a picture with no graphics card and no browser."""

from __future__ import annotations

import math
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.report.meshes import Mesh

Pixels = NDArray[np.uint8]  # (height, width, 3)

FIELD_OF_VIEW = 0.5  # rad, from top to bottom
YAW, PITCH = math.pi / 2 + 0.1, 0.78
FILLED = 0.95  # share of the picture that what is framed may take
SUNWARD = np.array([-0.32, -0.42, 1.0])
SHADOW = 0.85  # of the light is left in one
SOLID, SHADE, GLAZE = 0, 1, 2  # ways to paint
FLOOR_MARK, OTHER_MARK = 1, 2


@dataclass(frozen=True, eq=False)
class Lens:
    """A pinhole camera, which projects points of the map into a picture."""

    eye: Array
    axes: Array  # rows: right, down and forward
    size: tuple[int, int]

    @classmethod
    def framing(cls, points: Array, size: tuple[int, int]) -> Lens:
        """The nearest from which all those points (n, 3) are in the picture, and centred."""
        flat = math.cos(PITCH)
        forward = np.array([math.cos(YAW) * flat, math.sin(YAW) * flat, -math.sin(PITCH)])
        right = np.array([math.sin(YAW), -math.cos(YAW), 0.0])
        axes = np.array([right, np.cross(forward, right), forward])
        seen = points @ axes.T
        slopes = FILLED * math.tan(FIELD_OF_VIEW / 2) * np.array([size[0] / size[1], 1.0])
        high = (seen[:, :2] - slopes * seen[:, 2:]).max(axis=0)
        low = (seen[:, :2] + slopes * seen[:, 2:]).min(axis=0)
        return cls(
            np.array([*(high + low) / 2, ((low - high) / 2 / slopes).min()]) @ axes, axes, size
        )

    def project(self, points: Array) -> Array:
        """(..., 3): the column, the row and the nearness, which is one over the depth."""
        seen = (points - self.eye) @ self.axes.T
        nearness = 1 / np.maximum(seen[..., 2:], 1e-3)
        focus = self.size[1] / 2 / math.tan(FIELD_OF_VIEW / 2)
        return np.concatenate(
            [seen[..., :2] * nearness * focus + np.divide(self.size, 2), nearness], -1
        )


class Canvas:
    """A picture with a depth buffer, on which meshes and their shadows are painted."""

    def __init__(self, lens: Lens, background: tuple[int, int, int]) -> None:
        width, height = lens.size
        self.lens, self.pixels = lens, np.full((height, width, 3), background, np.uint8)
        self._nearness = np.zeros((height, width), np.float32)
        self._marks = np.zeros((height, width), np.uint8)

    def copy(self) -> Canvas:
        return deepcopy(self)

    def solid(self, mesh: Mesh, *, floor: bool = False) -> None:
        a, b, c = mesh.triangles.swapaxes(0, 1)
        normals = np.cross(b - a, c - a)
        normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-12)
        normals *= np.sign(np.sum(normals * (self.lens.eye - a), axis=1, keepdims=True))
        sun = np.maximum(normals @ SUNWARD / np.linalg.norm(SUNWARD), 0.0)
        light = 0.66 + 0.1 * normals[:, 2] + 0.3 * sun
        colours = mesh.colours[:, :3] * light[:, None]
        self._paint(mesh.triangles, colours, SOLID, FLOOR_MARK if floor else OTHER_MARK)

    def shadow(self, mesh: Mesh) -> None:
        fallen = mesh.triangles - np.maximum(mesh.triangles[..., 2:], 0.0) * SUNWARD
        self._paint(fallen, mesh.colours[:, :3], SHADE, OTHER_MARK)

    def glaze(self, mesh: Mesh) -> None:
        """Unlit, and hiding nothing."""
        self._paint(mesh.triangles, mesh.colours[:, :3], GLAZE, 0)

    def _paint(self, triangles: Array, colours: Array, way: int, mark: int) -> None:
        corners, paints = self.lens.project(triangles), (colours.clip(0, 1) * 255).astype(np.uint8)
        _fill(self.pixels, self._nearness, self._marks, corners, paints, way, mark)


@compiled
def _fill(
    pixels: Pixels,
    nearness: NDArray[np.float32],
    marks: Pixels,
    corners: Array,
    paints: Pixels,
    way: int,
    mark: int,
) -> None:
    height, width = marks.shape
    for index in range(len(corners)):
        (ax, ay, an), (bx, by, bn), (cx, cy, cn) = corners[index]
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        if abs(area) < 1e-9:
            continue
        left, right = max(int(min(ax, bx, cx)), 0), min(int(max(ax, bx, cx)) + 1, width)
        for row in range(max(int(min(ay, by, cy)), 0), min(int(max(ay, by, cy)) + 1, height)):
            for column in range(left, right):
                b = ((column - ax) * (cy - ay) - (row - ay) * (cx - ax)) / area
                c = ((bx - ax) * (row - ay) - (by - ay) * (column - ax)) / area
                if b < 0 or c < 0 or b + c > 1:
                    continue
                near = an + b * (bn - an) + c * (cn - an)
                if way == SHADE:
                    if marks[row, column] == FLOOR_MARK:
                        marks[row, column] = mark
                        for channel in range(3):
                            pixels[row, column, channel] *= SHADOW
                elif near > nearness[row, column]:
                    for channel in range(3):
                        pixels[row, column, channel] = paints[index, channel]
                    if way == SOLID:
                        nearness[row, column], marks[row, column] = near, mark
