"""Where intermediate goals find no way, the limb planner takes over."""

from __future__ import annotations

import numpy as np

from quadrille.geometry import Array
from quadrille.motion.limb_planning import Block, LimbProblem, plan_limb
from quadrille.spatial import pose_at
from quadrille.tasks.handling.arm import Arm
from quadrille.tasks.handling.objectives import Terms
from quadrille.world.cuboids import point3


def detour(arm: Arm, terms: Terms, start: Array, end: Array) -> Array | None:
    """Postures that move the trunk to where it ends, and then the limb alone.

    The planner knows nothing of what hangs from the gripper, so the caller checks the result.
    """
    x, y, z, roll, pitch = end[:5]
    trunk_from_stance = np.linalg.inv(pose_at((x, y, z), 0.0, pitch, roll))
    floor = Block("floor", (2.0, 2.0, 0.1), trunk_from_stance @ pose_at((0, 0, terms.floor - 0.05)))
    scene = [floor]
    for number, row in enumerate(terms.scene):
        pose = np.vstack([row[:12].reshape(4, 3).T, (0.0, 0.0, 0.0, 1.0)])
        size = point3(2 * (row[12:15] + row[15]))
        scene.append(Block(f"solid {number}", size, trunk_from_stance @ pose))
    goal = arm.model.kinematics.feet(arm.whole(end[5:]))[arm.leg]
    plan = plan_limb(LimbProblem(arm.model.name, arm.leg, arm.whole(start[5:]), goal, tuple(scene)))
    if plan.path is None:
        return None
    return np.array([start, *(np.r_[end[:5], angles] for angles in plan.path), end])
