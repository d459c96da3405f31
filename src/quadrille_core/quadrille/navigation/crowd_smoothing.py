"""Pulls a crowd's paths taut, so that they do not zigzag from node to node."""

from __future__ import annotations

import math

import numpy as np

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.navigation.clearance import clearance_at, segment_clear
from quadrille.navigation.one_way import SQUARE, against
from quadrille.navigation.roadmap import DIP, Nodes, node_at
from quadrille.navigation.shapes import misses_barriers
from quadrille.navigation.smoothing import SmoothingMap

SWEEPS = 6


@compiled
def _is_open(ground: SmoothingMap, a: Array, b: Array, needed: float) -> bool:
    needed = min(
        needed, clearance_at(ground.field, a[0], a[1]), clearance_at(ground.field, b[0], b[1])
    )
    return (
        segment_clear(ground.field, a[0], a[1], b[0], b[1], needed - DIP)
        and misses_barriers(ground.barriers, a[0], a[1], b[0], b[1])
        and against(ground.one_ways, a[0], a[1], b[0], b[1]) <= SQUARE
    )


@compiled
def _is_apart(
    places: Array, robot: int, begin: int, end: int, at: Array, separation: float
) -> bool:
    for other in range(len(places)):
        for slot in range(begin - 1, min(end + 1, places.shape[1]) if other != robot else 0):
            dx, dy = places[other, slot, 0] - at[0], places[other, slot, 1] - at[1]
            if dx * dx + dy * dy < separation * separation:
                return False
    return True


@compiled
def tighten(ground: SmoothingMap, paths: Nodes, places: Array, separation: float) -> None:
    """Moves each waypoint of `places` [robot, slot] toward the line between its neighbours.

    It stays in its own cell of the lattice, so that the next plan can tell which node it was.
    """
    at, slots, turn = np.empty(2), paths.shape[1], ground.room.turn
    for _ in range(SWEEPS):
        for robot in range(len(paths)):
            way, begin = places[robot], 0
            for end in range(1, slots):
                if paths[robot, end] == paths[robot, begin]:
                    continue
                before, here, after = way[max(begin - 1, 0)], way[begin], way[end]
                was = node_at(ground.roadmap, here[0], here[1])
                room = min(clearance_at(ground.field, here[0], here[1]), ground.room.comfort)
                bent = (here[0] - before[0]) * (after[0] - here[0])
                bent += (here[1] - before[1]) * (after[1] - here[1])
                for share in (1.0, 0.4):
                    if begin == 0 or was < 0 or room < turn or bent < 0:
                        break
                    for k in range(2):
                        at[k] = here[k] + share * ((before[k] + after[k]) / 2 - here[k])
                    if (
                        math.hypot(at[0] - here[0], at[1] - here[1]) > 0.01
                        and node_at(ground.roadmap, at[0], at[1]) == was
                        and clearance_at(ground.field, at[0], at[1]) >= max(room - 0.01, turn)
                        and _is_open(ground, before, at, turn)
                        and _is_open(ground, at, after, turn)
                        and _is_apart(places, robot, begin, end, at, separation)
                    ):
                        for slot in range(begin, end):
                            way[slot, 0], way[slot, 1] = at[0], at[1]
                        break
                begin = end
