"""The verbs that change the robot's heading."""

from __future__ import annotations

import math
from collections.abc import Iterator

from quadrille.geometry import Pose2, wrap
from quadrille.language.refusal import RefusalError
from quadrille.language.slots import Slots
from quadrille.messages.orders import PlanStep
from quadrille.registry import Plugin
from quadrille.tasks.planning_state import PlanningState
from quadrille.tasks.reference import find_one
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.spaces import bearing
from quadrille.tasks.steps import Face, Rotate, TravelOptions
from quadrille.tasks.verbs.body import ready_to_walk
from quadrille.tasks.verbs.travel import COMPASS, take_angle, take_going

SENSES = {"left": 1, "anticlockwise": 1, "right": -1, "clockwise": -1}
MOST_TURNS = 100
ROUNDING = 0.01  # rad


def turn(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    going = take_going(slots, scene)
    slots.manner("in place")
    step = _toward(slots, scene, going) or _by_angle(slots, scene, going)
    yield from ready_to_walk(scene)
    yield step


def _toward(slots: Slots, scene: PlanningState, going: TravelOptions) -> Face | None:
    facing = slots.verb == "face"
    slots.particle("to", "towards", "facing")
    heading = take_angle(slots, "to", "towards", "facing", *[""] * facing)
    if heading is None and (point := slots.direction(*COMPASS)):
        heading = COMPASS[point]
    if heading is not None:
        scene.pose = scene.pose._replace(yaw=wrap(heading))
        return Face(wrap(heading), f"{math.degrees(heading):.4g}°", going)
    away = slots.noun("away from")
    if not (noun := away or slots.noun("to", "towards", "facing", "at", *[""] * facing)):
        return None
    item = find_one(noun, scene)
    name = item.name or noun.words
    scene.it = (item.name,) if item.name else scene.it
    if item.at is None:
        if away or item.name == scene.robot.name:
            raise RefusalError(f"a robot cannot face {'away from ' * bool(away)}{name}.")
        return Face(item.name, name, going)
    heading = wrap(bearing(scene.pose.position, item.at.position) + math.pi * bool(away))
    scene.pose = scene.pose._replace(yaw=heading)
    return (
        Face(heading, f"away from {name}", going) if away else Face(item.at.position, name, going)
    )


def _by_angle(slots: Slots, scene: PlanningState, going: TravelOptions) -> Rotate:
    sense, angle = SENSES.get(slots.direction(*SENSES)), take_angle(slots)
    about = slots.particle("around") | bool(slots.direction("backward"))
    if angle is None:
        if slots.verb == "spin" or about:
            angle = math.tau if slots.verb == "spin" else math.pi
        elif sense is None:
            slots.lacks("what to face" if slots.verb == "face" else "which way")
        else:
            slight = slots.manner("slightly")
            angle = executor_settings().manner.slight_turn if slight else math.pi / 2
    elif about and sense is None and abs(math.remainder(angle, math.pi)) > ROUNDING:
        slots.lacks("which way")
    slots.said("further")
    slots.manner("slightly")  # an angle says how much that is
    if sense is not None and angle < 0:
        slots.refuse("the angle is negative, and it has a direction too")
    if abs(angle) > MOST_TURNS * math.tau:
        slots.refuse(f"that is more than {MOST_TURNS} whole turns")
    scene.pose = scene.pose.compose(Pose2(0.0, 0.0, angle * (sense or 1)))
    return Rotate(angle * (sense or 1), going)


PLUGIN = Plugin(verbs=dict.fromkeys(("turn", "spin", "face"), turn))
