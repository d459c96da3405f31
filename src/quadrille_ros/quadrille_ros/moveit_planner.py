"""The limb planner that uses moveit_py. Importing this fails where that is not installed."""

from __future__ import annotations

import copy
import functools
import os
import tempfile
from typing import Any

import numpy as np
from moveit.planning import MoveItPy
from moveit_msgs.msg import AttachedCollisionObject, CollisionObject

from quadrille.body.model import RobotModel, load_model
from quadrille.body.tree import TRUNK
from quadrille.geometry import Array
from quadrille.motion.limb_planning import LimbProblem
from quadrille.motion.limb_planning.moveit_config import as_yaml, group_of, node_parameters
from quadrille_ros.moveit_scene import collision_object

HELD = "held"


def plan(problem: LimbProblem, goal: Array) -> Array | None:
    model = load_model(problem.model)
    moveit, group = _moveit(model), group_of(model, problem.leg)
    with moveit.get_planning_scene_monitor().read_write() as scene:
        start = _refresh(scene, model, problem)
    end = copy.copy(start)
    end.set_joint_group_positions(group, goal)
    end.update()
    component = moveit.get_planning_component(group)
    component.set_start_state(robot_state=start)
    component.set_goal_state(robot_state=end)
    if not (response := component.plan()):
        return None
    trajectory = response.trajectory
    return np.array(
        [trajectory[k].get_joint_group_positions(group) for k in range(len(trajectory))]
    )


@functools.cache
def _moveit(model: RobotModel) -> Any:
    """Kept for good, since deleting one shuts rclcpp down.

    The parameters go in a file, because those of `config_dict` miss a node that has a namespace.
    """
    with tempfile.NamedTemporaryFile("w", suffix=".yaml", encoding="utf-8") as file:
        file.write(as_yaml(node_parameters(model)))
        file.flush()
        return MoveItPy(
            node_name="moveit_py",
            name_space=f"/limb_planner_{os.getpid()}_{_moveit.cache_info().currsize}",
            launch_params_filepaths=[file.name],
            provide_planning_service=False,
        )


def _refresh(scene: Any, model: RobotModel, problem: LimbProblem) -> Any:
    """Puts the problem's scene in place of the last one, and gives the robot's state in it."""
    release = AttachedCollisionObject(object=CollisionObject(operation=CollisionObject.REMOVE))
    scene.process_attached_collision_object(release)
    scene.remove_all_collision_objects()
    state = copy.copy(scene.current_state)
    state.set_to_default_values()
    state.joint_positions = dict(zip(model.joint_names, problem.angles.tolist(), strict=True))
    state.update()
    scene.current_state = state
    for number, block in enumerate(problem.scene):
        scene.apply_collision_object(collision_object(f"{block.name} {number}", TRUNK, [block]))
    if problem.held is not None:
        leg = model.legs[problem.leg]
        calf = model.links.moving(problem.angles)[3 * problem.leg + 2].child
        held = AttachedCollisionObject(
            link_name=leg.foot,
            object=collision_object(HELD, leg.foot, [problem.held]),
            touch_links=model.links.rigid_with(calf),
        )
        scene.process_attached_collision_object(held)
    return copy.copy(scene.current_state)
