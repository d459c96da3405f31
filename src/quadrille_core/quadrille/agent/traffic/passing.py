"""Passing abreast in a corridor: which peers a robot can pass so, and on which side."""

from __future__ import annotations

import math
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from quadrille.agent.traffic.neighbours import SPARE_GAP, Neighbours
from quadrille.agent.traffic.peer_table import OwnState, Peer
from quadrille.agent.traffic.shared_obstacles import SharedObstacles
from quadrille.geometry import Array, Point, Pose2
from quadrille.messages.traffic import Activity, Beacon
from quadrille.navigation.corridors import (
    LEFT,
    PASSING_ENDS,
    RIGHT,
    Lane,
    corridor_at,
    directions,
    run_one_way,
    shared_rows,
    step_aside,
)
from quadrille.navigation.planning_map import PlanningMap
from quadrille.navigation.settings import settings
from quadrille.navigation.shapes import NO_BARRIERS
from quadrille.navigation.tracks import EVERYWHERE

Rows = NDArray[np.bool_]

LINGER = 1.0  # s for which a robot keeps its lane for a peer that it no longer shares one with
ABANDONED = 20.0  # s for which it negotiates instead, after lanes have failed to get it past
NEAR = 4.0  # m
WALLS_BESIDE = 2.0  # m from its route, within which an unmapped thing may be a corridor's side
PARKED = 0.1  # m off the middle of a corridor at which a standing robot is passed on its other side


