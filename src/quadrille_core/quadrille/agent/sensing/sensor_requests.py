"""What tasks have asked of the sensor: to look at a point, to watch one, or to find an object."""

from __future__ import annotations

import math
from collections import deque

import numpy as np

from quadrille.geometry import Array, Pose2
from quadrille.messages.base import Message
from quadrille.messages.sensing import Depth, Find, Gaze, Look, Looked, Sighting, Vector, Watch
from quadrille.perception.matcher import find_object
from quadrille.perception.optics import Attitude, Optics, pose_matrix
from quadrille.perception.settings import sensing_settings

PATIENCE = 5.0  # s for which a request waits for its frame
SMALL = 0.1  # share of the radius searched: a thinner object needs a finer frame
CLOUDS = 4  # that are put together to find an object in


class SensorRequests:
    """The Look, Find and Watch requests that tasks have made of the depth sensor."""

    def __init__(self, optics: Optics) -> None:
        self._optics, self._settings = optics, sensing_settings()
        self.pending: deque[tuple[float, Look | Find]] = deque()
        self.watched: Vector | None = None
        self._asked: Gaze | None = None
        self._clouds: list[Array] = []

    def take(self, now: float, request: Look | Find) -> tuple[()]:
        self.pending.append((now, request))
        return ()

    def watch(self, now: float, watch: Watch) -> tuple[()]:
        self.watched = watch.target
        return ()

    def overdue(self, now: float) -> list[Message]:
        if not self.pending or now - self.pending[0][0] < PATIENCE:
            return []
        request, reason = self._pop(), "the depth sensor gives no picture"
        if isinstance(request, Look):
            return [Looked(request.id, reason)]
        return [Sighting(request.id, hidden=True, reason=reason)]

    def aim(self, trunk: Attitude, target: Vector) -> tuple[float, float]:
        map_from_trunk = pose_matrix(*trunk)
        return self._optics.aim((target - map_from_trunk[:3, 3]) @ map_from_trunk[:3, :3])

    def gaze(self, trunk: Attitude) -> Gaze:
        """The Gaze for the oldest request. A search is cropped to where the object may be."""
        request, optics = self.pending[0][1], self._optics
        if isinstance(request, Look):
            frames = self._settings.frames
            gaze = Gaze(*self.aim(trunk, request.target), frames.columns, frames.fine_rows)
        else:
            matcher = self._settings.matcher
            gaze = Gaze(*self.aim(trunk, request.near), matcher.columns, matcher.rows)
            eye = optics.pose(trunk, optics.feasible(gaze))
            ahead, left, up = ((request.near - eye[:3, 3]) @ eye[:3, :3]).tolist()
            extent = request.radius + math.hypot(*request.size) / 2
            width, height = optics.spread(gaze)
            zoom = ahead * min(width / (abs(left) + 1.3 * extent), height / (abs(up) + extent))
            scale = 2 if min(request.size) < SMALL * request.radius else 1
            gaze = Gaze(gaze.pan, gaze.tilt, scale * gaze.columns, scale * gaze.rows, zoom)
        self._asked = optics.feasible(gaze)
        return self._asked

    def answer(self, depth: Depth, eye: Array, map_from_trunk: Pose2) -> list[Message]:
        if depth.gaze != self._asked or not self.pending:
            return []
        request = self._pop()
        if isinstance(request, Find):
            points = self._optics.points(depth, eye)
            return [find_object(request, points, eye[:3, 3].copy(), map_from_trunk)]
        ahead, left, up = ((request.target - eye[:3, 3]) @ eye[:3, :3]).tolist()
        width, height = self._optics.spread(depth.gaze)
        in_view = abs(left) <= ahead * width and abs(up) <= ahead * height
        return [Looked(request.id, "" if in_view else "the head cannot turn that far")]

    def answer_from_cloud(
        self, points: Array, origin: Array, map_from_trunk: Pose2
    ) -> list[Message]:
        """Answers the oldest request from a few clouds together: their sensor cannot be aimed."""
        if not self.pending:
            return []
        self._clouds.append(points)
        if len(self._clouds) < CLOUDS:
            return []
        points = np.concatenate(self._clouds)
        request = self._pop()
        if isinstance(request, Look):
            return [Looked(request.id)]
        return [find_object(request, points, origin, map_from_trunk)]

    def _pop(self) -> Look | Find:
        self._asked, self._clouds = None, []
        return self.pending.popleft()[1]
