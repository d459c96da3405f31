"""The MPC's quadratic program: contact forces, each inside its friction pyramid.

Its constraints touch three variables each and few are ever active, so guessing the active set and
holding it with a stiff penalty ends in a few Cholesky factorisations. That iteration can cycle.
ProxQP, which is slower and sure, takes those cases.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dposv

from quadrille.geometry import Array

PENALTY = 1e4  # times the Hessian's largest entry
GUESSES = 12
PROXQP_TOLERANCE = 1e-4
PROXQP_ITERATIONS = 100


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
    forces = _by_active_set(hessian, gradient, pyramid, solution.reshape(-1, 3))
    return solve_by_proxqp(hessian, gradient, pyramid) if forces is None else forces


def solve_by_proxqp(hessian: Array, gradient: Array, pyramid: Pyramid) -> Array | None:
    from proxsuite import proxqp

    count, scale = len(gradient) // 3, hessian.diagonal().mean()
    faces, upper = np.kron(np.eye(count), pyramid.faces), np.tile(pyramid.bounds, count)
    problem = proxqp.dense.QP(len(gradient), 0, len(upper))
    problem.settings.eps_abs, problem.settings.max_iter = PROXQP_TOLERANCE, PROXQP_ITERATIONS
    lower = np.full_like(upper, -np.inf)
    problem.init(hessian / scale, gradient / scale, None, None, faces, lower, upper)
    problem.solve()
    solved = problem.results.info.status == proxqp.QPSolverOutput.PROXQP_SOLVED
    return np.array(problem.results.x).reshape(-1, 3) if solved else None


def _by_active_set(
    hessian: Array, gradient: Array, pyramid: Pyramid, unconstrained: Array
) -> Array | None:
    active = pyramid.excess(unconstrained) > 0
    if not active.any():
        return unconstrained
    count, each = len(active), np.arange(len(active))
    stiff = PENALTY * hessian.diagonal().max() * pyramid.faces
    curvatures = (stiff[:, :, None] * pyramid.faces[:, None, :]).reshape(-1, 9)
    pulls = stiff * pyramid.bounds[:, None]
    for _ in range(GUESSES):
        held = hessian.copy()
        held.reshape(count, 3, count, 3)[each, :, each, :] += (active @ curvatures).reshape(
            -1, 3, 3
        )
        pull = (active @ pulls).ravel() - gradient
        forces: Array = dposv(held.T, pull, overwrite_a=True)[1].reshape(-1, 3)
        guessed, active = active, pyramid.excess(forces) > 0
        if (active == guessed).all():
            return forces
    return None
