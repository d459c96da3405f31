"""The search over positions and headings near a robot, for where its turning circle has no way."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.navigation.clearance import Clearance, fits
from quadrille.navigation.heap import lower, make_heap, pop
from quadrille.navigation.shapes import barrier_gap
from quadrille.navigation.smoothing import STRIDE
from quadrille.navigation.trajectory import TURN_LEVER

STEP, STEPS = 0.07, 32  # m between the lattice's positions, and their number to either hand
TURN, TURNS = math.pi / 18, 9  # rad between its headings, and their number to either hand
SHAPE = (2 * STEPS + 1, 2 * STEPS + 1, 2 * TURNS + 1)
MOVES = np.array(
    [(x, y, 0) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y] + [(0, 0, 1), (0, 0, -1)]
)
NOISE = 0.004  # m nearer that a move may come to a body, as in sliding along it
X, Y, LEAST, WANTED = range(4)


class Surrounds(NamedTuple):
    """What a manoeuvre keeps clear of."""

    field: Clearance
    margin: float  # from its walls
    barriers: Array
    points: Array  # on bodies: x, y, the gap that it must keep, and the gap within which it leaves
    size: tuple[float, float]  # its own length and width


class Reachable(NamedTuple):
    """The poses that a robot can get to, each with its cost [m] and the index of the one before."""

    poses: Array
    costs: Array
    parents: NDArray[np.int64]


@compiled
def _intrusion(round_it: Surrounds, pose: Array) -> float:
    """How much nearer than wanted a pose is to the bodies; infinite if it is not allowed."""
    (length, width), (x, y, yaw) = round_it.size, pose
    if barrier_gap(round_it.barriers, x, y) < 0:
        return math.inf
    cos, sin, most = math.cos(yaw), math.sin(yaw), 0.0
    for point in round_it.points:
        dx, dy = point[X] - x, point[Y] - y
        along = max(abs(cos * dx + sin * dy) - length / 2, 0.0)
        across = max(abs(cos * dy - sin * dx) - width / 2, 0.0)
        gap = math.sqrt(along * along + across * across)
        if gap < point[LEAST]:
            return math.inf
        most = max(most, point[WANTED] - gap)
    return most if fits(round_it.field, x, y, yaw, length, width, round_it.margin) else math.inf


@compiled
def _spread(round_it: Surrounds, poses: Array) -> tuple[Array, NDArray[np.int64]]:
    """Dijkstra from the lattice's middle, by moves that close on no body that is already near."""
    count, first = len(poses), len(poses) // 2
    costs, parents, heap = np.full(count, math.inf), np.full(count, -1), make_heap(count)
    intrusions = np.full(count, math.nan)
    costs[first], intrusions[first] = 0.0, _intrusion(round_it, poses[first])
    size = lower(heap, 0, first, 0.0)
    while size:
        node = heap.items[0]
        size = pop(heap, size)
        place = (node // SHAPE[2] // SHAPE[1], node // SHAPE[2] % SHAPE[1], node % SHAPE[2])
        for dx, dy, turn in MOVES:
            i, j, k = place[0] + dx, place[1] + dy, place[2] + turn
            if not (0 <= i < SHAPE[0] and 0 <= j < SHAPE[1] and 0 <= k < SHAPE[2]):
                continue
            other = (i * SHAPE[1] + j) * SHAPE[2] + k
            cost = costs[node] + STEP * math.hypot(dx, dy) + TURN * abs(turn) * TURN_LEVER
            if cost < costs[other] - 1e-9:
                if math.isnan(intrusions[other]):
                    intrusions[other] = _intrusion(round_it, poses[other])
                if intrusions[other] < intrusions[node] + NOISE:
                    costs[other], parents[other] = cost, node
                    size = lower(heap, size, other, cost)
    return costs, parents


def reachable(round_it: Surrounds, start: Array) -> Reachable:
    """On a lattice in the robot's own frame, so that it can step straight back and sideways."""
    ahead, left, turns = np.indices(SHAPE).reshape(3, -1)
    spots = (ahead - STEPS + 1j * (left - STEPS)) * STEP * np.exp(1j * start[2])
    poses = start + np.column_stack([spots.real, spots.imag, (turns - TURNS) * TURN])
    return Reachable(poses, *_spread(round_it, poses))


def way_to(round_it: Surrounds, found: Reachable, end: int) -> Array:
    """The poses from the start to that one, with the lattice's zigzags cut where that is safe."""
    nodes = [end]
    while found.parents[nodes[-1]] >= 0:
        nodes.append(int(found.parents[nodes[-1]]))
    corners = found.poses[nodes[::-1]]
    pieces, at = [corners[:1]], 0
    while at < len(corners) - 1:
        for to in range(len(corners) - 1, at, -1):
            line = _line(corners[at], corners[to])
            intrusions = np.array([_intrusion(round_it, pose) for pose in line])
            if (intrusions < np.minimum.accumulate(intrusions) + NOISE).all():
                break
        pieces.append(line[1:])
        at = to
    return np.vstack(pieces)


def _line(start: Array, end: Array) -> Array:
    length = np.linalg.norm((end - start) * (1, 1, TURN_LEVER))
    return np.linspace(start, end, math.ceil(length / STRIDE) + 1)
