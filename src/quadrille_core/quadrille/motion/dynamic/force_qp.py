"""The MPC's quadratic program: contact forces, each inside its friction pyramid.

Its constraints touch three variables each and few are ever active. Newton's method on a stiff
penalty therefore ends in a few Cholesky factorisations, and in one when none is active.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dposv

from quadrille.geometry import Array

PENALTY = 1e2  # times the Hessian's largest entry
MAX_ITERATIONS = 40
SHORTEST_STEP = 1e-6


@dataclass(frozen=True, slots=True, eq=False)
class Pyramid:
    """The forces f of one foot with `faces @ f <= bounds`."""

    faces: Array
    bounds: Array

    @staticmethod
    def about(normal: Array, friction: float, least: float, most: float) -> Pyramid:
        """Inside the friction cone, and pressing on the ground with between `least` and `most`."""
        x, y, z = normal
        ground_axes = np.array([[z, 0.0, -x], [-x * y, x * x + z * z, -y * z]]) / np.hypot(x, z)
        slope = friction / np.sqrt(2) * normal
        faces = np.vstack((ground_axes - slope, -ground_axes - slope, -normal, normal))
        return Pyramid(faces, np.array([0.0, 0.0, 0.0, 0.0, -least, most]))

    def excess(self, forces: Array) -> Array:
        """How far each of the forces (n, 3) lies outside each face."""
        return np.asarray(np.maximum(forces @ self.faces.T - self.bounds, 0.0))


def solve_forces(hessian: Array, gradient: Array, pyramid: Pyramid) -> Array | None:
    """The forces (n, 3) that minimise f'Hf / 2 + g'f, or None if the solve fails."""
    _, solution, failed = dposv(hessian, -gradient)
    if failed or not np.isfinite(solution).all():
        return None
    forces: Array = solution.reshape(-1, 3)
    excess = pyramid.excess(forces)
    if not excess.any():
        return forces
    return _Penalised(hessian, gradient, pyramid).minimise(forces, excess)


class _Penalised:
    def __init__(self, hessian: Array, gradient: Array, pyramid: Pyramid) -> None:
        self._hessian, self._gradient, self._pyramid = hessian, gradient, pyramid
        self._weight = PENALTY * float(hessian.diagonal().max())
        faces = pyramid.faces
        self._curvatures = self._weight * (faces[:, :, None] * faces[:, None, :]).reshape(-1, 9)
        self._pulls = self._weight * faces * pyramid.bounds[:, None]

    def minimise(self, forces: Array, excess: Array) -> Array | None:
        cost = np.inf  # the first step is taken whole
        for _ in range(MAX_ITERATIONS):
            active = excess > 0
            target = self._minimum_with(active.astype(np.float64))
            excess = self._pyramid.excess(target)
            if ((excess > 0) == active).all():
                return target
            step, start = 1.0, forces
            forces = target
            while (lower := self._cost(forces, excess)) >= cost:
                step /= 4
                if step < SHORTEST_STEP:
                    return None
                forces = start + step * (target - start)
                excess = self._pyramid.excess(forces)
            cost = lower
        return None

    def _minimum_with(self, active: Array) -> Array:
        count = len(active)
        each = np.arange(count)
        hessian = self._hessian.copy()
        blocks = hessian.reshape(count, 3, count, 3)
        blocks[each, :, each, :] += (active @ self._curvatures).reshape(count, 3, 3)
        pull = (active @ self._pulls).ravel() - self._gradient
        return np.asarray(dposv(hessian.T, pull, overwrite_a=True)[1]).reshape(-1, 3)

    def _cost(self, forces: Array, excess: Array) -> float:
        flat = forces.ravel()
        penalty = self._weight * np.vdot(excess, excess) / 2
        return float(flat @ (self._hessian @ flat / 2 + self._gradient) + penalty)
