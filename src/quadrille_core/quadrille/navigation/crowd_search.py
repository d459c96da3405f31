"""One robot's cheapest path through a crowd, where a collision has a price and is not forbidden.

Time runs in slots, and a path is the node at which its robot is in each. Two robots collide if
their nodes are near in the same slot or the next. Moves can then be made in the order of their
slots, however long each takes. The search is A* on safe intervals with soft obstacles, after the
SIPPS of Li, Chen, Harabor, Stuckey and Koenig's MAPF-LNS2.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.navigation.roadmap import Nodes

SLOT = 0.5  # s
GREED = 1.15  # on the heuristic
FREE_TURN = 0.8  # rad of a corner that takes no time
TURN_TIME = 0.7  # s for each radian beyond that
BEND_COST = 0.05  # s for each radian, so that of two equal ways the straighter is taken
STEP_COST = 1.03  # of a second's walking, against 1 for standing
RESTART_COST = 0.4  # s lost in speeding up again
ALIKE = 0.3  # s within which one way to a node is as good as another
BUCKET = 0.05  # s of estimated cost within which labels are taken last in, first out
BUCKETS = 8192
MOST_LABELS = 60_000
OVERHEAD = 250  # labels that a search costs as much as, before it has made any
FORFEIT = 300.0  # s for neither arriving nor going half as far as it could, lest it wait for ever


class CrowdGraph(NamedTuple):
    """The ground on which a crowd moves. Links and neighbours are in compressed rows."""

    points: Array
    link_starts: Nodes
    links: Nodes
    lengths: Array  # m of each link
    bearings: Array
    near_starts: Nodes
    near: Nodes  # the nodes at which a second robot would be too near, the node itself included
    weights: Array  # the cost of a metre at each node
    slowness: Array  # and how many times longer it takes


class Walkers(NamedTuple):
    """The robots of a crowd, a row for each."""

    starts: Nodes
    headings: Array
    goals: Nodes  # -1 for one that may end anywhere
    speeds: Array
    stakes: Array  # what a second of its delay counts for
    leaving: Array  # s charged if it moves at all
    to_go: NDArray[np.float32]  # the cost from each node to its goal, in metres


class Workspace(NamedTuple):
    """The timetable of the paths so far, and the search's memory."""

    load: NDArray[np.int16]  # [node, slot]: the collisions of a robot that is there then
    spells: NDArray[np.int16]  # of each node's load, as `_find_spells` gives them, or else STALE
    excess: NDArray[np.float32]  # [node, slot]: the least cost of being there, less the time
    visit: NDArray[np.int64]  # the search that last saw each node
    counters: NDArray[np.int64]  # searches, and labels made
    buckets: Nodes  # the last label of each
    labels: Nodes  # rows of node, slot, parent, the slot of its jump, and the next in its bucket
    values: Array  # rows of cost, the part of that for collisions, and heading


NODE, WHEN, PARENT, JUMP, NEXT = range(5)
COST, FINES, HEADING = range(3)
STALE = -1


def make_workspace(nodes: int, slots: int) -> Workspace:
    return Workspace(
        np.zeros((nodes, slots), np.int16),
        np.full((nodes, slots + 3), STALE, np.int16),
        np.empty((nodes, slots), np.float32),
        np.zeros(nodes, np.int64),
        np.zeros(2, np.int64),
        np.empty(BUCKETS, np.int32),
        np.empty((MOST_LABELS, 5), np.int32),
        np.empty((MOST_LABELS, 3)),
    )


@compiled
def book(graph: CrowdGraph, work: Workspace, path: Nodes, sign: int) -> None:
    """Enters a path in the timetable, or with a `sign` of -1 takes it out. Node -1 is nowhere."""
    load, spells, slots, begin = work.load, work.spells, len(path), 0
    for end in range(1, slots + 1):
        if end < slots and path[end] == path[begin]:
            continue
        node = path[begin]
        for k in range(graph.near_starts[node], graph.near_starts[node + 1] if node >= 0 else 0):
            near = graph.near[k]
            spells[near, 0] = STALE
            for slot in range(max(begin - 1, 0), min(end + 1, slots)):
                load[near, slot] += sign * (min(slot + 2, end) - max(slot - 1, begin))
        begin = end


