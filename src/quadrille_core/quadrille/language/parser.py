"""Reads an order in English. It never guesses: what it does not understand, it refuses."""

from __future__ import annotations

import functools
import math
from collections.abc import Collection
from pathlib import Path

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from quadrille.geometry import wrap
from quadrille.language.advice import explain_refusal
from quadrille.language.commands import (
    Command,
    GoToPlace,
    GoToPoint,
    RefusalError,
    Wait,
    WalkForward,
)
from quadrille.language.wording import find_name, tidy

LONGEST_ORDER = 500  # characters
LARGEST_NUMBER = 1e7  # above any UTM coordinate
METRES = {"c": 0.01, "mm": 0.001, "milli": 0.001, "f": 0.3048, "m": 1.0}  # by how the unit starts
SECONDS = {"s": 1.0, "m": 60.0}


def parse_order(text: str, places: Collection[str]) -> Command:
    """Raises RefusalError."""
    if len(text) > LONGEST_ORDER:
        raise RefusalError(f"an order has at most {LONGEST_ORDER} characters, not {len(text)}.")
    text = tidy(text)
    if not text:
        raise RefusalError('the order is empty. Try "go to PLACE" or "go to (x, y)".')
    try:
        tree = _grammar().parse(text)
    except UnexpectedInput as error:
        cut_short = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        stuck_at = len(text) if cut_short else error.pos_in_stream or 0
        raise RefusalError(explain_refusal(text, stuck_at, places)) from None
    return _meaning(tree, places)


@functools.cache
def _grammar() -> Lark:
    source = Path(__file__).with_name("orders.lark").read_text(encoding="utf-8")
    return Lark(source, start="order", parser="lalr")


def _meaning(tree: Tree[Token], places: Collection[str]) -> Command:
    match tree.data, [str(word) for word in tree.scan_values(lambda _: True)]:
        case "go_to_place", [name, *facing]:
            return GoToPlace(find_name("place", name, places), _yaw(*facing) if facing else None)
        case "go_to_point", [x, y, *facing]:
            return GoToPoint((_number(x), _number(y)), _yaw(*facing) if facing else None)
        case "walk_forward", [number, unit]:
            return WalkForward(_amount(number, unit, METRES))
        case "wait", [number, unit]:
            return Wait(_amount(number, unit, SECONDS))
    raise NotImplementedError(f"the grammar's {tree.data} has no meaning")


def _number(word: str) -> float:
    if abs(float(word)) > LARGEST_NUMBER:
        raise RefusalError(f"{word} is too large: numbers go up to {LARGEST_NUMBER:,.0f}.")
    return float(word)


def _yaw(number: str, unit: str = "degrees") -> float:
    angle = _number(number)
    return wrap(angle if unit.lower().startswith("rad") else math.radians(angle))


def _amount(number: str, unit: str, scales: dict[str, float]) -> float:
    if _number(number) < 0:
        raise RefusalError(f'"{number} {unit}" is negative. Give an amount of zero or more.')
    return _number(number) * next(
        s for start, s in scales.items() if unit.lower().startswith(start)
    )
