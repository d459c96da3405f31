"""Reads a Gazebo SDF world as obstacles, each a box on the floor."""

from __future__ import annotations

import functools
import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np
import shapely

from quadrille.errors import InputError
from quadrille.geometry import Array, Point, Pose2
from quadrille.spatial import CORNERS, to_parent
from quadrille.world.mesh_slices import HEADROOM, Box, read_triangles, sliced
from quadrille.world.scenario import Grid, Obstacle, Shape
from quadrille.world.sdf_files import SdfFiles, UnreadableError, numbers
from quadrille.world.sdf_frames import Scope, stated_pose

MAX_DEPTH = 32  # of models within models
MARGIN = 10.0  # m of open floor round everything, since an SDF world has no edge
RESOLUTION = 0.05  # m
FLUSH = 0.005  # m; what is no higher is the floor
SLENDER = 0.15  # m of radius, up to which a round shape is read as a square, not an octagon
MODELS = ("model", "include", "actor", "population")
UNSCALED = (1.0, 1.0, 1.0)
_SCENERY = re.compile(r"(^|/)(sun|ground( |_|%20)plane)/?$", re.IGNORECASE)


def read_sdf_world(path: Path, skipped: Collection[str] = ()) -> tuple[Obstacle, ...]:
    """The obstacles of an SDF world, less the `skipped`. An unreadable model is an InputError."""
    reader = _WorldReader(path, skipped)
    obstacles = tuple(reader.obstacles())
    if reader.unread:
        listed = (f"{', '.join(names)} ({cause})" for cause, names in reader.unread.items())
        raise InputError(
            f"cannot read {', '.join(listed)}. Put what was not found under models/ beside the "
            'world or in GZ_SIM_RESOURCE_PATH, or list the names under "world_skips".',
            path,
        )
    return obstacles


def open_floor(obstacles: Iterable[Obstacle], points: Iterable[Point]) -> tuple[Pose2, Point]:
    """The corner and the size of a floor that reaches well beyond them all, or the origin."""
    rows = [(*p, 0.0) for p in points]
    rows += [(*o.at[:2], math.hypot(*o.size[:2]) / 2) for o in obstacles]
    discs = np.array(rows or [(0.0, 0.0, 0.0)])
    low = np.floor((discs[:, :2] - discs[:, 2:]).min(axis=0) - MARGIN)
    length, width = np.ceil((discs[:, :2] + discs[:, 2:]).max(axis=0) + MARGIN) - low
    return Pose2(*low.tolist()), (float(length), float(width))


def free_grid(corner: Pose2, size: Point) -> Grid:
    shape = (round(size[1] / RESOLUTION), round(size[0] / RESOLUTION))
    return Grid(np.zeros(shape, np.int8), RESOLUTION, corner)


