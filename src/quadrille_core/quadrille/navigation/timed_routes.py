"""From a trajectory to the timed route that a beacon carries: rows of time, x and y."""

from __future__ import annotations

import math

import numpy as np

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.messages.travel import SAMPLE_TIME
from quadrille.navigation.tracks import ROW_TIME

STRIDE = round(ROW_TIME / SAMPLE_TIME)
ANY_TIME: Array = np.empty(0)  # the `due` of a trajectory that keeps its own timing


@compiled
def sampled_route(poses: Array, first: int, last: int, horizon: float, start: float) -> Array:
    """From row `first` to row `last`, or just past the horizon. Row 0 is at the time `start`."""
    end = min(last, first + round(horizon / SAMPLE_TIME) + 2 * STRIDE)
    route = np.empty((math.ceil((end - first) / STRIDE) + 1, 3))
    for k in range(len(route)):
        row = min(first + k * STRIDE, last)
        route[k, 0] = row * SAMPLE_TIME + start
        route[k, 1], route[k, 2] = poses[row, 0], poses[row, 1]
    return route


@compiled
def expected_route(poses: Array, due: Array, now: float, horizon: float, on_time: bool) -> Array:
    """Along the poses from the first, with each no sooner than it is `due`.

    A robot that is taken to be `on_time` is at each just when it is due.
    """
    reached, late, latest = np.empty(len(poses)), 0.0, -math.inf
    for i in range(len(poses)):
        if i < len(due):
            latest = max(latest, due[i] - now)
            late = max(late, due[i] - now - i * SAMPLE_TIME) if i else 0.0
        reached[i] = latest if on_time and len(due) else i * SAMPLE_TIME + late
    end = max(min(reached[-1], horizon + 2 * ROW_TIME), reached[0])
    route, i = np.empty((math.ceil((end - reached[0]) / ROW_TIME) + 1, 3)), 0
    for k in range(len(route)):
        route[k, 0] = time = min(reached[0] + k * ROW_TIME, end)
        while i + 1 < len(poses) and reached[i + 1] <= time:
            i += 1
        after = min(i + 1, len(poses) - 1)
        share = (time - reached[i]) / (reached[after] - reached[i]) if after > i else 0.0
        for axis in range(2):
            route[k, 1 + axis] = poses[i, axis] + (poses[after, axis] - poses[i, axis]) * share
    return route
