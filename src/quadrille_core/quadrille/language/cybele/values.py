"""A script's values, and all that can be done with them. Nothing here reaches Python's names."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence

from quadrille.language.cybele.settings import cybele_settings

Item = float | bool | str
Value = Item | tuple[Item, ...] | None


class ScriptError(Exception):
    """A mistake whose place in the script the interpreter adds."""


def shown(value: Value) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return f"[{', '.join(map(shown, value))}]"
    if isinstance(value, str):
        return value
    return "nothing" if value is None else f"{value:g}"


def _described(value: Value) -> str:
    return f'the text "{value[:40]}"' if isinstance(value, str) else shown(value)[:40]


def number(value: Value, what: str, least: float = -math.inf, most: float = math.inf) -> float:
    if not isinstance(value, float):
        raise ScriptError(f"{what} must be a number, not {_described(value)}.")
    if not math.isfinite(value):
        raise ScriptError(f"{what} is too large a number.")
    if not least <= value <= most:
        span = f"at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
        raise ScriptError(f"{what} must be {span}, not {value:g}.")
    return value


def truth(value: Value) -> bool:
    if not isinstance(value, bool | float):
        raise ScriptError(f"a condition must be true or false, not {_described(value)}.")
    return bool(value)


def listed(values: Sequence[Value]) -> tuple[Item, ...]:
    items = tuple(value for value in values if isinstance(value, float | bool | str))
    if len(items) < len(values):
        raise ScriptError("a list holds only numbers, texts, robots, true and false.")
    _check_length(len(items))
    return items


def as_list(value: Value) -> tuple[Item, ...]:
    return value if isinstance(value, tuple) else listed([value])


def _check_length(length: float) -> None:
    if length > (most := cybele_settings().limits.length):
        raise ScriptError(f"this text or list is longer than the limit of {most}.")


_ARITHMETIC: dict[str, Callable[[float, float], float | bool]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "%": operator.mod, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


def combine(left: Value, sign: str, right: Value) -> Value:
    if sign in ("==", "!="):
        return (left == right) == (sign == "==")
    if sign == "+" and isinstance(left, tuple) and isinstance(right, tuple):
        return listed(left + right)
    if sign == "+" and (isinstance(left, str) or isinstance(right, str)):
        text = shown(left) + shown(right)
        _check_length(len(text))
        return text
    a, b = (number(side, f'each side of "{sign}"') for side in (left, right))
    if b == 0 and sign in "/%":
        raise ScriptError("division by zero.")
    result = _ARITHMETIC[sign](a, b)
    return result if isinstance(result, bool) else number(result, "the result")


def _range(*bounds: float) -> tuple[float, ...]:
    first, end = (0.0, *bounds)[-2:]
    _check_length(end - first)
    return tuple(first + step for step in range(math.ceil(max(end - first, 0))))


def _item(items: Value, index: Value) -> Value:
    row = as_list(items)
    if not row:
        raise ScriptError("this list is empty.")
    return row[int(number(index, "the index")) % len(row)]


_NUMERIC: dict[str, tuple[Callable[..., float | tuple[float, ...]], tuple[int, ...]]] = {
    "abs": (abs, (1,)), "sqrt": (math.sqrt, (1,)), "sin": (math.sin, (1,)),
    "cos": (math.cos, (1,)), "tan": (math.tan, (1,)), "atan2": (math.atan2, (2,)),
    "hypot": (math.hypot, (2,)), "pow": (math.pow, (2,)), "min": (min, (2, 3, 4)),
    "max": (max, (2, 3, 4)), "floor": (math.floor, (1,)), "ceil": (math.ceil, (1,)),
    "round": (round, (1,)), "radians": (math.radians, (1,)), "range": (_range, (1, 2)),
}  # fmt: skip
FUNCTIONS = (*_NUMERIC, "len", "item")


def apply(name: str, arguments: Sequence[Value]) -> Value:
    """Calls one of FUNCTIONS."""
    counts = {"len": (1,), "item": (2,)}.get(name) or _NUMERIC[name][1]
    check_count(name, len(arguments), counts[0], counts[-1])
    if name == "len":
        return float(len(as_list(arguments[0])))
    if name == "item":
        return _item(*arguments)
    try:
        result = _NUMERIC[name][0](*(number(value, f"{name}'s argument") for value in arguments))
    except (ValueError, OverflowError):
        raise ScriptError(f"{name}({', '.join(map(shown, arguments))}) has no value.") from None
    return result if isinstance(result, tuple) else number(float(result), "the result")


def check_count(name: str, given: int, least: int, most: int) -> None:
    if not least <= given <= most:
        span = f"{least}" if least == most else f"{least} to {most}"
        raise ScriptError(f"{name} takes {span} argument{'s' * (span != '1')}, not {given}.")
