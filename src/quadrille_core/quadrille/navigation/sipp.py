"""Safe-interval path planning (Phillips and Likhachev): the earliest way through moving peers.

A state is a node and one of the intervals in which no peer is near it. The start and the goal are
two extra nodes, after the roadmap's own.
"""

from __future__ import annotations

import heapq
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array, Point
from quadrille.jit import compiled
from quadrille.navigation.roadmap import Nodes, Roadmap
from quadrille.navigation.tracks import Tracks, is_absent, position_at

Bits = NDArray[np.uint64]

SLOT = 0.25  # s of time in each bit of a node's timetable
WORDS = 4
SLOTS = 64 * WORDS  # the last slot stands for all later time
ALL = np.uint64(2**64 - 1)
INTERVALS = 8  # kept for each node
GREED = 1.03  # on the heuristic: far fewer states, for a route at most this much slower
RESTART_TIME = 0.4  # s lost in speeding up again after a wait
FREE_TURN = 0.8  # rad of a corner that costs no time
TURN_TIME = 0.6  # s for each radian beyond that


class Query(NamedTuple):
    """One search for a way through moving peers: its start, its goal and its deadline."""

    start: Point
    time: float  # at which the robot is there
    heading: float
    first: Nodes
    goal: Point
    last: Nodes
    speed: float
    within: float  # 0 to reach the goal; else to end on any node this near it, out of peers' way
    deadline: float


@compiled
def _mark(
    table: Bits, roadmap: Roadmap, query: Query, at: Point, radius: float, begin: float, end: float
) -> None:
    """Nodes within `radius` of a point are unsafe from `begin` to `end`."""
    low, high = min(max(int(begin / SLOT + 0.5), 0), SLOTS - 2), SLOTS - 1
    if end < math.inf:
        high = min(int(end / SLOT - 0.5), SLOTS - 2)
    high, size, cells, points = max(high, low), roadmap.spacing, roadmap.cells, roadmap.points
    x, y = at[0] - roadmap.x, at[1] - roadmap.y
    top, right = int((y + radius) / size) + 1, int((x + radius) / size) + 1
    for word in range(low >> 6, (high >> 6) + 1):
        mask = ALL << np.uint64(max(low - 64 * word, 0))
        mask &= ALL >> np.uint64(max(64 * word + 63 - high, 0))
        for row in range(max(int((y - radius) / size), 0), min(top, cells.shape[0])):
            for column in range(max(int((x - radius) / size), 0), min(right, cells.shape[1])):
                node = cells[row, column]
                if node >= 0:
                    dx, dy = points[node, 0] - at[0], points[node, 1] - at[1]
                    if dx * dx + dy * dy < radius * radius:
                        table[node, word] |= mask
        for node, point in ((len(points), query.start), (len(points) + 1, query.goal)):
            if (point[0] - at[0]) ** 2 + (point[1] - at[1]) ** 2 < radius * radius:
                table[node, word] |= mask


@compiled
def _timetable(roadmap: Roadmap, query: Query, tracks: Tracks, margin: float) -> Bits:
    """For each node, a bit for each slot in which a peer is near. The margin grows with time."""
    table = np.zeros((len(roadmap.points) + 2, WORDS), np.uint64)
    for k in range(len(tracks.parks)):
        route = tracks.rows[tracks.starts[k] : tracks.starts[k + 1]]
        at, since, time, separation = position_at(route, 0.0), 0.0, 0.0, tracks.separations[k]
        absent = tracks.absent[tracks.starts[k] : tracks.starts[k + 1]]
        while True:
            time += SLOT / 2
            there = position_at(route, time)
            over = time > route[-1, 0]
            if over or math.hypot(there[0] - at[0], there[1] - at[1]) > 0.2:
                end = math.inf if over and tracks.parks[k] else time + min(margin, time / 4)
                begin = since - min(margin, since / 4)
                if not is_absent(route, absent, since):
                    _mark(table, roadmap, query, at, separation, begin, end)
                at, since = there, time - SLOT
            if over:
                if tracks.parks[k] and not is_absent(route, absent, time):
                    _mark(table, roadmap, query, at, separation, since - margin, math.inf)
                break
    return table


@compiled
def _read_intervals(bits: Bits, intervals: NDArray[np.float32]) -> int:
    """Fills `intervals` with the safe (begin, end) times in one node's bits, and counts them."""
    count, begin, slot = 0, 0, 0
    while slot < SLOTS:
        word = bits[slot >> 6] >> np.uint64(slot & 63)
        if word == 0:
            slot = (slot | 63) + 1
            continue
        if word & np.uint64(1):
            if slot > begin and count < INTERVALS - 1:
                intervals[count, 0], intervals[count, 1] = begin * SLOT, slot * SLOT
                count += 1
            begin = slot + 1
        slot += 1
    if begin < SLOTS:
        intervals[count, 0], intervals[count, 1] = begin * SLOT, math.inf
        count += 1
    return count


