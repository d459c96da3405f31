"""Checks the types and units of conditions and sums, and compiles them to closures."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from quadrille.errors import unknown_name
from quadrille.messages.base import FactValue
from quadrille.rules.syntax import Node, Source, branches, tokens
from quadrille.rules.vocabulary import Boolean, Choice, Fact, Kind, Quantity

Facts = Mapping[str, FactValue]

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    **dict.fromkeys(("is", "=", "=="), operator.eq),
    **dict.fromkeys(("is not", "!=", "<>", "≠"), operator.ne),
    **dict.fromkeys(("<=", "≤"), operator.le),
    **dict.fromkeys((">=", "≥"), operator.ge),
    "<": operator.lt,
    ">": operator.gt,
}


@dataclass(frozen=True, eq=False)
class Expression:
    """A compiled condition or value, with its type and the facts that it reads."""

    text: str  # as the user wrote it
    kind: Kind
    evaluate: Callable[[Facts], Any]
    reads: tuple[str, ...] = ()  # the facts that it names
    parts: tuple[Expression, ...] = ()  # the conditions that AND joins, if it is such

    def holds(self, facts: Facts) -> bool:
        return bool(self.evaluate(facts))


def facts_read(expressions: Iterable[Expression]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for expression in expressions for name in expression.reads))


class ExpressionCompiler:
    """Compiles parsed expressions to closures, checking their types and units."""

    def __init__(self, source: Source, facts: Mapping[str, Fact], units: Iterable[str]) -> None:
        self._source, self._facts, self._units = source, facts, frozenset(units)

    def compile(self, node: Node, wanted: Kind) -> Expression:
        """Compiles `node`, which must be of the kind wanted."""
        expression = self._infer(node, wanted)
        kind = expression.kind
        both_numbers = isinstance(kind, Quantity) and isinstance(wanted, Quantity)
        if kind != wanted and not (both_numbers and Quantity(None) in (kind, wanted)):
            need = "a condition" if wanted == Boolean() else str(wanted)
            if wanted == Quantity():
                need += " with no unit"
            raise self._source.error(
                f'"{expression.text}" is {kind}, but this place needs {need}.', node
            )
        return expression

    def _infer(self, node: Node, hint: Kind | None) -> Expression:
        """`hint` is what the context expects, which tells a value such as `rush` from a fact."""
        if node.data == "name":
            return self._name(node, hint)
        return {
            "any": self._junction,
            "all": self._junction,
            "negation": self._negation,
            "comparison": self._comparison,
            "sum": self._sum,
            "signed": self._sum,
            "product": self._product,
            "number": self._number,
        }[node.data](node)

    def _made_of(
        self, node: Node, kind: Kind, evaluate: Callable[[Facts], Any], *operands: Expression
    ) -> Expression:
        parts = operands if node.data == "all" else ()
        return Expression(self._source.quote(node), kind, evaluate, facts_read(operands), parts)

    def _name(self, node: Node, hint: Kind | None) -> Expression:
        word = tokens(node)[0].lower()
        if isinstance(hint, Choice) and word in hint.values:
            return self._made_of(node, hint, lambda _: word)
        if word in self._facts:
            return Expression(word, self._facts[word].kind, operator.itemgetter(word), (word,))
        if word in _TRUTHS:
            return self._made_of(node, Boolean(), lambda _: _TRUTHS[word])
        if isinstance(hint, Choice) and "." not in word:
            raise self._source.error(unknown_name("value", word, hint.values), node)
        raise self._source.error(unknown_name("fact", word, self._facts), node)

    def _number(self, node: Node) -> Expression:
        digits, *suffix = tokens(node)
        value, unit = float(digits), suffix[0].lower() if suffix else None
        if not math.isfinite(value):
            raise self._source.error(f"{digits[:40]} is too large a number.", node)
        if unit == "%":
            value, unit = value / 100, ""
        elif unit is not None:
            spelt = {known.lower(): known for known in self._units}
            if unit not in spelt:
                message = unknown_name("unit", unit, self._units)
                raise self._source.error(f"{message} Or is AND, OR or THEN missing?", suffix[0])
            unit = spelt[unit]
        return self._made_of(node, Quantity(unit), lambda _: value)

    def _junction(self, node: Node) -> Expression:
        parts = [self.compile(child, Boolean()) for child in branches(node)]
        tests, decisive = [part.evaluate for part in parts], node.data == "any"

        def evaluate(facts: Facts) -> bool:
            for test in tests:
                if bool(test(facts)) is decisive:
                    return decisive
            return not decisive

        return self._made_of(node, Boolean(), evaluate, *parts)

    def _negation(self, node: Node) -> Expression:
        inner = self.compile(branches(node)[0], Boolean())
        test = inner.evaluate
        return self._made_of(node, Boolean(), lambda facts: not test(facts), inner)

    def _comparison(self, node: Node) -> Expression:
        first, relation, second = branches(node)
        compare = _RELATIONS[" ".join(tokens(relation)).lower()]
        if self._is_value(first) and not self._is_value(second):  # as in `high < my.priority`
            right = self._infer(second, None)
            left = self.compile(first, right.kind)
        else:
            left = self._infer(first, None)
            right = self.compile(second, left.kind)
        kind, one, other = left.kind, left.evaluate, right.evaluate
        if isinstance(kind, Quantity) or compare in (operator.eq, operator.ne):
            return self._made_of(node, Boolean(), lambda f: compare(one(f), other(f)), left, right)
        if not (isinstance(kind, Choice) and kind.ordered):
            raise self._source.error(
                f'"{left.text}" is {kind}, which have no order. Use "is" or "is not".', node
            )
        rank = {value: index for index, value in enumerate(kind.values)}
        return self._made_of(
            node, Boolean(), lambda f: compare(rank[one(f)], rank[other(f)]), left, right
        )

    def _is_value(self, node: Node) -> bool:
        word = tokens(node)[0].lower() if node.data == "name" else None
        kinds = (fact.kind for fact in self._facts.values())
        return word not in self._facts and any(
            isinstance(kind, Choice) and word in kind.values for kind in kinds
        )

    def _sum(self, node: Node) -> Expression:
        kind: Kind = Quantity(None)
        terms = []
        for child in branches(node):
            terms.append(self.compile(child, kind))
            if kind == Quantity(None):
                kind = terms[-1].kind
        signs: Sequence[str] = tokens(node) if node.data == "signed" else ["+", *tokens(node)]
        signed = [
            (-1.0 if sign == "-" else 1.0, term.evaluate)
            for sign, term in zip(signs, terms, strict=True)
        ]
        return self._made_of(
            node, kind, lambda facts: sum([sign * term(facts) for sign, term in signed]), *terms
        )

    def _product(self, node: Node) -> Expression:
        """Its unit is left open, since a bare factor may be a rate such as seconds per metre."""
        factors = [self.compile(child, Quantity(None)) for child in branches(node)]
        values = [factor.evaluate for factor in factors]
        return self._made_of(
            node, Quantity(None), lambda f: math.prod([value(f) for value in values]), *factors
        )
