"""One posture for one goal: a natural estimate, three stiffnesses, and the most comfortable."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from quadrille.geometry import Array
from quadrille.tasks.handling.arm import Arm
from quadrille.tasks.handling.objectives import Terms, minimise, survey
from quadrille.tasks.handling.settings import handling_settings

# Metres of the foot's error that are worth a metre or a radian of departure from the estimate.
TRUNK_SPRINGS = np.array([0.04, 0.04, 0.03, 0.012, 0.012])
LIMB_SPRINGS = np.full(3, 0.003)
POLISH = 12.0  # times the goal's weight, to take up what the springs held back
PULL = 0.012  # m: a goal that is still farther off then pulls no harder against the constraints
FAR, PROJECTIONS = 0.15, 4  # m from its goal, beyond which a posture is polished so many times
UNCOMFORTABLE = 1e3  # for each metre by which a goal or a constraint is missed


@dataclass(frozen=True, eq=False)
class Solution:
    """A posture found for a goal, with how well it meets the goal and the constraints."""

    posture: Array
    foot: Array  # in the goal's frame
    miss: float  # m from the goal
    breach: float  # m, of the constraint that is broken most
    discomfort: float

    @property
    def allowed(self) -> bool:
        return self.breach <= handling_settings().posture.slack

    @property
    def met(self) -> bool:
        return self.allowed and self.miss <= handling_settings().posture.accuracy


def solve_posture(arm: Arm, terms: Terms, goal: Array, on_trunk: bool = False) -> Solution:
    """The most comfortable posture for a goal, or for the nearest point that is in reach."""
    return min(ways_to(arm, terms, goal, on_trunk), key=lambda way: way.discomfort)


def ways_to(arm: Arm, terms: Terms, goal: Array, on_trunk: bool = False) -> list[Solution]:
    """The best posture with the leg hanging, and the best with it swung over the top."""
    ways = []
    trunk = np.clip(0.0, terms.lower[:5], terms.upper[:5])
    for angles in arm.estimates(goal if on_trunk else goal - trunk[:3]):
        found = (
            follow(arm, terms, np.r_[trunk, angles], goal, on_trunk, stiffness)
            for stiffness in handling_settings().posture.stiffnesses
        )
        ways.append(min(found, key=lambda way: way.discomfort))
    return ways


def follow(
    arm: Arm, terms: Terms, near: Array, goal: Array, on_trunk: bool = False, stiffness: float = 1.0
) -> Solution:
    """The posture for that goal that departs least from `near`."""
    springs = np.array([near, [*(stiffness * TRUNK_SPRINGS), *LIMB_SPRINGS]])
    posture, aim = np.clip(near, terms.lower, terms.upper), np.array([*goal, 1.0, on_trunk])
    minimise(terms, posture, aim, springs)
    springs[1] /= POLISH
    for _ in range(PROJECTIONS):
        foot = survey(terms, posture[None])[0, 3 * on_trunk :][:3]
        left = float(np.linalg.norm(goal - foot))
        springs[0], aim[:3] = posture, foot + (goal - foot) * PULL / max(left, PULL)
        minimise(terms, posture, aim, springs)
        if left < FAR:
            break
    found = survey(terms, posture[None])[0]
    foot, breach = found[3:6] if on_trunk else found[:3], float(found[6])
    miss = float(np.linalg.norm(foot - goal))
    return Solution(
        posture, foot, miss, breach, discomfort(arm, posture) + UNCOMFORTABLE * (miss + breach)
    )


def relax(terms: Terms, posture: Array) -> Array:
    """The nearest posture that breaks no constraint, wherever that puts the foot."""
    relaxed = posture.copy()
    minimise(terms, relaxed, np.zeros(5), np.array([posture, [*TRUNK_SPRINGS * 3, *LIMB_SPRINGS]]))
    return relaxed


def discomfort(arm: Arm, posture: Array) -> float:
    """Joints near their limits, a twisted or shifted trunk, and a high knee."""
    weights, chain = handling_settings().posture.comfort, arm.limb.chain
    from_middle = (2 * posture[5:] - chain.lower - chain.upper) / (chain.upper - chain.lower)
    return float(
        weights.limits * (from_middle**4).sum()
        + weights.torsion * posture[3:5] @ posture[3:5]
        + weights.shift * posture[:3] @ posture[:3]
        + weights.knee * (1 - np.cos(posture[6] - arm.rest[6])) / 2
    )
