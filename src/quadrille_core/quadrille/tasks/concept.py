"""The conceptual level of the agent model: a robot's role, and what it can do."""

from __future__ import annotations

import functools
from pathlib import Path

from quadrille.body.legs import LEG_NAMES
from quadrille.body.model import load_model
from quadrille.data import Settings, load_settings
from quadrille.motion.motor_limits import motor_limits
from quadrille.world.role_format import FrontLimb, Names, RoleEntry, Skill
from quadrille.world.scenario import RobotSpec
from quadrille.world.schema import NonNegative, Text

NEED_A_GRIPPER = frozenset({"grasp", "screw"})
NEED_JOINTS = NEED_A_GRIPPER | {"posture", "hop", "reach", "push"}


class Role(Settings):
    """What a robot is for, and what it may do."""

    role: Text
    skills: frozenset[Skill]
    preferred_limb: FrontLimb
    grip_size: NonNegative
    payload: NonNegative
    push_limit: NonNegative
    duties: Names
    area: Names


class Roles(Settings):
    """The typed view of config/roles.yaml."""

    extensible = ("models", "robots")

    default: Role
    models: dict[str, RoleEntry]
    robots: dict[str, RoleEntry]


class Concept(Role):
    """A robot's role, with what its body allows."""

    grippers: tuple[str, ...]  # the front legs that have one
    joint_control: bool
    postures: bool = False  # it sits and lies by itself
    too_slow: str = ""  # why its motors cannot step as routes assume, if they cannot

    def lack(self, skill: str) -> str:
        """Why the robot does not have that skill, or nothing if it does."""
        if skill in NEED_JOINTS and not (
            self.joint_control or (skill == "posture" and self.postures)
        ):
            return "its body takes only a velocity, and gives no control of its joints"
        if skill in ("travel", "hop") and self.too_slow:
            return self.too_slow
        if skill in NEED_A_GRIPPER and not self.grippers:
            return "it has no gripper"
        skill = "posture" if skill == "hop" else skill  # a role has one word for both
        return "" if skill in self.skills else f'its role, {self.role}, lacks the skill "{skill}"'


def concept_of(robot: RobotSpec) -> Concept:
    slow = motor_limits(robot).shortfall
    return _concept(robot.name, robot.model, robot.joint_control, robot.postures, robot.role, slow)


@functools.cache
def _concept(
    name: str, model: str, joint_control: bool, postures: bool, own: RoleEntry | None, too_slow: str
) -> Concept:
    roles = load_settings("roles", Roles)
    values = dict(roles.default)
    stem = Path(model).name.partition(".")[0]
    for entry in (roles.models.get(stem), roles.robots.get(name), own):
        values |= {key: value for key, value in entry or () if value is not None}
    front = zip(LEG_NAMES[:2], load_model(model).legs, strict=False)
    grippers = tuple(limb for limb, leg in front if leg.gripper)
    body = {"grippers": grippers, "joint_control": joint_control, "postures": postures}
    return Concept.model_validate(values | body | {"too_slow": too_slow})
