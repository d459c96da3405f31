"""Finds the closest order that is understood, for a refusal to offer."""

from __future__ import annotations

import difflib
import re
from collections.abc import Mapping

from quadrille.language.reader import Reader

Sorts = Mapping[str, str]  # by name: place, zone, obstacle, robot or object
PLACEHOLDER = re.compile(r"\b(PLACE|OBJECT|ROBOT|ZONE|TARGET|N)\b")
LIKENESS = 0.72  # of a misspelt word to the right one, from 0 to 1
SIDES = ("left", "right", "clockwise", "anticlockwise")


def explain_refusal(reader: Reader, cause: str, verb: str = "", sorts: Sorts | None = None) -> str:
    """Words a refusal, with the closest order unless that would do the opposite."""
    said, verb = reader.text.rstrip(".!? "), verb or _likeliest_verb(reader)
    refusal = f'cannot understand "{said}": {cause}.'
    if not verb or _is_contrary(reader, verb):
        return refusal
    return f'{refusal} The closest order is "{_closest(reader, verb, sorts or {})}".'


def _closest(reader: Reader, verb: str, sorts: Sorts) -> str:
    """The verb's example, filled in with the order's own names, numbers and directions."""
    names, numbers, at = [], [], 0
    while at < len(reader):
        if (name := reader.name(at)) and reader.words(at, at + 1) != "a":
            names.append(name[0][0])
        elif reader.tokens[at].is_number:
            numbers.append(reader.key(at).lstrip("+"))
        at = name[1] if name else at + 1
    ways = [way for way in _meanings(reader, "directions") if way not in ("up", "down", "out")]
    if verb in ("go", "walk", "trot", "run", "move") and not names:
        word = "go" if verb == "move" else verb
        if len(numbers) > 1 and "to" in reader.keys:
            return f"{word} to ({numbers[0]}, {numbers[1]})"
        if "to" not in reader.keys and (numbers or verb != "go"):
            backing = numbers and numbers[0].startswith("-")
            way = ways[0] if ways and not backing else "backward" if backing else "forward"
            return f"{word} {way} {numbers[0].lstrip('-') if numbers else 'N'} m"

    def fill(blank: re.Match[str]) -> str:
        supply = numbers if blank[0] == "N" else names
        wanted = blank[0].lower()
        for word in supply:
            if wanted in ("n", "place", "target") or sorts.get(word, wanted) == wanted:
                supply.remove(word)
                return word.lstrip("-")
        return blank[0]

    example = reader.lexicon.verbs[verb].example or verb
    example = example.replace("left", next((way for way in ways if way in SIDES), "left"))
    if {"rear", "back", "hind"} & {*reader.keys}:
        example = example.replace("front leg", "rear leg")
    return PLACEHOLDER.sub(fill, example)


def _likeliest_verb(reader: Reader) -> str:
    """After an unknown verb, a name suggests going there only with a word such as "to"."""
    spellings = reader.lexicon.spellings("verbs")
    for at, key in enumerate(reader.keys):
        if reader.match("avoid", at) and not at:
            return "close"
        if reader.match("negation", at) or reader.name(at):
            continue
        if verb := reader.match("verbs", at) or reader.match("gerunds", at):
            return verb[0]
        if not reader.lexicon.knows(key) and (
            close := difflib.get_close_matches(key, spellings, n=1, cutoff=LIKENESS)
        ):
            return spellings[close[0]]
    names_later = any(reader.name(at) for at in range(1, len(reader))) and not reader.name(0)
    leads_there = {"to", "towards"} & {*_meanings(reader, "relations")}
    return "go" if leads_there or not names_later else ""


def _is_contrary(reader: Reader, verb: str) -> bool:
    """Whether the order negates that verb, or leads away from what its example leads to."""
    negated = _meanings(reader, "negation") and not reader.match("avoid", 0)
    relations = {*_meanings(reader, "relations")}
    leaving = {"from", "away from"} & relations and "to" not in relations
    return bool(negated or (leaving and " to " in reader.lexicon.verbs[verb].example))


def _meanings(reader: Reader, section: str) -> list[str]:
    """Of the order's words, names apart, in that section of the lexicon."""
    meanings, at = [], 0
    while at < len(reader):
        name, found = reader.name(at), reader.match(section, at)
        meanings += [found[0]] if found and not name else []
        at = (name or found or ("", at + 1))[1]
    return meanings
