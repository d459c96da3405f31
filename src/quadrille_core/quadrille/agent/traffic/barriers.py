"""What routes must go round for now: closed zones, and bodies that will not move."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from quadrille.agent.traffic.journey import Journey
from quadrille.agent.traffic.lookout import Lookout
from quadrille.agent.traffic.neighbours import Neighbours, Peer, Self
from quadrille.geometry import Array, Point
from quadrille.messages.traffic import Activity, ZoneState
from quadrille.messages.travel import Obstruction
from quadrille.navigation.settings import settings
from quadrille.navigation.shapes import MARGIN, NO_BARRIERS, point_gap
from quadrille.world.scenario import Zone

SENSED_MARGIN = 0.12  # m more round a sensed point, since the body goes on between points
SECOND_LOOK = 6.0  # s for which an order waits at an unmapped wall, while the robot looks again
CLAIM_STRIDE = 4  # rows of a lost peer's claim between its barriers
Row = tuple[float, float, float, float, float, float]


@dataclass(frozen=True)
class Cause:
    """Why a barrier is there."""

    words: str
    robot: str = ""
    patience: float = 0.0  # s for which an order waits for it to go
    unseen: bool = False  # a lost peer's claim, which may prove smaller, or empty, when looked at


@dataclass(frozen=True, eq=False)
class Barriers:
    rows: Array
    causes: tuple[Cause, ...]


NONE = Barriers(NO_BARRIERS, ())


class Closures:
    """The zones that are closed, which spreads from beacon to beacon, and walls that were found."""

    def __init__(self, zones: Mapping[str, Zone]) -> None:
        self._zones = zones
        self._states: dict[str, ZoneState] = {}
        self.news: tuple[ZoneState, ...] = ()
        self.walls: dict[str, Obstruction] = {}

    def take(self, state: ZoneState) -> bool:
        """Whether that opened or closed a zone."""
        if state.zone not in self._zones:
            return False
        known = self._states.get(state.zone, ZoneState(state.zone, self._zones[state.zone].closed))
        if state.version == 0:
            state = ZoneState(state.zone, state.closed, known.version + 1)
        if (state.version, state.closed) <= (known.version, known.closed):
            return False
        self._states[state.zone] = state
        self.news = tuple(self._states.values())
        return state.closed != known.closed

    def wall_rows(self, margin: float) -> Array:
        rows = [(*w.at, w.size[0] / 2, w.size[1] / 2, margin) for w in self.walls.values() if w.at]
        return np.array(rows, float).reshape(-1, 6)

    def closed(self) -> dict[str, Zone]:
        return {
            name: zone for name, zone in self._zones.items() if self._states.get(name, zone).closed
        }


def gather_barriers(
    now: float,
    me: Self,
    start: Point,
    neighbours: Neighbours,
    lookout: Lookout,
    closures: Closures,
    journey: Journey,
) -> Barriers:
    """For a search from `start`. A body that is already too near keeps only that much margin.

    A robot that is `looking` leaves out the claims of lost peers that it has not yet seen. One that
    is `squeezing` passes peers lengthways.
    """
    rules, radius = settings(), me.footprint.radius
    passing = (radius + me.footprint.width / 2) / 2 if journey.squeezing else radius
    found: list[tuple[Row, Cause]] = []
    for peer in neighbours.peers.values():
        if not peer.mobile and not (journey.looking and peer.lost and not peer.seen):
            length, width = peer.beacon.footprint
            margin = passing + neighbours.gap(peer)
            poses = peer.claim.tolist()
            for x, y, yaw in poses[:-1:CLAIM_STRIDE] + poses[-1:]:
                found.append(((x, y, yaw, length / 2, width / 2, margin), _cause(peer)))
    for x, y in lookout.standing_points(now):
        margin = radius + rules.guard.gap + me.tolerance + SENSED_MARGIN
        found.append(((x, y, 0.0, 0.0, 0.0, margin), _stranger(neighbours, (x, y))))
    walls = closures.wall_rows(radius + rules.routes.squeeze_margin).tolist()
    for name, wall in zip(closures.walls, walls, strict=True):
        found.append((tuple(wall), Cause(f"{name}, which is not on the map", "", SECOND_LOOK)))
    bodies = len(found)
    for name, zone in closures.closed().items():
        row = (*zone.at, zone.size[0] / 2, zone.size[1] / 2, radius)
        found.append((row, Cause(f"the closed zone {name}")))
    if not found:
        return NONE
    rows = np.array([row for row, _ in found], float)
    for body in rows[:bodies]:
        body[MARGIN] = min(body[MARGIN], point_gap(*start, *body[:MARGIN]) - 0.005)
    return Barriers(rows, tuple(cause for _, cause in found))


def _cause(peer: Peer) -> Cause:
    rules = settings().negotiation
    if peer.lost:
        return Cause(
            f"{peer.name}, which does not answer", peer.name, rules.patience, not peer.seen
        )
    if peer.beacon.activity is Activity.BUSY:
        return Cause(f"{peer.name}, which is at work there", peer.name, rules.busy_patience)
    return Cause(f"{peer.name}, which cannot move", peer.name, rules.patience)


def _stranger(neighbours: Neighbours, point: Point) -> Cause:
    patience = settings().negotiation.patience
    lost = [peer for peer in neighbours.peers.values() if peer.lost]
    if not lost:
        return Cause("a body that does not answer", patience=patience)
    likely = min(lost, key=lambda peer: math.dist(peer.beacon.pose.position, point))
    return Cause(f"a body that does not answer, probably {likely.name}", likely.name, patience)
