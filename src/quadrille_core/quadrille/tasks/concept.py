"""The conceptual level of the agent model: a robot's role, and what it can do."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any, Literal

from pydantic import NonNegativeFloat, model_validator

from quadrille.body.legs import LEG_NAMES
from quadrille.body.model import load_model
from quadrille.data import Settings, load_settings
from quadrille.world.scenario import RobotSpec

Capability = Literal["travel", "posture", "reach", "push", "grasp", "screw"]
NEED_A_GRIPPER = frozenset({"grasp", "screw"})
NEED_JOINTS = NEED_A_GRIPPER | {"posture", "reach", "push"}


class Role(Settings):
    role: str
    skills: frozenset[Capability]
    preferred_limb: Literal["FL", "FR"]
    grip_size: NonNegativeFloat
    payload: NonNegativeFloat
    push_limit: NonNegativeFloat


class Roles(Settings):
    """See config/roles.yaml."""

    default: Role
    models: dict[str, dict[str, Any]]
    robots: dict[str, dict[str, Any]]

    @model_validator(mode="after")
    def _check_entries(self) -> Roles:
        for entry in (*self.models.values(), *self.robots.values()):
            Role.model_validate(dict(self.default) | entry)
        return self


class Concept(Role):
    grippers: tuple[str, ...]  # the front legs that have one
    joint_control: bool

    def lack(self, skill: str) -> str:
        """Why the robot does not have that skill, or nothing if it does."""
        if skill in NEED_JOINTS and not self.joint_control:
            return "its body takes only a velocity, and gives no control of its joints"
        if skill in NEED_A_GRIPPER and not self.grippers:
            return "it has no gripper"
        return "" if skill in self.skills else f'its role, {self.role}, lacks the skill "{skill}"'


def concept_of(robot: RobotSpec) -> Concept:
    return _concept(robot.name, robot.model, robot.joint_control)


@functools.cache
def _concept(name: str, model: str, joint_control: bool) -> Concept:
    roles = load_settings("roles", Roles)
    values = dict(roles.default) | roles.models.get(Path(model).name.partition(".")[0], {})
    front = zip(LEG_NAMES[:2], load_model(model).legs, strict=False)
    grippers = tuple(limb for limb, leg in front if leg.gripper)
    body = {"grippers": grippers, "joint_control": joint_control}
    return Concept.model_validate(values | roles.robots.get(name, {}) | body)
