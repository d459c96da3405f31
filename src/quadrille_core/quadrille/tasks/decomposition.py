"""Turns an order into plan steps."""

from __future__ import annotations

import contextlib
import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

from quadrille.errors import InputError
from quadrille.language.address import is_halt, read_address
from quadrille.language.advice import explain_refusal
from quadrille.language.clauses import STATE, MisfitError
from quadrille.language.names import index_names
from quadrille.language.parser import parse_order
from quadrille.language.reader import Reader
from quadrille.language.refusal import RefusalError, UnableError
from quadrille.language.slots import Slots
from quadrille.language.syntax import Clause, InTurn, Sentence, While
from quadrille.language.wording import tidy
from quadrille.messages.orders import ANYONE, EVERYONE, Order, PlanStep, Stop, Withdraw
from quadrille.tasks.forecast import Forecast
from quadrille.tasks.handling.steps import Reach, Slide, Together, Wave
from quadrille.tasks.items import landmarks
from quadrille.tasks.repertoire import repertoire
from quadrille.tasks.routine import Knowledge
from quadrille.tasks.steps import (
    Announce,
    Delegate,
    Limit,
    Navigate,
    Parallel,
    Pause,
    Repeat,
    Steps,
    Task,
    inner_steps,
    is_endless,
    leaves,
    without_tasks,
)
from quadrille.tasks.verbs.objects import Verify

HALT = Announce(Stop(latched=True), "stop")
COUNTS_FOR_ITSELF = ("knock", "patrol", "repeat")


def plan_order(order: Order, scene: Forecast) -> Steps:
    """Raises InputError."""
    if not order.script:
        return decompose(order.text, scene)
    if (plan_script := repertoire().plan_script) is None:
        raise RefusalError("scripts cannot be run here.")
    return plan_script(order.script, order.text, scene)


def check_order(order: Order, known: Knowledge) -> Steps:
    """Raises InputError for an order that is wrong. One that might only fail has no steps."""
    try:
        return plan_order(order, Forecast.of(known))
    except UnableError:
        return ()


def decompose(text: str, scene: Forecast) -> Steps:
    """Each clause becomes a Task, which holds the steps that are foreseen for it.

    It leaves `scene` as the plan would leave the world. Raises RefusalError.
    """
    to, rest = read_address(text, scene.fleet)
    own = to in ((), (scene.robot.name,))
    if is_halt(rest):
        return (HALT,) if own else (Delegate((EVERYONE,) if ANYONE in to else to, "stop"),)
    for hook in repertoire().hooks:
        if (steps := hook(text, scene)) is not None:
            return steps
    if own:
        return _expand(parse_order(rest, scene.names), scene)
    if any(read_address(rest, scene.fleet).to):
        raise RefusalError("it says twice whom it is for.")
    with contextlib.suppress(UnableError):  # another robot may be able
        decompose(rest, scene)
    return (Delegate(to, rest),)


def acts_at_once(steps: Steps) -> bool:
    """Whether the whole plan is run as the order arrives."""
    plain, routines = without_tasks(steps), repertoire().routines
    return bool(plain) and all(type(s) in routines and routines[type(s)].at_once for s in plain)


def passes_the_queue(steps: Steps) -> bool:
    """Whether the order has its effect on arrival, as "faster" and "stop and sit down" do."""
    match steps:
        case (Announce(Withdraw()) | Delegate(_, "stop"), *_):
            return True
    return acts_at_once(steps)


def way_length(steps: Steps, scene: Forecast) -> float:
    """In straight lines from one stop of the plan to the next."""
    stops = [scene.pose.position]
    for step in leaves(steps):
        name = getattr(step, "target", None) or getattr(step, "object", None)
        if isinstance(step, Navigate):
            stops.append(step.goal)
        elif (item := scene.items.get(str(name))) is not None and item.at and not item.carrier:
            stops.append(item.at.position)
    return sum(itertools.starmap(math.dist, itertools.pairwise(stops)))


def plan_task(task: Task, scene: Forecast) -> Steps:
    if task.clause is not None:
        scene.origin = task.origin or scene.origin
        return _steps_of(task.clause, scene)
    steps = decompose(task.text, scene)
    if any(isinstance(step, Delegate) for step in steps):
        raise RefusalError("only a whole order can be for other robots.")
    return steps


def in_words(steps: Steps, indent: str = "") -> Iterator[str]:
    """One line for each step. Those within another are indented."""
    for step in steps:
        if isinstance(step, Task) and step.clause is not None:
            yield from in_words(step.foreseen, indent)
        else:
            yield f"{indent}{step}"
            yield from in_words(inner_steps(step) or (), f"{indent}  ")


