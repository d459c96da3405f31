"""The verbs that move a foot or the head."""

from __future__ import annotations

import math
from collections.abc import Iterator

from quadrille.geometry import Pose2
from quadrille.language.refusal import RefusalError
from quadrille.language.slots import Slots
from quadrille.messages.base import Message
from quadrille.messages.orders import PlanStep
from quadrille.messages.travel import Locate, Located
from quadrille.registry import Plugin
from quadrille.tasks.composites import Composite
from quadrille.tasks.handling.steps import Knock, Reach, Slide, Wave
from quadrille.tasks.items import OBJECT, OBSTACLE, PLACE, ROBOT, Item
from quadrille.tasks.looking import SCAN_DISTANCE, LookAt, Looker, Survey
from quadrille.tasks.navigator import unheard
from quadrille.tasks.planning_state import PlanningState
from quadrille.tasks.reference import find_one, is_unnamed_wall
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import Face, Limit, Repeat, Watch
from quadrille.tasks.verbs.body import ready_to_walk
from quadrille.tasks.verbs.locatives import take_carrier
from quadrille.tasks.verbs.travel import BEARINGS, take_angle

AXES = {"forward": (1, 0, 0), "left": (0, 1, 0), "up": (0, 0, 1)}
AXES |= {"backward": (-1, 0, 0), "right": (0, -1, 0), "down": (0, 0, -1)}
FRAMES = {"in the robot's frame": "robot", "in the limb's frame": "limb", "in the world": "world"}
KNOCKS = 2


class PeerLooker(Composite[Watch]):
    """Looks to where a robot's last beacon put it."""

    hears = (Located,)
    needs = Looker.needs

    def start(self, now: float) -> Iterator[Message]:
        self._deadline = now + executor_settings().navigator.listening
        return self.tick(now)

    def tick(self, now: float) -> Iterator[Message]:
        yield from super().tick(now) if self.parts else [Locate(self.step.robot)]

    def hear(self, now: float, message: Message) -> Iterator[Message]:
        if self.parts or not isinstance(message, Located) or message.robot != self.step.robot:
            yield from super().hear(now, message)
        elif message.pose is not None:
            step = LookAt((*message.pose.position, 0.0), message.robot)
            yield from self._run(now, Looker(step, self.context))
        elif now > self._deadline:
            self.failure = unheard(message.robot)

    def review(self, now: float) -> Iterator[Message]:
        for part in self.parts:
            self.done, self.failure = part.done, part.failure
        yield from ()


def scan(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    slots.particle("around")
    yield from _lasting(Survey(), slots)


def look(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    if noun := slots.noun("", "at", "to", "towards", "in", "on"):
        item = find_one(noun, scene)
        scene.it = (item.name,) if item.name else scene.it
        height = item.size[2] if noun.point else item.size[2] / 2
        yield from _lasting(look_at(item, height, scene), slots)
        return
    way, angle = slots.direction(*AXES), take_angle(slots)
    way = way or ("backward" if slots.phrase("behind") or slots.particle("behind") else "")
    if not way and angle is None:
        slots.lacks("what to look at")
    turn, height = BEARINGS.get(way, 0.0), {"up": SCAN_DISTANCE, "down": -SCAN_DISTANCE}.get(way, 0)
    if angle is not None and height:
        height = math.copysign(SCAN_DISTANCE * math.tan(min(abs(angle), 1.5)), height)
    elif angle is not None:
        turn = math.copysign(1.0, turn) * angle
    spot = scene.pose.compose(Pose2(0, 0, turn)).compose(Pose2(SCAN_DISTANCE, 0.0))
    yield from _lasting(LookAt((*spot.position, height), f"what is {way or 'there'}"), slots)


def look_at(item: Item, height: float, scene: PlanningState) -> PlanStep:
    if item.sort == ROBOT:
        return Watch(item.name)
    return LookAt((*(item.at or scene.pose).position, height), item.name)


def wave(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    scene.require("reach", "wave")
    carrier = take_carrier(slots, scene, face=False)
    slots.manner("greeting")
    if (noun := slots.noun("at", "to", "")) and noun.pronoun != "here":
        item = find_one(noun, scene)
        yield from ready_to_walk(scene)
        yield Face(item.at.position if item.at else item.name, item.name or noun.words)
    yield from _lasting(Wave(carrier.limb, carrier.manner), slots)


def knock(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    scene.require("reach", "knock")
    carrier, times = take_carrier(slots, scene, limb=False, face=False), slots.count()
    target = _body(slots, scene, "what to knock on")
    yield from ready_to_walk(scene)
    yield Knock(target, times or KNOCKS, carrier.manner)


def reach(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    scene.require("reach", "reach")
    slots.direction("out")
    carrier, lock = take_carrier(slots, scene), bool(slots.manner("locked"))
    frame = FRAMES.get(slots.manner(*FRAMES), "world")
    points = [n.point for part in slots.parts for n in getattr(part, "nouns", ()) if n.point]
    if points:
        slots.noun("", "for", "to", "at", "towards")
        x, y, z = (*points[0], 0.0)[:3]
        target: str | tuple[float, float, float] = (x, y, z)
    else:
        target = _body(slots, scene, "what to reach for")
    if isinstance(target, str) and target in scene.site.places and target not in scene.items:
        raise RefusalError(f'{target} is a place. Say "go to {target}".')
    if isinstance(target, str):
        yield from ready_to_walk(scene)
    yield Reach(target, carrier.limb, carrier.manner, carrier.face, frame, lock)


def slide(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    """Plans a foot's move by a distance, as in "move the left foot 10 cm up"."""
    scene.require("reach", "move a foot")
    carrier, lock = take_carrier(slots, scene, face=False), bool(slots.manner("locked"))
    way = slots.direction(*AXES) or slots.lacks("which way")
    slight = executor_settings().manner.slide if slots.manner("slightly") else None
    distance = slots.amount("length") or slight or slots.lacks("how far")
    x, y, z = (distance * axis for axis in AXES[way])
    yield Slide((x, y, z), carrier.limb, carrier.manner, lock)


def _body(slots: Slots, scene: PlanningState, what: str) -> str:
    slots.particle("on", "at", "for", "to")
    noun = slots.noun("", "on", "at", "against", "for", "to", "in", "towards") or slots.lacks(what)
    if is_unnamed_wall(noun, scene):
        return "wall"
    if noun.point:
        slots.lacks(what)
    scene.it = (find_one(noun, scene, OBJECT, OBSTACLE, PLACE).name,)
    return scene.it[0]


def _lasting(step: PlanStep, slots: Slots) -> Iterator[PlanStep]:
    duration = slots.amount("time")
    yield step if duration is None else Limit((Repeat((step,)),), duration)


PLUGIN = Plugin(
    verbs={
        "scan": scan,
        "look": look,
        "wave": wave,
        "knock": knock,
        "reach": reach,
        "slide": slide,
    },
    routines={LookAt: Looker, Survey: Looker, Watch: PeerLooker},
)
