"""Verbs that people use loosely, whose meaning the rest of the clause settles."""

from __future__ import annotations

import math
from dataclasses import replace

from quadrille.language.syntax import Amount, Clause, Modifier, Part, Phrase
from quadrille.language.wording import keys_of

SIDES = {"left", "right", "clockwise", "anticlockwise"}
OWN_SIDES = {"in front of": "forward", "behind": "backward"}
TRAVELLING = ("go", "move", "drive", "walk", "advance", "back up")


def as_meant(clause: Clause) -> Clause:
    """Reads "move 30 degrees left" as a turn, and "continue 2 m ahead of you" as going forward."""
    amounts = [part for part in clause.parts if isinstance(part, Amount)]
    phrases = [part for part in clause.parts if isinstance(part, Phrase)]
    modifiers = (part for part in clause.parts if isinstance(part, Modifier))
    ways = {part.meaning for part in modifiers if part.section == "directions"}
    kinds = [amount.of for amount in amounts]
    if kinds == ["angle"] and clause.verb in ("go", "move", "face") and not phrases:
        about = clause.verb != "face" and math.isclose(amounts[0].value, math.pi)
        return replace(clause, verb="turn") if ways <= SIDES and (ways or about) else clause
    if "length" not in kinds or clause.verb not in ("carry on", *TRAVELLING):
        return clause
    if any(not phrase.relation for phrase in phrases):
        return clause  # it moves something else
    if "return" in keys_of(clause.words) and not (ways or phrases):
        return replace(clause, verb="back up")
    parts = tuple(_as_own_motion(part, ways) for part in clause.parts)
    return replace(clause, verb="go" if clause.verb == "carry on" else clause.verb, parts=parts)


def _as_own_motion(part: Part, ways: set[str]) -> Part:
    if isinstance(part, Amount) and part.relation == "over" and ways & SIDES:
        return replace(part, relation="")  # as in "move over 2 m to the left"
    own = isinstance(part, Phrase) and [noun.pronoun for noun in part.nouns] == ["self"]
    if own and isinstance(part, Phrase) and part.relation in OWN_SIDES:
        return Modifier(part.words, "directions", OWN_SIDES[part.relation])
    return part
