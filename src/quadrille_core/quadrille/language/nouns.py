"""Noun phrases.

noun = point | limb | pronoun | determiner* adjective* (name | word+)
"""

from __future__ import annotations

from quadrille.language.quantities import read_amount, read_point
from quadrille.language.reader import Reader
from quadrille.language.syntax import Noun

LIMB_WORDS = {"front": "F", "fore": "F", "rear": "R", "back": "R", "hind": "R"}
SIDES = {"left": "L", "right": "R"}
LIMB_CODES = {"fl": "FL", "lf": "FL", "fr": "FR", "rf": "FR", "rl": "RL", "rr": "RR"}
ENDS_A_NOUN = (
    *("relations", "directions", "manners", "filler", "negation", "condition"),
    *("then", "while", "and", "before", "after", "copula", "should", "definite", "it"),
)


def read_noun(reader: Reader, at: int, *, expected: bool) -> tuple[Noun, int] | None:
    """Reads a noun phrase, and its end. Where none is `expected`, a point needs brackets."""
    start, quantity = at, ""
    while not _name_comes_first(reader, at) and (found := _determiner(reader, at)):
        quantity, at = quantity or found[0], found[1]
    expected |= at > start
    if not reader.name(at) or reader.past("title", at) > at:
        at = _past_title(reader, at)
    point = read_point(reader, at) if expected or not reader.key(at).isalnum() else None
    if point and (expected or not reader.tokens[at].is_number):
        return Noun(reader.words(start, point[1]), point=point[0]), point[1]
    if not reader.name(at) or not _name_comes_first(reader, at):
        for pronoun in ("self", "it", "here"):
            if (end := reader.past(pronoun, start)) > start:
                return Noun(reader.words(start, end), pronoun=pronoun), end
    if limb := _limb(reader, at):
        return Noun(reader.words(start, limb[1]), limb=limb[0]), limb[1]
    return _described(reader, start, at, quantity)


def _described(reader: Reader, start: int, at: int, quantity: str) -> tuple[Noun, int] | None:
    adjectives: list[str] = []
    while (adjective := reader.match("adjectives", at)) and not (
        (name := reader.name(at)) and name[1] >= adjective[1]
    ):
        adjectives.append(adjective[0])
        at = adjective[1]
    name, end = reader.name(at), _end_of_head(reader, at)
    head = tuple(reader.keys[at:end])
    if name and (name[1] >= end or not _is_compound(reader, name[1], end)):
        end, head = name[1], tuple(reader.keys[at : name[1]])
    else:
        name = None
    if not head and not (adjectives and at - len(adjectives) > start):
        return None
    names = name[0] if name else ()
    words = reader.words(start, end)
    return Noun(words, names, head=head, adjectives=tuple(adjectives), quantity=quantity), end


def _is_compound(reader: Reader, at: int, end: int) -> bool:
    """Whether the words after a name make it part of something else, as in "toolbox lid"."""
    plain_number = reader.tokens[at].is_number and at + 1 == end
    return not reader.name(at) and (plain_number or reader.match("nouns", at) is not None)


def _end_of_head(reader: Reader, start: int) -> int:
    at = start
    while reader.key(at).isalnum():
        if noun := reader.match("nouns", at):
            at = noun[1]
            continue
        if any(reader.match(section, at) for section in ENDS_A_NOUN):
            break
        if (amount := read_amount(reader, at)) and (amount[0].of or at == start):
            break
        if at > start and (reader.match("adjectives", at) or reader.match("verbs", at)):
            break
        at += 1
    return at


def _determiner(reader: Reader, at: int) -> tuple[str, int] | None:
    for section in ("all", "any", "definite"):
        if (end := reader.past(section, at)) > at:
            return ("" if section == "definite" else section), end
    return None


def _name_comes_first(reader: Reader, at: int) -> bool:
    """Tells the place `A` from the article, and keeps `the pit` whole."""
    if not (name := reader.name(at)):
        return False
    following = reader.name(name[1])
    if name[1] > at + 1 or reader.words(at, at + 1).isupper() or not _determiner(reader, at):
        return True
    return len(reader.key(at + 1)) == 1 if following else _end_of_head(reader, at + 1) == at + 1


def _past_title(reader: Reader, at: int) -> int:
    """Skips "robot" in "robot bo", and "point" in "the point (1, 2)"."""
    end = reader.past("title", at)
    whole = reader.name(at)
    if end == at or (whole and whole[1] > end):
        return at
    return end if reader.name(end) or read_point(reader, end) else at


def _limb(reader: Reader, at: int) -> tuple[str, int] | None:
    if (code := LIMB_CODES.get(reader.key(at))) and not reader.name(at):
        return code, reader.past("limb", at + 1)
    start, end, side = at, "", ""
    while (key := reader.key(at)) in LIMB_WORDS or key in SIDES:
        if (end and key in LIMB_WORDS) or (side and key in SIDES):
            return None
        end, side, at = LIMB_WORDS.get(key, end), SIDES.get(key, side), at + 1
    last, name = reader.past("limb", at), reader.name(start)
    if last == at or (name and name[1] >= last):
        return None
    return (end or "F") + side, last
