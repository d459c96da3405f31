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
def _open_bins(
    field: Clearance,
    bodies: Array,
    point: Array,
    yaw: float,
    size: tuple[float, float],
    margin: float,
) -> NDArray[np.bool_]:
    pose = np.array([point[0], point[1], yaw])
    open_bins = np.empty(BINS, np.bool_)
    for b in range(BINS // 2):  # a footprint is the same turned about
        pose[2] = yaw + b * BIN
        open_bins[b] = open_bins[b + BINS // 2] = _pose_fits(field, bodies, pose, size, margin)
    return open_bins


@compiled
def _pivot(cost: Array, pivots: NDArray[np.int16], open_bins: NDArray[np.bool_]) -> None:
    """Lets one sample's headings be reached by turning on the spot."""
    for sign in (1, -1):
        b = 0
        for step in range(2 * BINS):
            to = 0 if b + sign == BINS else BINS - 1 if b + sign < 0 else b + sign
            if open_bins[to] and cost[b] + PIVOT_COST < cost[to]:
                cost[to], pivots[to] = cost[b] + PIVOT_COST, pivots[b] + sign
            elif step >= BINS:
                break
            b = to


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

    The second result is -1, or the sample at which no heading fits.
    """
    count, yaw = len(path), natural[0]
    cost = np.full(BINS, math.inf)
    cost[0] = 0.0
    turns, pivots = np.zeros((count, BINS), np.int8), np.zeros((count, BINS), np.int16)
    all_open, before = np.ones(BINS, np.bool_), np.empty(BINS + 4)  # with two more at each end
    for i in range(count):
        open_bins = all_open
        if tight[i]:
            open_bins = _open_bins(field, bodies, path[i], yaw, size, margins[i])
        if i:
            for b in range(-2, BINS + 2):
                before[b + 2] = cost[b if b < BINS else b - BINS]
            first = (yaw - natural[i]) % (2 * math.pi)
            for b in range(BINS):
                off = abs(first + b * BIN - 2 * math.pi)
                off, best, chosen = min(off, 2 * math.pi - off), math.inf, 0
                for turn in (0, 1, -1, 2, -2):
                    total = before[b + 2 - turn] + TURN_COST * abs(turn)
                    if total < best:
                        best, chosen = total, turn
                cost[b], turns[i, b] = best + off if open_bins[b] else math.inf, chosen
        _pivot(cost, pivots[i], open_bins)
        if cost.min() == math.inf:
            return np.empty((0, 2)), i
    b = int(cost.argmin()) if math.isnan(final) else round((final - yaw) / BIN) % BINS
    if cost[b] == math.inf:
        return np.empty((0, 2)), count - 1
    bins = np.empty((count, 2))
    for i in range(count - 1, -1, -1):
        bins[i, 1] = b
        b -= pivots[i, b % BINS]
        bins[i, 0] = b
        b -= turns[i, b % BINS]
    return yaw + (bins - bins[0, 0]) * BIN, -1
