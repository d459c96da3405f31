"""Sorts a frame's returns by whether the map explains them. Most do, and cost nothing more."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.navigation.clearance import Clearance, clearance_at
from quadrille.perception.known_ground import known_span

Labels = NDArray[np.int8]

GROUND, ABOVE, BELOW = 0, 1, 2  # as the map says, higher, and lower
WALL, PEER, OBJECT, NOTHING = 3, 4, 5, 6  # a mapped wall, a robot, a known object, the distance


@dataclass(frozen=True, slots=True, eq=False)
class Returns:
    """One frame's labelled points, in the map frame."""

    origin: Array  # (3,) of the sensor
    points: Array  # (n, 3)
    labels: Labels
    surprises: int  # how many are ABOVE or BELOW


@compiled
def sift(
    points: Array, origin: Array, patches: Array, walls: Clearance, outlines: Array,
    leeway: tuple[float, float, float, float, float, float], ceiling: float, reach: float,
) -> tuple[Labels, int]:  # fmt: skip
    """Labels the returns, and counts the surprises. `outlines` (n, 2) are points on peers."""
    height, height_growth, place, place_growth, blur, peer = leeway
    labels = np.zeros(len(points), np.int8)
    surprises, last_peer = 0, 0
    for index in range(len(points)):
        x, y, z = points[index, 0], points[index, 1], points[index, 2]
        if abs(z) < height and not len(patches):
            continue
        if z > ceiling:
            labels[index] = NOTHING
            continue
        distance = math.sqrt((x - origin[0]) ** 2 + (y - origin[1]) ** 2)
        slack = place + (place_growth + blur * distance) * distance
        low, high = known_span(patches, x, y, slack) if len(patches) else (0.0, 0.0)
        play = height + height_growth * distance
        if low - play <= z <= high + play:
            continue
        if z < low < origin[2]:  # what matters is where the ray went into the ground
            share = (origin[2] - low) / (origin[2] - z)
            x, y = origin[0] + share * (x - origin[0]), origin[1] + share * (y - origin[1])
            distance *= share
            slack = place + place_growth * distance
        if distance > reach:
            labels[index] = NOTHING
        elif clearance_at(walls, x, y) < slack:  # the map counts a wide hole as a wall
            labels[index] = WALL
        else:
            labels[index] = ABOVE if z > high else BELOW
            for turn in range(len(outlines) if z > high else 0):
                k = last_peer + turn - (len(outlines) if last_peer + turn >= len(outlines) else 0)
                if (x - outlines[k, 0]) ** 2 + (y - outlines[k, 1]) ** 2 < (peer + slack) ** 2:
                    labels[index], last_peer = PEER, k
                    break
            surprises += labels[index] != PEER
    return labels, surprises


@compiled
def claim_for_bodies(points: Array, labels: Labels, bodies: Array, label: int) -> int:
    """Relabels what is inside rows of x, y, yaw, half length and half width. Says how many."""
    claimed = 0
    for body in bodies:
        cos, sin = math.cos(body[2]), math.sin(body[2])
        for index in range(len(points)):
            if labels[index] == ABOVE:
                dx, dy = points[index, 0] - body[0], points[index, 1] - body[1]
                if abs(cos * dx + sin * dy) < body[3] and abs(cos * dy - sin * dx) < body[4]:
                    labels[index] = label
                    claimed += 1
    return claimed
