"""Plans one limb's way among obstacles, with MoveIt where it is installed and OMPL otherwise."""

from quadrille.motion.limb_planning.planning import plan_limb
from quadrille.motion.limb_planning.problem import Block, LimbPlan, LimbProblem

__all__ = ["Block", "LimbPlan", "LimbProblem", "plan_limb"]
