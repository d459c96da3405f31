"""How one robot is wired to its computer. Each of its processes is given this as its argument."""

from __future__ import annotations

import hashlib
import os
import socket
from pathlib import Path

from quadrille.data import Settings
from quadrille.errors import InputError, unknown_name
from quadrille.live.registry import runtime_folder
from quadrille.onboard.kinds import BodyKind, SensorKind


class HardwareConfig(Settings):
    scenario: Path
    name: str
    body: BodyKind
    state: Path  # the folder of its stop and its journal
    sensor: SensorKind = SensorKind.SCAN
    interface: str = ""  # the network interface that a Go2 is on
    vendor_domain: int = 0
    stamped: bool = False  # whether cmd_vel is a TwistStamped
    least_speed: float = 0.0  # m/s below which the body ignores a command
    map_from_odom: tuple[float, float, float] | None = None  # in place of localisation
    remaps: tuple[str, ...] = ()  # FROM:=TO
    rules_dir: Path | None = None

    @property
    def ros_arguments(self) -> list[str]:
        return ["--ros-args", *(word for remap in self.remaps for word in ("-r", remap)), "--"]

    def socket(self, peer: str) -> Path:
        """Where the locomotion process listens for another of the robot's processes."""
        robot = hashlib.sha256(os.fsencode(self.state)).hexdigest()[:12]
        return runtime_folder() / f"{robot}.{peer}"


def default_state_folder(name: str) -> Path:
    base = Path(os.environ.get("XDG_STATE_HOME", ""))
    return (base if base.is_absolute() else Path.home() / ".local" / "state") / "quadrille" / name


def check_interface(name: str) -> None:
    """There is no default, so nothing reaches a real robot unless the user says where it is."""
    known = [interface for _, interface in socket.if_nameindex()]
    if not name:
        raise InputError(
            f"a Go2 needs --interface, to say where it is. This computer has: {', '.join(known)}."
        )
    if name not in known:
        raise InputError(unknown_name("network interface", name, known))
