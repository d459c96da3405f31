"""Blocks and motion statements: the part of a script that takes time."""

from __future__ import annotations

from collections import ChainMap
from dataclasses import replace

from quadrille.body.legs import LEG_NAMES
from quadrille.errors import InputError
from quadrille.language.cybele import values
from quadrille.language.cybele.definitions import Definitions, seconds
from quadrille.language.cybele.effects import Cast, Claim, Fork, Play, Process, Progress, Sleep
from quadrille.language.cybele.expressions import Scope
from quadrille.language.cybele.motions import TRAVELS, Motion, english, jump, travel
from quadrille.language.cybele.poses import BODY
from quadrille.language.cybele.program import Edge, Program, attributes_of
from quadrille.language.cybele.score import Block, Cue, Placing
from quadrille.language.cybele.statements import Exit, Handler, forbid
from quadrille.language.cybele.syntax import Node, Where, unquoted
from quadrille.language.cybele.values import ScriptError, Value, number

SLOWEST, FASTEST = 0.001, 1000.0  # of `speed`, with that of the blocks around it


class Interpreter(Definitions):
    """Runs a script as a process, which yields effects to the Scheduler."""

    def __init__(self, program: Program, cast: Cast, progress: Progress) -> None:
        super().__init__(program, cast, progress)
        self._handlers = self.handlers()

    def handlers(self) -> dict[str, Handler]:
        return {**super().handlers(), "timed": self._timed, "together": self._together}

    def main(self, tempo: float) -> Process[None]:
        frame = Scope(self.program.source, ChainMap(self.globals), self.cast.default, speed=tempo)
        leaving = yield from self.run_all(self.program.tree.children, frame)
        if leaving is not None and leaving.kind != "result":
            forbid(leaving, "anything: it is not in a loop")

    def _timed(self, node: Node, frame: Scope) -> Process[Exit | None]:
        core, given = node.children[0], {}
        for name, expression in attributes_of(node).items():
            given[name] = yield from self.value(expression, frame)
        if given or core.data in ("parallel", "order"):
            _require_time(frame)
        if "starttime" in given:
            yield Sleep(frame.origin + seconds(given["starttime"], "starttime", 0.0) / frame.speed)
        speed = frame.speed * number(given.get("speed", 1.0), "speed", SLOWEST, FASTEST)
        number(speed, "this speed, with those of the blocks around it,", SLOWEST, FASTEST)
        weight = number(given["weight"], "weight", 0, 1) if "weight" in given else None
        if core.data in ("action", "order"):
            placing = Placing(Where(frame.source, node), frame.blocks, frame.rank, speed, weight)
            yield from self._action(core, placing, frame)
            return None
        frame = self._block(frame, speed, weight)
        if core.data == "sequential":
            return (yield from self.run_all(core.children, frame))
        yield from self._fork([(part, frame) for part in core.children])
        return None

    def _block(self, frame: Scope, speed: float, weight: float | None) -> Scope:
        blocks = (*frame.blocks, Block(weight))
        return replace(frame.inner(), origin=self.progress.now, speed=speed, blocks=blocks)

    def _together(self, node: Node, frame: Scope) -> Process[None]:
        _require_time(frame)
        name, items, body = node.children
        frame = self._block(frame, frame.speed, None)
        each = values.as_list((yield from self.value(items, frame)))
        scopes = (frame.variables.new_child({str(name): item}) for item in each)
        yield from self._fork([(body, replace(frame, variables=scope)) for scope in scopes])

    def _fork(self, branches: list[tuple[Node, Scope]]) -> Process[None]:
        def branch(index: int, node: Node, frame: Scope) -> Process[None]:
            leaving = yield from self.run(node, replace(frame, rank=(*frame.rank, index)))
            forbid(leaving, "a parallel block")

        self.progress.spend(2 * len(branches))
        yield Fork([branch(index, *pair) for index, pair in enumerate(branches)])

    def _action(self, core: Node, placing: Placing, frame: Scope) -> Process[None]:
        arguments: list[Value]
        if core.data == "order":
            name, arguments = "do", [unquoted(str(core.children[1]))]
        else:
            name, arguments = str(core.children[1]), (yield from self.each(core.children[2], frame))
        robots = self.robots(str(core.children[0]) if core.children[0] else None, frame)
        if len(robots) == 1:
            yield from self._act(name, arguments, placing, replace(frame, robot=robots[0]))
            return
        _require_time(frame)
        self.progress.spend(2 * len(robots))
        yield Fork([self._act(name, arguments, placing, replace(frame, robot=r)) for r in robots])

    def _act(self, name: str, given: list[Value], placing: Placing, frame: Scope) -> Process[None]:
        try:
            where = self.program.definitions.get(name)
            if name in values.FUNCTIONS or (where is not None and where.node.data == "function"):
                yield from self.call(name, given, self._block(frame, placing.speed, placing.weight))
                return
            _require_time(frame)
            if name == "delay":
                values.check_count(name, len(given), 1, 1)
                yield Sleep(self.progress.now + seconds(given[0], "a delay", 0.0) / placing.speed)
            else:
                motion = yield from self._motion_called(name, given, frame)
                yield from self._play(Cue(frame.robot, motion, placing), frame)
        except ScriptError as error:
            raise placing.where.error(str(error)) from None
        except InputError as error:
            if error.path == self.program.source.path:
                raise
            cause = error.message.partition(": ")[2]  # without its column in the bundled file
            raise placing.where.error(f"{name} cannot be done with that: {cause}") from None

    def _motion_called(self, name: str, arguments: list[Value], frame: Scope) -> Process[Motion]:
        if name in TRAVELS:
            return travel(name, arguments)
        if name == "jump":
            return jump(arguments, self.cast.model_of(frame.robot))
        if name in ("do", "say"):
            values.check_count(name, len(arguments), 1, 1)
            return english(("say " if name == "say" else "") + values.shown(arguments[0]))
        return (yield from self.defined(name, arguments, frame))

    def _play(self, cue: Cue, frame: Scope) -> Process[None]:
        """Waits for the cue's scope, and puts before it the transitions that it then needs."""
        start: float = yield Claim(cue)
        if len(self._missing(cue)) > (cue.motion.name in self.program.states):
            whole_body = replace(cue.motion, scope=cue.motion.scope | BODY)
            start = yield Claim(replace(cue, motion=whole_body, inserted=True))
        steps = []
        for edge in self._missing(cue):
            steps.append((yield from self.transition(edge, frame)))
        posture, motion = self.progress.posture(cue.robot), cue.motion
        if motion.name in self.program.states:
            motion = steps.pop() if steps else replace(motion, duration=0.0)
            motion = replace(motion, name=cue.motion.name, weight=cue.motion.weight)
        posture.follow([*steps, motion])
        alone = replace(cue.placing, weight=None)
        cues = [Cue(cue.robot, step, alone, inserted=True) for step in steps]
        cues.append(replace(cue, motion=motion))
        for each in cues:
            each.start = start
            each.end = start = start + each.motion.duration / cue.placing.speed
        yield Play(cues)

    def _missing(self, cue: Cue) -> list[Edge]:
        """The transitions to the state that the cue asks for, or to one that it can start from."""
        motion, posture = cue.motion, self.progress.posture(cue.robot)
        is_state = motion.name in self.program.states
        wanted = (motion.name,) if is_state else motion.needs
        if not wanted:
            return []
        self.progress.spend(len(self.program.edges) * len(self.program.states) // 50)
        edges = self.program.route(posture.state, wanted)
        if edges is None:
            raise ScriptError(
                f"no transitions lead from {posture.state} to {wanted[0]}. "
                f"Allow one with: transition {posture.state} -> {wanted[0]};"
            )
        needs_feet = motion.travels or motion.jumps or bool(motion.order)
        in_the_way = BODY if is_state else frozenset(LEG_NAMES if needs_feet else ())
        if not edges and posture.altered & in_the_way:
            return [Edge(posture.state, posture.state)]
        return edges


def _require_time(frame: Scope) -> None:
    if frame.keys is not None:
        raise ScriptError(
            "a motion or a state is made of key poses. To join motions, write a function."
        )
