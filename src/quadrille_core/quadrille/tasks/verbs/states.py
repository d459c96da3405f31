"""The verbs that say what is to change and leave open how: move, drive, and a state to reach."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from quadrille.language.slots import Slots
from quadrille.language.syntax import Phrase
from quadrille.messages.orders import PlanStep
from quadrille.registry import Plugin, registry
from quadrille.tasks.items import OBJECT, ZONE
from quadrille.tasks.planning_state import PlanningState
from quadrille.tasks.reference import find_all
from quadrille.tasks.verbs.locatives import find_objects, goal_for, take_carrier, take_destination
from quadrille.tasks.verbs.objects import Verify, reach_goals
from quadrille.tasks.verbs.pushing import STATES, is_lifted, push, shove


def move(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    """Plans the moving of an object, or with none named, of the robot."""
    nouns = [n for p in slots.parts if isinstance(p, Phrase) and not p.relation for n in p.nouns]
    if nouns and nouns[0].pronoun != "self" and not nouns[0].point:
        yield from push(slots, scene)
        return
    if nouns and nouns[0].pronoun:
        slots.noun()
    slots.particle("over")
    yield from registry().verbs["go"](slots, scene)


def drive(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    yield from registry().verbs["screw" if slots.has("") else "go"](slots, scene)


def achieve(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    """Plans the reaching of a state. What holds already is only checked."""
    nouns = slots.nouns() or slots.lacks("what should be so")
    if nouns[0].pronoun == "self" or scene.robot.name in nouns[0].names:
        yield from registry().verbs["go"](slots, scene)
    elif state := slots.state(*STATES):
        slots.verb = STATES[state]
        for item in (i for noun in nouns for i in find_all(noun, scene, OBJECT, ZONE)):
            slots.parts.append(Slots.phrase_of(item.name))
        yield from registry().verbs[slots.verb](slots, scene)
    else:
        carrier = take_carrier(slots, scene)
        holder = slots.phrase("with")
        where = replace(holder, relation="on") if holder else take_destination(slots, scene, nouns)
        if where is None:
            slots.lacks("where it should be")
        for item in find_objects(nouns, slots, scene, None):
            goal = goal_for(item, where, scene, carrier.manner)
            if is_lifted(item, goal, carrier):
                yield from reach_goals([goal], carrier)
            else:
                yield from (*shove(item, goal, "push", "", carrier), Verify((goal,)))


PLUGIN = Plugin(verbs={"move": move, "drive": drive, "achieve": achieve})
