"""Which way a robot faces along a path: forwards if it can, and as it fits where room is tight."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.navigation.clearance import Clearance, clearance_at, fits
from quadrille.navigation.shapes import footprint_gap

BINS = 72
BIN = 2 * math.pi / BINS
LOOK_AHEAD = 5  # samples
SETTLING = 0.22  # m over which the heading closes on the direction of travel
SHARPEST = 3.6  # rad/m
SIDE_STEP = 0.7  # m; a shorter path is walked without turning towards it
TURN_COST, PIVOT_COST = 1.0, 3.0  # of one bin while walking and on the spot
BODY_GAP = 5  # a standing body is a row of x, y, yaw, length, width and the gap to keep from it


@compiled
def natural_headings(path: Array, yaw: float, final: float, keep: bool) -> Array:
    """Turns from `yaw` towards the direction of travel. `final` may be NaN, for any."""
    count = len(path)
    steps = np.zeros(count)
    for i in range(1, count):
        steps[i] = math.hypot(path[i, 0] - path[i - 1, 0], path[i, 1] - path[i - 1, 1])
    keep = keep or steps.sum() < SIDE_STEP
    yaws = np.full(count, yaw)
    rate = 0.0
    for i in range(1, count):
        ahead = min(i + LOOK_AHEAD, count - 1)
        dx, dy = path[ahead, 0] - path[i - 1, 0], path[ahead, 1] - path[i - 1, 1]
        wanted = yaws[i - 1] if math.isnan(final) else final
        if not keep:
            folded = math.hypot(dx, dy) < 0.7 * steps[i : ahead + 1].sum()
            wanted = yaws[i - 1] if folded else math.atan2(dy, dx)
        error = (wanted - yaws[i - 1] + math.pi) % (2 * math.pi) - math.pi
        aim = min(max(error / SETTLING, -SHARPEST), SHARPEST)
        rate += (aim - rate) * min(steps[i] / (SETTLING / 3), 1.0)
        yaws[i] = yaws[i - 1] + rate * steps[i]
    return yaws


@compiled
def _pose_fits(
    field: Clearance, bodies: Array, pose: Array, size: tuple[float, float], margin: float
) -> bool:
    for k in range(len(bodies)):
        body = bodies[k]
        if footprint_gap(pose, size, body, (body[3], body[4])) < body[BODY_GAP]:
            return False
    return fits(field, pose[0], pose[1], pose[2], size[0], size[1], margin)


@compiled
def tight_samples(
    field: Clearance, bodies: Array, path: Array, radius: float, margin: float
) -> NDArray[np.bool_]:
    """Where some heading would not fit."""
    tight = np.zeros(len(path), np.bool_)
    for i in range(len(path)):
        tight[i] = clearance_at(field, path[i, 0], path[i, 1]) < radius + margin
        for k in range(len(bodies)):
            body = bodies[k]
            reach = radius + math.hypot(body[3], body[4]) / 2 + body[BODY_GAP]
            tight[i] |= math.hypot(body[0] - path[i, 0], body[1] - path[i, 1]) < reach
    return tight


@compiled
def _pivot(cost: Array, pivots: NDArray[np.int16], closed: Array) -> None:
    """Lets one sample's headings be reached by turning on the spot."""
    for sign in (1, -1):
        b = 0
        for step in range(2 * BINS):
            to = 0 if b + sign == BINS else BINS - 1 if b + sign < 0 else b + sign
            if not closed[to] and cost[b] + PIVOT_COST < cost[to]:
                cost[to], pivots[to] = cost[b] + PIVOT_COST, pivots[b] + sign
            elif step >= BINS:
                break
            b = to


@compiled
def _cheapest_bins(natural: Array, final: float, closed: Array) -> tuple[NDArray[np.int64], int]:
    """The bins on arriving at and leaving each sample, and -1; or where all are `closed`."""
    count, yaw = len(natural), natural[0]
    cost, before = np.full(BINS, math.inf), np.empty(BINS + 4)  # with two more at each end
    cost[0] = 0.0
    turns, pivots = np.zeros((count, BINS), np.int8), np.zeros((count, BINS), np.int16)
    bins = np.empty((count, 2), np.int64)
    for i in range(count):
        shut, turned = closed[i], turns[i]
        if i:
            for b in range(BINS):
                before[b + 2] = cost[b]
            for b in range(2):
                before[b], before[BINS + 2 + b] = cost[BINS - 2 + b], cost[b]
            first = (yaw - natural[i]) % (2 * math.pi)
            for b in range(BINS):
                off, best, chosen = abs(first + b * BIN - 2 * math.pi), before[b + 2], 0
                best, chosen = _cheaper(best, chosen, before[b + 1], 1)
                best, chosen = _cheaper(best, chosen, before[b + 3], -1)
                best, chosen = _cheaper(best, chosen, before[b], 2)
                best, chosen = _cheaper(best, chosen, before[b + 4], -2)
                cost[b], turned[b] = best + min(off, 2 * math.pi - off) + shut[b], chosen
        steep, reached = abs(cost[0] - cost[BINS - 1]) > PIVOT_COST, cost[0] < math.inf
        for b in range(BINS - 1):
            steep |= abs(cost[b] - cost[b + 1]) > PIVOT_COST
            reached |= cost[b + 1] < math.inf
        if not reached:
            return bins, i
        if steep:
            _pivot(cost, pivots[i], shut)
    b = int(cost.argmin()) if math.isnan(final) else round((final - yaw) / BIN) % BINS
    if cost[b] == math.inf:
        return bins, count - 1
    for i in range(count - 1, -1, -1):
        bins[i, 1] = b
        b -= pivots[i, b % BINS]
        bins[i, 0] = b
        b -= turns[i, b % BINS]
    return bins, -1


@compiled
def _cheaper(best: float, chosen: int, cost: float, turn: int) -> tuple[float, int]:
    total = cost + TURN_COST * abs(turn)
    return min(total, best), turn if total < best else chosen


@compiled
def fitted_headings(
    field: Clearance,
    bodies: Array,
    path: Array,
    natural: Array,
    final: float,
    tight: NDArray[np.bool_],
    size: tuple[float, float],
    margins: Array,
) -> tuple[Array, int]:
    """The headings nearest the natural ones that fit, on arriving at and leaving each sample.

    The second result is -1, or the sample at which no heading fits. Fitting is the costly part, so
    all of a sample's headings are tried only once one that was chosen there has failed.
    """
    yaw, pose, half = natural[0], np.empty(3), BINS // 2  # a footprint is the same turned about
    closed = np.zeros((len(path), BINS))  # infinite where a heading is known not to fit
    tried, settled = np.zeros((len(path), half), np.bool_), False
    while not settled:
        bins, stuck = _cheapest_bins(natural, final, closed)
        if stuck >= 0:
            return np.empty((0, 2)), stuck
        settled = True
        for i in np.flatnonzero(tight):
            pose[0], pose[1] = path[i, 0], path[i, 1]
            b, last = min(bins[i, 0], bins[i, 1]), max(bins[i, 0], bins[i, 1])
            while b <= last:
                k, b = b % half, b + 1
                if not tried[i, k]:
                    tried[i, k], pose[2] = True, yaw + k * BIN
                    if not _pose_fits(field, bodies, pose, size, margins[i]):
                        closed[i, k] = closed[i, k + half] = math.inf
                        settled, last = False, b + half
    return yaw + (bins - bins[0, 0]) * BIN, -1
