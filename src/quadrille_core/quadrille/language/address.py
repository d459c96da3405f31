"""What is read before an order is parsed: whom it is for, and whether it stops or asks."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from quadrille.language.clauses import is_joint, starts_verb
from quadrille.language.parser import LONGEST_ORDER
from quadrille.language.quantities import read_amount
from quadrille.language.reader import Reader
from quadrille.language.speech import past_opening
from quadrille.language.syntax import Clause, InTurn, Sentence
from quadrille.messages.orders import ANYONE, EVERYONE, Priority

STOP, PAUSE = "stop", "pause"  # verbs of the lexicon
URGENCY = {"urgently": Priority.RUSH, "first": Priority.HIGH, "when free": Priority.LOW}  # manners
OPENS_AN_ORDER = ("verbs", "phrases", "negation", "condition", "definite", "directions", "should")


class Addressed(NamedTuple):
    """An order, split into whom it is for and the rest of its text."""

    to: tuple[str, ...]  # robots, or ANYONE or EVERYONE alone; empty for whoever is given it
    text: str  # without them


def read_address(text: str, fleet: Collection[str]) -> Addressed:
    """Splits off whom an order is for, as in "ada and bo, sit" and "sit down, everyone"."""
    if len(text) > LONGEST_ORDER:
        return Addressed((), text)
    reader = Reader.of(text, fleet)
    if not (found := _addressed_first(reader) or _addressed_at_the_end(reader)):
        return Addressed((), text)
    urgent = (
        reader.words(at, end)
        for at in range(len(reader))
        if (end := _past_urgency(reader, at)) > at
    )
    return found._replace(text=" ".join([*(w for w in urgent if w not in found.text), found.text]))


def _addressed_first(reader: Reader) -> Addressed | None:
    at = reader.past("summons", _past_fillers(reader, 0))
    to: list[str] = []
    while not (to and starts_verb(reader, at)) and (found := _addressee(reader, at)):
        to += [] if found[0] in to else [found[0]]
        at = found[1]
        while reader.match("and", at) or reader.key(at) == "!":
            at += 1
    if not to or at == len(reader) or reader.match("should", at):
        return None
    groups = [group for group in (ANYONE, EVERYONE) if group in to]
    at += reader.key(at) in ("should", "must", "to")
    return Addressed(tuple(groups[:1] or to), reader.words(at, len(reader)) + _quote(reader))


def is_question(text: str) -> bool:
    """Whether its words ask for an answer rather than an action, with or without a question mark.

    "When will you arrive" asks, and "can you go to the press?" orders. A stop is never a question.
    """
    reader = Reader.of(text[:LONGEST_ORDER])
    at = 0
    while at < len(reader):
        if _stopping_word(reader, at):
            return False
        aside = max(reader.past(section, at) for section in ("filler", "then", "while"))
        if reader.past("question", at) > max(aside, reader.past("should", at)):
            return True
        if aside > reader.past("verbs", at):
            at = aside
        elif any(reader.match(section, at) for section in OPENS_AN_ORDER):
            return False
        else:
            at += 1  # a name, which cannot be told from any other unknown word
    return reader.text.endswith("?")


def is_halt(text: str) -> bool:
    """Whether it begins with "stop", and does not go on to say where, how long or what next.

    So "Stop, there is someone there!" halts a robot, although the rest means nothing to it.
    """
    return bare_stop(text) == STOP


def bare_stop(text: str) -> str:
    """STOP or PAUSE, for an order that begins with such words and adds nothing to obey.

    Only a time, a place that follows with no break, or "and" or "then" and a verb, weakens a stop.
    Whatever else comes after it, a verb included, is taken for its reason.
    """
    reader, meanings, ends, at = _stopping_words(text)
    word = next((meaning for meaning in (STOP, PAUSE) if meaning in meanings), "")
    between = reader.keys[ends:at]
    joined = word == PAUSE or any(
        reader.key(i).isalpha() and is_joint(reader, i) for i in range(ends, at)
    )
    unbroken = joined or all(key.isalpha() for key in between)
    related = max(reader.past("relations", at), reader.past("after", at))
    if any(_is_a_time(reader, start, unbroken) for start in (at, related)):
        return ""
    goes_on = (unbroken and related > at) or (joined and starts_verb(reader, at))
    return (
        ""
        if goes_on and not (reader.match("gerunds", at) or reader.key(at + 1) == "place")
        else word
    )


def _is_a_time(reader: Reader, at: int, unbroken: bool) -> bool:
    """After no break a figure counts even with no known unit, as in "stop for 30 secnods"."""
    amount = read_amount(reader, at) if reader.key(at) not in ("a", "an") else None
    return amount is not None and (
        amount[0].of == "time" or (unbroken and reader.key(at)[0].isdigit())
    )


def stops_and_acts(text: str) -> bool:
    """Whether it says "stop", and then has another verb, as "stop and sit" does."""
    reader, meanings, _, at = _stopping_words(text)
    return STOP in meanings and starts_verb(reader, at) and not reader.match("relations", at)


def begins_with_stop(text: str) -> bool:
    """Whether its first words tell the robot to stop, so that it must not wait for its turn."""
    reader, meanings, _, at = _stopping_words(text)
    return bool(meanings) or reader.key(at) == STOP


def priority_of(sentence: Sentence, leads: bool = False) -> Priority | None:
    """The priority that its words ask for. "First" asks for none if other clauses follow."""
    if isinstance(sentence, Clause):
        said = {getattr(part, "meaning", "") for part in sentence.parts} - {"first" * leads}
        return next((rank for manner, rank in URGENCY.items() if manner in said), None)
    in_turn = leads or isinstance(sentence, InTurn)
    asked = (priority_of(part, in_turn and not at) for at, part in enumerate(sentence.parts))
    return max((rank for rank in asked if rank is not None), default=None)


def _stopping_words(text: str) -> tuple[Reader, set[str], int, int]:
    """The meanings of those that it begins with, where they end, and where the rest begins."""
    reader = Reader.of(text[:LONGEST_ORDER])
    meanings, ends, at = set(), 0, _past_fillers(reader, 0)
    while found := _stopping_word(reader, at):
        meanings.add(found[0])
        ends, at = found[1], _past_fillers(reader, found[1])
    return reader, meanings, ends, at


def _stopping_word(reader: Reader, at: int) -> tuple[str, int] | None:
    """A phrase such as "wait" is one only as a whole clause."""
    verb, phrase = reader.match("verbs", at), reader.match("phrases", at)
    if phrase and (meaning := reader.lexicon.phrases[phrase[0]]) in (STOP, PAUSE):
        end = phrase[1]
        last = _past_fillers(reader, end) == len(reader)
        if last or is_joint(reader, end) or _stopping_word(reader, end):
            return meaning, end
    return verb if verb and verb[0] in (STOP, PAUSE) else None


def _addressed_at_the_end(reader: Reader) -> Addressed | None:
    for at in range(len(reader) - 1, 0, -1):
        found = _addressee(reader, at)
        if found and _past_fillers(reader, found[1]) == len(reader):
            before = reader.words(0, at - (reader.key(at - 1) == ","))
            comma = reader.key(at - 1) == "," and reader.keys.count(",") == 1
            if bare_stop(before) or (comma and found[0] in (ANYONE, EVERYONE)):
                return Addressed((found[0],), before)
    return None


def _addressee(reader: Reader, at: int) -> tuple[str, int] | None:
    if name := reader.name(at) or reader.name(reader.past("title", at)):
        return name[0][0], name[1]
    group = reader.match(ANYONE, at) or reader.match(EVERYONE, at)
    return None if group and reader.match("definite", group[1]) else group


def _past_fillers(reader: Reader, at: int) -> int:
    while not reader.name(at):
        joint = is_joint(reader, at) and _is_plain(reader, at)
        end = max(reader.past("filler", at), _past_urgency(reader, at), at + joint)
        end = max(end, reader.past("hesitation", at), past_opening(reader, at))
        if end == at:
            break
        at = end
    return at


def _past_urgency(reader: Reader, at: int) -> int:
    manner = reader.match("manners", at)
    return manner[1] if manner and manner[0] in URGENCY else at


def _is_plain(reader: Reader, at: int) -> bool:
    return reader.key(at) in ("and", "then") or not reader.key(at).isalpha()


def _quote(reader: Reader) -> str:
    """A closing quote is no token, but it ends what a robot is to say."""
    return reader.text[reader.tokens[-1].end :]
