"""Walking to a stance and away from it."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from quadrille.geometry import Array, Pose2, wrap
from quadrille.limits import limits
from quadrille.messages.travel import SAMPLE_TIME, Glide, Goto, GotoResult, Hold
from quadrille.tasks.handling.charts import UnreachableError, bell
from quadrille.tasks.handling.hands import HandlingError, Hands, Script
from quadrille.tasks.handling.stances import Approach, Floor, Work, choose_stance
from quadrille.world.cuboids import Cuboid

NEAR = 0.9  # m within which a stance is glided to, if the way is clear
THERE = 0.01  # m and rad
SQUARE = 0.08  # rad
STILL = 0.01  # m/s
GLIDE_PATIENCE = 30.0  # s beyond a glide's own time
PEAK_ACCELERATION = 5.8  # of a bell-curve move of unit length and time


class NoStanceError(HandlingError):
    pass


def floor_around(hands: Hands, point: Array | None = None, more: Sequence[Cuboid] = ()) -> Floor:
    at = hands.estimate.map_from_trunk if point is None else Pose2(*point[:2])
    ground = hands.ground(at)
    space = hands.workspace(np.array([*at.position, ground]))
    return Floor(hands.robot.model, [*(box for _, box in space.boxes), *more], ground, space.peers)


def is_clear_of(hands: Hands, boxes: Sequence[Cuboid]) -> bool:
    floor = Floor(hands.robot.model, boxes, hands.ground(hands.here))
    return bool(floor.room([hands.here])[0] > hands.settings.stance.clearance / 4)


def faces(hands: Hands, headings: Sequence[float]) -> bool:
    return any(abs(wrap(hands.here.yaw - heading)) < SQUARE for heading in headings)


def find_stance(
    hands: Hands, work: Work, tried: Sequence[Pose2] = (), seat: tuple[float, ...] | None = None
) -> Script[Approach]:
    focus = work.foci.mean(axis=0)
    ground = hands.ground(Pose2(*focus[:2]))
    workspace = replace(hands.workspace(focus), seat=seat)
    arguments = (hands.robot.model, work, workspace, hands.here, ground, tuple(tried))
    try:
        return (yield from hands.search(functools.partial(choose_stance, *arguments)))
    except UnreachableError as error:
        raise NoStanceError(f"cannot {work.what}: {error}", final=True) from None


def is_close(hands: Hands, pose: Pose2) -> bool:
    here = hands.estimate.map_from_trunk
    return math.dist(here.position, pose.position) < NEAR and floor_around(hands).can_glide(
        here, pose
    )


def take_stance(hands: Hands, approach: Approach, docking: str = "") -> Script[None]:
    if not is_close(hands, approach.stance):
        yield from line_up(hands, approach, docking)
    yield from glide(hands, approach.stance, docking)


def line_up(hands: Hands, approach: Approach, docking: str = "") -> Script[None]:
    if not is_close(hands, approach.lined_up):
        yield from travel(hands, approach.entry)
    yield from glide(hands, approach.lined_up, docking)


def travel(hands: Hands, pose: Pose2, pace: float = 1.0) -> Script[None]:
    """By a route, negotiating on the way."""
    yield from withdraw(hands)
    yield Hold(False)
    request = _set_off(hands)
    cruise = hands.robot.speed or limits().motion.cruise_speed
    yield Goto(request, pose.position, pose.yaw, None if pace == 1 else pace * cruise)
    yield from _arrive(hands, request, math.inf)


def withdraw(hands: Hands) -> Script[None]:
    """Steps clear of what it has been working at, so that a route can start."""
    here, floor = hands.estimate.map_from_trunk, floor_around(hands)
    if not floor.is_open(here) and (out := floor.way_out(here)) is not None:
        yield from glide(hands, out, hands.docked)
    hands.docked = ""


def glide(hands: Hands, pose: Pose2, docking: str = "") -> Script[None]:
    """Straight there, at a speed that follows a bell curve."""
    here, settings = hands.estimate.map_from_trunk, hands.settings.stance
    pose = here.compose(hands.here.inverse().compose(pose))
    distance, turn = math.dist(here.position, pose.position), wrap(pose.yaw - here.yaw)
    if max(distance, abs(turn)) < THERE:
        return
    speed = min(settings.speed, (hands.robot.speed or math.inf) / 2)
    gentlest = math.sqrt(2 * PEAK_ACCELERATION * distance / limits().motion.acceleration)
    time = max(distance / speed, abs(turn) / settings.turning + abs(turn) ** 0.5, gentlest)
    shares = bell(np.linspace(0.0, 1.0, math.ceil(time / SAMPLE_TIME) + 2))
    poses = here + np.outer(shares, (pose.x - here.x, pose.y - here.y, turn))
    request = _set_off(hands)
    hands.docked = docking
    yield Hold(True, docking)
    yield Glide(request, poses, touching=True, docking=docking, tolerance=settings.clearance)
    yield from _arrive(hands, request, time + GLIDE_PATIENCE)


def _set_off(hands: Hands) -> int:
    hands.anchor, hands.walk = None, next(hands.ids)
    hands.seen.clear()
    return hands.walk


def _arrive(hands: Hands, request: int, patience: float) -> Script[None]:
    result = yield from hands.reply(GotoResult, request, patience)
    if result is None or not result.arrived:
        raise HandlingError((result and result.reason) or "the way to its stance is blocked")
    hands.walk = 0
    yield from hands.until(lambda: hands.estimate.twist.speed < STILL, 2.0)
    yield from hands.pause(2 * hands.settings.reach.settle)
