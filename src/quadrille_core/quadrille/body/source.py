"""Finds a robot's description by name or path, and the meshes that it refers to."""

from __future__ import annotations

import itertools
import logging
import os
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import parse_qsl, urlencode
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from quadrille.data import data_root
from quadrille.errors import InputError, unknown_name
from quadrille.packages import package_folders, share_folders

DEFAULT = "default"
EXAMPLE_ROBOTS = {
    "a1": "a1_description/urdf/a1.urdf",
    "anymal_b": "anymal_b_simple_description/robots/anymal.urdf",
    "anymal_c": "anymal_c_simple_description/urdf/anymal.urdf",
    "b1": "b1_description/urdf/b1.urdf",
    "go1": "go1_description/urdf/go1.urdf",
    "go2": "go2_description/urdf/go2.urdf",
    "hyq": "hyq_description/robots/hyq_no_sensors.urdf",
    "solo12": "solo_description/robots/solo12.urdf",
}
MODEL_NAMES = (DEFAULT, *EXAMPLE_ROBOTS)

_log = logging.getLogger(__name__)


def model_name(path: Path, arguments: Mapping[str, str]) -> str:
    """The name by which a file is loaded with those xacro arguments, as in dog.xacro?arm=true."""
    return f"{path}?{urlencode(sorted(arguments.items()))}" if arguments else str(path)


def split_name(name: str) -> tuple[str, dict[str, str]]:
    """The inverse of `model_name`."""
    file, mark, query = name.rpartition("?")
    if not mark or os.path.isfile(name):  # noqa: PTH113 (Path.is_file raises on an overlong name)
        return name, {}
    return file, dict(parse_qsl(query, keep_blank_values=True))


def find_description(name: str) -> Path:
    """The URDF or xacro file that a scenario's `model` means."""
    if name == DEFAULT:
        return data_root() / "urdf" / "quadrille.urdf.xacro"
    if name in EXAMPLE_ROBOTS:
        for share in share_folders():
            if (path := share / "example-robot-data" / "robots" / EXAMPLE_ROBOTS[name]).is_file():
                return path
        raise InputError(f'model "{name}" needs the example-robot-data package. Install it.')
    path = Path(split_name(name)[0])
    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on an overlong name)
        return path.resolve()
    if path.suffix or len(path.parts) > 1:
        raise InputError("no such URDF or xacro file. Check the path.", path)
    raise InputError(f"{unknown_name('model', name, MODEL_NAMES)} Or give the path of a URDF.")


def read_description(path: Path, arguments: Mapping[str, str] | None = None) -> Element:
    """The <robot> element, with macros expanded and every mesh that was found named by its URI."""
    try:
        robot = ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        cause = str(error).rpartition(": line")[0]
        raise InputError(f"not valid XML: {cause}.", path, error.position[0]) from None
    except (OSError, ValueError, LookupError) as error:
        raise InputError(f"cannot be read: {error}", path) from None
    if arguments or path.suffix == ".xacro" or any("xacro" in each.tag for each in robot.iter()):
        from quadrille.body.xacro_files import expand

        robot = ElementTree.fromstring(expand(path, arguments or {}))
    if robot.tag != "robot":
        raise InputError(f"not a URDF: it starts with <{robot.tag}>, not <robot>.", path)
    _locate_meshes(robot, path)
    return robot


def _locate_meshes(robot: Element, path: Path) -> None:
    """Names each mesh by its file, and warns of the collision meshes that are missing."""
    collisions, missing = set(robot.iterfind("link/collision/geometry/mesh")), set()
    for mesh in robot.iter("mesh"):
        if (found := _find_mesh(uri := mesh.get("filename", ""), path.parent)) is not None:
            mesh.set("filename", f"file://{found}")
        elif mesh in collisions:
            missing.add(uri)
    if missing:
        _log.warning(
            f"{path}: warning: the robot may be larger than its footprint, since these collision "
            f"meshes were not found: {', '.join(sorted(missing))}."
        )


def _find_mesh(uri: str, folder: Path) -> Path | None:
    if uri.startswith("package://"):
        package, _, inside = uri.removeprefix("package://").partition("/")
        roots = itertools.chain(package_folders(package, folder), [folder.parent])
    else:
        roots, inside = itertools.chain([folder]), uri.removeprefix("file://")
    return next(((root / inside).resolve() for root in roots if (root / inside).is_file()), None)
