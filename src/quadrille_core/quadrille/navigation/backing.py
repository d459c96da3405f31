"""Gets a robot out from so near a peer that it cannot turn, where discs are too coarse."""

from __future__ import annotations

import math

import numpy as np

from quadrille.geometry import Array, Pose2
from quadrille.navigation.clearance import fits
from quadrille.navigation.headings import BODY_GAP
from quadrille.navigation.planning_map import PlanningMap
from quadrille.navigation.settings import settings
from quadrille.navigation.shapes import footprint_gap
from quadrille.navigation.smoothing import STRIDE

DIRECTIONS = 24
STEPS = 20
WORTHWHILE = 0.03  # m more room


def back_off(planning_map: PlanningMap, pose: Pose2, bodies: Array, wanted: Array) -> Array | None:
    """The shortest straight slide, keeping its heading, that leaves it most room to turn.

    `wanted` is the distance to have from the centre of each of the standing `bodies`.
    """
    size = (planning_map.footprint.length, planning_map.footprint.width)
    margin = settings().routes.squeeze_margin

    def room(at: Array) -> float:
        return min(float((np.hypot(*(bodies[:, :2] - at[:2]).T) - wanted).min()), 0.0)

    def is_free(at: Array) -> bool:
        return fits(planning_map.field, at[0], at[1], at[2], *size, margin) and all(
            footprint_gap(at, size, body, (body[3], body[4])) >= body[BODY_GAP] for body in bodies
        )

    start = np.array(pose)
    best, most = None, (room(start) + WORTHWHILE, 0)
    for angle in np.linspace(0, math.tau, DIRECTIONS, endpoint=False):
        direction = (math.cos(angle), math.sin(angle), 0)
        slide = start + np.outer(np.arange(STEPS + 1) * STRIDE, direction)
        for step in range(1, STEPS + 1):
            if not is_free(slide[step]):
                break
            if (room(slide[step]), -step) > most:
                best, most = slide[: step + 1], (room(slide[step]), -step)
    return best