@compiled
def _find_spells(load: NDArray[np.int16], spells: NDArray[np.int16], node: int) -> None:
    """The slots at which each spell of a node's load begins and ends, then one beyond all."""
    count, slots = 0, load.shape[1]
    for slot in range(slots):
        if (load[node, slot] != 0) != (count & 1):
            spells[node, count], count = slot, count + 1
    spells[node, count], spells[node, count + 1] = slots, 2 * slots
    if count & 1:
        spells[node, count + 1], spells[node, count + 2] = slots, 2 * slots


@compiled
def _clear_until(spells: NDArray[np.int16], node: int, slot: int) -> int:
    """The last slot to which a node has no load after that one."""
    k = 0
    while spells[node, k + 1] <= slot + 1:
        k += 2
    return max(int(spells[node, k]) - 1, slot)


@compiled
def collisions(load: NDArray[np.int16], path: Nodes) -> int:
    """Of a path that is not in the timetable, with those that are."""
    count = 0
    for slot in range(len(path)):
        count += load[path[slot], slot]
    return count


@compiled
def step(
    length: float, bearing: float, heading: float, slowness: float, weight: float
) -> tuple[int, float]:
    """The slots that a link takes, and its cost. Its `length` is in seconds of open floor."""
    turn = abs(bearing - heading)
    turn = min(turn, 2 * math.pi - turn)
    turning = TURN_TIME * max(turn - FREE_TURN, 0.0)
    slots = max(int((length * slowness + turning) / SLOT + 0.5), 1)
    return slots, length * weight * STEP_COST + turning + BEND_COST * turn


@compiled
def unfinished(whole: float, left: float, slots: int) -> float:
    """The cost of a path's ending with `left` of the `whole` seconds to go."""
    return left + (FORFEIT if whole - left < min(whole, slots * SLOT / 2) else 0.0)


