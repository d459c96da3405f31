"""Puts a scenario's objects in their places, and works out what robots are told of them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from quadrille.errors import unknown_name
from quadrille.geometry import Pose2
from quadrille.spatial import to_child
from quadrille.world.document import Document
from quadrille.world.object_format import ObjectEntry
from quadrille.world.objects import CONTAINERS, WIDE_OPEN, Kind, Thing
from quadrille.world.resting import TOUCH, free_spots, gap_between, near, set_on
from quadrille.world.scenario import Obstacle, Shape, Site
from quadrille.world.terrain import Terrain

DENSITY = 400.0  # kg/m^3, of an object that states no mass
ROUGH_POSITION = 0.1  # m: robots are told where a loose object is to the nearest this
ROUGH_YAW = math.pi / 4
SPACING = 0.03  # m between objects that share a support and state no offset

_ALWAYS_BUILT_IN = (Kind.TABLE, Kind.SHELF, Kind.WALL)
_BUILT_IN_WITHOUT_MASS = (Kind.BOX, Kind.CHAIR)


def furnish(
    document: Document, entries: Sequence[ObjectEntry], world: Site, site: Site
) -> tuple[Site, Site]:
    """The truth with its objects, and what robots are told, where furniture is also a wall."""
    things = _Furnisher(document, entries, world).things()
    present = [thing for thing, entry in zip(things, entries, strict=True) if entry.present]
    by_name = {thing.name: thing for thing in things}
    walls = tuple(
        Obstacle(thing.name, Shape.BOX, thing.size, thing.at, furniture=True)
        for thing in things
        if thing.fixed and not thing.support
    )
    told = tuple(_roughly(thing, by_name) for thing in things)
    return (
        replace(world, objects=tuple(present)),
        replace(site, objects=told, obstacles=site.obstacles + walls),
    )


def with_objects_as_walls(world: Site) -> Site:
    """The site with each object as an obstacle, for checking where robots may start."""
    walls = (Obstacle(o.name, Shape.BOX, o.size, o.at, furniture=True) for o in world.objects)
    return replace(world, obstacles=(*world.obstacles, *walls))


def _roughly(thing: Thing, things: dict[str, Thing]) -> Thing:
    if not thing.loose or thing.kind in CONTAINERS:
        return thing
    yaw = round(thing.yaw / ROUGH_YAW) * ROUGH_YAW
    if not thing.support:
        x, y = (round(value / ROUGH_POSITION) * ROUGH_POSITION for value in thing.centre[:2])
        return replace(thing, centre=(x, y, thing.centre[2]), yaw=yaw, rough=True)
    surface = _roughly(things[thing.support], things).surface(thing.inside)
    exact = to_child(things[thing.support].pose, thing.position)[:2]
    room = np.maximum(np.subtract(surface.size[:2], min(thing.size[:2]) + SPACING) / 2, 0.0)
    x, y = np.clip(np.round(exact / ROUGH_POSITION) * ROUGH_POSITION, -room, room).tolist()
    return replace(set_on(thing, surface, x, y, yaw), rough=True)


class _Furnisher:
    def __init__(self, document: Document, entries: Sequence[ObjectEntry], world: Site) -> None:
        self._document, self._entries, self._world = document, entries, world
        self._terrain = Terrain.walkable(world)
        self._index = {entry.name.casefold(): index for index, entry in enumerate(entries)}
        self._placed: dict[int, Thing] = {}

    def things(self) -> list[Thing]:
        for first in range(len(self._entries)):
            for index in reversed(self._down_from(first)):
                self._placed[index] = self._place(index)
        return [self._placed[index] for index in range(len(self._entries))]

    def _error(self, index: int, message: str, key: str = "name") -> Exception:
        name = self._entries[index].name
        return self._document.error(f'object "{name}": {message}', "objects", index, key)

    def _support_of(self, index: int) -> int | None:
        entry = self._entries[index]
        if (name := entry.inside or entry.atop) is None:
            return None
        if name.casefold() not in self._index:
            message = unknown_name("object", name, (other.name for other in self._entries))
            raise self._error(index, message, "inside" if entry.inside else "atop")
        return self._index[name.casefold()]

    def _down_from(self, index: int | None) -> list[int]:
        """An object and all below it that have yet to be placed."""
        chain: list[int] = []
        while index is not None and index not in self._placed:
            if index in chain:
                raise self._error(index, 'it rests on itself. Give it, or one below it, an "at".')
            chain.append(index)
            index = self._support_of(index)
        return chain

    def _place(self, index: int) -> Thing:
        entry, below = self._entries[index], self._support_of(index)
        thing = _unplaced(entry, None if below is None else self._placed[below])
        if below is None:
            thing = self._on_ground(index, thing)
        else:
            thing = self._on_support(index, thing, self._placed[below])
        if (other := _overlapped(thing, self._placed.values())) is not None:
            raise self._error(index, f'it overlaps "{other.name}". Move one, or make it smaller.')
        return thing

    def _on_ground(self, index: int, thing: Thing) -> Thing:
        at, floor = Pose2(*self._entries[index].at or ()), self._world.floor
        if floor is not None and not (0 <= at.x <= floor[0] and 0 <= at.y <= floor[1]):
            span = f"(0, 0) to ({floor[0]:g}, {floor[1]:g})"
            raise self._error(index, f"it is off the floor, which spans {span}.", "at")
        ground = float(self._terrain.height(np.array(at.position)))
        return replace(thing, centre=(at.x, at.y, ground + thing.size[2] / 2), yaw=at.yaw)

    def _on_support(self, index: int, thing: Thing, support: Thing) -> Thing:
        entry = self._entries[index]
        if thing.inside and support.kind not in CONTAINERS:
            advice = 'Only a box or a shelf has an inside. Did you mean "atop"?'
            raise self._error(index, f'"{support.name}" is a {support.kind}. {advice}', "inside")
        if entry.present and not self._entries[self._index[support.name.casefold()]].present:
            raise self._error(index, f'it rests on "{support.name}", which is not present.')
        surface = support.surface(thing.inside)
        if entry.offset is not None or thing.hinged:
            x, y, yaw = Pose2(*entry.offset or (0.0, 0.0))
            if abs(x) > surface.size[0] / 2 or abs(y) > surface.size[1] / 2:
                raise self._error(index, f'that is beyond the edge of "{support.name}".', "offset")
            return set_on(thing, surface, x, y, support.yaw + yaw)
        others = list(self._placed.values())
        for margin, turn in ((SPACING, 0.0), (0.0, 0.0), (0.0, math.pi / 2)):
            for spot in free_spots(replace(thing, yaw=support.yaw + turn), surface, others, margin):
                return spot
        where = "in" if thing.inside else "on"
        raise self._error(index, f'there is no room for it {where} "{support.name}".', "size")


def _unplaced(entry: ObjectEntry, support: Thing | None) -> Thing:
    covers = support is not None and support.kind is Kind.BOX and entry.atop is not None
    hinged = not entry.fixed and (entry.kind is Kind.DOOR or (entry.kind is Kind.LID and covers))
    usual = entry.kind in _ALWAYS_BUILT_IN or (
        entry.kind in _BUILT_IN_WITHOUT_MASS and entry.mass is None
    )
    return Thing(
        name=entry.name,
        kind=entry.kind,
        size=entry.size,
        mass=entry.mass or DENSITY * math.prod(entry.size),
        centre=(0.0, 0.0, 0.0),
        fixed=usual if entry.fixed is None else entry.fixed,
        hinged=hinged,
        swing=WIDE_OPEN[entry.kind] if entry.open and hinged else 0.0,
        support=support.name if support else "",
        inside=entry.inside is not None,
    )


def _overlapped(thing: Thing, others: Iterable[Thing]) -> Thing | None:
    """Built-in things may run into one another, as two walls do at a corner."""
    for other in near(thing, others, 0.0):
        if (thing.loose or other.loose) and gap_between(thing, other) < -TOUCH:
            return other
    return None
