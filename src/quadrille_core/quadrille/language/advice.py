"""Words the refusal of an order that the grammar does not cover."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection

from quadrille.errors import nearest

FORMS = ("go to PLACE", "go to (x, y)", "walk forward N m", "wait N seconds")
NEGATION = re.compile(r"\b(don'?t|not|never|avoid)\b", re.IGNORECASE)
NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?")
MOVING = ("walk", "forward", "ahead", "advance")
WAITING = ("wait", "pause", "sleep", "stay", "seconds")


def explain_refusal(text: str, stuck_at: int, places: Collection[str]) -> str:
    """`stuck_at` is the index of the first character that did not fit."""
    if NEGATION.search(text):
        cause = "it says what not to do, and an order says what to do"
    elif stuck_at >= len(text):
        cause = "it ends too soon"
    else:
        cause = f'"{text[stuck_at:].split()[0]}" does not fit there'
    return f'cannot understand "{text}": {cause}. The closest order is "{_closest(text, places)}".'


def _closest(text: str, places: Collection[str]) -> str:
    words, numbers = re.findall(r"[\w-]+", text.casefold()), NUMBER.findall(text)
    amount = numbers[0] if numbers else "N"
    if words and nearest(words[0], (*WAITING, *MOVING)) in WAITING:
        return f"wait {amount} seconds"
    named = [place for place in places if _mentions(text, place)]
    if named:
        return f"go to {max(named, key=len)}"
    if len(numbers) >= 2:
        return f"go to ({numbers[0]}, {numbers[1]})"
    if words and (place := nearest(words[-1], places)):
        return f"go to {place}"
    if set(words) & set(MOVING) and "to" not in words:
        return f"walk forward {amount} m"
    return difflib.get_close_matches(text.casefold(), FORMS, n=1, cutoff=0)[0]


def _mentions(text: str, name: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text, re.IGNORECASE) is not None
