"""Turns speech as it is transcribed into the order that was meant, before it is parsed.

Each rule takes out only what cannot change the meaning. What no rule covers is left in, so that
the parser refuses it.
"""

from __future__ import annotations

from collections.abc import Iterator

from quadrille.language.clauses import MisfitError, is_joint, starts_verb
from quadrille.language.corrections import Edit, correction, kind_at, kind_before
from quadrille.language.quantities import read_amount
from quadrille.language.reader import Reader

LONGEST_STUTTER = 3  # words
MOVING = ("go", "move", "drive", "walk", "turn")  # verbs that a speaker may start with, and drop
PAUSE_MARKS = (",", ".")


def fluent(reader: Reader) -> Reader:
    """The order without hesitations, hedges, stutters and what the speaker took back."""
    for rule in (_opening, _hesitation, _stutter, _idiom, _hedge, correction, _turn_as_a_noun):
        for _ in range(len(reader)):
            edits = (rule(reader, at) for at in _free_words(reader))
            if (edit := next(filter(None, edits), None)) is None:
                break
            reader = _edited(reader, edit)
    return reader


def past_opening(reader: Reader, at: int) -> int:
    """Where a word such as "yes", or "robot" as an address, ends; `at` if there is none."""
    end = reader.past("opening", at)
    names_one = reader.name(end) or (end < len(reader) and reader.tokens[end].is_number)
    is_subject = reader.match("should", end) or reader.match("copula", end)
    return at if is_subject or (names_one and reader.match("title", at)) else end


def _free_words(reader: Reader) -> Iterator[int]:
    """The positions that are in no name, up to any text that the robot is to repeat."""
    at = 0
    while at < len(reader):
        verb, name = reader.match("verbs", at), reader.name(at)
        if verb and reader.lexicon.verbs[verb[0]].verbatim:
            return
        if name is None or reader.words(at, name[1]) == "a":
            yield at
        at = name[1] if name else at + 1


def _edited(reader: Reader, edit: Edit) -> Reader:
    before = reader.text[: reader.tokens[edit.start].start]
    after = reader.text[reader.tokens[edit.end - 1].end :].lstrip("-")
    return Reader(" ".join(f"{before} {edit.words} {after}".split()), reader.names)


def _opening(reader: Reader, at: int) -> Edit | None:
    """Such a word before anything that matters, or "robot" as the last word."""
    if (end := past_opening(reader, at)) == at:
        return None
    start = 0
    while start < at:
        past = max(
            reader.past(section, start) for section in ("filler", "hesitation", "and", "then")
        )
        if past == start:
            break
        start = past
    last = not any(key.isalnum() for key in reader.keys[end:])
    closes = last and reader.match("title", at) and kind_before(reader, at) in ("length", "angle")
    return Edit(at, end) if start == at or closes else None


def _hesitation(reader: Reader, at: int) -> Edit | None:
    """Between two of a kind, as in "twenty uh five", it may or may not take the first back."""
    if not reader.match("hesitation", at):
        return None
    start, end = at, at
    while reader.match("hesitation", end) or reader.key(end) in PAUSE_MARKS:
        end = max(reader.past("hesitation", end), end + 1)
    while start and reader.key(start - 1) in PAUSE_MARKS:
        start -= 1
    before, after = kind_before(reader, start), kind_at(reader, end)
    amounts = {before, after} <= {"number", "length", "angle", "time"}
    twins = before == after and before in ("name", "direction")
    if twins or (amounts and reader.key(start - 1) != "hundred"):
        raise MisfitError(f'"{reader.words(at, at + 1)}" may or may not take back what precedes it')
    if before == after == "verb" and _moves(reader, start - 1) and _moves(reader, end):
        return Edit(start - 1, end)
    parted = any(key in PAUSE_MARKS for key in reader.keys[start:end])
    stop = "." if "." in reader.keys[start:end] else ","
    return Edit(start, end, stop if parted and start and starts_verb(reader, end) else "")


def _moves(reader: Reader, at: int) -> bool:
    verb = reader.match("verbs", at)
    return verb is not None and verb[0] in MOVING


def _stutter(reader: Reader, at: int) -> Edit | None:
    """A word that is broken off and begun again, or small words that are said twice."""
    key, following = reader.key(at), reader.key(at + 1)
    broken = key.isalpha() and following.startswith(key) and not reader.lexicon.knows(key)
    if broken and reader.lexicon.knows(following):
        return Edit(at, at + 1)
    for end in range(at + 1, at + LONGEST_STUTTER + 1):
        small = any(reader.match(s, end - 1) for s in ("relations", "definite", "any"))
        if reader.name(end - 1) or not (small or _moves(reader, end - 1)):
            return None
        if reader.keys[at:end] == reader.keys[end : 2 * end - at] and not reader.name(end):
            return Edit(at, end)
    return None


def _idiom(reader: Reader, at: int) -> Edit | None:
    if reader.key(at) == "continue" and reader.match("gerunds", at + 1):
        return Edit(at, at + 1, "keep")
    found = reader.match("idioms", at)
    if found is None or kind_before(reader, at) == "number":
        return None
    return Edit(at, found[1], reader.lexicon.idioms[found[0]])


def _hedge(reader: Reader, at: int) -> Edit | None:
    """Such as "maybe" before an amount. After another amount it offers a choice, and stays."""
    if (end := reader.past("or so", at)) > at and kind_before(reader, at) in ("length", "angle"):
        return Edit(at, end) if kind_at(reader, end) not in ("number", "length", "angle") else None
    start = end = reader.past("hedge", at)
    if end == at:
        return None
    while not read_amount(reader, start):
        past = max(reader.past("filler", start), reader.past("hedge", start))
        if past == start:
            return None
        start = past
    if reader.match("relations", at) and kind_at(reader, start) not in ("length", "angle"):
        return None  # as in "turn around twice"
    for earlier in range(at - 1, -1, -1):
        if read_amount(reader, earlier) and not reader.name(earlier):
            return None
        if _moves(reader, earlier) or reader.key(earlier) == "then":
            break
    return Edit(at, end)


def _turn_as_a_noun(reader: Reader, at: int) -> Edit | None:
    """As in "make a ninety degree left turn" and "do a 180"."""
    start = reader.past("perform", at)
    if start == at and at and not is_joint(reader, at - 1):
        return None
    article = reader.key(start) == "a"
    found = read_amount(reader, start + article)
    if found is None or found[0].of not in ("angle", ""):
        return None
    end = reader.past("directions", found[1])
    idiomatic = start > at and article and not found[0].of
    if (noun := reader.past("a turn", end)) == end and not idiomatic:
        return None
    return Edit(at, noun, f"turn {found[0].words} {reader.words(found[1], end)}")
