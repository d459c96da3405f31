"""What a real robot's software is told as it starts."""

from __future__ import annotations

import secrets
from dataclasses import replace
from pathlib import Path

from quadrille.body.model import load_model
from quadrille.component import RobotContext
from quadrille.errors import InputError, unknown_name
from quadrille.messages.body import Level
from quadrille.onboard.hardware_config import HardwareConfig
from quadrille.onboard.kinds import BodyKind
from quadrille.world.loading import load_scenario
from quadrille.world.scenario import RobotSpec, Scenario

GO2 = "go2"  # the model


def read_robot(path: Path, name: str) -> tuple[Scenario, RobotSpec]:
    """A scenario's orders and faults are for simulation, and mean nothing here."""
    scenario = load_scenario(path, lambda robot: load_model(robot.model).footprint)
    robots = {robot.name: robot for robot in scenario.robots}
    if name not in robots:
        raise InputError(unknown_name("robot", name, robots), path)
    return scenario, robots[name]


def choose_body(robot: RobotSpec, asked: BodyKind | None, path: Path) -> BodyKind:
    if asked not in (None, BodyKind.BASE) and robot.model != GO2:
        raise InputError(f"--body {asked} needs {robot.name} to have `model: {GO2}`.", path)
    return asked or (BodyKind.GO2 if robot.model == GO2 else BodyKind.BASE)


def context_for(hardware: HardwareConfig) -> RobotContext:
    scenario, robot = read_robot(hardware.scenario, hardware.name)
    by_joints = hardware.body is BodyKind.GO2_JOINTS
    robot = replace(robot, level=Level.DYNAMIC, joint_control=by_joints)
    fleet = tuple(peer.name for peer in scenario.robots)
    boot = 2 + secrets.randbelow(1 << 30)  # no clock or file can be trusted to give a new one
    return RobotContext(robot, scenario.site, fleet, hardware.rules_dir, boot=boot)