def _expand(sentence: Sentence, scene: Forecast) -> Steps:
    match sentence:
        case InTurn(parts):
            return _in_turn(parts, scene)
        case While(parts):
            return _side_by_side([_expand(part, scene) for part in parts])
    return (Task(sentence.words, sentence, _steps_of(sentence, scene), scene.origin),)


def _in_turn(parts: tuple[Sentence, ...], scene: Forecast) -> Steps:
    """Only an order that is nothing but "stop" latches the stop."""
    steps: Steps = ()
    for index, part in enumerate(parts):
        if is_endless(steps):
            raise RefusalError("nothing can follow what never ends. Give a count or a time.")
        if isinstance(part, Clause) and part.verb == "repeat" and steps:
            steps = _repeated(part, steps, scene)
        elif isinstance(part, Clause) and part.verb == "stop" and not part.parts:
            if not index and any(getattr(other, "verb", "") != "stop" for other in parts):
                steps = (Announce(Withdraw(queued=True), "cancel the other orders"),)
            elif not index:
                return _expand(part, scene)
        elif isinstance(part, Clause) and part.verb == "fetch" and index + 1 < len(parts):
            steps += _expand(replace(part, verb="get"), scene)  # the next clause says where to
        else:
            steps += _expand(part, scene)
    return (*steps, *_check_all(steps)) if all(map(_is_state, parts)) else steps


def _is_state(part: Sentence) -> bool:
    return isinstance(part, Clause) and part.verb == STATE


def _check_all(steps: Steps) -> Steps:
    """States that are given together must hold together."""
    goals = tuple(g for step in leaves(steps) if isinstance(step, Verify) for g in step.goals)
    return (Verify(goals),) if len(goals) > 1 else ()


def _repeated(clause: Clause, steps: Steps, scene: Forecast) -> Steps:
    """A count is of all the times, unless it says "more" or "again"."""
    slots = Slots(clause)
    try:
        times, duration = slots.count(), slots.amount("time", "for")
        more = bool(slots.manner("again")) or "more" in clause.words.casefold()
        endless = slots.manner("forever") or (duration is not None and times is None)
        slots.finish()
    except MisfitError as cause:
        raise _refusal(clause, cause, scene) from None
    total = None if endless else 2 if times in (None, 1) else int(times or 0) + more
    return _limited((Repeat(steps, total),), duration)


def _side_by_side(branches: list[Steps]) -> Steps:
    routines, feet = repertoire().routines, [leaves(branch) for branch in branches]
    match feet:
        case [[Reach() | Slide() | Wave() as first], [Reach() | Slide() | Wave() as second]]:
            if not first.limb or first.limb != second.limb:
                return (Together(second, first),)
    used: dict[str, PlanStep] = {}
    for branch in branches:
        needs = {need: step for step in leaves(branch) for need in routines[type(step)].needs}
        for need in sorted(needs.keys() & used.keys()):
            both = f'"{needs[need]}" while it is to "{used[need]}"'
            raise RefusalError(f'a robot cannot {both}: both need its {need}. Say "then".')
        used |= needs
    return (Parallel(tuple(branches)),)


def _steps_of(clause: Clause, scene: Forecast) -> Steps:
    slots = Slots(clause)
    try:
        if (verb := repertoire().verbs.get(clause.verb)) is None:
            slots.refuse(f'nothing tells a robot how to "{clause.verb}"')
        delay = slots.amount("time", "after", "in")
        counted = clause.verb not in COUNTS_FOR_ITSELF
        times = slots.count() if counted else None
        endless = counted and clause.verb != "wait" and bool(slots.manner("forever"))
        slots.manner("again")
        duration = slots.amount("time", "for") if clause.verb == "patrol" or endless else None
        once = replace(clause, parts=tuple(slots.parts))
        steps = tuple(verb(slots, scene))
        slots.finish()
        for step in leaves(steps):
            if type(step) not in repertoire().routines:
                slots.refuse(f'no routine can "{step}"')
    except MisfitError as cause:
        raise _refusal(clause, cause, scene) from None
    if endless or (times or 1) > 1:
        steps = (
            Repeat((Task(clause.words, once, steps, scene.origin),), None if endless else times),
        )
    if delay:
        steps = (Pause(delay), *steps)
    return _limited(steps, duration)


def _limited(steps: Steps, duration: float | None) -> Steps:
    return steps if duration is None else (Limit(steps, duration),)


def _refusal(clause: Clause, cause: InputError, scene: Forecast) -> RefusalError:
    reader = Reader(tidy(clause.words), index_names(scene.names))
    sorts = {i.name: i.sort for i in (*landmarks(scene.site, scene.fleet), *scene.items.values())}
    return RefusalError(explain_refusal(reader, str(cause), clause.verb, sorts))
