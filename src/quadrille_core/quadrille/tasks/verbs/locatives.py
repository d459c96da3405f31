"""What a relation says of an object: where it is to be found, or the goal for it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import shapely

from quadrille.body.legs import LEG_NAMES
from quadrille.language.refusal import RefusalError, UnableError
from quadrille.language.slots import Slots
from quadrille.language.syntax import Noun, Phrase
from quadrille.tasks.carrying import HandlingPlanner
from quadrille.tasks.handling.goals import SIDES, Goal
from quadrille.tasks.handling.grasps import FACES
from quadrille.tasks.items import OBJECT, OBSTACLE, PLACE, ROBOT, ZONE, Item
from quadrille.tasks.manner import Manner, take_manner
from quadrille.tasks.planning_state import PlanningState
from quadrille.tasks.reference import Fits, find_all, find_one, is_a, is_unnamed_wall
from quadrille.tasks.settings import executor_settings
from quadrille.world.objects import CONTAINERS

SOURCES = ("from", "in", "on", "at", "beside", "by", "of")
DESTINATIONS = ("on", "in", "to", "at", "for", "against", "beside", "by", "along", "around", *SIDES)
TARGETS = (OBJECT, ROBOT, PLACE, ZONE, OBSTACLE)


def _take_limb(slots: Slots) -> str:
    """A front leg, or nothing where the order leaves it open."""
    limb = slots.limb() or ""
    if limb.startswith("R"):
        raise RefusalError("only the front legs serve as arms.")
    return limb if limb in LEG_NAMES else ""


def take_carrier(
    slots: Slots, scene: PlanningState, limb: bool = True, face: bool = True
) -> HandlingPlanner:
    """Takes a clause's manner, limb and face. One that the verb leaves refuses the order."""
    chosen = (_take_limb(slots) if limb else "", slots.manner(*FACES) if face else "")
    return HandlingPlanner(scene, take_manner(slots), *chosen)


def find_objects(
    nouns: Sequence[Noun],
    slots: Slots,
    scene: PlanningState,
    prefer: Fits | None,
    sources: tuple[str, ...] = SOURCES,
) -> list[Item]:
    """The objects that the nouns name, at the source if the order gives one. They become "it"."""
    phrase, count = slots.phrase(*sources), slots.amount("")
    source = _source(phrase.nouns[0], scene) if phrase else None

    def there(item: Item) -> bool:
        return phrase is None or _is_found_at(item, phrase, source, scene)

    found: list[Item] = []
    for noun in nouns:
        some = find_all(noun, scene, OBJECT, fits=(there, prefer))
        if elsewhere := [item for item in some if not there(item)]:
            what, where = " ".join(noun.head) or elsewhere[0].name, _place_words(phrase, source)
            raise UnableError(f"there is no {what} {where}. {_whereabouts(elsewhere[0])}")
        found += [item for item in some if item not in found]
    if count is not None and not (count == int(count) and 1 <= count <= len(found)):
        raise UnableError(f'"{count:g} {nouns[0].words}" cannot be had: there are {len(found)}.')
    found = found[: int(count or len(found))]
    scene.earlier, scene.it = scene.it, tuple(item.name for item in found)
    return found


def take_destination(slots: Slots, scene: PlanningState, objects: Sequence[Noun]) -> Phrase | None:
    """Takes the destination. The scene tells which it is in "in the box on the table"."""
    phrases = [p for p in slots.parts if isinstance(p, Phrase) and p.relation in DESTINATIONS]
    phrases = [phrase for phrase in phrases if phrase.nouns]
    if not phrases:
        return None
    chosen = phrases[-1]
    if len(chosen.nouns) > 1:
        slots.refuse(f'"{chosen.words}" names more than one destination')
    if len(phrases) == 2 and objects and chosen.relation in SOURCES:
        first, second = (_source(phrase.nouns[0], scene) for phrase in phrases)
        every = replace(objects[0], quantity="all")
        there = any(
            _is_found_at(i, phrases[0], first, scene) for i in find_all(every, scene, OBJECT)
        )
        if not there and first and _is_found_at(first, chosen, second, scene):
            slots.parts.remove(chosen)
            chosen = phrases[0]
    slots.parts.remove(chosen)
    return chosen


