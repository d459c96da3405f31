"""What routes must go round for now: closed zones, and bodies that will not move."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from quadrille.agent.traffic.closures import Closures
from quadrille.agent.traffic.journey import Attempt, Journey
from quadrille.agent.traffic.neighbours import Neighbours
from quadrille.agent.traffic.peer_table import OwnState, Peer
from quadrille.agent.traffic.people_barriers import Row, body_rows, passing_margin
from quadrille.agent.traffic.people_rules import PeopleRules
from quadrille.agent.traffic.scan_monitor import ScanMonitor
from quadrille.geometry import Array, Point
from quadrille.messages.traffic import Activity, ObstacleReport
from quadrille.navigation.obstructions import Obstructions
from quadrille.navigation.routing import no_nearer
from quadrille.navigation.settings import settings
from quadrille.navigation.shapes import NO_BARRIERS

SECOND_LOOK = 6.0  # s for which an order waits at an unmapped wall, while the robot looks again
HEARSAY_MARGIN = 0.15  # m beyond its turning circle from what a peer has seen only one side of
STRAYED = 3.0  # m from where a lost peer was last heard, within which a body is probably that peer
CLAIM_STRIDE = 4  # rows of a lost peer's claim between its barriers


@dataclass(frozen=True)
class Cause:
    """Why a barrier is there."""

    words: str
    robot: str = ""
    patience: float = 0.0  # s for which an order waits for it to go
    unseen: bool = False  # a lost peer's claim, which may prove smaller, or empty, when looked at
    brief: bool = False  # it can be expected to go, so that an order had better wait for it
    person: int | None = None  # the id of their track
    wall: bool = False  # an unmapped one
    hearsay: bool = False  # that only a peer has seen


@dataclass(frozen=True, eq=False)
class Barriers:
    """The shapes that a route must go round, as rows of navigation.shapes, each with its cause."""

    rows: Array
    causes: tuple[Cause, ...]


NONE = Barriers(NO_BARRIERS, ())


def gather_barriers(
    now: float,
    me: OwnState,
    start: Point,
    neighbours: Neighbours,
    scans: ScanMonitor,
    closures: Closures,
    obstructions: Obstructions,
    journey: Journey,
    people: PeopleRules,
    hearsay: Sequence[ObstacleReport],
) -> Barriers:
    """For a search from `start`. A body that is already too near keeps only that much margin.

    A robot that is looking leaves out the claims of lost peers that it has not yet seen. One that
    is squeezing passes peers lengthways.
    """
    rules, radius = settings(), me.footprint.radius
    looking, squeezing = (it is Attempt.UNDER_WAY for it in (journey.look, journey.squeeze))
    passing = (radius + me.footprint.width / 2) / 2 if squeezing else radius
    found: list[tuple[Row, Cause]] = []
    for peer in neighbours.peers.values():
        if not peer.mobile and not (looking and peer.lost and not peer.seen):
            length, width = peer.beacon.footprint
            margin = passing + neighbours.gap(peer)
            poses = peer.claim.tolist()
            for x, y, yaw in poses[:-1:CLAIM_STRIDE] + poses[-1:]:
                found.append(((x, y, yaw, length / 2, width / 2, margin), _cause(peer)))
    walls = obstructions.rows(radius + rules.routes.squeeze_margin).tolist()
    points = scans.standing_points(now)
    names = obstructions.words(points)
    found += [
        (tuple(wall), Cause(words, "", SECOND_LOOK, wall=True))
        for wall, words in zip(walls, names, strict=False)
    ]
    margin = radius + rules.guard.gap + me.tolerance + 2 * rules.scans.sensed_margin
    for point, words in zip(points, names[len(walls) :], strict=True):
        found.append(((*point, 0.0, 0.0, 0.0, margin), _stranger(neighbours, point, words)))
    for report in () if journey.doubting else hearsay:
        (x, y, yaw), (length, width), finder = report.at, report.size, report.author.split("/")[0]
        cause = Cause(f"something that {finder} has found", wall=True, hearsay=True)
        found.append(((x, y, yaw, length / 2, width / 2, radius + HEARSAY_MARGIN), cause))
    for each in people.encounters.values():
        if each.standing and each.heeded:
            patience = people.patience(each)
            cause = Cause(each.body.words, patience=patience, brief=True, person=each.body.id)
            margin = passing_margin(me.footprint, turning=each.hindering)
            found += [(row, cause) for row in body_rows(each.body, margin)]
    bodies = len(found)
    for name, zone in closures.zones.items():
        row = (*zone.at, zone.size[0] / 2, zone.size[1] / 2, radius)
        found.append((row, _closing(now, name, closures, journey)))
    if not found:
        return NONE
    rows = np.array([row for row, _ in found], float)
    rows[:bodies] = no_nearer(rows[:bodies], start)
    return Barriers(rows, tuple(cause for _, cause in found))


def _closing(now: float, zone: str, closures: Closures, journey: Journey) -> Cause:
    """An order waits for a zone that is soon to reopen, and for the news of that to come."""
    rules, due, words = settings().negotiation, closures.reopening(zone), f"the closed zone {zone}"
    if journey.goto is None or due - now > rules.zone_patience:
        return Cause(words)
    return Cause(words, patience=due + rules.patience - min(journey.barred_since, now), brief=True)


def _cause(peer: Peer) -> Cause:
    rules = settings().negotiation
    if peer.lost:
        return Cause(
            f"{peer.name}, which does not answer", peer.name, rules.patience, not peer.seen
        )
    if peer.beacon.activity is Activity.BUSY:
        return Cause(f"{peer.name}, which is at work there", peer.name, rules.busy_patience)
    return Cause(f"{peer.name}, which cannot move", peer.name, rules.patience)


def _stranger(neighbours: Neighbours, point: Point, words: str) -> Cause:
    """A sensed body is a thing like any other, unless a lost peer has yet to be found."""
    patience = settings().negotiation.patience
    lost = [peer for peer in neighbours.lost if not peer.seen]
    if not lost:
        return Cause(words, patience=patience)
    likely = min(lost, key=lambda peer: math.dist(peer.beacon.pose.position, point))
    if len(likely.claim) and math.dist(likely.beacon.pose.position, point) > STRAYED:
        return Cause(f"{words}, unless that is {likely.name}", likely.name, patience)
    return Cause(f"a body that does not answer, probably {likely.name}", likely.name, patience)
