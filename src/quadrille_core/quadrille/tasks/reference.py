"""Which things a noun means."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from quadrille.errors import nearest, unknown_name
from quadrille.geometry import Pose2
from quadrille.language.lexicon import lexicon
from quadrille.language.refusal import RefusalError, UnableError
from quadrille.language.syntax import Noun
from quadrille.language.wording import keys_of, listed
from quadrille.tasks.items import OBJECT, OBSTACLE, PLACE, ROBOT, ZONE, Item
from quadrille.tasks.planning_state import PlanningState

ANYWHERE = (PLACE, OBJECT, ROBOT, ZONE, OBSTACLE)
Fits = Callable[[Item], bool]


def find_one(
    noun: Noun, scene: PlanningState, *sorts: str, fits: Sequence[Fits | None] = ()
) -> Item:
    found = find_all(noun, scene, *sorts, fits=fits)
    if len(found) > 1:
        raise UnableError(_ambiguity(noun, found))
    return found[0]


def find_all(
    noun: Noun, scene: PlanningState, *sorts: str, fits: Sequence[Fits | None] = ()
) -> list[Item]:
    """The items that a noun means. `sorts` are in order of preference; `fits` narrow a choice."""
    sorts = sorts or ANYWHERE
    if (special := _special(noun, scene)) is not None:
        return _of_sorts(noun, special, sorts)
    everything = scene.everything
    named = [item for item in everything if item.name in noun.names]
    plain = not (noun.adjectives or noun.quantity)
    if named and plain and (len(noun.names) > 1 or any(item.sort in sorts for item in named)):
        if len(noun.names) > 1:
            choices = listed([f'"{name}"' for name in noun.names], "or")
            raise RefusalError(f'"{" ".join(noun.head)}" could be {choices}. Spell it exactly.')
        return _of_sorts(noun, named, sorts)[:1]
    others = [item for item in everything if item.sort != ROBOT or item.name != scene.robot.name]
    found, plural = _described(noun, [item for item in others if item.sort in sorts])
    if not (found or named) and PLACE in sorts and _means_a_charger(noun):
        found = chargers(scene)
    if not (found := found or [item for item in named if item.sort in sorts]):
        return _of_sorts(noun, named, sorts) if named else _refuse_unknown(noun, everything, sorts)
    found = [item for item in found if not item.missing] or found
    for fit in filter(None, fits):
        found = [item for item in found if fit(item)] or found
    return _chosen(noun, found, plural, scene)


def chargers(scene: PlanningState) -> list[Item]:
    """The places at which a robot can charge."""
    places = (item for item in scene.everything if item.sort == PLACE)
    return [item for item in places if item.name in scene.site.chargers]


def distance_to(item: Item, scene: PlanningState) -> float:
    return math.dist(item.at.position, scene.pose.position) if item.at else math.inf


def is_a(noun: Noun, kind: str) -> bool:
    """Whether it is that common noun, such as "floor", rather than a name."""
    return not noun.names and _terms(noun.head) == {kind}


def is_unnamed_wall(noun: Noun, scene: PlanningState) -> bool:
    """Whether it is "the wall", on a site where nothing is named as one."""
    return is_a(noun, "wall") and not any("wall" in name.casefold() for name in scene.names)


def _means_a_charger(noun: Noun) -> bool:
    """A bare "home" or "base" does, and "the base" of something does not."""
    return is_a(noun, "charger") or noun.words.casefold() in ("home", "base")


def _special(noun: Noun, scene: PlanningState) -> list[Item] | None:
    if noun.point:
        return [Item("", PLACE, at=Pose2(*noun.point[:2]), size=(0, 0, (*noun.point, 0)[2]))]
    if noun.pronoun == "self":
        return [Item(scene.robot.name, ROBOT)]
    if noun.pronoun == "here" and noun.words.casefold() != "there":
        if noun.words.casefold() in ("me", "us", "here"):
            raise RefusalError(f'a robot cannot tell where "{noun.words}" is. Name a place.')
        moved = scene.pose.position != scene.origin.position
        if not moved and "were" in noun.words.casefold():
            raise RefusalError("the order has taken it nowhere to come back from. Name a place.")
        start = scene.origin if moved else scene.robot.at
        return [Item("", PLACE, at=start, yaw=start.yaw)]
    if not noun.pronoun:
        return None
    everything = {item.name: item for item in scene.everything}
    carried = [item.name for item in scene.carried]
    if not (names := scene.it or carried):
        raise UnableError(f'nothing has been named that "{noun.words}" could mean.')
    return [everything[name] for name in names]


def _of_sorts(noun: Noun, items: Sequence[Item], sorts: Sequence[str]) -> list[Item]:
    if fitting := [item for item in items if item.sort in sorts]:
        return sorted(fitting, key=lambda item: sorts.index(item.sort))
    error = UnableError if noun.pronoun == "it" else RefusalError
    wanted = listed([_with_article(sort) for sort in sorts], "or")
    raise error(f"{items[0].name or noun.words} is {_with_article(items[0].sort)}, not {wanted}.")


def _described(noun: Noun, items: list[Item]) -> tuple[list[Item], bool]:
    """Those that all of its words fit, and whether it is a plural."""
    if noun.limb is not None:
        return [], False
    *first, last = noun.head or ("object",)
    singulars = [last[:-cut] for cut in (1, 2) if last.endswith("es"[-cut:]) and len(last) > 2]
    for word in (last, *singulars):
        words, terms = {*first, word}, _terms((*first, word))
        literal = [item for item in items if words <= {*keys_of(item.name), item.kind}]
        if found := literal or [item for item in items if terms <= _terms_of(item)]:
            return found, word != last
    return [], False


def _terms(words: Sequence[str]) -> set[str]:
    """With each synonym replaced by its meaning."""
    terms, at = set(), 0
    while at < len(words):
        term, at = lexicon().match("nouns", words, at) or (words[at], at + 1)
        terms.add(term)
    return terms


def _terms_of(item: Item) -> set[str]:
    return _terms(keys_of(item.name)) | {item.kind, item.sort}


def _chosen(noun: Noun, found: list[Item], plural: bool, scene: PlanningState) -> list[Item]:
    measures: dict[str, Callable[[Item], float]] = {
        "nearest": lambda item: distance_to(item, scene),
        "farthest": lambda item: -distance_to(item, scene),
        "largest": lambda item: -math.prod(item.size),
        "smallest": lambda item: math.prod(item.size),
        "heaviest": lambda item: -item.mass,
        "lightest": lambda item: item.mass,
    }
    for adjective in sorted(noun.adjectives, key=measures.__contains__):
        if adjective in measures:
            best = min(map(measures[adjective], found))
            found = [item for item in found if measures[adjective](item) == best]
        elif adjective == "other":
            found = [item for item in found if item.name not in scene.it]
        else:
            found = [item for item in found if _is_open(item, scene) == (adjective == "open")]
        if not found:
            raise UnableError(f'nothing fits "{noun.words}".')
    found.sort(key=lambda item: distance_to(item, scene))
    if noun.quantity == "any" or ("nearest" in noun.adjectives and found[0].at):
        return found[:1]
    if len(found) > 1 and not (plural or noun.quantity == "all"):
        carried = [item for item in found if item.carrier == scene.robot.name]
        for known in (carried, [item for item in found if item.name in scene.it]):
            if len(known) == 1:
                return known
        error = UnableError if all(item.movable for item in found) else RefusalError
        raise error(_ambiguity(noun, found))
    return found


def _is_open(item: Item, scene: PlanningState) -> bool:
    lids = [other for other in scene.items.values() if other.kind == "lid"]
    if item.kind in ("door", "lid"):
        return item.open
    return all(lid.open for lid in lids if lid.support == item.name)


def _ambiguity(noun: Noun, found: list[Item]) -> str:
    names = sorted(item.name for item in found)
    choices = listed(names if len(names) <= 6 else [*names[:5], "another"], "or")
    hint = ', or say "the nearest"' if found[0].at else ""
    return f'"{noun.words}" could be {choices}. Name one{hint}.'


def _refuse_unknown(noun: Noun, everything: Sequence[Item], sorts: Sequence[str]) -> list[Item]:
    name = " ".join(noun.head) or noun.words
    known = [item.name for item in everything if item.sort in sorts]
    if sorts[0] == OBJECT and _is_common(noun.head):
        objects = ", ".join(sorted(known)[:12]) or "none"
        raise UnableError(f"there is no {name} here. Objects: {objects}.")
    guess = nearest(name, known)
    sort = next((item.sort for item in everything if item.name == guess), sorts[0])
    raise RefusalError(unknown_name(sort, name, [i.name for i in everything if i.sort == sort]))


def _is_common(head: Sequence[str]) -> bool:
    """Whether it ends in a noun of the lexicon, so that it is absent rather than misspelt."""
    forms = [[head[-1]], [head[-1][:-1]], [head[-1][:-2]]] if head else []
    return any(lexicon().match("nouns", form, 0) for form in forms)


def _with_article(sort: str) -> str:
    return f"an {sort}" if sort[0] == "o" else f"a {sort}"
