"""From a range sensor's returns, simulated or real, to the guard's Scan."""

from __future__ import annotations

import functools
import math
from collections import deque

import numpy as np

from quadrille.body.hardware_settings import hardware_settings
from quadrille.body.model import RobotModel
from quadrille.component import Component, Handler
from quadrille.geometry import Array, Pose2
from quadrille.jit import compiled
from quadrille.messages.base import Message
from quadrille.messages.body import NO_PAIRS, Estimate, RangeScan, Scan
from quadrille.navigation.clearance import Clearance, clearance_at, clearance_of, clearances, fits
from quadrille.navigation.settings import settings
from quadrille.perception.field_of_view import blind_sectors
from quadrille.perception.known_ground import SLOPE, known_span, known_surface, patches_of
from quadrille.world.scenario import Site

REMEMBERED_POSES = 25
FEWEST_RETURNS = 10  # from which to judge whether the map fits
NEAR = 1.5  # m within which a Scan keeps the returns that are on the map
CLIMBING = 0.12  # rad of pitch
SETTLING = 1.2  # s after a climb for which earlier scans are of another height


class ScanFilter(Component):
    """The filter that drops the returns which the map or the robot's own body explains.

    It places them on the map by the robot's estimate of its pose.
    """

    def __init__(self, site: Site, model: RobotModel) -> None:
        self._field, self._patches, self._model = clearance_of(site), patches_of(site), model
        self._climbed, self._climbing = -math.inf, False  # on stairs, or an unmapped slope
        self._settings = rules = hardware_settings().ranging
        self._margins = (
            *(side / 2 + rules.own_margin for side in model.footprint),
            *(rules.wall_margin, rules.wall_margin_growth, rules.heights[0], rules.cell),
        )
        self._poses: deque[tuple[float, Pose2]] = deque(maxlen=REMEMBERED_POSES)
        self.explained: float | None = None  # share of the last returns that the map explained
        origin = Pose2(0.0, 0.0)
        self._filter(ray_ends(0.0, 0.0, np.zeros(0), 1.0), 1.0, origin, origin)  # compiles both

    def handlers(self) -> dict[type[Message], Handler]:
        return {Estimate: self._on_estimate, RangeScan: self._on_ranges}

    @property
    def pose(self) -> Pose2 | None:
        return self._poses[-1][1] if self._poses else None

    @property
    def in_a_wall(self) -> bool:
        least = self._model.footprint.width / 4
        return self.pose is not None and clearance_at(self._field, *self.pose.position) < least

    @property
    def touches_a_wall(self) -> bool:
        if self.pose is None:
            return False
        x, y, yaw = map(float, self.pose)
        return not fits(self._field, x, y, yaw, *self._model.footprint, 1e-3)

    def move(self, time: float, map_from_trunk: Pose2) -> None:
        self._poses.append((time, map_from_trunk))

    def upright(self, points: Array) -> Array:
        """The outline, (n, 2), of those of a cloud's points that the robot cannot step over."""
        low, high = self._settings.heights
        heights = points[:, 2] + self._model.standing_height
        return points[(heights > low) & (heights < high), :2]

    def unmapped(self, points: Array) -> Array:
        """Those of the points, (n, 2) in the trunk frame, that are clear of the map's walls."""
        places = self._poses[-1][1].apply(points)
        return points[clearances(self._field, places) > self._settings.wall_margin]

    def scan(self, now: float, age: float, points: Array, reach: float) -> Scan | None:
        """The Scan of the returns that are left.

        `points` are in the frame that the trunk had `age` seconds ago.
        """
        if (pose := self.pose) is None:
            return None
        taken, then = now - min(age, self._settings.oldest), pose
        if taken < self._poses[-1][0]:
            _, then = min(self._poses, key=lambda entry: abs(entry[0] - taken))
        return self._filter(np.ascontiguousarray(points, float), reach, then, pose)

    def _on_estimate(self, now: float, estimate: Estimate) -> tuple[()]:
        self._poses.append((now, estimate.map_from_trunk))
        odometry = estimate.odometry
        if abs(odometry.pitch - odometry.offset.pitch) > CLIMBING:
            patch = known_surface(self._patches, *map(float, estimate.map_from_trunk.position))[1]
            self._climbed = self._climbed if patch >= 0 and self._patches[patch, SLOPE] else now
        self._climbing = now - self._climbed < SETTLING
        return ()

    def _on_ranges(self, now: float, turn: RangeScan) -> tuple[Scan, ...]:
        points = ray_ends(turn.angle_min, turn.angle_increment, turn.ranges, turn.range_max)
        if (pose := self.pose) is None:
            return ()
        blind = _beyond_rays(turn.angle_min, turn.angle_increment, len(turn.ranges))
        return (self._filter(points, turn.range_max, pose, pose, blind),)

    def _filter(
        self, points: Array, reach: float, then: Pose2, pose: Pose2, blind: Array = NO_PAIRS
    ) -> Scan:
        reach, poses = min(reach, self._settings.range), tuple(map(float, (*then, *pose)))
        left, mapped, seen, explained = _unexplained(
            self._field, self._patches, points, reach, poses, self._margins
        )
        self.explained = explained / seen if seen >= FEWEST_RETURNS else None
        # As the rays rise past things, those come and go as if they moved. So nothing is "empty".
        reach = settings().scans.fringe if self._climbing else reach
        return Scan(left, reach, blind, mapped=mapped)


