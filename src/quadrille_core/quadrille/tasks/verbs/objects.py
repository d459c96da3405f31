"""The verbs that take objects and put them somewhere."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from quadrille.language.refusal import RefusalError, UnableError
from quadrille.language.slots import Slots
from quadrille.language.syntax import Noun, Phrase
from quadrille.language.wording import keys_of
from quadrille.messages.base import Message
from quadrille.messages.orders import PlanStep
from quadrille.registry import Plugin, registry
from quadrille.tasks.carrying import HandlingPlanner
from quadrille.tasks.handling.goals import Goal
from quadrille.tasks.handling.steps import LiftWithBoth, Screw
from quadrille.tasks.items import OBJECT, PLACE, ROBOT, Item, believed_scene
from quadrille.tasks.manner import travel_speed
from quadrille.tasks.planning_state import PlanningState
from quadrille.tasks.reference import find_all, find_one
from quadrille.tasks.routine import Routine
from quadrille.tasks.steps import Navigate, TravelOptions
from quadrille.tasks.verbs.body import ready_to_walk
from quadrille.tasks.verbs.deliveries import be_unloaded, collect, go_to
from quadrille.tasks.verbs.locatives import (
    DESTINATIONS,
    find_objects,
    goal_for,
    is_at,
    take_carrier,
    take_destination,
)

CARRYING = ("convey", "get", "fetch", "pick up")  # with a destination, these ask for a delivery
IT = Noun("it", pronoun="it")


@dataclass(frozen=True, slots=True)
class Verify(PlanStep):
    """The step that checks goals, since a later step may have undone an earlier one's."""

    goals: tuple[Goal, ...]

    def __str__(self) -> str:
        return "check that " + " and ".join(f"{goal.source} is {goal}" for goal in self.goals)


class Verifier(Routine[Verify]):
    """Checks each goal of its step against the robot's beliefs."""

    needs = frozenset()

    def start(self, now: float) -> Iterator[Message]:
        scene = believed_scene(self.context)
        for goal in self.step.goals:
            if unmet := [name for name, holds in goal.components(scene).items() if not holds]:
                self.failure = f"{goal.source} is not {goal}: it lacks {', '.join(unmet)}"
        self.done = not self.failure
        yield from ()


