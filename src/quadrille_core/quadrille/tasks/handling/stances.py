"""Where to stand for a piece of work, and how to get in there from open floor."""

from __future__ import annotations

import collections
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from quadrille.body.model import load_model
from quadrille.geometry import Array, Pose2, wrap
from quadrille.spatial import angles_of, pose_at
from quadrille.tasks.handling.arm import Arm, arm_of
from quadrille.tasks.handling.limb_trajectories import (
    LimbGoal,
    LimbMove,
    LimbTrajectoryGenerator,
    OutOfReachError,
    Workspace,
)
from quadrille.tasks.handling.settings import handling_settings
from quadrille.world.cuboids import Cuboid

Chart = list[LimbGoal]
Charts = Callable[[Arm, Pose2], Iterable[Chart]]
QUARTERS = (0.0, math.pi / 2, math.pi, -math.pi / 2)
UNDER_THE_NOSE = 0.68  # share of the standing height, below which the head may overhang a thing
LONGEST_WAY_IN = 1.6  # m
GOOD_ENOUGH = 3  # stances that work, of which the most comfortable is taken
TRAVEL_COST = 0.25  # discomfort that a metre of walking is worth


@dataclass(frozen=True, eq=False)
class LimbTask:
    """Something for a foot to do. It goes to another process, so `charts` must pickle."""

    what: str  # as in "cannot reach the wrench"
    charts: Charts  # the ways to do it from a stance, best first
    foci: Array  # (n, 3): points around which it could be done
    headings: tuple[float, ...]
    legs: tuple[int, ...] = (0, 1)
    beside: bool = True  # whether the focus may be at the robot's side,
    ahead: bool = True  # and in front of it
    sweeps: tuple[Cuboid, ...] = ()  # room that is needed meanwhile, where the robot cannot stand
    square: bool = False  # it can be done only at one of the headings
    straddles: str = ""  # a thing that the robot walks over, to have it between its legs
    between_feet: bool = False  # the focus is on the robot's centre line


@dataclass(frozen=True)
class Approach:
    """The way to a stance: the end of the route, the pose that lines up, and the stance."""

    entry: Pose2
    lined_up: Pose2
    stance: Pose2
    leg: int


@dataclass(frozen=True, eq=False)
class Solved:
    """The leg that is to do a LimbTask, and its moves."""

    leg: int
    moves: list[LimbMove]


class StanceObstacles:
    """What a robot's footprint has to keep off."""

    def __init__(
        self, model: str, boxes: Sequence[Cuboid], ground: float, peers: Sequence[Cuboid] = ()
    ) -> None:
        self._peers = shapely.union_all([box.outline for box in peers])
        self._model = load_model(model)
        self._settings = handling_settings().stance
        low = ground + UNDER_THE_NOSE * self._model.standing_height
        self._all = shapely.union_all([box.outline for box in boxes])
        self._tall = shapely.union_all([box.outline for box in boxes if box.top > low])
        length, width = self._model.footprint
        toes = self._model.standing_feet[:, 0].max() + 2 * self._model.legs[0].foot_radius
        corners = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * (length, width) / 2
        self._corners = (corners, np.minimum(corners, (toes, math.inf)))

    def room(self, poses: Sequence[Pose2]) -> Array:
        """For each pose, the gap to the nearest thing."""
        gaps = [
            shapely.distance(shapely.polygons([pose.apply(corners) for pose in poses]), things)
            for corners, things in zip(self._corners, (self._tall, self._all), strict=True)
        ]
        return np.asarray(np.nan_to_num(gaps, nan=math.inf).min(axis=0))

    def is_open(self, pose: Pose2) -> bool:
        """Whether a route may begin or end there."""
        needed = self._model.footprint.radius + self._settings.turning_room
        gaps = shapely.distance(shapely.Point(pose.position), [self._all, self._peers])
        return not (gaps < (needed, needed + self._settings.peer_room)).any()

    def can_glide(self, start: Pose2, end: Pose2) -> bool:
        turn = wrap(end.yaw - start.yaw)
        count = math.ceil((math.dist(start.position, end.position) + abs(turn) / 2) / 0.05) + 2
        rows = np.linspace(start, (*end.position, start.yaw + turn), count)
        gaps = self.room([Pose2(*row) for row in rows])
        return bool(gaps.min() >= min(self._settings.clearance / 2, gaps[0]) and gaps[-1] > 0)

    def way_out(self, pose: Pose2) -> Pose2 | None:
        """The nearest pose on open floor that it can glide to, straight."""
        ways = [math.pi + turn * math.pi / 4 for turn in (0, 1, -1, 2, -2, 3, -3, 4)]
        for distance, way in itertools.product(np.arange(0, LONGEST_WAY_IN, 0.06), ways):
            out = pose.compose(Pose2(distance * math.cos(way), distance * math.sin(way)))
            if self.is_open(out) and self.can_glide(pose, out):
                return out
        return None