@compiled
def search(
    graph: CrowdGraph, walkers: Walkers, work: Workspace, robot: int, price: float, bound: float,
    path: Nodes,
) -> float:  # fmt: skip
    """Fills `path`, and gives its cost in seconds without the `price` of each collision.

    The cost is infinite, and `path` untouched, if none is found that costs under `bound` in all.
    """
    load, excess, labels, values, buckets = (
        work.load, work.excess, work.labels, work.values, work.buckets,
    )  # fmt: skip
    link_starts, links, lengths, bearings = (
        graph.link_starts, graph.links, graph.lengths, graph.bearings,
    )  # fmt: skip
    weights, slowness, visit, spells = graph.weights, graph.slowness, work.visit, work.spells
    start, goal, to_go = walkers.starts[robot], walkers.goals[robot], walkers.to_go[robot]
    pace, last = 1 / walkers.speeds[robot], load.shape[1] - 1
    work.counters[0] += 1
    number, whole = work.counters[0], to_go[start] * pace
    floor = whole * 0.9
    buckets[:] = -1
    labels[0, NODE], labels[0, WHEN], labels[0, PARENT], labels[0, JUMP] = start, 0, -1, 0
    labels[0, NEXT], buckets[0], bucket, count = -1, 0, 0, 1
    values[0, COST], values[0, FINES], values[0, HEADING] = 0.0, 0.0, walkers.headings[robot]
    visit[start] = number
    _find_spells(load, spells, start)
    for slot in range(last + 1):
        excess[start, slot] = math.inf
    best, fines, winner, threshold = bound, 0.0, -1, math.inf

    while bucket < BUCKETS and bucket * BUCKET + floor < threshold:
        label = buckets[bucket]
        if label < 0:
            bucket += 1
            continue
        buckets[bucket] = labels[label, NEXT]
        node, now, cost = labels[label, NODE], labels[label, WHEN], values[label, COST]
        left, own = to_go[node] * pace, cost - now * SLOT
        if now < last and excess[node, now] < own - 1e-3:
            continue
        until = min(now, last)  # the last slot to which it can wait here, with none better off
        beyond = _clear_until(spells, node, until) + 1
        while until + 1 < beyond:  # while a node is clear, its excess only falls
            middle = (until + beyond) // 2
            until, beyond = (
                (middle, beyond) if excess[node, middle] > own - 1e-3 else (until, middle)
            )
        home = node == goal or goal < 0
        if home or until == last:
            fine = 0.0
            for slot in range(until + 1, last + 1):
                fine += price * load[node, slot]
            total = (
                cost
                + fine
                + (0.0 if home else max(last - now, 0) * SLOT + unfinished(whole, left, last))
            )
            if total < best:
                best, fines, winner = total, values[label, FINES] + fine, label
                threshold = total + (GREED - 1) * left
        if now >= last or count > MOST_LABELS - 2048:
            continue

        for k in range(link_starts[node], link_starts[node + 1] + 1):
            stays = k == link_starts[node + 1]  # while another robot comes too near
            other, heading, slots, fare = node, values[label, HEADING], 1, SLOT
            if not stays:
                other = links[k]
                slow, weight = slowness[node] + slowness[other], weights[node] + weights[other]
                slots, fare = step(lengths[k] * pace, bearings[k], heading, slow / 2, weight / 2)
                heading = bearings[k]
                fare += walkers.leaving[robot] if node == start else 0.0
            elif until == last or load[node, until + 1] == 0:
                continue
            rest, half = to_go[other] * pace, slots // 2
            if visit[other] != number:
                visit[other] = number
                for slot in range(last + 1):
                    excess[other, slot] = math.inf
                if spells[other, 0] == STALE:
                    _find_spells(load, spells, other)
            for end in range(-1, 0 if stays else last + 2, 2):
                leave = until if stays else now
                if end > 0:  # it waits only for the next node to come free
                    leave = spells[other, end] - half - 1
                    if spells[other, end] > last:
                        break
                    if leave <= now:
                        continue
                if leave > min(until, last - 1):
                    break
                jump, there = leave + half + 1, leave + slots
                reached = cost + (leave - now) * SLOT + fare
                reached += RESTART_COST if leave > now and not stays else 0.0
                if reached + rest >= best:
                    break
                fine = 0.0
                for slot in range(leave + 1, min(there, last) + 1):
                    fine += price * load[node if slot < jump else other, slot]
                reached += fine
                spare, slot = reached - there * SLOT, min(there, last)
                if reached + rest >= best or excess[other, slot] < spare + ALIKE:
                    continue
                row = excess[other, slot : _clear_until(spells, other, slot) + 1]
                for later in range(len(row)):
                    row[later] = min(row[later], np.float32(spare))
                place = min(max(int((reached + GREED * rest - floor) / BUCKET), 0), BUCKETS - 1)
                labels[count, NODE], labels[count, WHEN] = other, there
                labels[count, PARENT], labels[count, JUMP] = label, jump
                labels[count, NEXT], buckets[place] = buckets[place], count
                values[count, COST], values[count, HEADING] = reached, heading
                values[count, FINES] = values[label, FINES] + fine
                bucket, count = min(bucket, place), count + 1

    work.counters[1] += count + OVERHEAD
    if winner < 0:
        return math.inf
    end = last + 1
    while winner >= 0:
        jump = min(labels[winner, JUMP], end)
        for slot in range(jump, end):
            path[slot] = labels[winner, NODE]
        end, winner = jump, labels[winner, PARENT]
    return best - fines
