"""Differences in typing that make no difference to the meaning."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection

from quadrille.errors import unknown_name
from quadrille.language.commands import RefusalError

PLAIN_MARKS = str.maketrans("‘’‚“”„«»−–", '\'\'\'"""""--')
QUOTES = "\"' "
FINAL_MARKS = ".!?;,。"


def tidy(text: str) -> str:
    """With plain quotes and single spaces, and less surrounding quotes and final punctuation."""
    text = unicodedata.normalize("NFKC", text).translate(PLAIN_MARKS)
    text = "".join(mark for mark in text if unicodedata.category(mark) != "Cf")
    return " ".join(text.split()).lstrip(QUOTES).rstrip(QUOTES + FINAL_MARKS)


def find_name(kind: str, words: str, known: Collection[str]) -> str:
    """The known name that `words` spell, give or take case, "the", quotes and separators."""
    bare = re.sub(r"(?i)^the |,? please$", "", words).strip(QUOTES)
    for spelling in (words, bare):
        if spelling in known:
            return spelling
        matches = [name for name in known if _key(name) == _key(spelling)]
        if len(matches) > 1:
            choices = " or ".join(f'"{name}"' for name in matches)
            raise RefusalError(f'"{spelling}" could be {choices}. Spell it exactly.')
        if matches:
            return matches[0]
    raise RefusalError(unknown_name(kind, bare, known))


def _key(name: str) -> str:
    return re.sub(r"[ _-]+", " ", tidy(name).casefold())
