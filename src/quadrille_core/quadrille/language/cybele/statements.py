"""Variables, functions and control flow: the statements that take no time themselves."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from quadrille.language.cybele import values
from quadrille.language.cybele.effects import Call, Process
from quadrille.language.cybele.expressions import Evaluator, Scope
from quadrille.language.cybele.score import Constraint
from quadrille.language.cybele.settings import cybele_settings
from quadrille.language.cybele.syntax import Node, Where
from quadrille.language.cybele.values import ScriptError, Value

Handler = Callable[[Node, Scope], Process["Exit | None"]]


@dataclass(frozen=True)
class Exit:
    """A break, continue or return on its way out."""

    where: Where
    value: Value = None

    @property
    def kind(self) -> str:
        return str(self.where.node.data)


def forbid(leaving: Exit | None, place: str) -> None:
    if leaving is not None:
        raise leaving.where.error(f"{leaving.where} cannot leave {place}.")


class Statements(Evaluator):
    """The layer of the interpreter that runs assignments, calls and control flow."""

    _handlers: Mapping[str, Handler]  # what `handlers` gave, kept by the Interpreter

    def handlers(self) -> dict[str, Handler]:
        """The method that runs each kind of statement. A subclass adds its own."""
        return {
            **dict.fromkeys(("declaration", "assignment", "update"), self._assign),
            **dict.fromkeys(("leave", "skip", "result"), self._exit),
            **dict.fromkeys(("loop", "count"), self._loop),
            "each": self._each,
            "branch": self._branch,
            "constraint": self._constraint,
        }

    def run(self, node: Node | None, frame: Scope) -> Process[Exit | None]:
        if node is None or node.data not in self._handlers:  # a definition, or a lone ";"
            return None
        try:
            self.progress.spend()
            return (yield from self._handlers[node.data](node, frame))
        except ScriptError as error:
            raise Where(frame.source, node).error(str(error)) from None

    def run_all(self, nodes: Sequence[Node], frame: Scope) -> Process[Exit | None]:
        for node in nodes:
            if (leaving := (yield from self.run(node, frame))) is not None:
                return leaving
        return None

    def call(self, name: str, arguments: list[Value], frame: Scope) -> Process[Value]:
        if name in values.FUNCTIONS:
            return values.apply(name, arguments)
        where = self.program.definitions.get(name)
        if where is None or where.node.data != "function":
            raise ScriptError(f"{name} is a motion, so it has no value and no place here.")
        return (yield from self.enter(where, arguments, frame))

    def inside(self, where: Where, frame: Scope) -> Scope:
        """The frame of a definition's body. The bundled ones do not see the script's variables."""
        if frame.calls >= (most := cybele_settings().limits.calls):
            raise ScriptError(
                f"calls are nested deeper than the limit of {most}. Does this recursion end?"
            )
        shared = self.globals if where.source is self.program.source else {}
        return replace(
            frame,
            source=where.source,
            variables=ChainMap({}, shared),
            origin=self.progress.now,
            calls=frame.calls + 1,
        )

    def enter(self, where: Where, arguments: list[Value], frame: Scope) -> Process[Value]:
        """Runs the body of a function or of a motion."""
        name, declared, body = (where.node.children[index] for index in (0, 1, -1))
        parameters = [] if declared is None else [part.children for part in declared.children]
        needed = max((n for n, (_, default) in enumerate(parameters, 1) if not default), default=0)
        values.check_count(str(name), len(arguments), needed, len(parameters))
        frame = self.inside(where, frame)
        for index, (parameter, default) in enumerate(parameters):
            given = index < len(arguments)
            value = arguments[index] if given else (yield Call(self.value(default, frame)))
            frame.variables[str(parameter)] = value
        leaving: Exit | None = yield Call(self.run_all(body.children, frame))
        if leaving is not None and leaving.kind == "result":
            return leaving.value
        forbid(leaving, "anything: it is not in a loop")
        return None

    def _assign(self, node: Node, frame: Scope) -> Process[None]:
        name = str(node.children[0])
        if name in ("true", "false", "self", "time"):
            raise ScriptError(f'"{name}" cannot be changed. Choose another name.')
        last = node.children[-1]
        value = 1.0 if isinstance(last, str) else (yield from self.value(last, frame))
        if node.data == "update":
            value = values.combine(self.look_up(name, frame), str(node.children[1])[0], value)
        holders = [] if node.data == "declaration" else frame.variables.maps
        next((scope for scope in holders if name in scope), frame.variables)[name] = value

    def _exit(self, node: Node, frame: Scope) -> Process[Exit]:
        result = node.children[0] if node.children else None
        value = None if result is None else (yield from self.value(result, frame))
        return Exit(Where(frame.source, node), value)

    def _branch(self, node: Node, frame: Scope) -> Process[Exit | None]:
        condition, then, otherwise = node.children
        holds = values.truth((yield from self.value(condition, frame)))
        return (yield from self.run(then if holds else otherwise, frame))

    def _loop(self, node: Node, frame: Scope) -> Process[Exit | None]:
        parts: list[Any] = node.children
        first, condition, step, body = (
            parts if len(parts) == 4 else (None, parts[0], None, parts[1])
        )
        frame = frame.inner()
        yield from self.run(first, frame)
        while condition is None or values.truth((yield from self.value(condition, frame))):
            self.progress.spend()
            leaving = yield from self.run(body, frame)
            if leaving is not None and leaving.kind != "skip":
                return leaving if leaving.kind == "result" else None
            yield from self.run(step, frame)
        return None

    def _each(self, node: Node, frame: Scope) -> Process[Exit | None]:
        name, items, body = node.children
        inner = frame.inner()
        for item in values.as_list((yield from self.value(items, frame))):
            self.progress.spend()
            inner.variables[str(name)] = item
            leaving = yield from self.run(body, inner)
            if leaving is not None and leaving.kind != "skip":
                return leaving if leaving.kind == "result" else None
        return None

    def _constraint(self, node: Node, frame: Scope) -> Process[None]:
        """It keeps the values that its variables have now."""
        where, variables = Where(frame.source, node), ChainMap(dict(frame.variables))
        for call in node.find_data("call"):
            if call.children[0] not in values.FUNCTIONS:
                raise ScriptError(f"a constraint can call only {', '.join(values.FUNCTIONS)}.")

        def holds(facts: Mapping[str, float]) -> bool:
            steps, self.progress.steps = self.progress.steps, 0
            try:
                next(self.value(node.children[0], replace(frame, variables=variables, facts=facts)))
            except StopIteration as stop:
                if isinstance(stop.value, bool):
                    return stop.value
            finally:
                self.progress.steps = steps
            raise where.error("a constraint is a comparison, such as trunk.pitch < 0.3.")

        if all(other.where.node is not node for other in self.progress.constraints):
            self.progress.constraints.append(Constraint(where, self.progress.now, holds))
        yield from ()
