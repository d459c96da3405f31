"""Saves the places and zones that an operator marks on the floor."""

from __future__ import annotations

import codecs
import json
import os
import re
import shutil
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml.error import YAMLError

from quadrille.console.yaml_insert import with_entry
from quadrille.errors import InputError
from quadrille.text import read_bytes
from quadrille.world.document import MAX_BYTES, Document
from quadrille.world.scenario_format import MAX_NAME_LENGTH, ScenarioFile
from quadrille.world.schema import Number, validate
from quadrille.world.site_loading import scenario_document, site_path

SMALLEST_SIDE = 0.1  # m, of a zone
_NAME = re.compile(r"[^\W\d_]\w*(?:[ -]\w+)*")
_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    b"": "utf-8",
}


class SiteEditor:
    """Adds places and zones to a scenario's site file, or else its own, for the next start."""

    def __init__(self, path: Path) -> None:
        self.saved: list[dict[str, Any]] = []  # as the scenery lists places and zones
        self._scenario, self._turn = path.resolve(), threading.Lock()

    def save_place(self, name: str, x: Number, y: Number, yaw: Number | None = None) -> str:
        """Returns the file's name. Raises InputError, and the file is then as it was."""
        at = [round(x, 2), round(y, 2), *([] if yaw is None else [round(yaw, 3)])]
        return self._save("places", name.strip(), at, {"at": at[:2]})

    def save_zone(self, name: str, x: Number, y: Number, length: Number, width: Number) -> str:
        """As `save_place`, for a rectangle about (x, y) whose length lies along x."""
        if min(length, width) < SMALLEST_SIDE:
            raise InputError(f"A zone's sides are at least {SMALLEST_SIDE:g} m. Draw it larger.")
        at, size = [round(x, 2), round(y, 2)], [round(length, 2), round(width, 2)]
        zone = {"size": size, "at": at}
        return self._save("zones", name.strip(), zone, {"size": size, "at": [*at, 0.0]})

    def _save(self, section: str, name: str, value: object, shown: dict[str, Any]) -> str:
        with self._turn:
            _check_name(name, validate(whole := scenario_document(self._scenario), ScenarioFile))
            path = (site_path(whole) or self._scenario).resolve()
            raw, document = read_bytes(path, MAX_BYTES), Document(path)
            try:
                _replace(
                    path,
                    raw,
                    _edited(raw, section, name, value),
                    _with(document, section, name, value),
                )
            except (OSError, YAMLError, ValueError, InputError) as error:
                cause = getattr(error, "strerror", "its layout is too unusual to add to")
                raise InputError(
                    f"{path.name} is unchanged: {cause}. "
                    f"Add this under {section} yourself: {name}: {json.dumps(value)}"
                ) from None
            self.saved = [*self.saved, {"section": section, "name": name, **shown}]
        return path.name


def _replace(path: Path, old: bytes, new: bytes, expected: object) -> None:
    """In one step, and only if the new file reads as `expected`."""
    if not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        raise PermissionError(0, "it is read-only")
    descriptor, name = tempfile.mkstemp(prefix=f".{path.name}.", dir=path.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(new)
            file.flush()
            os.fsync(descriptor)
        if Document(draft).data != expected:
            raise ValueError("more than the entry has changed")
        shutil.copymode(path, draft)
        if path.read_bytes() != old:
            raise OSError(0, "another program was saving it")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _edited(raw: bytes, section: str, name: str, value: object) -> bytes:
    """In the file's own encoding. What is added is ASCII, so any 8-bit encoding is kept too."""
    mark, encoding = next(item for item in _MARKS.items() if raw.startswith(item[0]))
    text = raw.removeprefix(mark).decode(encoding, "surrogateescape")
    return mark + with_entry(text, section, name, value).encode(encoding, "surrogateescape")


def _with(document: Document, section: str, name: str, value: object) -> dict[str, Any]:
    """The document's data with that entry. Its numbers are text, as in any Document."""
    key = next((key for key in document.data if key.lower() == section), section)
    entry = json.loads(json.dumps(value), parse_float=str, parse_int=str)
    return {**document.data, key: {**(document.data.get(key) or {}), name: entry}}


def _check_name(name: str, written: ScenarioFile) -> None:
    if not _NAME.fullmatch(name) or len(name) > MAX_NAME_LENGTH:
        raise InputError(
            f"A name begins with a letter, and has up to {MAX_NAME_LENGTH} letters, digits, "
            'spaces, hyphens and underscores, as in "dock 2".'
        )
    for kind, taken in _names(written):
        if _spoken(taken) == _spoken(name):
            raise InputError(f'There is already {kind} called "{taken}". Choose another name.')
    for order in written.orders:  # whose meaning a new name could change
        if _spoken(name) in _spoken(order.do or ""):
            raise InputError(f'The order "{order.do}" has those words. Choose another name.')


def _names(written: ScenarioFile) -> Iterator[tuple[str, str]]:
    yield from (("a place", name) for name in written.places)
    yield from (("a zone", name) for name in written.zones)
    yield from (("a robot", robot.name) for robot in written.robots)
    yield from (("an object", thing.name) for thing in written.objects)
    yield from (("an obstacle", entry.name) for entry in written.obstacles if entry.name)


def _spoken(words: str) -> str:
    """Its words in lower case, each between spaces."""
    return " ".join(["", *re.findall(r"[^\W_]+", words.casefold()), ""])
