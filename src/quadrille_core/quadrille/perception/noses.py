"""Finds the noses of steps in a frame: where the ground jumps, along each bearing from the eye."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from quadrille.geometry import Array
from quadrille.perception.returns import BELOW, NOTHING, Returns
from quadrille.perception.settings import sensing_settings

SECTOR = 0.04  # rad
RING = 0.03  # m
SPAN = 4  # rings across which a jump is measured
LONGEST = 8  # rings: what takes longer to rise is a slope
HEADROOM = 1.3  # m over the eye
LEAST_JUMP, MOST_JUMP = 0.05, 0.45  # m
FLUSH = 0.015  # m from a tread's height within which a return is on it
LEAST_TREAD = 0.035  # m of a tread that must be seen, to tell it from a slope
ALONG_RINGS = np.array([[0, 0, 0], [1, 1, 1], [0, 0, 0]])


class Noses(NamedTuple):
    """Points on the edges of steps, in order of bearing and then of distance."""

    points: Array  # (n, 2), map frame
    low: Array  # the height of the ground on the lower side
    high: Array
    distance: Array  # m from the eye
    sector: NDArray[np.intp]
    rising: NDArray[np.bool_]  # seen from below, by its riser, which places it well

    def chosen(self, which: NDArray[np.bool_] | NDArray[np.intp]) -> Noses:
        points, low, high, distance, sector, rising = (column[which] for column in self)
        return Noses(points, low, high, distance, sector, rising)  # type: ignore[arg-type]


def noses_in(returns: Returns) -> Noses:
    """What the eye cannot see, over a riser or under a nose, is as low as its lower neighbour."""
    reach, offsets = sensing_settings().stairs.reach, returns.points - returns.origin
    distance, labels = np.hypot(offsets[:, 0], offsets[:, 1]), returns.labels
    kept = ((labels <= BELOW) | (labels == NOTHING)) & (distance < reach)
    kept &= offsets[:, 2] < HEADROOM
    points, distance, z = returns.points[kept, :2], distance[kept], returns.points[kept, 2]
    sector = ((np.arctan2(offsets[kept, 1], offsets[kept, 0]) + math.pi) / SECTOR).astype(np.intp)
    ring = (distance / RING).astype(np.intp)
    top = np.full((int(math.tau / SECTOR) + 1, int(reach / RING) + 1), -np.inf)
    np.maximum.at(top, (sector, ring), z)
    jumps, low, high, rising = _jumps(_filled(ndimage.maximum_filter1d(top, 3, axis=1)))

    onward = jumps[sector, np.minimum(ring + SPAN // 2, top.shape[1] - 1)]  # a tread leads to it
    jump, count = np.where(rising[onward], jumps[sector, ring], onward), len(low)
    on_riser = rising[jump] & (z > low[jump] + 2 * FLUSH) & (z < high[jump] - FLUSH)
    on_tread = ~rising[jump] & (z > high[jump] - FLUSH)
    nearest, farthest = np.full(count, np.inf), np.zeros(count)
    np.minimum.at(nearest, jump[on_tread], distance[on_tread])
    np.maximum.at(farthest, jump[on_tread], distance[on_tread])
    at_nose = on_tread & (distance == farthest[jump]) & (distance > nearest[jump] + LEAST_TREAD)
    used = on_riser | at_nose
    hits = np.bincount(jump[used], minlength=count)
    found = (hits > 0) & (high - low > LEAST_JUMP) & (high - low < MOST_JUMP)
    x, y, away, row = (
        np.bincount(jump[used], values[used], count)[found] / hits[found]
        for values in (points[:, 0], points[:, 1], distance, sector)
    )
    sector = row.round().astype(np.intp)
    noses = Noses(np.column_stack([x, y]), low[found], high[found], away, sector, rising[found])
    return noses.chosen(np.lexsort((away, sector)))


def _filled(top: Array) -> Array:
    """Each empty ring takes the lower of the heights before and beyond it, or the only one."""
    rings, seen = np.arange(top.shape[1]), np.isfinite(top)
    before = np.maximum.accumulate(np.where(seen, rings, 0), axis=1)
    beyond = np.minimum.accumulate(np.where(seen, rings, rings[-1])[:, ::-1], axis=1)[:, ::-1]
    heights = np.where(seen, top, np.nan)
    lower = np.fmin(*(np.take_along_axis(heights, at, axis=1) for at in (before, beyond)))
    return np.asarray(np.nan_to_num(lower))


def _jumps(profiles: Array) -> tuple[NDArray[np.intp], Array, Array, NDArray[np.bool_]]:
    """The number of the jump in each cell, and each jump's two heights and whether it is up.

    Number 0 is for no jump. It has no height, nor has one that is too gradual.
    """
    padded = np.pad(profiles, ((0, 0), (SPAN // 2, SPAN // 2)), mode="edge")
    near, far = padded[:, :-SPAN], padded[:, SPAN:]
    ups, count = ndimage.label(far - near > LEAST_JUMP, ALONG_RINGS)
    downs, more = ndimage.label(near - far > LEAST_JUMP, ALONG_RINGS)
    jumps = np.where(downs > 0, downs + count, ups).astype(np.intp)
    low, high = np.full(count + more + 1, np.inf), np.full(count + more + 1, -np.inf)
    inside = jumps > 0
    np.minimum.at(low, jumps[inside], np.minimum(near, far)[inside])
    np.maximum.at(high, jumps[inside], np.maximum(near, far)[inside])
    gradual = np.bincount(jumps.ravel()) > LONGEST
    low[gradual] = high[gradual] = 0.0
    return jumps, low, high, np.arange(len(low)) <= count
