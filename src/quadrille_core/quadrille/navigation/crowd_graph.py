"""A crowd's problem as the searches take it: the roadmap in its reach, and each robot's aim."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from quadrille.geometry import Array, Point, Pose2
from quadrille.navigation.astar import costs_from
from quadrille.navigation.crowd_search import SLOT, CrowdGraph, Walkers
from quadrille.navigation.joint_plans import CLOSEST_GOALS
from quadrille.navigation.planning_map import PlanningMap
from quadrille.navigation.roadmap import NEAR_DIRECTIONS, Nodes
from quadrille.navigation.settings import settings

LONGEST_LINK = 1.5  # spacings from a start or a goal to a node
THERE = 0.02  # m from its goal, within which a robot need not move
OWN_NODE = 0.25  # m from its start or goal within which a route counts as at that node
FAR = 1e4  # m to go from a node that has no way to the goal


@dataclass(frozen=True, eq=False)
class Walker:
    """A robot in a crowd."""

    robot: str
    start: Pose2
    goal: Point
    speed: float
    idle: bool
    stake: float  # what a second of its delay counts for
    route: Array  # that it meant to take from its start


def places_at(route: Array, times: Array) -> Array:
    """Where a timed route is at each of those times."""
    return np.column_stack([np.interp(times, route[:, 0], route[:, k]) for k in (1, 2)])


class CrowdProblem:
    """The graph and the walkers. After the lattice's nodes come the starts, and then the goals."""

    def __init__(
        self, planning_map: PlanningMap, weights: Array, barriers: Array,
        members: Sequence[Walker], separation: float,
    ) -> None:  # fmt: skip
        self._map, self._weights, self._barriers = planning_map, weights, barriers
        self._members, self._separation = members, separation
        roadmap, rules = planning_map.roadmap, settings().crowds
        self._own = [member.start.position for member in members]  # the nodes that it adds
        reach = max(member.speed for member in members) * rules.horizon
        in_reach = cKDTree(self._own).query(roadmap.points, distance_upper_bound=reach)[0]
        self._nodes = nodes = np.flatnonzero((in_reach < math.inf) & (weights < math.inf))
        self._number = np.full(len(weights) + 1, -1)  # the extra entry answers for a missing link
        self._number[nodes] = np.arange(len(nodes))
        links = self._number[roadmap.links[nodes, :NEAR_DIRECTIONS]]
        self._edges = [np.column_stack([np.nonzero(links >= 0)[0], links[links >= 0]])]
        self.cut_off: list[str] = []  # the members that have no way to their goals
        starts = np.arange(len(nodes), len(nodes) + len(members), dtype=np.int32)
        goals, to_go = self._aims(starts)
        self.graph = self._graph(starts, goals)
        self.walkers = Walkers(
            starts,
            np.array([math.remainder(member.start.yaw, math.tau) for member in members]),
            goals,
            np.array([member.speed for member in members]),
            np.array([member.stake for member in members]),
            np.where(goals == starts, rules.disturbance, 0.0),
            np.ascontiguousarray(to_go[:, : len(self.graph.points)]),
        )
        corner, spacing = (roadmap.x, roadmap.y), roadmap.spacing
        self._cells = cKDTree(
            ((roadmap.points[nodes] - corner) // spacing + 0.5) * spacing + corner
        )

    def nodes_at(self, places: Array) -> Nodes:
        """The lattice's nodes whose cells hold those places, or are nearest."""
        return np.asarray(self._cells.query(places)[1], np.int32)

    def meant(self) -> Nodes:
        """The nodes along each member's route, slot by slot from the earliest time in any."""
        members, walkers, points = self._members, self.walkers, self.graph.points
        first, last = min(m.route[0, 0] for m in members), max(m.route[-1, 0] for m in members)
        times = np.arange(first, last + 2 * SLOT, SLOT)
        meant = np.empty((len(members), len(times)), np.int32)
        for row, member, start, goal in zip(
            meant, members, walkers.starts, walkers.goals, strict=True
        ):
            places = places_at(member.route, times)
            row[:] = self.nodes_at(places)
            near = np.maximum(np.hypot(*(places - points[row]).T), OWN_NODE)
            row[np.logical_and.accumulate(np.hypot(*(places - points[start]).T) < near)] = start
            if goal >= 0:
                row[np.hypot(*(places - points[goal]).T) < near] = goal
        return meant

    def _aims(self, starts: Nodes) -> tuple[Nodes, NDArray[np.float32]]:
        """Each member's goal, and its cost from each node. One goal goes to the nearest worker."""
        members, nodes, planning_map = self._members, self._nodes, self._map
        points = planning_map.roadmap.points
        inward = np.ascontiguousarray(planning_map.inward_links[:, :NEAR_DIRECTIONS])
        goals, taken = np.full(len(members), -1, np.int32), list[Point]()
        to_go = np.zeros((len(members), len(nodes) + 2 * len(members)), np.float32)
        to_go[:, len(nodes) :] = math.inf  # no robot passes through another's own nodes
        needs = [(m.idle, math.dist(m.start.position, m.goal), i) for i, m in enumerate(members)]
        for _, distance, i in sorted(needs):
            here, goal = members[i].start.position, members[i].goal
            first = self._closest(here, planning_map.exits(here, self._barriers))
            last = self._closest(goal, planning_map.entries(goal, self._barriers))
            self._join(starts[i], first, 1)
            costs = costs_from(points, inward, self._weights, goal, last)
            whole = (costs[first] + np.hypot(*(points[first] - here).T)).min(initial=math.inf)
            to_go[i, starts[i]] = 0.0
            if distance >= THERE and whole == math.inf:
                self.cut_off.append(members[i].robot)
                continue
            to_go[i, : len(nodes)] = np.minimum(costs[nodes], FAR)
            to_go[i, starts[i]] = whole if distance >= THERE else 0.0
            if any(math.dist(goal, other) < CLOSEST_GOALS * self._separation for other in taken):
                to_go[i] = np.maximum(to_go[i] - 2 * self._separation, 0.0)  # it waits near by
                continue
            taken.append(goal)
            goals[i] = starts[i] if distance < THERE else len(nodes) + len(self._own)
            self._own += [goal] * (distance >= THERE)
            self._join(goals[i], last, -1)
            to_go[i, goals[i]] = 0.0
        return goals, to_go

    def _closest(self, point: Point, linked: Nodes) -> Nodes:
        roadmap, linked = self._map.roadmap, linked[self._weights[linked] < math.inf]
        lengths = np.hypot(*(roadmap.points[linked] - point).T)
        longest = max(LONGEST_LINK * roadmap.spacing, lengths.min(initial=math.inf))
        return np.compress(lengths <= longest, linked)

    def _join(self, node: int, linked: Nodes, way: int) -> None:
        """Links a node of its own to those of the roadmap or, with a `way` of -1, from them."""
        inside = self._number[linked][self._number[linked] >= 0]
        self._edges.append(np.column_stack([np.full(len(inside), node), inside])[:, ::way])

    def _graph(self, starts: Nodes, goals: Nodes) -> CrowdGraph:
        planning_map, nodes = self._map, self._nodes
        points = np.vstack([planning_map.roadmap.points[nodes], self._own])
        link_starts, pairs = _compressed(np.vstack(self._edges), len(points))
        steps = (points[pairs[:, 1]] - points[pairs[:, 0]]) @ np.array([1, 1j])
        near = cKDTree(points).query_pairs(self._separation, output_type="ndarray")
        fit = np.isin(near, starts).all(axis=1) | np.isin(near, goals).all(axis=1)  # as they are
        itself = np.arange(len(points)).repeat(2).reshape(-1, 2)
        near = np.vstack([near[~fit], near[~fit, ::-1], itself])
        near_starts, near = _compressed(near, len(points))
        usual = float(np.median([member.speed for member in self._members]))
        slowness = usual / planning_map.top_speeds(points[: len(nodes)], usual)
        narrow = max(usual / settings().routes.narrow_speed, 1.0)
        plain = np.ones(len(self._own))
        return CrowdGraph(
            points,
            link_starts,
            np.ascontiguousarray(pairs[:, 1]),
            np.abs(steps),
            np.angle(steps),
            near_starts,
            np.ascontiguousarray(near[:, 1]),
            np.concatenate([np.maximum(self._weights[nodes], slowness), plain]),
            np.concatenate([np.where(planning_map.narrow[nodes], narrow, 1.0) * slowness, plain]),
        )


def _compressed(pairs: NDArray[np.integer], count: int) -> tuple[Nodes, Nodes]:
    """Where each node's pairs start, and the pairs in the order of their first nodes."""
    pairs = pairs[np.argsort(pairs[:, 0], kind="stable")].astype(np.int32)
    return np.searchsorted(pairs[:, 0], np.arange(count + 1)).astype(np.int32), pairs
