"""What the feet will meet along a trajectory, in the terms of the obstacles ruleset."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from quadrille.geometry import Array, Footprint, Point
from quadrille.messages.stairs import Flight
from quadrille.perception.height_map import HeightMap
from quadrille.perception.known_ground import BUMPS, FRICTION
from quadrille.perception.settings import sensing_settings
from quadrille.world.passable import Mobility
from quadrille.world.scenario import STEP_ACROSS_WIDTH, STEP_OVER_HEIGHT, Beyond
from quadrille.world.terrain import terrain_settings

SPACING = 0.025  # m between the samples of a lane
NEARBY = 4  # samples within which the map may show the same feature
SLOPE_SPAN = 16  # samples over which a slope is measured
SURVEY_SIDE, SURVEY_SPACING = 2.4, 0.04  # m, of the square searched for a feature's extent
LIKENESS = 0.75  # share of a feature's height or steepness that ground must have to be part of it
HEIGHT_ERROR, SLOPE_ERROR = 0.008, 0.035  # m and rad
NARROW = 0.1  # m: a gap that is no longer along the way is not surveyed for its width
THERE = 0.5  # m from where a gap is met, within which its width is measured
FAR_SIDE = 1.5  # m within which a pit has one
LONGEST_SHADOW = 12  # samples under the nose of a step down
ON_A_FLIGHT = 0.15  # m from its risers within which the ground is the flight's
SEEMING_DEPTH = 0.12  # m
STAIRWELL = 0.9  # m: a narrower pit is not looked into for stairs
FLANK = 0.18  # m beside the footprint, within which a drop is kept clear of
Mask = NDArray[np.bool_]


class FeatureKind(StrEnum):
    """The kinds of ground that the obstacles ruleset tells apart."""

    STEP = "step"
    DROP = "drop"
    GAP = "gap"
    SLOPE = "slope"
    ROUGH = "rough"
    FLAT = "flat"
    STAIRS = "stairs"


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
    open_ended: bool = False  # a drop with no far side, which may hide stairs down

    def judge(self, mobility: Mobility) -> Beyond | None:
        """Why such a robot cannot cross it, allowing for the error of measuring it."""
        match self.kind:
            case FeatureKind.STEP | FeatureKind.DROP:
                return mobility.judge_step("the ground", self.height - HEIGHT_ERROR)
            case FeatureKind.GAP:
                return mobility.judge_gap("the gap", self.length - SURVEY_SPACING * self.known)
            case FeatureKind.SLOPE:
                return mobility.judge_slope("it", self.steepness - SLOPE_ERROR, self.friction)
            case FeatureKind.ROUGH:
                return mobility.judge_rough("the ground", self.height)
        return None


def features_along(
    heights: HeightMap, poses: Array, footprint: Footprint, ahead: float,
    flights: Sequence[Flight] = (),
) -> list[Feature]:  # fmt: skip
    """The features under the robot and for `ahead` metres along the poses, nearest first."""
    lanes = _lanes(poses, footprint, ahead)
    profiles = [_Profile(heights, lane, footprint.length) for lane in lanes[:2]]
    found = [feature for profile in profiles for feature in profile.features()]
    if any(profile.raised for profile in profiles) or any(f.open_ended for f in found):
        for lane in lanes[2:]:
            flank = _Profile(heights, lane, footprint.length).features()
            found += [
                f for f in flank if f.open_ended and not f.known and f.height > STEP_OVER_HEIGHT
            ]
    for flight in flights:
        found = [feature for feature in found if not _is_part_of(flight, feature)]
        found += profiles[0].stairs(flight)
    return sorted(found, key=lambda feature: feature.distance)


def _is_part_of(flight: Flight, feature: Feature) -> bool:
    """From a flight the robot's height is a little off, so the floor at its end may seem sunk."""
    shallow = feature.kind is FeatureKind.GAP and feature.height < SEEMING_DEPTH
    return flight.distance(*feature.at) < (FAR_SIDE if shallow else ON_A_FLIGHT)


