"""Geometric goals: what a verb and its relation come to, between a source and a destination."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
import shapely

from quadrille.geometry import Array, Point
from quadrille.spatial import pose_at, to_child
from quadrille.tasks.handling.scene import Scene
from quadrille.tasks.handling.settings import handling_settings
from quadrille.world.cuboids import Cuboid
from quadrille.world.objects import CONTAINERS, Kind, Thing
from quadrille.world.resting import is_within
from quadrille.world.walls import WALL, walls_near

FLOOR = ("", "floor", "ground")
# Quarter turns to the left of the way that the viewer looks.
SIDES = {"behind": 0, "left of": 1, "in front of": 2, "right of": 3}
NEARBY = ("beside", "along", "around", *SIDES)


@dataclass(frozen=True, slots=True)
class Goal:
    """A spatial relation that is to hold between an object and a destination."""

    relation: str  # "on", "in", "against", "at" or one of NEARBY
    source: str  # an object
    destination: str = ""  # an object, obstacle, place, "wall" or robot; empty for the floor
    point: Point | None = None  # for "at"
    viewpoint: Point | None = None  # whence left and right are judged; None looks along +y
    distance: float | None = None  # m to go, for "along"
    exact: bool = False

    def __str__(self) -> str:
        if self.point is not None and not self.destination:
            return f"{self.relation} ({self.point[0]:.2f}, {self.point[1]:.2f})"
        return f"{self.relation} {self.destination or 'the floor'}"

    def holds(self, scene: Scene) -> bool:
        return all(self.components(scene).values())

    def components(self, scene: Scene) -> dict[str, bool]:
        """Each condition of the goal, and whether it holds in that scene."""
        source = scene.things.get(self.source)
        if source is None or source.missing:
            return {"present": False}
        if self.names_robot(scene):
            return {"support": source.carrier == self.destination and not source.limb}
        return {"released": not source.carrier, **self._geometry(source, scene)}

    def names_robot(self, scene: Scene) -> bool:
        site = scene.site
        others = (*FLOOR, WALL, *scene.things, *site.places, *(o.name for o in site.obstacles))
        return self.destination not in others

    def spot(self, scene: Scene) -> Point | None:
        """The point that the goal names, if it names no body."""
        place = scene.site.places.get(self.destination)
        if place is None or self.destination in scene.things:
            return self.point
        return place.position

    def bodies(self, scene: Scene, near: Array) -> list[Cuboid]:
        """The boxes that bound the destination, the nearest first."""
        if self.destination in scene.things:
            return [scene.things[self.destination].bounds]
        for obstacle in scene.site.obstacles:
            if obstacle.name == self.destination:
                centre = (*obstacle.at.position, obstacle.size[2] / 2)
                return [Cuboid(pose_at(centre, obstacle.at.yaw), obstacle.size)]
        if self.destination == WALL:
            return walls_near(scene.site, near, math.inf)[:1]
        spot = self.spot(scene)
        return [] if spot is None else [Cuboid(pose_at((*spot, 0.0)), (1e-3, 1e-3, 1e-3))]

    def solids(self, scene: Scene, near: Array) -> list[Cuboid]:
        """The destination's own shape, which is what can be touched."""
        target = scene.things.get(self.destination)
        return list(target.solids) if target else self.bodies(scene, near)

    def bearing(self, body: Cuboid) -> float:
        """The direction from the destination in which a side relation lies."""
        x, y = body.pose[:2, 3]
        eye = self.viewpoint or (x, y - 1.0)
        return math.atan2(y - eye[1], x - eye[0]) + SIDES[self.relation] * math.pi / 2

    def _geometry(self, source: Thing, scene: Scene) -> dict[str, bool]:
        within = handling_settings().goals
        spot, bodies = self.spot(scene), self.bodies(scene, source.position)
        if spot is not None and self.relation not in NEARBY:
            limit = within.exactly if self.exact else within.at
            return {"at": math.dist(source.at.position, spot) <= limit}
        if not bodies:
            return {"support": self.destination in FLOOR and not source.support}
        body, target = bodies[0], scene.things.get(self.destination)
        if self.relation == "in" and source.kind is Kind.SCREW and not _is_container(target):
            return {"driven": _depth(source, body) >= within.driven * source.size[0]}
        if self.relation == "in":
            if target is None or not is_within(source, target):
                return {"inside": False}
            return {"inside": True, "contact": _rests(source, target.surface(True), scene)}
        if self.relation == "on":
            return _on(source, target.surface() if target else top_of(body))
        gap = float(shapely.distance(source.bounds.outline, body.outline))
        level = source.bounds.bottom < body.top or spot is not None
        if self.relation == "against":
            gap = min(source.bounds.gap(solid) for solid in self.solids(scene, source.position))
            return {"contact": gap <= within.contact and level}
        found = {"near": 0 < gap <= within.beside and level}
        if self.relation in SIDES:
            x, y = source.position[:2] - body.pose[:2, 3]
            found[self.relation] = math.cos(math.atan2(y, x) - self.bearing(body)) > math.sqrt(0.5)
        return found


def _is_container(thing: Thing | None) -> bool:
    return thing is not None and thing.kind in CONTAINERS


def top_of(body: Cuboid) -> Cuboid:
    return Cuboid(body.pose @ pose_at((0, 0, body.size[2] / 2)), (*body.size[:2], 0.0))


def _on(source: Thing, surface: Cuboid) -> dict[str, bool]:
    tolerance = handling_settings().goals.contact
    height = source.bounds.bottom - surface.top
    over = np.abs(to_child(surface.pose, source.position)[:2]) <= np.divide(surface.size[:2], 2)
    return {
        "above": height > -tolerance,
        "contact": height < tolerance,
        "support": bool(over.all()),
    }


def _rests(source: Thing, bottom: Cuboid, scene: Scene) -> bool:
    """Whether it lies on a container's bottom, or on something else that the container holds."""
    below = scene.things.get(source.support)
    surfaces = [bottom, *([below.surface()] if below else [])]
    return any(_on(source, surface)["contact"] for surface in surfaces)


def _depth(screw: Thing, body: Cuboid) -> float:
    """How far its deeper end has gone into a body."""
    ends = screw.position + np.outer((-0.5, 0.5), screw.size[0] * screw.pose[:3, 0])
    local = to_child(body.pose, ends)
    if (np.abs(local) <= np.divide(body.size, 2)).all(axis=1).any():
        return screw.size[0] - float(np.maximum(body.distance(ends), 0.0).max())
    return 0.0
