"""Ordered rules under a control structure, and the record of each firing."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping, MutableMapping
from dataclasses import dataclass, field
from enum import StrEnum

from quadrille.errors import InputError, unknown_name
from quadrille.messages.base import Decision, FactValue
from quadrille.rules.expressions import Expression, Facts
from quadrille.rules.vocabulary import Vocabulary

MAX_FIRINGS = 200  # in one run under `repeat until none`

Memory = MutableMapping[str, FactValue]

_log = logging.getLogger(__name__)


class Control(StrEnum):
    """The control structure, which says how many of a ruleset's matching rules fire."""

    FIRST_MATCH = "first match"
    ALL_MATCHES = "all matches"
    REPEAT_UNTIL_NONE = "repeat until none"


@dataclass(frozen=True)
class Action:
    """What a rule asks for. `arguments` has every parameter, with defaults filled in."""

    name: str
    arguments: Facts = field(default_factory=dict)

    def __str__(self) -> str:
        return f"{self.name} with {_listed(self.arguments)}" if self.arguments else self.name


@dataclass(frozen=True)
class Firing:
    """The record of one rule that fired: its actions, and the facts that it used."""

    ruleset: str  # its file's stem
    rule: str
    index: int  # the rule's place in its file, from 0
    file: str
    line: int
    actions: tuple[Action, ...]
    facts: Facts  # those that the rule names, as they stood when it fired
    until: Expression | None = None  # the actions last until `until.holds(facts)`
    changes: Mapping[str, FactValue | None] = field(default_factory=dict)  # None is a DELETE

    def decision(self, t: float, robot: str, peers: Iterable[str] = ()) -> Decision:
        steps = [str(action) for action in self.actions] + [
            f"delete {name}" if value is None else f"add {_listed({name: value})}"
            for name, value in self.changes.items()
        ]
        action = " and ".join(steps) + (f" until {self.until.text}" if self.until else "")
        where = (self.file, self.line)
        return Decision(t, robot, self.ruleset, self.rule, action, self.facts, tuple(peers), *where)


@dataclass(frozen=True)
class Unmet:
    """A condition that kept a rule from firing."""

    condition: str
    facts: Facts

    def __str__(self) -> str:
        return f"{self.condition} ({_listed(self.facts)})" if self.facts else self.condition


@dataclass(frozen=True)
class ActionStep:
    """An action in a rule's THEN, with the expressions of its arguments."""

    name: str
    arguments: Mapping[str, Expression]


@dataclass(frozen=True)
class MemoryStep:
    """An ADD or a DELETE in a rule's THEN."""

    fact: str
    value: Expression | None  # None deletes it


@dataclass(frozen=True, eq=False)
class Rule:
    """One compiled IF/THEN rule, and where it stands in its file."""

    name: str
    index: int
    line: int
    text: str  # from IF to its end, on one line
    condition: Expression
    steps: tuple[ActionStep | MemoryStep, ...]
    until: Expression | None
    reads: tuple[str, ...]  # the facts that its condition and its steps name


@dataclass(eq=False)
class Ruleset:
    """Ordered rules under a control structure. Robots share one, so it keeps nothing of any run."""

    stem: str
    file: str
    control: Control
    rules: tuple[Rule, ...]
    vocabulary: Vocabulary
    initial: Facts  # each working-memory fact's value before an ADD, and after a DELETE
    _warned: bool = field(default=False, init=False)

    def run(self, facts: Facts, memory: Memory | None = None) -> list[Firing]:
        """The rules that fire, in order. ADD and DELETE change `memory`, for a later run to see."""
        memory = {} if memory is None else memory
        known = self.working_memory(facts, memory)
        if self.control is Control.REPEAT_UNTIL_NONE:
            return self._repeat(known, memory)
        firings = []
        for rule in self.rules:
            if rule.condition.evaluate(known):
                firings.append(self._fire(rule, known, memory))
                if self.control is Control.FIRST_MATCH:
                    break
        return firings

    def working_memory(self, facts: Facts, memory: Facts) -> dict[str, FactValue]:
        """All that a condition may name, an UNTIL included."""
        return {**self.initial, **facts, **memory}

    def why_not(self, rule_name: str, facts: Facts) -> list[Unmet]:
        """The conditions of that rule which fail. With none, only an earlier rule can stop it."""
        known = self.working_memory(facts, {})
        return _unmet(self.rule(rule_name).condition, known)

    def rule(self, name: str) -> Rule:
        for rule in self.rules:
            if rule.name.casefold() == " ".join(name.casefold().split()):
                return rule
        raise InputError(unknown_name("rule", name, (rule.name for rule in self.rules)))

    def _repeat(self, known: Memory, memory: Memory) -> list[Firing]:
        """A rule that has fired is spent until one of the facts that it names changes."""
        firings: list[Firing] = []
        spent: set[Rule] = set()
        while rule := next(
            (rule for rule in self.rules if rule not in spent and rule.condition.evaluate(known)),
            None,
        ):
            if len(firings) == MAX_FIRINGS:
                self._warn_of_loop(rule)
                break
            before = dict(known)
            firings.append(self._fire(rule, known, memory))
            changed = {name for name in firings[-1].changes if known[name] != before[name]}
            spent = {other for other in (*spent, rule) if changed.isdisjoint(other.reads)}
        return firings

    def _fire(self, rule: Rule, known: Memory, memory: Memory) -> Firing:
        used = {name: known[name] for name in rule.reads}
        actions = []
        changes: dict[str, FactValue | None] = {}
        for step in rule.steps:
            if isinstance(step, ActionStep):
                arguments = {name: value.evaluate(known) for name, value in step.arguments.items()}
                actions.append(Action(step.name, arguments))
            elif step.value is None:
                memory.pop(step.fact, None)
                known[step.fact], changes[step.fact] = self.initial[step.fact], None
            else:
                value = step.value.evaluate(known)
                known[step.fact] = memory[step.fact] = changes[step.fact] = value
        where = (self.stem, rule.name, rule.index, self.file, rule.line)
        return Firing(*where, tuple(actions), used, rule.until, changes)

    def _warn_of_loop(self, rule: Rule) -> None:
        if not self._warned:
            self._warned = True
            _log.warning(
                f'{self.file}:{rule.line}: warning: rule "{rule.name}" still matches after '
                f"{MAX_FIRINGS} firings, so the ruleset was stopped. Give it a condition that ends."
            )


def _unmet(condition: Expression, facts: Facts) -> list[Unmet]:
    if condition.parts:
        return [unmet for part in condition.parts for unmet in _unmet(part, facts)]
    if condition.holds(facts):
        return []
    return [Unmet(condition.text, {name: facts[name] for name in condition.reads})]


def _listed(facts: Facts) -> str:
    return ", ".join(
        f"{name} = {value:g}" if isinstance(value, float) else f"{name} = {str(value).lower()}"
        for name, value in facts.items()
    )