def _lanes(poses: Array, footprint: Footprint, ahead: float) -> Array:
    """(4, n, 2): lines for the feet of each side and then its flanks, from its tail onward."""
    path = poses[:, 0] + 1j * poses[:, 1]
    path = path[np.concatenate([[True], np.abs(np.diff(path)) > 1e-4])]
    steps = np.diff(path) if len(path) > 1 else np.exp(1j * poses[:1, 2])
    ends = steps[[0, -1]] / np.abs(steps[[0, -1]]) * footprint.length / 2
    path = np.concatenate([path[:1] - ends[0], path, path[-1:] + ends[1]])
    arc = np.concatenate([[0.0], np.cumsum(np.abs(np.diff(path)))])
    middle = np.interp(np.arange(0, min(arc[-1], footprint.length + ahead), SPACING), arc, path)
    aside = 1j * np.exp(1j * np.angle(np.gradient(middle)))
    feet, flank = footprint.width * 0.4, footprint.width / 2 + FLANK
    lanes = middle + np.outer([feet, -feet, flank, -flank], aside)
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
        over = self._height - self._known > self._settings.step
        self.raised = bool(over.any())  # by something that is not on the map
        for start, end in _runs(self._height == self._known) if self.raised else ():
            shadow = start > 0 and end < len(lane) and end - start <= LONGEST_SHADOW and over[end]
            if shadow and self._height[start - 1] > self._height[end] + self._settings.step:
                self._height[start:end] = self._height[end]

    def stairs(self, flight: Flight) -> list[Feature]:
        """The flight, if the lane meets it."""
        on = np.flatnonzero([flight.distance(x, y) < 0 for x, y in self._lane.tolist()]).tolist()
        if not on:
            return []
        feature = self._feature(FeatureKind.STAIRS, on[0], on[-1] + 1, flight.rise, flight.slope)
        return [replace(feature, length=flight.run, known=bool(flight.name))]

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
                rise = abs(float(np.polyfit(index[start:end], bridged[start:end], 1)[0]))
                steepness = math.atan2(rise, SPACING)
                yield self._feature(FeatureKind.SLOPE, start, end, rise * (end - start), steepness)
        for start, end in _runs(self._bumps > 0):
            yield self._feature(FeatureKind.ROUGH, start, end, float(self._bumps[start:end].max()))
        for start, end in _runs(self._friction < terrain_settings().friction):
            yield self._feature(FeatureKind.FLAT, start, end, 0.0)

    def _gap(self, start: int, end: int) -> Feature:
        """A narrow one that is met at a slant is still narrow."""
        depth, width = -float(self._height[start:end].min()), (end - start) * SPACING
        if width > NARROW:
            survey = _Survey(self._map, self._lane[(start + end) // 2])
            hole = survey.part(survey.height < -self._settings.step / 2)
            inward = ndimage.distance_transform_edt(hole)[survey.distances < THERE]
            width = (2 * float(inward.max()) - 0.5) * SURVEY_SPACING
        end = start + round(max(width, 0) / SPACING)
        gap = self._feature(FeatureKind.GAP, start, end, depth, math.pi / 2)
        onward = np.gradient(self._lane, axis=0)[start] / SPACING
        beyond = self._map.sample(gap.at + np.outer(np.arange(NARROW, FAR_SIDE, NARROW), onward))
        return replace(
            gap,
            open_ended=width > STAIRWELL
            and not gap.known
            and bool(beyond[:, 0].max() < -self._settings.step),
        )

    def _edges(self, rises: Array) -> Iterator[Feature]:
        settings = self._settings
        edges = sorted(
            (start, float(rises[start:end].sum()))
            for sign in (1, -1)
            for start, end in _runs(sign * rises > settings.bump / 2)
        )
        steps = [edge for edge in edges if abs(edge[1]) >= settings.step]
        for (start, fall), (end, rise) in list(itertools.pairwise(steps)) if self.raised else ():
            if fall < 0 < rise and end - start <= NEARBY and abs(fall + rise) < settings.step:
                steps = [edge for edge in steps if edge[0] not in (start, end)]  # between two rays
        for (start, rise), (end, _) in zip(steps, [*steps[1:], (len(rises), 0.0)], strict=False):
            kind = FeatureKind.STEP if rise > 0 else FeatureKind.DROP
            edge = self._feature(kind, start + 1, end + 1, abs(rise), math.pi / 2)
            yield replace(edge, open_ended=rise < 0)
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
        self.points, self.distances = self._offsets + centre, np.linalg.norm(self._offsets, axis=-1)
        samples = heights.sample(self.points.reshape(-1, 2)).reshape(len(side), len(side), 3)
        self.height, self.patch = samples[..., 0], samples[..., 2]

    def part(self, mask: Mask) -> Mask:
        """The connected part of the mask that is nearest to the centre."""
        labels, _ = ndimage.label(mask, np.ones((3, 3)))
        distances = np.where(mask, self.distances, np.inf)
        return np.asarray(mask & (labels == labels.flat[distances.argmin()]))


def outline_of(feature: Feature, heights: HeightMap) -> Array:
    """Points (n, 2) along the edge of all the ground round it that is just as bad."""
    survey, settings = _Survey(heights, feature.at), sensing_settings().profile
    height = survey.height
    spread = ndimage.morphological_gradient(height, size=3)
    if feature.kind is FeatureKind.GAP:
        alike = height < -settings.step / 2  # less the narrow gaps that lead into it
        side = max(round(LIKENESS * min(feature.length, STEP_ACROSS_WIDTH) / SURVEY_SPACING), 1)
        alike &= ndimage.binary_dilation(
            ndimage.distance_transform_edt(alike) >= side / 2, None, side
        )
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
