"""A knot's moves as legs that wait for each other, so that no clock and no timing is needed."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from quadrille.geometry import Array, Point
from quadrille.messages.traffic import Leg
from quadrille.navigation.astar import cheapest_path, trace
from quadrille.navigation.clearance import clearances
from quadrille.navigation.dependencies import earlier_nearby, ordered_legs
from quadrille.navigation.knots import ANYWHERE, Move, Puzzle, keep_outs, make_puzzle, spread, untie
from quadrille.navigation.planning_map import PlanningMap
from quadrille.navigation.roadmap import NEAR_DIRECTIONS, Nodes
from quadrille.navigation.routing import untimed
from quadrille.navigation.settings import settings
from quadrille.navigation.shapes import barrier_gaps
from quadrille.navigation.smoothing import SmoothingMap, straighten
from quadrille.navigation.tracks import pack

LEG_LENGTH = 0.6  # m at most, so that one robot can follow close behind another
REGIONS = (5.0, 15.0, 40.0)  # m round the members that is searched, in turn
BESIDE = 1.5  # m round each member's way to its goal that is searched too
LEAVING = 7.0  # m from every start and waiting place, beyond which a member is on its own again
THOROUGH = 25_000  # sweeps of the region, times the square of the members, after which it gives up
CLOSEST_GOALS = 0.75  # share of the separation
TAPER = 0.03  # m less clearance than a neighbouring node has


@dataclass(frozen=True)
class Member:
    """A robot in a knot: where it is, and where it wants to be."""

    robot: str
    position: Point
    goal: Point
    idle: bool


def plan_jointly(
    planning_map: PlanningMap,
    members: Sequence[Member],
    barriers: Array,
    separation: float,
    seed: int,
) -> tuple[tuple[Leg, ...], tuple[str, ...]]:
    """The legs that untie a knot, and the members whose goals had to be given up for it."""
    barred = barrier_gaps(barriers, planning_map.roadmap.points) < 0
    weights = np.where(barred, math.inf, planning_map.weights)
    ways = [_way(planning_map, weights, barriers, member) for member in members]
    aimless = _aimless(members, ways, separation)
    near = _distances(planning_map, members, ways)
    usable = weights < math.inf
    regions = [usable & (near[0] < radius) | usable & (near[1] < BESIDE) for radius in REGIONS]
    regions = [
        new for old, new in zip([~usable, *regions], regions, strict=False) if (old != new).any()
    ]
    concessions = ((given_up, False) for given_up in _concessions(members, aimless))
    for attempt, (given_up, tight) in enumerate([(set(), False), (set(), True), *concessions]):
        for region in regions if attempt == 0 else regions[:2][-1:]:
            free = aimless | given_up
            puzzle, places = _puzzle(planning_map, region, barriers, members, free, separation)
            puzzle = _tightened(planning_map, puzzle) if tight else puzzle
            effort = min(settings().knots.effort, THOROUGH * len(puzzle.points) * len(members) ** 2)
            solved, moves = untie(puzzle, places, seed, effort if attempt == 0 else effort // 4)
            if solved:
                paths = _paths(planning_map, weights, barriers, puzzle, places, moves)
                names = [members[robot].robot for robot, _ in moves]
                waiting = [
                    path[-1]
                    for path, (robot, node) in zip(paths, moves, strict=True)
                    if node != puzzle.goals[robot]
                ]
                scene = np.array([*(member.position for member in members), *waiting])
                legs = _legs(names, paths, scene, separation)
                return legs, tuple(members[i].robot for i in sorted(given_up))
    return (), tuple(member.robot for member in members)


def _way(
    planning_map: PlanningMap, weights: Array, barriers: Array, member: Member
) -> Nodes | None:
    first = planning_map.exits(member.position, barriers)
    last = planning_map.entries(member.goal, barriers)
    points, links = planning_map.roadmap.points, planning_map.roadmap.links
    return cheapest_path(points, links, weights, member.position, first, member.goal, last)


def _aimless(
    members: Sequence[Member], ways: Sequence[Nodes | None], separation: float
) -> set[int]:
    """Members that only make room this time: their goal is cut off, or another wants it more."""
    aimless = {i for i, way in enumerate(ways) if way is None}
    ranked = sorted(
        range(len(members)),
        key=lambda i: (members[i].idle, math.dist(members[i].position, members[i].goal)),
    )
    for a, b in itertools.combinations(ranked, 2):
        shared = math.dist(members[a].goal, members[b].goal) < CLOSEST_GOALS * separation
        if shared and a not in aimless:
            aimless.add(b)
    return aimless


def _concessions(members: Sequence[Member], aimless: set[int]) -> Iterator[set[int]]:
    """Whose goals to give up, mildest first: the idle's, one worker's, all but one's."""
    idle = {i for i, member in enumerate(members) if member.idle} - aimless
    working = sorted(set(range(len(members))) - idle - aimless, reverse=True)
    if idle and working:
        yield idle
    if len(working) > 1:
        yield from (idle | {i} for i in working[:4])
    if len(working) > 2:
        yield from (idle | set(working) - {i} for i in working[:4])


