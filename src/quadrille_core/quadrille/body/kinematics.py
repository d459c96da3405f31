"""Forward and inverse kinematics of four legs of three revolute joints, in the trunk's frame.

`angles` are the twelve joint angles in the model's order. A foot's position is its ball's centre.
"""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from quadrille.geometry import Array, wrap

SQUARE = 1e-7  # rad: axes this close to parallel or perpendicular are solved in closed form alone
NEWTON_STEPS = 30
NEWTON_TOLERANCE = 1e-8  # m
NEWTON_DAMPING = 1e-5  # m^2
NEWTON_STRIDE = 0.4  # rad


@dataclass(frozen=True, eq=False)
class Chain:
    """The geometry and joint limits of one leg, with every joint at zero."""

    pivots: Array  # (3, 3): a point on each joint's axis
    axes: Array  # (3, 3) of unit vectors
    foot: Array  # (3,)
    lower: Array  # (3,) rad
    upper: Array


class LegSolver:
    """Closed-form inverse kinematics of a hip that rolls the plane of a thigh and a calf.

    Points of that plane are complex numbers, so that a joint's turn is a product. `knee` is 1 or
    -1, and picks the side to which the knee bends.
    """

    def __init__(self, chain: Chain, knee: int) -> None:
        roll, pitch, knee_axis = chain.axes
        across = np.cross(roll, pitch)
        across /= np.linalg.norm(across)
        basis = np.array([roll, np.cross(across, roll), across])
        hip, joint, foot = (np.array([*chain.pivots[1:], chain.foot]) - chain.pivots[0]) @ basis.T
        self.exact = max(abs(roll @ pitch), *np.abs(np.cross(pitch, knee_axis))) < SQUARE
        self._rows: list[list[float]] = np.c_[basis, -basis @ chain.pivots[0]].tolist()
        self._offset = float(foot[1])
        self._down = math.copysign(1.0, -across[2])
        self._hip = complex(hip[2], hip[0])
        self._thigh = complex(joint[2], joint[0]) - self._hip
        self._calf = complex(foot[2], foot[0]) - self._hip - self._thigh
        self.lengths = (abs(self._thigh), abs(self._calf))
        self._straight = cmath.phase(self._thigh) - cmath.phase(self._calf)
        self._knee, self._knee_turn = knee, math.copysign(1.0, pitch @ knee_axis)
        self._ranges = list(zip(chain.lower.tolist(), chain.upper.tolist(), strict=True))

    def solve(self, x: float, y: float, z: float) -> list[float]:
        """The three angles, within their limits, that put the foot at or toward a point."""
        along, out, across = [a * x + b * y + c * z + d for a, b, c, d in self._rows]
        drop = self._down * math.sqrt(max(out * out + across * across - self._offset**2, 0.0))
        roll = _within(math.atan2(across, out) - math.atan2(drop, self._offset), *self._ranges[0])
        reach = complex(drop, along) - self._hip
        thigh, calf = self.lengths
        cosine = (abs(reach) ** 2 - thigh * thigh - calf * calf) / (2 * thigh * calf)
        bend = self._straight + self._knee * math.acos(min(max(cosine, -1.0), 1.0))
        knee = _within(self._knee_turn * bend, *self._ranges[2])
        leg = self._thigh + self._calf * cmath.rect(1.0, self._knee_turn * knee)
        return [roll, _within(cmath.phase(reach) - cmath.phase(leg), *self._ranges[1]), knee]


def _within(angle: float, lower: float, upper: float) -> float:
    middle = (lower + upper) / 2
    return min(max(middle + wrap(angle - middle), lower), upper)


class LegKinematics:
    """Kinematics of all four legs. `feet` and `jacobians` also take stacks of angles."""

    def __init__(self, chains: Sequence[Chain], knees: Sequence[int]) -> None:
        self._solvers = [LegSolver(chain, knee) for chain, knee in zip(chains, knees, strict=True)]
        self._exact = all(solver.exact for solver in self._solvers)
        self._lower = np.concatenate([chain.lower for chain in chains])
        self._upper = np.concatenate([chain.upper for chain in chains])
        self._foot = np.array([[*chain.foot, 1.0] for chain in chains])[..., None]
        self._screw = np.array([list(map(_screw, chain.pivots, chain.axes)) for chain in chains])
        self._screw_squared = self._screw @ self._screw
        self._constant = np.eye(4) + self._screw_squared

    def feet(self, angles: Array) -> Array:
        """The feet's positions (..., 4, 3), for angles (..., 12)."""
        hip, thigh, calf = self._turns(angles)
        return np.asarray(hip @ (thigh @ (calf @ self._foot)))[..., :3, 0]

    def jacobians(self, angles: Array) -> Array:
        """(..., 4, 3, 3): each foot's velocity for a unit speed of each of its leg's joints."""
        return self.feet_and_jacobians(angles)[1]

    def feet_and_jacobians(self, angles: Array) -> tuple[Array, Array]:
        # Column 0 is the foot; each joint, from the knee up, adds the velocity that it causes.
        columns = np.zeros((*angles.shape[:-1], 4, 4, 4))
        columns[..., :1] = self._foot
        for joint, turn in reversed(list(enumerate(self._turns(angles)))):
            columns = turn @ columns
            columns[..., joint + 1 : joint + 2] = self._screw[:, joint] @ columns[..., :1]
        return columns[..., :3, 0], columns[..., :3, 1:]

    def inverse(self, feet: Array) -> Array:
        """The angles (12,), within their limits, for feet (4, 3). Out of reach, a leg points."""
        pairs = zip(self._solvers, feet.tolist(), strict=True)
        angles = np.array([angle for solver, foot in pairs for angle in solver.solve(*foot)])
        return angles if self._exact else self._refine(angles, feet)

    def _turns(self, angles: Array) -> tuple[Array, Array, Array]:
        """Rodrigues' formula: the (..., 4, 4, 4) motions of the hips, thighs and calves."""
        angles = angles.reshape(*angles.shape[:-1], 4, 3, 1, 1)
        turns = self._constant + np.sin(angles) * self._screw - np.cos(angles) * self._screw_squared
        return turns[..., 0, :, :], turns[..., 1, :, :], turns[..., 2, :, :]

    def _refine(self, angles: Array, feet: Array) -> Array:
        """Damped Newton steps, for legs whose axes are skewed."""
        for _ in range(NEWTON_STEPS):
            reached, jacobians = self.feet_and_jacobians(angles)
            error = feet - reached
            if np.abs(error).max() < NEWTON_TOLERANCE:
                break
            transposed = jacobians.swapaxes(1, 2)
            normal = transposed @ jacobians + NEWTON_DAMPING * np.eye(3)
            step = np.linalg.solve(normal, transposed @ error[..., None]).ravel()
            angles = angles + np.clip(step, -NEWTON_STRIDE, NEWTON_STRIDE)
            angles = np.clip(angles, self._lower, self._upper)
        return angles


def _screw(pivot: Array, axis: Array) -> Array:
    """The (4, 4) generator of turns about a line."""
    screw = np.zeros((4, 4))
    screw[:3, :3] = np.cross(np.eye(3), axis)
    screw[:3, 3] = np.cross(pivot, axis)
    return screw
