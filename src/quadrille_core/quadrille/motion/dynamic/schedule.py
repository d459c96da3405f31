"""When each foot is down, and its path while it is not. Times count from the start of the plan."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.motion.dynamic.triples import ZERO, Triple, add, put, triple

NEVER = 1e6  # s


class Step(NamedTuple):
    """A foot's present or next swing. An array of steps has one such row for each leg."""

    lift: float = NEVER  # s; negative once it is in the air
    land: float = 2 * NEVER
    cycle: float = NEVER  # s after which it all comes again
    x: float = 0.0  # of the ball's centre at the landing, in `odom`
    y: float = 0.0
    z: float = 0.0
    top: float = 0.0  # the height of the swing's highest point
    rising: float = 0.0  # share of the swing in which the foot only rises, to clear an edge
    sinking: float = 0.0  # and in which it only sinks
    apex: float = 0.5  # share of the swing about which the foot is highest


LIFT, LAND, CYCLE, TARGET, TOP, RISING, SINKING, APEX = 0, 1, 2, 3, 6, 7, 8, 9


@compiled
def cut_horizon(
    steps: Array, period: float, horizon: float, longest: float
) -> tuple[Array, NDArray[np.bool_]]:
    """Knots (n + 1,) at whole control steps, and the feet (n, 4) that are down between them."""
    count, most = round(horizon / period), max(round(longest / period), 1)
    times, contact = np.zeros(count + 1), np.empty((count, 4), np.bool_)
    cuts, start, before = 0, 0, _feet_down(steps, period / 2)
    for tick in range(1, count + 1):
        down = _feet_down(steps, (tick + 0.5) * period)
        if down != before or tick == count:
            pieces = (tick - start + most - 1) // most
            for piece in range(1, pieces + 1):
                for leg in range(4):
                    contact[cuts, leg] = (before >> leg) & 1
                cuts += 1
                times[cuts] = period * (start + (tick - start) * piece // pieces)
            start, before = tick, down
    return times[: cuts + 1], contact[:cuts]


@compiled
def _feet_down(steps: Array, time: float) -> int:
    """A bit for each."""
    bits = 0
    for leg in range(4):
        step = steps[leg]
        if time < step[LIFT] or (time - step[LIFT]) % step[CYCLE] >= step[LAND] - step[LIFT]:
            bits |= 1 << leg
    return bits


@compiled
def _ease(progress: float, start: float, end: float) -> tuple[float, float]:
    """A smooth rise from 0 to 1 between two values of `progress`, and its slope."""
    share = min(max((progress - start) / (end - start), 0.0), 1.0)
    return share * share * (3 - 2 * share), 6 * share * (1 - share) / (end - start)


@compiled
def swing(step: Array, start: Triple, time: float) -> tuple[Triple, Triple]:
    """A foot's position and velocity, on a path that starts and ends at rest."""
    rate = 1 / (step[LAND] - step[LIFT])
    progress, (x, y, z) = (time - step[LIFT]) * rate, triple(step[TARGET:])
    along, speed = _ease(progress, step[RISING], 1 - step[SINKING])
    up, rising = _ease(progress, 0.0, step[APEX] - step[RISING])
    down, sinking = _ease(progress, step[APEX] + step[SINKING], 1.0)
    east, north, rise, drop = x - start[0], y - start[1], step[TOP] - start[2], step[TOP] - z
    position = add(start, (along * east, along * north, up * rise - down * drop), 1.0)
    return position, add(ZERO, (speed * east, speed * north, rising * rise - sinking * drop), rate)


@compiled
def foot_motion(
    steps: Array,
    contact: NDArray[np.bool_],
    footing: Array,
    feet: Array,
    trunk_velocity: Array,
    time: float,
    period: float,
) -> Array:
    """Rows (3, 4, 3) of each foot's error, velocity relative to the trunk, and acceleration.

    A command is held for the whole control step, so it aims into that step.
    """
    motion, velocity = np.zeros((3, 4, 3)), triple(trunk_velocity)
    for leg in range(4):
        mean = ZERO
        if not contact[leg]:
            start = triple(footing[leg])
            position, first = swing(steps[leg], start, time)
            last = swing(steps[leg], start, time + period)[1]
            mean = add(first, add(last, first, -1.0), 0.5)
            aim = add(position, add(first, velocity, -1.0), period / 4)
            put(motion[0, leg], add(aim, triple(feet[leg]), -1.0))
            put(motion[2, leg], add(ZERO, add(last, first, -1.0), 1 / period))
        put(motion[1, leg], add(mean, velocity, -1.0))
    return motion


@compiled
def foresee(
    steps: Array, times: Array, footing: Array, path: Array, stride: Array
) -> tuple[Array, Array]:
    """In each interval, each foot's lever (n, 4, 3) from the `path` (n, 3), and its acceleration.

    A foot that lands more than once moves on by `stride` each time.
    """
    levers, accelerations = np.empty((len(path), 4, 3)), np.empty((len(path), 4, 3))
    for leg in range(4):
        step, start = steps[leg], triple(footing[leg])
        for interval in range(len(path)):
            begin, end = times[interval], times[interval + 1]
            middle = (begin + end) / 2
            place = start
            if middle >= step[LAND]:
                strides = math.floor((middle - step[LAND]) / step[CYCLE])
                place = add(triple(step[TARGET:]), triple(stride), float(strides))
            put(levers[interval, leg], add(place, triple(path[interval]), -1.0))
            past = step[CYCLE] * max(math.floor((middle - step[LIFT]) / step[CYCLE]), 0)
            first, last = swing(step, start, begin - past)[1], swing(step, start, end - past)[1]
            put(accelerations[interval, leg], add(ZERO, add(last, first, -1.0), 1 / (end - begin)))
    return levers, accelerations