@functools.lru_cache(maxsize=1)
def _beyond_rays(first: float, step: float, count: int) -> Array:
    return blind_sectors(first + step * np.arange(count))


@compiled
def ray_ends(first: float, step: float, ranges: Array, greatest: float) -> Array:
    """Where the rays met something, (n, 2) in the sensor's frame."""
    points, count = np.empty((len(ranges), 2)), 0
    way, turn = np.exp(1j * first), np.exp(1j * step)
    for length in ranges:
        if 0 < length < greatest:
            points[count, 0], points[count, 1] = length * way.real, length * way.imag
            count += 1
        way *= turn
    return points[:count]


@compiled
def _unexplained(
    walls: Clearance, patches: Array, points: Array, reach: float, poses: tuple[float, ...],
    margins: tuple[float, ...],
) -> tuple[Array, Array, int, int]:  # fmt: skip
    """One point a cell, the near points on the map, and the counts of returns and of mapped ones.

    The points are in the trunk's present frame.
    `poses` is map_from_trunk when the points were taken, and then now.
    """
    own_length, own_width, margin, growth, rise, cell = margins
    eye, facing = complex(poses[0], poses[1]), np.exp(1j * poses[2])
    here, turn_back = complex(poses[3], poses[4]), np.exp(-1j * poses[5])
    raised = known_surface(patches, eye.real, eye.imag)[0] + rise
    left, seen, explained = np.empty_like(points), 0, 0
    mapped, near = np.empty_like(points), 0
    cells: set[tuple[int, int]] = set()
    for index in range(len(points)):
        x, y = points[index, 0], points[index, 1]
        length = math.sqrt(x * x + y * y)
        if length > reach or (abs(x) <= own_length and abs(y) <= own_width):
            continue
        seen += 1
        spot, slack = eye + facing * complex(x, y), margin + growth * length
        x, y = spot.real, spot.imag
        if clearance_at(walls, x, y) <= slack or (
            len(patches) and known_span(patches, x, y, slack)[1] > raised
        ):
            explained += 1
            if length < NEAR:
                spot = (spot - here) * turn_back
                mapped[near, 0], mapped[near, 1], near = spot.real, spot.imag, near + 1
            continue
        count = len(cells)
        cells.add((round(x / cell), round(y / cell)))
        if len(cells) > count:
            spot = (spot - here) * turn_back
            left[count, 0], left[count, 1] = spot.real, spot.imag
    return left[: len(cells)], mapped[:near], seen, explained
