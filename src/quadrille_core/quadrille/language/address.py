"""Who an order is for, and whether it is a halt. Both are read before anything else."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from quadrille.language.clauses import is_joint, starts_verb
from quadrille.language.names import index_names
from quadrille.language.parser import LONGEST_ORDER
from quadrille.language.quantities import read_amount
from quadrille.language.reader import Reader
from quadrille.language.wording import tidy
from quadrille.messages.orders import ANYONE, EVERYONE


class Addressed(NamedTuple):
    to: tuple[str, ...]  # robots, or ANYONE or EVERYONE alone; empty for whoever is given it
    text: str  # without them


def read_address(text: str, fleet: Collection[str]) -> Addressed:
    """As in "everyone halt", "ada and bo, sit" and "sit down, everyone"."""
    if len(text) > LONGEST_ORDER:
        return Addressed((), text)
    reader = Reader(tidy(text), index_names(frozenset(fleet)))
    at = _past_fillers(reader, 0)
    at = reader.past("summons", at)
    to: list[str] = []
    while not (to and starts_verb(reader, at)) and (found := _addressee(reader, at)):
        to += [] if found[0] in to else [found[0]]
        at = found[1]
        while reader.match("and", at) or reader.key(at) == "!":
            at += 1
    if to and at < len(reader) and not reader.match("should", at):
        groups = [group for group in (ANYONE, EVERYONE) if group in to]
        at += reader.key(at) in ("should", "must", "to")
        return Addressed(tuple(groups[:1] or to), reader.words(at, len(reader)) + _quote(reader))
    return _addressed_at_the_end(reader) or Addressed((), text)


def is_halt(text: str) -> bool:
    """Whether it begins with "stop", and does not go on to say where, how long or what next.

    So "Stop, there is someone there!" halts a robot, although the rest means nothing to it.
    """
    reader = Reader(tidy(text[:LONGEST_ORDER]), index_names(frozenset()))
    at = _past_fillers(reader, 0)
    if (phrase := reader.match("phrases", at)) and reader.lexicon.phrases[phrase[0]] == "stop":
        return _past_fillers(reader, phrase[1]) == len(reader)
    verb = reader.match("verbs", at)
    if verb is None or verb[0] != "stop":
        return False
    at = _past_fillers(reader, verb[1])
    while (verb := reader.match("verbs", at)) and verb[0] == "stop":
        at = _past_fillers(reader, verb[1])
    goes_on = reader.match("relations", at) or reader.match("after", at) or starts_verb(reader, at)
    if goes_on and (reader.match("gerunds", at) or reader.key(at + 1) == "place"):
        return True
    return not (goes_on or (reader.key(at)[:1].isdigit() and read_amount(reader, at)))


def _addressed_at_the_end(reader: Reader) -> Addressed | None:
    for at in range(len(reader) - 1, 0, -1):
        found = _addressee(reader, at)
        if found and _past_fillers(reader, found[1]) == len(reader):
            before = reader.words(0, at - (reader.key(at - 1) == ","))
            comma = reader.key(at - 1) == "," and reader.keys.count(",") == 1
            if is_halt(before) or (comma and found[0] in (ANYONE, EVERYONE)):
                return Addressed((found[0],), before)
    return None


def _addressee(reader: Reader, at: int) -> tuple[str, int] | None:
    if name := reader.name(at) or reader.name(reader.past("title", at)):
        return name[0][0], name[1]
    group = reader.match(ANYONE, at) or reader.match(EVERYONE, at)
    return None if group and reader.match("definite", group[1]) else group


def _past_fillers(reader: Reader, at: int) -> int:
    while not reader.name(at):
        end = max(reader.past("filler", at), at + (is_joint(reader, at) and _is_plain(reader, at)))
        if end == at:
            break
        at = end
    return at


def _is_plain(reader: Reader, at: int) -> bool:
    return reader.key(at) in ("and", "then") or not reader.key(at).isalpha()


def _quote(reader: Reader) -> str:
    """A closing quote is no token, but it ends what a robot is to say."""
    return reader.text[reader.tokens[-1].end :]
