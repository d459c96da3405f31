"""The meaning of each setting, from the comments in its bundled file."""

from __future__ import annotations

from quadrille.data import settings_files
from quadrille.world.config import Config
from quadrille.world.document import Document, Location


class Meanings:
    """The comments of one settings file, by key."""

    def __init__(self, name: str) -> None:
        path = settings_files()[name]
        document, lines = Document(path), path.read_text(encoding="utf-8").split("\n")
        self._comments = {
            location: _comment(lines, document.line(*location[1:]) - 1)
            for location in Config().entries(name)
        }

    def of(self, location: Location) -> str:
        """The comment on a setting. Named entries, such as gaits, share their keys' comments."""
        if own := self._comments.get(location):
            return own
        alike = (key for key in self._comments if _is_like(key, location))
        around = (location[:end] for end in range(len(location) - 1, 1, -1))  # a user's own entry
        return next(filter(None, map(self._comments.get, (*alike, *around))), "")


def _is_like(a: Location, b: Location) -> bool:
    """Whether they are one key of two entries in one section."""
    return len(a) == len(b) > 3 and a[:-2] == b[:-2] and a[-1] == b[-1]


def _comment(lines: list[str], index: int) -> str:
    """The comment at the end of that line, or else the one just above it."""
    words = lines[index].partition(" # ")[2]
    above = lines[index - 1].strip()
    return (words or (above[1:] if above.startswith("#") and index > 1 else "")).strip()
