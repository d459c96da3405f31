"""What the feet will meet along a trajectory, in the terms of the obstacles ruleset."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from quadrille.geometry import Array, Footprint, Point
from quadrille.perception.height_map import HeightMap
from quadrille.perception.known_ground import BUMPS, FRICTION
from quadrille.perception.settings import sensing_settings
from quadrille.world.scenario import STEP_ACROSS_WIDTH, STEP_OVER_HEIGHT
from quadrille.world.terrain import terrain_settings

SPACING = 0.025  # m between the samples of a lane
NEARBY = 4  # samples within which the map may show the same feature
SLOPE_SPAN = 16  # samples over which a slope is measured
SURVEY_SIDE, SURVEY_SPACING = 2.4, 0.04  # m, of the square searched for a feature's extent
LIKENESS = 0.75  # share of a feature's height or steepness that ground must have to be part of it
Mask = NDArray[np.bool_]


class FeatureKind(StrEnum):
    """The kinds of ground that the obstacles ruleset tells apart."""

    STEP = "step"
    DROP = "drop"
    GAP = "gap"
    SLOPE = "slope"
    ROUGH = "rough"
    FLAT = "flat"


@dataclass(frozen=True, slots=True)
class Feature:
    """A step, gap, slope or other stretch of ground that the feet will meet."""

    kind: FeatureKind
    at: Point  # where it begins, map frame
    distance: float  # m from the front of the footprint; negative once the robot is on it
    length: float  # m along the way, as far as it has been seen; of a gap, its width
    height: float  # m, or its depth
    steepness: float  # rad
    friction: float  # as the map gives it: the sensor cannot tell
    known: bool

    @property
    def impassable(self) -> bool:
        if self.kind is FeatureKind.GAP:
            return self.length > STEP_ACROSS_WIDTH
        is_edge = self.kind in (FeatureKind.STEP, FeatureKind.DROP)
        return is_edge and self.height > STEP_OVER_HEIGHT + 0.005


def features_along(
    heights: HeightMap, poses: Array, footprint: Footprint, ahead: float
) -> list[Feature]:
    """The features under the robot and for `ahead` metres along the poses, nearest first."""
    lanes = _lanes(poses, footprint, ahead)
    found = [f for lane in lanes for f in _Profile(heights, lane, footprint.length).features()]
    return sorted(found, key=lambda feature: feature.distance)


def _lanes(poses: Array, footprint: Footprint, ahead: float) -> Array:
    """(2, n, 2): a line for the feet of each side, from the back of the footprint onward."""
    path = poses[:, 0] + 1j * poses[:, 1]
    path = path[np.concatenate([[True], np.abs(np.diff(path)) > 1e-4])]
    steps = np.diff(path) if len(path) > 1 else np.exp(1j * poses[:1, 2])
    ends = steps[[0, -1]] / np.abs(steps[[0, -1]]) * footprint.length / 2
    path = np.concatenate([path[:1] - ends[0], path, path[-1:] + ends[1]])
    arc = np.concatenate([[0.0], np.cumsum(np.abs(np.diff(path)))])
    middle = np.interp(np.arange(0, min(arc[-1], footprint.length + ahead), SPACING), arc, path)
    aside = 1j * np.exp(1j * np.angle(np.gradient(middle))) * footprint.width * 0.4
    lanes = np.stack([middle + aside, middle - aside])
    return np.stack([lanes.real, lanes.imag], axis=-1)


def _runs(mask: Mask) -> list[tuple[int, int]]:
    ends = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(ends[::2], ends[1::2], strict=True))


class _Profile:
    def __init__(self, heights: HeightMap, lane: Array, body_length: float) -> None:
        self._map, self._lane, self._body_length = heights, lane, body_length
        self._settings = sensing_settings().profile
        self._height, self._known, patch = heights.sample(lane).T
        self._friction = _of_patches(heights, patch, FRICTION, terrain_settings().friction)
        self._bumps = 2 * _of_patches(heights, patch, BUMPS, 0.0)

    def features(self) -> Iterator[Feature]:
        settings, height = self._settings, self._height
        sunk = height < -settings.step / 2
        gaps = [(a, b) for a, b in _runs(sunk) if height[a:b].min() < -0.75 * settings.step]
        for start, end in gaps:
            yield self._gap(start, end)
        if sunk.all():
            return
        index = np.arange(len(height))
        bridged = np.interp(index, index[~sunk], height[~sunk])
        rises = np.diff(bridged, append=2 * bridged[-1] - bridged[-2])
        slope = ndimage.median_filter(rises, SLOPE_SPAN + 1, mode="nearest")
        yield from self._edges(rises - slope)
        for start, end in _runs(np.abs(slope) > math.tan(settings.slope) * SPACING):
            if end - start > SLOPE_SPAN / 2:
                rise = abs(float(np.median(rises[start:end])))
                steepness = math.atan2(rise, SPACING)
                yield self._feature(FeatureKind.SLOPE, start, end, rise * (end - start), steepness)
        for start, end in _runs(self._bumps > 0):
            yield self._feature(FeatureKind.ROUGH, start, end, float(self._bumps[start:end].max()))
        for start, end in _runs(self._friction < terrain_settings().friction):
            yield self._feature(FeatureKind.FLAT, start, end, 0.0)

    def _gap(self, start: int, end: int) -> Feature:
        """A narrow one that is met at a slant is still narrow."""
        depth, width = -float(self._height[start:end].min()), (end - start) * SPACING
        if width > STEP_ACROSS_WIDTH / 2:
            survey = _Survey(self._map, self._lane[(start + end) // 2])
            hole = survey.part(survey.height < -self._settings.step / 2)
            width = (2 * float(ndimage.distance_transform_edt(hole).max()) - 0.5) * SURVEY_SPACING
        end = start + round(max(width, 0) / SPACING)
        return self._feature(FeatureKind.GAP, start, end, depth, math.pi / 2)

    def _edges(self, rises: Array) -> Iterator[Feature]:
        settings = self._settings
        edges = sorted(
            (start, float(rises[start:end].sum()))
            for sign in (1, -1)
            for start, end in _runs(sign * rises > settings.bump / 2)
        )
        steps = [edge for edge in edges if abs(edge[1]) >= settings.step]
        for (start, rise), (end, _) in zip(steps, [*steps[1:], (len(rises), 0.0)], strict=False):
            kind = FeatureKind.STEP if rise > 0 else FeatureKind.DROP
            yield self._feature(kind, start + 1, end + 1, abs(rise), math.pi / 2)
        bumps = [edge for edge in edges if settings.bump < abs(edge[1]) < settings.step]
        if len(bumps) > 1:
            tallest = max(abs(rise) for _, rise in bumps)
            yield self._feature(FeatureKind.ROUGH, bumps[0][0], bumps[-1][0], tallest)

    def _feature(
        self, kind: FeatureKind, start: int, end: int, height: float, steepness: float = 0.0
    ) -> Feature:
        start = min(start, len(self._lane) - 1)
        part = slice(start, max(end, start + 1))
        x, y = self._lane[start].tolist()
        around = slice(max(start - NEARBY, 0), end + NEARBY)
        mapped = float(np.ptp(self._known[around]) + self._bumps[around].max())
        return Feature(
            kind, (x, y), start * SPACING - self._body_length, (end - start) * SPACING, height,
            steepness, float(self._friction[part].min()), mapped >= height / 2,
        )  # fmt: skip


def _of_patches(heights: HeightMap, patch: Array, column: int, floor: float) -> Array:
    return np.asarray(np.append(heights.patches[:, column], floor)[patch.astype(int)])


class _Survey:
    """A square of the height map round a point."""

    def __init__(self, heights: HeightMap, centre: Array | Point) -> None:
        side = np.arange(-SURVEY_SIDE / 2, SURVEY_SIDE / 2, SURVEY_SPACING)
        self._offsets = np.stack(np.meshgrid(side, side), axis=-1)
        self.points = self._offsets + centre
        samples = heights.sample(self.points.reshape(-1, 2)).reshape(len(side), len(side), 3)
        self.height, self.patch = samples[..., 0], samples[..., 2]

    def part(self, mask: Mask) -> Mask:
        """The connected part of the mask that is nearest to the centre."""
        labels, _ = ndimage.label(mask, np.ones((3, 3)))
        distances = np.where(mask, np.linalg.norm(self._offsets, axis=-1), np.inf)
        return np.asarray(mask & (labels == labels.flat[distances.argmin()]))


def outline_of(feature: Feature, heights: HeightMap) -> Array:
    """Points (n, 2) along the edge of all the ground round it that is just as bad."""
    survey, settings = _Survey(heights, feature.at), sensing_settings().profile
    height = survey.height
    spread = ndimage.morphological_gradient(height, size=3)
    if feature.kind is FeatureKind.GAP:
        alike = height < -settings.step / 2
    elif feature.kind is FeatureKind.SLOPE:
        alike = spread > LIKENESS * math.tan(feature.steepness) * 2 * SURVEY_SPACING
    elif feature.kind is FeatureKind.ROUGH:
        bumpy = _of_patches(heights, survey.patch, BUMPS, 0.0) > 0
        alike = bumpy | ndimage.binary_closing(spread > settings.bump, iterations=3)
    elif feature.kind is FeatureKind.FLAT:
        alike = _of_patches(heights, survey.patch, FRICTION, math.inf) <= feature.friction
    else:
        alike = spread > LIKENESS * feature.height
    part = survey.part(alike)
    return np.asarray(survey.points[part & ~ndimage.binary_erosion(part, border_value=1)])
