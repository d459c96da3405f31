"""Reads the text files that users write, however their editor saved them."""

from __future__ import annotations

import math
import re
from pathlib import Path

from charset_normalizer import from_bytes

from quadrille.errors import InputError, nearest

MEGABYTE = 1_000_000
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]")
_TYPOGRAPHY = str.maketrans(
    {"\xa0": " ", "\u202f": " ", "\f": " ", "\u2212": "-", "\u200b": None, "\ufeff": None}
)


def read_text(path: Path, max_bytes: int) -> str:
    """The file's text, with plain spaces and minus signs, and every line ended by a line feed."""
    raw = read_bytes(path, max_bytes)
    # With no threshold, since a file that is mostly punctuation would be taken for noise.
    match = from_bytes(raw, cp_isolation=ENCODINGS, threshold=math.inf).best()
    if match is None:
        raise InputError("this is not text in UTF-8 or UTF-16. Save it as UTF-8 text.", path)
    text = str(match).replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    if found := CONTROL_CHARACTER.search(text):
        raise InputError(
            f"this is not plain text: it holds the control character {found[0]!r}. "
            "Save it as UTF-8 text.",
            path,
            text.count("\n", 0, found.start()) + 1,
        )
    return text.translate(_TYPOGRAPHY)


def read_bytes(path: Path, max_bytes: int) -> bytes:
    if (problem := why_unreadable(path)) is not None:
        raise InputError(problem, path)
    try:
        if path.stat().st_size > max_bytes:
            raise InputError(f"larger than the limit of {max_bytes / MEGABYTE:g} MB.", path)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.", path) from None


def why_unreadable(path: Path) -> str | None:
    """What keeps `path` from being an ordinary file, with the neighbour that was likely meant."""
    try:
        if path.is_file():
            return None
        if path.exists():
            return "this is a folder, not a file." if path.is_dir() else "not an ordinary file."
        beside = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
    except OSError as error:
        return f"cannot be read: {error.strerror}."
    guess = nearest(path.name, beside)
    return "no such file." + (f' Did you mean "{guess}"?' if guess else "")
