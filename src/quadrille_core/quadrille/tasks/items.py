"""Everything that an order can name, in the one form that the planner needs."""

from __future__ import annotations

import functools
from dataclasses import dataclass

import shapely
from shapely import affinity

from quadrille.geometry import Pose2
from quadrille.tasks.handling.scene import Scene
from quadrille.tasks.routine import Knowledge
from quadrille.world.objects import Thing
from quadrille.world.scenario import Site, Size

PLACE, ZONE, OBSTACLE, ROBOT, OBJECT = "place", "zone", "obstacle", "robot", "object"


@dataclass(frozen=True)
class Item:
    """A place, zone, obstacle, robot or object, as the planner sees it."""

    name: str
    sort: str  # one of the five above
    kind: str = ""  # of an object, or an obstacle's shape
    at: Pose2 | None = None  # None for a robot
    size: Size = (0.0, 0.0, 0.0)
    yaw: float | None = None  # in which a robot stands at a place
    mass: float = 0.0
    movable: bool = False
    support: str = ""  # the object that it is in or on
    inside: bool = False
    carrier: str = ""  # a robot
    limb: str = ""  # of its carrier; empty on the tray
    open: bool = False  # of a door or a lid
    missing: bool = False  # it was looked for in vain

    @property
    def outline(self) -> shapely.Geometry:
        x, y, yaw = self.at or Pose2(0.0, 0.0)
        length, width, _ = self.size
        if not length:
            return shapely.Point(x, y)
        box = shapely.box(x - length / 2, y - width / 2, x + length / 2, y + width / 2)
        return affinity.rotate(box, yaw, use_radians=True)


@functools.lru_cache(maxsize=8)
def landmarks(site: Site, fleet: tuple[str, ...]) -> tuple[Item, ...]:
    """Every item but the objects."""
    objects = {thing.name for thing in site.objects}  # furniture is among the obstacles too
    obstacles = [obstacle for obstacle in site.obstacles if obstacle.name not in objects]
    return (
        *(Item(name, PLACE, at=Pose2(*p.position), yaw=p.yaw) for name, p in site.places.items()),
        *(Item(name, ZONE, at=z.at, size=(*z.size, 0.0)) for name, z in site.zones.items()),
        *(Item(o.name, OBSTACLE, o.shape.value, o.at, o.size) for o in obstacles),
        *(Item(name, ROBOT) for name in fleet),
    )


@functools.lru_cache(maxsize=8)
def names_of(site: Site, fleet: tuple[str, ...]) -> frozenset[str]:
    objects = {thing.name for thing in site.objects}
    return frozenset(objects.union(item.name for item in landmarks(site, fleet)))


def believed_scene(known: Knowledge) -> Scene:
    """The robot's newest beliefs about objects, or before it has any, what the site says."""
    return known.latest(Scene) or Scene.told(known.site)


def items_of(known: Knowledge) -> dict[str, Item]:
    """The objects, as the robot believes them to be."""
    return {name: _item(thing) for name, thing in believed_scene(known).things.items()}


def _item(thing: Thing) -> Item:
    return Item(
        *(thing.name, OBJECT, thing.kind.value, thing.at, thing.size),
        mass=thing.mass,
        movable=not thing.fixed,
        support=thing.support,
        inside=thing.inside,
        carrier=thing.carrier,
        limb=thing.limb,
        open=thing.is_open,
        missing=thing.missing,
    )
