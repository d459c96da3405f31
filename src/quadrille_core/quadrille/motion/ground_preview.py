"""What kind of ground lies along a trajectory, for the locomotion rules and the feet."""

from __future__ import annotations

import cmath
import itertools
import statistics
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import Array, Pose2
from quadrille.messages.motion import Ground, GroundMap
from quadrille.motion.ground import MovedGround, SiteGround
from quadrille.motion.settings import skill_settings
from quadrille.world.scenario import STEP_OVER_HEIGHT, Shape, Site
from quadrille.world.terrain import Terrain

SLOPE_SAMPLES = 6  # over which a slope is measured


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
    """Classifies the worst ground along the tracks.

    Each track's points are `terrain.spacing` apart. `rough` is for bumps that are not mapped.
    """
    settings = skill_settings().terrain
    step = bump = slope = lowest = 0.0
    for track in tracks:
        heights = [ground.height_at(point.real, point.imag) for point in track]
        rises = [b - a for a, b in itertools.pairwise(heights) if abs(b - a) <= STEP_OVER_HEIGHT]
        step = max([step, *map(abs, rises)])
        lowest = min(lowest, min(heights) - min(heights[0], heights[-1]))
        trend = [statistics.median(rises[max(at - 2, 0) : at + 3]) for at in range(len(rises))]
        bumps = [
            min(abs(rise), abs(rise - usual)) for rise, usual in zip(rises, trend, strict=True)
        ]
        bump = max([bump, *bumps])
        even = [r if b < settings.rough else 0.0 for r, b in zip(rises, bumps, strict=True)]
        runs = (sum(even[at : at + SLOPE_SAMPLES]) for at in range(len(even)))
        slope = max([slope, *(abs(run) / (SLOPE_SAMPLES * settings.spacing) for run in runs)])
    if step >= settings.step:
        return GroundAhead("gap" if lowest <= -settings.step else "step", step, slope)
    if rough or bump >= settings.rough:
        return GroundAhead("rough", step, slope)
    return GroundAhead("slope" if slope >= settings.slope else "flat", step, slope)


class GroundPreview:
    """Classifies the ground ahead, from the site or from the latest GroundMap."""

    def __init__(self, site: Site, model: RobotModel) -> None:
        self.survey = GroundMap(SiteGround(site))
        self.going = FLAT
        self.underfoot: Ground | None = None  # in `odom`; None while it is bare floor all round
        rough = tuple(o for o in site.obstacles if o.shape is Shape.ROUGH)
        self._rough = Terrain(replace(site, obstacles=rough))
        self._settings, self._radius = skill_settings().terrain, model.footprint.radius
        self._half_track = float(model.standing_feet[0, 1])

    def take(self, survey: GroundMap) -> bool:
        """Stores a ground map, and says whether its frame differs from the last one's."""
        changed, self.survey = survey.frame != self.survey.frame, survey
        if self.underfoot is not None and survey.frame == "odom":
            self.underfoot = survey.ground
        return changed

    def is_bare(self, pose: Pose2, odom_pose: Pose2, speed: float) -> bool:
        """Whether there is nothing near enough to look at. If so, it forgets what it last saw."""
        x, y, _ = odom_pose if self.survey.frame == "odom" else pose
        bare = min(self.survey.ground.bare_for(x, y), self._rough.level_for(pose.x, pose.y))
        bare = min([bare, *(flight.distance(x, y) for flight in self.survey.ground.flights)])
        if bare < self._radius + self._ahead(speed):
            return False
        self.going, self.underfoot = FLAT, None
        return True

    def look(self, pose: Pose2, map_from_odom: Pose2, speed: float, route: Array | None) -> None:
        """Renews `going` and `underfoot`. `route` has the trajectory's rows still to come."""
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
        for flight in in_map.flights:  # its treads may be out of sight
            if any(flight.distance(p.real, p.imag) < self._half_track for p in middle[::3]):
                self.going = replace(self.going, terrain="step", step_height=flight.rise)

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
