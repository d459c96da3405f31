"""How long a plan would take and how far it would walk, by the routes that the site allows."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from quadrille.body.model import load_model
from quadrille.geometry import Point
from quadrille.messages.orders import PlanStep
from quadrille.navigation.astar import explore
from quadrille.navigation.closed_areas import ClosedZone
from quadrille.navigation.planning_map import PlanningMap, planning_map_of
from quadrille.navigation.roadmap import Nodes
from quadrille.tasks.manner import cruise_speed
from quadrille.tasks.planning_state import PlanningState
from quadrille.tasks.settings import executor_settings
from quadrille.tasks.steps import (
    Advance,
    Announce,
    Countdown,
    Face,
    Limit,
    Navigate,
    Pause,
    Repeat,
    Rotate,
    Steps,
    TakePosture,
    WaitUntil,
    inner_steps,
)
from quadrille.world.scenario import Zone

MOST_LAPS = 8  # that are walked through; more are taken to be like those
BRIEF = (Announce, Countdown, Face, Rotate, TakePosture)  # steps that count as taking no time


@dataclass(frozen=True)
class Effort:
    """What some steps would take, and where they would leave the robot."""

    end: Point
    metres: float = 0.0
    seconds: float = 0.0
    stops: tuple[Point, ...] = ()
    reachable: bool = True  # False if a straight line stands in for a route that was not found


def effort_of(steps: Steps, start: Point, scene: PlanningState, done: float = 0.0) -> Effort:
    """The effort of a plan from that point, less the share of it that is `done`."""
    weighted = list(_unrolled(steps, 1.0))
    effort, unforeseen = Effort(start), False
    for step, times in weighted[int(done * len(weighted)) :]:
        if (stop := _stop_of(step, scene)) is not None:
            effort = _walk(effort, stop, _speed(step, scene), times, scene)
        if isinstance(step, Advance):
            effort = _add(
                effort, times * step.distance, times * step.distance / _speed(step, scene)
            )
        elif isinstance(step, Pause | Limit) and not isinstance(step, Countdown):
            effort = _add(effort, 0.0, times * step.duration * (1 - done * (len(weighted) == 1)))
        else:
            unforeseen |= isinstance(step, WaitUntil) or not isinstance(step, (Navigate, *BRIEF))
    return _add(effort, 0.0, unforeseen * executor_settings().tender.order_cost)


def way_length(steps: Steps, scene: PlanningState) -> float:
    """The metres that a plan would walk, from where the robot stands."""
    return effort_of(steps, scene.pose.position, scene).metres


def _unrolled(steps: Iterable[PlanStep], times: float) -> Iterator[tuple[PlanStep, float]]:
    """The plain steps in turn, each with how many times it counts. A Limit counts as a wait."""
    for step in steps:
        if isinstance(step, Repeat):
            laps = min(step.times or 1, MOST_LAPS if times == 1 else 1)
            yield from _unrolled(step.steps * laps, times * (step.times or 1) / laps)
        elif not isinstance(step, Limit) and (inner := inner_steps(step)):
            yield from _unrolled(inner, times)
        else:
            yield step, times


def _stop_of(step: PlanStep, scene: PlanningState) -> Point | None:
    if isinstance(step, Navigate):
        return step.goal
    item = scene.items.get(str(getattr(step, "target", None) or getattr(step, "object", None)))
    return item.at.position if item and item.at and not item.carrier else None


def _speed(step: PlanStep, scene: PlanningState) -> float:
    ordered = step.going.speed if isinstance(step, Navigate | Advance) else None
    return min(ordered or cruise_speed(scene.robot), scene.robot.speed or math.inf)


def _add(effort: Effort, metres: float, seconds: float) -> Effort:
    return replace(effort, metres=effort.metres + metres, seconds=effort.seconds + seconds)


def _walk(effort: Effort, to: Point, speed: float, times: float, scene: PlanningState) -> Effort:
    ways = planning_map_of(scene.site, load_model(scene.robot.model).footprint)
    barred = {*scene.closed_zones, *scene.avoided_zones}
    zones = tuple(zone for name, zone in scene.site.zones.items() if name in barred)
    found = _route_length(ways, effort.end, to, zones)
    metres = times * (found if found < math.inf else math.dist(effort.end, to))
    reachable = effort.reachable and found < math.inf
    effort = replace(effort, end=to, stops=(*effort.stops, to), reachable=reachable)
    return _add(effort, metres, metres / speed)


@functools.lru_cache(maxsize=256)
def _route_length(ways: PlanningMap, start: Point, goal: Point, closed: tuple[Zone, ...]) -> float:
    """A metre under a speed limit counts as more. A robot may leave a closed zone that it is in."""
    roadmap, weights = ways.roadmap, np.where(ways.kept_out, math.inf, 1 / ways.speed_share)
    if not len(roadmap.points):
        return math.inf
    for area in (ClosedZone("", zone) for zone in closed):
        if not area.covers(np.array(start)):
            weights[area.gaps(roadmap.points) < ways.footprint.width / 2] = math.inf
    first, last = _entries(ways, start), _entries(ways, goal)
    costs, _, node = explore(roadmap.points, roadmap.links, weights, start, first, goal, last)
    if node < 0:
        return math.inf
    direct = math.dist(start, goal)
    return direct if node in first else float(costs[node]) + math.dist(roadmap.points[node], goal)


def _entries(ways: PlanningMap, point: Point) -> Nodes:
    """The nodes that join a point to the roadmap. For one on furniture, the nearest."""
    if len(linked := ways.links(point)):
        return linked
    return np.array([np.hypot(*(ways.roadmap.points - point).T).argmin()], np.int32)
