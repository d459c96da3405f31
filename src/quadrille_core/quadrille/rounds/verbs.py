"""The orders of inspection: at one point, a whole round, and any order on a period."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

from quadrille.errors import nearest, unknown_name
from quadrille.language.address import URGENCY, read_address
from quadrille.language.names import index_names
from quadrille.language.parser import LONGEST_ORDER
from quadrille.language.quantities import read_amount
from quadrille.language.reader import Reader
from quadrille.language.refusal import RefusalError
from quadrille.language.slots import Slots
from quadrille.language.wording import keys_of, listed, tidy
from quadrille.messages.orders import PlanStep, Stop
from quadrille.rounds.steps import CancelRound, DoRound, Inspect
from quadrille.tasks.decomposition import acts_at_once, decompose
from quadrille.tasks.items import PLACE, ZONE, Item
from quadrille.tasks.looking import Survey
from quadrille.tasks.planning_state import IncapableError, PlanningState
from quadrille.tasks.reference import distance_to, find_all, is_a
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import (
    USUAL,
    Announce,
    Countdown,
    Limit,
    Parallel,
    Pause,
    Repeat,
    Steps,
    is_endless,
    leaves,
)
from quadrille.tasks.verbs.body import ready_to_walk
from quadrille.tasks.verbs.gestures import look_at
from quadrille.tasks.verbs.travel import arrive_at, take_going
from quadrille.world.round_format import PointEntry
from quadrille.world.scenario import Site

_ROUND = re.compile(
    r"(?:(?P<ends>cancel|abort|end)|do|start|begin|run|make|walk|perform|carry out|go on) "
    r"(?P<which>(?:the|an?|another|your|one) )?"
    r"(?P<name>.*?) ?\b(?P<noun>rounds?|inspection)(?: again)?(?: (?P<when>(?:at|in) .+))?"
)
_PERIOD = re.compile(
    r"^every ([^,]+), (.+)|(.+?),? (?:(?:once )?every|once an?|once per) (.+?)\.?", re.IGNORECASE
)
_ANY_ROUND = ("", "inspection", "usual")


def point_order(round_name: str, index: int, point: PointEntry) -> str:
    """The text of the order that a robot gives itself for a point."""
    return f"inspect {point.at} (point {index + 1} of the {round_name} round)"


def read_point(text: str, scene: PlanningState) -> Steps | None:
    if (point := _point_orders(scene.site).get(text)) is None:
        return None
    place = next(item for item in scene.everything if (item.name, item.sort) == (point.at, PLACE))
    return (*ready_to_walk(scene), *arrive_at(place, "to", scene, USUAL), Inspect(point))


def read_round(text: str, scene: PlanningState) -> Steps | None:
    """Plans "do the plant round" or "cancel the plant round"."""
    reader = _own_words(text, scene)
    if reader is None or not (match := _ROUND.fullmatch(_gist(reader))):
        return None
    if (timing := _timing(match["when"], scene)) is None:
        return None
    rounds, said = scene.site.rounds, (match["name"], match["name"] + " " + match["noun"])
    name = next(filter(None, (_round_named(words, scene.site) for words in said)), None)
    if name is None and not (match["which"] and match["name"] in _ANY_ROUND):
        if not (match[0].startswith("do the") or nearest(match["name"], rounds)):
            return None  # such as "run round"
        raise RefusalError(unknown_name("round", match["name"], rounds))
    if not rounds:
        raise RefusalError('there are no rounds. A scenario lists them under "rounds".')
    if name is None and len(rounds) > 1:
        raise RefusalError(f"that could be the {listed(rounds, 'or')} round. Name one.")
    name = name or next(iter(rounds))
    if match["ends"]:
        return (*timing, Announce(CancelRound(name), f"cancel the {name} round"))
    if (scene.latest(Stop) or Stop(latched=False)).latched:
        raise IncapableError(f"{scene.robot.name} is stopped. Release it first.")
    return (*timing, DoRound(name))


def read_period(text: str, scene: PlanningState) -> Steps | None:
    """Plans "ORDER every 30 minutes", whose laps begin that far apart."""
    if (reader := _own_words(text, scene)) is None or not (match := _PERIOD.fullmatch(reader.text)):
        return None
    lap, span = match[2] or match[3], match[1] or match[4]
    if (period := _seconds(span) or _seconds(f"1 {span}")) is None:
        return None
    if is_endless(steps := decompose(lap, PlanningState.of(scene))):
        steps = decompose(f"{lap} once", scene)
    if isinstance(steps[-1], DoRound):
        raise RefusalError('a round has its period from the scenario, under "every".')
    if is_endless(steps) or acts_at_once(steps) or period < 1:
        raise RefusalError(f'"{lap}" cannot be done every {span}.')
    return (Repeat((Parallel((steps, (Pause(period),))),)),)


def inspect(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    """Goes to each thing, looks at it, and does what the rounds do there, or takes a picture."""
    going, items, duration = take_going(slots, scene), _targets(slots, scene), slots.amount("time")
    yield from ready_to_walk(scene)
    for item in items or slots.lacks("what to inspect"):
        yield from arrive_at(item, "to", scene, going)
        step = Survey() if item.sort in (PLACE, ZONE) else look_at(item, item.size[2] / 2, scene)
        yield step if duration is None else Limit((Repeat((step,)),), duration)
        points = (p for entry in scene.site.rounds.values() for p in entry.points)
        usual = {point.model_dump_json(): point for point in points if point.at == item.name}
        yield from map(Inspect, usual.values() or [PointEntry(at=_name(item, scene))])


def photograph(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    """Takes a picture at each thing that is named, or else where the robot stands."""
    going, items = take_going(slots, scene), _targets(slots, scene)
    if not items:
        near = executor_settings().vicinity
        here = [item for item in scene.everything if distance_to(item, scene) < near]
        here.sort(key=lambda item: (item.name not in scene.it, distance_to(item, scene)))
        yield Inspect(PointEntry(at=_name(here[0] if here else Item("", PLACE), scene)))
        return
    yield from ready_to_walk(scene)
    for item in items:
        yield from arrive_at(item, "to", scene, going)
        yield Inspect(PointEntry(at=_name(item, scene)))


def _targets(slots: Slots, scene: PlanningState) -> list[Item]:
    """In "the gauge at the boiler", the boiler is where to go."""
    slots.name_modifiers()
    nouns = slots.nouns("", "of", "at", "on", "in", "from")
    nouns = tuple(noun for noun in nouns if not is_a(noun, "gauge")) or nouns
    here = ("here", "there")
    return [i for n in nouns if n.words.casefold() not in here for i in find_all(n, scene)]


def _name(item: Item, scene: PlanningState) -> str:
    return item.name or "({:.1f}, {:.1f})".format(*scene.pose.position)


def _own_words(text: str, scene: PlanningState) -> Reader | None:
    """The order less its address, unless it is for others or has words that are to be spoken."""
    to, rest = read_address(text, scene.fleet)
    if len(text) > LONGEST_ORDER or to not in ((), (scene.robot.name,)):
        return None
    reader = Reader(tidy(rest), index_names(scene.names))
    verbs = (found[0] for at in range(len(reader)) if (found := reader.match("verbs", at)))
    return None if any(reader.lexicon.verbs[verb].verbatim for verb in verbs) else reader


def _gist(reader: Reader) -> str:
    """Its words in lower case, less the courtesies and the haste at either end."""

    def past_aside(at: int) -> int:
        manner = reader.match("manners", at)
        if reader.key(at) in ("start", "begin"):
            return at
        haste = manner[1] if manner and manner[0] in URGENCY else at
        return max(haste, reader.past("filler", at), at + (reader.key(at) in tuple(",.!?:")))

    def past_asides(at: int) -> int:
        return at if (end := past_aside(at)) == at else past_asides(end)

    start = past_asides(0)
    end = next(at for at in range(start, len(reader) + 1) if past_asides(at) == len(reader))
    return reader.words(start, end).casefold() if start < end else ""


def _timing(words: str | None, scene: PlanningState) -> Steps | None:
    """The wait that "at 14:30" or "in 10 minutes" comes to; None for other words."""
    if words is None:
        return ()
    try:
        *timing, _ = leaves(decompose(f"wait 1 s {words}", PlanningState.of(scene)))
    except RefusalError:
        return None
    return tuple(timing) if timing and all(type(s) is Countdown for s in timing) else None


def _round_named(words: str, site: Site) -> str | None:
    keys = keys_of(words)
    found = index_names(frozenset(site.rounds)).match(keys, 0)
    return found[0][0] if found and found[1] == len(keys) else None


def _seconds(words: str) -> float | None:
    reader = Reader(words, index_names(frozenset()))
    found = read_amount(reader, 0)
    return found[0].value if found and found[0].of == "time" and found[1] == len(reader) else None


@functools.lru_cache(maxsize=8)
def _point_orders(site: Site) -> dict[str, PointEntry]:
    return {
        point_order(name, index, point): point
        for name, entry in site.rounds.items()
        for index, point in enumerate(entry.points)
    }
