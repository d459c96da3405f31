"""Poses in time, and how far along them a robot is."""

from __future__ import annotations

import functools

import numpy as np

from quadrille.geometry import Array, Point, Pose2
from quadrille.messages.travel import SAMPLE_TIME

TURN_LEVER = 0.25  # m of arc that a radian of yaw counts as, so that turning is motion too


def arc_lengths(poses: Array) -> Array:
    """The arc from the first pose to each, in x, y and yaw together."""
    steps = np.diff(poses, axis=0) * (1.0, 1.0, TURN_LEVER)
    return np.concatenate(([0.0], np.cumsum(np.sqrt((steps * steps).sum(axis=1)))))


class Trajectory:
    """Rows of x, y and unwrapped yaw, SAMPLE_TIME apart. It stands still at the last."""

    def __init__(self, poses: Array) -> None:
        self.poses = poses
        self.arc = arc_lengths(poses)
        self.last = len(poses) - 1
        self.duration = self.last * SAMPLE_TIME
        self._final = Pose2(*poses[-1].tolist())
        self.end: Point = self._final.position

    @classmethod
    def standing(cls, pose: Pose2) -> Trajectory:
        return cls(np.array([pose], dtype=float))

    def index(self, time: float) -> int:
        """The last row at or before that time."""
        return min(int(time / SAMPLE_TIME + 1e-6), self.last)

    def pose(self, time: float) -> Pose2:
        if (index := self.index(time)) == self.last:
            return self._final
        (x, y, yaw), (x1, y1, yaw1) = self.poses[index : index + 2].tolist()
        share = time / SAMPLE_TIME - index
        return Pose2(x + (x1 - x) * share, y + (y1 - y) * share, yaw + (yaw1 - yaw) * share)

    def arc_at(self, time: float) -> float:
        index = self.index(time)
        before: float = self.arc.item(index)
        if index == self.last:
            return before
        return before + (self.arc.item(index + 1) - before) * (time / SAMPLE_TIME - index)

    def time_at(self, arc: float) -> float:
        """The latest time at which no more than `arc` has been covered."""
        after = int(self.arc.searchsorted(arc, side="right"))
        if after > self.last:
            return self.duration
        low: float = self.arc.item(after - 1)
        return (after - 1 + (arc - low) / (self.arc.item(after) - low)) * SAMPLE_TIME

    def length_after(self, time: float) -> float:
        """Metres still to walk."""
        return float(self._walked[-1] - self._walked[self.index(time)])

    @functools.cached_property
    def _walked(self) -> Array:
        return arc_lengths(self.poses * (1.0, 1.0, 0.0))
