"""The verbs for which the robot chooses the place itself: charging, and making way."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from quadrille.language.refusal import RefusalError
from quadrille.language.slots import Slots
from quadrille.messages.base import Message
from quadrille.messages.orders import PlanStep
from quadrille.registry import Plugin
from quadrille.tasks import spaces
from quadrille.tasks.items import PLACE
from quadrille.tasks.planning_state import PlanningState
from quadrille.tasks.reference import chargers, distance_to, find_one
from quadrille.tasks.routine import Routine
from quadrille.tasks.steps import Navigate
from quadrille.tasks.verbs.body import ready_to_walk
from quadrille.tasks.verbs.travel import arrive_at, take_going
from quadrille.world.power import battery_settings


@dataclass(frozen=True, slots=True)
class Recharge(PlanStep):
    """The step that stays at a charger until the battery is full."""

    charger: str

    def __str__(self) -> str:
        return f"charge at {self.charger}"


class Recharger(Routine[Recharge]):
    """Keeps its place while the charge rises, and fails if it does not."""

    holds_ground = True

    def start(self, now: float) -> Iterable[Message]:
        self._best, self._gained = self.context.estimate.battery, now
        return self.tick(now)

    def tick(self, now: float) -> Iterable[Message]:
        settings, charge = battery_settings(), self.context.estimate.battery
        if charge > self._best:
            self._best, self._gained = charge, now
        self.done, self.progress = charge >= settings.full, min(charge / settings.full, 1.0)
        if not self.done and now - self._gained > settings.patience:
            self.failure = f"it is at {self.step.charger} and not charging: plug it in"
        return ()


def charge(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    """Plans a visit to the named charger, or the nearest, until the battery is full."""
    going, known = take_going(slots, scene), chargers(scene)
    if not known:
        raise RefusalError('this site has no charger. A scenario lists them under "chargers".')
    noun = slots.noun("at", "on", "in")
    nearest = min(known, key=lambda item: distance_to(item, scene))
    item = find_one(noun, scene, PLACE) if noun else nearest
    if item not in known:
        raise RefusalError(f"{item.name or 'that point'} is no charger. {nearest.name} is one.")
    yield from (*ready_to_walk(scene), *arrive_at(item, "to", scene, going), Recharge(item.name))


def make_way(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    """Plans a move to the nearest spot that is off the robot's line and blocks nothing."""
    going, spot = take_going(slots, scene), spaces.spot_aside(scene)
    yaw = spaces.bearing(scene.pose.position, spot)
    scene.pose = scene.pose._replace(x=spot[0], y=spot[1], yaw=yaw)
    yield from (*ready_to_walk(scene), Navigate(spot, None, "", going, relative=True))


PLUGIN = Plugin(verbs={"charge": charge, "make way": make_way}, routines={Recharge: Recharger})
