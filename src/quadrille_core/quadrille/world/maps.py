"""Reads a map_server map as Nav2 does, or a MovingAI benchmark map."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Annotated, ClassVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from pydantic import BeforeValidator

from quadrille.geometry import Array, Pose2
from quadrille.text import MEGABYTE, read_text
from quadrille.world.document import Document
from quadrille.world.scenario import Grid
from quadrille.world.schema import Entry, Number, Positive, Text, numbers, one_of, validate

FREE, OCCUPIED, UNKNOWN = 0, 100, -1
DEFAULT_CELL = 1.2  # m, of a MovingAI map
MAX_CELLS = 64_000_000

_SAVED_UNKNOWN = 205  # the grey that map savers write for unexplored cells
_IMAGE_FORMATS = ("PPM", "PNG", "BMP", "JPEG", "TIFF", "GIF")  # PPM covers PGM and PBM
_PASSABLE, _IMPASSABLE = ".GS", "@OTW"

_log = logging.getLogger(__name__)


class MapFile(Entry):
    ignores_other_keys: ClassVar[bool] = True

    image: Text
    resolution: Positive
    origin: Annotated[tuple[Number, Number, Number], numbers("[x, y, yaw]")]
    negate: Annotated[bool, BeforeValidator(lambda word: word)]
    occupied_thresh: Number
    free_thresh: Number
    mode: Annotated[str, one_of("mode", {m: m for m in ("trinary", "scale", "raw")})] = "trinary"


def load_map(path: Path, cell: float = DEFAULT_CELL) -> Grid:
    """A MovingAI map with `cell` metres a cell if its suffix is .map, else a map_server YAML."""
    if path.suffix.lower() == ".map":
        return _load_movingai(path, cell)
    document = Document(path)
    meta = validate(document, MapFile)
    shade, alpha = _read_image(document.file(meta.image, "image"))
    cells = _occupancy(shade, alpha, meta)
    return Grid(np.ascontiguousarray(cells[::-1]), meta.resolution, Pose2(*meta.origin))


def _read_image(path: Path) -> tuple[Array, Array | None]:
    with Image.open(path, formats=_IMAGE_FORMATS) as image:
        pixels = np.asarray(image.convert("RGBA")) / 255
        return pixels[..., :3].mean(axis=2), pixels[..., 3] if image.has_transparency_data else None


def _occupancy(shade: Array, alpha: Array | None, meta: MapFile) -> NDArray[np.int8]:
    occupied = shade if meta.negate else 1 - shade
    cells = np.full(shade.shape, UNKNOWN, np.int8)
    if meta.mode == "scale":
        cells[:] = np.rint(
            100 * (occupied - meta.free_thresh) / (meta.occupied_thresh - meta.free_thresh)
        )
    cells[occupied < meta.free_thresh] = FREE
    cells[occupied > meta.occupied_thresh] = OCCUPIED
    return cells


def _load_movingai(path: Path, cell: float) -> Grid:
    rows = read_text(path, MAX_CELLS + MEGABYTE).split()[7:]
    blocked = np.array([[mark not in _PASSABLE for mark in row] for row in rows])
    return Grid((blocked[::-1] * OCCUPIED).astype(np.int8), cell, Pose2(0.0, 0.0))
