"""A posture's goals and constraints as objective functions, and their minimiser.

A posture is eight numbers: the trunk's offset (x, y, z, roll, pitch), then the working limb's three
angles. Points are in the stance frame, which is the trunk's when it has no offset.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from quadrille.geometry import Array
from quadrille.jit import compiled

SIZE = 8
FIRST_CONSTRAINT = 3 + SIZE  # the residuals are the goal's, the stiffnesses', then the constraints'
MOST_RESIDUALS = 96
PRECEDENCE = 4.0  # of a constraint over the goal
NUDGE = 1e-6
MOST_STEPS = 40
CONVERGED = 1e-3  # share of the cost
KNEE_RADIUS = 0.02  # m

Vector = tuple[float, float, float]


class Terms(NamedTuple):
    """A posture's constraints. A box is a row: rotation by columns, centre, half size, margin."""

    joints: Array  # (3, 6): a point on each axis, and the axis, with the limb's angles at zero
    limb: Array  # (n, 5) spheres: the joint that carries it, centre, radius. The foot is last
    trunk: Array  # (n, 4) spheres, trunk frame
    legs: Array  # (n, 11) supporting: shoulder, foot, thigh, calf, least and most span, knee's side
    edges: Array  # (n, 3) of the support: the inward normal, and the least projection on it
    mass: Array  # the centre's x, y; the share that moves with the foot; the foot's usual x, y
    own: Array  # boxes, trunk frame
    scene: Array  # boxes
    held: Array  # (n, 4): a held thing's points from the foot, level; their y against the trunk
    lower: Array
    upper: Array
    floor: float
    brush: float = 0.0  # m by which a held thing, on its swivel, gives way to the robot's own body


@compiled
def _gap(boxes: Array, point: Vector) -> float:
    """The least distance to a box, beyond its margin."""
    least = 1.0
    for i in range(len(boxes)):
        x, y, z = point[0] - boxes[i, 9], point[1] - boxes[i, 10], point[2] - boxes[i, 11]
        a = abs(boxes[i, 0] * x + boxes[i, 1] * y + boxes[i, 2] * z) - boxes[i, 12]
        b = abs(boxes[i, 3] * x + boxes[i, 4] * y + boxes[i, 5] * z) - boxes[i, 13]
        c = abs(boxes[i, 6] * x + boxes[i, 7] * y + boxes[i, 8] * z) - boxes[i, 14]
        distance = max(a, b, c)
        if 0 < distance < least + boxes[i, 15]:
            distance = math.sqrt(max(a, 0.0) ** 2 + max(b, 0.0) ** 2 + max(c, 0.0) ** 2)
        least = min(least, distance - boxes[i, 15])
    return least


@compiled
def _in_trunk(joints: Array, turns: Array, last: int, point: Vector) -> Vector:
    """A point of the limb, turned about each joint above it."""
    x, y, z = point
    for j in range(last, -1, -1):
        x, y, z = x - joints[j, 0], y - joints[j, 1], z - joints[j, 2]
        u, v, w = joints[j, 3], joints[j, 4], joints[j, 5]
        cos, sin = turns[0, j + 2], turns[1, j + 2]
        along = (u * x + v * y + w * z) * (1 - cos)
        x, y, z = (
            joints[j, 0] + x * cos + (v * z - w * y) * sin + u * along,
            joints[j, 1] + y * cos + (w * x - u * z) * sin + v * along,
            joints[j, 2] + z * cos + (u * y - v * x) * sin + w * along,
        )
    return x, y, z


@compiled
def _in_stance(posture: Array, turns: Array, point: Vector) -> Vector:
    x, y, z = point
    y, z = turns[0, 0] * y - turns[1, 0] * z, turns[1, 0] * y + turns[0, 0] * z
    x, z = turns[0, 1] * x + turns[1, 1] * z, turns[0, 1] * z - turns[1, 1] * x
    return x + posture[0], y + posture[1], z + posture[2]