def get(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    """Plans "pick up" to the gripper, "get" to the tray, and "fetch" back to the start."""
    objects = [part for part in slots.parts if isinstance(part, Phrase) and not part.relation]
    if not objects and any(getattr(part, "of", "") == "length" for part in slots.parts):
        slots.verb = "step"  # as in "take two steps back"
        yield from registry().verbs["step"](slots, scene)
        return
    if slots.has("to", "for") or len(objects) > 1:
        yield from put(slots, scene)
        return
    slots.direction("up", "out")
    slots.said("back")
    slots.particle("from")
    both, carrier = slots.manner("with both"), take_carrier(slots, scene)
    nouns = slots.nouns() or slots.lacks(f"what to {slots.verb}")
    items = find_objects(nouns, slots, scene, lambda item: not item.carrier)
    items.sort(key=lambda item: -_height_in_pile(item, scene))
    for item in items:
        if item.kind == "lid" and slots.verb in ("raise", "pick up"):
            yield from carrier.swing(item, to_open=True)
        elif both:
            scene.require("reach", f"lift {item.name}")
            yield from (*ready_to_walk(scene), LiftWithBoth(item.name, carrier.manner))
        elif slots.verb in ("pick up", "raise") and item is items[-1]:
            yield from carrier.take(item.name)
        else:
            yield from carrier.load(item.name)
    if slots.verb == "fetch":
        yield from _come_back(scene, carrier.manner.speed)


def put(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    down = bool(slots.direction("down")) or slots.verb in ("put down", "lower")
    if down and slots.has_limb(""):
        yield from registry().verbs["lower"](slots, scene)
        return
    slots.said("back")
    slots.particle("over", "from")
    carrier = take_carrier(slots, scene)
    nouns = slots.nouns("", "over")
    where = take_destination(slots, scene, nouns)
    if where is None and len(nouns) > 1 and _is_recipient(nouns[0], scene):
        where, nouns = Slots.phrase_of(nouns[0], "to"), nouns[1:]
    if not nouns and not (down or where):
        slots.lacks(f"what to {slots.verb}")
    if where is None and not down and slots.verb != "convey":
        slots.lacks("where to" if slots.verb != "give" else "to whom")
    for_me = where.nouns[0].words.casefold() in ("me", "us", "here") if where else not down
    items = find_objects(nouns or (IT,), slots, scene, lambda i: for_me or not _is(i, where, scene))
    if scene.concept.lack("grasp") and slots.verb != "give":
        goal = None if for_me else goal_for(items[0], where, scene, carrier.manner)
        if _is_for_a_person(items, goal, slots.verb, scene):
            yield from _deliver(items, goal, slots, carrier)
            return
    for item in items:
        if for_me:
            yield from carrier.load(item.name)
        else:
            yield from _put_one(carrier, goal_for(item, where, scene, carrier.manner), slots.verb)
    if for_me:
        yield from _come_back(scene, carrier.manner.speed)


def stack(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    """Plans a stack. The lowest is the first of a list, or the largest of "the blocks"."""
    slots.direction("up")
    carrier, nouns = take_carrier(slots, scene), slots.nouns() or slots.lacks("what to stack")
    items = find_objects(nouns, slots, scene, None, sources=("from",))
    if len(nouns) == 1:
        piled = {name for item in items if item.support for name in (item.name, item.support)}
        items.sort(key=lambda item: (item.name not in piled, _height_in_pile(item, scene)))
        items.sort(key=lambda item: -math.prod(item.size[:2]))
    base = None
    while phrase := slots.phrase("on", "in", "at"):
        if base is not None:
            items.insert(0, find_one(base.nouns[0], scene, OBJECT))
        base = phrase
    if len(items) < 2 and base is None:
        slots.lacks("two things to stack")
    goals = [goal_for(items[0], base, scene, carrier.manner)] if base else []
    goals += [Goal("on", top.name, low.name) for low, top in itertools.pairwise(items)]
    yield from reach_goals(goals, carrier)


def fill(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    slots.direction("up")
    carrier = take_carrier(slots, scene)
    box = find_one(slots.noun() or slots.lacks("what to fill"), scene, OBJECT)
    nouns = slots.nouns("with") or slots.lacks("what to fill it with")
    items = find_objects(nouns, slots, scene, lambda item: item.name != box.name)
    items.sort(key=lambda item: -_height_in_pile(item, scene))
    yield from reach_goals([Goal("in", item.name, box.name) for item in items], carrier)


def empty(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    slots.direction("out")
    carrier = take_carrier(slots, scene)
    box = find_one(slots.noun() or slots.lacks("what to empty"), scene, OBJECT)
    where = slots.phrase(*DESTINATIONS) or Slots.phrase_of(box.name, "beside")
    items = [item for item in scene.items.values() if item.inside and item.support == box.name]
    if not items:
        raise UnableError(f"there is nothing in {box.name}.")
    yield from reach_goals([goal_for(i, where, scene, carrier.manner) for i in items], carrier)


def screw(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    carrier = take_carrier(slots, scene)
    scene.require("screw", "drive a screw")
    slots.particle("in")
    noun = slots.noun() or (phrase.nouns[0] if (phrase := slots.phrase("in")) else None)
    item = find_one(noun or slots.lacks("what to screw"), scene, OBJECT)
    if item.kind != "screw":
        raise RefusalError(f"{item.name} is a {item.kind}, not a screw.")
    where = slots.phrase("in", "to", "on") or slots.lacks("what to screw it into")
    usual = Noun("a screwdriver", head=("screwdriver",), quantity="any")
    tool = find_one(slots.noun("with") or usual, scene, OBJECT)
    if tool.kind != "tool":
        raise RefusalError(f"{tool.name} is a {tool.kind}, not a tool.")
    goal = goal_for(item, replace(where, relation="in"), scene, carrier.manner)
    yield from (*carrier.load(item.name), *carrier.load(tool.name))
    yield Screw(item.name, tool.name, goal, carrier.manner)
    carrier.note_arrival(goal)
    scene.it = (item.name,)


def swing(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    """The half of "open" and "close" that is not about zones."""
    carrier = take_carrier(slots, scene, limb=False, face=False)
    owner = find_one(noun, scene, OBJECT) if (noun := slots.noun("of", "on")) else None

    def opens(item: Item) -> bool:
        return carrier.lid_of(item) is not None or item.support == getattr(owner, "name", None)

    for item in (i for noun in slots.nouns() for i in find_all(noun, scene, OBJECT, fits=(opens,))):
        leaf = item if item.kind in ("door", "lid") else carrier.lid_of(item)
        if leaf is None or (owner and leaf.support != owner.name):
            raise RefusalError(f"{(owner or item).name} has no door or lid to {slots.verb}.")
        yield from carrier.swing(leaf, to_open=slots.verb == "open")
        scene.it = (item.name,)


def reach_goals(goals: list[Goal], carrier: HandlingPlanner) -> Iterator[PlanStep]:
    """The steps for each goal that is not yet met, and then a check of them all."""
    scene = carrier.scene
    for goal in goals:
        item = scene.items[goal.source]
        in_place = item.support == goal.destination and item.inside == (goal.relation == "in")
        if not (in_place and goal.relation in ("on", "in") and not item.carrier and not goal.point):
            yield from carrier.put(goal)
    yield Verify(tuple(goals))


def _put_one(carrier: HandlingPlanner, goal: Goal, verb: str) -> Iterator[PlanStep]:
    scene = carrier.scene
    item = scene.items[goal.source]
    if verb == "give" and goal.destination not in scene.fleet:
        raise RefusalError(f'only a robot can be given something. Say "put {item.name} {goal}".')
    yield from carrier.put(goal)


def _is_for_a_person(items: list[Item], goal: Goal | None, verb: str, scene: PlanningState) -> bool:
    """Whether a robot with no gripper can do it, if people load and unload it."""
    aboard = all(item.carrier == scene.robot.name for item in items)
    return (aboard or verb in CARRYING) and not (goal and goal.destination in scene.fleet)


def _deliver(
    items: list[Item], goal: Goal | None, slots: Slots, carrier: HandlingPlanner
) -> Iterator[PlanStep]:
    """With no goal it comes back. Told only to carry what it has, it keeps it on arrival."""
    scene, pace = carrier.scene, carrier.manner.speed
    keeps = all(item.carrier for item in items) and "carry" in keys_of(slots.words)
    for item in items:
        yield from collect(item, scene, pace)
    if goal is None:
        yield from _come_back(scene, pace)
    elif name := goal.destination:
        yield from go_to(Slots.phrase_of(Noun(name, (name,), head=(name,)), "to"), scene, pace)
    elif goal.point:
        yield from go_to(Slots.phrase_of(Noun("", point=goal.point), "to"), scene, pace)
    scene.it = tuple(item.name for item in items)
    yield from [] if keeps else [be_unloaded(items, scene)]


def _come_back(scene: PlanningState, pace: float) -> Iterator[PlanStep]:
    yield from ready_to_walk(scene)
    going = TravelOptions(speed=travel_speed(scene.robot, pace))
    yield Navigate(scene.origin.position, None, "where it started", going, relative=True)
    scene.pose = scene.origin


def _is(item: Item, where: Phrase | None, scene: PlanningState) -> bool:
    """Whether it is already there, or is itself the destination."""
    if where is None:
        return not item.carrier
    try:
        target = find_one(where.nouns[0], scene, OBJECT, PLACE, ROBOT)
    except RefusalError:
        return False
    return item.name == target.name or is_at(item, target, scene)


def _is_recipient(noun: Noun, scene: PlanningState) -> bool:
    return noun.pronoun == "here" or any(name in scene.fleet for name in noun.names)


def _height_in_pile(item: Item, scene: PlanningState) -> int:
    below = scene.items.get(item.support)
    return 0 if below is None else 1 + _height_in_pile(below, scene)


PLUGIN = Plugin(
    verbs={
        **dict.fromkeys(("get", "fetch", "pick up"), get),
        **dict.fromkeys(("put", "put down", "give", "convey"), put),
        "stack": stack,
        "fill": fill,
        "empty": empty,
        "screw": screw,
        "swing": swing,
    },
    routines={Verify: Verifier},
)
