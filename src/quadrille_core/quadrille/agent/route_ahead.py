"""What is left of the trajectory that locomotion is following."""

from __future__ import annotations

import numpy as np

from quadrille.geometry import Array
from quadrille.messages.travel import SAMPLE_TIME, TrajectoryCommand
from quadrille.navigation.follower import TrajectoryFollower

NO_WAY = 0.01  # m and rad: a trajectory that moves less leads nowhere


class RouteAhead:
    """A view of the stretch of trajectory that the follower has yet to walk."""

    def __init__(self, follower: TrajectoryFollower) -> None:
        self._follower = follower
        self.course: TrajectoryCommand | None = None
        self._measured: Array | None = None  # the poses that `_left` belongs to
        self._left: Array = np.zeros(0)  # m of the way, for each number of steps to go

    def rows(self) -> Array | None:
        if self.course is None or self.course.id != self._follower.course:
            return None
        rows = self.course.poses
        return rows[min(round(self._follower.progress / SAMPLE_TIME), len(rows) - 1) :]

    def length(self) -> float:
        if self.course is None or (rows := self.rows()) is None:
            return 0.0
        if (poses := self.course.poses) is not self._measured:
            steps = np.hypot(*np.diff(poses[::-1, :2].T))
            self._measured, self._left = poses, np.concatenate([[0.0], np.cumsum(steps)])
        return float(self._left[len(rows) - 1])

    def leads_on(self) -> bool:
        rows = self.rows()
        return rows is not None and float(np.abs(rows - rows[0]).max()) > NO_WAY
