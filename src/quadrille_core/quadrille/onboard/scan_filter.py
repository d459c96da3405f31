"""From a real range sensor's returns to the guard's Scan."""

from __future__ import annotations

from collections import deque

import numpy as np

from quadrille.body.model import RobotModel
from quadrille.geometry import Array, Pose2
from quadrille.messages.body import Scan
from quadrille.navigation.clearance import clearance_of, clearances
from quadrille.onboard.settings import hardware_settings
from quadrille.world.scenario import Site

REMEMBERED_POSES = 25
FEWEST_RETURNS = 10  # from which to judge whether the map fits


class ScanFilter:
    def __init__(self, site: Site, model: RobotModel) -> None:
        self._field, self._model = clearance_of(site), model
        self._settings = hardware_settings().ranging
        self._poses: deque[tuple[float, Pose2]] = deque(maxlen=REMEMBERED_POSES)
        self.explained: float | None = None  # share of the last returns that lay on mapped walls
        clearances(self._field, np.zeros((1, 2)))  # compiles it

    @property
    def pose(self) -> Pose2 | None:
        return self._poses[-1][1] if self._poses else None

    @property
    def in_a_wall(self) -> bool:
        if self.pose is None:
            return False
        room = clearances(self._field, np.array([self.pose.position], float))[0]
        return bool(room < self._model.footprint.width / 4)

    def move(self, time: float, map_from_trunk: Pose2) -> None:
        self._poses.append((time, map_from_trunk))

    def upright(self, points: Array) -> Array:
        """The outline, (n, 2), of those of a cloud's points that the robot cannot step over."""
        low, high = self._settings.heights
        heights = points[:, 2] + self._model.standing_height
        return points[(heights > low) & (heights < high), :2]

    def scan(self, now: float, age: float, points: Array, reach: float) -> Scan | None:
        """`points` are in the frame that the trunk had `age` seconds ago."""
        if self.pose is None:
            return None
        settings, taken = self._settings, now - min(max(age, 0.0), self._settings.oldest)
        reach, ranges = min(reach, settings.range), np.hypot(points[:, 0], points[:, 1])
        own = np.array(self._model.footprint) / 2 + settings.own_margin
        kept = (ranges <= reach) & (np.abs(points) > own).any(axis=1)
        _, then = min(self._poses, key=lambda entry: abs(entry[0] - taken))
        seen = np.ascontiguousarray(then.apply(points[kept]), float)
        margins = settings.wall_margin + settings.wall_margin_growth * ranges[kept]
        strange = seen[clearances(self._field, seen) > margins]
        self.explained = 1 - len(strange) / len(seen) if len(seen) >= FEWEST_RETURNS else None
        _, first = np.unique(np.round(strange / settings.cell) @ (1, 1j), return_index=True)
        return Scan(self.pose.inverse().apply(strange[first]), reach)
