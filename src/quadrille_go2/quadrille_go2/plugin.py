"""The Go2's two bodies. Cyclone DDS and MuJoCo are loaded only where one is used."""

from __future__ import annotations

import functools
import os
from pathlib import Path

from quadrille.body.adapter import LAST_DOMAIN
from quadrille.errors import InputError, require
from quadrille.onboard.kinds import BodyKind
from quadrille.plugins import BodyAdapter, BodyOptions, BodyType, Plugin
from quadrille.world.scenario import RobotSpec, Scenario
from quadrille_go2.settings import Go2Settings

REMEDY = "Check the cable, and that {interface} has an address on the Go2's network."


def _check(options: BodyOptions) -> None:
    require("cyclonedds")
    from quadrille_go2.network import check_interface

    check_interface(options.interface)
    if not 0 <= (domain := options.vendor_domain) <= LAST_DOMAIN:
        raise InputError(f"--vendor-domain must be from 0 to {LAST_DOMAIN}, not {domain}.")
    if (os.environ.get("ROS_DOMAIN_ID", "").strip().lstrip("0") or "0") == str(domain):
        raise InputError(
            f"the Go2's own topics are on DDS domain {domain}, and have no namespace, so "
            "the fleet needs another. Set ROS_DOMAIN_ID, for instance to 7, on every machine."
        )


def _connect(by_joints: bool, options: BodyOptions) -> BodyAdapter:
    from quadrille_go2.gait import VendorGait
    from quadrille_go2.joints import JointControl
    from quadrille_go2.network import Network

    network = Network(options.interface, options.vendor_domain)
    return JointControl(network) if by_joints else VendorGait(network)


def _stand_in(
    by_joints: bool, scenario: Scenario, robot: RobotSpec, options: BodyOptions, folder: Path
) -> None:
    require("cyclonedds", *["mujoco"] * by_joints)
    from quadrille.stage.sliding import Floor
    from quadrille_go2.standin.lidar import SimulatedLidar
    from quadrille_go2.standin.robot import stand_in

    floor = Floor(folder, robot.name)
    stand_in(options.vendor_domain, robot.at, floor, by_joints, SimulatedLidar(scenario, floor))


def _body(by_joints: bool) -> BodyType:
    return BodyType(
        adapter=functools.partial(_connect, by_joints),
        joint_control=by_joints,
        postures=not by_joints,
        lidar=True,
        model="go2",
        remedy=REMEDY,
        settings=("go2", Go2Settings),
        check=_check,
        stand_in=functools.partial(_stand_in, by_joints),
    )


PLUGIN = Plugin(
    bodies={BodyKind.GO2: _body(by_joints=False), BodyKind.GO2_JOINTS: _body(by_joints=True)}
)