def _distances(
    planning_map: PlanningMap, members: Sequence[Member], ways: Sequence[Nodes | None]
) -> Array:
    """From each node to the nearest member, and to the nearest of their ways."""
    points = planning_map.roadmap.points
    starts = np.array([member.position for member in members])
    on_ways = np.vstack([starts, *(points[way] for way in ways if way is not None)])
    to_ways = cKDTree(on_ways).query(points, distance_upper_bound=BESIDE)[0]
    return np.array([cKDTree(starts).query(points)[0], to_ways])


def _puzzle(
    planning_map: PlanningMap,
    region: NDArray[np.bool_],
    barriers: Array,
    members: Sequence[Member],
    free: set[int],
    separation: float,
) -> tuple[Puzzle, Nodes]:
    """The region's roadmap, with a node more for each start and each goal."""
    nodes = np.flatnonzero(region)
    number = np.full(len(region) + 1, -1)  # the extra entry answers for a missing link
    number[nodes] = np.arange(len(nodes))
    links = number[planning_map.roadmap.links[nodes, :NEAR_DIRECTIONS]]
    edges = [np.column_stack([np.nonzero(links >= 0)[0], links[links >= 0]])]
    extra: list[Point] = []

    def add(point: Point) -> int:
        for way, ends in ((1, planning_map.exits), (-1, planning_map.entries)):
            linked = number[ends(point, barriers)]
            linked = linked[linked >= 0]
            pairs = np.column_stack([np.full(len(linked), len(nodes) + len(extra)), linked])
            edges.append(pairs[:, ::way])
        extra.append(point)
        return len(nodes) + len(extra) - 1

    places = np.array([add(member.position) for member in members], np.int32)
    goals = np.full(len(members), ANYWHERE, np.int32)
    for i, member in enumerate(members):
        if i not in free:
            is_there = math.dist(member.position, member.goal) < 0.02
            goals[i] = places[i] if is_there else add(member.goal)
    points = np.vstack([planning_map.roadmap.points[nodes], extra])
    roomy = np.concatenate([~planning_map.narrow[nodes], np.zeros(len(extra), bool)])
    return make_puzzle(points, np.vstack(edges), roomy, goals, separation), places


def _tightened(planning_map: PlanningMap, puzzle: Puzzle) -> Puzzle:
    """The puzzle for robots that walk by each other lengthways, and wait in narrow passages too.

    They do not wait where the room tapers, as it does into a corner.
    """
    room, footprint = clearances(planning_map.field, puzzle.points), planning_map.footprint
    most = room.copy()
    np.maximum.at(most, np.repeat(np.arange(len(room)), np.diff(puzzle.starts)), room[puzzle.links])
    roomy = puzzle.roomy | (room > most - TAPER)
    spared = footprint.radius - footprint.width / 2 + settings().negotiation.slack / 2
    return puzzle._replace(roomy=roomy, passing=puzzle.separation - spared)


def _paths(
    planning_map: PlanningMap,
    weights: Array,
    barriers: Array,
    puzzle: Puzzle,
    places: Nodes,
    moves: list[Move],
) -> list[Array]:
    places, paths = places.copy(), []
    field, roadmap, room = planning_map.field, planning_map.roadmap, planning_map.room
    for robot, node in moves:
        spread(puzzle, places, robot, node)
        x, y, radius = keep_outs(puzzle, places, robot).T
        discs = np.column_stack([x, y, np.zeros((len(x), 3)), radius.clip(max=puzzle.passing)])
        shunned = np.vstack([barriers, discs])
        ground = SmoothingMap(field, roadmap, room, weights, shunned, planning_map.one_ways)
        way = untimed(puzzle.points[trace(puzzle.parent, node)])
        paths.append(straighten(ground, way, pack(()), 0.0)[:, :2])
        places[robot] = node
    return paths


def _legs(
    robots: Sequence[str], paths: Sequence[Array], scene: Array, separation: float
) -> tuple[Leg, ...]:
    """Each leg waits for the earlier legs of others that pass near it."""
    pieces = [
        (robot, np.array([a + (b - a) * k / parts, a + (b - a) * (k + 1) / parts]))
        for robot, path in zip(robots, paths, strict=True)
        for a, b in itertools.pairwise(path)
        for parts in [math.ceil(math.dist(a, b) / LEG_LENGTH)]
        for k in range(parts)
    ]
    if not pieces:
        return ()
    lines = np.array([path for _, path in pieces])
    earlier: list[list[int]] = [[] for _ in pieces]
    for later, before in earlier_nearby(lines, separation).tolist():
        earlier[later].append(before)
    needed = cKDTree(scene).query(lines[:, 0])[0] < LEAVING
    has_later: set[str] = set()
    for i in reversed(range(len(pieces))):
        if needed[i] or pieces[i][0] in has_later:
            needed[[i, *earlier[i]]] = True
            has_later.add(pieces[i][0])
    owners = [pieces[i][0] for i in np.flatnonzero(needed)]
    return ordered_legs(owners, lines[needed], separation, np.zeros(len(owners)))