@compiled
def _support(terms: Terms, posture: Array, turns: Array, out: Array, row: int) -> int:
    """The supporting legs reach the ground, and their knees and thighs keep clear."""
    legs = terms.legs
    for i in range(len(legs)):
        x, y, z = _in_stance(posture, turns, (legs[i, 0], legs[i, 1], legs[i, 2]))
        dx, dy, dz = legs[i, 3] - x, legs[i, 4] - y, legs[i, 5] - z
        span, thigh = math.sqrt(dx * dx + dy * dy + dz * dz), legs[i, 6]
        out[row] = max(legs[i, 8] - span, span - legs[i, 9], 0.0)
        along = (span * span + thigh * thigh - legs[i, 7] ** 2) / (2 * span * span)
        bulge = legs[i, 10] * math.sqrt(max(thigh * thigh / (span * span) - along * along, 0.0))
        knee = (x + along * dx - bulge * dz, y + along * dy, z + along * dz + bulge * dx)
        middle = ((x + knee[0]) / 2, (y + knee[1]) / 2, (z + knee[2]) / 2)
        gap = min(_gap(terms.scene, knee), _gap(terms.scene, middle), knee[2] - terms.floor)
        out[row + 1] = max(KNEE_RADIUS - gap, 0.0)
        row += 2
    return row


@compiled
def _load(terms: Terms, posture: Array, turns: Array, foot: Vector, out: Array, row: int) -> int:
    """The robot balances, and what hangs from its foot keeps clear."""
    mass, held = terms.mass, terms.held
    x = mass[0] + posture[0] + mass[2] * (foot[0] - mass[3])
    y = mass[1] + posture[1] + mass[2] * (foot[1] - mass[4])
    for i in range(len(terms.edges)):
        out[row] = max(terms.edges[i, 2] - terms.edges[i, 0] * x - terms.edges[i, 1] * y, 0.0)
        row += 1
    for i in range(len(held)):
        point = (foot[0] + held[i, 0], foot[1] + held[i, 1], foot[2] + held[i, 2])
        x, y, z = point[0] - posture[0], foot[1] + held[i, 3] - posture[1], point[2] - posture[2]
        x, z = turns[0, 1] * x - turns[1, 1] * z, turns[0, 1] * z + turns[1, 1] * x
        y, z = turns[0, 0] * y + turns[1, 0] * z, turns[0, 0] * z - turns[1, 0] * y
        own = _gap(terms.own, (x, y, z)) + terms.brush
        gap = min(_gap(terms.scene, point), own, point[2] - terms.floor)
        out[row] = max(-gap, 0.0)
        row += 1
    return row


@compiled
def _constraints(terms: Terms, posture: Array, turns: Array, out: Array) -> tuple[Vector, Vector]:
    """Writes by how many metres each is broken. Gives the foot, in the stance and trunk frames."""
    for j in range(5):
        turns[0, j], turns[1, j] = math.cos(posture[3 + j]), math.sin(posture[3 + j])
    limb, trunk, row = terms.limb, terms.trunk, FIRST_CONSTRAINT
    local = point = (0.0, 0.0, 0.0)
    for i in range(len(limb)):
        local = _in_trunk(
            terms.joints, turns, int(limb[i, 0]), (limb[i, 1], limb[i, 2], limb[i, 3])
        )
        point = _in_stance(posture, turns, local)
        gap = min(_gap(terms.scene, point), _gap(terms.own, local), point[2] - terms.floor)
        out[row + i] = max(limb[i, 4] - gap, 0.0)
    row += len(limb)
    for i in range(len(trunk)):
        centre = _in_stance(posture, turns, (trunk[i, 0], trunk[i, 1], trunk[i, 2]))
        out[row + i] = max(trunk[i, 3] - _gap(terms.scene, centre), 0.0)
    row = _support(terms, posture, turns, out, row + len(trunk))
    _load(terms, posture, turns, point, out, row)
    return point, local


