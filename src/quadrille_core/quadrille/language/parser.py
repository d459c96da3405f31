"""Reads an order in English. It never guesses: what it does not understand, it refuses.

order    = sentence (then sentence)*
sentence = clauses ((while | before | after) clauses)* | (while | before | after) clause clauses
clauses  = clause (and clause)*

The grammar is written out as functions because a scenario's names and a user's lexicon may spell
any of its own words, so only the context tells what a token is.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from quadrille.language.advice import explain_refusal
from quadrille.language.clauses import JOINTS, MisfitError, is_joint, read_clause, starts_verb
from quadrille.language.reader import Reader
from quadrille.language.refusal import RefusalError
from quadrille.language.speech import fluent
from quadrille.language.syntax import Clause, InTurn, Phrase, Sentence, While
from quadrille.language.wording import tidy

LONGEST_ORDER = 500  # characters
SUBORDINATING = ("while", "before", "after")


def parse_order(text: str, names: Collection[str]) -> Sentence:
    """Parses an order, given the places', zones', objects' and robots' names, or refuses it."""
    if len(text) > LONGEST_ORDER:
        raise RefusalError(f"an order has at most {LONGEST_ORDER} characters, not {len(text)}.")
    reader = Reader.of(text, names)
    try:
        items = _items(reader := fluent(reader), ())
        if not items:
            raise RefusalError('the order is empty. Try "go to PLACE" or "go to (x, y)".')
        return _arrange(items)
    except MisfitError as cause:
        raise RefusalError(explain_refusal(reader, str(cause))) from None


def _items(reader: Reader, expanding: tuple[str, ...]) -> list[tuple[str, Sentence]]:
    """Each clause, with the word that joins it to the one before."""
    items: list[tuple[str, Sentence]] = []
    at, joint, verb = 0, "", ""
    while at < len(reader):
        if phrase := _phrase(reader, at, expanding):
            items.append((joint, phrase[0]))
            at, joint = phrase[1], ""
            continue
        clause, end = read_clause(reader, at, verb)
        if joint in SUBORDINATING and not any(starts_verb(reader, word) for word in range(at, end)):
            clause = replace(clause, joint=joint)
        if clause.verb == "avoid" and joint in ("and", "while") and items:
            clause, joint = replace(clause, joint="and"), "and"  # it qualifies what came before
        if clause.verb:
            items.append((joint, clause))
            joint, verb = "", clause.verb
        elif clause.parts:
            raise MisfitError(_why_no_verb(reader, clause))
        at = end
        while at < len(reader) and is_joint(reader, at):
            meaning = max(JOINTS, key=lambda section: reader.past(section, at))
            joint = joint if meaning == "and" and joint else meaning
            at = reader.past(meaning, at)
    if joint in SUBORDINATING:
        raise MisfitError("it ends too soon")
    return items


def _phrase(reader: Reader, at: int, expanding: tuple[str, ...]) -> tuple[Sentence, int] | None:
    """A clause that the lexicon defines in terms of another order."""
    while (end := reader.past("filler", at)) > reader.past("phrases", at):
        at = end
    found = reader.match("phrases", at)
    if found is None or found[0] in expanding or reader.past("verbs", at) > found[1]:
        return None
    end = found[1]
    while reader.match("filler", end):
        end = reader.past("filler", end)
    if end < len(reader) and not is_joint(reader, end):
        return None
    meant = Reader(tidy(reader.lexicon.phrases[found[0]]), reader.names)
    return _arrange(_items(meant, (*expanding, found[0]))), end


def _why_no_verb(reader: Reader, clause: Clause) -> str:
    for part in clause.parts:
        if isinstance(part, Phrase) and not part.relation and not part.nouns[0].names:
            return f'"{part.words.split()[0]}" is not a verb that is known'
    return "it has no verb"


def _arrange(items: list[tuple[str, Sentence]]) -> Sentence:
    sentences: list[list[tuple[str, Sentence]]] = []
    for joint, clause in items:
        opening = len(sentences[-1]) == 1 and sentences[-1][0][0] if sentences else ""
        if not sentences or (joint == "then" and opening not in SUBORDINATING):
            sentences.append([])
        sentences[-1].append((joint, clause))
    return _in_turn([_sentence(sentence) for sentence in sentences])


def _sentence(items: list[tuple[str, Sentence]]) -> Sentence:
    if (opening := items[0][0]) in SUBORDINATING:
        if len(items) == 1:
            raise MisfitError(f'"{opening}" needs two things to do')
        return _join(_sentence([("", items[1][1]), *items[2:]]), opening, items[0][1])
    clauses: list[Sentence] = []
    for joint, clause in items:
        clauses.append(_join(clauses.pop(), joint, clause) if joint in SUBORDINATING else clause)
    return _in_turn(clauses)


def _join(main: Sentence, joint: str, other: Sentence) -> Sentence:
    if joint == "while":
        return While((other, main))
    return InTurn((main, other) if joint == "before" else (other, main))


def _in_turn(parts: list[Sentence]) -> Sentence:
    return parts[0] if len(parts) == 1 else InTurn(tuple(parts))
