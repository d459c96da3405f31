"""Drives the trunk and the working limbs through the postures of a solved chart."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator

import numpy as np

from quadrille.geometry import Array
from quadrille.limits import limits
from quadrille.messages.body import Level, Posture
from quadrille.messages.motion import Animate, Assume
from quadrille.messages.sensing import Watch
from quadrille.messages.travel import Hold
from quadrille.motion.dynamic.kneeling import kneel_offset
from quadrille.motion.postures import posture_offset
from quadrille.motion.process import MotionProcess
from quadrille.motion.processes.bend import Bend
from quadrille.motion.processes.grasp import Grasp
from quadrille.motion.processes.lean import Lean
from quadrille.motion.processes.release import Release
from quadrille.tasks.handling.arm import Arm, arm_of, packed
from quadrille.tasks.handling.charts import (
    HOME,
    Move,
    Stage,
    bell,
    densely,
    overlapped,
)
from quadrille.tasks.handling.hands import SOURCE, HandlingError, Hands, Raised, Script
from quadrille.tasks.handling.objectives import survey
from quadrille.tasks.handling.stances import Solved, Work, solve_here
from quadrille.tasks.manner import Manner
from quadrille.world.cuboids import point3, pose_at, to_parent

GRIPS = "handling grips"  # a source of its own, so that a posture never undoes a grip
PATIENCE = 6.0  # s for the body to take up a command
SETTLING = 1.2  # s at most for a foot's error to be taken up
FADE = 0.85  # of the correction, in each frame of a transit
DAMPING = 1e-3  # m^2


def solve(hands: Hands, work: Work) -> Script[Solved]:
    """From where the robot stands. Raises UnreachableError."""
    stance = hands.map_from_stance
    starts = {leg: raised.posture for leg, raised in hands.raised.items()}
    arguments = (hands.robot.model, work, hands.workspace(stance[:3, 3]), stance, starts)
    return (yield from hands.search(functools.partial(solve_here, *arguments)))


def fixed_work(what: str, leg: int, *chart: Stage) -> Work:
    """Work that is the same from any stance."""
    return Work(what, functools.partial(only, list(chart)), np.zeros((1, 3)), (), (leg,))


def only(chart: list[Stage], *_: object) -> Iterator[list[Stage]]:
    yield chart


def perform(hands: Hands, leg: int, move: Move, manner: Manner) -> Script[None]:
    """Raises the leg if it is down, and puts it down if the move ends at home."""
    arm, stage, settings = arm_of(hands.robot.model, leg), move.stage, hands.settings.reach
    if leg not in hands.raised:
        yield from _raise(hands, {leg: move.transit[0]})
    if leg == min(hands.raised):
        end = to_parent(hands.map_from_stance, _feet(arm, move.stroke[-1:])[0, :3])
        yield Watch(None if stage.on_trunk else point3(end))
    if len(move.transit) > 1:
        yield from _transit(hands, arm, move.transit, settings.speed * manner.speed)
    if len(move.stroke) > 1:
        if stage.free and not stage.brisk:
            yield from _settle(hands, arm, stage)
        speed = settings.speed if stage.brisk else settings.contact_speed
        pace = settings.gentle if manner.gentle else manner.speed
        yield from _stroke(hands, arm, move.stroke, speed * pace)
    if len(stage.points) and (stage.free or stage.grip is not None or stage.nearest):
        yield from _settle(hands, arm, stage)
    if not len(stage.points) and hands.seat is None:
        yield from stand(hands)


def grip(hands: Hands, leg: int, closed: bool) -> Script[None]:
    yield from hands.pause(hands.settings.reach.settle)
    yield Animate(f"{GRIPS} {leg}", [Grasp(leg) if closed else Release(leg)])
    if leg in hands.raised:
        hands.raised[leg].trail.append(closed)
    yield from hands.pause(hands.settings.reach.settle)


def go_home(hands: Hands, leg: int, manner: Manner) -> Script[None]:
    """Raises UnreachableError."""
    solved = yield from solve(hands, fixed_work("stand", leg, Stage(HOME)))
    yield from perform(hands, leg, solved.moves[0], manner)


def retrace(hands: Hands, leg: int) -> Script[None]:
    """Back the way that it came, which leaves whatever it took where it was."""
    raised, arm = hands.raised[leg], arm_of(hands.robot.model, leg)
    trail, raised.trail = raised.trail[::-1], []
    for index, entry in enumerate(trail):
        if not isinstance(entry, bool):
            raised.posture = entry
            yield _command(hands, arm)
            yield None
        elif entry:
            yield from grip(hands, leg, False)
        raised.trail = trail[:index:-1]


def sit(hands: Hands) -> Script[None]:
    """Sits, and raises both front feet."""
    yield Hold(True)
    yield from _obey(hands, Assume(Posture.SITTING), "sit")
    tucked = {leg: arm_of(hands.robot.model, leg).tucked for leg in (0, 1)}
    yield from _raise(hands, tucked)
    yield from hands.pause(hands.settings.reach.lift_time)
    hands.seat = tuple(hands.estimate.body().offset[:5])
    for raised in hands.raised.values():
        raised.posture = np.r_[hands.seat, raised.posture[5:]]


def stand(hands: Hands) -> Script[None]:
    """Puts down feet that are at home."""
    seated, hands.seat = hands.seat, None
    hands.raised.clear()
    yield Watch(None)
    yield from _obey(
        hands, Animate(SOURCE, (), hands.settings.reach.lift_time), "put its foot down"
    )
    if seated is not None:
        yield from _obey(hands, Assume(Posture.STANDING), "stand up")


def lean(hands: Hands, offset: Lean | None) -> Script[None]:
    command = Animate(SOURCE, [offset] if offset else [], hands.settings.reach.lift_time)
    yield from _obey(hands, command, "lean")


def foot_of(hands: Hands, leg: int) -> Array:
    """Where the foot's centre is measured to be, in the map frame."""
    return to_parent(hands.map_from_stance, _measured(hands, leg)[0])


