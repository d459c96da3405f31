"""From waypoints to a trajectory that carries on smoothly from what the robot is doing."""

from __future__ import annotations

import contextlib
import functools
import math
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from quadrille.geometry import Array, Point, wrap
from quadrille.limits import limits
from quadrille.navigation.clearance import clearance_at
from quadrille.navigation.corridors import Lane, in_corridor, keep_to_lane
from quadrille.navigation.headings import fitted_headings, natural_headings, tight_samples
from quadrille.navigation.planning_map import PlanningMap
from quadrille.navigation.settings import settings
from quadrille.navigation.smoothing import SmoothingMap, round_corners
from quadrille.navigation.stairways import headings_with_climbs, line_up
from quadrille.navigation.timing import MotionBounds, timed

PIVOT_STEP = 0.1  # rad between the poses of a turn on the spot
EASING = 0.5  # m from the start and the goal, within which it may be as near a wall as they are
TOUCHING = 0.01  # m
CORNER_ERROR = 0.035  # m by which a clearance field may round off a wall's corner


@dataclass(frozen=True, eq=False)
class StartState:
    """How a new trajectory must begin."""

    prefix: Array  # poses that the robot is committed to: its stopping distance, already claimed
    lead: Point  # a little farther on, so that a new route can bend away from the old
    speed: float  # arc per second
    time: float  # s until it is at the lead

    @property
    def heading(self) -> float:
        x, y, yaw = self.prefix[-1].tolist()
        moving = math.dist(self.lead, (x, y)) > 0.02
        return float(math.atan2(self.lead[1] - y, self.lead[0] - x) if moving else yaw)

    def without_lead(self) -> StartState:
        """For a route that must fork as soon as it can."""
        x, y, _ = self.prefix[-1].tolist()
        return replace(self, lead=(x, y))


@dataclass(frozen=True, eq=False)
class PathOptions:
    """How a route is to be walked."""

    speed: float
    yaw: float | None = None  # at the end
    keep_heading: bool = False
    bodies: Array = field(default_factory=lambda: np.empty((0, 6)))  # standing near by
    lane: Lane | None = None  # to keep to, in corridors
    side_step: bool = False  # into the lane, if it starts from rest


class TooTightError(Exception):
    """The error for a route with a point at which no heading fits."""

    def __init__(self, point: Point) -> None:
        super().__init__(point)
        self.point = point


def shape(
    planning_map: PlanningMap,
    ground: SmoothingMap,
    start_state: StartState,
    way: Array,
    manner: PathOptions,
    deepest: float,
    arrives: bool = True,
) -> tuple[Array, Array]:
    """The trajectory along `way`, which starts at the lead, and when it passes each waypoint."""
    tracking, motion = settings().tracking, limits().motion
    prefix = start_state.prefix
    joined = np.vstack([[*prefix[-1, :2], 0.0, 0.0], way])
    joined[0, 2:] = min(way[0, 2], start_state.time)
    joined, climbs, kept = line_up(planning_map.inclines, ground, joined, float(prefix[-1, 2]))
    radius = max(manner.speed**2 / tracking.acceleration, manner.speed / motion.yaw_rate) * 1.3
    path, marks = round_corners(ground, joined, radius, deepest)
    yaw, lane, yaws = float(prefix[-1, 2]), manner.lane, None
    if climbs:
        piece = functools.partial(_piece_headings, planning_map, manner)
        yaws = headings_with_climbs(path, marks, climbs, yaw, manner.yaw, piece)
    elif lane is not None:
        standing = manner.side_step and start_state.speed == 0
        moved, guide = keep_to_lane(
            ground.field, lane, ground.barriers, path, yaw, standing, arrives
        )
        with contextlib.suppress(TooTightError):
            yaws = _headings_among_bodies(planning_map, moved, guide, yaw, manner)
            path, marks = moved, marks + len(moved) - len(path)
    if yaws is None:
        yaws = _headings_among_bodies(planning_map, path, path, yaw, manner)
    arriving, leaving = yaws.T
    rows, places = _with_pivots(path, arriving, leaving)
    rows = np.vstack([np.column_stack([prefix[:-1], np.zeros((len(prefix) - 1, 2))]), rows])
    poses = np.ascontiguousarray(rows[:, :3])
    tops = planning_map.top_speeds(poses[:, :2], manner.speed)
    margin = settings().routes.squeeze_margin
    sweep = planning_map.footprint.radius
    tight = tight_samples(planning_map.field, manner.bodies[:0], poses, sweep, margin / 2)
    for stairway in planning_map.stairways:
        tight &= ~stairway.covers(poses)
    slow = np.full(tight.sum(), settings().routes.narrow_speed)
    if lane is not None:
        slow[in_corridor(ground.field, lane, poses[tight])] = settings().passing.speed
    tops[tight] = np.minimum(tops[tight], slow)
    times = np.ascontiguousarray(rows[:, 3:])
    trajectory, reached = timed(poses, times, tops, start_state.speed, _pace())
    return trajectory, reached[places[marks[kept[1:]]] + len(prefix) - 1]


