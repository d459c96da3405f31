"""Asks for each depth frame, takes it in, and tells the other components what it shows."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np

from quadrille.agent.message_bus import EARLY
from quadrille.agent.sensing.obstacle_rules import ObstacleRules
from quadrille.agent.sensing.peers import bodies_of
from quadrille.agent.sensing.retreat import Retreat
from quadrille.agent.sensing.sensor_requests import SensorRequests
from quadrille.agent.sensing.view_limiter import ViewLimiter
from quadrille.agent.traffic.neighbours import Neighbours
from quadrille.agent.traffic.scan_monitor import ScanMonitor
from quadrille.body.model import load_model
from quadrille.component import Component, Handler, RobotContext
from quadrille.geometry import Array, Pose2
from quadrille.limits import limits
from quadrille.messages.base import Message
from quadrille.messages.body import Estimate, Level
from quadrille.messages.motion import GroundMap
from quadrille.messages.sensing import Cloud, Depth, Find, Gaze, Look, Watch
from quadrille.messages.travel import CancelGoto, FollowPath, Goto, GotoResult, TrajectoryCommand
from quadrille.perception.ground import SeenGround
from quadrille.perception.known_ground import known_surface, patches_of
from quadrille.perception.observed_space import NO_POINTS
from quadrille.perception.optics import Attitude, optics_of, pose_matrix
from quadrille.perception.settings import sensing_settings
from quadrille.perception.surroundings import Surroundings
from quadrille.spatial import to_parent

ALL_ROUND = (math.tau / 3, -math.tau / 3)  # rad: with the frame ahead, these show every side
REST = 0.24  # s between frames that are needed soon but not at once
REVIEW_PERIOD = 0.24  # s between runs of the obstacles ruleset
STRAIGHT_ON = 0.5  # rad: a point nearer than this to the middle of the view needs no turn
UNDERFOOT = 0.6  # rad of tilt that shows the ground right under the head
UPHILL = 0.15  # rad of pitch beyond which the head stays level
OWN_MARGIN = 0.06  # m round the footprint within which a real sensor sees the robot's own legs


class Perception(Component):
    """The component that learns the ground and unmapped walls from the depth sensor.

    It does nothing until the first frame comes, so a robot with no depth sensor still walks.
    """

    def __init__(self, context: RobotContext, neighbours: Neighbours, scans: ScanMonitor) -> None:
        self._outlines = scans.outlines
        self.period = limits().rates.reasoner
        self._model = load_model(context.robot.model)
        self._optics, self._settings = optics_of(self._model), sensing_settings()
        self.surroundings = Surroundings(context.site, self._model, lambda: bodies_of(neighbours))
        self._view_limiter = ViewLimiter(self.surroundings)
        self.obstacle_rules = ObstacleRules(context, self._model, self.surroundings)
        self._requests = SensorRequests(self._optics)
        self._retreat = Retreat(context.robot.name, self._model.footprint, context.site)
        self._estimate: Estimate | None = None
        self._started = False
        self._shared: SeenGround | None = None  # the ground as locomotion has it
        self._pans = deque((*ALL_ROUND, 0.0))
        self._asked = self._framed = self._reviewed = -math.inf
        self._framed_at = context.robot.at
        self._fine = False
        self._mapped = patches_of(context.site)
        self._has_edges = any(edge.why.sheer for edge in context.site.edges)

    def handlers(self) -> dict[type[Message], Handler]:
        return {
            Estimate: self._on_estimate,
            TrajectoryCommand: self._on_course,
            Depth: self._on_depth,
            Cloud: self._on_cloud,
            Goto: self._on_journey,
            FollowPath: self._on_journey,
            GotoResult: self._retreat.end,
            CancelGoto: self._retreat.end,
            Look: self._requests.take,
            Find: self._requests.take,
            Watch: self._requests.watch,
        }

    def tick(self, now: float) -> Iterable[Message]:
        said = self._requests.overdue(now)
        if self._started:
            if self._follow().short:
                said += self._view_limiter.update()
            if len(self.surroundings.walls.points) or self._retreat.active or self._has_edges:
                said += self._reconsider(now)
            said += self._review(now)
            said += self._share_ground()
            said += self._ask(now)
        return said

    def _reconsider(self, now: float) -> list[Message]:
        """Doubts the sensed walls, since one may have been a robot or have been taken away."""
        surroundings, limiter = self.surroundings, self._view_limiter
        if not limiter.all_round:
            surroundings.excuse_peers(self._outlines())
        if not limiter.all_round and self._retreat.is_stranded(now, limiter.travelling):
            surroundings.doubt(self._pose.position)
            self._pans = deque((*ALL_ROUND, 0.0))
        said: list[Message] = [*surroundings.walls.news()]
        if said:
            said += limiter.update()
        return said + self._retreat.tick(now, limiter.held, self._pose, surroundings.walls.points)

    def _on_estimate(self, now: float, estimate: Estimate) -> tuple[()]:
        self._estimate = estimate
        return ()

    def _on_journey(self, now: float, request: Goto | FollowPath) -> tuple[()]:
        self._view_limiter.touching = isinstance(request, FollowPath) and request.touching
        self._retreat.begin(request)
        return ()

    def _on_course(self, now: float, course: TrajectoryCommand) -> list[Message]:
        changed = self._view_limiter.take(course)
        return self._follow().update() if changed and self._started else []

    def _follow(self) -> ViewLimiter:
        limiter, estimate = self._view_limiter, self._estimate
        if estimate is not None and limiter.course is not None:
            limiter.speed = estimate.twist.speed
            if estimate.course == limiter.course.id:
                limiter.progress = estimate.progress
        return limiter

    def _on_depth(self, now: float, depth: Depth) -> Iterator[Message]:
        gaze, optics = depth.gaze, self._optics
        yield from self._start()
        self._asked = -math.inf
        if not self._oriented or len(depth.depths) != gaze.rows * gaze.columns or not gaze.rows:
            return
        trunk = self._attitude()
        eye = optics.pose(trunk, gaze)
        yield from self._requests.answer(depth, eye, self._pose)
        if gaze.zoom == 1:
            width, height = optics.spread(gaze)
            reach = self._settings.walls.least_target * gaze.rows / (2 * height)
            view = (math.atan2(eye[1, 0], eye[0, 0]), width, min(reach, optics.settings.range))
            fine = gaze.rows >= self._settings.frames.fine_rows
            yield from self._take_in(now, optics.points(depth, eye), eye[:3, 3].copy(), view, fine)
            if self._pans and gaze.pan == self._pans[0] and (fine or not self._fine):
                self._pans.popleft()
        yield from self._ask(now)

    def _on_cloud(self, now: float, cloud: Cloud) -> Iterator[Message]:
        self._view_limiter.all_round = True
        yield from self._start()
        points = np.asarray(cloud.points, float).reshape(-1, 3)
        own = (np.abs(points[:, :2]) < np.divide(self._model.footprint, 2) + OWN_MARGIN).all(axis=1)
        points = points[np.isfinite(points).all(axis=1) & ~own]
        if self._oriented:
            trunk = pose_matrix(*self._attitude())
            origin = to_parent(trunk, np.array(cloud.origin, float))
            points = to_parent(trunk, points)
            yield from self._requests.answer_from_cloud(points, origin, self._pose)
            yield from self._take_in(now, points, origin, None, True)

    def _start(self) -> list[Message]:
        started, self._started = self._started, True
        return [] if started else [*self._share_ground(), *self._view_limiter.update()]

    def _share_ground(self) -> list[Message]:
        ground = self.surroundings.ground
        if self._shared is not None and ground.answers_as(self._shared):
            return []
        self._shared = ground.snapshot()
        return [GroundMap(self._shared, "odom")]

    @property
    def _body(self) -> Estimate:
        assert self._estimate is not None
        return self._estimate

    @property
    def _oriented(self) -> bool:
        return self._estimate is not None and self._estimate.ready

    @property
    def _pose(self) -> Pose2:
        return self._body.map_from_trunk

    @property
    def _is_off_the_map(self) -> bool:
        """Whether the robot stands on something unmapped, so that it must look down to see it."""
        x, y, z = self._attitude()[:3]
        over = z - self._model.standing_height - known_surface(self._mapped, x, y)[0]
        return over > self.surroundings.mobility.step

    def _attitude(self) -> Attitude:
        odometry, map_from_odom = self._body.odometry, self._body.map_from_odom
        heights = self.surroundings.heights
        heights.place(map_from_odom)
        x, y, yaw = map(float, map_from_odom.compose(odometry.odom_from_trunk))
        return x, y, odometry.z + heights.lift, float(odometry.roll), float(odometry.pitch), yaw

    def _take_in(
        self,
        now: float,
        points: Array,
        origin: Array,
        view: tuple[float, float, float] | None,
        fine: bool,
    ) -> Iterator[Message]:
        """Learns from returns. `view` is a frame's heading, spread and reach; a cloud has none."""
        surroundings, level = self.surroundings, self._body.level
        if level is Level.DYNAMIC or view is None:
            surroundings.heights.level_with(points, origin)
        reach, outlines = view[2] if view else 0.0, NO_POINTS
        returns = surroundings.sift(points, origin, outlines, reach)
        if returns.surprises and view and len(outlines := self._outlines()):
            returns = surroundings.sift(points, origin, outlines, reach)
        if fine and surroundings.find_stairs(returns):
            returns = surroundings.sift(points, origin, outlines, reach)
        self._fine = bool(returns.surprises or len(surroundings.walls.points))
        self._fine |= surroundings.ground.surprising
        if returns.surprises and not fine:
            self._framed = -math.inf  # so that it is taken again, finely
            return
        self._framed, self._framed_at = now, self._pose
        if fine:
            map_from_odom = self._body.map_from_odom
            surroundings.learn(
                returns, map_from_odom, self._bare_for() < self._settings.height_map.reach
            )
            surroundings.stairs.doubt(returns)
            yield from surroundings.stairs.news(self._is_off_the_map)
            yield from surroundings.walls.news()
        if view is not None:
            surroundings.observed.add(returns, surroundings.heights.patches, *view)
        yield from self._share_ground()
        yield from self._follow().update(looked=True)

    def _bare_for(self) -> float:
        x, y, _ = self._body.odometry.odom_from_trunk
        return self.surroundings.ground.bare_for(float(x), float(y))

    def _review(self, now: float) -> list[Message]:
        limiter, surroundings = self._view_limiter, self.surroundings
        if now - self._reviewed < REVIEW_PERIOD - EARLY or not limiter.travelling:
            return []
        if self._pans and self._is_off_the_map:  # it has yet to see what it stands on
            return []
        self._reviewed = now
        plain = not (len(surroundings.heights.patches) or surroundings.ground.surprising)
        reach = self.obstacle_rules.ahead(limiter.speed) + self._model.footprint.length
        if plain or limiter.touching or self._bare_for() > reach:
            return self.obstacle_rules.rest()
        level, map_from_odom = self._body.level, self._body.map_from_odom
        said = list(
            self.obstacle_rules.review(now, limiter.poses, limiter.speed, level, map_from_odom)
        )
        if (news := list(surroundings.walls.news())) or len(surroundings.observed.brinks):
            said += [*news, *limiter.update()]
        return said

    def _ask(self, now: float) -> list[Message]:
        waiting = now - self._asked < self._settings.frames.patience
        if waiting or self._view_limiter.all_round or not self._oriented:
            return []
        if (gaze := self._next_gaze(now)) is None:
            return []
        self._asked = now
        return [gaze]

    def _next_gaze(self, now: float) -> Gaze | None:
        """Safety first, then a task's request, then the routine frame."""
        limiter, frames, since = self._view_limiter, self._settings.frames, now - self._framed
        if self._pans:
            return self._scanning(self._pans[0], UNDERFOOT * self._is_off_the_map)
        unseen = limiter.stretch.unseen
        if unseen is not None and limiter.short and (since > REST or limiter.urgent):
            return self._scanning(self._pan_to(*unseen))
        if self._requests.pending:
            return self._requests.gaze(self._attitude())
        level = self._body.level
        stride = frames.stride[level]
        if self._fine or (len(self.surroundings.heights.patches) and level is Level.DYNAMIC):
            stride = 2 * frames.fine_stride if level is Level.KEYFRAME else frames.fine_stride
        if peering := self.obstacle_rules.peering:
            stride = frames.fine_stride / 2
        pose, held = self._pose, limiter.held
        due = since > (2 * REST if held else frames.idle_period)
        if due or math.hypot(pose.x - self._framed_at.x, pose.y - self._framed_at.y) > stride:
            return self._scanning(self._pan_ahead(), self._settings.stairs.tilt * peering)
        if self._requests.watched is not None and since > REST:
            return self._frame(*self._requests.aim(self._attitude(), self._requests.watched))
        return None

    def _pan_ahead(self) -> float:
        """Toward what holds the robot up, which may have gone, or else where it is going."""
        limiter, pose = self._view_limiter, self._pose
        if not limiter.travelling:
            return 0.0
        if limiter.held and len(walls := self.surroundings.walls.points):
            return self._pan_to(*walls[np.hypot(*(walls - pose.position).T).argmin()].tolist())
        x, y = limiter.ahead(1.5)
        if math.hypot(x - pose.x, y - pose.y) < 0.05:
            return 0.0
        pan = math.remainder(math.atan2(y - pose.y, x - pose.x) - pose.yaw, math.tau)
        return 0.0 if abs(pan) < STRAIGHT_ON else pan

    def _pan_to(self, x: float, y: float) -> float:
        spot = self._pose.inverse().compose(Pose2(x, y))
        pan = self._optics.aim(np.array([spot.x, spot.y, 0.0]))[0]
        return 0.0 if abs(pan) < STRAIGHT_ON else pan

    def _scanning(self, pan: float, tilt: float = 0.0) -> Gaze:
        """A frame of the ground that way. Uphill the head dips, so as to see over the crest."""
        return self._frame(pan, tilt + max(-self._body.odometry.pitch * math.cos(pan) - UPHILL, 0))

    def _frame(self, pan: float, tilt: float) -> Gaze:
        """A whole frame, with rows enough to see as far as the robot needs to stop."""
        frames, level = self._settings.frames, self._body.level
        spacing = self._settings.walls.least_target / (
            self._view_limiter.distance + frames.stride[level]
        )
        needed = math.ceil(2 * math.tan(self._optics.settings.vertical_fov / 2) / spacing)
        if self.obstacle_rules.peering:
            needed = frames.most_rows
        fine = self._fine or (self._has_edges and bool(self._pans))  # stairs may be far off
        rows = max(frames.fine_rows if fine else frames.rows[level], min(needed, frames.most_rows))
        return self._optics.feasible(Gaze(pan, tilt, frames.columns, rows))
