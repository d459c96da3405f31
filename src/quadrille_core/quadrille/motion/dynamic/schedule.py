"""When each foot will be down, in whole control steps, for any gait."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.motion.dynamic.settings import MpcSettings
from quadrille.motion.gait import GaitClock


@dataclass(frozen=True, slots=True, eq=False)
class Schedule:
    """The n intervals ahead, in each of which the same feet stay on the ground."""

    times: Array  # (n + 1,) s from now
    contact: NDArray[np.bool_]  # (n, 4)
    swings: Array  # (n + 1, 4) how far each foot is through its swing at those times; 0 if down


def plan_contacts(clock: GaitClock, stepping: bool, period: float, mpc: MpcSettings) -> Schedule:
    """From a clock that has been advanced to the end of this control step."""
    steps, gait = round(mpc.horizon / period), clock.gait
    contact = np.ones((steps, 4), dtype=bool)
    if clock.running:
        phases = clock.phase + (np.arange(steps)[:, None] - 0.5) * (period / gait.period)
        contact = ((phases + gait.offsets) % 1 <= gait.duty) | ((phases >= 1) & (not stepping))
    contact[0] = clock.contacts(-period / 2)
    changes = np.flatnonzero((contact[1:] != contact[:-1]).any(axis=1)) + 1
    knots = [0]
    for start, end in itertools.pairwise((0, *changes.tolist(), steps)):
        pieces = math.ceil(round((end - start) * period / mpc.longest_interval, 6))
        knots += [start + (end - start) * piece // pieces for piece in range(1, pieces + 1)]
    times, intervals = period * np.array(knots), contact[knots[:-1]]
    leg_phases = np.add.outer(clock.phase + (times - period) / gait.period, gait.offsets) % 1
    swings = np.maximum(leg_phases - gait.duty, 0.0) / (1 - gait.duty)
    swings[:-1][intervals] = swings[1:][intervals] = 0.0
    return Schedule(times, intervals, swings)