def stopping(start_state: StartState) -> Array:
    """The trajectory that ends, at rest, with the poses that the robot is committed to."""
    count = len(start_state.prefix)
    tops = np.full(count, start_state.speed + 0.1)
    return timed(start_state.prefix, np.zeros((count, 2)), tops, start_state.speed, _pace())[0]


def onward(start_state: StartState, poses: Array, speed: float) -> Array:
    """The trajectory through the poses that the robot is committed to, and then those."""
    poses = np.vstack([start_state.prefix, poses])
    tops = np.full(len(poses), speed)
    return timed(poses, np.zeros((len(poses), 2)), tops, start_state.speed, _pace())[0]


def sliding(poses: Array) -> Array:
    """The trajectory along those poses from rest to rest, at the speed of a narrow passage."""
    tops = np.full(len(poses), settings().routes.narrow_speed)
    return timed(poses, np.zeros((len(poses), 2)), tops, 0.0, _pace())[0]


def _pace() -> MotionBounds:
    tracking, motion = settings().tracking, limits().motion
    share = tracking.headroom
    return MotionBounds(motion.crab_speed * share, motion.yaw_rate * share, tracking.acceleration)


def _piece_headings(
    planning_map: PlanningMap, manner: PathOptions, path: Array, yaw: float, final: float | None
) -> Array:
    return _headings_among_bodies(planning_map, path, path, yaw, replace(manner, yaw=final))


def _headings_among_bodies(
    planning_map: PlanningMap, path: Array, guide: Array, yaw: float, manner: PathOptions
) -> Array:
    try:
        return _headings(planning_map, path, guide, yaw, manner)
    except TooTightError:
        if not len(manner.bodies):
            raise
        # The way leads through a peer, which is for negotiation to settle.
        return _headings(planning_map, path, guide, yaw, replace(manner, bodies=manner.bodies[:0]))


def _headings(
    planning_map: PlanningMap, path: Array, guide: Array, yaw: float, manner: PathOptions
) -> Array:
    """On arriving at and on leaving each sample: along `guide`, as far as they fit."""
    final = math.nan if manner.yaw is None else manner.yaw
    natural = natural_headings(guide, yaw, final, manner.keep_heading)
    margin = settings().routes.squeeze_margin
    walls, footprint = planning_map.field, planning_map.footprint
    tight = tight_samples(walls, manner.bodies, path, footprint.radius, margin)
    yaws = np.column_stack([natural, natural])
    if tight.any():
        size = (footprint.length, footprint.width)
        for margins in _wall_margins(planning_map, path, margin):
            yaws, stuck = fitted_headings(
                walls, manner.bodies, path, natural, final, tight, size, margins
            )
            if stuck < 0:
                break
        else:
            raise TooTightError((path[stuck, 0], path[stuck, 1]))
        _smooth(yaws, tight)
    if manner.yaw is not None:
        yaws[-1, 1] += wrap(manner.yaw - yaws[-1, 1])
    return yaws


def _wall_margins(planning_map: PlanningMap, path: Array, margin: float) -> list[Array]:
    """To try in turn. A robot that starts against a wall must be able to leave it."""
    near_start = np.hypot(*(path[:, :2] - path[0, :2]).T) < EASING
    cramped = clearance_at(planning_map.field, path[0, 0], path[0, 1]) < planning_map.room.turn
    eased = (min(CORNER_ERROR, margin), TOUCHING) if cramped else (margin,)
    return [np.where(near_start, least, margin) for least in eased]


def _smooth(yaws: Array, tight: NDArray[np.bool_]) -> None:
    """Evens out the steps between bins, where there is room and no turn on the spot."""
    fixed = tight | (yaws[:, 0] != yaws[:, 1])
    fixed[0] = True
    free = uniform_filter1d(fixed.astype(float), 5) < 0.1
    yaws[free] = uniform_filter1d(yaws[:, 0], 5, mode="nearest")[free, None]


def _with_pivots(path: Array, arriving: Array, leaving: Array) -> tuple[Array, NDArray[np.int64]]:
    """Rows of x, y, yaw, arrival and departure, and the last row made from each sample."""
    turns = np.abs(leaving - arriving)
    extra = np.where(turns > 1e-3, np.ceil(turns / PIVOT_STEP), 0).astype(np.int64)
    source = np.repeat(np.arange(len(path)), extra + 1)
    places = np.cumsum(extra + 1) - 1
    to_turn = (places[source] - np.arange(len(source))) / np.maximum(extra, 1)[source]
    yaws = leaving[source] + (arriving - leaving)[source] * to_turn
    rows = np.column_stack([path[source, :2], yaws, path[source, 2:]])
    rows[to_turn > 0, 4] = rows[to_turn > 0, 3]  # a wait comes after the turn
    return rows, places
