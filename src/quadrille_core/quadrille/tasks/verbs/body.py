"""The verbs that move the body where it stands."""

from __future__ import annotations

from collections.abc import Iterator

from quadrille.body.legs import LEG_NAMES
from quadrille.body.model import load_model
from quadrille.language.refusal import UnableError
from quadrille.language.slots import Slots
from quadrille.messages.body import Posture
from quadrille.messages.orders import PlanStep
from quadrille.motion.settings import skill_settings
from quadrille.registry import Plugin, registry
from quadrille.rules.vocabularies.world import LOWER, STAND, STOW
from quadrille.tasks.handling.goals import Goal
from quadrille.tasks.handling.steps import Place, Unlock
from quadrille.tasks.manner import take_manner
from quadrille.tasks.planning_state import IncapableError, PlanningState
from quadrille.tasks.posing import Hopper, LegRaiser, Poser
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import Limit, Pause, RaiseLegs, Repeat, Spring, TakePosture

POSTURES = {"stand": Posture.STANDING, "sit": Posture.SITTING, "lie": Posture.LYING}
WHERE = ("at", "on", "in", "by", "beside", "left of", "right of", "in front of", "behind")


def ready_to_walk(scene: PlanningState) -> Iterator[PlanStep]:
    """What the rules of the world put before a step that walks."""
    scene.require("travel", "travel")
    me = scene.robot.name
    held = [item for item in scene.carried if item.limb]
    for action in scene.consult({"step.walks": True, "limb_free": not held}):
        if action == LOWER:
            yield from _raise((), scene)
        elif action == STOW:
            for item in held:
                yield Place(item.name, item.limb, Goal("on", item.name, me))
                scene.change(item.name, limb="")
        elif action == STAND:
            scene.posture = Posture.STANDING
            yield TakePosture(Posture.STANDING)


def go_there_first(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    """The steps to the place that a clause names, as "sit at the dock" does."""
    if phrase := slots.phrase(*WHERE):
        going = Slots.of("go", phrase)
        yield from registry().verbs["go"](going, scene)
        going.finish()


def take_posture(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    posture = POSTURES[slots.verb]
    if posture is not Posture.STANDING:
        scene.require("posture", "sit or lie down")
    slots.said("back")
    slots.direction("up" if posture is Posture.STANDING else "down")
    yield from go_there_first(slots, scene)
    yield from _raise((), scene)
    scene.posture = posture
    yield TakePosture(posture, take_manner(slots).speed)
    if (duration := slots.amount("time")) is not None:
        yield Pause(duration)


def hop(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    scene.require("hop", "hop")
    slots.direction("up")
    slots.manner("in place")
    slots.said("up and down")
    usual = executor_settings().body.hop_height * take_manner(slots).speed
    highest = skill_settings().hop.highest * load_model(scene.robot.model).standing_height
    if (height := slots.amount("length") or 0.0) > highest:
        raise IncapableError(f"{scene.robot.name} can hop at most {highest:.2f} m high.")
    step = Spring(height or usual)
    duration = slots.amount("time")
    yield from ready_to_walk(scene)
    yield step if duration is None else Limit((Repeat((step,)),), duration)


def raise_leg(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    if (limb := slots.limb()) is None:
        yield from registry().verbs["pick up"](slots, scene)
        return
    scene.require("reach", "raise a leg")
    slots.direction("up")
    leg = limb if limb in LEG_NAMES else limb + scene.concept.preferred_limb[1]
    others = tuple(other for other in scene.raised if other != leg)
    if others and scene.posture is Posture.STANDING:
        raise UnableError(f"{others[0]} is in the air, and a robot stands on three legs or four.")
    if scene.posture is Posture.SITTING and leg not in LEG_NAMES[:2]:
        raise UnableError("a sitting robot cannot raise a rear leg.")
    yield from _raise((*others, leg), scene, take_manner(slots).speed)
    if (duration := slots.amount("time")) is not None:
        yield Pause(duration)
        yield from _raise(others, scene)


def lower_leg(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    limb = slots.limb()
    if limb is None and (noun := slots.noun()) and not (noun.pronoun and scene.raised):
        slots.parts.append(Slots.phrase_of(noun))
        yield from registry().verbs["put"](slots, scene)
        return
    slots.direction("down")
    if limb is not None and not scene.raised:  # guided control may have locked it
        yield Unlock(limb if limb in LEG_NAMES else "")
        return
    left = tuple(leg for leg in scene.raised if limb in LEG_NAMES and leg != limb)
    scene.raised = left
    yield RaiseLegs(left, take_manner(slots).speed)


def _raise(legs: tuple[str, ...], scene: PlanningState, speed: float = 1.0) -> Iterator[PlanStep]:
    if legs or scene.raised:
        scene.raised = legs
        yield RaiseLegs(legs, speed)


PLUGIN = Plugin(
    verbs={
        **dict.fromkeys(POSTURES, take_posture),
        "hop": hop,
        "raise": raise_leg,
        "lower": lower_leg,
    },
    routines={TakePosture: Poser, Spring: Hopper, RaiseLegs: LegRaiser},
)
