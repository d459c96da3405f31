"""Evaluates expressions. Evaluation is a process, since it may read a robot or call a function."""

from __future__ import annotations

import math
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from quadrille.errors import unknown_name
from quadrille.language.cybele import values
from quadrille.language.cybele.effects import Cast, Process, Progress, Read
from quadrille.language.cybele.motions import Key
from quadrille.language.cybele.poses import PARTS
from quadrille.language.cybele.program import Program
from quadrille.language.cybele.score import Block, RobotReading
from quadrille.language.cybele.settings import cybele_settings
from quadrille.language.cybele.syntax import Node, Source, Where, unquoted
from quadrille.language.cybele.values import ScriptError, Value
from quadrille.messages.body import Posture
from quadrille.motion.postures import posture_offset

ROBOT_FIELDS = (*RobotReading._fields, "posture", "height", "length", "width", "sitting", "lying")


@dataclass(frozen=True)
class Scope:
    """What a statement inherits from the blocks and calls around it."""

    source: Source
    variables: ChainMap[str, Value]
    robot: str
    origin: float = 0.0  # when its block started
    speed: float = 1.0
    blocks: tuple[Block, ...] = ()
    rank: tuple[int, ...] = ()
    calls: int = 0
    keys: list[Key] | None = None  # inside a definition, where nothing may take time
    facts: Mapping[str, float] | None = None  # the pose that a constraint is judging

    def inner(self) -> Scope:
        return replace(self, variables=self.variables.new_child())


class Evaluator:
    """The layer of the interpreter that evaluates expressions."""

    def __init__(self, program: Program, cast: Cast, progress: Progress) -> None:
        self.program, self.cast, self.progress = program, cast, progress
        self.globals: dict[str, Value] = {}
        self.constants: dict[str, Value] = {
            **{name: name for name in (*PARTS, "legs", "body", *program.states, *program.robots)},
            **cybele_settings().weights,
            "true": True,
            "false": False,
            "pi": math.pi,
        }

    def call(self, name: str, arguments: list[Value], frame: Scope) -> Process[Value]:
        """Runs a function of the script's."""
        raise NotImplementedError

    def value(self, node: Node, frame: Scope) -> Process[Value]:
        try:
            self.progress.spend()
            parts: list[Any] = node.children
            match node.data:
                case "number":
                    return values.number(float(parts[0]), "this")
                case "text":
                    return values.combine("", "+", unquoted(parts[0]))
                case "variable":
                    return self.look_up(str(parts[0]), frame)
                case "field":
                    return (yield from self._field(str(parts[0]), str(parts[1]), frame))
                case "call":
                    arguments = yield from self.each(parts[1], frame)
                    return (yield from self.call(parts[0], arguments, frame))
                case "items":
                    return values.listed((yield from self.each(parts[0], frame)))
                case "minus":
                    return values.combine(0.0, "-", (yield from self.value(parts[1], frame)))
                case "negated":
                    return not values.truth((yield from self.value(parts[0], frame)))
                case "binary":
                    left = yield from self.value(parts[0], frame)
                    return values.combine(left, parts[1], (yield from self.value(parts[2], frame)))
            first = values.truth((yield from self.value(parts[0], frame)))
            if first == (node.data == "either"):
                return first
            return values.truth((yield from self.value(parts[1], frame)))
        except ScriptError as error:
            raise Where(frame.source, node).error(str(error)) from None

    def each(self, node: Node, frame: Scope) -> Process[list[Value]]:
        results = []
        for part in node.children:
            results.append((yield from self.value(part, frame)))
        self.progress.spend(sum(len(value) for value in results if isinstance(value, tuple)) // 20)
        return results

    def look_up(self, name: str, frame: Scope) -> Value:
        if name in frame.variables:
            return frame.variables[name]
        if name in ("self", "time"):
            return frame.robot if name == "self" else self.progress.now
        if name in self.constants:
            return self.constants[name]
        if (robot := self.cast.find(name)) is not None:
            return robot
        known = {*frame.variables, "true", "false", *cybele_settings().weights, *self.cast.fleet}
        advice = "" if self.cast.fleet else f" If it is a robot, write: robots {name};"
        raise ScriptError(unknown_name("variable", name, known) + advice)

    def robots(self, subject: str | None, frame: Scope) -> list[str]:
        """The robots meant by the name before a dot: a robot's, or a variable's."""
        if subject is None or subject == "self":
            return [frame.robot]
        names = values.as_list(frame.variables.get(subject, str(subject)))
        if not all(isinstance(name, str) for name in names):
            raise ScriptError(
                f"{subject} is {values.shown(frame.variables[subject])}, not a robot."
            )
        return [self.cast.robot(str(name)) for name in names]

    def _field(self, subject: str, field: str, frame: Scope) -> Process[Value]:
        if frame.facts is not None:
            if (name := f"{subject}.{field}") not in frame.facts:
                raise ScriptError(unknown_name("measure", name, frame.facts))
            return frame.facts[name]
        robots = self.robots(subject, frame)
        if len(robots) != 1:
            raise ScriptError(f"{subject} is a list. Only one robot can be read at a time.")
        if field not in ROBOT_FIELDS:
            raise ScriptError(unknown_name("reading", field, ROBOT_FIELDS))
        if field == "posture":
            return self.progress.posture(robots[0]).state
        if field not in RobotReading._fields:
            model = self.cast.model_of(robots[0])
            if field in ("sitting", "lying"):
                return tuple(map(float, posture_offset(model, Posture(field))))
            length, width, _ = np.ptp(model.standing_feet, axis=0).tolist()
            return float({"height": model.standing_height, "length": length, "width": width}[field])
        if frame.keys is not None:
            raise ScriptError(f"a definition cannot read {field}. Pass it as an argument.")
        reading: RobotReading = yield Read(robots[0])
        return float(reading[RobotReading._fields.index(field)])
