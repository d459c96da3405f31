"""Finds a robot's description by name or path, and the meshes that it refers to."""

from __future__ import annotations

import functools
import os
import sys
import sysconfig
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from quadrille.data import data_root
from quadrille.errors import InputError, unknown_name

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


def find_description(name: str) -> Path:
    """The URDF or xacro file that a scenario's `model` means."""
    if name == DEFAULT:
        return data_root() / "urdf" / "quadrille.urdf.xacro"
    if name in EXAMPLE_ROBOTS:
        for share in _share_folders():
            if (path := share / "example-robot-data" / "robots" / EXAMPLE_ROBOTS[name]).is_file():
                return path
        raise InputError(f'model "{name}" needs the example-robot-data package. Install it.')
    path = Path(name)
    if os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on an overlong name)
        return path.resolve()
    if path.suffix or len(path.parts) > 1:
        raise InputError("no such URDF or xacro file. Check the path.", path)
    raise InputError(f"{unknown_name('model', name, MODEL_NAMES)} Or give the path of a URDF.")


def read_description(path: Path) -> Element:
    """The <robot> element, with macros expanded and every mesh that was found named by its URI."""
    try:
        robot = ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        cause = str(error).rpartition(": line")[0]
        raise InputError(f"not valid XML: {cause}.", path, error.position[0]) from None
    except (OSError, ValueError, LookupError) as error:
        raise InputError(f"cannot be read: {error}", path) from None
    if path.suffix == ".xacro" or any("xacro" in element.tag for element in robot.iter()):
        robot = _expand(path)
    if robot.tag != "robot":
        raise InputError(f"not a URDF: it starts with <{robot.tag}>, not <robot>.", path)
    for mesh in robot.iter("mesh"):
        if (found := _find_mesh(mesh.get("filename", ""), path.parent)) is not None:
            mesh.set("filename", f"file://{found}")
    return robot


def _expand(path: Path) -> Element:
    import xacro

    # xacro opens files in the locale's encoding. As bytes, each is read in the one it declares.
    vars(xacro)["open"] = functools.partial(open, mode="rb")
    try:
        return ElementTree.fromstring(xacro.process_file(str(path)).toxml())
    except Exception as error:  # xacro evaluates expressions, which can raise anything
        raise InputError(f"xacro cannot expand it: {error}", path) from None
    finally:
        vars(xacro).pop("open", None)


def _share_folders() -> list[Path]:
    prefixes: list[str | Path] = [
        sys.prefix,
        Path(sysconfig.get_path("purelib"), "cmeel.prefix"),
        *filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)),
    ]
    return [Path(prefix, "share") for prefix in prefixes]


def _find_mesh(uri: str, folder: Path) -> Path | None:
    if uri.startswith("package://"):
        package, _, inside = uri.removeprefix("package://").partition("/")
        candidates = [root / package / inside for root in (*folder.parents, *_share_folders())]
        candidates.append(folder.parent / inside)  # a checkout under another folder name
    else:
        candidates = [folder / uri.removeprefix("file://")]
    return next((path.resolve() for path in candidates if path.is_file()), None)
