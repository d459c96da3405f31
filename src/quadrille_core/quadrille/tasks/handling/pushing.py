"""Pushing, pulling and rolling: stroke after stroke, looking again before each."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from quadrille.geometry import Array, Pose2
from quadrille.messages.handling import Deal, Phase
from quadrille.tasks.handling import steps
from quadrille.tasks.handling.arm import Arm
from quadrille.tasks.handling.charts import Stage
from quadrille.tasks.handling.courses import course_for, unit
from quadrille.tasks.handling.fetching import verify
from quadrille.tasks.handling.finding import glance_at
from quadrille.tasks.handling.footwork import NoStanceError
from quadrille.tasks.handling.grasps import UP, touch_points
from quadrille.tasks.handling.handover import await_partner
from quadrille.tasks.handling.hands import HandlingError, Hands, Script
from quadrille.tasks.handling.settings import handling_settings
from quadrille.tasks.handling.stances import QUARTERS, Chart, Solved, Work
from quadrille.tasks.handling.working import carry_out, get_set, leave, legs_for, rest
from quadrille.tasks.manner import Manner
from quadrille.world.objects import Kind, Thing

LOWEST, HIGHEST = 0.012, 0.12  # m: the foot's ball over the ground, and its centre at most
FROM_THE_END = 0.08  # m along a long thing, where each of two robots pushes
SLOWLY = Manner(gentle=True)
SHORT_STROKE = 0.4  # of a full one
STUCK = 3  # strokes that gain nothing


def push(hands: Hands, step: steps.Push) -> Script[None]:
    name, goal, settings = step.object, step.goal, hands.settings
    if not hands.thing(name).loose or hands.thing(name).carrier:
        raise HandlingError(f"{name} cannot be slid along the floor", final=True)
    yield from rest(hands)
    course = course_for(hands, hands.thing(name), goal)
    within = (settings.goals.exactly if goal.exact else settings.goals.at) / 2
    best, idle = math.inf, 0
    for _ in range(settings.push.most_strokes):
        thing = hands.thing(name)
        if goal.relation == "against" and len(course) == 1 and not thing.rough:
            course, within = course_for(hands, thing, goal), settings.goals.contact / 2
        while len(course) > 1 and math.dist(thing.position[:2], course[0]) < settings.goals.at / 2:
            course, best = course[1:], math.inf
        toward = _across(thing, course[0]) if step.partner else course[0]
        left = math.dist(thing.position[:2], toward)
        best, idle = min(best, left), idle + 1 if left > best - settings.reach.hover else 0
        if (left < within and name in hands.seen) or idle > STUCK:
            break
        yield from (_stroke_together if step.partner else _stroke)(hands, step, toward)
    yield from leave(hands, step.manner)
    if not goal.holds(hands.scene) and idle > STUCK:
        raise HandlingError(f"{name} will not move any farther", final=True)
    verify(hands, goal)


def _stroke(hands: Hands, step: steps.Push, toward: Array) -> Script[None]:
    """A short one, if there is no stance for a full one."""
    try:
        yield from _stroke_of(hands, step, toward, 1.0)
    except NoStanceError:
        yield from _stroke_of(hands, step, toward, SHORT_STROKE)


def _stroke_of(hands: Hands, step: steps.Push, toward: Array, share: float) -> Script[None]:
    def work() -> Work:
        thing = hands.thing(step.object)
        shift = _shift(thing, toward, share)
        if step.how == "pull":
            return _pulling(thing, shift, legs_for(hands, "", grasping=True))
        return _pushing(thing, thing.position, shift, legs_for(hands, ""))

    solved = yield from get_set(hands, work, [step.object])
    shift = _shift(hands.thing(step.object), toward, share)
    yield from carry_out(hands, solved.leg, solved.moves, step.manner)
    yield from _follow(hands, step.object, shift, step.manner)


def _shift(thing: Thing, toward: Array, share: float = 1.0) -> Array:
    way = np.r_[toward - thing.position[:2], 0.0]
    return np.asarray(unit(way) * min(math.hypot(*way), share * handling_settings().push.stroke))


def _follow(hands: Hands, name: str, shift: Array, manner: Manner) -> Script[None]:
    """Expects it to have moved that far, and looks."""
    hands.beliefs.learn(hands.thing(name).shifted(shift))
    hands.seen.discard(name)
    yield from rest(hands, manner)
    if not (yield from glance_at(hands, name)):
        hands.beliefs.learn(replace(hands.thing(name), missing=True))
        raise HandlingError(f"it has lost sight of {name}", final=True)


def _pushing(thing: Thing, through: Array, shift: Array, legs: tuple[int, ...]) -> Work:
    """Along a line through that point of the thing."""
    heading = math.atan2(shift[1], shift[0])
    charts = functools.partial(_pushes, thing, through, shift)
    focus = _behind(thing, through, unit(shift), 0.0) + shift / 3
    sweeps = (thing.bounds, thing.shifted(shift).bounds)
    headings = tuple(heading + quarter for quarter in (0.0, *QUARTERS[1::2]))
    return Work(f"push {thing.name}", charts, focus[None], headings, legs, sweeps=sweeps)


def _behind(thing: Thing, through: Array, way: Array, radius: float) -> Array:
    """Where a ball of that radius first touches the thing, coming along that line."""
    point = through - way * math.hypot(*thing.size)
    for _ in range(30):
        point = point + way * (math.dist(thing.nearest(point), point) - radius)
    return np.asarray(point)


def _pushes(thing: Thing, through: Array, shift: Array, arm: Arm, _: Pose2) -> Iterator[Chart]:
    settings, radius, way = handling_settings().push, arm.limb.foot_radius, unit(shift)
    height = max(
        min(thing.size[2] / (2 if thing.kind is Kind.BALL else 3), HIGHEST), radius + LOWEST / 2
    )
    contact = _behind(thing, np.r_[through[:2], thing.bounds.bottom + height], way, radius)
    start, end = contact - way * settings.run_up, contact + shift
    if math.dist(contact, through) > math.hypot(*thing.size) + HIGHEST:
        return
    over, names = thing.bounds.bottom, (thing.name,)
    yield [
        Stage(np.array([start + UP * LOWEST, start]), touches=names, over=over),
        Stage(end[None], False, ignores=names, over=over),
        Stage(
            (end - way * settings.run_up + UP * LOWEST)[None],
            False,
            ignores=names,
            over=over,
            brisk=True,
        ),
    ]


def _pulling(thing: Thing, shift: Array, legs: tuple[int, ...]) -> Work:
    heading = math.atan2(-shift[1], -shift[0])
    charts = functools.partial(_pulls, thing, shift)
    focus = _behind(thing, thing.position, -unit(shift), 0.0) + shift / 3
    sweeps = (thing.bounds, thing.shifted(shift).bounds)
    headings = tuple(heading + quarter for quarter in (0.0, *QUARTERS[1::2]))
    return Work(f"pull {thing.name}", charts, focus[None], headings, legs, sweeps=sweeps)


def _pulls(thing: Thing, shift: Array, arm: Arm, _: Pose2) -> Iterator[Chart]:
    """By its top, or by the side that is to lead."""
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
                Stage(np.array([foot + off, foot]), touches=names, over=over, grip=True),
                Stage(end[None], False, ignores=names, over=over, grip=False, leaves=thing),
                Stage((end + off)[None], False, ignores=names, over=over, brisk=True),
            ]


def _across(thing: Thing, end: Array) -> Array:
    """The nearest to `end` that a long thing can come by moving sideways."""
    long = thing.pose[:2, int(thing.size[1] > thing.size[0])]
    lengthways = (end - thing.position[:2]) @ long
    if abs(lengthways) > max(
        math.dist(end, thing.position[:2]) / 2, handling_settings().goals.beside
    ):
        raise HandlingError(f"two robots can push {thing.name} only from its long side", final=True)
    return np.asarray(end - long * lengthways * (abs(lengthways) < handling_settings().goals.at))


def _stroke_together(hands: Hands, step: steps.Push, toward: Array) -> Script[None]:
    """Each robot takes an end. Neither starts until both feet are at the thing."""
    name, peer, dealings = step.object, step.partner, hands.dealings
    thing = hands.thing(name)
    long = thing.pose[:3, int(thing.size[1] > thing.size[0])]
    if "end" not in hands.prepared:
        hands.prepared["end"] = long * math.copysign(
            1.0, long[:2] @ (hands.here.position - thing.position[:2])
        )
    if max(thing.size[:2]) < 2 * hands.model.footprint.width:
        raise HandlingError(f"{name} is too short for two robots to push", final=True)
    shift, end = _shift(thing, toward), hands.prepared["end"]
    theirs = thing.position - end * (max(thing.size[:2]) / 2 - FROM_THE_END)
    contact = Pose2(theirs[0], theirs[1], math.atan2(shift[1], shift[0]))
    deal = Deal(peer, next(dealings.numbers), Phase.PUSH, name, contact, math.hypot(*shift))
    dealings.mine[peer] = deal
    yield from await_partner(hands, peer, Phase.COMING, Phase.READY)
    solved = yield from _poise(hands, _at_end(hands, name, end, shift), name)
    yield from await_partner(hands, peer, Phase.READY)
    dealings.mine[peer] = replace(deal, phase=Phase.GO)
    yield from await_partner(hands, peer, Phase.GO, Phase.DONE)
    yield from carry_out(hands, solved.leg, solved.moves[1:], SLOWLY)
    yield from await_partner(hands, peer, Phase.DONE)
    yield from _follow(hands, name, shift, step.manner)


def help_push(hands: Hands, peer: str, asked: Deal) -> Script[None]:
    """The partner's half of each stroke, for as long as the leader asks for more."""
    dealings, name = hands.dealings, asked.object
    deal: Deal | None = asked
    while deal is not None and deal.phase is Phase.PUSH:
        dealings.mine[peer] = mine = Deal(peer, deal.number, Phase.COMING, name)
        shift = deal.amount * np.array([math.cos(deal.at.yaw), math.sin(deal.at.yaw), 0.0])
        end = np.r_[deal.at.position - hands.thing(name).position[:2], 0.0]
        try:
            solved = yield from _poise(hands, _at_end(hands, name, end, shift), name)
        except HandlingError as error:
            dealings.mine[peer] = replace(mine, phase=Phase.REFUSED, reason=str(error))
            yield from hands.until(
                lambda: not dealings.answer(hands.now, peer), hands.settings.teamwork.lease
            )
            break
        dealings.mine[peer] = replace(mine, phase=Phase.READY)
        yield from await_partner(hands, peer, Phase.GO)
        dealings.mine[peer] = replace(mine, phase=Phase.GO)
        yield from carry_out(hands, solved.leg, solved.moves[1:], SLOWLY)
        dealings.mine[peer] = replace(mine, phase=Phase.DONE)
        hands.beliefs.expect(hands.thing(name).shifted(shift))
        hands.seen.discard(name)
        yield from rest(hands)
        yield from hands.until(
            lambda: not dealings.answer(hands.now, peer), hands.settings.teamwork.patience
        )
        deal = dealings.theirs(hands.now, peer)
    yield from leave(hands)


def _at_end(hands: Hands, name: str, end: Array, shift: Array) -> Callable[[], Work]:
    """With the inner foot, so that the two robots stand as far apart as they can."""

    def work() -> Work:
        thing = hands.thing(name)
        long = thing.pose[:3, int(thing.size[1] > thing.size[0])]
        through = thing.position + long * math.copysign(
            max(thing.size[:2]) / 2 - FROM_THE_END, long @ end
        )
        pushing = _pushing(thing, through, shift, (int(np.cross(shift, end)[2] > 0),))
        return replace(pushing, headings=pushing.headings[:1], beside=False)

    return work


def _poise(hands: Hands, work: Callable[[], Work], name: str) -> Script[Solved]:
    solved = yield from get_set(hands, work, [name])
    yield from carry_out(hands, solved.leg, solved.moves[:1], steps.USUAL)
    return solved