def solve_here(
    model: str,
    work: LimbTask,
    workspace: Workspace,
    map_from_stance: Array,
    starts: dict[int, Array],
) -> Solved:
    """Solves the first way of doing the work that succeeds here. `starts` has any raised leg."""
    x, y, _ = map_from_stance[:3, 3].tolist()
    stance = Pose2(x, y, angles_of(map_from_stance)[2])
    side = stance.inverse().apply(work.foci[:, :2])[:, 1].mean()
    reasons = []
    for leg in sorted(work.legs, key=lambda leg: -arm_of(model, leg).side * side):
        generator = LimbTrajectoryGenerator(
            arm_of(model, leg), map_from_stance, workspace, thorough=True
        )
        for chart in work.charts(generator.arm, stance):
            try:
                return Solved(leg, generator.solve(chart, starts.get(leg)))
            except OutOfReachError as error:
                reasons.append(str(error))
    raise OutOfReachError(reasons[0] if reasons else "it is beyond the limb's reach")


def choose_stance(
    model: str,
    work: LimbTask,
    workspace: Workspace,
    here: Pose2,
    ground: float,
    tried: Sequence[Pose2],
) -> Approach:
    """Of the stances from which the whole work can be done, one that is near and comfortable."""
    settings, height = handling_settings().stance, ground + load_model(model).standing_height
    boxes = [box for name, box in workspace.boxes if name != work.straddles]
    floor = StanceObstacles(model, [*boxes, *work.sweeps], ground, workspace.peers)
    fresh = (
        (cost + TRAVEL_COST * _travel(here, stance), leg, stance)
        for cost, leg, stance in _candidates(model, work, floor)
        if all(_travel(stance, other) > settings.line_up for other in tried)
    )
    found: list[tuple[float, Approach]] = []
    reasons: collections.Counter[str] = collections.Counter()
    for cost, leg, stance in sorted(fresh):
        if len(found) == GOOD_ENOUGH or reasons.total() >= settings.most_tried:
            break
        generator = LimbTrajectoryGenerator(
            arm_of(model, leg), pose_at((*stance.position, height), stance.yaw), workspace
        )
        try:
            discomfort = _discomfort(generator, work.charts(generator.arm, stance))
            found.append((cost + discomfort, _approach(floor, here, stance, leg)))
        except OutOfReachError as error:
            reasons[str(error)] += 1
    if not found:
        raise OutOfReachError(next(iter(reasons), "there is no room to stand near it"))
    return min(found, key=lambda entry: entry[0])[1]


def _travel(start: Pose2, end: Pose2) -> float:
    return math.dist(start.position, end.position) + abs(wrap(end.yaw - start.yaw)) / 3


def _discomfort(generator: LimbTrajectoryGenerator, charts: Iterable[Chart]) -> float:
    error = OutOfReachError("there is no free place within reach")
    for chart in charts:
        try:
            return generator.discomfort(generator.solve(chart))
        except OutOfReachError as failed:
            error = failed
    raise error


def _approach(floor: StanceObstacles, here: Pose2, stance: Pose2, leg: int) -> Approach:
    behind = stance.compose(Pose2(-handling_settings().stance.line_up, 0.0))
    for lined_up in (behind, stance):
        clear = floor.room([lined_up])[0] >= handling_settings().stance.clearance - 1e-3
        if clear and (entry := floor.way_out(lined_up)) is not None:
            return Approach(entry, lined_up, stance, leg)
    if floor.can_glide(here, stance):
        return Approach(here, here, stance, leg)
    raise OutOfReachError("there is no way in to where it could be reached from")


def _candidates(
    model: str, work: LimbTask, floor: StanceObstacles
) -> Iterator[tuple[float, int, Pose2]]:
    """For each focus, heading and leg, the stances that are as close as there is room for."""
    clearance = handling_settings().stance.clearance
    for focus, heading, leg in itertools.product(work.foci, work.headings, work.legs):
        arm, map_from_focus = arm_of(model, leg), Pose2(focus[0], focus[1], heading)
        for line in _places(arm, work):
            stances = [map_from_focus.compose(Pose2(-x, -y)) for x, y in line.tolist()]
            clear = np.flatnonzero(floor.room(stances) >= clearance)
            for index in clear[[0, min(6, len(clear) - 1)]] if len(clear) else ():
                stretch = math.dist(line[index], arm.limb.shoulder[:2]) / arm.length
                yield 3 * stretch**2 + 0.5 * (index > clear[0]), leg, stances[index]


def _places(arm: Arm, work: LimbTask) -> Iterator[Array]:
    """Lines of places for the focus in the stance frame, each leading away from the shoulder."""
    x, y, _ = arm.limb.shoulder
    away = np.arange(0.26, 0.95, 0.025) * arm.length
    if work.straddles:
        away = away - 0.5 * arm.length
    if work.beside:
        for forward in (0.12, -0.25):
            yield np.c_[np.full_like(away, x + forward * arm.length), y + arm.side * away]
    if work.ahead:
        yield np.c_[x + away, np.full_like(away, 0.0 if work.between_feet else y)]
