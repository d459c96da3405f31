"""What a real robot's software is told as it starts."""

from __future__ import annotations

import secrets
from dataclasses import replace
from pathlib import Path

from quadrille.body.model import load_model
from quadrille.component import RobotContext, robot_named
from quadrille.errors import InputError, unknown_name
from quadrille.messages.body import Level
from quadrille.onboard.hardware_config import HardwareConfig
from quadrille.onboard.kinds import BodyKind
from quadrille.registry import registry
from quadrille.world.loading import load_scenario
from quadrille.world.round_format import check_actions
from quadrille.world.scenario import RobotSpec, Scenario


def read_robot(path: Path, name: str) -> tuple[Scenario, RobotSpec]:
    """The scenario and that robot. Its orders are for simulation, and are not checked."""
    scenario = load_scenario(path, lambda robot: load_model(robot.model).footprint)
    check_actions(path, scenario.site.rounds, registry().actions)
    return scenario, robot_named(scenario, name)


def choose_body(robot: RobotSpec, asked: str | None, path: Path) -> str:
    """The name of the body that was asked for, else the first for its model, else `base`."""
    bodies = registry().bodies
    own = (name for name in bodies if bodies[name].model == robot.model)
    body = asked or next(own, BodyKind.BASE.value)
    if body not in bodies:
        raise InputError(unknown_name("body type", body, bodies))
    if (model := bodies[body].model) not in ("", robot.model):
        raise InputError(f"--body {body} needs {robot.name} to have `model: {model}`.", path)
    return body


def context_for(hardware: HardwareConfig) -> RobotContext:
    scenario, robot = read_robot(hardware.scenario, hardware.name)
    body = hardware.body_type
    robot = replace(
        robot,
        level=Level.DYNAMIC,
        joint_control=body.joint_control and robot.joint_control,
        postures=body.postures,
    )
    boot = 2 + secrets.randbelow(1 << 30)  # no clock or file can be trusted to give a new one
    return RobotContext.of(scenario, robot, hardware.rules_dir, boot=boot)
