"""The verbs by which a robot with no gripper carries things, and a person loads and unloads it."""

from __future__ import annotations

from collections.abc import Iterator

from quadrille.language.refusal import UnableError
from quadrille.language.slots import Slots
from quadrille.language.syntax import Amount, Phrase
from quadrille.messages.orders import LOADED, UNLOADED, Confirmed, PlanStep
from quadrille.registry import Plugin, registry
from quadrille.tasks.carrying import check_at_hand
from quadrille.tasks.handling.steps import AwaitLoad
from quadrille.tasks.items import OBJECT, ROBOT, Item
from quadrille.tasks.loading import AwaitPerson, LoadRoutine, PersonRoutine
from quadrille.tasks.manner import travel_speed
from quadrille.tasks.planning_state import PlanningState
from quadrille.tasks.reference import find_all, find_one
from quadrille.tasks.steps import Announce


def await_load(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    """Plans a wait for a named object, or with none named for a person's word alone."""
    noun = slots.noun("with", "for", "")
    if by := slots.noun("by", "from"):
        find_one(by, scene, ROBOT)
    yield from go_to(slots.phrase("at", "in", "beside"), scene)
    yield be_loaded(find_one(noun, scene, OBJECT), scene) if noun else AwaitPerson(LOADED)


def await_unload(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    """Plans a wait until the named objects are taken off, or all that are on the tray."""
    named = [item for noun in slots.nouns("of", "") for item in find_all(noun, scene, OBJECT)]
    aboard = [item for item in scene.carried if not item.limb]
    if absent := [item.name for item in named if item not in aboard]:
        raise UnableError(f"{absent[0]} is not on {scene.robot.name}'s tray.")
    yield from go_to(slots.phrase("at", "in", "beside"), scene)
    yield be_unloaded(named or aboard, scene)


def confirm(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    names = tuple(item.name for noun in slots.nouns() for item in find_all(noun, scene, OBJECT))
    yield Announce(Confirmed(slots.verb, names), f"take it that it is {slots.verb}")


def collect(item: Item, scene: PlanningState, pace: float) -> Iterator[PlanStep]:
    """The steps that go to an object, and wait there to be loaded with it."""
    check_at_hand(item, scene)
    if not item.movable:
        raise UnableError(f"{item.name} is fixed in place.")
    if not item.carrier:
        yield from go_to(Slots.phrase_of(scene.base_of(item).name, "to"), scene, pace)
        yield be_loaded(item, scene)


def be_loaded(item: Item, scene: PlanningState) -> PlanStep:
    me, payload = scene.robot.name, scene.concept.payload
    load = sum(i.mass for i in scene.items.values() if i.carrier == me or i.name == item.name)
    if load > payload:
        raise UnableError(f"{item.name} would put {me} over its payload of {payload:g} kg.")
    scene.change(item.name, carrier=me, limb="", support="", inside=False)
    scene.it = (item.name,)
    return AwaitLoad(item.name)


def be_unloaded(items: list[Item], scene: PlanningState) -> PlanStep:
    for item in items:
        scene.change(item.name, carrier="", at=scene.pose)
    return AwaitPerson(UNLOADED, tuple(item.name for item in items))


def go_to(phrase: Phrase | None, scene: PlanningState, pace: float = 1.0) -> Iterator[PlanStep]:
    """The steps to where a phrase says, if there is one, at `pace` times the usual speed."""
    if phrase is not None:
        speed = travel_speed(scene.robot, pace)
        how = [Amount("", speed, "speed")] if speed else []
        yield from registry().verbs["go"](Slots.of("go", phrase, *how), scene)


PLUGIN = Plugin(
    verbs={
        "await load": await_load,
        "await unload": await_unload,
        **dict.fromkeys((LOADED, UNLOADED), confirm),
    },
    routines={AwaitLoad: LoadRoutine, AwaitPerson: PersonRoutine},
)
