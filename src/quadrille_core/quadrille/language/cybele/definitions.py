"""Turns the states and motions that a script defines into the motions of one robot."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from quadrille.errors import unknown_name
from quadrille.language.cybele.effects import Process
from quadrille.language.cybele.expressions import Scope
from quadrille.language.cybele.motions import STAND, Key, Motion, keyed, weight_of
from quadrille.language.cybele.poses import (
    BODY,
    LEGS,
    PATH,
    TRUNK,
    Pose,
    make_pose,
    mask_of,
    named_scope,
    settings_of,
)
from quadrille.language.cybele.program import Edge, attributes_of
from quadrille.language.cybele.settings import cybele_settings
from quadrille.language.cybele.statements import Handler, Statements
from quadrille.language.cybele.syntax import Node, Where
from quadrille.language.cybele.values import ScriptError, Value, check_count, number

SHORTEST = 0.01  # s between key poses
POSE_STEPS = 8  # what making a pose counts for


def seconds(value: Value, what: str, least: float = SHORTEST) -> float:
    return number(value, f"{what}, in seconds,", least, cybele_settings().limits.duration)


class Definitions(Statements):
    """The layer of the interpreter that builds motions from states and key poses."""

    def handlers(self) -> dict[str, Handler]:
        return {**super().handlers(), "key": self._key}

    def defined(self, name: str, arguments: list[Value], frame: Scope) -> Process[Motion]:
        """The motion of that name, or the move into the state of that name."""
        where = self.program.definitions[name]
        frame = replace(frame, keys=[])
        if where.node.data == "motion":
            return (yield from self._motion(where, arguments, frame))
        check_count(name, len(arguments), 0, 0)
        return (yield from self._move_into(name, None, frame))

    def transition(self, edge: Edge, frame: Scope) -> Process[Motion]:
        frame = replace(frame, keys=[])
        if edge.by is not None and edge.by.node.data == "motion":
            return (yield from self._motion(edge.by, [], frame))
        return (yield from self._move_into(edge.end, edge.by, frame))

    def _attribute(self, where: Where, name: str, default: Value, frame: Scope) -> Process[Value]:
        node = attributes_of(where.node).get(name)
        return default if node is None else (yield from self.value(node, self.inside(where, frame)))

    def _weight(self, where: Where, whole: bool, frame: Scope) -> Process[float]:
        default = weight_of("solo" if whole else "normal")
        return number((yield from self._attribute(where, "weight", default, frame)), "weight", 0, 1)

    def _move_into(self, name: str, by: Where | None, frame: Scope) -> Process[Motion]:
        where, whole = self.program.definitions[name], name in self.program.states
        duration: Value = cybele_settings().timing.transition
        for giver in filter(None, (where, by)):
            duration = yield from self._attribute(giver, "duration", duration, frame)
        pose = yield from self._state(name, frame)
        motion = keyed(name, [(seconds(duration, "duration"), pose)], holds=True)
        weight = yield from self._weight(where, whole, frame)
        return replace(motion, weight=weight, needs=(), reaches=name if whole else "")

    def _motion(self, where: Where, arguments: list[Value], frame: Scope) -> Process[Motion]:
        keys: list[Key] = []
        yield from self.enter(where, arguments, replace(frame, keys=keys))
        starts, ends = (self.program.states_in(where, side) for side in ("from", "to"))
        if ends:
            last = yield from self._state(ends[0], frame)
            arrived = bool(keys) and bool((keys[-1][1].values == last.values).all())
            keys.append((keys.pop()[0] if arrived else cybele_settings().timing.settle, last))
        motion = keyed(str(where.node.children[0]), keys, holds=bool(ends))
        seconds(motion.duration, "the length of this motion", 0.0)
        more = named_scope((yield from self._attribute(where, "scope", (), frame)))
        return replace(
            motion,
            scope=motion.scope | more,
            weight=(yield from self._weight(where, bool(ends), frame)),
            needs=starts or ((STAND,) if more & BODY else motion.needs),
            reaches=ends[0] if ends else "",
        )

    def _state(self, name: str, frame: Scope) -> Process[Pose]:
        where = self.program.definitions.get(name)
        if where is None or where.node.data != "state":
            known = [n for n, w in self.program.definitions.items() if w.node.data == "state"]
            raise ScriptError(unknown_name("state", name, known))
        pose = yield from self._pose(where.node.children[-1], self.inside(where, frame))
        if pose.mask[PATH].any():
            raise where.error("a state stays where it is. Set the path in a motion.")
        whole = name in self.program.states
        return Pose(pose.values, pose.mask | mask_of(TRUNK, LEGS)) if whole else pose

    def _pose(self, node: Node, frame: Scope) -> Process[Pose]:
        self.progress.spend(POSE_STEPS)
        settings: dict[str, float] = {}
        place = node
        try:
            for place in node.children:
                parts: list[Any] = place.children
                part, field, expression = parts
                settings.update(
                    settings_of(part, field, (yield from self.value(expression, frame)))
                )
            place = node
            return make_pose(settings, self.cast.model_of(frame.robot))
        except ScriptError as error:
            raise Where(frame.source, place).error(str(error)) from None

    def _key(self, node: Node, frame: Scope) -> Process[None]:
        if frame.keys is None:
            raise ScriptError("a key pose belongs inside the definition of a motion.")
        duration, pose = node.children
        taken = seconds((yield from self.value(duration, frame)), "the time to a key pose")
        making = self._state(pose, frame) if isinstance(pose, str) else self._pose(pose, frame)
        frame.keys.append((taken, (yield from making)))