@compiled
def earliest_way(
    roadmap: Roadmap,
    slowness: Array,
    to_go: NDArray[np.float32],
    query: Query,
    tracks: Tracks,
    margin: float,
) -> Array:
    """Waypoints of x, y, arrival and departure that end where the robot can stay; none if no way.

    `slowness` multiplies the time that a metre takes at each node, and is infinite on closed ones.
    """
    start, goal = len(roadmap.points), len(roadmap.points) + 1
    points = np.concatenate((roadmap.points, np.array([query.start, query.goal])))
    table = _timetable(roadmap, query, tracks, margin)
    for slot in range(int(query.time / SLOT) + 3):  # it is there already, safe or not
        table[start, slot >> 6] &= ~(np.uint64(1) << np.uint64(slot & 63))
    counts = np.full(goal + 1, -1, np.int8)
    intervals = np.empty((goal + 1, INTERVALS, 2), np.float32)
    arrival = np.empty((goal + 1, INTERVALS))  # negative once a state is closed
    departure = np.empty((goal + 1, INTERVALS), np.float32)  # from the parent
    heading = np.empty((goal + 1, INTERVALS), np.float32)
    parent = np.empty((goal + 1, INTERVALS), np.int32)
    is_last = np.zeros(goal + 1, np.bool_)
    is_last[query.last] = query.within == 0
    direct = math.hypot(query.start[0] - query.goal[0], query.start[1] - query.goal[1])
    is_last[start] = query.within == 0 and direct < min(roadmap.spacing, 0.2)
    counts[start] = _read_intervals(table[start], intervals[start])
    arrival[start] = math.inf
    arrival[start, 0], heading[start, 0], parent[start, 0] = query.time, query.heading, -1
    start_to_go = math.inf
    for node in query.first:
        start_to_go = min(start_to_go, to_go[node])
    frontier = [(0.0, start * INTERVALS)]
    while frontier:
        _, state = heapq.heappop(frontier)
        node, k = state // INTERVALS, state % INTERVALS
        time, until = arrival[node, k], intervals[node, k, 1]
        if time < 0:
            continue
        arrival[node, k] = -time - 1
        left = 0.0 if node == goal else start_to_go if node == start else to_go[node]
        if until == math.inf and (node == goal or (query.within > 0 and left <= query.within)):
            return _waypoints(points, arrival, departure, parent, state)
        if node == goal:
            continue
        others = query.first if node == start else roadmap.links[node]
        for i in range(len(others) + int(is_last[node])):
            other = others[i] if i < len(others) else goal
            if other < 0 or (other != goal and slowness[other] == math.inf):
                continue
            if counts[other] < 0:
                counts[other] = _read_intervals(table[other], intervals[other])
                arrival[other] = math.inf
            elif counts[other] == 1 and arrival[other, 0] <= time:
                continue
            dx, dy = points[other, 0] - points[node, 0], points[other, 1] - points[node, 1]
            length = math.sqrt(dx * dx + dy * dy)
            pace = slowness[other] if other < start else slowness[node] if node < start else 1.0
            walk = length * pace / query.speed
            if counts[other] == 1 and arrival[other, 0] <= time + walk:
                continue
            direction = math.atan2(dy, dx) if length > 0.03 else heading[node, k]
            turn = abs((direction - heading[node, k] + math.pi) % (2 * math.pi) - math.pi)
            walk += TURN_TIME * max(turn - FREE_TURN, 0.0)
            rest = 0.0 if other == goal else GREED * max(to_go[other] - query.within, 0.0)
            for j in range(counts[other]):
                leave = max(time, intervals[other, j, 0] - walk / 2)
                if leave + walk / 2 > until:
                    break
                reached = leave + walk + min(leave - time, RESTART_TIME)
                if reached >= min(intervals[other, j, 1], arrival[other, j]):
                    continue
                if reached + rest / GREED / query.speed <= query.deadline:
                    arrival[other, j], departure[other, j] = reached, leave
                    heading[other, j], parent[other, j] = direction, state
                    heapq.heappush(frontier, (reached + rest / query.speed, other * INTERVALS + j))
    return np.empty((0, 4))


@compiled
def _waypoints(
    points: Array, arrival: Array, departure: NDArray[np.float32], parent: Nodes, state: int
) -> Array:
    rows = []
    leave = -1.0
    while state >= 0:
        node, k = state // INTERVALS, state % INTERVALS
        time = -arrival[node, k] - 1
        rows.append((points[node, 0], points[node, 1], time, max(leave, time)))
        leave, state = float(departure[node, k]), parent[node, k]
    return np.array(rows[::-1])
