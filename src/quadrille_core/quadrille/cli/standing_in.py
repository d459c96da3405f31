"""What `stand-in` does. The stand-ins are in the packages of the bodies that they stand in for."""

from __future__ import annotations

import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from quadrille.cli.output import say
from quadrille.errors import InputError
from quadrille.onboard.kinds import BodyKind
from quadrille.onboard.launch_plan import require
from quadrille.onboard.robot_context import choose_body, read_robot
from quadrille.onboard.sliding import Floor


def play_hardware(
    path: Path, name: str, body: BodyKind | None, domain: int, stamped: bool, folder: Path | None
) -> None:
    scenario, robot = read_robot(path, name)
    body = choose_body(robot, body, path)
    with tempfile.TemporaryDirectory() as spare, suppress(KeyboardInterrupt):
        try:
            floor = Floor(folder or Path(spare), name)
        except OSError as error:
            raise InputError(f"{error.strerror}. Choose another folder.", folder) from None
        say(f"Standing in for {name} ({body}), on loopback.")
        if body is BodyKind.BASE:
            require("rclpy", "quadrille_ros")
            import_module("quadrille_ros.hardware.standin").stand_in(
                scenario, robot, floor, stamped
            )
        else:
            by_joints = body is BodyKind.GO2_JOINTS
            require("cyclonedds", "quadrille_go2", *["mujoco"] * by_joints)
            import_module("quadrille_go2.standin.robot").stand_in(
                domain, robot.at, floor, by_joints
            )
