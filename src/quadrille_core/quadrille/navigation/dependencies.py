"""An action dependency graph (Hönig and others): legs that wait for each other, with no clock."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.messages.traffic import Leg, Wait


def earlier_nearby(lines: Array, separation: float) -> NDArray[np.int64]:
    """Rows of a line's index, and that of an earlier one which passes within `separation` of it."""
    shapes = shapely.linestrings(lines)
    pairs = shapely.STRtree(shapes).query(shapes, "dwithin", distance=separation).T
    return np.asarray(pairs[pairs[:, 1] < pairs[:, 0]])


def ordered_legs(
    robots: Sequence[str], lines: Array, separation: float, times: Array
) -> tuple[Leg, ...]:
    """Those moves [move, end, axis], each waiting for the earlier ones of others that pass near."""
    if not len(lines):
        return ()
    names, owners = np.unique(robots, return_inverse=True)
    numbers = np.empty(len(lines), np.int32)  # of each among its robot's own, from 1
    needs = np.zeros((len(lines), len(names)), np.int32)
    own_legs = [np.flatnonzero(owners == owner) for owner in range(len(names))]
    for own in own_legs:
        numbers[own] = np.arange(1, len(own) + 1)
    later, earlier = earlier_nearby(lines, separation).T
    np.maximum.at(needs, (later, owners[earlier]), numbers[earlier])
    for owner, own in enumerate(own_legs):
        needs[own, owner] = 0
        met = np.maximum.accumulate(needs[own])[:-1]  # what its legs before have waited for
        needs[own[1:]] *= needs[own[1:]] > met
    waits: list[list[Wait]] = [[] for _ in robots]
    listed = names.tolist()
    for leg, other, count in zip(*np.nonzero(needs), needs[needs > 0].tolist(), strict=True):
        waits[leg].append(Wait(listed[other], count))
    return tuple(map(Leg, robots, lines, map(tuple, waits), times.tolist()))
