"""The shapes that a URDF gives its links."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from xml.etree.ElementTree import Element, ParseError, iterparse

import numpy as np

from quadrille.body.tree import name_of, numbers
from quadrille.errors import InputError
from quadrille.geometry import Array
from quadrille.spatial import CORNERS, matrix, to_parent

GREY = (0.6, 0.6, 0.6, 1.0)


@dataclass(frozen=True, eq=False)
class Solid:
    """A visual or collision shape."""

    link: str
    kind: str  # box, cylinder (along z), sphere or mesh
    size: Array  # m, along its own axes; for a mesh, its scale
    link_from_solid: Array  # (4, 4)
    colour: tuple[float, ...] = GREY  # red, green, blue and alpha
    mesh: Path | None = None

    def points(self) -> Array:
        """Points (n, 3) of its own frame whose hull holds the shape."""
        return (CORNERS if self.mesh is None else _vertices(self.mesh)) * self.size

    def outline(self) -> Array:
        """Those points in the link's frame."""
        return to_parent(self.link_from_solid, self.points())


def origin_of(element: Element) -> Array:
    """The (4, 4) pose that an element's <origin> states."""
    origin, zeros = element.find("origin"), (0.0, 0.0, 0.0)
    return matrix(*numbers(origin, "xyz", zeros), *numbers(origin, "rpy", zeros))


def read_solids(robot: Element, role: Literal["visual", "collision"]) -> tuple[Solid, ...]:
    """Every link's shapes, less the meshes whose files are missing."""
    colours = {
        name_of(material): numbers(stated, "rgba", GREY)
        for material in robot.iter("material")
        if (stated := material.find("color")) is not None
    }
    solids = []
    for link in robot.findall("link"):
        for element in link.findall(role):
            material = element.find("material")
            colour = GREY if material is None else colours.get(name_of(material), GREY)
            for shape in element.findall("geometry/*"):
                file = Path(shape.get("filename", "").removeprefix("file://"))
                mesh = file if shape.tag == "mesh" else None
                if mesh is None or mesh.is_file():
                    pose = origin_of(element)
                    solids.append(Solid(name_of(link), shape.tag, _size(shape), pose, colour, mesh))
    return tuple(solids)


def _size(shape: Element) -> Array:
    if shape.tag == "box":
        return np.array(numbers(shape, "size", (0.0, 0.0, 0.0)))
    if shape.tag == "mesh":
        return np.array(numbers(shape, "scale", (1.0, 1.0, 1.0)))
    diameter = 2 * numbers(shape, "radius", (0.0,))[0]
    return np.array([diameter, diameter, *numbers(shape, "length", (diameter,))])


@functools.cache
def _vertices(mesh: Path) -> Array:
    import coal

    return np.array(coal.MeshLoader().load(str(mesh)).vertices() * _unit(mesh), dtype=float)


def _unit(mesh: Path) -> float:
    """The metres in one unit of a mesh. A COLLADA file states them, and coal ignores that."""
    if mesh.suffix.lower() != ".dae":
        return 1.0
    try:
        with mesh.open("rb") as file:
            header = next((e for _, e in iterparse(file) if e.tag.endswith("asset")), None)
    except ParseError as error:
        raise InputError(f"not valid XML: {error}.", mesh) from None
    return numbers(None if header is None else header.find("{*}unit"), "meter", (1.0,))[0]
