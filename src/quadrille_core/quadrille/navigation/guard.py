"""The guard: a robot moves only inside a claim that its neighbours have acknowledged.

A claim is a stretch of the robot's trajectory. The first part is held and the rest is asked for.
A row becomes held once every peer near enough to matter has answered a beacon that asked for it,
with a beacon whose own claim does not touch it. Nothing here depends on a rule or a verdict.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from quadrille.geometry import Array, Footprint
from quadrille.jit import compiled
from quadrille.navigation.settings import settings
from quadrille.navigation.shapes import footprint_gap, point_gap
from quadrille.navigation.trajectory import Trajectory


@dataclass(slots=True)
class Rival:
    """A peer whose claim could touch ours."""

    robot: str
    claim: Array
    held: int
    size: tuple[float, float]
    gap: float  # to keep between footprints
    courtesy: float  # to keep between centres, so that both can still turn
    acknowledged: float  # the last of our beacons that it had heard; infinite if none is awaited
    senior: bool  # keeps its request when both ask for one place at once


@compiled
def _first_touch(
    poses: Array, size: tuple[float, float], claim: Array, their_size: tuple[float, float],
    gap: float, courtesy: float, already_close: float,
) -> int:  # fmt: skip
    """The first of `poses` that comes too near the claim, or their count.

    Pose 0 is held already. If it is too near, a pose that is no nearer is allowed.
    """
    reach = (math.hypot(*size) + math.hypot(*their_size)) / 2 + gap
    for i in range(len(poses)):
        least_gap, least_squared = math.inf, math.inf
        for k in range(len(claim)):
            squared = (poses[i, 0] - claim[k, 0]) ** 2 + (poses[i, 1] - claim[k, 1]) ** 2
            least_squared = min(least_squared, squared)
            if squared < reach * reach:
                least_gap = min(least_gap, footprint_gap(poses[i], size, claim[k], their_size))
        least_distance = math.sqrt(least_squared)
        if i == 0:
            gap = min(gap, max(least_gap - 1e-9, 1e-9))
            close = least_distance < courtesy - already_close
            courtesy = 0.0 if close else min(courtesy, least_distance - 1e-9)
        elif least_gap < gap or least_distance < courtesy:
            return i
    return len(poses)


@compiled
def first_approach(
    poses: Array, size: tuple[float, float], points: Array, gap: float, slide: float = 0.0,
    no_slide: float = 0.0,
) -> int:  # fmt: skip
    """The first pose within `gap` of a sensed point and nearer it than pose 0, or their count.

    A pose may be `slide` nearer than pose 0, but not within `no_slide` of the point.
    """
    length, width = size[0] / 2, size[1] / 2
    first, reach = len(poses), math.hypot(length, width) + gap + slide
    for k in range(len(points)):
        limit, px, py = gap, points[k, 0], points[k, 1]
        for i in range(first):
            x, y, yaw = poses[i, 0], poses[i, 1], poses[i, 2]
            if (px - x) ** 2 + (py - y) ** 2 > reach * reach:
                continue
            distance = point_gap(px, py, x, y, yaw, length, width)
            if i == 0:
                limit = min(gap, max(distance - slide, min(distance, no_slide)))
            elif distance < limit:
                first = i
                break
    return first


class Guard:
    """The claim on one trajectory. `held` and `wanted` are the last rows held and asked for."""

    def __init__(self, footprint: Footprint, trajectory: Trajectory, held: int) -> None:
        self._size = (footprint.length, footprint.width)
        self._poses, self._rules = trajectory.poses, settings().guard
        self.held = self.wanted = held
        self._asked: list[tuple[int, int]] = []  # since this beacon, rows up to this one
        self.blocker = ""  # the peer whose claim is in the way
        self.awaited: list[str] = []  # peers whose answer is missing

    def splice(self, trajectory: Trajectory, row: int) -> None:
        """Keeps the claim up to `row`, after which the new trajectory differs from the old."""
        self._poses = trajectory.poses
        self.held, self.wanted = min(self.held, row), min(self.wanted, row)
        self._asked = [(beacon, min(last, row)) for beacon, last in self._asked]

    def give_back(self, row: int, rivals: Sequence[Rival]) -> None:
        """Two robots that could not hear each other may both hold one place. Both let it go."""
        for rival in rivals:
            if self.held > row:
                ahead, claim = self._poses[row : self.held + 1], rival.claim[: rival.held]
                gap = max(rival.gap - self._rules.overlap, rival.gap / 2)
                free = row + _first_touch(ahead, self._size, claim, rival.size, gap, 0.0, 0.0) - 1
                if free < self.held:
                    self.held = self.wanted = free
                    self._asked = []

    def extend(self, row: int, rivals: Sequence[Rival]) -> None:
        """Asks for the trajectory up to `row` where it is free, and holds what has been granted."""
        self.blocker, self.awaited = "", []
        announced, held = self.wanted, self.held
        wanted = granted = max(row, held)
        if wanted == held:
            self.wanted, self._asked = held, []
            return
        ahead = self._poses[held : wanted + 1]
        for rival in rivals:
            free = held + self._free_rows(ahead, rival, len(rival.claim))
            granted = min(granted, free)
            if not rival.senior and free < announced:  # it will withdraw what it only asks for
                free = min(announced, held + self._free_rows(ahead, rival, rival.held))
            if free < wanted:
                wanted, self.blocker = free, rival.robot
            if rival.acknowledged < math.inf:
                answered = [last for beacon, last in self._asked if beacon <= rival.acknowledged]
                heard = max(answered) if answered else held
                granted = min(granted, heard)
                if heard <= held < announced:
                    self.awaited.append(rival.robot)
        self.wanted, self.held = wanted, max(min(granted, wanted), held)
        self._asked = [
            (beacon, min(last, wanted))
            for beacon, last in self._asked
            if min(last, wanted) > self.held
        ]

    def _free_rows(self, ahead: Array, rival: Rival, rows: int) -> int:
        claim, margins = rival.claim[:rows], (rival.gap, rival.courtesy, self._rules.already_close)
        return _first_touch(ahead, self._size, claim, rival.size, *margins) - 1

    def announce(self, beacon: int, row: int) -> tuple[Array, int]:
        """The claim to send in that beacon, from `row` on, and how many of its poses are held."""
        if self.wanted > (self._asked[-1][1] if self._asked else self.held):
            self._asked.append((beacon, self.wanted))
        row = min(row, self.held)
        return np.ascontiguousarray(self._poses[row : self.wanted + 1]), self.held - row + 1