def expected_seat(hands: Hands) -> tuple[float, ...]:
    """The trunk's offset once it sits with both front feet up."""
    offset = kneel_offset(hands.model) or posture_offset(hands.model, Posture.SITTING)
    return tuple(offset[:5])


def _obey(hands: Hands, command: Animate | Assume, what: str) -> Script[None]:
    yield command
    if not (yield from hands.until(lambda: command in hands.estimate.reached, PATIENCE)):
        raise HandlingError(f"its body did not {what}")


def _raise(hands: Hands, postures: dict[int, Array]) -> Script[None]:
    yield Hold(True, hands.docked)
    if len(postures) == 1 and hands.estimate.posture is not Posture.STANDING:
        yield from _obey(hands, Assume(Posture.STANDING), "stand up")
    hands.anchor = hands.here
    hands.raised |= {leg: Raised(posture) for leg, posture in postures.items()}
    processes = _command(hands, arm_of(hands.robot.model, min(postures))).processes
    yield from _obey(
        hands, Animate(SOURCE, processes, hands.settings.reach.lift_time), "raise a foot"
    )


def _command(hands: Hands, lead: Arm) -> Animate:
    processes: list[MotionProcess] = []
    if len(hands.raised) == 1:
        processes.append(Lean(*hands.raised[lead.leg].posture[:5].tolist()))
    for leg, raised in hands.raised.items():
        angles = raised.posture[5:]
        if raised.correction.any():
            jacobian = arm_of(hands.robot.model, leg).jacobian(angles)
            normal = jacobian @ jacobian.T + DAMPING * np.eye(3)
            angles = angles + jacobian.T @ np.linalg.solve(normal, raised.correction)
        processes.append(Bend(leg, point3(angles)))
    return Animate(SOURCE, processes)


def _feet(arm: Arm, postures: Array) -> Array:
    return survey(arm.terms(packed(())), np.ascontiguousarray(postures))


def _frames(hands: Hands, arm: Arm, path: Array, speed: float) -> int:
    settings = hands.settings.reach
    length = np.linalg.norm(np.diff(_feet(arm, path)[:, :3], axis=0), axis=1).sum()
    travel = np.abs(np.diff(path, axis=0)).sum(axis=0)
    turning = settings.turning * min(speed / settings.speed, 1.5)
    time = max(length / speed, travel[5:].max() / turning, travel[:3].max() / settings.shifting)
    if hands.estimate.level is Level.DYNAMIC:
        time = max(
            time * settings.careful,
            (travel[:2].max() + travel[3:5].max() * arm.length / 2) / settings.balancing,
        )
    return math.ceil(max(time, settings.shortest) / limits().rates.frame) + 1


def _transit(hands: Hands, arm: Arm, goals: Array, speed: float) -> Script[None]:
    raised = hands.raised[arm.leg]
    for posture in overlapped(goals, _frames(hands, arm, overlapped(goals), speed))[1:]:
        raised.correction = raised.correction * FADE
        yield from _strike(hands, arm, posture)


def _stroke(hands: Hands, arm: Arm, postures: Array, speed: float) -> Script[None]:
    feet = _feet(arm, postures)[:, :3]
    along = np.r_[0.0, np.cumsum(np.linalg.norm(np.diff(feet, axis=0), axis=1) + 1e-6)]
    shares = bell(np.linspace(0.0, 1.0, _frames(hands, arm, densely(postures), speed)))[1:]
    for posture in np.column_stack([np.interp(shares * along[-1], along, c) for c in postures.T]):
        yield from _strike(hands, arm, posture)


def _strike(hands: Hands, arm: Arm, posture: Array) -> Script[None]:
    hands.raised[arm.leg].posture = posture
    hands.raised[arm.leg].trail.append(posture)
    yield _command(hands, arm)
    yield None


def _measured(hands: Hands, leg: int) -> tuple[Array, Array, Array]:
    """The foot in the stance frame and in the trunk's, and stance_from_trunk."""
    body = hands.estimate.body()
    x, y, z, roll, pitch, yaw = body.offset
    stance_from_trunk = pose_at((x, y, z), yaw, pitch, roll)
    foot = hands.model.kinematics.feet(body.angles)[leg]
    return to_parent(stance_from_trunk, foot), foot, stance_from_trunk


def _settle(hands: Hands, arm: Arm, stage: Stage) -> Script[None]:
    """Takes up the sag of the limb and of the legs that bear it."""
    raised, settings = hands.raised[arm.leg], hands.settings.reach
    wanted, end = _feet(arm, raised.posture[None])[0], hands.now + SETTLING
    yield None
    while hands.now < end:
        in_stance, in_trunk, stance_from_trunk = _measured(hands, arm.leg)
        error = (wanted[:3] - in_stance) @ stance_from_trunk[:3, :3]
        error = wanted[3:6] - in_trunk if stage.on_trunk else error
        if np.linalg.norm(error) < hands.settings.posture.accuracy:
            return
        correction = raised.correction + settings.servo_gain * limits().rates.frame * error
        raised.correction = np.clip(correction, -settings.servo_limit, settings.servo_limit)
        yield _command(hands, arm)
        yield None
