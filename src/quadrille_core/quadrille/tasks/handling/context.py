"""What the scripts of handling share: the robot's beliefs, the state of its limbs, and waiting.

A script is a generator. It yields messages to say, and None to wait for the next frame.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import numpy as np

from quadrille.body.model import load_model
from quadrille.body.tray import tray_of
from quadrille.geometry import Array, Pose2
from quadrille.messages.base import Job, Message
from quadrille.messages.body import Estimate, Level
from quadrille.spatial import pose_at
from quadrille.tasks.handling.bearings import Bearings
from quadrille.tasks.handling.beliefs import Beliefs
from quadrille.tasks.handling.limb_trajectories import OutOfReachError, Workspace
from quadrille.tasks.handling.peer_requests import PeerRequests
from quadrille.tasks.handling.progress import Prepared, Receivers, Walk
from quadrille.tasks.handling.raised_limbs import RaisedLimbs
from quadrille.tasks.handling.scene import Scene
from quadrille.tasks.handling.settings import handling_settings
from quadrille.tasks.reservations import Reservations
from quadrille.world.objects import Thing
from quadrille.world.scenario import RobotSpec, Site
from quadrille.world.terrain import Terrain
from quadrille.world.walls import WALL, obstacle_boxes, walls_near

T = TypeVar("T")
Script = Generator[Message | None, None, T]

SOURCE = "handling"  # of its Animates and Jobs
FIRST_ID = 1 << 40  # clear of the executor's own requests
SLOWEST_FIX = 0.7  # s that it waits for each
SURROUNDINGS = 2.5  # m around a place of work within which things are considered


class HandlingError(Exception):
    """A step that cannot be done. With `final`, planning again would be no use."""

    def __init__(self, reason: str, final: bool = False) -> None:
        super().__init__(reason)
        self.final = final


@dataclass(frozen=True, slots=True, eq=False)
class Worked(Message):
    """What a search found, or why it found nothing."""

    id: int
    result: Any = None
    reason: str = ""


class ManipulationContext:
    """A script's view of its robot: the time, replies, and the owner of each piece of state.

    Scripts read the owners' fields, and change them only through their methods.
    """

    estimate: Estimate

    def __init__(self, robot: RobotSpec, site: Site, boot: int) -> None:
        self.robot, self.name, self.site = robot, robot.name, site
        self.model = load_model(robot.model)
        self.settings = handling_settings()
        self.beliefs = Beliefs(robot.name, site)
        self.peers = PeerRequests(self.beliefs, boot)
        self.turns = Reservations("object", robot.name, boot)
        self.bearings = Bearings(8 * self.settings.stance.fixes)
        self.raised, self.walk = RaisedLimbs(), Walk()
        self.prepared, self.receivers = Prepared(), Receivers()
        self.now = 0.0
        self.ids = itertools.count(FIRST_ID)
        self._replies: dict[tuple[type, int | str], Message] = {}

    def advance(self, now: float, estimate: Estimate) -> None:
        self.now, self.estimate = now, estimate

    def deliver(self, key: int | str, reply: Message) -> None:
        self._replies[type(reply), key] = reply

    def take(self, kind: type[T], key: int | str) -> T | None:
        """Removes a reply, if it has come."""
        return cast("T | None", self._replies.pop((kind, key), None))

    @property
    def scene(self) -> Scene:
        return self.beliefs.scene

    @property
    def here(self) -> Pose2:
        """The pose that it works from, in which what it has seen is exact despite later fixes."""
        return self.bearings.anchor or self.estimate.map_from_trunk

    @functools.cached_property
    def terrain(self) -> Terrain:
        return Terrain.walkable(self.site)

    def ground(self, at: Pose2) -> float:
        return float(self.terrain.height(np.array(at.position)))

    @property
    def map_from_stance(self) -> Array:
        here = self.here
        return pose_at((*here.position, self.ground(here) + self.model.standing_height), here.yaw)

    def thing(self, name: str) -> Thing:
        thing = self.scene.things.get(name)
        if thing is None or thing.missing:
            raise HandlingError(f"{name} is not where it was said to be", final=True)
        return thing

    def leg_holding(self, name: str) -> int | None:
        held = self.beliefs.load.held
        return held.index(name) if name in held else None

    def leg_by(self, name: str) -> int:
        """The front leg on whose side of the tray a thing lies."""
        return int(self.beliefs.stowed.get(name, Pose2(0.0, 0.0)).y < 0)

    def on_tray(self, name: str) -> Thing:
        """A thing that lies on its own tray, in the trunk's frame."""
        thing, at = self.scene.things[name], self.beliefs.stowed.get(name, Pose2(0.0, 0.0))
        above = pose_at((*at.position, thing.size[2] / 2), at.yaw)
        return thing.placed(tray_of(self.model).pose @ above)

    def workspace(self, around: Array) -> Workspace:
        boxes = [(WALL, box) for box in walls_near(self.site, around, SURROUNDINGS)]
        boxes += [("a step", box) for box in obstacle_boxes(self.site, walls=False)]
        # Where a small thing roughly lies on another says nothing of what it blocks.
        things = [thing for thing in self.scene.others() if not (thing.rough and thing.support)]
        boxes += [(thing.name, box) for thing in things for box in thing.solids]
        boxes += [(peer, box) for peer, shape in self.receivers.boxes.items() for box in shape]
        ground = self.ground(Pose2(*around[:2]))
        near = [(name, box) for name, box in boxes if box.distance(around) < SURROUNDINGS]
        aboard = [name for name in self.beliefs.load.tray if name in self.scene.things]
        return Workspace(
            tuple((name, box) for name, box in near if box.top > ground + 1e-3),
            tuple((name, self.on_tray(name).bounds) for name in aboard),
            self.raised.seat,
            tuple(box for shape in self.receivers.boxes.values() for box in shape),
            frozenset(thing.name for thing in things if thing.loose and not thing.rough),
        )

    def pause(self, seconds: float) -> Script[None]:
        end = self.now + seconds
        while self.now < end:
            yield None

    def take_bearings(self) -> Script[None]:
        """Stands and averages fixes, since slipping legs leave localisation centimetres out."""
        bearings, wanted = self.bearings, self.settings.stance.fixes
        if bearings.anchor is None and not self.raised and self.estimate.level is Level.DYNAMIC:
            bearings.drop_fixes()
            yield from self.until(lambda: len(bearings.fixes) >= wanted, wanted * SLOWEST_FIX)
            bearings.average(self.estimate.map_from_trunk)

    def until(self, condition: Callable[[], object], patience: float) -> Script[bool]:
        end = self.now + patience
        while not condition():
            if self.now >= end:
                return False
            yield None
        return True

    def reply(self, kind: type[T], key: int | str, patience: float = math.inf) -> Script[T | None]:
        yield from self.until(lambda: (kind, key) in self._replies, patience)
        return self.take(kind, key)

    def search(self, work: Callable[[], T]) -> Script[T]:
        """Runs a picklable function as a Job. Raises what OutOfReachError that does."""
        request = next(self.ids)
        yield Job(SOURCE, functools.partial(_work, request, work))
        worked = yield from self.reply(Worked, request)
        assert worked is not None
        if worked.reason:
            raise OutOfReachError(worked.reason)
        return cast(T, worked.result)


def _work(request: int, work: Callable[[], object], _site: Site) -> Worked:
    try:
        return Worked(request, work())
    except OutOfReachError as error:
        return Worked(request, reason=str(error))
