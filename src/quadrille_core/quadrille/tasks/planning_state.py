"""How things will stand when a step starts, as far as the planner can foresee."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from quadrille.geometry import Pose2
from quadrille.language.refusal import UnableError
from quadrille.messages.base import FactValue
from quadrille.messages.body import Estimate, Posture
from quadrille.messages.orders import Mention, Priority, Raised
from quadrille.rules.library import load_ruleset
from quadrille.rules.ruleset import Firing
from quadrille.rules.vocabularies.world import VOCABULARY
from quadrille.tasks.items import PLACE, Item, items_of, landmarks, names_of
from quadrille.tasks.routine import Knowledge
from quadrille.world.published_frames import PublishedFrames

_load_ruleset = functools.lru_cache(maxsize=8)(load_ruleset)


class IncapableError(UnableError):
    """An order that this robot could never do, so it is refused without waiting its turn."""


@dataclass
class PlanningState(Knowledge):
    """The world as the planner foresees it. Each verb changes it as its steps would."""

    pose: Pose2 = field(default_factory=lambda: Pose2(0.0, 0.0))
    origin: Pose2 = field(default_factory=lambda: Pose2(0.0, 0.0))  # where the order was given
    posture: Posture = Posture.STANDING
    raised: tuple[str, ...] = ()
    it: tuple[str, ...] = ()
    earlier: tuple[str, ...] = ()  # what "it" meant before this clause named its objects
    items: dict[str, Item] = field(default_factory=dict)  # the objects
    firings: list[Firing] = field(default_factory=list)
    priority: Priority | None = None  # that the order's words ask for

    @classmethod
    def of(cls, known: Knowledge) -> PlanningState:
        estimate = known.latest(Estimate)
        pose = estimate.map_from_trunk if estimate else known.robot.at
        return cls(
            *(known.robot, known.site, known.fleet, known.seed, known.rules_dir, known.heard),
            pose=pose,
            origin=pose,
            posture=estimate.posture if estimate else Posture.STANDING,
            raised=(known.latest(Raised) or Raised()).legs,
            it=(known.latest(Mention) or Mention(())).names,
            items=items_of(known),
        )

    @property
    def names(self) -> frozenset[str]:
        return names_of(self.site, self.fleet).union(item.name for item in self._frames)

    @property
    def everything(self) -> tuple[Item, ...]:
        return (*landmarks(self.site, self.fleet), *self.items.values(), *self._frames)

    @property
    def carried(self) -> list[Item]:
        """The objects that this robot has, in a gripper or on its tray."""
        return [item for item in self.items.values() if item.carrier == self.robot.name]

    @property
    def _frames(self) -> list[Item]:
        """The frames that others publish, as places, but for those that a scenario's name hides."""
        poses = (self.latest(PublishedFrames) or PublishedFrames()).poses
        flat = {name: poses[name].pose2 for name in poses.keys() - names_of(self.site, self.fleet)}
        return [Item(name, PLACE, at=at, yaw=at.yaw) for name, at in sorted(flat.items())]

    def base_of(self, item: Item) -> Item:
        """The lowest object of the pile that it is in, which may be itself."""
        for _ in self.items:
            item = self.items.get(item.support, item)
        return item

    def rank(self, given: Priority) -> Priority:
        """The priority of an order that came with this one, once its words are counted."""
        if self.priority is None:
            return given
        return max(given, self.priority) if given > Priority.NORMAL else self.priority

    def change(self, name: str, **fields: object) -> None:
        self.items[name] = replace(self.items[name], **fields)  # type: ignore[arg-type]

    def require(self, skill: str, doing: str) -> None:
        if lack := self.concept.lack(skill):
            raise IncapableError(f"{self.robot.name} cannot {doing}: {lack}.")

    def consult(self, facts: Mapping[str, FactValue]) -> list[str]:
        """The actions that the rules of the world put before a step."""
        known: dict[str, FactValue] = {fact.name: False for fact in VOCABULARY.facts}
        known |= {"posture": self.posture.value, "leg_raised": bool(self.raised), "limb_free": True}
        firings = _load_ruleset("world", self.rules_dir).run(known | dict(facts))
        self.firings += firings
        return [action.name for firing in firings for action in firing.actions]
