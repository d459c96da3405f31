"""A group's trajectories: made by its conductor, sent to the members, and kept to."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from quadrille.choreography.flocking import FlockSimulation
from quadrille.choreography.formations import Formation, FormationPlanner
from quadrille.choreography.settings import settings
from quadrille.errors import InputError
from quadrille.geometry import Array, Footprint, Point
from quadrille.messages.base import Message
from quadrille.messages.travel import SAMPLE_TIME
from quadrille.navigation.clearance import Clearance, fits
from quadrille.navigation.closed_areas import closed_areas, walled_off
from quadrille.navigation.planning_map import PlanningMap, planning_map_of
from quadrille.navigation.trajectory import arc_lengths
from quadrille.world.scenario import Site
from quadrille.world.style_format import GroupEntry

THINNING = 4  # rows to each one that is sent
WALL_GAP = 0.04  # m
HEADER = 2  # numbers before the rows
ATTEMPTS = ((1.0, False), (1.0, True), (0.6, False))  # share of the top speed, and whether direct
LOOKAHEAD = 1.5  # s of its own trajectory that a member checks
BRAKING = 0.6  # m/s^2


@dataclass(frozen=True, eq=False)
class GroupRequest:
    """What a group's trajectories are planned from."""

    starts: Array  # (members, 3)
    goal: Point
    yaw: float | None
    formation: Formation
    group: GroupEntry
    footprint: Footprint
    closed: tuple[str, ...] = ()  # zones


@dataclass(frozen=True, slots=True, eq=False)
class GroupPlanResult(Message):
    """A group's trajectories packed for sending, or why there are none."""

    values: Array  # for a Ruling
    problem: str = ""


def plan_group(request: GroupRequest, site: Site) -> GroupPlanResult:
    """Plans a group's way, as a job. Closed areas that it would enter become walls."""
    planning_map = planning_map_of(site, request.footprint)
    areas = [
        a for a in closed_areas(site, request.closed) if not any(map(a.covers, request.starts))
    ]
    if (planned := _plan_on(planning_map, request)).problem:
        return planned
    tracks = GroupPlan(planned.values).poses.swapaxes(0, 1)
    margin = planning_map.room.turn - request.footprint.radius
    entered = [
        area.words
        for area in areas
        if any(area.rows_allowed(way, request.footprint, margin) < len(way) for way in tracks)
    ]
    if not entered:
        return planned
    field = walled_off(planning_map.field, areas)
    planned = _plan_on(PlanningMap(site, request.footprint, field), request)
    if planned.problem:
        return GroupPlanResult(planned.values, f"the way is blocked by {' and '.join(entered)}")
    return planned


def _plan_on(planning_map: PlanningMap, request: GroupRequest) -> GroupPlanResult:
    """If the group would jam, it tries without forming up on the way, and then slowly."""
    group = request.group
    spacing = group.least_distance + settings().group.spacing
    planner = FormationPlanner(planning_map, request.formation, spacing)
    problem = ""
    for share, direct in ATTEMPTS:
        try:
            stages = planner.stages(request.starts[:, :2], request.goal, request.yaw, direct)
            slower = group.model_copy(update={"top_speed": share * group.top_speed})
            rows = FlockSimulation(planning_map, slower, request.starts).run(stages)
            rows = np.pad(rows, ((THINNING, 2 * THINNING), (0, 0), (0, 0)), "edge")[::THINNING]
            values = np.r_[len(request.starts), group.least_distance, rows.ravel()]
            _check(GroupPlan(values), request, planning_map.field)
        except InputError as error:
            problem = problem or error.message
        else:
            return GroupPlanResult(values)
    return GroupPlanResult(np.empty(0), problem)


def _check(plan: GroupPlan, request: GroupRequest, field: Clearance) -> None:
    for track in plan.poses.swapaxes(0, 1):
        clear = np.array(
            [fits(field, x, y, yaw, *request.footprint, WALL_GAP) for x, y, yaw in track.tolist()]
        )
        if not clear[clear.argmax() :].all():
            x, y, _ = track[clear.argmax() :][clear[clear.argmax() :].argmin()]
            raise InputError(f"the way is too narrow for a group at ({x:.1f}, {y:.1f})")
    apart = plan.distances()
    wanted = np.minimum(plan.least + settings().group.margin / 2, apart[0] - 0.01)
    if (apart < wanted).any():
        raise InputError(f"the group could not keep {plan.least:g} m apart on the way")


class GroupPlan:
    """Every member's trajectory, unpacked from the conductor's ruling."""

    def __init__(self, values: Array) -> None:
        """Raises InputError."""
        from scipy.interpolate import PchipInterpolator  # slow to import

        count = int(values[0]) if len(values) else 0
        if count < 1 or (len(values) - HEADER) % (3 * count) or len(values) < HEADER + 6 * count:
            raise InputError("the group's plan arrived malformed")
        sent = values[HEADER:].reshape(-1, count, 3)
        rows = np.arange((len(sent) - 1) * THINNING + 1)
        self.least = float(values[1])
        self.poses: Array = PchipInterpolator(rows[::THINNING], sent)(rows)  # (times, members, 3)
        self.duration = (len(rows) - 1) * SAMPLE_TIME
        self._points = self.poses[..., 0] + 1j * self.poses[..., 1]
        nearest = self.distances().min(axis=0)
        self._kept = np.minimum(self.least + settings().group.margin / 3, nearest - 0.02)

    def distances(self) -> Array:
        """The metres between members, as (times, members, members)."""
        return np.asarray(np.abs(self._points[:, :, None] - self._points[:, None]))

    def speed_limit(self, me: int, times: Array) -> float:
        """The speed limit of member `me`, when each has got as far as `times` along its way.

        It keeps the least distance from all the ground that another is to cross before it, and
        waits for the last. So a member that is held up delays the group, but is never closed on.
        """
        last = len(self.poses) - 1
        rows = np.clip((times / SAMPLE_TIME).astype(int), 0, last)
        ahead = round(LOOKAHEAD / SAMPLE_TIME)
        allowed = rows.min() + ahead + round(settings().group.slack / SAMPLE_TIME)
        mine = np.arange(rows[me], min(rows[me] + ahead, last) + 1)
        theirs = np.arange(rows.min(), mine[-1] + 1)
        apart = np.abs(self._points[mine, me][:, None, None] - self._points[theirs][None])
        earlier = (theirs[:, None] >= rows) & (theirs[None] <= mine[:, None])[..., None]
        blocked = ((apart < self._kept[me]) & earlier).any(axis=(1, 2)) | (mine > allowed)
        if not blocked.any():
            return math.inf
        room = arc_lengths(self.poses[mine[: max(int(blocked.argmax()), 1)], me])[-1]
        return math.sqrt(2 * BRAKING * room)
