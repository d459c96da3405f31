"""The site's rules, which bind every trajectory whatever made it: zones and masks."""

from __future__ import annotations

import math

import numpy as np

from quadrille.agent.traffic.closures import Closures
from quadrille.agent.traffic.peer_table import OwnState
from quadrille.geometry import Array
from quadrille.messages.travel import SAMPLE_TIME
from quadrille.navigation.planning_map import PlanningMap
from quadrille.navigation.settings import settings
from quadrille.navigation.trajectory import arc_lengths
from quadrille.world.scenario import Zone

LEEWAY = 1.05  # times a speed mask's limit, within which a trajectory keeps to it by itself
BACKING = 0.3  # m that a robot may go against a one-way zone, to settle or to make room
PLANNED_BACKING = 0.6  # m, for a route, which was planned with the flow and only cuts corners


class SiteRules:
    """Judges the stretch of trajectory that lies ahead, before locomotion is let onto it."""

    def __init__(self, me: OwnState, planning_map: PlanningMap, closures: Closures) -> None:
        self._me, self._planning_map, self._closures = me, planning_map, closures
        self._one_ways = {name: zone for name, zone in closures.site.zones.items() if zone.one_way}
        self._reached: dict[str, float] = {}  # m along each one-way zone that it is in, at most

    def rows_allowed(self, poses: Array, planned: bool, any_way: bool = False) -> tuple[int, str]:
        """How many of the poses come before a closed or one-way area, and that area in words."""
        count, words = len(poses), ""
        for area in self._closures.areas:
            margin = None if planned else self._me.tolerance
            if (allowed := area.rows_allowed(poses, self._me.footprint, margin)) < count:
                count, words = allowed, area.words
        if any_way:
            self._reached.clear()
        for name, zone in () if any_way else self._one_ways.items():
            if (allowed := self._rows_with_the_flow(name, zone, poses, planned)) < count:
                count, words = allowed, f"the one-way zone {name}"
        return count, words

    def _rows_with_the_flow(self, name: str, zone: Zone, poses: Array, planned: bool) -> int:
        """A robot may fall back only a little from the farthest that it has got in the zone."""
        local = zone.at.inverse().apply(poses[:, :2])
        inside = np.asarray((np.abs(local) < np.divide(zone.size, 2)).all(axis=1))
        along, before = np.where(inside, local[:, 0], -math.inf), self._reached.pop(name, -math.inf)
        if inside[0]:
            along[0] = self._reached[name] = max(before, along[0])
        least = np.maximum.accumulate(along) - (PLANNED_BACKING if planned else BACKING)
        wrong = inside & (local[:, 0] < least) & (np.diff(local[:, 0], prepend=local[0, 0]) < -1e-3)
        return int(wrong.argmax()) if wrong.any() else len(poses)

    def enclosing(self, *poses: Array) -> str:
        """A closed area that all of the poses are in, in words, if there is one."""
        inside = (area for area in self._closures.areas if all(map(area.covers, poses)))
        return next((area.words for area in inside), "")

    def speed_cap(self, poses: Array, usual: float) -> float:
        """The speed from which the robot can slow in time for a slow zone or the speed mask.

        The mask allows a share of `usual`.
        """
        ground = self._planning_map
        if not (ground.has_speed_mask or ground.has_slow_zones) or len(poses) < 2:
            return math.inf
        shares = ground.speed_shares(poses[:, :2])
        tops = np.minimum(
            np.where(shares < 1, usual * shares, math.inf), ground.speed_limits(poses)
        )
        tops = np.minimum(tops[:-1], tops[1:])
        speeds = np.hypot(*np.diff(poses[:, :2], axis=0).T) / SAMPLE_TIME
        too_fast = speeds > LEEWAY * tops
        room = np.maximum(arc_lengths(poses)[:-1] - speeds * settings().guard.reaction, 0.0)
        caps = np.sqrt(tops**2 + 2 * settings().tracking.braking * room)
        return round(float(caps[too_fast].min(initial=math.inf)), 3)
