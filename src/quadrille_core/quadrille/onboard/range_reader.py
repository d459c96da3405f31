"""From a real sensor's rays or cloud to the agent's messages: levelled, masked, with its view."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quadrille.agent.sensing.scan_filter import ScanFilter
from quadrille.body.hardware_settings import hardware_settings
from quadrille.body.model import RobotModel
from quadrille.geometry import Array
from quadrille.messages.base import Message
from quadrille.messages.body import Estimate, RangeScan, Scan
from quadrille.messages.sensing import Cloud
from quadrille.onboard import checks
from quadrille.onboard.check_result import Check
from quadrille.onboard.fixed_returns import FixedReturns
from quadrille.perception.field_of_view import BIN_BEARINGS, BINS, bearing_bins, blind_sectors
from quadrille.perception.levelling import BaseHeight, level
from quadrille.spatial import matrix, to_child, to_parent
from quadrille.world.scenario import Site

FLOOR_SHARE = 0.4  # of a scanner's height, under which a return is taken for the floor


class Viewpoint(NamedTuple):
    """When and how a reading was taken."""

    arrived: float  # s on the steady clock
    age: float  # s between its stamp and that
    base_from_sensor: Array  # (4, 4)
    roll: float = 0.0  # of the base frame, at its stamp
    pitch: float = 0.0
    base_height: float | None = None  # m of the base frame over the floor, where that is known


class RangeReader:
    """The reader of a real range sensor, which also keeps what `doctor` says of it."""

    def __init__(self, site: Site, model: RobotModel) -> None:
        self._filter, self._settings = ScanFilter(site, model), hardware_settings().ranging
        self._height, self._base = model.standing_height, BaseHeight(model.standing_height)
        x, y = np.array(model.footprint) / 2 + self._settings.own_margin
        self._masks = np.array([(-x, -y, x, y), *self._settings.masks])
        self._fixed = FixedReturns(model.footprint)
        self._returned = np.full(BINS, -math.inf)  # when a cloud last had a point on each bearing
        self._blind: Array | None = None  # until there is a reading
        self._tilt = (0.0, 0.0)

    def move(self, now: float, estimate: Estimate) -> None:
        self._filter.move(now, estimate.map_from_trunk)
        self._tilt = (estimate.odometry.roll, estimate.odometry.pitch)

    def rays(self, view: Viewpoint, sweep: RangeScan) -> list[Message]:
        """The Scan of a planar scanner. A ray whose range is NaN has seen nothing."""
        turns = sweep.angle_min + sweep.angle_increment * np.arange(len(sweep.ranges))
        valid = ~np.isnan(sweep.ranges)
        ranges, turns = np.minimum(sweep.ranges[valid], sweep.range_max), turns[valid]
        met = ranges < sweep.range_max
        lengths = np.where(met, ranges, min(sweep.range_max, self._settings.range))
        ends = np.column_stack([np.cos(turns), np.sin(turns), 0 * turns]) * lengths[:, None]
        ends, eye = self._levelled(view, to_parent(view.base_from_sensor, ends))
        ways, clear = ends[:, :2] - eye[:2], ~self._is_own(ends)
        floor = met & clear & (ends[:, 2] < FLOOR_SHARE * min(eye[2], self._height))
        bearings = np.arctan2(ways[clear, 1], ways[clear, 0])
        scan = self._scan(view, ends[met & clear & ~floor, :2], sweep.range_max, bearings, eye)
        if scan is None:
            return []
        return [replace(scan, range=float(lengths[floor].min(initial=scan.range)))]

    def cloud(self, view: Viewpoint, points: Array) -> list[Message]:
        """The Scan and the Cloud of points, (n, 3) in the base frame.

        A cloud does not say where it looked, so it covers the bearings of its recent points.
        """
        self._base.observe(level(points, view.roll, view.pitch, 0.0), view.base_from_sensor[2, 3])
        points, eye = self._levelled(view, points)
        points = points[~self._is_own(points)]
        self._returned[bearing_bins(points[:, :2] - eye[:2])] = view.arrived
        covered = view.arrived - self._returned < self._settings.view_memory
        bearings = BIN_BEARINGS[covered & bool(len(points))]
        outline = self._filter.upright(points - (0.0, 0.0, self._height))
        if (scan := self._scan(view, outline, math.inf, bearings, eye)) is None:
            return []
        trunk = matrix(0.0, 0.0, self._height, *self._tilt, 0.0)  # as perception will place it
        return [scan, Cloud(to_child(trunk, points), tuple(to_child(trunk, eye).tolist()))]

    def checks(self) -> list[Check]:
        found = self._filter
        place = checks.place(found.pose, found.in_a_wall, found.explained, found.touches_a_wall)
        if self._blind is None:
            return [place]
        return [checks.view(self._blind, self._fixed.parts()), place]

    def _levelled(self, view: Viewpoint, points: Array) -> tuple[Array, Array]:
        """Those points of the base frame, and the sensor's own, with z over the floor."""
        height = self._base.height if view.base_height is None else view.base_height
        both = np.vstack([points, view.base_from_sensor[:3, 3]])
        both = level(both, view.roll, view.pitch, height)
        return both[:-1], both[-1]

    def _is_own(self, points: Array) -> NDArray[np.bool_]:
        flat, masks = points[:, None, :2], self._masks
        inside = np.asarray(np.all((masks[:, :2] <= flat) & (flat <= masks[:, 2:]), axis=2))
        return np.asarray(np.any(inside, axis=1))

    def _scan(
        self, view: Viewpoint, outline: Array, reach: float, bearings: Array, eye: Array
    ) -> Scan | None:
        if (scan := self._filter.scan(view.arrived, view.age, outline, reach)) is None:
            return None
        self._fixed.observe(self._filter.unmapped(outline))
        self._blind = blind_sectors(bearings)
        return replace(scan, blind=self._blind, origin=(float(eye[0]), float(eye[1])))
