"""Behavioural animation: the trajectories of a group, from its seven parameters.

Vectors are complex numbers. Each member steers by a weighted mean of four urges, then gives up
whatever would take it too near another or a wall, then keeps to its limits.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from quadrille.choreography.formations import GRAIN, FormationMove
from quadrille.choreography.settings import settings
from quadrille.errors import InputError
from quadrille.geometry import Array
from quadrille.limits import limits
from quadrille.messages.travel import SAMPLE_TIME
from quadrille.navigation.clearance import clearances
from quadrille.navigation.planning_map import PlanningMap
from quadrille.world.style_format import GroupEntry

Vectors = NDArray[np.complex128]

BRAKING = 0.6  # share of the top acceleration with which stops are planned
HOMING = 1.5  # 1/s: speed for each metre that is left, at the very end
TURNING = 2.5  # 1/s: yaw rate for each radian
NEAR, PASSING, ARRIVED = 0.5, 0.3, 0.02  # m from the end of a way
CREEPING = 0.05  # m/s
STALLED = 20.0  # s in which no member gets nearer its place
SEARCHED = 40  # points of its way, among which a member finds itself


def _vectors(points: Array) -> Vectors:
    return np.asarray(points[..., 0] + 1j * points[..., 1])


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.maximum(np.abs(vectors), 1e-9))


def _capped(vectors: Vectors, most: Array | float) -> Vectors:
    return np.asarray(_unit(vectors) * np.minimum(np.abs(vectors), most))


class _Ways:
    """A stage's ways as one table, and how far along its own each member is."""

    def __init__(self, stage: FormationMove, planning_map: PlanningMap) -> None:
        longest = max(map(len, stage.ways)) + SEARCHED
        self.points = np.array(
            [np.pad(_vectors(w), (0, longest - len(w)), "edge") for w in stage.ways]
        )
        self.last = np.array([len(way) - 1 for way in stage.ways])
        self.at = np.zeros_like(self.last)
        self.gap = np.abs(self.points - complex(*stage.gap)).argmin(axis=1)
        self.narrowest = np.array([clearances(planning_map.field, way).min() for way in stage.ways])
        self._members = np.arange(len(stage.ways))

    def follow(self, positions: Vectors) -> Array:
        """Returns the metres that each has left."""
        window = self.points[self._members[:, None], self.at[:, None] + np.arange(SEARCHED)]
        nearest = np.abs(window - positions[:, None]).argmin(axis=1)
        self.at = np.minimum(self.at + nearest, self.last)
        direct = np.abs(self.points[:, -1] - positions)
        return np.asarray(np.maximum((self.last - self.at) * GRAIN, direct))

    def ahead(self, distance: float) -> Vectors:
        at = np.minimum(self.at + round(distance / GRAIN), self.last)
        return np.asarray(self.points[self._members, at])