class _WorldReader:
    """Reads all that it can of a world, and notes the models that it cannot."""

    def __init__(self, path: Path, skipped: Collection[str]) -> None:
        self._files, self._skipped = SdfFiles(path), set(skipped)
        self._triangles = functools.cache(read_triangles)
        self.unread: dict[str, dict[str, None]] = defaultdict(dict)  # names in order, by cause

    def obstacles(self) -> Iterator[Obstacle]:
        """Those of every model. A saved state overrides where a model stands, and its scale."""
        self._write_out(element := self._files.world(), ())
        saved = {model.get("name"): model for model in element.iterfind("state/model")}
        for model, scope in (world := Scope(element)).models.items():
            name = model.get("name", "")
            with self._noting((name,)):
                state = saved.get(name, Element("model"))
                pose = world.pose_of(model) if state.find("pose") is None else stated_pose(state)
                boxes = self._boxes(scope, (name,), pose, numbers(state, "scale", UNSCALED))
                for number, (size, at) in enumerate(boxes):
                    yield Obstacle(f"{name}_{number}" if number else name, Shape.BOX, size, at)

    @contextmanager
    def _noting(self, names: tuple[str, ...]) -> Iterator[None]:
        try:
            yield
        except UnreadableError as error:
            self.unread[str(error)][f'"{"::".join(names)}"'] = None

    def _write_out(self, parent: Element, outer: tuple[str, ...]) -> None:
        """Puts its model in place of each include, and drops what is skipped or unreadable."""
        kept = [each for each in parent if each.tag not in MODELS]
        for child in (each for each in parent if each.tag in MODELS):
            uri = child.findtext("uri", "").strip()
            names = (*outer, child.get("name") or child.findtext("name", "").strip() or uri)
            if _SCENERY.search(uri) or self._is_skipped(names):
                continue
            with self._noting(names):
                model = self._files.included(child) if child.tag == "include" else child
                names = (*outer, model.get("name", ""))
                if model.tag == "light" or self._is_skipped(names):
                    continue
                if model.tag != "model" or len(outer) > MAX_DEPTH:
                    raise UnreadableError(
                        "nested too deeply" if model.tag == "model" else f"<{model.tag}>"
                    )
                self._write_out(model, names)
                kept.append(model)
        parent[:] = kept

    def _is_skipped(self, names: tuple[str, ...]) -> bool:
        return not self._skipped.isdisjoint("::".join(names[i:]) for i in range(len(names)))

    def _boxes(
        self, scope: Scope, names: tuple[str, ...], world_from_model: Array, scale: Array
    ) -> Iterator[Box]:
        for link in scope.element.iterfind("link"):
            for collision in link.iterfind("collision"):
                with self._noting(names):
                    placed = world_from_model @ scope.pose_of(collision, link.get("name", ""))
                    for shape in collision.iterfind("geometry/*"):
                        yield from self._shape(shape, placed, scale)
        for model, inner in scope.models.items():
            with self._noting(within := (*names, model.get("name", ""))):
                yield from self._boxes(
                    inner, within, world_from_model @ scope.pose_of(model), scale
                )

    def _shape(self, shape: Element, placed: Array, scale: Array) -> Iterator[Box]:
        if shape.tag == "mesh":
            if shape.find("submesh") is not None:
                raise UnreadableError("a <submesh>")
            triangles = self._triangles(self._files.find(shape.find("uri")))
            corners = triangles.reshape(-1, 3) * scale * numbers(shape, "scale", UNSCALED)
            yield from sliced(to_parent(placed, corners).reshape(-1, 3, 3))
        elif (size := _size(shape, placed)) is not None:
            size = size * scale
            yield from _primitive_boxes(placed, size, shape.tag != "box" and size[0] == size[1])


def _size(shape: Element, placed: Array) -> Array | None:
    """Of the box round it; None for the ground."""
    if shape.tag == "box":
        return numbers(shape, "size", (1.0, 1.0, 1.0))
    if shape.tag == "ellipsoid":
        return 2 * numbers(shape, "radii", (1.0, 1.0, 1.0))
    if shape.tag in ("cylinder", "cone", "capsule", "sphere"):
        (radius,), (length,) = numbers(shape, "radius", (0.5,)), numbers(shape, "length", (1.0,))
        height = {"sphere": 2 * radius, "capsule": length + 2 * radius}.get(shape.tag, length)
        return np.array([2 * radius, 2 * radius, height])
    if shape.tag == "plane":
        normal = placed[:3, :3] @ numbers(shape, "normal", (0.0, 0.0, 1.0))
        if abs(placed[2, 3]) > FLUSH or math.hypot(normal[0], normal[1]) > 1e-3 * normal[2]:
            raise UnreadableError("a <plane> that is not the floor")
    elif shape.tag != "empty":
        raise UnreadableError(f"a <{shape.tag}>")
    return None


def _primitive_boxes(world_from_solid: Array, size: Array, is_round: bool) -> Iterator[Box]:
    """Boxes from the floor that together hold a primitive shape."""
    rotation, centre = world_from_solid[:3, :3], world_from_solid[:3, 3]
    corners = (CORNERS * size) @ rotation.T + centre
    top = float(corners[:, 2].max())
    if (size <= 0).any():
        raise UnreadableError("a shape with no size")
    if top <= FLUSH or corners[:, 2].min() >= HEADROOM:
        return
    if is_round and abs(rotation[2, 2]) > 0.9999 and size[0] > 2 * SLENDER:
        across = float(size[0])
        for turn in range(4):
            at = Pose2(float(centre[0]), float(centre[1]), turn * math.pi / 4)
            yield (across, across * math.tan(math.pi / 8), top), at
        return
    outline = shapely.oriented_envelope(shapely.MultiPoint(corners[:, :2]))
    a, b, c = shapely.get_coordinates(outline)[:3]
    x, y = ((a + c) / 2).tolist()
    yield (math.dist(a, b), math.dist(b, c), top), Pose2(x, y, math.atan2(b[1] - a[1], b[0] - a[0]))
