"""The MPC's quadratic program: contact forces, each inside its friction pyramid.

Its constraints touch three variables each and few are ever active, so guessing the active set and
holding it with a stiff penalty ends in a few Cholesky factorisations. That iteration can cycle.
ProxQP, which is slower and sure, takes those cases.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from quadrille.geometry import Array
from quadrille.jit import compiled

PENALTY = 1e4  # times the Hessian's largest entry
GUESSES = 12
PROXQP_TOLERANCE = 1e-4
PROXQP_ITERATIONS = 100
SPARE_GRIP = 0.1  # of friction down a slope, beyond what holds the robot still
LONGEST = 0.95  # share of the friction that a pyramid may have down a slope


@dataclass(frozen=True, slots=True, eq=False)
class Pyramid:
    """The forces f of one foot with `faces @ f <= bounds`."""

    faces: Array
    bounds: Array

    @staticmethod
    def about(normal: Array, friction: float, least: float, most: float) -> Pyramid:
        """Inside the friction cone, and pressing on the ground with between `least` and `most`.

        Its base is a square, but on a slope too steep for that it is longer down the fall line.
        """
        x, y, z = normal.tolist()
        scale, grip, tilt = 1 / math.hypot(x, z), friction / math.sqrt(2), math.hypot(x, y)
        along = (scale * z, 0.0, -scale * x)
        across = (-scale * x * y, 1 / scale, -scale * y * z)
        if tilt > SPARE_GRIP and (needed := min(tilt / z + SPARE_GRIP, LONGEST * friction)) > grip:
            along, across = (z * x / tilt, z * y / tilt, -tilt), (-y / tilt, x / tilt, 0.0)
            grip = needed
        sides = ((along, grip), (across, math.sqrt(friction**2 - grip**2)))
        faces = [
            (sign * a - slope * x, sign * b - slope * y, sign * c - slope * z)
            for (a, b, c), slope in sides
            for sign in (1, -1)
        ]
        bounds = (0.0, 0.0, 0.0, 0.0, -least, most)
        return Pyramid(np.array([*faces, (-x, -y, -z), (x, y, z)]), np.array(bounds))

    def excess(self, forces: Array) -> Array:
        """How far each of the forces (n, 3) lies outside each face."""
        return np.asarray(np.maximum(forces @ self.faces.T - self.bounds, 0.0))


def friction_for(normal: Array) -> float:
    """The friction with which a pyramid holds a robot on that slope. Level ground needs none."""
    x, y, z = normal.tolist()
    slope = math.hypot(x, y) / z
    return float(slope + min(slope / 2, SPARE_GRIP)) / LONGEST


def solve_forces(hessian: Array, gradient: Array, pyramid: Pyramid) -> Array | None:
    """The forces (n, 3) that minimise f'Hf / 2 + g'f, or None if the solve fails."""
    forces, settled = _by_active_set(hessian, gradient, pyramid.faces, pyramid.bounds)
    if not math.isfinite(sum(forces.tolist())):
        return None
    return forces.reshape(-1, 3) if settled else solve_by_proxqp(hessian, gradient, pyramid)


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


@compiled
def _by_active_set(
    hessian: Array, gradient: Array, faces: Array, bounds: Array
) -> tuple[Array, bool]:
    """The last forces tried, and whether they are the answer."""
    size, stiffness = len(gradient), 0.0
    for row in range(size):
        stiffness = max(stiffness, PENALTY * hessian[row, row])
    active = np.zeros((size // 3, len(bounds)))
    held, forces = np.empty((size, size)), np.empty(size)
    for _ in range(GUESSES):
        for row in range(size):
            foot, axis = divmod(row, 3)
            forces[row] = -gradient[row]
            for column in range(size):
                held[row, column] = hessian[row, column]
            for face in range(len(bounds)):
                pull = active[foot, face] * stiffness * faces[face, axis]
                forces[row] += pull * bounds[face]
                for other in range(3):
                    held[row, 3 * foot + other] += pull * faces[face, other]
        _solve_in_place(held, forces)
        if not _revise(active, forces, faces, bounds):
            return forces, True
    return forces, False


@compiled
def _revise(active: Array, forces: Array, faces: Array, bounds: Array) -> bool:
    """Marks the faces that the forces lie outside, and says whether that is news."""
    changed = False
    for foot in range(len(active)):
        for face in range(len(bounds)):
            excess = -bounds[face]
            for axis in range(3):
                excess += faces[face, axis] * forces[3 * foot + axis]
            outside = 1.0 if excess > 0 else 0.0
            changed |= outside != active[foot, face]
            active[foot, face] = outside
    return changed


@compiled
def _solve_in_place(matrix: Array, vector: Array) -> None:
    """Cholesky's elimination, on the upper triangle of a positive definite matrix."""
    size = len(vector)
    for pivot in range(size):
        if not matrix[pivot, pivot] > 0:
            vector[0] = math.nan
            return
        for row in range(pivot + 1, size):
            factor = matrix[pivot, row] / matrix[pivot, pivot]
            target, source = matrix[row, row:], matrix[pivot, row:]
            for column in range(size - row):
                target[column] -= factor * source[column]
            vector[row] -= factor * vector[pivot]
    for row in range(size - 1, -1, -1):
        for column in range(row + 1, size):
            vector[row] -= matrix[row, column] * vector[column]
        vector[row] /= matrix[row, row]
