"""What a kind of real body is, for a plugin to add one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from quadrille.body.readings import Command, Reading
from quadrille.data import Settings

if TYPE_CHECKING:  # slow to import, and `stop` must not wait
    from quadrille.world.scenario import RobotSpec, Scenario

LAST_DOMAIN = 232  # DDS has no ports for more


@dataclass(frozen=True)
class BodyOptions:
    """The flags of `quadrille robot` and `quadrille stand-in` that say where a body is."""

    interface: str = ""  # a network interface
    vendor_domain: int = 0
    stamped: bool = False  # whether cmd_vel is a TwistStamped


class BodyAdapter(Protocol):
    """The link to a vendor's own interface. It has a process to itself, and no call may block."""

    @property
    def period(self) -> float:
        """Seconds between calls of `read`."""

    def read(self, now: float) -> Reading | None:
        """What the body has sent, if that is new. It halts a body whose commands have stopped."""

    def obey(self, now: float, command: Command) -> None:
        """Passes a command on to the body."""

    def leave(self, now: float) -> None:
        """Leaves the body safe, as the process ends."""


@dataclass(frozen=True, kw_only=True)
class BodyType:
    """A choice of `--body`. Without an adapter, its driver takes `cmd_vel` and publishes `odom`."""

    adapter: Callable[[BodyOptions], BodyAdapter] | None = None
    joint_control: bool = False  # it takes joint commands, and not a velocity
    postures: bool = False  # it sits and lies by itself, when a Command's `posture` says so
    lidar: bool = False  # its readings have a `cloud`, which is relayed as `cloud` and `scan`
    model: str = ""  # that the robot must have. The first body with a model is its default
    least_speed: float = 0.0  # m/s below which it ignores a command
    remedy: str = "Check its cable and its power."  # when silent; may hold {robot} and {interface}
    settings: tuple[str, type[Settings]] | None = None  # a bundled file that it alone reads
    check: Callable[[BodyOptions], None] | None = None  # raises InputError, before anything starts
    # Plays the body until it is interrupted. Stand-ins that share the folder see each other.
    stand_in: Callable[[Scenario, RobotSpec, BodyOptions, Path], None] | None = None
