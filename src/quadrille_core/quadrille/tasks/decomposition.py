"""Turns an order into plan steps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from quadrille.errors import InputError
from quadrille.language.address import (
    PAUSE,
    STOP,
    URGENCY,
    bare_stop,
    begins_with_stop,
    priority_of,
    read_address,
    stops_and_acts,
)
from quadrille.language.advice import explain_refusal, known_limit
from quadrille.language.clauses import STATE, MisfitError
from quadrille.language.parser import LONGEST_ORDER, SUBORDINATING, parse_order
from quadrille.language.reader import Reader
from quadrille.language.refusal import RefusalError, UnableError
from quadrille.language.slots import Slots
from quadrille.language.syntax import Amount, Clause, InTurn, Noun, Phrase, Sentence, While
from quadrille.messages.orders import ANYONE, EVERYONE, Order, PlanStep, Standstill, Stop, Withdraw
from quadrille.messages.traffic import ZoneState
from quadrille.registry import registry
from quadrille.tasks.handling.steps import Reach, Slide, Together, Wave
from quadrille.tasks.planning_state import PlanningState
from quadrille.tasks.steps import (
    Announce,
    Avoiding,
    Confirm,
    Countdown,
    Delegate,
    Limit,
    Parallel,
    Repeat,
    Steps,
    Task,
    TimedPause,
    countdown_of,
    inner_steps,
    is_endless,
    leaves,
    without_tasks,
)
from quadrille.tasks.verbs.objects import Verify
from quadrille.tasks.verbs.zones import split_detour
from quadrille.tasks.zoning import Reopen

HALT = Announce(Stop(latched=True), STOP)
HALTS = {STOP: HALT, PAUSE: Announce(Standstill(True), PAUSE)}
REPLACE = Announce(Withdraw(queued=True), "cancel the other orders")
COUNTS_FOR_ITSELF = ("knock", "patrol", "repeat")
LASTS_BY_ITSELF = ("wait", STOP, PAUSE)
NEVER_TIMED = ("forgo", "resume")  # no stop lifts itself
KEPT_UP = ("hop", "spin", "turn", "wave", "scan", "look", "knock")  # "keep" makes these endless
TRAVELLING = ("go", "drive", "walk", "trot", "run", "move", "patrol", "follow")
UNDER_WAY = (*TRAVELLING, "wait", "push", "pull")


def plan_order(order: Order, scene: PlanningState) -> Steps:
    """The steps of an order: a pose, some English or a script. Raises InputError."""
    if (goal := order.goal) is not None:
        to = Phrase(order.text, "to", (Noun(f"({goal.x:g}, {goal.y:g})", point=goal.position),))
        facing = Amount(order.text, goal.yaw, "angle", "facing")
        return _expand(Clause(order.text, "go", (to, facing)), scene)
    if not order.script:
        return decompose(order.text, scene)
    if (plan_script := registry().plan_script) is None:
        raise RefusalError("scripts cannot be run here.")
    return plan_script(order.script, order.text, scene)


def decompose(text: str, scene: PlanningState) -> Steps:
    """Plans English. Each clause becomes a Task, which holds the steps that are foreseen for it.

    It leaves `scene` as the plan would leave the world. Raises RefusalError.
    """
    readers = registry().readers  # first, since plugins add words
    to, rest = read_address(text, scene.fleet)
    own = to in ((), (scene.robot.name,))
    if word := bare_stop(rest):
        return (HALTS[word],) if own else (_delegated(to, word, (HALTS[word],)),)
    for read in readers:
        if (steps := read(text, scene)) is not None:
            return steps
    if own:
        return _plan_or_name_the_limit(rest, scene)
    if any(read_address(rest, scene.fleet).to):
        raise RefusalError("it says twice whom it is for.")
    try:
        return (_delegated(to, rest, decompose(rest, scene)),)
    except UnableError:  # another robot may be able
        return (Delegate(to, rest),)


def _delegated(to: tuple[str, ...], text: str, steps: Steps) -> Delegate:
    """A word to stop is never for just anyone."""
    halts = begins_with_stop(text) and acts_at_once(steps)
    to = (EVERYONE,) if halts and ANYONE in to else to
    return Delegate(to, text, passes_the_queue(steps), halts, countdown_of(steps))


def _plan_or_name_the_limit(text: str, scene: PlanningState) -> Steps:
    try:
        return _plan_own(text, scene)
    except RefusalError as refusal:
        reader = Reader.of(text[:LONGEST_ORDER], scene.names)
        if isinstance(refusal, UnableError) or not (limit := known_limit(reader)):
            raise
        raise RefusalError(f'cannot do "{reader.text.rstrip(".!? ")}": {limit}.') from None


def _plan_own(text: str, scene: PlanningState) -> Steps:
    sentence, zones = split_detour(parse_order(text, scene.names), scene)
    scene.priority = priority_of(sentence)
    steps = _expand(sentence, scene)
    if zones:
        steps = _avoiding(steps, zones)
    if len(steps) > 1 and any(isinstance(step, Reopen) for step in leaves(steps)):
        raise RefusalError("a closing that ends by itself must be an order of its own.")
    if steps[:1] == (REPLACE,) and acts_at_once(steps[1:]):  # nothing replaces its work
        steps = (HALTS[STOP if stops_and_acts(text) else PAUSE], *steps[1:])
    if begins_with_stop(text) and not passes_the_queue(steps):
        steps = (REPLACE, *steps)
    said = (step.message for step in leaves(steps) if isinstance(step, Announce))
    closed = [word.zone for word in said if isinstance(word, ZoneState) and word.closed]
    if not closed or isinstance(leaves(steps)[-1], Reopen):
        return steps
    return (*steps, Confirm(tuple(dict.fromkeys(closed))))


def _avoiding(steps: Steps, zones: tuple[str, ...]) -> Steps:
    """Each task is wrapped by itself, so that an order can still resume at one of them."""
    if acts_at_once(steps):
        raise RefusalError(f'the order goes nowhere. Say "stay out of {zones[0]}" by itself.')
    return tuple(step if acts_at_once((step,)) else Avoiding((step,), zones) for step in steps)


def acts_at_once(steps: Steps) -> bool:
    """Whether the whole plan is run as the order arrives, beside the running one."""
    plain, routines = without_tasks(steps), registry().routines
    return bool(plain) and all(type(s) in routines and routines[type(s)].at_once for s in plain)


def passes_the_queue(steps: Steps) -> bool:
    """Whether the order has its effect on arrival, as "faster" and "stop and sit down" do."""
    match without_tasks(steps):
        case (Announce(Withdraw()) | Delegate(at_once=True), *_):
            return True
    return acts_at_once(steps)


def plan_task(task: Task, scene: PlanningState) -> Steps:
    """The steps of a task whose turn has come, as things now stand."""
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


def _expand(sentence: Sentence, scene: PlanningState) -> Steps:
    match sentence:
        case InTurn(parts):
            return _in_turn(parts, scene)
        case While(parts):
            return _side_by_side([_expand(part, scene) for part in parts])
    return (Task(sentence.words, sentence, _steps_of(sentence, scene), scene.origin),)


def _in_turn(parts: tuple[Sentence, ...], scene: PlanningState) -> Steps:
    """Only an order that is nothing but "stop" latches the stop."""
    if any(priority_of(part) is URGENCY["first"] for part in parts[1:]):
        raise RefusalError('"first" would put it ahead of what was said before it. Say it first.')
    steps: Steps = ()
    for index, part in enumerate(parts):
        if is_endless(steps):
            raise RefusalError("nothing can follow what never ends. Give a count or a time.")
        if isinstance(part, Clause) and part.verb == "forgo" and steps:
            raise RefusalError(f'"{part.words}" withdraws earlier orders, so it must come first.')
        if isinstance(part, Clause) and part.verb == "repeat" and steps:
            steps = _repeated(part, steps, scene)
        elif _is_bare(part, STOP) or (_is_bare(part, PAUSE) and not steps):
            steps = steps or (REPLACE,)
        elif _is_bare(part, PAUSE) and index + 1 < len(parts):
            steps += (TimedPause(),)
        elif isinstance(part, Clause) and part.verb == "fetch" and index + 1 < len(parts):
            steps += _expand(replace(part, verb="get"), scene)  # the next clause says where to
        else:
            steps += _expand(part, scene)
    return (*steps, *_check_all(steps)) if all(map(_is_state, parts)) else steps


def _is_bare(part: Sentence, verb: str) -> bool:
    plain = isinstance(part, Clause) and part.verb == verb
    return plain and all(getattr(p, "meaning", "") in URGENCY for p in getattr(part, "parts", ()))


def _is_state(part: Sentence) -> bool:
    return isinstance(part, Clause) and part.verb == STATE


def _check_all(steps: Steps) -> Steps:
    """States that are given together must hold together."""
    goals = tuple(g for step in leaves(steps) if isinstance(step, Verify) for g in step.goals)
    return (Verify(goals),) if len(goals) > 1 else ()


def _repeated(clause: Clause, steps: Steps, scene: PlanningState) -> Steps:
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
    routines, feet = registry().routines, [leaves(branch) for branch in branches]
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


def _steps_of(clause: Clause, scene: PlanningState) -> Steps:
    slots = Slots(clause)
    try:
        if (verb := registry().verbs.get(clause.verb)) is None:
            slots.refuse(f'nothing tells a robot how to "{clause.verb}"')
        if clause.joint in SUBORDINATING and (robot := _robot_in(clause, scene)):
            raise RefusalError(
                f'"{clause.joint} {robot}" leaves open what {robot} is to do. An order cannot '
                f'wait for a robot; to go behind it, say "follow {robot}".'
            )
        for urgency in URGENCY:  # the whole order has been judged on it
            slots.manner(urgency)
        delay, time_of_day = _timing(slots)
        counted = clause.verb not in COUNTS_FOR_ITSELF
        times = slots.count() if counted else None
        endless = counted and clause.verb not in LASTS_BY_ITSELF and bool(slots.manner("forever"))
        if clause.verb in (*KEPT_UP, *UNDER_WAY) and slots.manner("keep"):
            measured = any(isinstance(part, Amount) for part in clause.parts)
            endless |= clause.verb in KEPT_UP and not measured
        slots.manner("again")
        duration = slots.amount("time", "for") if clause.verb == "patrol" or endless else None
        once = replace(clause, parts=tuple(slots.parts))
        steps = tuple(verb(slots, scene))
        slots.finish()
        for step in leaves(steps):
            if type(step) not in registry().routines:
                slots.refuse(f'no routine can "{step}"')
    except MisfitError as cause:
        raise _refusal(clause, cause, scene) from None
    if endless or (times or 1) > 1:
        lap = Task(clause.words, once, steps, scene.origin)
        steps = (Repeat((lap,), None if endless else times),)
    timing = [Countdown(0.0, time_of_day)] * (time_of_day is not None)
    timing += [Countdown(delay)] if delay else []
    return (*timing, *_limited(steps, duration))


def _timing(slots: Slots) -> tuple[float | None, float | None]:
    """A clause's delay and its time of day. "Within" is spelt as "in", and means no delay."""
    times = [p for p in slots.parts if isinstance(p, Amount) and p.of.startswith("time")]
    for time in times:
        if slots.verb in NEVER_TIMED or time.words.casefold().startswith(("within", "to within")):
            slots.refuse(f'"{time.words}" does not go with it')
    return slots.amount("time", "after", "in"), slots.amount("time of day", "at")


def _robot_in(clause: Clause, scene: PlanningState) -> str:
    nouns = (noun for part in clause.parts for noun in getattr(part, "nouns", ()))
    return next((name for noun in nouns for name in noun.names if name in scene.fleet), "")


def _limited(steps: Steps, duration: float | None) -> Steps:
    return steps if duration is None else (Limit(steps, duration),)


def _refusal(clause: Clause, cause: InputError, scene: PlanningState) -> RefusalError:
    reader = Reader.of(clause.words, scene.names)
    sorts = {item.name: item.sort for item in scene.everything}
    return RefusalError(explain_refusal(reader, str(cause), clause.verb, sorts))
