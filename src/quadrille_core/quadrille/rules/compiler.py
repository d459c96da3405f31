"""Turns a ruleset's text into a Ruleset, checking it against its vocabulary."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from quadrille.errors import InputError, unknown_name
from quadrille.messages.base import FactValue
from quadrille.rules.expressions import Expression, ExpressionCompiler, facts_read
from quadrille.rules.ruleset import ActionStep, Control, MemoryStep, Rule, Ruleset
from quadrille.rules.syntax import Node, Source, branches, tokens
from quadrille.rules.vocabulary import ActionType, Boolean, Choice, Fact, Kind, Quantity, Vocabulary

_STEPS = ("action", "add", "delete")


def compile_ruleset(text: str, path: Path, vocabulary: Vocabulary) -> Ruleset:
    """Compiles a ruleset's text. Raises InputError, naming `path` and the line."""
    source = Source(path, text)
    tree = source.parse()
    control_node, *rule_nodes = branches(tree)
    control = " ".join(tokens(control_node)).lower()
    if control not in set(Control):
        raise source.error(unknown_name("control structure", control, Control), control_node)
    facts = {fact.name: fact for fact in vocabulary.facts}
    for fact in _own_facts(tree):
        facts.setdefault(fact.name, fact)
    compiler = _RuleCompiler(source, vocabulary, facts)
    rules: dict[str, Rule] = {}
    for index, node in enumerate(rule_nodes):
        rule = compiler.rule(node, index)
        if (first := rules.setdefault(rule.name.casefold(), rule)) is not rule:
            raise source.error(
                f'two rules are called "{rule.name}"; the first is on line {first.line}. '
                "Rename one.",
                node,
            )
    initial = {name: fact.initial for name, fact in facts.items() if fact.initial is not None}
    ordered = tuple(rules.values())
    return Ruleset(path.stem.lower(), str(path), Control(control), ordered, vocabulary, initial)


def _own_facts(tree: Node) -> Iterator[Fact]:
    """`ADD name` makes a fact that is true or false, and `ADD name = ...` a number.

    A name with a dot in it is more likely a misspelling of one of the robot's facts.
    """
    for node in (step for rule in branches(tree) for step in branches(rule)):
        if node.data == "add" and tokens(node)[0].isidentifier():
            name, meaning = tokens(node)[0].lower(), f"added on line {node.meta.line}"
            if branches(node):
                yield Fact(name, Quantity(None), meaning, initial=0.0)
            else:
                yield Fact(name, Boolean(), meaning, initial=False)


def _constant(value: FactValue, kind: Kind) -> Expression:
    return Expression(str(value), kind, lambda _: value)


class _RuleCompiler:
    def __init__(self, source: Source, vocabulary: Vocabulary, facts: dict[str, Fact]) -> None:
        self._source, self._vocabulary, self._facts = source, vocabulary, facts
        kinds = [fact.kind for fact in vocabulary.facts]
        kinds += [
            parameter.kind for action in vocabulary.actions for parameter in action.parameters
        ]
        units = {kind.unit for kind in kinds if isinstance(kind, Quantity) and kind.unit}
        self._compile = ExpressionCompiler(source, facts, units).compile
        self._phrases = dict(_phrases(vocabulary))

    def rule(self, node: Node, index: int) -> Rule:
        header = tokens(node)[0]
        name = " ".join(header[len("RULE") :].split()).strip(':"“” ')
        if not name:
            raise self._source.error("this rule has no name. Write one after RULE.", node)
        condition_node, *rest = branches(node)
        try:
            condition = self._compile(condition_node, Boolean())
            steps = tuple(self._step(step) for step in rest if step.data in _STEPS)
            until = None if rest[-1].data in _STEPS else self._until(rest[-1])
        except InputError as error:
            raise InputError(f'rule "{name}": {error.message}', error.path, error.line) from None
        used: list[Expression | None] = [condition]
        for step in steps:
            used += step.arguments.values() if isinstance(step, ActionStep) else [step.value]
        text = self._source.quote(node).removeprefix(" ".join(header.split())).strip()
        reads = facts_read(filter(None, used))
        return Rule(name, index, node.meta.line, text, condition, steps, until, reads)

    def _until(self, node: Node) -> Expression:
        if not self._vocabulary.takes_until:
            raise self._source.error("this ruleset's actions do not last. Remove the UNTIL.", node)
        return self._compile(node, Boolean())

    def _step(self, node: Node) -> ActionStep | MemoryStep:
        if node.data == "action":
            return self._action(node)
        name = tokens(node)[0].lower()
        if name not in self._facts:
            added = (fact.name for fact in self._facts.values() if fact.initial is not None)
            advice = "" if name.isidentifier() else " A new fact's name has no dot."
            raise self._source.error(unknown_name("added fact", name, added) + advice, node)
        fact = self._facts[name]
        if fact.initial is None:
            raise self._source.error(
                f'"{name}" is given by the robot, so no rule can change it. Use a new name.', node
            )
        if node.data == "delete":
            return MemoryStep(name, None)
        if branches(node):
            return MemoryStep(name, self._compile(branches(node)[0], fact.kind))
        if fact.kind != Boolean():
            raise self._source.error(f'"{name}" is {fact.kind}. Write ADD {name} = VALUE.', node)
        return MemoryStep(name, _constant(True, fact.kind))

    def _action(self, node: Node) -> ActionStep:
        phrase_node, *argument_nodes = branches(node)
        phrase = " ".join(tokens(phrase_node)).lower()
        if phrase not in self._phrases:
            message = unknown_name("action", phrase, self._phrases)
            if node.meta.line != phrase_node.meta.end_line:
                message += " Join two actions with AND."
            raise self._source.error(message, node)
        action, implied = self._phrases[phrase]
        parameters = {parameter.name: parameter for parameter in action.parameters}
        given = dict(implied)
        for argument in argument_nodes:
            name = tokens(argument)[0].lower()
            if name not in parameters:
                raise self._source.error(unknown_name("argument", name, parameters), argument)
            if name in given:
                raise self._source.error(f'"{name}" is given twice. Keep one.', argument)
            given[name] = self._compile(branches(argument)[0], parameters[name].kind)
        for name, parameter in parameters.items():
            if parameter.default is not None:
                given.setdefault(name, _constant(parameter.default, parameter.kind))
            elif name not in given:
                raise self._source.error(
                    f'"{phrase}" needs WITH {name} = VALUE, which is {parameter.kind}.', node
                )
        return ActionStep(action.name, {name: given[name] for name in parameters})


def _phrases(
    vocabulary: Vocabulary,
) -> Iterator[tuple[str, tuple[ActionType, dict[str, Expression]]]]:
    """Each way to name an action, with the argument that the words imply."""
    for action in vocabulary.actions:
        yield action.name, (action, {})
        for first in action.parameters[:1]:
            for value in first.kind.values if isinstance(first.kind, Choice) else ():
                yield f"{action.name} {value}", (action, {first.name: _constant(value, first.kind)})
