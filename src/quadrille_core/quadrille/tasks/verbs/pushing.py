"""The verbs that move an object over the floor."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from quadrille.geometry import Pose2
from quadrille.language.refusal import RefusalError
from quadrille.language.slots import Slots
from quadrille.language.syntax import Phrase
from quadrille.messages.orders import PlanStep
from quadrille.registry import Plugin, registry
from quadrille.tasks.carrying import HandlingPlanner, check_at_hand
from quadrille.tasks.handling.goals import Goal
from quadrille.tasks.handling.steps import Push
from quadrille.tasks.items import OBJECT, OBSTACLE, ROBOT, Item
from quadrille.tasks.planning_state import IncapableError, PlanningState
from quadrille.tasks.reference import find_one
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.spaces import bearing
from quadrille.tasks.verbs.body import ready_to_walk
from quadrille.tasks.verbs.locatives import find_objects, goal_for, take_carrier, take_destination
from quadrille.tasks.verbs.travel import BEARINGS, COMPASS

STATES = {"open": "open", "closed": "close"}


def push(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    if slots.has_limb(""):
        yield from registry().verbs["slide"](slots, scene)
        return
    if state := slots.state(*STATES):  # as in "push the door shut"
        slots.verb = STATES[state]
        yield from registry().verbs["swing"](slots, scene)
        return
    carrier = take_carrier(slots, scene)
    partner = find_one(noun, scene, ROBOT).name if (noun := slots.noun("with")) else ""
    if partner:
        slots.manner("together")
    nouns = slots.nouns() or slots.lacks(f"what to {slots.verb}")
    where = take_destination(slots, scene, nouns)
    items = find_objects(nouns, slots, scene, None)
    for item, goal in zip(items, _goals(items, where, slots, carrier), strict=True):
        if slots.verb == "move" and not partner and is_lifted(item, goal, carrier):
            yield from carrier.put(goal)
        else:
            yield from shove(
                item, goal, "push" if slots.verb == "move" else slots.verb, partner, carrier
            )


def is_lifted(item: Item, goal: Goal, carrier: HandlingPlanner) -> bool:
    """Whether to carry it there rather than push it."""
    able = not (carrier.why_not_lift(item) or carrier.scene.concept.lack("grasp"))
    return able or bool(item.support or item.carrier) or goal.relation in ("on", "in")


def _goals(
    items: list[Item], where: Phrase | None, slots: Slots, carrier: HandlingPlanner
) -> list[Goal]:
    scene, settings = carrier.scene, executor_settings().manner
    distance = slots.amount("length") or (settings.step if slots.manner("slightly") else None)
    if where is not None:
        if slots.verb != "move" and where.relation in ("to", "at"):
            where = _as_far_as(where, scene)
        goals = [goal_for(item, where, scene, carrier.manner) for item in items]
        if distance is not None and where.relation != "along":
            slots.refuse("it gives both a distance and a destination")
        return [replace(goal, distance=distance) for goal in goals]
    way = slots.direction(*BEARINGS, *COMPASS, "out")
    phrase = slots.phrase("towards", "away from")
    if distance is None and not (way or phrase or slots.verb != "move"):
        slots.lacks("where to")
    goals = []
    for item in items:
        at = item.at or scene.pose
        heading = _heading(at, way, phrase, slots.verb, scene)
        point = at._replace(yaw=heading).compose(Pose2(distance or settings.stretch, 0.0)).position
        goals.append(Goal("at", item.name, point=point, exact=carrier.manner.exact))
    return goals


def _heading(at: Pose2, way: str, phrase: Phrase | None, verb: str, scene: PlanningState) -> float:
    """Forward is away from the robot, as it now sees the object."""
    if phrase is not None:
        mark = scene.pose if phrase.nouns[0].pronoun == "self" else None
        mark = mark or find_one(phrase.nouns[0], scene).at or scene.pose
        return bearing(at.position, mark.position) + math.pi * (phrase.relation == "away from")
    if way in COMPASS:
        return COMPASS[way]
    turn = BEARINGS.get(way, math.pi * (verb == "pull"))
    return bearing(scene.pose.position, at.position) + turn


def _as_far_as(where: Phrase, scene: PlanningState) -> Phrase:
    """What is pushed to a body ends against it."""
    try:
        solid = find_one(where.nouns[0], scene).sort in (OBJECT, OBSTACLE)
    except RefusalError:
        solid = False
    return replace(where, relation="against") if solid else where


def shove(
    item: Item, goal: Goal, how: str, partner: str, carrier: HandlingPlanner
) -> Iterator[PlanStep]:
    scene, me = carrier.scene, carrier.me
    scene.require("grasp" if how == "pull" else "push", f"{how} {item.name}")
    check_at_hand(item, scene)
    if carrier.limb or carrier.face:
        raise RefusalError(f"a robot chooses for itself with which leg, and where, to {how}.")
    limit = scene.concept.push_limit * (2 if partner else 1)
    if not item.movable or item.kind in ("door", "lid"):
        advice = ' Say "open" or "close".' * (item.kind in ("door", "lid"))
        raise RefusalError(f"{item.name} is fixed in place.{advice}")
    if goal.relation in ("on", "in") and goal.destination:
        raise RefusalError(f'nothing can be {how}ed {goal}. Say "put {item.name} {goal}".')
    if item.name == goal.destination or partner == me:
        raise RefusalError(f"it names {partner or item.name} twice.")
    if item.mass > limit:
        advice = "" if partner else ' Add "with ROBOT".'
        raise IncapableError(f"{item.name} weighs {item.mass:g} kg, over {limit:g} kg.{advice}")
    if item.carrier or item.inside:
        yield from carrier.put(Goal("on", item.name))
    yield from ready_to_walk(scene)
    yield Push(item.name, goal, carrier.manner, how, partner)
    carrier.note_arrival(goal)


PLUGIN = Plugin(verbs=dict.fromkeys(("push", "pull", "roll"), push))
