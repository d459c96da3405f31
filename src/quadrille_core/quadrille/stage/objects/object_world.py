"""Every object's true pose, and the simple mechanics that stand in for physics."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pinocchio

from quadrille.geometry import Array
from quadrille.motion.dynamic.vectors import GRAVITY, UP
from quadrille.spatial import pose_at, to_child
from quadrille.stage.objects.handler import Handler
from quadrille.stage.objects.settings import object_settings
from quadrille.world import resting
from quadrille.world.cuboids import Cuboid
from quadrille.world.objects import Kind, Thing
from quadrille.world.resting import TOUCH, highest_below, near
from quadrille.world.scenario import Site
from quadrille.world.terrain import Terrain
from quadrille.world.walls import walls_near

TOPPLE_SPEED = 0.3  # m/s at which a thing leaves an edge that its centre is beyond


class ObjectWorld:
    """The true poses of all objects, with simple rules for falling, stacking and shoving."""

    def __init__(self, world: Site, seed: int) -> None:
        self.world = world
        self.things = {thing.name: thing for thing in world.objects}
        self.moving: dict[str, Array] = {}  # the velocities of what is falling or rolling
        self.on_trays: dict[str, Array] = {}  # each one's trunk_from_thing
        self.moved: set[str] = set()  # by anything but Gazebo, since it was last told
        self._terrain = Terrain(world, seed)

    def put(self, thing: Thing) -> None:
        """Moves a thing, and with it all that rests on it."""
        before, self.things[thing.name] = self.things[thing.name], thing
        self.moved.add(thing.name)
        for rider in [other for other in self.things.values() if other.support == thing.name]:
            if thing.hinged:
                self.let_fall(rider.name)
            else:
                shut = replace(rider, swing=0.0).pose
                self.put(rider.placed(thing.pose @ np.linalg.inv(before.pose) @ shut))

    def let_fall(self, name: str) -> None:
        self.on_trays.pop(name, None)
        self.things[name] = replace(
            self.things[name], carrier="", limb="", support="", inside=False
        )
        self.moving.setdefault(name, np.zeros(3))

    def obstacles(self, thing: Thing) -> list[Cuboid]:
        """What it could run into, less what it carries along."""
        others = (
            other
            for other in self._beside(thing, TOUCH)
            if not other.carrier and not (other.kind is Kind.SCREW and other.inside)
        )
        walls = walls_near(self.world, thing.position, math.hypot(*thing.size) / 2)
        return [*(solid for other in others for solid in other.solids), *walls]

    def ground_under(self, thing: Thing) -> float:
        return float(self._terrain.height(thing.position[:2]))

    def cleared(self, thing: Thing, more: Iterable[Cuboid] = ()) -> Thing:
        """The thing, moved the least way out of whatever it overlaps."""
        for obstacle in (*more, *self.obstacles(thing)):
            gap, away = min((s.separation(obstacle) for s in thing.solids), key=lambda s: s[0])
            if gap < 0:
                thing = thing.shifted(-gap * away)
        return thing.shifted(UP * max(self.ground_under(thing) - thing.bounds.bottom, 0.0))

    def shove(self, thing: Thing, foot: Array, step: Array, radius: float, period: float) -> None:
        """Moves a thing out of the way of a foot that has just made that step."""
        settings, contact = object_settings().push, thing.nearest(foot)
        inward, distance = contact - foot, math.dist(contact, foot)
        if distance >= radius or abs(inward[2]) >= distance * math.sqrt(0.5):
            return
        normal = _level(inward)
        way = _level(step) if _level(step) @ normal > math.cos(settings.cone) else normal
        shift = way * (radius - distance) / (way @ normal)
        moved = self.cleared(_turned(thing, contact, shift))
        self.put(moved)
        rolls = thing.kind is Kind.BALL
        speed = min(math.dist(moved.centre, thing.centre), math.hypot(*step)) / period
        self.moving[thing.name] = way * speed * rolls

    def settle(self, name: str, handlers: Iterable[Handler], period: float) -> None:
        """One frame of a fall or a roll."""
        thing, velocity = self.things[name], self.moving[name]
        if thing.kind is not Kind.BALL:
            thing = replace(thing, tilt=(0.0, 0.0))
        elif (speed := math.hypot(*velocity[:2])) > 0:
            velocity[:2] *= max(1 - object_settings().push.rolling * period / speed, 0.0)
            thing = self.cleared(_turned(thing, thing.position, velocity * (1, 1, 0) * period))
        velocity[2] -= GRAVITY * period
        if (carrier := tray_below(thing, handlers)) is not None:
            level = carrier.tray.top
            if thing.bounds.bottom + velocity[2] * period <= level:
                self.load(thing.shifted(UP * (level - thing.bounds.bottom)), carrier)
                return
        self._drop(thing, velocity, period)

    def load(self, thing: Thing, carrier: Handler) -> None:
        """A tray keeps what comes to rest on it from sliding."""
        self.moving.pop(thing.name, None)
        self.put(replace(thing, carrier=carrier.name, support="", inside=False))
        self.on_trays[thing.name] = np.linalg.inv(carrier.map_from_trunk) @ thing.pose

    def supported(self, thing: Thing) -> Thing:
        return resting.supported(thing, self._beside(thing, float(thing.position[2])))

    def _drop(self, thing: Thing, velocity: Array, period: float) -> None:
        below = highest_below(thing, self._beside(thing, float(thing.position[2])))
        level = max(self.ground_under(thing), below[1].top if below else -math.inf)
        room = thing.bounds.bottom - level
        if room > -velocity[2] * period:
            self.put(thing.shifted(UP * velocity[2] * period))
            return
        thing, velocity[2] = self.supported(thing.shifted(-UP * room)), 0.0
        if below is not None and (overhang := _overhang(thing, *below)).any():
            thing = thing.shifted(overhang * TOPPLE_SPEED * period)
        elif not velocity.any():
            del self.moving[thing.name]
        self.put(thing)

    def _beside(self, thing: Thing, distance: float) -> list[Thing]:
        others = near(thing, self.things.values(), distance)
        return [other for other in others if other.support != thing.name and not other.limb]


def tray_below(thing: Thing, handlers: Iterable[Handler]) -> Handler | None:
    """The robot whose tray the thing's centre is over."""
    for handler in handlers:
        x, y, z = to_child(handler.tray.pose, thing.position)
        if abs(x) <= handler.tray.size[0] / 2 and abs(y) <= handler.tray.size[1] / 2 and z > 0:
            return handler
    return None


