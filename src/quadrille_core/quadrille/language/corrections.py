"""Applies a speaker's self-correction, as in "turn left, I mean right, ninety degrees"."""

from __future__ import annotations

from typing import NamedTuple

from quadrille.language.quantities import read_amount
from quadrille.language.reader import Reader

SECTIONS = {"direction": "directions", "verb": "verbs", "manner": "manners"}
SMALL_WORDS = {"relation": "relations", "filler": "filler", "article": "definite"}
AMOUNTS = ("number", "length", "angle", "time", "speed", "count")
LONGEST_PIECE = 8  # words


class Edit(NamedTuple):
    """Words to put in place of the tokens from `start` up to `end`."""

    start: int
    end: int
    words: str = ""


class Piece(NamedTuple):
    """A run of tokens that a correction replaces whole, such as an amount or a direction."""

    kind: str  # one of AMOUNTS, SECTIONS or SMALL_WORDS, or "name"
    start: int
    end: int


def kind_at(reader: Reader, at: int) -> str:
    """The kind of the piece that starts there, or "" if none does."""
    piece = _piece(reader, at)
    return piece.kind if piece else ""


def kind_before(reader: Reader, end: int) -> str:
    """The kind of the longest piece that ends there, or "" if none does."""
    pieces = (_piece(reader, at) for at in range(max(end - LONGEST_PIECE, 0), end))
    return next((piece.kind for piece in pieces if piece and piece.end == end), "")


def correction(reader: Reader, at: int) -> Edit | None:
    """The clause as corrected by a word such as "sorry", if it is clear what that replaces."""
    if not reader.match("correction", at):
        return None
    resumed = at
    while reader.match("correction", resumed) or reader.key(resumed) == ",":
        resumed = max(reader.past("correction", resumed), resumed + 1)
    broken_off = at - (at > 0 and reader.key(at - 1) == ",")
    start = _clause_start(reader, broken_off)
    old, new = _pieces(reader, start, broken_off), _pieces(reader, resumed, len(reader))
    if not (old and new) or old[-1].end != broken_off:
        return None
    if new[0].kind == "verb":
        alone = not any(kind_at(reader, earlier) == "verb" for earlier in range(start))
        return Edit(start, resumed) if alone and _restates(reader, old, new) else None
    words = _replaced(reader, old, new)
    return Edit(start, new[-1].end, words) if words else None


def _piece(reader: Reader, at: int) -> Piece | None:
    """The longest, and of equals the first listed."""
    found = []
    if name := reader.name(at) or reader.name(reader.past("definite", at)):
        found.append(Piece("name", at, name[1]))
    if amount := read_amount(reader, at):
        found.append(Piece(amount[0].of or "number", at, amount[1]))
    for kind, section in (SECTIONS | SMALL_WORDS).items():
        if (end := reader.past(section, at)) > at:
            found.append(Piece(kind, at, end))
    return max(found, key=lambda piece: piece.end, default=None)


def _pieces(reader: Reader, at: int, end: int) -> list[Piece]:
    """Up to `end`, or to the first word that is no piece."""
    pieces = []
    while at < end and (piece := _piece(reader, at)):
        pieces.append(piece)
        at = piece.end
    return pieces


def _clause_start(reader: Reader, end: int) -> int:
    start = at = 0
    while at < end:
        piece, joint = _piece(reader, at), max(reader.past("then", at), reader.past("and", at))
        if joint > (piece.end if piece else at):
            start = at = joint
        else:
            at = piece.end if piece else at + 1
    return start


def _restates(reader: Reader, old: list[Piece], new: list[Piece]) -> bool:
    """Whether the new clause says afresh all that the old one did, so that nothing is lost."""
    said, again = ({p.kind for p in pieces} - SMALL_WORDS.keys() for pieces in (old, new))
    return "verb" in said and said <= again and len(again) > 1 and not _is_stop(reader, old)


def _is_stop(reader: Reader, pieces: list[Piece]) -> bool:
    verbs = (reader.match("verbs", piece.start) for piece in pieces if piece.kind == "verb")
    return any(verb and verb[0] in ("stop", "pause") for verb in verbs)


def _replaced(reader: Reader, old: list[Piece], new: list[Piece]) -> str:
    """The old clause with each new piece in place of the only one of its kind; "" if unclear."""
    words = {piece: reader.words(piece.start, piece.end) for piece in old}
    added: list[str] = []
    replaced: set[Piece] = set()
    for piece in new:
        said = reader.words(piece.start, piece.end)
        if piece.kind == "filler" or (piece.kind == "relation" and said in words.values()):
            continue
        alike = [other for other in old if _are_alike(other.kind, piece.kind)]
        if piece.kind in ("verb", "relation") or len(alike) > 1 or replaced & {*alike}:
            return ""
        if alike:
            unitless = piece.kind == "number" and alike[0].kind != "number"
            unit = reader.words(alike[0].end - 1, alike[0].end) if unitless else ""
            words[alike[0]] = f"{said} {unit}"
            replaced.add(alike[0])
        elif replaced:
            added.append(said)
        else:
            return ""
    return " ".join([*words.values(), *added]) if replaced else ""


def _are_alike(old: str, new: str) -> bool:
    if "manner" in (old, new):
        return False  # "no faster" is no correction
    return old == new or ("number" in (old, new) and old in AMOUNTS and new in AMOUNTS)
