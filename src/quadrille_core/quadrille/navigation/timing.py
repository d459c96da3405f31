"""Gives a path of poses the quickest timing that the robot's limits and its schedule allow."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.messages.travel import SAMPLE_TIME
from quadrille.navigation.smoothing import BRIEF_WAIT
from quadrille.navigation.trajectory import TURN_LEVER

LOOK_AHEAD = 12  # samples over which a robot that is early spreads its slowing
SLOWEST = 0.06  # m/s


class MotionBounds(NamedTuple):
    """The limits of sideways speed, yaw rate and acceleration that a timing keeps to."""

    crab_speed: float
    yaw_rate: float
    acceleration: float


@compiled
def _speed_limits(
    poses: Array, times: Array, tops: Array, pace: MotionBounds
) -> tuple[Array, Array]:
    """The arc of each step, and the highest speed at each pose from which the rest can be kept."""
    count = len(poses)
    steps, most = np.zeros(count), np.full(count, math.inf)
    before = (0.0, 0.0, 0.0)
    for i in range(count - 1):
        dx, dy = poses[i + 1, 0] - poses[i, 0], poses[i + 1, 1] - poses[i, 1]
        turn = poses[i + 1, 2] - poses[i, 2]
        steps[i] = math.sqrt(dx * dx + dy * dy + (TURN_LEVER * turn) ** 2) + 1e-9
        cos, sin = math.cos(poses[i, 2] + turn / 2), math.sin(poses[i, 2] + turn / 2)
        crab = max(abs(cos * dy - sin * dx), -(cos * dx + sin * dy))
        least_time = max(
            math.hypot(dx, dy) / tops[i], crab / pace.crab_speed, abs(turn) / pace.yaw_rate, 1e-9
        )
        most[i + 1] = steps[i] / least_time
        most[i] = min(most[i], most[i + 1])
        along = (dx / steps[i], dy / steps[i], TURN_LEVER * turn / steps[i])
        if i:
            ax, ay, spin = along[0] - before[0], along[1] - before[1], along[2] - before[2]
            bend = math.sqrt(ax**2 + ay**2 + spin**2)
            radius = (steps[i] + steps[i - 1]) / 2 / (bend + 1e-9)
            most[i] = min(most[i], max(math.sqrt(pace.acceleration * radius), SLOWEST))
        before = along
        if times[i, 1] - times[i, 0] >= BRIEF_WAIT:
            most[i] = 0.0
    most[-1] = 0.0
    for i in range(count - 2, -1, -1):
        most[i] = min(most[i], math.sqrt(most[i + 1] ** 2 + 2 * pace.acceleration * steps[i]))
    return steps, most


@compiled
def _speed_on_schedule(times: Array, steps: Array, i: int, now: float) -> float:
    """The speed from pose i that would be just on time a little farther on."""
    arc, j = 0.0, i
    while j < min(i + LOOK_AHEAD, len(times) - 1):
        arc += steps[j]
        j += 1
        if times[j, 1] - times[j, 0] >= BRIEF_WAIT:
            return math.inf
    return max(arc / (times[j, 0] - now), SLOWEST) if times[j, 0] > now else math.inf


@compiled
def timed(
    poses: Array, times: Array, tops: Array, speed: float, pace: MotionBounds
) -> tuple[Array, Array]:
    """The trajectory through `poses`, starting at `speed`, and when it reaches each of them.

    `times` holds the earliest arrival and departure at each pose, and `tops` the top speed there.
    """
    steps, most = _speed_limits(poses, times, tops, pace)
    reached = np.zeros(len(poses))
    rows = [(poses[0, 0], poses[0, 1], poses[0, 2])]
    now = 0.0
    for i in range(len(poses) - 1):
        if most[i] == 0 and speed < 2 * SLOWEST:
            now, speed = max(now, times[i, 1]), 0.0
            while len(rows) * SAMPLE_TIME < now:
                rows.append((poses[i, 0], poses[i, 1], poses[i, 2]))
        gain = 2 * pace.acceleration * steps[i]
        slowest = math.sqrt(max(speed * speed - gain, 0.0))
        wanted = min(most[i + 1], max(_speed_on_schedule(times, steps, i, now), slowest))
        hardest_braked = math.sqrt(max(speed * speed - 1.2 * gain, 0.0))
        onward = min(max(wanted, hardest_braked), math.sqrt(speed * speed + gain))
        hop = speed + onward < 1e-6  # from rest to rest within one step
        duration = (
            math.sqrt(6 * steps[i] / pace.acceleration) if hop else 2 * steps[i] / (speed + onward)
        )
        while len(rows) * SAMPLE_TIME < now + duration:
            u = (len(rows) * SAMPLE_TIME - now) / duration
            if hop:
                share = u * u * (3 - 2 * u)
            else:
                share = u * (2 * speed + (onward - speed) * u) / (speed + onward)
            a, b = poses[i], poses[i + 1]
            dx, dy, turn = b[0] - a[0], b[1] - a[1], b[2] - a[2]
            rows.append((a[0] + dx * share, a[1] + dy * share, a[2] + turn * share))
        now, speed = now + duration, onward
        reached[i + 1] = now
    if len(poses) > 1:
        rows.append((poses[-1, 0], poses[-1, 1], poses[-1, 2]))
    return np.array(rows), reached
