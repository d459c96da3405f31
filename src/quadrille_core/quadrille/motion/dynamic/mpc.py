"""Convex model-predictive control of the trunk, for any contact schedule.

After Di Carlo et al., "Dynamic Locomotion in the MIT Cheetah 3 Through Convex Model-Predictive
Control" (2018). Six-vectors are linear then angular, in the odometry frame. Forces and inertia are
per unit mass, so one set of weights suits robots of any weight.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from quadrille.geometry import Array
from quadrille.motion.dynamic.force_qp import Pyramid, solve_forces
from quadrille.motion.dynamic.settings import MpcSettings
from quadrille.motion.dynamic.vectors import GRAVITY, skew


@dataclass(frozen=True, slots=True, eq=False)
class Horizon:
    """The n intervals ahead, in each of which the same feet stay on the ground."""

    times: Array  # (n + 1,) s from now
    contact: NDArray[np.bool_]  # (n, 4)
    levers: Array  # (n, 4, 3) m from the centre of mass to each foot
    reference: Array  # (n, 6) the reference's acceleration
    load: Array  # (n, 6) wrench from all but the ground: gravity, swinging legs and any payload
    response: Array  # (6, 6) acceleration for a unit wrench


@dataclass(frozen=True, slots=True, eq=False)
class Deviation:
    """Of the body from its reference."""

    pose: Array
    velocity: Array


@dataclass(frozen=True, slots=True, eq=False)
class ForcePlan:
    forces: Array  # (4, 3) m/s^2, for the first interval
    acceleration: Array  # (6,) of the body under those forces and the load
    solved: bool


class Mpc:
    def __init__(self, settings: MpcSettings) -> None:
        self._pose_weights = np.array(settings.pose_weights)[:, None, None]
        self._velocity_weights = np.array(settings.velocity_weights)[:, None, None]
        self._force_weight = settings.force_weight

    def plan(self, horizon: Horizon, deviation: Deviation, pyramid: Pyramid) -> ForcePlan:
        """If the solve fails, the feet on the ground share the robot's weight equally."""
        forces = np.zeros((4, 3))
        intervals, legs = np.nonzero(horizon.contact)
        now = np.count_nonzero(horizon.contact[0])
        unaided = horizon.response @ horizon.load[0]
        if not now:
            return ForcePlan(forces, unaided, solved=True)
        wrenches = np.empty((6, len(legs), 3))
        wrenches[:3] = np.eye(3)[:, None]
        wrenches[3:] = skew(horizon.levers[intervals, legs]).swapaxes(0, 1)
        effects = horizon.response @ wrenches.reshape(6, -1)
        hessian, gradient = self._condense(horizon, deviation, effects, intervals.repeat(3))
        solution = solve_forces(hessian, gradient, pyramid)
        forces[legs[:now]] = (0.0, 0.0, GRAVITY / now) if solution is None else solution[:now]
        acceleration = unaided + effects[:, : 3 * now] @ forces[legs[:now]].ravel()
        return ForcePlan(forces, acceleration, solved=solution is not None)

    def _condense(
        self, horizon: Horizon, deviation: Deviation, effects: Array, interval: NDArray[np.intp]
    ) -> tuple[Array, Array]:
        """The cost in the forces alone. Each of the six axes is a double integrator."""
        ends, spans = horizon.times[1:], np.diff(horizon.times)
        velocity_gain = np.tri(len(spans)) * spans  # at each end, from each interval's acceleration
        pose_gain = velocity_gain * (ends[:, None] - (ends - spans / 2))
        on_pose = self._pose_weights * (pose_gain.T * spans)
        on_velocity = self._velocity_weights * (velocity_gain.T * spans)
        curvature = on_pose @ pose_gain + on_velocity @ velocity_gain
        coasting = deviation.pose[:, None] + deviation.velocity[:, None] * ends
        demand = horizon.reference.T - horizon.response @ horizon.load.T
        slope = (on_pose @ coasting[:, :, None] - curvature @ demand[:, :, None])[..., 0]
        slope += on_velocity.sum(axis=2) * deviation.velocity[:, None]

        in_interval = interval == np.arange(len(spans))[:, None]
        accelerations = effects[:, None, :] * in_interval  # (6, n, forces)
        flat = accelerations.reshape(-1, len(interval))
        hessian = flat.T @ (curvature @ accelerations).reshape(flat.shape)
        gradient = slope.ravel() @ flat
        # Effort counts from an equal share of the demand, so that it does not make the trunk sag.
        effort = self._force_weight * spans[interval]
        share = (horizon.reference - horizon.load)[:, :3]
        share /= np.maximum(horizon.contact.sum(axis=1), 1)[:, None]
        hessian.flat[:: len(interval) + 1] += effort
        return hessian, gradient - effort * share[interval[::3]].ravel()
