"""The routine that keeps behind another robot, knowing only what its beacons say."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from quadrille.body.model import load_model
from quadrille.geometry import Point, Pose2
from quadrille.messages.base import Message
from quadrille.messages.travel import CancelGoto, Goto, GotoResult, Locate, Located
from quadrille.navigation.settings import settings as traffic_settings
from quadrille.tasks.manner import cruise_speed
from quadrille.tasks.routine import Routine, RoutineContext
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import Follow

TRAIL_POINTS = 64
NOTICEABLE = 0.15  # m by which the leader or the goal must move to count


class FollowRoutine(Routine[Follow]):
    """Follows a robot by making for points of its trail, which is known to be free of walls."""

    hears = (Located, GotoResult)

    def __init__(self, step: Follow, context: RoutineContext) -> None:
        guard, radius = traffic_settings().guard, load_model(context.robot.model).footprint.radius
        least = 2 * (radius + max(guard.tolerance.values())) + guard.gap  # that the guard allows
        super().__init__(replace(step, distance=max(step.distance, least)), context)
        self._settings = executor_settings().follow
        self._trail: deque[Point] = deque(maxlen=TRAIL_POINTS)
        self._request = 0  # while a Goto is open
        self._goal: Point | None = None
        self._due = -math.inf
        self._trouble = ""

    def start(self, now: float) -> Iterator[Message]:
        self._moved_at = self._well_at = now
        return self.tick(now)

    def tick(self, now: float) -> Iterator[Message]:
        if self._trouble and now - self._well_at > self._settings.lost_time:
            self.failure = self._trouble
            yield from self.cancel()
        elif now >= self._due:
            self._due = now + self._settings.period
            yield Locate(self.step.leader)

    def hear(self, now: float, message: Message) -> Iterator[Message]:
        if isinstance(message, GotoResult) and message.id == self._request:
            self._request, self._goal = 0, None
            self._trouble = "" if message.arrived else message.reason
        elif isinstance(message, Located) and message.robot == self.step.leader:
            if message.pose is None:
                self._trouble = f"{message.robot} has not been heard for some time"
            else:
                yield from self._keep_up(now, message, message.pose)

    def cancel(self) -> Iterator[Message]:
        request, self._request, self._goal = self._request, 0, None
        if request:
            yield CancelGoto(request)

    def _keep_up(self, now: float, leader: Located, pose: Pose2) -> Iterator[Message]:
        settings, me = self._settings, self.context.estimate
        if not self._trail or math.dist(self._trail[-1], pose.position) > NOTICEABLE:
            self._trail.append(pose.position)
            self._moved_at = now
        if leader.travelling:
            self._moved_at = now
        gap = math.dist(me.map_from_trunk.position, pose.position)
        caught_up = gap <= self.step.distance + settings.slack
        if caught_up or not self._trouble or me.twist.speed > executor_settings().still_speed:
            self._trouble, self._well_at = "", now
        self.progress = min(1.0, (self.step.distance + settings.slack) / max(gap, NOTICEABLE))
        if caught_up and self.step.meet and (leader.travelling or not self._request):
            self.done = True
            yield from self.cancel()
        elif caught_up and not leader.travelling:
            self.done = not self._request and now - self._moved_at >= settings.idle_time
        else:
            yield from self._make_for(leader, pose)

    def _make_for(self, leader: Located, pose: Pose2) -> Iterator[Message]:
        here = self.context.estimate.map_from_trunk.position
        ahead = self._anticipated(leader)
        goal = self._behind([*list(self._trail)[:-1], pose.position, *ahead], here)
        near = math.dist(here, (ahead or [pose.position])[-1]) < self.step.distance
        if near or math.dist(goal, self._goal or here) < NOTICEABLE:
            return
        speed = self.step.going.speed
        if ahead and speed is None:
            cruise = cruise_speed(self.context.robot)
            fastest = cruise * executor_settings().manner.pace
            speed = min(max(math.dist(here, goal) / self._settings.lookahead, cruise / 2), fastest)
        self._request, self._goal = next(self.context.request_ids), goal
        order = self.context.order
        goto = Goto(self._request, goal, speed=speed, gait=self.step.going.gait)
        yield replace(goto, awaited_by=order.awaited_by, priority=order.priority)

    def _anticipated(self, leader: Located) -> list[Point]:
        """The leader's way for the next few seconds."""
        route = leader.route
        if not leader.travelling or route is None or len(route) < 2:
            return []
        times = np.linspace(0.0, self._settings.lookahead, 6)[1:]
        xs, ys = (np.interp(times, route[:, 0], route[:, axis]).tolist() for axis in (1, 2))
        return list(zip(xs, ys, strict=True))

    def _behind(self, way: list[Point], here: Point) -> Point:
        """If the way is too short, or the leader has stopped, the straight line will do."""
        line = shapely.LineString([*reversed(way), here])
        straight = shapely.LineString([way[-1], here])
        reach = shapely.Point(way[-1]).buffer(self.step.distance).exterior
        if self.step.meet and not self._trouble:
            line = straight
        crossings = shapely.get_parts(line.intersection(reach))
        point = min(crossings, key=line.project, default=None)
        return here if point is None or point.is_empty else (point.centroid.x, point.centroid.y)
