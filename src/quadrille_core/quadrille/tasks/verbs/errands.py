"""The verbs for which the robot chooses the place itself: charging, and making way."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from quadrille.language.refusal import RefusalError
from quadrille.language.slots import Slots
from quadrille.messages.base import Message
from quadrille.messages.orders import PlanStep
from quadrille.messages.sharing import Charge, Charged
from quadrille.registry import Plugin
from quadrille.tasks import spaces
from quadrille.tasks.items import PLACE
from quadrille.tasks.planning_state import PlanningState
from quadrille.tasks.reference import chargers, distance_to, find_one
from quadrille.tasks.routine import Routine
from quadrille.tasks.steps import Navigate, TravelOptions
from quadrille.tasks.verbs.body import ready_to_walk
from quadrille.tasks.verbs.travel import take_going
from quadrille.world.power import battery_settings


@dataclass(frozen=True, slots=True)
class Recharge(PlanStep):
    """The step that goes to a charger, takes its turn there, and stays until it is full."""

    repeatable = True

    charger: str = ""  # empty for the best
    going: TravelOptions = field(default_factory=TravelOptions)

    def __str__(self) -> str:
        return f"charge at {self.charger}" if self.charger else "charge"


class Recharger(Routine[Recharge]):
    """Asks the battery's component for a visit to a charger, and ends with it."""

    hears = (Charged,)

    def start(self, now: float) -> Iterator[Message]:
        self._request = next(self.context.request_ids)
        going, order = self.step.going, self.context.order
        charge = Charge(self._request, self.step.charger, going.speed, going.gait)
        yield replace(charge, awaited_by=order.awaited_by, priority=order.priority)

    def tick(self, now: float) -> tuple[()]:
        self.progress = min(self.context.estimate.battery / battery_settings().full, 1.0)
        return ()

    def hear(self, now: float, message: Message) -> tuple[()]:
        if isinstance(message, Charged) and message.id == self._request:
            self.done, self.failure = not message.failure, message.failure
        return ()

    def cancel(self) -> Iterator[Message]:
        request, self._request = self._request, 0
        yield Charged(request)


def charge(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    """Plans a visit to the named charger, or the best, until the battery is full."""
    going, known = take_going(slots, scene), chargers(scene)
    if not known:
        raise RefusalError('this site has no charger. A scenario lists them under "chargers".')
    noun = slots.noun("at", "on", "in")
    nearest = min(known, key=lambda item: distance_to(item, scene))
    item = find_one(noun, scene, PLACE) if noun else nearest
    if item not in known:
        raise RefusalError(f"{item.name or 'that point'} is no charger. {nearest.name} is one.")
    yield from ready_to_walk(scene)
    yield Recharge(item.name if noun or len(known) == 1 else "", going)
    scene.pose, scene.it = item.at or scene.pose, (item.name,)


def make_way(slots: Slots, scene: PlanningState) -> Iterator[PlanStep]:
    """Plans a move to the nearest spot that is off the robot's line and blocks nothing."""
    going, spot = take_going(slots, scene), spaces.spot_aside(scene)
    yaw = spaces.bearing(scene.pose.position, spot)
    scene.pose = scene.pose._replace(x=spot[0], y=spot[1], yaw=yaw)
    yield from (*ready_to_walk(scene), Navigate(spot, None, "", going, relative=True))


PLUGIN = Plugin(verbs={"charge": charge, "make way": make_way}, routines={Recharge: Recharger})
