"""Reads a Gazebo SDF world made of primitive shapes as obstacles, each a box on the floor."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

import numpy as np
import shapely

from quadrille.errors import InputError
from quadrille.geometry import Array, Point, Pose2
from quadrille.spatial import CORNERS, join_pose, matrix
from quadrille.text import read_text
from quadrille.world.scenario import Grid, Obstacle, Shape

MAX_BYTES = 20_000_000
MAX_TAGS = 600_000
MAX_DEPTH = 32  # of models within models
MARGIN = 10.0  # m of open floor round everything, since an SDF world has no edge
RESOLUTION = 0.05  # m
HEADROOM = 0.9  # m; robots walk under what is higher
FLUSH = 0.005  # m; what is no higher is the floor
SLENDER = 0.15  # m of radius, up to which a round shape is read as a square, not an octagon
NAMES_LISTED = 8
_SCENERY = re.compile(r"(^|/)(sun|ground[ _]plane)/?$", re.IGNORECASE)


class _UnreadableError(Exception):
    """What a model has that cannot be read."""


@dataclass(frozen=True, eq=False)
class _Solid:
    world_from_solid: Array
    size: Array
    round: bool


def read_sdf_world(path: Path, skipped: Collection[str] = ()) -> tuple[Obstacle, ...]:
    """The obstacles of an SDF world, less the `skipped`. An unreadable model is an InputError."""
    world = _world_element(path)
    saved = {model.get("name"): model for model in world.iterfind("state/model")}
    obstacles: list[Obstacle] = []
    unread = []
    for element in world:
        name = (
            element.get("name") or element.findtext("name") or element.findtext("uri", "").strip()
        )
        if element.tag not in ("model", "include", "actor", "population") or name in skipped:
            continue
        try:
            boxes = [
                box for solid in _top_solids(element, saved.get(name)) for box in _boxes(solid)
            ]
        except _UnreadableError as error:
            unread.append(f'"{name}" ({error})')
            continue
        for number, (size, at) in enumerate(boxes):
            obstacles.append(Obstacle(f"{name}_{number}" if number else name, Shape.BOX, size, at))
    if unread:
        more = f" and {len(unread) - NAMES_LISTED} more" if len(unread) > NAMES_LISTED else ""
        raise InputError(
            f"cannot read {', '.join(unread[:NAMES_LISTED])}{more}. Give each a primitive "
            'collision shape, or list its name under "world_skips" in the scenario.',
            path,
        )
    return tuple(obstacles)


def open_floor(obstacles: Iterable[Obstacle], points: Iterable[Point]) -> tuple[Pose2, Point]:
    """The corner and the size of a floor that reaches well beyond all of them."""
    discs = np.array(
        [(*p, 0.0) for p in points] + [(*o.at[:2], math.hypot(*o.size[:2]) / 2) for o in obstacles]
    )
    low = np.floor((discs[:, :2] - discs[:, 2:]).min(axis=0) - MARGIN)
    length, width = np.ceil((discs[:, :2] + discs[:, 2:]).max(axis=0) + MARGIN) - low
    return Pose2(*low.tolist()), (float(length), float(width))


def free_grid(corner: Pose2, size: Point) -> Grid:
    shape = (round(size[1] / RESOLUTION), round(size[0] / RESOLUTION))
    return Grid(np.zeros(shape, np.int8), RESOLUTION, corner)


def _world_element(path: Path) -> Element:
    text = read_text(path, MAX_BYTES).lstrip()
    if "<!ENTITY" in text or text.count("<") > 2 * MAX_TAGS:
        raise InputError(
            f"an SDF world may have no XML entities, and {MAX_TAGS} tags at most.", path
        )
    # Gazebo takes prefixes such as gz: without their namespaces.
    text = re.sub(r"(</?\w+):(?=\w)|(\s\w+):(?=\w+\s*=\s*[\"'])", r"\1\2_", text)
    try:
        world = fromstring(re.sub(r"^<\?xml[^>]*>", "", text)).find("world")
    except ParseError as error:
        raise InputError(f"this is not XML: {error}.", path, error.position[0]) from None
    if world is None:
        raise InputError("there is no <world> in its <sdf>. A model alone is not a world.", path)
    return world


def _top_solids(element: Element, saved: Element | None) -> Iterator[_Solid]:
    """A saved state overrides where a model stands, and its scale."""
    if element.tag == "include" and _SCENERY.search(element.findtext("uri", "").strip()):
        return
    if element.tag != "model":
        raise _UnreadableError(f"an <{element.tag}>")
    placed = saved if saved is not None and saved.find("pose") is not None else element
    scale = np.ones(3) if saved is None else _numbers(saved, "scale", (1.0, 1.0, 1.0))
    if (scale != 1).any():
        raise _UnreadableError("scaled in the saved <state>")
    yield from _solids(element, _pose(placed, ("world",)), 0)


def _solids(model: Element, world_from_model: Array, depth: int) -> Iterator[_Solid]:
    if model.find("include") is not None or depth > MAX_DEPTH:
        raise _UnreadableError("an <include>" if depth <= MAX_DEPTH else "nested too deeply")
    for link in model.iterfind("link"):
        world_from_link = world_from_model @ _pose(link, ("__model__",))
        for collision in link.iterfind("collision"):
            placed = world_from_link @ _pose(collision, (link.get("name", ""),))
            for shape in collision.iterfind("geometry/*"):
                if (size := _size(shape, placed)) is not None:
                    yield _Solid(placed, size, shape.tag != "box" and size[0] == size[1])
    for inner in model.iterfind("model"):
        yield from _solids(inner, world_from_model @ _pose(inner, ("__model__",)), depth + 1)


def _size(shape: Element, placed: Array) -> Array | None:
    """Of the box round it; None for the ground."""
    if shape.tag == "box":
        return _numbers(shape, "size", (1.0, 1.0, 1.0))
    if shape.tag == "ellipsoid":
        return 2 * _numbers(shape, "radii", (1.0, 1.0, 1.0))
    if shape.tag in ("cylinder", "cone", "capsule", "sphere"):
        (radius,), (length,) = _numbers(shape, "radius", (0.5,)), _numbers(shape, "length", (1.0,))
        height = {"sphere": 2 * radius, "capsule": length + 2 * radius}.get(shape.tag, length)
        return np.array([2 * radius, 2 * radius, height])
    if shape.tag == "plane":
        normal = placed[:3, :3] @ _numbers(shape, "normal", (0.0, 0.0, 1.0))
        if abs(placed[2, 3]) > FLUSH or math.hypot(normal[0], normal[1]) > 1e-3 * normal[2]:
            raise _UnreadableError("a <plane> that is not the floor")
    elif shape.tag != "empty":
        raise _UnreadableError(f"a <{shape.tag}>")
    return None


def _numbers(parent: Element, tag: str, default: tuple[float, ...]) -> Array:
    words = (parent.findtext(tag) or "").split()
    try:
        numbers = np.array([float(word) for word in words] or default)
    except ValueError:
        numbers = np.empty(0)
    if len(numbers) != len(default) or not (np.abs(numbers) < 1e6).all():
        raise _UnreadableError(f"its <{tag}> is not {len(default)} finite numbers")
    return numbers


def _pose(element: Element, parents: tuple[str, ...]) -> Array:
    if (pose := element.find("pose")) is None:
        return np.eye(4)
    if (frame := pose.get("relative_to") or pose.get("frame")) and frame not in parents:
        raise _UnreadableError(f'a pose relative to "{frame}"')
    if pose.get("rotation_format") == "quat_xyzw":
        numbers = _numbers(element, "pose", (0.0,) * 6 + (1.0,))
        if not numbers[3:].any():
            raise _UnreadableError("a quaternion of zeros")
        return join_pose(numbers[:3], numbers[3:] / math.hypot(*numbers[3:]))
    numbers = _numbers(element, "pose", (0.0,) * 6)
    degrees = pose.get("degrees") in ("true", "1")
    return matrix(*numbers[:3], *(np.radians(numbers[3:]) if degrees else numbers[3:]))


def _boxes(solid: _Solid) -> Iterator[tuple[tuple[float, float, float], Pose2]]:
    """Boxes from the floor that together hold the solid."""
    rotation, centre = solid.world_from_solid[:3, :3], solid.world_from_solid[:3, 3]
    corners = (CORNERS * solid.size) @ rotation.T + centre
    top = float(corners[:, 2].max())
    if (solid.size <= 0).any():
        raise _UnreadableError("a shape with no size")
    if top <= FLUSH or corners[:, 2].min() >= HEADROOM:
        return
    if solid.round and abs(rotation[2, 2]) > 0.9999 and solid.size[0] > 2 * SLENDER:
        across = float(solid.size[0])
        for turn in range(4):
            at = Pose2(float(centre[0]), float(centre[1]), turn * math.pi / 4)
            yield (across, across * math.tan(math.pi / 8), top), at
        return
    outline = shapely.oriented_envelope(shapely.MultiPoint(corners[:, :2]))
    a, b, c = shapely.get_coordinates(outline)[:3]
    x, y = ((a + c) / 2).tolist()
    yield (math.dist(a, b), math.dist(b, c), top), Pose2(x, y, math.atan2(b[1] - a[1], b[0] - a[0]))
