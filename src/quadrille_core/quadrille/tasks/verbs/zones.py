"""The verbs that keep one robot out of zones, for an order or until further notice."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from quadrille.language.slots import Slots
from quadrille.language.syntax import Clause, Phrase, Sentence
from quadrille.language.wording import listed
from quadrille.messages.orders import PlanStep
from quadrille.messages.traffic import AvoidedZones
from quadrille.registry import Plugin
from quadrille.tasks.items import ZONE
from quadrille.tasks.planning_state import IncapableError, PlanningState
from quadrille.tasks.reference import find_all
from quadrille.tasks.steps import Avoiding
from quadrille.tasks.zoning import (
    AvoidingRoutine,
    AwaitOpening,
    AwaitOpeningRoutine,
    Reopen,
    ReopenRoutine,
    StayOut,
    StayOutRoutine,
)

AVOID = "avoid"
STANDING_STILL = ("stop", "pause", AVOID, "stop avoiding")


def avoid(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    """Plans "stay out of aisle 3", which binds only this robot, and "stop avoiding aisle 3"."""
    zones = _take_zones(slots, scene)
    if slots.verb == AVOID:
        yield StayOut(zones)
    elif used := [zone for zone in zones if zone not in scene.avoided_zones]:
        raise IncapableError(f"{scene.robot.name} has not been told to avoid {listed(used)}.")
    else:
        yield from stop_avoiding(zones, scene)


def await_opening(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    """Plans "wait until aisle 3 is open"."""
    slots.state("open")
    yield AwaitOpening(_take_zones(slots, scene))


def stop_avoiding(zones: tuple[str, ...], scene: PlanningState) -> Iterator[PlanStep]:
    """The step that lets the robot into those of the zones that it avoids, if there are any."""
    if lifted := [zone for zone in zones if zone in scene.avoided_zones]:
        yield StayOut(tuple(lifted), active=False)


def split_detour(sentence: Sentence, scene: PlanningState) -> tuple[Sentence, tuple[str, ...]]:
    """An order less the zones that it is to avoid on its way, and those zones."""
    if isinstance(sentence, Clause):
        return _split_around(sentence, scene)
    parts: list[Sentence] = []
    zones: tuple[str, ...] = ()
    for part in sentence.parts:
        moves = any(getattr(other, "verb", "") not in STANDING_STILL for other in parts)
        if moves and isinstance(part, Clause) and (named := _zones_to_avoid(part, scene)):
            zones += named
        else:
            rest, named = split_detour(part, scene)
            parts, zones = [*parts, rest], zones + named
    return (replace(sentence, parts=tuple(parts)) if len(parts) > 1 else parts[0]), zones


def _take_zones(slots: Slots, scene: PlanningState) -> tuple[str, ...]:
    slots.name_modifiers()
    nouns = slots.nouns() or slots.lacks("which zone")
    scene.it = tuple(item.name for noun in nouns for item in find_all(noun, scene, ZONE))
    return scene.it


def _zones_to_avoid(clause: Clause, scene: PlanningState) -> tuple[str, ...]:
    """Those of "and avoid aisle 3". With any other words, it is left for the verb to refuse."""
    if clause.verb != AVOID or clause.joint != "and":
        return ()
    slots = Slots(clause)
    slots.name_modifiers()
    zones = tuple(item.name for noun in slots.nouns() for item in find_all(noun, scene, ZONE))
    return () if slots.parts else zones


def _split_around(clause: Clause, scene: PlanningState) -> tuple[Clause, tuple[str, ...]]:
    """With somewhere to go, "around aisle 3" asks for a way past it and not for a lap."""
    phrases = [part for part in clause.parts if isinstance(part, Phrase) and part.nouns]
    if not any(phrase.relation == "to" for phrase in phrases):
        return clause, ()
    for phrase in (phrase for phrase in phrases if phrase.relation == "around"):
        if all(len(n.names) == 1 and n.names[0] in scene.site.zones for n in phrase.nouns):
            rest = tuple(part for part in clause.parts if part is not phrase)
            return replace(clause, parts=rest), tuple(noun.names[0] for noun in phrase.nouns)
    return clause, ()


PLUGIN = Plugin(
    verbs=dict.fromkeys((AVOID, "stop avoiding"), avoid) | {"await opening": await_opening},
    routines={
        AwaitOpening: AwaitOpeningRoutine,
        Avoiding: AvoidingRoutine,
        Reopen: ReopenRoutine,
        StayOut: StayOutRoutine,
    },
    watched=(AvoidedZones,),
)
