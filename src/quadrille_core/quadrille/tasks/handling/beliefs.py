"""Keeps a robot's Scene current, from what it sees, carries and hears."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from quadrille.body.legs import LEG_NAMES
from quadrille.geometry import Pose2
from quadrille.messages.base import Message
from quadrille.messages.body import Load
from quadrille.messages.handling import Whereabouts
from quadrille.messages.sensing import Depth
from quadrille.messages.travel import Obstruction
from quadrille.tasks.handling.scene import Scene
from quadrille.world.furnishing import ROUGH_POSITION
from quadrille.world.objects import Thing
from quadrille.world.resting import supported
from quadrille.world.scenario import Site


class Beliefs:
    """What a robot holds true of the things around it and on it."""

    def __init__(self, robot: str, site: Site) -> None:
        self.robot = robot
        self.scene = Scene.told(site)
        self.load = Load()
        self.depth: Depth | None = None  # the latest frame
        self.stowed: dict[str, Pose2] = {}  # tray_from_thing, of what is on its own tray
        self._letting_go: dict[str, Thing] = {}
        self.news: dict[str, Whereabouts] = {}  # what it was the last to find out
        self.changed = False  # whether there is news that has not been sent
        self._versions: dict[str, tuple[int, str]] = {}
        self._unsaid = list(self.scene.things)

    def learn(self, thing: Thing) -> None:
        """Takes its own finding, which outranks all that it has heard. Riders move along."""
        before = self.scene.things[thing.name]
        version = self._versions.get(thing.name, (0, ""))[0] + 1
        self._versions[thing.name] = (version, self.robot)
        self.news[thing.name] = Whereabouts(
            thing.name,
            version,
            Pose2(*thing.centre[:2], thing.yaw),
            thing.centre[2],
            *(thing.swing, thing.support, thing.inside, thing.carrier, thing.limb, thing.missing),
        )
        self.changed = True
        self._take(thing)
        for rider in self.scene.others(thing.name):
            if rider.support == thing.name and thing.loose and thing.centre != before.centre:
                self.learn(rider.shifted(thing.position - before.position))

    def feel(self, load: Load) -> None:
        self.load = load

    def look(self, depth: Depth) -> None:
        self.depth = depth

    def stow(self, name: str, tray_from_thing: Pose2) -> None:
        self.stowed[name] = tray_from_thing

    def let_go(self, thing: Thing) -> None:
        """Notes where it will be once its gripper opens."""
        self._letting_go[thing.name] = thing

    def tell(self) -> tuple[Whereabouts, ...]:
        """The news, which from now on counts as sent."""
        self.changed = False
        return tuple(self.news.values())

    def expect(self, thing: Thing) -> None:
        """Takes a guess, which it keeps to itself."""
        self._take(thing)

    def at_rest(self, thing: Thing) -> Thing:
        """A thing that was seen or let go there, with what must be supporting it."""
        thing = replace(thing, carrier="", limb="", rough=False, missing=False, tilt=(0.0, 0.0))
        others = [other for other in self.scene.others(thing.name) if other.support != thing.name]
        return supported(thing, others)

    def hear(self, peer: str, told: Whereabouts) -> None:
        known = self.scene.things.get(told.name)
        if known is None or (told.version, peer) <= self._versions.get(told.name, (0, "")):
            return
        self._versions[told.name] = (told.version, peer)
        self.news.pop(told.name, None)
        self._take(
            replace(
                known,
                centre=(*told.at.position, told.z),
                yaw=told.at.yaw,
                swing=told.swing,
                support=told.support,
                inside=told.inside,
                carrier=told.carrier,
                limb=told.limb,
                missing=told.missing,
                rough=False,
            )
        )

    def reconcile(self, here: Pose2) -> None:
        """Makes the scene agree with its own grippers and tray, which are never in doubt."""
        carried = dict.fromkeys(self.load.tray, "")
        carried |= {
            name: limb for limb, name in zip(LEG_NAMES, self.load.held, strict=True) if name
        }
        for thing in self.scene.things.values():
            if thing.name in carried and thing.loose:
                if (thing.carrier, thing.limb) != (self.robot, carried[thing.name]):
                    mine = replace(thing, carrier=self.robot, limb=carried[thing.name])
                    self.learn(replace(mine, support="", inside=False, missing=False, rough=False))
            elif thing.carrier == self.robot and thing.name in self._letting_go:
                self.learn(self.at_rest(self._letting_go.pop(thing.name)))
            elif thing.carrier == self.robot:
                dropped = replace(thing, centre=(*here.position, thing.size[2] / 2))
                self.learn(replace(self.at_rest(dropped), rough=True))

    def announcements(self) -> Iterator[Message]:
        """The Scene if it has changed, and what routes must now go round."""
        if not self._unsaid:
            return
        names, self._unsaid = dict.fromkeys(self._unsaid), []
        for thing in (self.scene.things[name] for name in names):
            if not thing.fixed:
                stands = not (thing.support or thing.carrier or thing.missing)
                doubt = ROUGH_POSITION * thing.rough
                size = (thing.size[0] + doubt, thing.size[1] + doubt)
                yield Obstruction(thing.name, thing.at if stands else None, size)
        yield self.scene

    def mistaken_for(self, seen: Thing) -> Thing | None:
        """Another thing of its kind that is better placed to be what was seen."""
        if math.dist(self.scene.things[seen.name].centre, seen.centre) <= min(seen.size) / 2:
            return None
        exact = (other for other in self.scene.others(seen.name) if not other.rough)
        return next(
            (o for o in exact if math.dist(o.centre, seen.centre) < min(seen.size) / 2), None
        )

    def _take(self, thing: Thing) -> None:
        self.scene = self.scene.with_thing(thing)
        self._unsaid.append(thing.name)
