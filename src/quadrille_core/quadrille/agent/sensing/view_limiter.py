"""Keeps the robot within what it has seen, and says where to look to see more."""

from __future__ import annotations

import math

from quadrille.geometry import Array, Point
from quadrille.messages.base import Message
from quadrille.messages.sensing import Horizon
from quadrille.messages.travel import SAMPLE_TIME, TrajectoryCommand
from quadrille.navigation.settings import settings
from quadrille.perception.observed_space import NO_POINTS, ClearStretch
from quadrille.perception.settings import sensing_settings
from quadrille.perception.surroundings import Surroundings

VAIN_LOOKS = 4  # at the same hidden spot from a standstill, before the robot edges on
EDGING_ROWS = 2
AT_REST = 0.1  # m/s
URGENT = 0.3  # s beyond the stopping distance


class ViewLimiter:
    """The keeper of the Horizon: how much of the trajectory has been seen to be clear."""

    def __init__(self, surroundings: Surroundings) -> None:
        self._surroundings = surroundings
        self._lookahead = sensing_settings().walls.lookahead
        self._braking = settings().tracking.braking
        self.course: TrajectoryCommand | None = None
        self.progress = self.speed = 0.0
        self.stretch = ClearStretch(0, None, False)
        self.all_round = False  # the sensor needs no aiming, so only what it shows stops the robot
        self.touching = False  # the sender of the trajectory means the footprint to overlap things
        self._horizon = math.inf
        self._dared = self._vain = 0

    @property
    def row(self) -> int:
        assert self.course is not None
        return min(int(self.progress / SAMPLE_TIME), len(self.course.poses) - 1)

    @property
    def poses(self) -> Array:
        """What is left of the trajectory."""
        assert self.course is not None
        return self.course.poses[self.row :]

    @property
    def travelling(self) -> bool:
        return self.course is not None and self.row < len(self.course.poses) - 1

    @property
    def distance(self) -> float:
        """How far ahead the way must be known at this speed."""
        return self.speed * (self._stopping_time + self._lookahead)

    @property
    def short(self) -> bool:
        """Whether the horizon will soon hold the robot back."""
        return self._within(self._lookahead)

    @property
    def urgent(self) -> bool:
        return self._within(URGENT)

    @property
    def held(self) -> bool:
        """Whether the robot has stopped for something that it saw."""
        return self.stretch.blocked and self.speed < AT_REST and self.urgent

    def take(self, course: TrajectoryCommand) -> bool:
        """Whether its poses are new."""
        old, self.course = self.course, course
        if old is None or old.id != course.id:
            self.progress, self._dared, self._vain = 0.0, 0, 0
        return old is None or old.poses is not course.poses

    def ahead(self, seconds: float) -> Point:
        poses = self.poses
        x, y, _ = poses[min(int(seconds / SAMPLE_TIME), len(poses) - 1)].tolist()
        return x, y

    def update(self, looked: bool = False) -> list[Message]:
        if self.course is None:
            return []
        poses, row, old = self.course.poses, self.row, self.stretch
        dared = len(poses) if self.all_round or self.touching else self._dared
        obstacles = NO_POINTS if self.touching else self._surroundings.walls.points
        self.stretch = new = self._surroundings.observed.survey(poses, row, dared, obstacles)
        if looked:
            in_vain = new.unseen is not None and new == old and new.row <= row + 1
            self._vain = self._vain + 1 if in_vain else 0
            if self._vain >= VAIN_LOOKS:
                self._dared, self._vain = new.row + EDGING_ROWS, 0
        horizon = math.inf if new.row == len(poses) - 1 else new.row * SAMPLE_TIME
        if horizon == self._horizon:
            return []
        self._horizon = horizon
        return [Horizon(horizon)]

    @property
    def _stopping_time(self) -> float:
        return self.speed / (2 * self._braking)

    def _within(self, seconds: float) -> bool:
        if self.course is None:
            return False
        return self._horizon < min(
            self.progress + self._stopping_time + seconds, self.course.permit
        )
