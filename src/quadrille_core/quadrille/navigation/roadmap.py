"""The graph that routes are searched on: a lattice whose nodes shift to fit between walls."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.navigation.clearance import Clearance, clearance_at, segment_clear
from quadrille.navigation.shapes import misses_barriers

Nodes = NDArray[np.int32]

# The eight neighbours come first, then the knight's moves that straighten diagonal routes.
DIRECTIONS = np.array(
    [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
    + [(x, y) for x in (-2, -1, 1, 2) for y in (-2, -1, 1, 2) if abs(x) != abs(y)]
)
NEAR_DIRECTIONS = 8
LINK_CELLS = 3  # how far, in cells, a start or goal looks for nodes
RIDGE_BEND = 0.5  # by which the slope of clearance falls across a ridge
NECK = 0.1  # m by which a narrow passage may tighten between two nodes
DIP = 0.012  # m by which an edge may come nearer a wall than its ends do


class Room(NamedTuple):
    """The clearances, in metres, that one footprint's centre needs."""

    squeeze: float  # to pass lengthways
    turn: float  # to turn on the spot
    comfort: float  # kept wherever there is room


class Roadmap(NamedTuple):
    """The graph on which routes are searched, with at most one node in each lattice cell."""

    points: Array  # (n, 2)
    clearance: Array  # (n,)
    links: Nodes  # (n, 16) neighbours, or -1
    cells: Nodes  # [row, column] of the node in each lattice cell, or -1
    x: float  # of the lattice's corner
    y: float
    spacing: float


def build_roadmap(field: Clearance, room: Room, spacing: float) -> Roadmap:
    corners = max(round(spacing / field.step), 1)
    cells, points, clearance = _place_nodes(field, room, corners)
    links = _link_nodes(field, room, cells, points, clearance)
    x, y = field.x - field.step / 2, field.y - field.step / 2
    return Roadmap(points, clearance, links, cells, x, y, corners * field.step)


@compiled
def _on_ridge(field: Clearance, x: float, y: float) -> bool:
    """Whether a point lies midway between two walls."""
    here, step = clearance_at(field, x, y), field.step
    for dx, dy in ((step, 0.0), (0.0, step), (step, step), (step, -step)):
        a, b = clearance_at(field, x + dx, y + dy), clearance_at(field, x - dx, y - dy)
        if here >= max(a, b) - 1e-6 and 2 * here - a - b > RIDGE_BEND * step:
            return True
    return False


@compiled
def _place_nodes(field: Clearance, room: Room, corners: int) -> tuple[Nodes, Array, Array]:
    """In each cell, the most central of its roomiest points; where room is short, on a ridge."""
    values = field.values
    cells = np.full((-(-values.shape[0] // corners), -(-values.shape[1] // corners)), -1, np.int32)
    points, clearance = np.empty((cells.size, 2)), np.empty(cells.size)
    count = 0
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            best, r, c = -math.inf, 0, 0
            for i in range(row * corners, min((row + 1) * corners, values.shape[0])):
                for j in range(column * corners, min((column + 1) * corners, values.shape[1])):
                    off = abs(i % corners - corners // 2) + abs(j % corners - corners // 2)
                    score = min(values[i, j], room.comfort) - 1e-4 * off
                    if score <= best or values[i, j] < room.squeeze:
                        continue
                    x, y = field.x + j * field.step, field.y + i * field.step
                    if values[i, j] >= room.turn or _on_ridge(field, x, y):
                        best, r, c = score, i, j
            if best == -math.inf:
                continue
            x, y = field.x + c * field.step, field.y + r * field.step
            cells[row, column] = count
            points[count, 0], points[count, 1], clearance[count] = x, y, values[r, c]
            count += 1
    return cells, points[:count].copy(), clearance[:count].copy()


@compiled
def _through_a_neck(field: Clearance, p: Array, q: Array) -> bool:
    """Whether the middle of an edge has a wall on either side, and not just a corner on one."""
    x, y, dx, dy = (p[0] + q[0]) / 2, (p[1] + q[1]) / 2, q[0] - p[0], q[1] - p[1]
    scale = 2 * NECK / math.hypot(dx, dy)
    left = clearance_at(field, x - dy * scale, y + dx * scale)
    right = clearance_at(field, x + dy * scale, y - dx * scale)
    return max(left, right) < clearance_at(field, x, y)


@compiled
def _link_nodes(
    field: Clearance, room: Room, cells: Nodes, points: Array, clearance: Array
) -> Nodes:
    links = np.full((len(points), len(DIRECTIONS)), -1, np.int32)
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            a = cells[row, column]
            for k in range(len(DIRECTIONS) if a >= 0 else 0):
                r, c = row + DIRECTIONS[k, 1], column + DIRECTIONS[k, 0]
                if 0 <= r < cells.shape[0] and 0 <= c < cells.shape[1] and cells[r, c] >= 0:
                    b = cells[r, c]
                    p, q = points[min(a, b)], points[max(a, b)]  # so that a link runs both ways
                    needed = min(clearance[a], clearance[b], room.turn) - DIP
                    narrow = needed < room.turn - DIP
                    if k < NEAR_DIRECTIONS and (narrow or _through_a_neck(field, p, q)):
                        needed = max(needed - NECK, room.squeeze - DIP)
                    if segment_clear(field, p[0], p[1], q[0], q[1], needed):
                        links[a, k] = b
    return links


@compiled
def node_at(roadmap: Roadmap, x: float, y: float) -> int:
    """The node in the cell that holds that point, or -1."""
    row = math.floor((y - roadmap.y) / roadmap.spacing)
    column = math.floor((x - roadmap.x) / roadmap.spacing)
    if 0 <= row < roadmap.cells.shape[0] and 0 <= column < roadmap.cells.shape[1]:
        return int(roadmap.cells[row, column])
    return -1


@compiled
def nodes_linked_to(
    roadmap: Roadmap, field: Clearance, room: Room, barriers: Array, x: float, y: float
) -> Nodes:
    """The nearby nodes that a straight line joins to a start or a goal."""
    here = min(clearance_at(field, x, y), room.turn)
    found = np.empty((2 * LINK_CELLS + 1) ** 2, np.int32)
    count = 0
    for row in range(-LINK_CELLS, LINK_CELLS + 1):
        for column in range(-LINK_CELLS, LINK_CELLS + 1):
            node = node_at(roadmap, x + column * roadmap.spacing, y + row * roadmap.spacing)
            if node < 0:
                continue
            px, py = roadmap.points[node, 0], roadmap.points[node, 1]
            far = math.hypot(px - x, py - y) > 2 * roadmap.spacing
            if far and here >= room.turn:
                continue
            needed = max(min(here, roadmap.clearance[node]) - 2 * DIP, field.step)
            if segment_clear(field, x, y, px, py, needed) and misses_barriers(
                barriers, x, y, px, py
            ):
                found[count] = node
                count += 1
    return found[:count].copy()
