"""Pushing, pulling and rolling: stroke after stroke, looking again before each."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from quadrille.geometry import Array, Pose2
from quadrille.messages.handling import Deal, Phase
from quadrille.tasks.handling import steps
from quadrille.tasks.handling.arm import Arm
from quadrille.tasks.handling.context import HandlingError, ManipulationContext, Script
from quadrille.tasks.handling.fetching import verify
from quadrille.tasks.handling.finding import glance_at
from quadrille.tasks.handling.goals import Goal
from quadrille.tasks.handling.grasps import UP, touch_points
from quadrille.tasks.handling.handover import await_partner
from quadrille.tasks.handling.limb_trajectories import LimbGoal
from quadrille.tasks.handling.push_paths import course_for, unit
from quadrille.tasks.handling.settings import handling_settings
from quadrille.tasks.handling.stances import QUARTERS, Chart, Charts, LimbTask, Solved
from quadrille.tasks.handling.strokes import stroke
from quadrille.tasks.handling.walking import NoStanceError
from quadrille.tasks.handling.working import carry_out, get_set, leave, legs_for, rest
from quadrille.tasks.manner import Manner
from quadrille.world.objects import Kind, Thing

LOWEST, HIGHEST = 0.012, 0.12  # m: the foot's ball over the ground, and its centre at most
FROM_THE_END = 0.08  # m along a long thing, where each of two robots pushes
SLOWLY = Manner(gentle=True)
SHORT_STROKE = 0.4  # of a full one
STUCK = 3  # strokes that gain nothing


def push(context: ManipulationContext, step: steps.Push) -> Script[None]:
    name, goal, settings = step.object, step.goal, context.settings
    if not context.thing(name).loose or context.thing(name).carrier:
        raise HandlingError(f"{name} cannot be slid along the floor", final=True)
    yield from rest(context)
    course = course_for(context, context.thing(name), goal)
    within = (settings.goals.exactly if goal.exact else settings.goals.at) / 2
    end, best, idle = _nearer_end(context.thing(name), context.here), math.inf, 0
    for _ in range(settings.push.most_strokes):
        thing = context.thing(name)
        if goal.relation == "against" and len(course) == 1 and not thing.rough:
            course, within = course_for(context, thing, goal), settings.goals.contact / 2
        while len(course) > 1 and math.dist(thing.position[:2], course[0]) < settings.goals.at / 2:
            course, best = course[1:], math.inf
        toward = _across(thing, course[0]) if step.partner else course[0]
        left = math.dist(thing.position[:2], toward)
        best, idle = min(best, left), idle + 1 if left > best - settings.reach.hover else 0
        if (left < within and name in context.bearings.seen) or idle > STUCK:
            break
        if step.partner:
            yield from _stroke_together(context, step, toward, end)
        else:
            yield from _stroke(context, step, toward)
    yield from leave(context, step.manner)
    if not goal.holds(context.scene) and idle > STUCK:
        raise HandlingError(f"{name} will not move any farther", final=True)
    verify(context, goal)


def _stroke(context: ManipulationContext, step: steps.Push, toward: Array) -> Script[None]:
    """Makes a full stroke, or a short one if there is no stance for that."""
    try:
        yield from _stroke_of(context, step, toward, 1.0)
    except NoStanceError:
        yield from _stroke_of(context, step, toward, SHORT_STROKE)


def _stroke_of(
    context: ManipulationContext, step: steps.Push, toward: Array, share: float
) -> Script[None]:
    def work() -> LimbTask:
        thing = context.thing(step.object)
        shift = _shift(thing, toward, share)
        if step.how == "pull":
            pulls, legs = (
                functools.partial(_pulls, thing, shift),
                legs_for(context, "", grasping=True),
            )
            return _sliding("pull", pulls, thing, thing.position, shift, legs)
        return _pushing(thing, thing.position, shift, legs_for(context, ""))

    solved = yield from get_set(context, work, [step.object])
    shift = _shift(context.thing(step.object), toward, share)
    yield from carry_out(context, solved.leg, solved.moves, step.manner)
    yield from _follow(context, step.object, shift, step.manner)


def _shift(thing: Thing, toward: Array, share: float = 1.0) -> Array:
    way = np.r_[toward - thing.position[:2], 0.0]
    return np.asarray(unit(way) * min(math.hypot(*way), share * handling_settings().push.stroke))


def _follow(context: ManipulationContext, name: str, shift: Array, manner: Manner) -> Script[None]:
    """Expects it to have moved that far, and looks."""
    context.beliefs.learn(context.thing(name).shifted(shift))
    context.bearings.doubt(name)
    yield from rest(context, manner)
    if not (yield from glance_at(context, name)):
        context.beliefs.learn(replace(context.thing(name), missing=True))
        raise HandlingError(f"it has lost sight of {name}", final=True)


def _pushing(thing: Thing, through: Array, shift: Array, legs: tuple[int, ...]) -> LimbTask:
    """The task of pushing along a line through that point of the thing."""
    charts = functools.partial(_pushes, thing, through, shift)
    return _sliding("push", charts, thing, through, shift, legs)


def _sliding(
    how: str, charts: Charts, thing: Thing, through: Array, shift: Array, legs: tuple[int, ...]
) -> LimbTask:
    way = -shift if how == "pull" else shift  # that the robot faces
    focus = _behind(thing, through, unit(way), 0.0) + shift / 3
    sweeps = (thing.bounds, thing.shifted(shift).bounds)
    headings = tuple(math.atan2(way[1], way[0]) + quarter for quarter in (0.0, *QUARTERS[1::2]))
    return LimbTask(f"{how} {thing.name}", charts, focus[None], headings, legs, sweeps=sweeps)


def _behind(thing: Thing, through: Array, way: Array, radius: float) -> Array:
    """Where a ball of that radius first touches the thing, coming along that line."""
    point = through - way * math.hypot(*thing.size)
    for _ in range(30):
        point = point + way * (math.dist(thing.nearest(point), point) - radius)
    return np.asarray(point)


def _pushes(thing: Thing, through: Array, shift: Array, arm: Arm, at: Pose2) -> Iterator[Chart]:
    settings, radius, way = handling_settings().push, arm.limb.foot_radius, unit(shift)
    height = max(
        min(thing.size[2] / (2 if thing.kind is Kind.BALL else 3), HIGHEST), radius + LOWEST / 2
    )
    contact = _behind(thing, np.r_[through[:2], thing.bounds.bottom + height], way, radius)
    start, end = contact - way * settings.run_up, contact + shift
    if math.dist(contact, through) > math.hypot(*thing.size) + HIGHEST:
        return
    over, names = thing.bounds.bottom, (thing.name,)
    off = end - way * settings.run_up + UP * LOWEST
    step = steps.Push(thing.name, Goal("at", thing.name, ""))
    yield [
        LimbGoal(np.array([start + UP * LOWEST, start]), touches=names, over=over),
        *stroke(step, LimbGoal(end[None], False, ignores=names, over=over), at.yaw, start),
        LimbGoal(off[None], False, ignores=names, over=over, brisk=True),
    ]


def _pulls(thing: Thing, shift: Array, arm: Arm, _: Pose2) -> Iterator[Chart]:
    """The ways to pull a thing: by its top, or by the side that is to lead."""
    reach, radius, names = handling_settings().reach, arm.limb.foot_radius, (thing.name,)
    low = np.r_[
        thing.position[:2], thing.bounds.bottom + min(max(thing.size[2] / 2, 1.5 * radius), HIGHEST)
    ]
    holds = [(_behind(thing, low, -unit(shift), radius + reach.hover), unit(shift))]
    for foot, normal in [*touch_points(thing, "top", radius, UP), *holds]:
        if math.dist(thing.nearest(foot), foot) < radius + 2 * reach.hover:
            end, off = foot + shift + UP * reach.hover / 2, normal * reach.approach / 2
            over = thing.bounds.bottom
            yield [
                LimbGoal(np.array([foot + off, foot]), touches=names, over=over, grip=True),
                LimbGoal(end[None], False, ignores=names, over=over, grip=False, leaves=thing),
                LimbGoal((end + off)[None], False, ignores=names, over=over, brisk=True),
            ]


def _long_axis(thing: Thing) -> Array:
    return thing.pose[:3, int(thing.size[1] > thing.size[0])]


def _across(thing: Thing, end: Array) -> Array:
    """The nearest to `end` that a long thing can come by moving sideways."""
    long, within = _long_axis(thing)[:2], handling_settings().goals
    lengthways = (end - thing.position[:2]) @ long
    if abs(lengthways) > max(math.dist(end, thing.position[:2]) / 2, within.beside):
        raise HandlingError(f"two robots can push {thing.name} only from its long side", final=True)
    return np.asarray(end - long * lengthways * (abs(lengthways) < within.at))


def _nearer_end(thing: Thing, here: Pose2) -> Array:
    """The direction of its long axis that points to that side."""
    long = _long_axis(thing)
    return long * math.copysign(1.0, long[:2] @ (here.position - thing.position[:2]))


def _stroke_together(
    context: ManipulationContext, step: steps.Push, toward: Array, end: Array
) -> Script[None]:
    """Each robot takes an end. Neither starts until both feet are at the thing."""
    name, peer, peers = step.object, step.partner, context.peers
    thing = context.thing(name)
    if max(thing.size[:2]) < 2 * context.model.footprint.width:
        raise HandlingError(f"{name} is too short for two robots to push", final=True)
    shift = _shift(thing, toward)
    theirs = thing.position - end * (max(thing.size[:2]) / 2 - FROM_THE_END)
    contact = Pose2(theirs[0], theirs[1], math.atan2(shift[1], shift[0]))
    deal = Deal(peer, next(peers.numbers), Phase.PUSH, name, contact, math.hypot(*shift))
    peers.say(deal)
    yield from await_partner(context, peer, Phase.COMING, Phase.READY)
    solved = yield from _poise(context, name, end, shift)
    yield from await_partner(context, peer, Phase.READY)
    peers.say(replace(deal, phase=Phase.GO))
    yield from await_partner(context, peer, Phase.GO, Phase.DONE)
    yield from carry_out(context, solved.leg, solved.moves[1:], SLOWLY)
    yield from await_partner(context, peer, Phase.DONE)
    yield from _follow(context, name, shift, step.manner)


def help_push(context: ManipulationContext, peer: str, asked: Deal) -> Script[None]:
    """The partner's half of each stroke, for as long as the leader asks for more."""
    peers, name = context.peers, asked.object
    teamwork = context.settings.teamwork
    deal: Deal | None = asked
    while deal is not None and deal.phase is Phase.PUSH:
        peers.say(mine := Deal(peer, deal.number, Phase.COMING, name))
        shift = deal.amount * np.array([math.cos(deal.at.yaw), math.sin(deal.at.yaw), 0.0])
        end = np.r_[deal.at.position - context.thing(name).position[:2], 0.0]
        try:
            solved = yield from _poise(context, name, end, shift)
        except HandlingError as error:
            peers.say(replace(mine, phase=Phase.REFUSED, reason=str(error)))
            yield from context.until(lambda: not peers.answer(context.now, peer), teamwork.lease)
            break
        peers.say(replace(mine, phase=Phase.READY))
        yield from await_partner(context, peer, Phase.GO)
        peers.say(replace(mine, phase=Phase.GO))
        yield from carry_out(context, solved.leg, solved.moves[1:], SLOWLY)
        peers.say(replace(mine, phase=Phase.DONE))
        context.beliefs.expect(context.thing(name).shifted(shift))
        context.bearings.doubt(name)
        yield from rest(context)
        yield from context.until(lambda: not peers.answer(context.now, peer), teamwork.patience)
        deal = peers.theirs(context.now, peer)
    yield from leave(context)


def _poise(context: ManipulationContext, name: str, end: Array, shift: Array) -> Script[Solved]:
    """Puts the inner foot to that end, so that the two robots stand as far apart as they can."""

    def work() -> LimbTask:
        thing = context.thing(name)
        long, half = _long_axis(thing), max(thing.size[:2]) / 2 - FROM_THE_END
        through = thing.position + long * math.copysign(half, long @ end)
        pushing = _pushing(thing, through, shift, (int(np.cross(shift, end)[2] > 0),))
        return replace(pushing, headings=pushing.headings[:1], beside=False)

    solved = yield from get_set(context, work, [name])
    yield from carry_out(context, solved.leg, solved.moves[:1], steps.USUAL)
    return solved
