"""What the scripts of handling share: the robot's beliefs, the state of its limbs, and waiting.

A script is a generator. It yields messages to say, and None to wait for the next frame.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections import deque
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import numpy as np

from quadrille.body.model import load_model
from quadrille.body.tray import tray_of
from quadrille.geometry import Array, Pose2, wrap
from quadrille.messages.base import Job, Message
from quadrille.messages.body import Estimate, Level
from quadrille.messages.sensing import Depth
from quadrille.spatial import pose_at
from quadrille.tasks.handling.arm import Burden
from quadrille.tasks.handling.beliefs import Beliefs
from quadrille.tasks.handling.limb_trajectories import OutOfReachError, Workspace
from quadrille.tasks.handling.peer_requests import PeerRequests
from quadrille.tasks.handling.scene import Scene
from quadrille.tasks.handling.settings import handling_settings
from quadrille.world.cuboids import Cuboid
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
    """A step cannot be done. With `final`, planning again would be no use."""

    def __init__(self, reason: str, final: bool = False) -> None:
        super().__init__(reason)
        self.final = final


@dataclass(frozen=True, slots=True, eq=False)
class Worked(Message):
    """What a search found, or why it found nothing."""

    id: int
    result: Any = None
    reason: str = ""


@dataclass
class RaisedLimb:
    """A leg that is off the ground."""

    posture: Array
    trail: list[Array | bool] = field(default_factory=list)  # its postures and grips so far
    burden: Burden | None = None
    correction: Array = field(default_factory=lambda: np.zeros(3))  # m, trunk frame
    lock: Array | None = None  # the point of the map where it has been told to stay


class ManipulationContext:
    estimate: Estimate

    def __init__(self, robot: RobotSpec, site: Site, boot: int) -> None:
        self.robot, self.name, self.site = robot, robot.name, site
        self.model = load_model(robot.model)
        self.settings = handling_settings()
        self.beliefs = Beliefs(robot.name, site)
        self.peers = PeerRequests(self.beliefs, boot)
        self.now = 0.0
        self.ids = itertools.count(FIRST_ID)
        self.replies: dict[tuple[type[Message], int | str], Message] = {}
        self.raised: dict[int, RaisedLimb] = {}
        self.seat: tuple[float, ...] | None = None  # the trunk's offset while both feet are up
        self.anchor: Pose2 | None = None  # where it believed itself when it last looked, from here
        self.fixes: deque[Pose2] = deque(maxlen=8 * self.settings.stance.fixes)
        self.seen: set[str] = set()  # from here
        self.peer_boxes: dict[str, list[Cuboid]] = {}  # of a partner that is holding still
        self.docked = ""  # a peer that it has closed on
        self.walk = 0  # the id of its Goto or FollowPath
        self.prepared: dict[object, Any] = {}  # what one step has worked out for the next
        self.check: Callable[[], None] | None = None  # raises once the work must be broken off
        self.depth: Depth | None = None  # the latest frame

    @property
    def scene(self) -> Scene:
        return self.beliefs.scene

    @property
    def here(self) -> Pose2:
        """Things seen from here are exact in this pose, whatever localisation has said since."""
        return self.anchor or self.estimate.map_from_trunk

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
        boxes += [(peer, box) for peer, shape in self.peer_boxes.items() for box in shape]
        ground = self.ground(Pose2(*around[:2]))
        return Workspace(
            tuple(
                (name, box)
                for name, box in boxes
                if box.distance(around) < SURROUNDINGS and box.top > ground + 1e-3
            ),
            tuple(
                (name, self.on_tray(name).bounds)
                for name in self.beliefs.load.tray
                if name in self.scene.things
            ),
            self.seat,
            tuple(box for shape in self.peer_boxes.values() for box in shape),
            frozenset(thing.name for thing in things if thing.loose and not thing.rough),
        )

    def pause(self, seconds: float) -> Script[None]:
        end = self.now + seconds
        while self.now < end:
            yield None

    def take_bearings(self) -> Script[None]:
        """Slipping legs leave localisation centimetres out, so it stands and averages fixes."""
        if self.anchor is None and not self.raised and self.estimate.level is Level.DYNAMIC:
            self.fixes.clear()
            wanted = self.settings.stance.fixes
            yield from self.until(lambda: len(self.fixes) >= wanted, wanted * SLOWEST_FIX)
            self.anchor = self.mean_fix()

    def mean_fix(self) -> Pose2:
        """Of those since they were last cleared, with the estimate counted as one."""
        first = self.estimate.map_from_trunk
        changes = [(f.x - first.x, f.y - first.y, wrap(f.yaw - first.yaw)) for f in self.fixes]
        return Pose2(*(first + np.mean([(0.0, 0.0, 0.0), *changes], axis=0)).tolist())

    def until(self, condition: Callable[[], object], patience: float) -> Script[bool]:
        end = self.now + patience
        while not condition():
            if self.now >= end:
                return False
            yield None
        return True

    def reply(self, kind: type[T], key: int | str, patience: float = math.inf) -> Script[T | None]:
        entry = (cast("type[Message]", kind), key)
        yield from self.until(lambda: entry in self.replies, patience)
        return cast("T | None", self.replies.pop(entry, None))

    def search(self, work: Callable[[], T]) -> Script[T]:
        """Runs a picklable function as a Job. Raises what UnreachableError that does."""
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
