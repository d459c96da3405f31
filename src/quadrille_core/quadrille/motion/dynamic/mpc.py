"""Convex model-predictive control of the trunk, for any contact schedule.

After Di Carlo et al., "Dynamic Locomotion in the MIT Cheetah 3 Through Convex Model-Predictive
Control" (2018). Six-vectors are linear then angular, in the odometry frame. Forces and inertia are
per unit mass, so one set of weights suits robots of any weight.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.jit import compiled
from quadrille.motion.dynamic.force_qp import Pyramid, solve_forces
from quadrille.motion.dynamic.triples import cross, triple
from quadrille.motion.dynamic.vectors import GRAVITY, UP


class MpcHorizon(NamedTuple):
    """The n intervals ahead, in each of which the same feet stay on the ground."""

    times: Array  # (n + 1,) s from now
    contact: NDArray[np.bool_]  # (n, 4)
    levers: Array  # (n, 4, 3) m from the centre of mass to each foot
    reference: Array  # (n, 6) the reference's acceleration
    load: Array  # (n, 6) wrench from all but the ground: gravity, swinging legs and any payload
    response: Array  # (6, 6) acceleration for a unit wrench


class Weights(NamedTuple):
    """The MPC's costs on errors of pose and velocity, and on force."""

    pose: Array  # (6,)
    velocity: Array
    force: float


class ForcePlan(NamedTuple):
    """The MPC's answer: each foot's force in each interval of the horizon."""

    forces: Array  # (n, 4, 3) m/s^2
    accelerations: Array  # (n, 6) of the body under those forces and the load
    solved: bool


def plan_forces(
    horizon: MpcHorizon, deviation: Array, weights: Weights, pyramid: Pyramid
) -> ForcePlan:
    """Solves for the contact forces over the horizon.

    `deviation` (2, 6) is that of the body's pose and velocity from the reference's. If the solve
    fails, the feet on the ground share the robot's weight equally.
    """
    effects, intervals = _effects(horizon.contact, horizon.levers, horizon.response)
    hessian, gradient = _condense(horizon, deviation, weights, effects, intervals)
    solution = solve_forces(hessian, gradient, pyramid)
    solved = solution is not None
    if solution is None:
        solution = np.outer(GRAVITY / horizon.contact.sum(axis=1)[intervals[::3]], UP)
    outcome = _outcome(horizon.contact, horizon.load, horizon.response, effects, solution)
    return ForcePlan(*outcome, solved)


@compiled
def _effects(
    contact: NDArray[np.bool_], levers: Array, response: Array
) -> tuple[Array, NDArray[np.intp]]:
    """For each component of each force: the acceleration (6, m) that it gives, and its interval."""
    size = 0
    for down in contact.flat:
        size += 3 if down else 0
    effects, intervals, column = np.zeros((6, size)), np.empty(size, np.intp), 0
    for interval in range(len(contact)):
        for leg in range(4):
            for axis in range(3 * contact[interval, leg]):
                force = (1.0 * (axis == 0), 1.0 * (axis == 1), 1.0 * (axis == 2))
                wrench = force + cross(triple(levers[interval, leg]), force)
                for row in range(6):
                    for part in range(6):
                        effects[row, column] += response[row, part] * wrench[part]
                intervals[column] = interval
                column += 1
    return effects, intervals


@compiled
def _axis_cost(
    horizon: MpcHorizon, deviation: Array, weights: Weights, axis: int
) -> tuple[Array, Array]:
    """A double integrator's curvature (n, n) and slope (n,) in the ground's accelerations."""
    times, count = horizon.times, len(horizon.contact)
    curvature, slope = np.zeros((count, count)), np.zeros(count)
    pose, velocity = deviation[0, axis], deviation[1, axis]  # as they would go with no forces
    for end in range(count):
        span, unaided = times[end + 1] - times[end], -horizon.reference[end, axis]
        for part in range(6):
            unaided += horizon.response[axis, part] * horizon.load[end, part]
        pose, velocity = pose + span * (velocity + unaided * span / 2), velocity + unaided * span
        for i in range(end + 1):
            on_velocity = span * (times[i + 1] - times[i])
            on_pose = on_velocity * weights.pose[axis] * _since_middle(times, i, end)
            on_velocity *= weights.velocity[axis]
            slope[i] += on_pose * pose + on_velocity * velocity
            for j in range(end + 1):
                gain = on_pose * _since_middle(times, j, end) + on_velocity
                curvature[i, j] += gain * (times[j + 1] - times[j])
    return curvature, slope


@compiled
def _since_middle(times: Array, interval: int, end: int) -> float:
    return float(times[end + 1] - (times[interval] + times[interval + 1]) / 2)


@compiled
def _condense(
    horizon: MpcHorizon,
    deviation: Array,
    weights: Weights,
    effects: Array,
    intervals: NDArray[np.intp],
) -> tuple[Array, Array]:
    """The cost in the forces alone."""
    size, count = len(intervals), len(horizon.contact)
    hessian, gradient, spread = np.zeros((size, size)), np.zeros(size), np.empty((count, size))
    for axis in range(6):
        curvature, slope = _axis_cost(horizon, deviation, weights, axis)
        for interval in range(count):
            for j in range(size):
                spread[interval, j] = curvature[interval, intervals[j]] * effects[axis, j]
        for i in range(size):
            effect, row, source = effects[axis, i], hessian[i], spread[intervals[i]]
            gradient[i] += slope[intervals[i]] * effect
            for j in range(size):
                row[j] += effect * source[j]
    # Effort counts from an equal share of the demand, so that it does not make the trunk sag.
    for i in range(size):
        interval, feet = intervals[i], 0
        for down in horizon.contact[interval]:
            feet += down
        effort = weights.force * (horizon.times[interval + 1] - horizon.times[interval])
        demand = horizon.reference[interval, i % 3] - horizon.load[interval, i % 3]
        hessian[i, i] += effort
        gradient[i] -= effort * demand / feet
    return hessian, gradient


@compiled
def _outcome(
    contact: NDArray[np.bool_], load: Array, response: Array, effects: Array, solution: Array
) -> tuple[Array, Array]:
    count, foot = len(contact), 0
    forces, accelerations = np.zeros((count, 4, 3)), np.zeros((count, 6))
    for interval in range(count):
        for row in range(6):
            for part in range(6):
                unaided = response[row, part] * load[interval, part]
                accelerations[interval, row] += unaided
        for leg in range(4):
            for axis in range(3 * contact[interval, leg]):
                force = forces[interval, leg, axis] = solution[foot, axis]
                for row in range(6):
                    accelerations[interval, row] += effects[row, 3 * foot + axis] * force
            foot += contact[interval, leg]
    return forces, accelerations