class Passing:
    """The peers that a robot is passing in a corridor, and the lane that it keeps for them.

    Both robots apply one rule to their beacons, so they need not negotiate: oncoming robots keep
    right, and a faster one overtakes on the left. A standing robot takes the nearer wall.
    """

    def __init__(
        self,
        me: OwnState,
        neighbours: Neighbours,
        planning_map: PlanningMap,
        obstacles: SharedObstacles,
    ) -> None:
        self._me, self._neighbours, self._map = me, neighbours, planning_map
        self._obstacles, self._walls = obstacles, NO_BARRIERS  # the unmapped ones by its route
        self._rules = settings().passing
        self._route = np.empty((0, 3))  # its own, as x, y and heading
        self._idle = False
        self._shared: dict[str, tuple[float, Lane]] = {}  # when last, and in which of its lanes
        self._found: dict[str, tuple[Beacon, Lane | None, Rows]] = {}  # since the last review
        self._kept = self._abandoned = -math.inf  # when it last had a lane, and last gave one up
        self.lane: Lane | None = None

    @property
    def peers(self) -> list[str]:
        return sorted(name for name, (_, lane) in self._shared.items() if self._keeps(lane))

    @property
    def is_near(self) -> bool:
        """Whether one of them is too near for a change of lanes on the move."""
        peers = (self._neighbours.peers.get(name) for name in self.peers)
        return any(p and p.apart < NEAR for p in peers)

    def review(self, now: float, route: Array, idle: bool, conflicts: Collection[str]) -> None:
        """Takes its own timed route, and the peers that it comes too near for turning circles."""
        if not (conflicts or self._shared) or now - self._abandoned < ABANDONED:
            return
        self._route, self._idle, self._found = _with_headings(route), idle, {}
        self._walls = self._obstacles.near(self._route, WALLS_BESIDE)
        peers = self._neighbours.peers
        for name in {*conflicts, *self._shared} & peers.keys():
            lane, rows = self._sharing(peers[name])
            if lane and rows.any():
                self._shared[name] = (now, lane)
        self._shared = {name: it for name, it in self._shared.items() if now - it[0] <= LINGER}
        lanes = [lane for _, lane in self._shared.values()]
        self.lane = max(lanes, key=lambda lane: (lane.side, lane.narrowest), default=None)
        self._neighbours.abreast = frozenset(self.peers)
        self._kept = now if self.lane else self._kept

    def abandon(self, now: float) -> None:
        """Leaves its conflicts to negotiation for a while."""
        self._abandoned = now
        self.rest()

    def patience(self, now: float) -> float:
        """For how long to doubt a knot's word that there is no way, since knots use no lanes."""
        return 2 * ABANDONED if now - self._kept < 2 * ABANDONED else 0.0

    def rest(self) -> None:
        self._shared, self.lane, self._neighbours.abreast = {}, None, frozenset()

    def absent(self, peer: Peer) -> Rows:
        """The rows of a peer's route at which it is in another lane than this robot."""
        lane, rows = self._sharing(peer) if self.lane else (None, EVERYWHERE)
        return rows if lane and self._keeps(lane) else EVERYWHERE

    def way_aside(self, pose: Pose2) -> Array | None:
        """For an idle robot, the poses that take it out of the nearest passer's lane."""
        peers = [self._neighbours.peers[n] for n in self.peers if n in self._neighbours.peers]
        if self.lane is None or not peers:
            return None
        nearest = min(peers, key=lambda peer: math.dist(peer.beacon.pose.position, pose.position))
        heading = _heading_at(_with_headings(nearest.beacon.route), pose.position)
        if math.isnan(heading):
            return None
        lane = self.lane._replace(side=-self.lane.side)
        return step_aside(self._map.field, lane, pose, heading)

    def _keeps(self, lane: Lane) -> bool:
        return self.lane is not None and lane.side == self.lane.side

    def _sharing(self, peer: Peer) -> tuple[Lane | None, Rows]:
        """Its own lane beside that peer (for an idle robot, the passer's), and the rows abreast."""
        found = self._found.get(peer.name)
        if found is None or found[0] is not peer.beacon:
            found = self._found[peer.name] = (peer.beacon, *self._lane_and_rows(peer))
        return found[1:]

    def _lane_and_rows(self, peer: Peer) -> tuple[Lane | None, Rows]:
        me, beacon, rules = self._me, peer.beacon, self._rules
        if not peer.mobile or peer.has_the_way:
            return None, EVERYWHERE
        gap = self._neighbours.gap(peer) + SPARE_GAP + rules.sway
        wall = settings().routes.squeeze_margin + max(me.tolerance, beacon.tolerance) / 2
        apart = self._neighbours.distance(peer) + settings().negotiation.slack
        lane = Lane(
            narrowest=me.footprint.width + beacon.footprint.width + 2 * wall + gap,
            widest=2 * (self._map.room.turn + apart),
            least=(beacon.footprint.width + gap) / 2,
            most=apart / 2 + rules.sway,
            walls=self._walls,
        )
        theirs = _with_headings(beacon.route)
        if not (side := self._side(peer, lane, theirs)):
            return None, EVERYWHERE
        lane = lane._replace(side=side)
        return lane, self._rows(peer, lane, theirs)

    def _side(self, peer: Peer, lane: Lane, theirs: Array) -> int:
        mine, me, beacon = self._route, self._me, peer.beacon
        if _stands(mine) or _stands(theirs):
            parked = self._idle if _stands(mine) else beacon.activity is Activity.IDLE
            place, way = (me.position, theirs) if _stands(mine) else (beacon.pose.position, mine)
            if _stands(way) or not parked:
                return 0 if _stands(way) else RIGHT
            middle = corridor_at(self._map.field, lane, *place, _heading_at(way, place), 0.0)[2]
            return LEFT if middle < -PARKED else RIGHT
        if not run_one_way(mine, theirs):
            return RIGHT
        faster = me.speed > beacon.speed
        ahead = Pose2(*mine[0]).inverse().compose(beacon.pose).x * (1 if faster else -1)
        ratio = max(me.speed, beacon.speed) / min(me.speed, beacon.speed)
        if ratio < self._rules.overtaking or ahead < -2 * lane.most:
            return 0
        return LEFT if faster else RIGHT

    def _rows(self, peer: Peer, lane: Lane, theirs: Array) -> Rows:
        """Two that are bound for one place cannot both have it, so there they must negotiate."""
        mine, goal = self._route, self._me.goal
        moving = not (_stands(mine) or _stands(theirs))
        sense = 1 if moving and run_one_way(mine, theirs) else -1
        rows: Rows = shared_rows(self._map.field, lane, mine, theirs, sense)
        if math.dist(goal, peer.beacon.goal) < self._neighbours.distance(peer):
            rows &= np.hypot(*(theirs[:, :2] - goal).T) > PASSING_ENDS + 2 * lane.least
        return rows


def _with_headings(route: Array) -> Array:
    """Rows of x, y and heading. The headings are NaN if it hardly moves."""
    points = np.ascontiguousarray(route[:, 1:])
    return np.column_stack([points, directions(points, math.nan)])


def _stands(rows: Array) -> bool:
    return math.isnan(rows[0, 2])


def _heading_at(rows: Array, point: Point) -> float:
    return float(rows[np.hypot(*(rows[:, :2] - point).T).argmin(), 2])
