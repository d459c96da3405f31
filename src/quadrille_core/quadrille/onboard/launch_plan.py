"""A real robot's processes: one list for `quadrille robot` and robot.launch.py."""

from __future__ import annotations

import importlib.util
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from quadrille.errors import InputError
from quadrille.onboard.hardware_config import HardwareConfig, check_interface, default_state_folder
from quadrille.onboard.kinds import BodyKind, SensorKind
from quadrille.onboard.process import sole_use
from quadrille.onboard.robot_context import choose_body, read_robot
from quadrille.onboard.settings import hardware_settings
from quadrille.rules.library import check_rules_dir

TOPIC = r"(~/|/)?[A-Za-z_]\w*(/[A-Za-z_]\w*)*"
LAST_DOMAIN = 232


def install(
    scenario: Path,
    name: str,
    *,
    body: BodyKind | None = None,
    sensor: SensorKind = SensorKind.SCAN,
    interface: str = "",
    vendor_domain: int = 0,
    stamped: bool = False,
    least_speed: float | None = None,
    fixed_odom: bool = False,
    remaps: Sequence[str] = (),
    state: Path | None = None,
    rules: Path | None = None,
) -> HardwareConfig:
    """Checks all that can be checked before anything starts. Raises InputError."""
    _, robot = read_robot(scenario, name)
    body = choose_body(robot, body, scenario)
    require("rclpy", "quadrille_ros")
    if body is not BodyKind.BASE:
        require("cyclonedds", "quadrille_go2")
        check_interface(interface)
        _check_domains(vendor_domain)
    elif interface:
        raise InputError(f"--interface is for a Go2, and {name} is a base. Give it `model: go2`.")
    for remap in remaps:
        if not re.fullmatch(f"{TOPIC}:={TOPIC}", remap, re.ASCII) or remap.startswith("__"):
            raise InputError(f'"{remap}" is not a remapping of a topic, such as odom:=/odom.')
    if least_speed is not None and not 0 <= least_speed < 1:
        raise InputError(f"--least-speed must be from 0 to 1 m/s, not {least_speed:g}.")
    if rules is not None:
        check_rules_dir(rules)
    state = (state or default_state_folder(name)).resolve()
    with sole_use(state):
        pass
    return HardwareConfig(
        scenario=scenario.resolve(),
        name=name,
        body=body,
        state=state,
        sensor=sensor,
        interface=interface,
        vendor_domain=vendor_domain,
        stamped=stamped,
        least_speed=hardware_settings().least_speeds[body] if least_speed is None else least_speed,
        map_from_odom=(robot.at.x, robot.at.y, robot.at.yaw) if fixed_odom else None,
        remaps=tuple(remaps),
        rules_dir=rules and rules.resolve(),
    )


def robot_commands(hardware: HardwareConfig) -> dict[str, tuple[str, ...]]:
    """By name, in the order in which they should end."""
    modules = {
        "reasoning": "quadrille_ros.hardware.reasoning",
        "locomotion": "quadrille_ros.hardware.locomotion",
    }
    if hardware.body is not BodyKind.BASE:
        modules["adapter"] = "quadrille_go2.adapter"
    argument = hardware.model_dump_json()
    return {name: (sys.executable, "-P", "-m", path, argument) for name, path in modules.items()}


def require(*packages: str) -> None:
    for package in packages:
        if importlib.util.find_spec(package) is None:
            advice = "Use ./quadrille, or build and source a ROS 2 workspace."
            if package in ("cyclonedds", "mujoco"):
                advice = f"Run: pip install {package}"
            raise InputError(f"this needs the package {package}. {advice}")


def _check_domains(vendor_domain: int) -> None:
    if not 0 <= vendor_domain <= LAST_DOMAIN:
        raise InputError(f"--vendor-domain must be from 0 to {LAST_DOMAIN}, not {vendor_domain}.")
    if (os.environ.get("ROS_DOMAIN_ID", "").strip().lstrip("0") or "0") == str(vendor_domain):
        raise InputError(
            f"the Go2's own topics are on DDS domain {vendor_domain}, and have no namespace, so "
            "the fleet needs another. Set ROS_DOMAIN_ID, for instance to 7, on every machine."
        )
