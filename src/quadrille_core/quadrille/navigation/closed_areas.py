"""The ground that robots keep off though no wall is there: closed zones and the keep-out mask."""

from __future__ import annotations

import functools
import math
import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np

from quadrille.geometry import Array, Footprint
from quadrille.navigation.clearance import FARTHEST, Clearance, clearances, distances_to
from quadrille.navigation.shapes import barrier_gaps
from quadrille.world.scenario import OCCUPIED, Grid, Site, Zone

REACH = 1.0  # m; greater gaps are all alike
OUTLINE_STEP = 0.04  # m between the points at which a footprint is tested


class ClosedArea(ABC):
    """Ground that robots keep off, though no wall is there."""

    words: str  # by which a failure names it

    @abstractmethod
    def gaps(self, points: Array) -> Array:
        """The distance from each point (n, 2) to the area: 0 inside it, and at most REACH."""

    def covers(self, pose: Array) -> bool:
        return bool(self.gaps(np.array([pose[:2]], float))[0] <= 0)

    def rows_allowed(self, poses: Array, footprint: Footprint, margin: float | None) -> int:
        """How many of the poses come before one that enters. A robot that is inside may leave.

        The footprint keeps `margin` from the area. With None, for a route that was planned round
        it, the centre keeps half a width.
        """
        gaps = self.gaps(np.ascontiguousarray(poses[:, :2]))
        if gaps.min() >= min(footprint.radius + (margin or 0.0), REACH) or gaps.max() <= 0:
            return len(poses)
        if margin is None:
            near = gaps < footprint.width / 2
        else:
            outlines = poses[:, :2] @ (1, 1j) + np.exp(1j * poses[:, 2]) * _outline(footprint)
            points = np.column_stack([outlines.real.ravel(), outlines.imag.ravel()])
            near = self.gaps(points).reshape(outlines.shape).min(axis=0) < margin
        first = int((gaps > 0).argmax())
        entering = near & (gaps < gaps[first] - 1e-6) if near[first] else near
        entering[:first] = False
        return int(entering.argmax()) if entering.any() else len(poses)


class ClosedZone(ClosedArea):
    """A named rectangular zone, while it is closed."""

    def __init__(self, name: str, zone: Zone) -> None:
        self.words = f"the closed zone {name}"
        self._barrier = np.array([[*zone.at, zone.size[0] / 2, zone.size[1] / 2, 0.0]], float)

    def gaps(self, points: Array) -> Array:
        return barrier_gaps(self._barrier, points)


class KeepOut(ClosedArea):
    """The occupied cells of a site's keep-out mask."""

    words = "the keep-out mask"

    def __init__(self, mask: Grid) -> None:
        border = math.ceil(FARTHEST / mask.resolution)
        cells = np.pad(mask.cells >= OCCUPIED, border)
        values, step = distances_to(cells, mask.resolution, walled=False)
        corner = -border * mask.resolution
        # Held as nearness, since a field reads 0 beyond its edge.
        nearness = np.maximum(REACH - values, 0.0).astype(np.float32)
        self._nearness = Clearance(nearness, corner, corner, step)
        self._grid_from_map = mask.map_from_grid.inverse()

    def gaps(self, points: Array) -> Array:
        local = np.ascontiguousarray(self._grid_from_map.apply(points))
        return np.asarray((REACH - clearances(self._nearness, local)).round(6))


_masks: weakref.WeakKeyDictionary[Grid, KeepOut] = weakref.WeakKeyDictionary()


def closed_areas(site: Site, zones: Iterable[str]) -> tuple[ClosedArea, ...]:
    """Those of a site, while the zones of these names are closed."""
    areas: list[ClosedArea] = [ClosedZone(name, site.zones[name]) for name in zones]
    if (mask := site.keepout_mask) is not None and (mask.cells >= OCCUPIED).any():
        if mask not in _masks:
            _masks[mask] = KeepOut(mask)
        areas.append(_masks[mask])
    return tuple(areas)


def walled_off(field: Clearance, areas: Iterable[ClosedArea]) -> Clearance:
    """The clearance that there would be if those areas were walls."""
    values = field.values.copy()
    xs = field.x + field.step * np.arange(values.shape[1])
    for area in areas:
        for index, row in enumerate(values):
            gaps = area.gaps(np.column_stack([xs, np.full(len(xs), field.y + index * field.step)]))
            np.minimum(row, gaps, out=row, where=gaps < REACH, casting="unsafe")
    return field._replace(values=values)


@functools.cache
def _outline(footprint: Footprint) -> Array:
    """A column of points round a footprint, as complex numbers in its own frame."""
    corners = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j, 1 + 1j]) / 2
    shares = np.linspace(0, 4, 4 * math.ceil(footprint.length / OUTLINE_STEP), endpoint=False)
    unit = np.interp(shares, range(5), corners)
    return np.asarray(unit.real * footprint.length + 1j * unit.imag * footprint.width)[:, None]
