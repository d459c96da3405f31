"""The body `base`: any whose own ROS driver takes `cmd_vel` and publishes `odom`."""

from __future__ import annotations

from pathlib import Path

from quadrille.errors import InputError, require
from quadrille.onboard.kinds import BodyKind
from quadrille.plugins import BodyOptions, BodyType, Plugin
from quadrille.world.scenario import RobotSpec, Scenario

REMEDY = "Start the base's driver. If it does not publish /{robot}/odom, add --remap odom:=TOPIC."


def _check(options: BodyOptions) -> None:
    if options.interface:
        raise InputError("--interface is not for a base. Give the robot its `model`, or --body.")


def _stand_in(scenario: Scenario, robot: RobotSpec, options: BodyOptions, folder: Path) -> None:
    require("rclpy")
    from quadrille.stage.sliding import Floor
    from quadrille_ros.standin.base import stand_in

    stand_in(scenario, robot, Floor(folder, robot.name), options.stamped)


PLUGIN = Plugin(bodies={BodyKind.BASE: BodyType(remedy=REMEDY, check=_check, stand_in=_stand_in)})