@compiled
def _residuals(
    terms: Terms, posture: Array, goal: Array, springs: Array, turns: Array, out: Array
) -> float:
    """`goal` is a point, its weight, and 1 if it is in the trunk's frame. Gives the cost."""
    foot = _constraints(terms, posture, turns, out)[int(goal[4])]
    cost = 0.0
    for i in range(len(out)):
        if i < 3:
            out[i] = goal[3] * (foot[i] - goal[i])
        elif i < FIRST_CONSTRAINT:
            out[i] = springs[1, i - 3] * (posture[i - 3] - springs[0, i - 3])
        else:
            out[i] *= PRECEDENCE
        cost += out[i] * out[i]
    return cost


@compiled
def _step(slopes: Array, residuals: Array, damping: float, step: Array) -> None:
    """Solves the damped normal equations, by elimination."""
    system = np.zeros((SIZE, SIZE + 1))
    for i in range(SIZE):
        for k in range(len(residuals)):
            if slopes[i, k] != 0:
                system[i, SIZE] -= slopes[i, k] * residuals[k]
                for j in range(SIZE):
                    system[i, j] += slopes[i, k] * slopes[j, k]
        system[i, i] += damping * (1.0 if i < 3 else 0.05)
    for i in range(SIZE):
        for k in range(SIZE):
            factor = system[k, i] / system[i, i] if k != i else 0.0
            for j in range(SIZE + 1):
                system[k, j] -= factor * system[i, j]
    for i in range(SIZE):
        step[i] = system[i, SIZE] / system[i, i]


@compiled
def minimise(terms: Terms, posture: Array, goal: Array, springs: Array) -> None:
    """Levenberg-Marquardt, in place. `springs` is a posture to stay near, and its stiffnesses."""
    turns, slopes = np.zeros((2, 5)), np.zeros((SIZE, MOST_RESIDUALS))
    here, there = np.zeros(MOST_RESIDUALS), np.zeros(MOST_RESIDUALS)
    step, trial, damping = np.zeros(SIZE), np.zeros(SIZE), 0.05
    for _ in range(MOST_STEPS):
        cost = _residuals(terms, posture, goal, springs, turns, here)
        for i in range(SIZE):
            posture[i] += NUDGE
            _residuals(terms, posture, goal, springs, turns, there)
            posture[i] -= NUDGE
            descent = 0.0
            for k in range(MOST_RESIDUALS):
                slopes[i, k] = (there[k] - here[k]) / NUDGE
                descent -= slopes[i, k] * here[k]
            if posture[i] >= terms.upper[i] - NUDGE and descent >= 0:
                slopes[i] *= 0.0
            if posture[i] <= terms.lower[i] + NUDGE and descent <= 0:
                slopes[i] *= 0.0
        better = math.inf
        while better >= cost and damping < 1e3:
            _step(slopes, here, damping, step)
            for i in range(SIZE):
                trial[i] = min(max(posture[i] + step[i], terms.lower[i]), terms.upper[i])
            better = _residuals(terms, trial, goal, springs, turns, there)
            damping = max(damping / 4, 1e-5) if better < cost else damping * 5
        for i in range(SIZE if better < cost else 0):
            posture[i] = trial[i]
        if better > cost * (1 - CONVERGED):
            return


@compiled
def survey(terms: Terms, postures: Array) -> Array:
    """For each posture: the foot in the stance frame and in the trunk's, and the worst breach."""
    found, turns, out = np.zeros((len(postures), 7)), np.zeros((2, 5)), np.zeros(MOST_RESIDUALS)
    for i in range(len(postures)):
        foot, local = _constraints(terms, postures[i], turns, out)
        for j in range(3):
            found[i, j], found[i, 3 + j] = foot[j], local[j]
        for k in range(FIRST_CONSTRAINT, MOST_RESIDUALS):
            found[i, 6] = max(found[i, 6], out[k])
    return found
