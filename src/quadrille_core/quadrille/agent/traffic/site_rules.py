"""The site's rules, which bind every trajectory whatever made it: closed areas and speed masks."""

from __future__ import annotations

import math

import numpy as np

from quadrille.agent.traffic.closures import Closures
from quadrille.agent.traffic.neighbours import OwnState
from quadrille.geometry import Array
from quadrille.messages.travel import SAMPLE_TIME
from quadrille.navigation.planning_map import PlanningMap
from quadrille.navigation.settings import settings
from quadrille.navigation.trajectory import arc_lengths

LEEWAY = 1.05  # times a speed mask's limit, within which a trajectory keeps to it by itself


class SiteRules:
    """Judges the stretch of trajectory that lies ahead, before locomotion is let onto it."""

    def __init__(self, me: OwnState, planning_map: PlanningMap, closures: Closures) -> None:
        self._me, self._planning_map, self._closures = me, planning_map, closures

    def rows_allowed(self, poses: Array, planned: bool) -> tuple[int, str]:
        """How many of the poses come before a closed area, and that area in words."""
        count, words = len(poses), ""
        for area in self._closures.areas:
            margin = None if planned else self._me.tolerance
            if (allowed := area.rows_allowed(poses, self._me.footprint, margin)) < count:
                count, words = allowed, area.words
        return count, words

    def enclosing(self, *poses: Array) -> str:
        """A closed area that all of the poses are in, in words, if there is one."""
        inside = (area for area in self._closures.areas if all(map(area.covers, poses)))
        return next((area.words for area in inside), "")

    def speed_cap(self, poses: Array, usual: float) -> float:
        """The speed from which the robot can slow to the mask's share of `usual` in time."""
        if not self._planning_map.has_speed_mask or len(poses) < 2:
            return math.inf
        shares = self._planning_map.speed_shares(poses[:, :2])
        shares = np.minimum(shares[:-1], shares[1:])
        speeds = np.hypot(*np.diff(poses[:, :2], axis=0).T) / SAMPLE_TIME
        too_fast = (shares < 1) & (speeds > LEEWAY * usual * shares)
        room = np.maximum(arc_lengths(poses)[:-1] - speeds * settings().guard.reaction, 0.0)
        caps = np.sqrt((usual * shares) ** 2 + 2 * settings().tracking.braking * room)
        return round(float(caps[too_fast].min(initial=math.inf)), 3)
