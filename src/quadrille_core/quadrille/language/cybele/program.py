"""A script's definitions, on top of the bundled ones."""

from __future__ import annotations

import functools
from dataclasses import dataclass

from lark import Token

from quadrille.data import data_root
from quadrille.errors import unknown_name
from quadrille.language.cybele.motions import STAND, TRAVELS
from quadrille.language.cybele.syntax import Node, Source, Where
from quadrille.language.cybele.values import FUNCTIONS

COMMANDS = ("delay", "do", "say", "jump")
ATTRIBUTES = {
    "timed": ("starttime", "speed", "weight"),
    "state": ("weight", "duration"),
    "motion": ("weight", "scope", "from", "to"),
    "transition": ("duration",),
}


@dataclass(frozen=True)
class Edge:
    """An allowed transition, by a `transition` statement, by a motion, or by default."""

    start: str
    end: str
    by: Where | None = None


def attributes_of(node: Node) -> dict[str, Node]:
    """The expressions after a statement's colon, by name."""
    part = next(part for part in node.children if getattr(part, "data", "") == "attributes")
    return {str(attribute.children[0]): attribute.children[1] for attribute in part.children}


class Program:
    """A parsed script, with its definitions and the transitions between its states."""

    def __init__(self, source: Source, bundled: bool = True) -> None:
        base = _bundled() if bundled else None
        self.source, self.tree = source, source.parse()
        self.definitions: dict[str, Where] = dict(base.definitions) if base else {}
        self.edges: list[Edge] = list(base.edges) if base else []
        self.robots = [str(n) for node in self._top("robots") for n in node.children]
        for node in self._top("function", "state", "motion"):
            self._define(node)
        self._check_names()
        self._link_states()

    @property
    def callables(self) -> list[str]:
        return [*self.definitions, *TRAVELS, *COMMANDS]

    @functools.cached_property
    def states(self) -> list[str]:
        """The whole states."""
        nodes = {name: where.node for name, where in self.definitions.items()}
        return [name for name, n in nodes.items() if n.data == "state" and n.children[0] is None]

    @property
    def subjects(self) -> set[str]:
        """The names that could be robots'."""
        kinds = ("action", "order", "field", "variable")
        nodes = (node for node in self.tree.iter_subtrees() if node.data in kinds)
        return {*self.robots, *(str(node.children[0]) for node in nodes if node.children[0])}

    def route(self, start: str, ends: tuple[str, ...]) -> list[Edge] | None:
        """The fewest transitions to any of those states. The edge defined last is preferred."""
        ways: dict[str, list[Edge]] = {start: []}
        for state in (frontier := [start]):
            if state in ends:
                return ways[state]
            for edge in reversed(self.edges):
                if edge.start == state and edge.end not in ways:
                    ways[edge.end] = [*ways[state], edge]
                    frontier.append(edge.end)
        return None

    def _top(self, *kinds: str) -> list[Node]:
        return [node for node in self.tree.children if node.data in kinds]

    def _define(self, node: Node) -> None:
        name, where = str(node.children[node.data == "state"]), Where(self.source, node)
        earlier = self.definitions.get(name)
        if earlier is not None and earlier.source is self.source:
            raise where.error(f'"{name}" is already defined, on line {earlier.line}.')
        if name in (*COMMANDS, *FUNCTIONS, *TRAVELS) or (earlier and earlier.node.data == "state"):
            raise where.error(f'"{name}" is built in. Choose another name.')
        self.definitions[name] = where

    def _check_names(self) -> None:
        """Finds misspellings in the branches that a run would not take, too."""
        callables = {*self.callables, *FUNCTIONS}
        places = (Where(self.source, node) for node in self.tree.iter_subtrees())
        for where in sorted(places, key=lambda where: where.line):
            node = where.node
            if node.data in ("action", "call") and (name := node.children[-2]) not in callables:
                known = self.callables if node.data == "action" else callables
                kind = "motion" if node.data == "action" else "function"
                raise where.error(unknown_name(kind, str(name), known))
            for name in attributes_of(node) if node.data in ATTRIBUTES else ():
                if name not in ATTRIBUTES[node.data]:
                    raise where.error(unknown_name("attribute", name, ATTRIBUTES[node.data]))

    def _link_states(self) -> None:
        for node in self._top("transition", "motion"):
            where = Where(self.source, node)
            if node.data == "transition":
                start, end = (self._state(str(name), where) for name in node.children[:3:2])
                self.edges.append(Edge(start, end, where))
                self.edges += [Edge(end, start, where)] * (node.children[1] == "<->")
            elif ends := self.states_in(where, "to"):
                starts = self.states_in(where, "from") or (STAND,)
                self.edges += [Edge(start, ends[0], where) for start in starts]
            else:
                self.states_in(where, "from")
        for state in self.states:
            if all(state not in (edge.start, edge.end) for edge in self.edges):
                self.edges += [Edge(STAND, state), Edge(state, STAND)]

    def states_in(self, where: Where, attribute: str) -> tuple[str, ...]:
        """The whole states that a motion's `from` or `to` names."""
        if (node := attributes_of(where.node).get(attribute)) is None:
            return ()
        names = tuple(node.scan_values(lambda leaf: isinstance(leaf, Token)))
        if names == ("any",) and attribute == "from":
            return tuple(self.states)
        return tuple(self._state(name.strip('"'), where) for name in names)

    def _state(self, name: str, where: Where) -> str:
        if name not in self.states:
            raise where.error(unknown_name("whole state", name, self.states))
        return str(name)


@functools.cache
def _bundled() -> Program:
    return Program(Source.read(data_root() / "config" / "motions.cyb"), bundled=False)
