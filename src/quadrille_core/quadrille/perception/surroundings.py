"""All that a robot has learnt from its depth sensor, and how a frame adds to it."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from quadrille.body.model import RobotModel
from quadrille.geometry import Array, Point, Pose2
from quadrille.messages.stairs import Flight
from quadrille.navigation.clearance import clearance_of
from quadrille.perception.ground import SeenGround
from quadrille.perception.height_map import HeightMap
from quadrille.perception.known_ground import patches_near, patches_of, with_treads
from quadrille.perception.observed_space import ObservedSpace
from quadrille.perception.returns import (
    ABOVE,
    BELOW,
    GROUND,
    OBJECT,
    PEER,
    Returns,
    claim_for_bodies,
    sift,
)
from quadrille.perception.settings import sensing_settings
from quadrille.perception.stair_finder import StairFinder
from quadrille.perception.walls import Walls
from quadrille.world.passable import mobility_of
from quadrille.world.scenario import Site

NO_BODIES = np.empty((0, 5))  # rows of x, y, yaw, half length and half width
ON_A_PEER = 0.14  # m from a point of its outline: less than the gap that it keeps from a wall
SURE = 1.0  # m
GROWN = 0.02  # m more of a flight's width, after which what was taken for walls on it is withdrawn
BESIDE = 0.15  # m round a flight, likewise: its sides keep routes off
ON_A_RISER = 0.1  # m before and over a step of a known flight, within which a return is its own
OBJECT_MARGIN = 0.08  # m round a known object, or twice that round one known only roughly


class Surroundings:
    """The height map, walls and clear space that a robot has seen.

    `peers()` gives the bodies that beacons tell of. It is asked only after a surprise.
    """

    def __init__(self, site: Site, model: RobotModel, peers: Callable[[], Array]) -> None:
        settings = sensing_settings()
        self._surprise, self._reach = settings.surprise, settings.height_map.reach
        self._clearance, self._patches, self._peers = clearance_of(site), patches_of(site), peers
        self._mapped = self._patches
        rules, blur = settings.surprise, 3 * settings.sensor.noise_growth
        self._leeway = (
            rules.height, rules.height_growth, rules.place, rules.place_growth, blur, rules.peer
        )  # fmt: skip
        self._objects = _bodies_of(site)
        self._standing_height = model.standing_height
        self.heights = HeightMap(self._patches)
        self.ground = SeenGround(self.heights, model.legs[0].foot_radius)
        self.mobility = mobility_of(model)
        self.stairs = StairFinder(site, self.mobility.width)
        self.ground.flights_in_map = self.stairs.flights
        self.walls = Walls(self.mobility.step, self.heights.forget)
        self.observed = ObservedSpace(model.footprint, self._clearance)

    @property
    def climbable(self) -> list[Flight]:
        """The flights that the robot knows of, and that are not beyond it."""
        return [f for f in self.stairs.flights if f.name or not self.mobility.judge_flight(f)]

    def sift(self, points: Array, origin: Array, outlines: Array, reach: float) -> Returns:
        """Points of the map frame, within `reach`. `outlines` are the range sensor's, of peers."""
        rules, patches = self._surprise, self._patches
        x, y, z = origin.tolist()
        if len(patches):
            self.heights.patches = patches = patches_near(
                patches, x, y, sensing_settings().sensor.range
            )
        ceiling, reach = z - self._standing_height + rules.headroom, max(reach, self._reach)
        labels, surprises = sift(
            points, origin, patches, self._clearance, outlines, self._leeway, ceiling, reach
        )
        if surprises and len(self._objects):
            surprises -= claim_for_bodies(points, labels, self._objects, OBJECT)
        if surprises:
            surprises -= claim_for_bodies(points, labels, self._peers(), PEER)
        return Returns(origin, points, labels, surprises if surprises >= rules.least_returns else 0)

    def excuse_peers(self, outlines: Array) -> None:
        """Withdraws the walls that turn out to be where a robot is."""
        if len(outlines):
            gaps = KDTree(outlines).query(self.walls.points)[0]
            self.walls.forget(gaps < ON_A_PEER)

    def doubt(self, position: Point) -> None:
        """Forgets the farther walls, and what was clear, so that the robot looks again."""
        self.walls.forget(np.linalg.norm(self.walls.points - position, axis=1) > SURE)
        self.observed.forget()

    def find_stairs(self, returns: Returns) -> bool:
        """Fits flights to the frame. Whether an unmapped one moved, so that it needs sifting again.

        From then on such a flight is ground like any on the map.
        """
        before = self.stairs.unmapped
        self.stairs.look(returns)
        self.ground.flights_in_map = self.stairs.flights
        if self.stairs.unmapped == before:
            return False
        climbed = [flight for flight in self.climbable if not flight.name]
        self._patches = self.heights.patches = with_treads(self._mapped, climbed)
        for flight in climbed:
            if not any(_has_not_grown(flight, old) for old in before):
                self.walls.forget(_about(flight, self.walls.points) < BESIDE, all_kinds=True)
        return True

    def learn(self, returns: Returns, map_from_odom: Pose2, detailed: bool) -> None:
        """A frame that only confirms the map is dropped, unless its ground is wanted `detailed`."""
        if returns.surprises or len(self.walls.points):
            self.walls.look(_with_risers_as_ground(returns, self.climbable), self.heights.patches)
        if not (returns.surprises or self.ground.surprising or detailed):
            return
        self.heights.add(returns)
        odd = returns.points[(returns.labels == ABOVE) | (returns.labels == BELOW), :2]
        odom_from_map = map_from_odom.inverse()
        eye = odom_from_map.compose(Pose2(*returns.origin[:2].tolist())).position
        self.ground.note(
            odom_from_map.apply(odd[: len(odd) * bool(returns.surprises)]), eye, self._reach
        )


def _with_risers_as_ground(returns: Returns, flights: Sequence[Flight]) -> Returns:
    """A riser that is seen a little too near or too high would otherwise be a step too high."""
    labels = returns.labels.copy() if flights else returns.labels
    for flight in flights:
        along, across = flight.foot.inverse().apply(returns.points[:, :2]).T
        on = (along >= -ON_A_RISER) & (along < flight.run + flight.tread)
        odd = np.flatnonzero(on & (abs(across) < flight.width / 2) & (labels == ABOVE))
        tops = np.array([flight.height(at + ON_A_RISER) for at in along[odd].tolist()])
        labels[odd[returns.points[odd, 2] < tops + ON_A_RISER]] = GROUND
    return replace(returns, labels=labels)


def _has_not_grown(flight: Flight, old: Flight) -> bool:
    same = flight.distance(*old.foot.position) < flight.tread
    return same and flight.steps == old.steps and flight.width < old.width + GROWN


def _about(flight: Flight, points: Array) -> Array:
    """How far each point is from a flight, its top tread included."""
    middle = flight.foot.compose(Pose2(flight.steps * flight.tread / 2, 0.0))
    outside = np.abs(middle.inverse().apply(points)) * 2 - (
        flight.steps * flight.tread,
        flight.width,
    )
    return np.asarray(outside.max(axis=1) / 2)


def _bodies_of(site: Site) -> Array:
    rows = []
    for thing in site.objects:
        margin = OBJECT_MARGIN * (2 if thing.rough else 1)
        half = (
            (math.hypot(*thing.size[:2]) / 2,) * 2 if thing.rough else np.divide(thing.size[:2], 2)
        )
        rows.append((*thing.at, half[0] + margin, half[1] + margin))
    return np.array(rows, float).reshape(-1, 5)
