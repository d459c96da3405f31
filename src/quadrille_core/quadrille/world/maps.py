"""Reads a map_server map as Nav2 does in Jazzy, or a MovingAI benchmark map."""

from __future__ import annotations

import functools
import logging
import warnings
from pathlib import Path
from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError
from pydantic import BeforeValidator

from quadrille.geometry import Pose2
from quadrille.world.document import Document
from quadrille.world.movingai import load_movingai
from quadrille.world.scenario import FREE, OCCUPIED, UNKNOWN, Grid
from quadrille.world.schema import Entry, Number, Positive, Text, numbers, one_of, validate

DEFAULT_CELL = 1.2  # m, of a MovingAI map
MAX_PIXELS = 64_000_000

_WHITE = 255
_SAVED_UNKNOWN = 205  # the grey that map savers write for unexplored cells
_IMAGE_FORMATS = ("PPM", "PNG", "BMP", "JPEG", "TIFF", "GIF")  # PPM covers PGM and PBM

_log = logging.getLogger(__name__)


def _whole_as_truth(word: Any) -> Any:
    return word.strip("0") != "" if isinstance(word, str) and word.isdecimal() else word


class MapFile(Entry):
    """The schema of a map_server YAML file."""

    ignores_other_keys: ClassVar[bool] = True

    image: Text
    resolution: Positive
    origin: Annotated[tuple[Number, Number, Number], numbers("[x, y, yaw]")]
    negate: Annotated[bool, BeforeValidator(_whole_as_truth)]
    occupied_thresh: Number
    free_thresh: Number
    mode: Annotated[str, one_of("mode", {m: m for m in ("trinary", "scale", "raw")})] = "trinary"


def load_map(path: Path, cell: float = DEFAULT_CELL, *, is_mask: bool = False) -> Grid:
    """A MovingAI map with `cell` metres a cell if its suffix is .map, else a map_server YAML."""
    if path.suffix.lower() == ".map":
        return load_movingai(path, cell)
    document = Document(path)
    meta = validate(document, MapFile)
    grey, see_through = _read_image(document, meta.image)
    occupancy = _occupancy_by_grey(meta)
    cells = occupancy[grey[::-1]]
    if see_through is not None and meta.mode != "raw":
        cells[see_through[::-1]] = UNKNOWN
    grey_is_free = meta.mode == "trinary" and occupancy[_SAVED_UNKNOWN] == FREE
    if grey_is_free and not is_mask and (count := np.count_nonzero(grey == _SAVED_UNKNOWN)):
        _warn_once(
            f"{path}:{document.line('free_thresh')}: warning: with free_thresh "
            f"{meta.free_thresh:g}, {count} grey pixels ({_SAVED_UNKNOWN}, a map saver's "
            '"unknown") read as free, as in Nav2. Set it to 0.196 to keep robots off them.'
        )
    return Grid(np.ascontiguousarray(cells), meta.resolution, Pose2(*meta.origin))


def is_map_file(document: Document) -> bool:
    """Whether it is meant as a map_server YAML, even if a broken one."""
    keys = document.top_level.keys()
    return "robots" not in keys and not keys.isdisjoint(MapFile.model_fields)


@functools.cache
def _warn_once(message: str) -> None:
    _log.warning(message)


def _occupancy_by_grey(meta: MapFile) -> NDArray[np.int8]:
    """Single precision, since that is what decides a grey that lies on a threshold in Nav2."""
    greys = np.arange(_WHITE + 1)
    if meta.mode == "raw":
        return np.where(greys <= OCCUPIED, greys, UNKNOWN).astype(np.int8)
    shade = greys.astype(np.float32) / np.float32(_WHITE)
    share = shade if meta.negate else np.float32(1) - shade
    free, occupied = np.float32(meta.free_thresh), np.float32(meta.occupied_thresh)
    table = np.full(len(greys), UNKNOWN, np.int8)
    table[share >= occupied] = OCCUPIED
    table[share <= free] = FREE
    if meta.mode == "scale":
        between = (share > free) & (share < occupied)
        span = np.float32(meta.occupied_thresh - meta.free_thresh)
        table[between] = np.floor((share[between] - free) / span * np.float32(OCCUPIED) + 0.5)
    return table


def _read_image(
    document: Document, name: str
) -> tuple[NDArray[np.uint8], NDArray[np.bool_] | None]:
    """Each pixel's grey, and whether it is less than opaque."""
    path = document.file(name, "image")
    too_large = document.error(
        f'image "{name}" has more than the limit of {MAX_PIXELS} pixels. Crop it or scale it down.',
        "image",
    )
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(path, "r", _IMAGE_FORMATS) as image,
        ):
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            return _pixels(image)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        cause = "is not a PGM, PNG, BMP, JPEG, TIFF or GIF image"
    except (OSError, ValueError, SyntaxError, EOFError) as error:  # all come from Pillow's readers
        cause = f"cannot be read ({error})"
    raise document.error(f'image "{name}" {cause}. Save the map again.', "image")


def _pixels(image: Image.Image) -> tuple[NDArray[np.uint8], NDArray[np.bool_] | None]:
    if image.mode.startswith("I"):  # 16 bits, which Pillow's own conversion would clip
        return (np.asarray(image) // 257).astype(np.uint8), None
    if not image.has_transparency_data:
        return np.asarray(image.convert("L")), None
    coloured = image.convert("RGBA")
    return np.asarray(coloured.convert("L")), np.asarray(coloured.getchannel("A")) < _WHITE
