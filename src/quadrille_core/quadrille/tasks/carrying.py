"""Breaks the taking and the putting of an object into steps, by the scene and the rules."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from quadrille.geometry import Pose2
from quadrille.language.refusal import RefusalError, UnableError
from quadrille.messages.orders import PlanStep
from quadrille.rules.vocabularies.world import CLEAR, OPEN, STOW
from quadrille.tasks.handling.goals import Goal
from quadrille.tasks.handling.steps import (
    FollowSide,
    GoNear,
    Grasp,
    Identify,
    LineUp,
    Place,
    PlanPath,
    Swing,
)
from quadrille.tasks.items import Item
from quadrille.tasks.manner import Manner
from quadrille.tasks.planning_state import IncapableError, PlanningState
from quadrille.tasks.verbs.body import ready_to_walk
from quadrille.world.objects import BOARD, CONTAINERS


@dataclass
class HandlingPlanner:
    """Plans the steps that take and put objects, and leaves the scene as they would."""

    scene: PlanningState
    manner: Manner = field(default_factory=Manner)
    limb: str = ""  # that the order names
    face: str = ""

    @property
    def me(self) -> str:
        return self.scene.robot.name

    @property
    def hand(self) -> str:
        concept = self.scene.concept
        usable = concept.preferred_limb in concept.grippers or not concept.grippers
        return self.limb or (concept.preferred_limb if usable else concept.grippers[0])

    def why_not_lift(self, item: Item) -> str:
        concept, width = self.scene.concept, min(item.size[:2])
        if not item.movable or item.kind in ("door", "lid"):
            return "it is fixed in place"
        if width > concept.grip_size:
            return f"it is {width:g} m wide, and its gripper opens to {concept.grip_size:g} m"
        if item.mass > concept.payload:
            return f"it weighs {item.mass:g} kg, and its payload is {concept.payload:g} kg"
        return ""

    def take(self, name: str) -> Iterator[PlanStep]:
        """The steps that bring an object into the gripper."""
        item = self._liftable(name)
        if item.carrier == self.me and item.limb:
            return
        yield from self._prepare(item, self._container_of(item))
        if not item.carrier:
            base = self.scene.base_of(item)
            container = item.support if item.inside else ""
            yield from ready_to_walk(self.scene)
            yield GoNear(base.name, name, None, self.hand, self.manner)
            yield LineUp(base.name, name, None, self.hand)
            yield FollowSide(base.name, name, None, self.hand)
            yield Identify(name, container)
            yield PlanPath(name, self.hand)
            self.scene.pose = item.at or self.scene.pose
        yield Grasp(name, self.hand, self.manner, self.face)
        self.scene.change(name, carrier=self.me, limb=self.hand, support="", inside=False)

    def load(self, name: str) -> Iterator[PlanStep]:
        """The steps that bring an object onto the robot's tray."""
        item = self.scene.items[name]
        if item.carrier != self.me or item.limb:
            yield from self.take(name)
            limb = self.scene.items[name].limb
            yield Place(name, limb, Goal("on", name, self.me), self.manner)
            self.scene.change(name, limb="")

    def put(self, goal: Goal) -> Iterator[PlanStep]:
        name, target = goal.source, self.scene.items.get(goal.destination)
        if goal.destination == self.me:
            yield from self.load(name)
            return
        self._check_destination(goal, self._liftable(name), target)
        if not (goal.destination or goal.point):
            yield from self.take(name)
        else:
            yield from self.load(name)
            if target is not None:
                yield from self._prepare(None, target if goal.relation == "in" else None)
            yield from self._bring(goal)
        yield Place(name, self.scene.items[name].limb or self.hand, goal, self.manner)
        self.note_arrival(goal)

    def swing(self, item: Item, to_open: bool) -> Iterator[PlanStep]:
        self.scene.require("grasp", f"{'open' if to_open else 'close'} {item.name}")
        yield from self._prepare(item, None)
        yield from ready_to_walk(self.scene)
        yield Swing(item.name, to_open, self.manner)
        self.scene.change(item.name, open=to_open)

    def lid_of(self, box: Item | None) -> Item | None:
        lids = (item for item in self.scene.items.values() if item.kind == "lid")
        return next((lid for lid in lids if box and lid.support == box.name), None)

    def note_arrival(self, goal: Goal) -> None:
        scene, name = self.scene, goal.source
        target = {item.name: item for item in scene.everything}.get(goal.destination)
        at = Pose2(*goal.point) if goal.point else (target and target.at) or scene.pose
        held = goal.destination in scene.items and goal.relation in ("on", "in")
        carrier = goal.destination if goal.destination in scene.fleet else ""
        scene.change(name, at=at, carrier=carrier, limb="", inside=held and goal.relation == "in")
        scene.change(name, support=goal.destination if held else "")
        scene.pose = at

    def _bring(self, goal: Goal) -> Iterator[PlanStep]:
        """From the tray to the gripper, beside the destination."""
        name, target = goal.source, goal.destination
        if target in self.scene.items:
            target = self.scene.base_of(self.scene.items[target]).name
        yield from ready_to_walk(self.scene)
        yield GoNear(target, name, goal, self.hand, self.manner)
        if target not in self.scene.fleet:
            yield LineUp(target, name, goal, self.hand)
        yield FollowSide(target, name, goal, self.hand)
        yield PlanPath(name, self.hand, goal)
        yield Grasp(name, self.hand, self.manner)

    def _prepare(self, grasped: Item | None, container: Item | None) -> Iterator[PlanStep]:
        items, lid = list(self.scene.items.values()), self.lid_of(container)
        held = [item for item in self.scene.carried if item.limb]
        on_top = [i for i in items if grasped and i.support == grasped.name and not i.inside]
        facts = {
            "step.grasps": grasped is not None,
            "step.reaches_in": container is not None,
            "limb_free": not held,
            "container_closed": lid is not None and not lid.open,
            "object_covered": bool(on_top),
        }
        for action in self.scene.consult(facts):
            if action == STOW:
                yield from (step for item in held for step in self.load(item.name))
            elif action == OPEN and lid is not None:
                yield from self.swing(lid, to_open=True)
            elif action == CLEAR and grasped is not None:
                for item in on_top:
                    yield from self.put(Goal("beside", item.name, self.scene.base_of(grasped).name))

    def _liftable(self, name: str) -> Item:
        item, concept = self.scene.items[name], self.scene.concept
        if lack := concept.lack("grasp"):
            raise IncapableError(
                f"{self.me} cannot grasp {name}: {lack}. Give the order to anyone, "
                f'or say "wait to be loaded with {name}".'
            )
        if self.limb and self.limb not in concept.grippers:
            raise IncapableError(f"{self.me} has no gripper on {self.limb}.")
        if reason := self.why_not_lift(item):
            raise IncapableError(f"{self.me} cannot lift {name}: {reason}.")
        check_at_hand(item, self.scene)
        load = sum(carried.mass for carried in self.scene.carried)
        if not item.carrier and load + item.mass > concept.payload:
            raise UnableError(
                f"{self.me} carries {load:g} kg, and {name} would put it over its payload "
                f"of {concept.payload:g} kg."
            )
        return item

    def _check_destination(self, goal: Goal, item: Item, target: Item | None) -> None:
        if target is None:
            return
        if target.name == item.name:
            raise RefusalError(f"{item.name} cannot be put {goal.relation} itself.")
        check_at_hand(target, self.scene)
        if target.carrier:
            raise UnableError(f"{self.me} is carrying {target.name}. Put that down first.")
        if goal.relation == "in" and target.kind not in CONTAINERS:
            raise RefusalError(f'{target.name} has no inside. Say "on {target.name}".')
        room = sorted(side - 2 * BOARD for side in target.size[:2])
        if goal.relation == "in" and any(map(float.__gt__, sorted(item.size[:2]), room)):
            raise RefusalError(f"{item.name} is too large to go in {target.name}.")
        if goal.relation == "on" and target.kind == "box" and self.lid_of(target) is None:
            raise RefusalError(f'{target.name} is open at the top. Say "in {target.name}".')

    def _container_of(self, item: Item) -> Item | None:
        for _ in self.scene.items:
            if item.inside or not item.support:
                break
            item = self.scene.items[item.support]
        return self.scene.items[item.support] if item.inside else None


def check_at_hand(item: Item, scene: PlanningState) -> None:
    if item.missing:
        raise UnableError(f"{item.name} was looked for, and is not where it should be.")
    if item.carrier not in ("", scene.robot.name):
        raise UnableError(
            f'{item.carrier} has {item.name}. Tell it to "give {item.name} to {scene.robot.name}".'
        )
