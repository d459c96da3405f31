"""The verbs that govern orders, pace and zones."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from quadrille.language.slots import Slots
from quadrille.messages.orders import Mention, PlanStep, Raised, Stop, Withdraw
from quadrille.messages.traffic import ZoneState
from quadrille.messages.travel import Pace
from quadrille.tasks.forecast import Forecast
from quadrille.tasks.items import OBJECT, ZONE
from quadrille.tasks.performance import Limiting, Planning, Repeating, SideBySide
from quadrille.tasks.reference import find_all
from quadrille.tasks.repertoire import repertoire
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import Announce, Limit, Parallel, Pause, Repeat, Task
from quadrille.tasks.timer import Announcer, Timer
from quadrille.tasks.verbs import travel
from quadrille.tasks.verbs.body import go_there_first

AN_HOUR = 3600.0


def wait(slots: Slots, scene: Forecast) -> Iterator[PlanStep]:
    slots.manner("in place")
    slots.manner("exactly")
    steps = list(go_there_first(slots, scene))
    duration = slots.amount("time")
    if duration is None and slots.manner("slightly"):
        duration = executor_settings().manner.moment
    if duration is not None:
        steps.append(Pause(duration))
    elif slots.manner("forever"):
        steps.append(Repeat((Pause(AN_HOUR),)))
    elif not steps:
        slots.lacks("how long")
    if (noun := slots.noun()) and noun.pronoun != "here":
        slots.parts.append(Slots.phrase_of(noun))
    yield from steps


def stop(slots: Slots, scene: Forecast) -> Iterator[PlanStep]:
    """With more to it: "stop at the door" is a place to go, and "stop for 5 s" a wait."""
    if slots.parts:
        yield from wait(slots, scene)
    else:
        yield Announce(Stop(latched=True), "stop")


def resume(slots: Slots, scene: Forecast) -> Iterator[PlanStep]:
    yield Announce(Stop(latched=False), "lift the stop")


def cancel(slots: Slots, scene: Forecast) -> Iterator[PlanStep]:
    every = slots.verb == "cancel all"
    if noun := slots.noun():  # as in "stop following bo"
        find_all(noun, scene)
    yield Announce(Withdraw(every), "cancel every order" if every else "cancel the running order")


def change_pace(slots: Slots, scene: Forecast) -> Iterator[PlanStep]:
    settings = executor_settings().manner
    factor = settings.slight_pace if slots.manner("slightly") else settings.pace
    slots.direction("up" if slots.verb == "speed up" else "down")
    yield Announce(Pace(factor if slots.verb == "speed up" else 1 / factor), slots.verb)


def go_or_change_pace(slots: Slots, scene: Forecast) -> Iterator[PlanStep]:
    """With nowhere to go, "walk faster" changes the pace."""
    meanings = {getattr(part, "meaning", "") for part in slots.parts}
    if meanings - {"slightly"} in ({"faster"}, {"slower"}):
        slots.verb = "speed up" if slots.manner("faster", "slower") == "faster" else "slow down"
        return change_pace(slots, scene)
    return travel.go(slots, scene)


def open_or_close(slots: Slots, scene: Forecast) -> Iterator[PlanStep]:
    slots.name_modifiers()
    nouns = slots.nouns() or slots.lacks(f"what to {slots.verb}")
    slots.direction("up", "down")
    sorts = (ZONE, OBJECT) if scene.site.zones else (OBJECT, ZONE)
    for noun in nouns:
        if find_all(replace(noun, quantity="all"), scene, *sorts)[0].sort == OBJECT:
            slots.parts.append(Slots.phrase_of(noun))
            continue
        scene.it = tuple(item.name for item in find_all(noun, scene, ZONE))
        for zone in scene.it:
            yield Announce(ZoneState(zone, slots.verb == "close"), f"{slots.verb} {zone}")
    if slots.has(""):
        yield from repertoire().verbs["swing"](slots, scene)


def repeat(slots: Slots, scene: Forecast) -> Iterator[PlanStep]:
    slots.refuse("nothing comes before it that could be repeated")


VERBS = {
    **dict.fromkeys(travel.GOING, go_or_change_pace),
    "wait": wait,
    "stop": stop,
    "resume": resume,
    "repeat": repeat,
    **dict.fromkeys(("cancel", "cancel all"), cancel),
    **dict.fromkeys(("speed up", "slow down"), change_pace),
    **dict.fromkeys(("open", "close"), open_or_close),
}
ROUTINES = {
    Pause: Timer,
    Announce: Announcer,
    Task: Planning,
    Repeat: Repeating,
    Limit: Limiting,
    Parallel: SideBySide,
}
WATCHED = (Mention, Raised)
