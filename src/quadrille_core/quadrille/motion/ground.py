"""The ground as the site describes it, and any ground as seen from another frame."""

from __future__ import annotations

import cmath
import itertools
import math
from dataclasses import replace

from quadrille.geometry import Point, Pose2
from quadrille.messages.motion import Ground, Point3
from quadrille.motion.settings import skill_settings
from quadrille.world.flights import flights_of
from quadrille.world.scenario import Obstacle, Shape, Site
from quadrille.world.terrain import Terrain

RINGS, SPOKES = 4, 8  # of the points tried for a foothold


class SiteGround:
    """A Ground of the known obstacles that feet can meet. A rough patch has its mean height."""

    def __init__(self, site: Site) -> None:
        obstacles = tuple(_smoothed(o) for o in site.obstacles if not o.is_wall)
        terrain = Terrain(replace(site, obstacles=obstacles))
        self.height_at, self.level_for = terrain.height_at, terrain.level_for
        self.bare_for, self.flights = terrain.level_for, flights_of(site)
        self._settings = skill_settings().foothold

    def foothold(self, x: float, y: float, reach: float) -> Point3:
        steps = itertools.product(range(1, RINGS + 1), range(SPOKES))
        around = (cmath.rect(reach * ring / RINGS, math.tau * at / SPOKES) for ring, at in steps)
        for step in itertools.chain([0j], around):
            height = self.height_at(x + step.real, y + step.imag)
            if height >= 0 and self._is_even(complex(x, y) + step, height):
                return (x + step.real, y + step.imag, height)
        return (x, y, self.height_at(x, y))

    def highest(self, start: Point, end: Point) -> float:
        a, b = complex(*start), complex(*end)
        count = math.ceil(abs(b - a) / self._settings.edge) or 1
        points = (a + (b - a) * n / count for n in range(count + 1))
        return max(self.height_at(point.real, point.imag) for point in points)

    def _is_even(self, place: complex, height: float) -> bool:
        edge, drop = self._settings.edge, self._settings.drop
        sides = (place + edge * side for side in (1, 1j, -1, -1j))
        return all(abs(self.height_at(side.real, side.imag) - height) < drop for side in sides)


def _smoothed(obstacle: Obstacle) -> Obstacle:
    if obstacle.shape is not Shape.ROUGH:
        return obstacle
    length, width, height = obstacle.size
    return replace(obstacle, shape=Shape.PLATFORM, size=(length, width, height / 2))


class MovedGround:
    """A Ground seen from another frame."""

    def __init__(self, ground: Ground, own_from_other: Pose2) -> None:
        self._ground = ground
        self._origin = complex(own_from_other.x, own_from_other.y)
        self._turn = cmath.rect(1.0, own_from_other.yaw)
        self.flights = tuple(flight.moved(own_from_other.inverse()) for flight in ground.flights)

    def height_at(self, x: float, y: float) -> float:
        return self._ground.height_at(*self._own(x, y))

    def level_for(self, x: float, y: float) -> float:
        return self._ground.level_for(*self._own(x, y))

    def bare_for(self, x: float, y: float) -> float:
        return self._ground.bare_for(*self._own(x, y))

    def foothold(self, x: float, y: float, reach: float) -> Point3:
        x, y, z = self._ground.foothold(*self._own(x, y), reach)
        place = (complex(x, y) - self._origin) / self._turn
        return (place.real, place.imag, z)

    def highest(self, start: Point, end: Point) -> float:
        return self._ground.highest(self._own(*start), self._own(*end))

    def _own(self, x: float, y: float) -> Point:
        place = self._origin + self._turn * complex(x, y)
        return (place.real, place.imag)
