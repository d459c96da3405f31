"""The ground as the site describes it, and what lies along a course."""

from __future__ import annotations

import cmath
import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import Array, Point, Pose2
from quadrille.messages.motion import Ground, GroundMap, Point3
from quadrille.motion.settings import skill_settings
from quadrille.world.scenario import STEP_OVER_HEIGHT, Obstacle, Shape, Site
from quadrille.world.terrain import Terrain

RINGS, SPOKES = 4, 8  # of the points tried for a foothold
SLOPE_SAMPLES = 6  # over which a slope is measured


class SiteGround:
    """A Ground of the known obstacles that feet can meet. A rough patch has its mean height."""

    def __init__(self, site: Site) -> None:
        obstacles = tuple(_smoothed(o) for o in site.obstacles if not o.is_wall)
        terrain = Terrain(replace(site, obstacles=obstacles))
        self.height_at, self.level_for = terrain.height_at, terrain.level_for
        self.bare_for = terrain.level_for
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


@dataclass(frozen=True)
class GroundAhead:
    """The worst of the ground along some tracks."""

    terrain: str = "flat"
    step_height: float = 0.0  # m
    slope: float = 0.0  # rise over run


FLAT = GroundAhead()


def going_along(
    ground: Ground, tracks: Iterable[Iterable[complex]], rough: bool = False
) -> GroundAhead:
    """Each track's points are `terrain.spacing` apart. `rough` is for bumps that are not mapped."""
    settings = skill_settings().terrain
    step = slope = lowest = 0.0
    for track in tracks:
        heights = [ground.height_at(point.real, point.imag) for point in track]
        rises = [b - a for a, b in itertools.pairwise(heights) if abs(b - a) <= STEP_OVER_HEIGHT]
        step, lowest = (
            max([step, *map(abs, rises)]),
            min(lowest, min(heights) - min(heights[0], heights[-1])),
        )
        even = [rise if abs(rise) < settings.rough else 0.0 for rise in rises]
        runs = (sum(even[at : at + SLOPE_SAMPLES]) for at in range(len(even)))
        slope = max([slope, *(abs(run) / (SLOPE_SAMPLES * settings.spacing) for run in runs)])
    if step >= settings.step:
        return GroundAhead("gap" if lowest <= -settings.step else "step", step, slope)
    if rough or step >= settings.rough:
        return GroundAhead("rough", step, slope)
    return GroundAhead("slope" if slope >= settings.slope else "flat", step, slope)


class GroundPreview:
    """Keeps `going` and `underfoot` up to date, from the site or from the latest Survey."""

    def __init__(self, site: Site, model: RobotModel) -> None:
        self.survey = GroundMap(SiteGround(site))
        self.going = FLAT
        self.underfoot: Ground | None = None  # in `odom`; None while it is bare floor all round
        rough = tuple(o for o in site.obstacles if o.shape is Shape.ROUGH)
        self._rough = Terrain(replace(site, obstacles=rough))
        self._settings, self._radius = skill_settings().terrain, model.footprint.radius
        self._half_track = float(model.standing_feet[0, 1])

    def is_bare(self, pose: Pose2, odom_pose: Pose2, speed: float) -> bool:
        """Whether there is nothing near enough to look at. If so, it forgets what it last saw."""
        x, y, _ = odom_pose if self.survey.frame == "odom" else pose
        bare = min(self.survey.ground.bare_for(x, y), self._rough.level_for(pose.x, pose.y))
        if bare < self._radius + self._ahead(speed):
            return False
        self.going, self.underfoot = FLAT, None
        return True

    def look(self, pose: Pose2, map_from_odom: Pose2, speed: float, route: Array | None) -> None:
        """`route` has the rows of the course that are still to come."""
        in_map = self.underfoot = self.survey.ground
        if self.survey.frame == "odom":
            in_map = MovedGround(in_map, map_from_odom.inverse())
        else:
            self.underfoot = MovedGround(in_map, map_from_odom)
        ahead = self._ahead(speed)
        middle = self._line(pose, route, ahead)
        sides = 1j * self._half_track * np.exp(1j * np.angle(np.gradient(middle)))
        rough = any(self._rough.level_for(p.real, p.imag) < self._half_track for p in middle[::3])
        self.going = going_along(in_map, [(middle + s).tolist() for s in (sides, -sides)], rough)

    def _ahead(self, speed: float) -> float:
        return self._settings.ahead + speed * self._settings.lead_time

    def _line(self, pose: Pose2, route: Array | None, ahead: float) -> Array:
        """Evenly spaced points, from behind its rear feet to where its front feet are going."""
        here, nose = complex(pose.x, pose.y), cmath.rect(self._radius, pose.yaw)
        points = np.array([here - nose, here, here + nose])
        if route is not None and len(route) > 1:
            end = complex(*route[-1, :2]) + cmath.rect(self._radius, route[-1, 2])
            points = np.r_[points[:2], route[:, 0] + 1j * route[:, 1], end]
        arc = np.r_[0.0, np.cumsum(np.abs(np.diff(points)))]
        stations = np.arange(0.0, min(arc[-1], ahead + 2 * self._radius), self._settings.spacing)
        return np.asarray(np.interp(stations, arc, points))