class FlockSimulation:
    """Simulates a group steering through its formation moves, to get its trajectories."""

    def __init__(self, planning_map: PlanningMap, group: GroupEntry, starts: Array) -> None:
        self._planning_map, self._group, self._rules = planning_map, group, settings().group
        self._keep = group.least_distance + self._rules.margin
        self._position, self._yaw = _vectors(starts), starts[:, 2].copy()
        self._velocity, self._yaw_rate = np.zeros(len(starts), complex), np.zeros(len(starts))
        self._rows = [starts]

    def run(self, stages: Sequence[FormationMove]) -> Array:
        """The poses (times, members, 3), SAMPLE_TIME apart. Raises InputError."""
        for stage in stages:
            ways, best, since = _Ways(stage, self._planning_map), math.inf, 0
            for step in itertools.count():
                left = ways.follow(self._position)
                if self._has_ended(left, stage, stage is stages[-1]):
                    break
                if left.sum() < best - ARRIVED:
                    best, since = left.sum(), step
                elif (step - since) * SAMPLE_TIME > STALLED:
                    stuck = self._position[left.argmax()]
                    raise InputError(
                        f"the group would jam near ({stuck.real:.1f}, {stuck.imag:.1f})"
                    )
                self._move(self._allowed(self._urges(stage, ways, left), ways), left, stage)
        return np.array(self._rows)

    def _has_ended(self, left: Array, stage: FormationMove, last: bool) -> bool:
        if not last:
            return bool(left.max() < PASSING)
        askew = np.abs(np.angle(np.exp(1j * (stage.heading - self._yaw))))
        return bool(max(left.max(), askew.max(), np.abs(self._velocity).max()) < ARRIVED)

    def _stoppable(self, distance: Array) -> Array:
        distance = np.maximum(distance, 0.0)
        braking = np.sqrt(2 * BRAKING * self._group.top_acceleration * distance)
        return np.minimum(np.minimum(braking, HOMING * distance), self._group.top_speed)

    def _urges(self, stage: FormationMove, ways: _Ways, left: Array) -> Vectors:
        group, rules = self._group, self._rules
        direction, speed = _unit(ways.ahead(rules.pursuit) - self._position), self._stoppable(left)
        fading = np.minimum(left / NEAR, 1.0)
        if stage.file:
            speed = np.minimum(speed, self._queueing(stage, ways, left))
            fading = fading * speed / group.top_speed
            centring, common = 0j * direction, direction * np.abs(self._velocity).max()
            common = _capped(common, speed)
        else:
            speed = np.minimum(speed, speed.max() * np.sqrt(left / max(left.max(), 1e-9)))
            astray = ways.points[:, -1] - self._position
            centring = _capped(rules.cohesion * (astray - astray.mean()), group.top_speed)
            common = self._velocity.mean() * fading
        room, away = self._walls()
        aside = 1j * direction * (away / (1j * direction + 1e-12)).real
        avoidance = aside * rules.wall_push * np.maximum(1 - room / rules.wall_range, 0.0) * fading
        wanted = group.convergence * speed * direction + group.equal_velocity * common
        wanted += group.centring * centring + group.avoidance * avoidance
        return _capped(wanted / (group.convergence + group.equal_velocity), self._stoppable(left))

    def _queueing(self, stage: FormationMove, ways: _Ways, left: Array) -> Array:
        """The speed at which each keeps its headway behind the one that goes before it."""
        before, after = np.array(stage.file[:-1], int), np.array(stage.file[1:], int)
        past = (ways.at - ways.gap) * GRAIN
        room = past[before] - past[after] - self._keep - self._rules.headway * self._group.top_speed
        speed = np.full(len(left), math.inf)
        following = self._stoppable(room + np.abs(self._velocity[before]) / HOMING)
        speed[after] = np.where(left[before] < NEAR, math.inf, following)
        return speed

    def _walls(self) -> tuple[Array, Vectors]:
        """Each member's clearance, and the way in which that grows."""
        probes = (self._position + GRAIN * np.array([[0], [1], [-1], [1j], [-1j]])).ravel()
        rooms = clearances(self._planning_map.field, np.c_[probes.real, probes.imag])
        room, east, west, north, south = rooms.reshape(5, -1)
        return room, _vectors(np.c_[east - west, north - south] / (2 * GRAIN))

    def _allowed(self, wanted: Vectors, ways: _Ways) -> Vectors:
        offsets = self._position[None] - self._position[:, None]
        toward, gaps = _unit(offsets), np.abs(offsets) - self._keep
        closing = np.where(gaps > 0, self._stoppable(gaps / 2), HOMING * gaps)
        closing += np.maximum((self._velocity[None] * toward.conj()).real, 0.0)
        closing[gaps > 4 * self._group.top_speed**2 / self._group.top_acceleration] = math.inf
        np.fill_diagonal(closing, math.inf)
        room, away = self._walls()
        spare = room - np.minimum(self._planning_map.room.turn, ways.narrowest - GRAIN)
        toward, closing = np.c_[toward, -_unit(away)], np.c_[closing, HOMING * spare]
        members = np.arange(len(wanted))
        for _ in range(4):
            excess = (wanted[:, None] * toward.conj()).real - closing
            worst = excess.argmax(axis=1)
            wanted = wanted - np.maximum(excess[members, worst], 0.0) * toward[members, worst]
        return _capped(wanted, self._group.top_speed)

    def _move(self, wanted: Vectors, left: Array, stage: FormationMove) -> None:
        rules, speed = self._rules, np.abs(wanted)
        onward = np.where(speed > CREEPING, np.angle(wanted), self._yaw)
        aim = np.where(left < PASSING, stage.heading, onward)
        error = np.angle(np.exp(1j * (aim - self._yaw)))
        step = limits().motion.yaw_acceleration / 2 * SAMPLE_TIME
        rate = np.clip(TURNING * error, -rules.yaw_rate, rules.yaw_rate)
        self._yaw_rate += np.clip(rate - self._yaw_rate, -step, step)
        self._yaw = self._yaw + self._yaw_rate * SAMPLE_TIME
        own = wanted * np.exp(-1j * self._yaw)
        crabbing = np.maximum(np.abs(own.imag), -own.real) / rules.crab_speed
        change = wanted / np.maximum(crabbing, 1.0) - self._velocity
        self._velocity += _capped(change, self._group.top_acceleration * SAMPLE_TIME)
        self._position = self._position + self._velocity * SAMPLE_TIME
        self._rows.append(np.c_[self._position.real, self._position.imag, self._yaw])
