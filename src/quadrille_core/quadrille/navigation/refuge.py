"""The search for a place out of people's way, and for a route to it that closes on nobody."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from quadrille.geometry import Array
from quadrille.navigation.clearance import clearances, fits
from quadrille.navigation.closed_areas import ClosedArea
from quadrille.navigation.manoeuvres import NOISE, Surrounds, reachable, way_to
from quadrille.navigation.outlines import outline_gaps
from quadrille.navigation.planning_map import PlanningMap
from quadrille.navigation.routing import Router, Trip, no_nearer
from quadrille.navigation.settings import settings
from quadrille.navigation.shapes import MARGIN, barrier_gaps
from quadrille.navigation.shaping import TOUCHING, TooTightError, onward
from quadrille.navigation.smoothing import STRIDE

CLEAR = 0.08  # m between the footprint and a person's strip, at least
SPARE = 0.7  # m more that is worth walking for
SPARE_COST = 2.5  # m walked for each metre of that
SLIDES = np.outer(np.exp(1j * np.linspace(0, math.tau, 24, endpoint=False)), np.arange(1, 21) / 10)
SLIDE_TRIES, ROUTE_TRIES = 80, 4
TURN_LENGTH = 0.5  # m of a slide for each radian that the robot turns in it, at least
FARTHEST = 25.0  # m


@dataclass(frozen=True, eq=False)
class Refuge:
    """What a robot that steps aside must keep clear of. Rows are as in navigation.shapes."""

    strips: Array  # rows of the floor that people are about to walk, with no margin
    bodies: Array  # rows of people, with the margin that the robot's centre is to end outside
    people: tuple[Array, ...]  # the outline (n, 2) of each, which it must not close on
    peers: Array  # rows where they stand or will: gone round if it can be, or else they make room
    robots: tuple[tuple[Array, float], ...]  # the outline of each peer near by, and the gap to keep

    @property
    def outlines(self) -> Array:
        return np.concatenate([np.empty((0, 2)), *self.people])

    def spare(self, points: Array, yaw: float, length: float, width: float) -> Array:
        """The room that a robot with that heading would have at each point; negative for none."""
        strips, turns = self.strips.copy(), self.strips[:, 2] - yaw
        strips[:, MARGIN] = (length * abs(np.sin(turns)) + width * abs(np.cos(turns))) / 2 + CLEAR
        return barrier_gaps(np.vstack([strips, self.bodies]), points)


def route_aside(
    planning_map: PlanningMap, areas: Sequence[ClosedArea], trip: Trip, refuge: Refuge
) -> Array | None:
    """The trajectory to the best place near by. The trip's own goal is ignored.

    If there is no other way out of someone's way, it leads against a one-way zone.
    """
    peers = no_nearer(refuge.peers, trip.start_state.lead)
    maps = [planning_map, planning_map.two_way] if len(planning_map.one_ways) else [planning_map]
    for ground, others in itertools.product(maps, [peers, peers[:0]] if len(peers) else [peers]):
        among = replace(trip, barriers=np.vstack([trip.barriers, others]))
        if (poses := _slide(ground, areas, among, refuge)) is not None:
            return poses
        if others is peers and (poses := _manoeuvre(ground, areas, trip, refuge)) is not None:
            return poses
        if (poses := _route(ground, among, refuge)) is not None:
            return poses
    return None


def _charges(spare: Array) -> Array:
    return np.where(spare > 0, SPARE_COST * np.maximum(SPARE - spare, 0.0), math.inf)


def _slide(
    planning_map: PlanningMap, areas: Sequence[ClosedArea], trip: Trip, refuge: Refuge
) -> Array | None:
    """A straight move, in which the robot keeps its heading or comes into line with a strip."""
    start, footprint = trip.start_state.prefix[-1], planning_map.footprint
    size, margin = (footprint.length, footprint.width), settings().routes.squeeze_margin
    slides, field = SLIDES.ravel(), planning_map.field
    ends = np.column_stack([start[0] + slides.real, start[1] + slides.imag])
    roomy = clearances(field, ends) > footprint.width / 2 + margin
    roomy &= barrier_gaps(trip.barriers, ends) >= 0
    turns = [0.0, *(math.remainder(yaw - start[2], math.pi) for yaw in refuge.strips[:1, 2])]
    costs = np.array(
        [
            np.where(roomy & (abs(slides) >= TURN_LENGTH * abs(turn)), abs(slides), math.inf)
            + _charges(refuge.spare(ends, start[2] + turn, *size))
            + TURN_LENGTH * abs(turn)
            for turn in turns
        ]
    )
    cramped = not fits(field, start[0], start[1], start[2], *size, margin)
    needed = TOUCHING if cramped else margin
    for choice in np.argsort(costs, axis=None)[:SLIDE_TRIES].tolist():
        turn, end = divmod(choice, len(slides))
        if costs[turn, end] == math.inf:
            break
        count = round(abs(slides[end]) / STRIDE) + 1
        poses = np.linspace(start, (*ends[end], start[2] + turns[turn]), count)
        gaps = (outline_gaps(poses, size, outline) for outline in refuge.people)
        if (
            all(each.min() >= min(each[0], settings().people.space + CLEAR / 2) for each in gaps)
            and planning_map.may_step(trip.start_state.lead, (ends[end, 0], ends[end, 1]))
            and barrier_gaps(trip.barriers, poses).min() >= 0
            and all(fits(field, x, y, yaw, *size, needed) for x, y, yaw in poses.tolist())
            and all(area.rows_allowed(poses, footprint, margin) == count for area in areas)
        ):
            return onward(trip.start_state, poses[1:], trip.manner.speed)
    return None


def _manoeuvre(
    planning_map: PlanningMap, areas: Sequence[ClosedArea], trip: Trip, refuge: Refuge
) -> Array | None:
    """Backing, side-stepping and turning between the true outlines of people and peers."""
    start = trip.start_state.prefix[-1]
    footprint, field = planning_map.footprint, planning_map.field
    size, margin = (footprint.length, footprint.width), settings().routes.squeeze_margin
    space, points = settings().people.space + CLEAR / 2, [np.empty((0, 4))]
    for outline, wanted in [*((each, space) for each in refuge.people), *refuge.robots]:
        least = min(wanted, outline_gaps(start[None], size, outline)[0] - NOISE)
        points.append(np.column_stack([outline, np.full((len(outline), 2), (least, wanted))]))
    needed = margin if fits(field, start[0], start[1], start[2], *size, margin) else TOUCHING
    round_it = Surrounds(field, needed, trip.barriers, np.vstack(points), size)
    found = reachable(round_it, start)
    costs, yaws = found.costs.copy(), found.poses[:, 2]
    for yaw in np.unique(yaws[costs < math.inf]).tolist():
        ends = (yaws == yaw) & (costs < math.inf)
        costs[ends] += _charges(refuge.spare(found.poses[ends], yaw, *size))
    if costs[end := int(costs.argmin())] == math.inf:
        return None
    poses = way_to(round_it, found, end)
    lawful = planning_map.may_step(trip.start_state.lead, (poses[-1, 0], poses[-1, 1]))
    if lawful and all(area.rows_allowed(poses, footprint, margin) == len(poses) for area in areas):
        return onward(trip.start_state, poses[1:], trip.manner.speed)
    return None


def _route(planning_map: PlanningMap, trip: Trip, refuge: Refuge) -> Array | None:
    """A way on the roadmap. While it keeps its heading, what it avoids has its own shape."""
    points, (length, width) = planning_map.roadmap.points, planning_map.footprint
    yaw, space = float(trip.start_state.prefix[-1, 2]), settings().people.space + CLEAR / 2
    shapes = [(x, y, yaw, length / 2, width / 2, space) for x, y in refuge.outlines[::2].tolist()]
    people = no_nearer(np.array(shapes, float).reshape(-1, 6), trip.start_state.lead)
    trip = replace(trip, barriers=np.vstack([trip.barriers, people]))
    across = (length, width) if trip.manner.keep_heading else (length, length)
    costs = Router(planning_map, trip).distances() + _charges(refuge.spare(points, yaw, *across))
    for node in np.argsort(costs)[:ROUTE_TRIES].tolist():
        if costs[node] > FARTHEST:
            break
        x, y = points[node].tolist()
        try:
            poses = Router(planning_map, replace(trip, goal=(x, y))).alone()
        except TooTightError:
            continue
        if poses is not None:
            return poses
    return None
