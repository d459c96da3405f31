"""Reads the XML of an SDF world, and finds the files that it names. Nothing is downloaded."""

from __future__ import annotations

import copy
import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError, fromstring

import numpy as np

from quadrille.errors import InputError
from quadrille.geometry import Array
from quadrille.packages import package_folders, path_variable
from quadrille.text import read_text

MAX_BYTES = 20_000_000
MAX_TAGS = 600_000  # with every include written out
FOLDERS_ABOVE = 3  # the world's, in which models are looked for
PATH_VARIABLES = (
    "GZ_SIM_RESOURCE_PATH",
    "IGN_GAZEBO_RESOURCE_PATH",
    "GAZEBO_MODEL_PATH",
    "SDF_PATH",
)
FOLDER = "folder"  # the attribute that each <uri> is given: where its own file is


class UnreadableError(Exception):
    """What a model has that cannot be read."""


class SdfFiles:
    """A world's file, and those that it includes."""

    def __init__(self, path: Path) -> None:
        self._path, self._tags = path, 0
        self._parsed: dict[Path, Element] = {}
        near = list(path.resolve().parents)[: FOLDERS_ABOVE + 1]
        self._roots = [
            *(folder for variable in PATH_VARIABLES for folder in path_variable(variable)),
            *(root for folder in near for root in (folder / "models", folder)),
            Path.home() / ".gazebo" / "models",
        ]

    def world(self) -> Element:
        if (world := _parse(self._path).find("world")) is None:
            message = "there is no <world> in its <sdf>. A model alone is not a world."
            raise InputError(message, self._path)
        return world

    def included(self, include: Element) -> Element:
        """The model or light that an <include> stands for, named and placed as it says."""
        path = self.find(include.find("uri"))
        try:
            if path not in self._parsed:
                self._parsed[path] = _parse(_model_file(path) if path.is_dir() else path)
        except InputError as error:
            raise UnreadableError(str(error).rstrip(".")) from None
        root = self._parsed[path]
        if root.tag != "sdf" or not len(root):
            raise UnreadableError(f"{path.name} is not an SDF model")
        self._tags += sum(1 for _ in root.iter())
        if self._tags > MAX_TAGS:
            raise InputError(f"its includes come to more than {MAX_TAGS} tags.", self._path)
        model = copy.deepcopy(root[0])
        for key in ("name", "placement_frame"):
            model.set(key, include.findtext(key, "").strip() or model.get(key, ""))
        model.set("merge", include.get("merge", ""))
        if (pose := include.find("pose")) is not None:
            model.insert(0, pose)
        return model

    def find(self, uri: Element | None) -> Path:
        """The file or folder that a <uri> names."""
        if uri is None or not (text := (uri.text or "").strip()):
            raise UnreadableError("no <uri>")
        if found := next(
            filter(os.path.exists, self._places(text, Path(uri.attrib[FOLDER]))), None
        ):
            return found
        raise UnreadableError(f"{text} was not found")

    def _places(self, uri: str, folder: Path) -> Iterator[Path]:
        scheme, _, rest = uri.rpartition("://")
        parts = Path(rest).parts
        if scheme in ("http", "https"):
            yield from _in_fuel_cache(unquote(rest))
            return
        yield from (root / rest for root in (folder, *self._roots))
        if rest.startswith("/"):  # its author's own path, whose last folders may be here too
            tails = (Path(*parts[start:]) for start in range(1, len(parts) - 1))
            yield from (root / tail for tail in tails for root in self._roots)
        elif parts:
            yield from (each.joinpath(*parts[1:]) for each in package_folders(parts[0], folder))


def numbers(parent: Element, tag: str, default: tuple[float, ...]) -> Array:
    """The text of a child, which holds as many numbers as `default` does."""
    words = (parent.findtext(tag) or "").split()
    try:
        values = np.array([float(word) for word in words] or default)
    except ValueError:
        values = np.empty(0)
    if len(values) != len(default) or not (np.abs(values) < 1e6).all():
        raise UnreadableError(f"its <{tag}> is not {len(default)} finite numbers")
    return values


def _in_fuel_cache(address: str) -> list[Path]:
    """Where Gazebo keeps what it has fetched from HOST/API/OWNER/models/NAME, newest first."""
    pattern = r"([^/]+)/[^/]+/([^/]+/models/[^/]+)(?:/[^/]+/files/(.+)|/[^/]*)?"
    if not (match := re.fullmatch(pattern, address)):
        return []
    cache = Path(os.environ.get("GZ_FUEL_CACHE_PATH") or Path.home() / ".gz" / "fuel")
    versions = (cache / match[1] / match[2].lower()).glob("[0-9]*")
    newest = sorted(versions, key=lambda folder: folder.name.zfill(9), reverse=True)
    return [folder / (match[3] or "") for folder in newest]


def _model_file(folder: Path) -> Path:
    """The newest SDF file that a model's manifest lists."""
    manifest = folder / "model.config"
    listed = _parse(manifest).findall("sdf") if manifest.is_file() else []
    listed.sort(key=lambda each: [part.zfill(3) for part in each.get("version", "").split(".")])
    return folder / ((listed[-1].text or "").strip() if listed else "model.sdf")


def _parse(path: Path) -> Element:
    text = read_text(path, MAX_BYTES)
    if "<!ENTITY" in text or text.count("<") > 2 * MAX_TAGS:
        raise InputError(
            f"an SDF world may have no XML entities, and {MAX_TAGS} tags at most.", path
        )
    # Gazebo takes prefixes such as gz: without their namespaces, and anything in a comment.
    text = re.sub(r"(</?\w+):(?=\w)|(\s\w+):(?=\w+\s*=\s*[\"'])", r"\1\2_", text)
    text = re.sub(r"<\?xml[^>]*>|<!--.*?(?:-->|\Z)", _its_line_ends, text, flags=re.DOTALL)
    try:
        root = fromstring(text)
    except ParseError as error:
        raise InputError(f"this is not XML: {error}.", path, error.position[0]) from None
    for uri in root.iter("uri"):
        uri.set(FOLDER, str(path.parent))
    return root


def _its_line_ends(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")