def goal_for(item: Item, where: Phrase | None, scene: PlanningState, manner: Manner) -> Goal:
    """The goal that a phrase sets for an object. With no phrase, it is the floor."""
    if where is None or is_a(where.nouns[0], "floor") or where.nouns[0].words == "here":
        return Goal("on", item.name, exact=manner.exact)
    noun, relation = where.nouns[0], {"by": "beside"}.get(where.relation, where.relation)
    viewpoint = scene.pose.position if relation in SIDES else None
    if is_unnamed_wall(noun, scene):
        relation = "against" if relation in ("to", "at", "on") else relation
        return Goal(relation, item.name, "wall", None, viewpoint, None, manner.exact)
    if noun.pronoun and noun.pronoun != "self" and item.name in scene.it and scene.earlier:
        noun = Noun(noun.words, scene.earlier[:1])  # as in "open the box and put the block in it"
    target = find_one(noun, scene, *TARGETS, fits=(lambda other: other.name != item.name,))
    if target.sort == ROBOT:
        if relation not in ("to", "on", "for", "in", "at"):
            raise RefusalError(f'a robot moves, so nothing can be put "{where.words}".')
        return Goal("on", item.name, target.name)
    if target.sort in (PLACE, ZONE) and target.at is not None:
        name = target.name if target.sort == PLACE and target.name in scene.site.places else ""
        relation = relation if relation in ("beside", "around", *SIDES) else "at"
        return Goal(relation, item.name, name, target.at.position, viewpoint, None, manner.exact)
    if relation in ("to", "at", "for"):
        surface = target.kind in ("table", "chair", "platform")
        relation = "in" if target.kind in CONTAINERS else "on" if surface else "beside"
    return Goal(relation, item.name, target.name, None, viewpoint, None, manner.exact)


def is_at(item: Item, source: Item, scene: PlanningState) -> bool:
    if source.sort == ROBOT or item.carrier:
        return item.carrier == source.name
    if source.sort != OBJECT:
        return _is_near(item, source)
    below = scene.items.get(item.support)
    return below is not None and (below.name == source.name or is_at(below, source, scene))


def _source(noun: Noun, scene: PlanningState) -> Item | None:
    """None is the floor."""
    return None if is_a(noun, "floor") else find_one(noun, scene, *TARGETS)


def _is_found_at(item: Item, phrase: Phrase, source: Item | None, scene: PlanningState) -> bool:
    if source is None:
        return not (item.support or item.carrier)
    if phrase.relation in ("beside", "by", "at") and source.sort != ROBOT:
        return not item.carrier and _is_near(item, source)
    return is_at(item, source, scene)


def _is_near(item: Item, other: Item) -> bool:
    gap = float(shapely.distance(item.outline, other.outline)) if item.at and other.at else math.inf
    return gap <= executor_settings().vicinity


def _place_words(phrase: Phrase | None, source: Item | None) -> str:
    if phrase is None or source is None:
        return "on the floor"
    inside = source.kind in CONTAINERS
    usual = "in" if inside else "on" if source.sort in (OBJECT, ROBOT) else "at"
    relation = usual if phrase.relation in ("from", "of") else phrase.relation
    return f"{relation} {source.name or phrase.nouns[0].words}"


def _whereabouts(item: Item) -> str:
    if item.carrier:
        return f"{item.carrier} has {item.name}."
    if item.support:
        return f"{item.name} is {'in' if item.inside else 'on'} {item.support}."
    return "{} is near ({:.1f}, {:.1f}).".format(item.name, *(item.at or (0, 0)))