def _level(vector: Array) -> Array:
    """Its horizontal direction."""
    return np.asarray(vector * (1, 1, 0) / max(math.hypot(*vector[:2]), 1e-9))


def _turned(thing: Thing, contact: Array, shift: Array) -> Thing:
    """A ball rolls. Pushed off centre, anything else turns, by an ellipsoidal limit surface."""
    if thing.kind is Kind.BALL:
        pose = thing.shifted(shift).pose.copy()
        pose[:3, :3] = pinocchio.exp3(np.cross(UP, shift) * 2 / thing.size[0]) @ pose[:3, :3]
        return thing.placed(pose)
    lever = float(np.cross(contact - thing.position, _level(shift))[2])
    lever = math.copysign(max(abs(lever) - object_settings().push.patch, 0.0), lever)
    gyration = (thing.size[0] ** 2 + thing.size[1] ** 2) / 12
    turn = math.hypot(*shift) * lever / (gyration + lever**2)
    moved = thing.position + shift * gyration / (gyration + lever**2)
    return thing.placed(pose_at(moved, thing.yaw + turn))


def _overhang(thing: Thing, support: Thing, solid: Cuboid) -> Array:
    """The way that it topples, or zeros if its centre is over what it has landed on."""
    base = support.bounds if thing.size[1] > support.size[1] else solid
    beyond = (thing.position - base.nearest(thing.position)) * (1, 1, 0)
    return _level(beyond) if math.hypot(*beyond) > TOUCH and not thing.inside else np.zeros(3)
