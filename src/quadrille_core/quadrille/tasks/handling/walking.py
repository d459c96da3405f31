"""Walking to a stance and away from it."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from quadrille.geometry import Array, Pose2, wrap
from quadrille.limits import limits
from quadrille.messages.travel import SAMPLE_TIME, FollowPath, Goto, GotoResult, Hold
from quadrille.tasks.handling.context import HandlingError, ManipulationContext, Script
from quadrille.tasks.handling.limb_trajectories import OutOfReachError, bell
from quadrille.tasks.handling.stances import Approach, LimbTask, StanceObstacles, choose_stance
from quadrille.tasks.manner import travel_speed
from quadrille.world.cuboids import Cuboid

NEAR = 0.9  # m within which a stance is glided to, if the way is clear
THERE = 0.01  # m and rad
SQUARE = 0.08  # rad
AT_REST = 0.01  # m/s
GLIDE_PATIENCE = 30.0  # s beyond a glide's own time
PEAK_ACCELERATION = 5.8  # of a bell-curve move of unit length and time


class NoStanceError(HandlingError):
    """There is nowhere to stand from which the work could be done."""


def floor_around(
    context: ManipulationContext, point: Array | None = None, more: Sequence[Cuboid] = ()
) -> StanceObstacles:
    at = context.estimate.map_from_trunk if point is None else Pose2(*point[:2])
    ground = context.ground(at)
    space = context.workspace(np.array([*at.position, ground]))
    return StanceObstacles(
        context.robot.model, [*(box for _, box in space.boxes), *more], ground, space.peers
    )


def is_clear_of(context: ManipulationContext, boxes: Sequence[Cuboid]) -> bool:
    floor = StanceObstacles(context.robot.model, boxes, context.ground(context.here))
    return bool(floor.room([context.here])[0] > context.settings.stance.clearance / 4)


def faces(context: ManipulationContext, headings: Sequence[float]) -> bool:
    return any(abs(wrap(context.here.yaw - heading)) < SQUARE for heading in headings)


def find_stance(
    context: ManipulationContext,
    work: LimbTask,
    tried: Sequence[Pose2] = (),
    seat: tuple[float, ...] | None = None,
) -> Script[Approach]:
    focus = work.foci.mean(axis=0)
    ground = context.ground(Pose2(*focus[:2]))
    workspace = replace(context.workspace(focus), seat=seat)
    arguments = (context.robot.model, work, workspace, context.here, ground, tuple(tried))
    try:
        return (yield from context.search(functools.partial(choose_stance, *arguments)))
    except OutOfReachError as error:
        raise NoStanceError(f"cannot {work.what}: {error}", final=True) from None


def is_close(context: ManipulationContext, pose: Pose2) -> bool:
    here = context.estimate.map_from_trunk
    return math.dist(here.position, pose.position) < NEAR and floor_around(context).can_glide(
        here, pose
    )


def take_stance(
    context: ManipulationContext, approach: Approach, docking: str = ""
) -> Script[None]:
    if not is_close(context, approach.stance):
        yield from line_up(context, approach, docking)
    yield from glide(context, approach.stance, docking)


def line_up(context: ManipulationContext, approach: Approach, docking: str = "") -> Script[None]:
    if not is_close(context, approach.lined_up):
        yield from travel(context, approach.entry)
    yield from glide(context, approach.lined_up, docking)


def travel(context: ManipulationContext, pose: Pose2, pace: float = 1.0) -> Script[None]:
    """Walks to a pose by a route, negotiating on the way."""
    yield from withdraw(context)
    yield Hold(False)
    request = _set_off(context)
    speed = travel_speed(context.robot, pace)
    yield Goto(request, pose.position, pose.yaw, speed, priority=context.walk.priority)
    yield from _arrive(context, request, math.inf)


def withdraw(context: ManipulationContext) -> Script[None]:
    """Steps clear of what it has been working at, so that a route can start."""
    here, floor = context.estimate.map_from_trunk, floor_around(context)
    if not floor.is_open(here) and (out := floor.way_out(here)) is not None:
        yield from glide(context, out, context.walk.docked)
    context.walk.undock()


def glide(context: ManipulationContext, pose: Pose2, docking: str = "") -> Script[None]:
    """Walks straight to a pose, at a speed that follows a bell curve."""
    here, settings = context.estimate.map_from_trunk, context.settings.stance
    pose = here.compose(context.here.inverse().compose(pose))
    distance, turn = math.dist(here.position, pose.position), wrap(pose.yaw - here.yaw)
    if max(distance, abs(turn)) < THERE:
        return
    speed = min(settings.speed, (context.robot.speed or math.inf) / 2)
    gentlest = math.sqrt(2 * PEAK_ACCELERATION * distance / limits().motion.acceleration)
    time = max(distance / speed, abs(turn) / settings.turning + abs(turn) ** 0.5, gentlest)
    shares = bell(np.linspace(0.0, 1.0, math.ceil(time / SAMPLE_TIME) + 2))
    poses = here + np.outer(shares, (pose.x - here.x, pose.y - here.y, turn))
    request = _set_off(context, docking)
    yield Hold(True, docking)
    yield FollowPath(request, poses, touching=True, docking=docking, tolerance=settings.clearance)
    yield from _arrive(context, request, time + GLIDE_PATIENCE)


def _set_off(context: ManipulationContext, docking: str = "") -> int:
    context.bearings.set_off()
    context.walk.begin(next(context.ids), docking)
    return context.walk.id


def _arrive(context: ManipulationContext, request: int, patience: float) -> Script[None]:
    result = yield from context.reply(GotoResult, request, patience)
    if result is None or not result.arrived:
        raise HandlingError((result and result.reason) or "the way to its stance is blocked")
    context.walk.end()
    yield from context.until(lambda: context.estimate.twist.speed < AT_REST, 2.0)
    yield from context.pause(2 * context.settings.reach.settle)
