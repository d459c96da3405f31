"""Chooses the planner, and checks whatever it returns."""

from __future__ import annotations

import functools
import logging
import math
from importlib.metadata import entry_points

import numpy as np

from quadrille.body.model import load_model
from quadrille.geometry import Array
from quadrille.motion.limb_planning.collisions import Checker
from quadrille.motion.limb_planning.problem import (
    LimbPlan,
    LimbPlanner,
    LimbProblem,
    limb_planner_settings,
)
from quadrille.motion.limb_planning.with_ompl import plan_with_ompl

GROUP = "quadrille.limb_planners"
NEAR_ENOUGH = 0.002  # m from the goal
START_DEPTH = 0.03  # m by which a limb may seem to be in something already, and work its way out

_log = logging.getLogger(__name__)


def plan_limb(problem: LimbProblem) -> LimbPlan:
    """A search too long for a tick: call it in a Job."""
    model, start = load_model(problem.model), problem.angles[problem.joints]
    feet = model.kinematics.feet(problem.angles)
    feet[problem.leg] = problem.goal
    reached = model.kinematics.inverse(feet)
    if not math.dist(model.kinematics.feet(reached)[problem.leg], problem.goal) <= NEAR_ENOUGH:
        return LimbPlan(None, "the goal is out of the limb's reach")
    goal, checker = reached[problem.joints], Checker(model, problem)
    if clash := checker.admit(goal, limb_planner_settings().touch):
        return LimbPlan(None, f"at the goal, {clash}")
    if clash := checker.admit(start, START_DEPTH):
        return LimbPlan(None, f"at the start, {clash}")
    if checker.path_is_clear(direct := np.array([start, goal])):
        return LimbPlan(direct, planner="direct")
    for name, planner in installed_planners().items():
        path = _attempt(name, planner, problem, goal)
        if path is not None and checker.path_is_clear(path := np.vstack([start, path, goal])):
            return LimbPlan(path, planner=name)
    try:
        path = plan_with_ompl(model, problem, goal, checker)
    except ImportError:
        return LimbPlan(
            None, "the way is not clear, and no limb planner is installed: pip install ompl"
        )
    return LimbPlan(path, "no clear way was found for the limb" if path is None else "", "ompl")


@functools.cache
def installed_planners() -> dict[str, LimbPlanner]:
    """Those whose own libraries are there."""
    planners = {}
    for entry in entry_points(group=GROUP) if limb_planner_settings().planner == "auto" else ():
        try:
            planners[entry.name] = entry.load()
        except ImportError:
            continue
    return planners


def _attempt(name: str, planner: LimbPlanner, problem: LimbProblem, goal: Array) -> Array | None:
    try:
        return planner(problem, goal)
    except Exception as error:  # another package's failure must not end the robot's software
        _log.warning("warning: the limb planner %s failed (%s), so OMPL takes over.", name, error)
        return None
