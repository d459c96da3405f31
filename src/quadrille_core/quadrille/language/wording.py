"""Splits text into tokens, with no regard to differences in typing that leave the meaning alone."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

PLAIN_MARKS = str.maketrans("‘’‚“”„«»−–—⁄。", '\'\'\'"""""---/.')
QUOTES = "\"'` "
# A sign or a leading point belongs to a number only where no word comes just before it.
_TOKEN = re.compile(
    r"(?P<number>(?:(?<![\w)])[-+])?(?:\d+(?:\.\d+)?|(?<![\w.])\.\d+)(?:e[-+]?\d+)?)"
    r"|[^\W\d_]+(?:'[^\W\d_]+)*"
    r"|[^\s\w\"'`-]",
    re.IGNORECASE,
)


class Token(NamedTuple):
    """A word, a number or a mark, with its span in the text."""

    key: str  # in lower case, and without apostrophes
    start: int
    end: int
    is_number: bool = False


def tidy(text: str) -> str:
    """The text with plain marks and single spaces, and without quotes around the whole."""
    text = re.sub(r"(?<=\d)(?=[¼½¾])", " and ", text.replace("º", "°"))
    text = unicodedata.normalize("NFKC", text).translate(PLAIN_MARKS)
    text = "".join(mark for mark in text if unicodedata.category(mark) != "Cf")
    text = " ".join(text.split())
    return text.strip(QUOTES) if text[:1] in QUOTES else text


def tokenise(text: str) -> tuple[Token, ...]:
    """Splits text at spaces, hyphens, underscores, quotes and changes from letter to digit."""
    return tuple(
        Token(found[0].casefold().replace("'", ""), *found.span(), found["number"] is not None)
        for found in _TOKEN.finditer(text)
    )


def keys_of(text: str) -> tuple[str, ...]:
    return tuple(token.key for token in tokenise(tidy(text)))


def listed(items: Iterable[str], joint: str = "and") -> str:
    """Joins items as English does: a, b and c."""
    *rest, final = list(items) or [""]
    return f"{', '.join(rest)} {joint} {final}" if rest else final
