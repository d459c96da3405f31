"""Finds the closest order that is understood, for a refusal to offer."""

from __future__ import annotations

import difflib
import re
from collections.abc import Mapping

from quadrille.language.reader import Reader

Sorts = Mapping[str, str]  # by name: place, zone, obstacle, robot or object
PLACEHOLDER = re.compile(r"\b(PLACE|OBJECT|ROBOT|ZONE|TARGET|N)\b")
LIKENESS = 0.72  # of a misspelt word to the right one, from 0 to 1


def explain_refusal(reader: Reader, cause: str, verb: str = "", sorts: Sorts | None = None) -> str:
    said, closest = reader.text.rstrip(".!? "), _closest(reader, verb, sorts or {})
    return f'cannot understand "{said}": {cause}. The closest order is "{closest}".'


def _closest(reader: Reader, verb: str, sorts: Sorts) -> str:
    """The example of the likeliest verb, filled in with the order's own names and numbers."""
    names, numbers, at = [], [], 0
    while at < len(reader):
        if (name := reader.name(at)) and reader.words(at, at + 1) != "a":
            names.append(name[0][0])
        elif reader.tokens[at].is_number:
            numbers.append(reader.key(at).lstrip("+"))
        at = name[1] if name else at + 1
    verb = verb or _likeliest_verb(reader)
    if verb in ("go", "walk", "trot", "run", "move") and not names:
        word = "go" if verb == "move" else verb
        if len(numbers) > 1 and "to" in reader.keys:
            return f"{word} to ({numbers[0]}, {numbers[1]})"
        if "to" not in reader.keys and (numbers or verb != "go"):
            return f"{word} forward {numbers[0].lstrip('-') if numbers else 'N'} m"

    def fill(blank: re.Match[str]) -> str:
        supply = numbers if blank[0] == "N" else names
        wanted = blank[0].lower()
        for word in supply:
            if wanted in ("n", "place", "target") or sorts.get(word, wanted) == wanted:
                supply.remove(word)
                return word.lstrip("-")
        return blank[0]

    return PLACEHOLDER.sub(fill, reader.lexicon.verbs[verb].example or verb)


def _likeliest_verb(reader: Reader) -> str:
    spellings = reader.lexicon.spellings("verbs")
    for at, key in enumerate(reader.keys):
        if reader.match("avoid", at):
            return "close"
        if reader.match("negation", at) or reader.name(at):
            continue
        if verb := reader.match("verbs", at) or reader.match("gerunds", at):
            return "go" if verb[0] == "stop" and at + 1 < len(reader) - 1 else verb[0]
        if not reader.lexicon.knows(key) and (
            close := difflib.get_close_matches(key, spellings, n=1, cutoff=LIKENESS)
        ):
            return spellings[close[0]]
    return "go"
